#include "host/sweep/batches.hpp"

#include <algorithm>
#include <cmath>

namespace ringsweep {
namespace {

bool has_given_rows(StartKind start) {
  return start == StartKind::phases || start == StartKind::queries;
}

// Keys, offsets and totals while outcomes are ordered and reduced.
constexpr double kReductionBytesPerRing = 48;

}  // namespace

Work empty_work(const SweepConfig& config, std::uint32_t crossing_capacity) {
  Work work;
  work.task = config.task;
  work.precision = config.precision;
  work.start = config.start.kind;
  work.plane_a = config.start.a.values;
  work.plane_b = config.start.b.values;
  work.earlier_times = std::span(config.ascending_times).first(config.time_count() - 1);
  work.keep_outcomes = config.output.instances;
  work.keep_phases = config.output.phases;
  work.crossing_capacity = crossing_capacity;
  return work;
}

void add_group(const SweepConfig& config, CellPlanner& planner, const Piece& piece, Work& work) {
  work.size = piece.plan.size;
  work.groups.push_back({piece.plan.cell, piece.first_sample, piece.count, work.ring_count(),
                         static_cast<std::uint32_t>(work.sites.size()),
                         static_cast<std::uint32_t>(work.given.size())});
  planner.append_sites(piece.plan, work.sites);
  if (has_given_rows(work.start)) {
    const double* rows = config.start.given.row(piece.first_sample).data();
    work.given.insert(work.given.end(), rows, rows + std::size_t{piece.count} * work.size);
  }
}

double host_bytes_per_ring(const Work& work, std::uint32_t size, bool outcomes_on_host) {
  const double outcomes = work.outcomes_per_ring();
  const double per_oscillator = (work.keep_phases ? outcomes : 0) + work.crossing_capacity +
                                (has_given_rows(work.start) ? 1 : 0);
  return sizeof(double) * per_oscillator * size +
         (outcomes_on_host ? outcomes * sizeof(Outcome) + sizeof(std::uint64_t) : 0);
}

double BatchCutter::load_of(double cost, double host_bytes, double device_bytes) const {
  return std::max({cost / limits_.oscillator_steps, host_bytes / limits_.host_bytes,
                   limits_.device_bytes > 0 ? device_bytes / limits_.device_bytes : 0});
}

std::optional<Batch> BatchCutter::next() {
  if (cell_ == config_.cell_count) return std::nullopt;
  const bool outcomes_on_host = prototype_.keep_outcomes || limits_.device_bytes == 0;
  const double times = config_.time_count();

  Batch batch;
  std::uint32_t size = 0;
  double rings = 0;
  for (double room = 1; room > 0 && cell_ < config_.cell_count;) {
    const CellPlan plan = planner_.plan(cell_);
    if (plan.valid() && size != 0 && plan.size != size) break;
    if (plan.valid()) size = plan.size;

    const double cell_bytes = sizeof(Piece) + sizeof(Group) + plan.size * double{sizeof(Site)} +
                              times * sizeof(ScoreSums);
    room -= load_of(0, cell_bytes, cell_bytes);

    const double cost = std::min(plan.cost, limits_.most_cost_per_ring(plan.size));
    const double ring_load =
        std::max(load_of(cost, host_bytes_per_ring(prototype_, plan.size, outcomes_on_host),
                         host_bytes_per_ring(prototype_, plan.size, true) + kReductionBytesPerRing),
                 2 * times / kMaxBatchOutcomes);
    double fitting = std::max(std::ceil(room / ring_load), 1.0);
    if (rings + fitting > limits_.ring_multiple) {
      fitting = std::max(fitting - std::fmod(rings + fitting, limits_.ring_multiple), 1.0);
    }

    const std::uint64_t left = config_.start.samples - sample_;
    const auto count = static_cast<std::uint32_t>(std::min(fitting, static_cast<double>(left)));
    batch.push_back({plan, sample_, count});
    rings += count;
    room -= count * ring_load;
    if (count < left) {
      sample_ += count;
      break;
    }
    sample_ = 0;
    ++cell_;
  }
  return batch;
}

}  // namespace ringsweep
