#include "host/sweep/batches.hpp"

#include <algorithm>
#include <cmath>

namespace ringsweep {
namespace {

bool has_given_rows(StartKind start) {
  return start == StartKind::phases || start == StartKind::queries || start == StartKind::history;
}

const NumberTable& given_rows(const SweepConfig& config, std::uint64_t cell) {
  return config.recognition ? config.features_in(cell).queries : config.start.given;
}

void set_graph(const std::shared_ptr<const KnownGraph>& graph, Work& work) {
  work.graph = graph;
  work.network.first_edge = graph->first_edge.data();
  work.network.edges = graph->edges.data();
  work.network.edge_count = static_cast<std::uint32_t>(graph->edges.size());
  work.network.columns = graph->columns;
}

// The table in which a device counts the outcomes.
constexpr double kReductionBytesPerRing = 48;

// What a ring takes of a batch, or what a batch has left.
struct Load {
  double cost;
  double host_bytes;
  double device_bytes;
  double outcomes;

  [[nodiscard]] double holds(const Load& each) const {
    const auto times = [](double room, double part) { return part > 0 ? room / part : INFINITY; };
    constexpr double kRounding = 1e-6;
    return std::floor(std::max(
        0.0, kRounding + std::min({times(cost, each.cost), times(host_bytes, each.host_bytes),
                                   times(device_bytes, each.device_bytes),
                                   times(outcomes, each.outcomes)})));
  }

  void take(const Load& each, double count) {
    cost -= count * each.cost;
    host_bytes -= count * each.host_bytes;
    device_bytes -= count * each.device_bytes;
    outcomes -= count * each.outcomes;
  }
};

// What an instance of a study holds, if up to `count` of the piece's come into the batch. A ray
// along one site needs no vector.
double search_bytes(const SweepConfig& config, const Piece& piece, double count) {
  constexpr double kRayBytes = 1000;
  const double vector = sizeof(double) * piece.plan.size;
  const double end = static_cast<double>(piece.first_sample) + std::min<double>(count, piece.count);
  const bool along_sites = end <= 2 * static_cast<double>(config.tolerance.sites);
  return config.study == Study::tolerance && along_sites ? std::min(vector, kRayBytes) : vector;
}

}  // namespace

Range range_of(const SweepConfig& config, const Batch& batch) {
  const auto first = [&](const Piece& piece) {
    return piece.plan.index * config.new_samples() + piece.first_sample - config.start.first_sample;
  };
  return {first(batch.front()), first(batch.back()) + batch.back().count};
}

Piece take_piece(const SweepConfig& config, CellPlanner& planner, Range& rest) {
  const std::uint64_t samples = config.new_samples();
  const std::uint64_t offset = rest.first % samples;
  const auto count = static_cast<std::uint32_t>(
      std::min({rest.size(), samples - offset, std::uint64_t{kMaxBatchOutcomes}}));
  const Piece piece{planner.plan(rest.first / samples), config.start.first_sample + offset, count};
  rest.first += count;
  return piece;
}

Work empty_work(const SweepConfig& config, std::uint32_t crossing_capacity) {
  Work work;
  work.task = config.task;
  work.precision = config.precision;
  work.start = config.start.kind;
  work.plane_a = config.start.a.values;
  work.plane_b = config.start.b.values;
  work.history_length = config.start.history.length;
  work.history_spacing = config.start.history.spacing;
  work.earlier_times = config.earlier_times;
  work.keep_outcomes =
      config.output.instances || config.recognition || config.measures.needs_labels();
  work.watch_passage = config.output.passage;
  work.keep_phases = config.output.phases;
  work.crossing_capacity = crossing_capacity;
  if (config.network) work.network = network_view(config);
  return work;
}

void add_groups(const SweepConfig& config, CellPlanner& planner, const Batch& batch, Work& work) {
  work.groups.reserve(batch.size());
  std::size_t sites = 0;
  for (std::size_t p = 0; p < batch.size(); ++p)
    sites += p > 0 && batch[p].plan.has_sites_of(batch[p - 1].plan) ? 0 : batch[p].plan.size;
  work.sites.reserve(sites);
  std::span<const double> last_rows;
  const CellPlan* last_plan = nullptr;
  for (const Piece& piece : batch) {
    if (!piece.plan.valid()) continue;
    work.size = piece.plan.size;
    work.details_per_outcome = config.details_per_outcome(work.size);
    // Cells that differ only in their starts or times share their sites.
    if (last_plan == nullptr || !piece.plan.has_sites_of(*last_plan))
      planner.append_sites(piece.plan, work.sites);
    last_plan = &piece.plan;
    if (config.network && !work.graph) set_graph(planner.graph(piece.plan), work);
    // Consecutive cells mostly start from the same rows, and then share them.
    if (has_given_rows(work.start)) {
      const std::span rows(given_rows(config, piece.plan.index).row(piece.first_sample).data(),
                           std::size_t{piece.count} * work.history_length * work.size);
      if (rows.data() != last_rows.data() || rows.size() > last_rows.size()) {
        work.given.insert(work.given.end(), rows.begin(), rows.end());
        last_rows = rows;
      }
    }
    work.groups.push_back({piece.plan.cell, piece.first_sample, piece.count, work.ring_count(),
                           static_cast<std::uint32_t>(work.sites.size() - work.size),
                           static_cast<std::uint32_t>(work.given.size() - last_rows.size())});
  }
}

double host_bytes_per_ring(const SweepConfig& config, const Work& work, std::uint32_t size,
                           bool outcomes_on_host) {
  const double outcomes = work.outcomes_per_ring();
  const double per_oscillator = (work.keep_phases ? outcomes : 0) + work.crossing_capacity +
                                (has_given_rows(work.start) ? work.history_length : 0) +
                                (work.keep_turns && work.start != StartKind::ray ? 0.5 : 0);
  return sizeof(double) * (per_oscillator * size + outcomes * config.details_per_outcome(size)) +
         (outcomes_on_host ? outcomes * sizeof(Outcome) + sizeof(std::uint64_t) : 0);
}

double bytes_per_cell(const SweepConfig& config, std::uint32_t size) {
  return static_cast<double>(sizeof(Piece) + sizeof(Group) + size * sizeof(Site) +
                             config.observation_count() * sizeof(ScoreSums));
}

std::optional<Batch> BatchCutter::next() {
  if (rest_.size() == 0 && !ended_) rest_ = next_range_().value_or(Range());
  ended_ = rest_.size() == 0;
  if (ended_) return std::nullopt;
  const bool on_device = limits_.device_bytes > 0;
  Load room{limits_.oscillator_steps, limits_.host_bytes,
            on_device ? limits_.device_bytes : INFINITY, kMaxBatchOutcomes};

  Batch batch;
  std::optional<std::size_t> first_valid;
  double rings = 0;
  const NumberTable* whole_rows = nullptr;  // if the last group had them all
  while (rest_.size() > 0) {
    Range after = rest_;
    Piece piece = take_piece(config_, planner_, after);
    const CellPlan& plan = piece.plan;
    if (plan.valid() && first_valid && !plan.has_graph_of(batch[*first_valid].plan)) break;
    if (plan.valid() && !first_valid) first_valid = batch.size();

    const bool shares_sites =
        !batch.empty() && batch.back().plan.valid() && plan.has_sites_of(batch.back().plan);
    const double cell_bytes = bytes_per_cell(config_, shares_sites ? 0 : plan.size);
    room.take({0, cell_bytes, cell_bytes, 0}, 1);
    // What add_groups() will not copy again.
    const bool shares_rows =
        has_given_rows(prototype_.start) && whole_rows == &given_rows(config_, plan.index);
    const double shared_bytes =
        shares_rows ? sizeof(double) * plan.size * prototype_.history_length : 0;
    Load ring{std::min(plan.cost, limits_.most_cost_per_ring(plan.size)),
              host_bytes_per_ring(config_, prototype_, plan.size,
                                  prototype_.keep_outcomes || !on_device) -
                  shared_bytes,
              host_bytes_per_ring(config_, prototype_, plan.size, true) - shared_bytes +
                  kReductionBytesPerRing,
              prototype_.outcomes_per_ring() + 1.0};
    if (config_.study != Study::none) {
      ring.cost *= static_cast<double>(config_.rings_per_instance);
      ring.host_bytes += search_bytes(config_, piece, room.holds(ring));
    }
    double fitting = room.holds(ring);
    if (rings + fitting > limits_.ring_multiple)
      fitting -= std::fmod(rings + fitting, limits_.ring_multiple);
    if (fitting < 1 && !batch.empty()) break;

    const std::uint32_t left = piece.count;
    piece.count = static_cast<std::uint32_t>(std::clamp<double>(fitting, 1, left));
    batch.push_back(piece);
    rest_.first += piece.count;
    rings += piece.count;
    if (plan.valid())
      whole_rows = piece.first_sample == 0 ? &given_rows(config_, plan.index) : nullptr;
    room.take(ring, piece.count);
    if (piece.first_sample + piece.count < config_.instances_per_cell()) break;
  }
  return batch;
}

}  // namespace ringsweep
