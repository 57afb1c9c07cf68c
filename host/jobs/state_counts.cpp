#include "host/jobs/state_counts.hpp"

#include <utility>

#include "host/jobs/network_output.hpp"

namespace ringsweep {
namespace {

struct SpooledCell {
  RingParameters ring;
  std::uint64_t samples;
  std::uint32_t size;  // 0 for an invalid cell
  std::uint32_t states;
};

struct SpooledState {
  std::int64_t winding;
  SampleCount samples;
};

}  // namespace

EarlierCounts::EarlierCounts(const ResultReader& result)
    : windings_(result.read("state", 0, result.element_count("state"))),
      count_(result, "count"),
      example_(result, "example"),
      frequency_(result, "frequency"),
      undecided_(result, "undecided"),
      undecided_example_(result, "undecided_example") {}

void EarlierCounts::add_cell(std::uint64_t cell, CountsByWinding& settled, SampleCount& undecided) {
  const auto counted = [](double count, double example, double frequency = kNaN) {
    return SampleCount{static_cast<std::uint64_t>(count), static_cast<std::int64_t>(example),
                       frequency};
  };
  undecided.add(counted(undecided_[cell], undecided_example_[cell]));
  std::uint64_t element = cell * windings_.size();
  for (const double winding : windings_) {
    if (count_[element] > 0)
      settled[static_cast<std::int32_t>(winding)].add(
          counted(count_[element], example_[element], frequency_[element]));
    ++element;
  }
}

void StateCounts::add_cell(const CellPlan& plan, std::uint64_t samples,
                           const CountsByWinding& counts, bool longest_time) {
  ++cells_;
  spool_.write(SpooledCell{plan.ring(), samples, plan.valid() ? plan.size : 0,
                           static_cast<std::uint32_t>(counts.size())});
  for (const auto& [winding, reaching] : counts) {
    spool_.write(SpooledState{winding, reaching});
    if (longest_time) totals_[winding] += reaching.count;
  }
}

void StateCounts::write(ResultWriter& writer, const Dimensions& cell_axes) {
  std::vector<double> windings;
  windings.reserve(totals_.size());
  for (const auto& total : totals_) windings.push_back(total.first);
  writer.add_axis("state", Storage::int32, windings,
                  config_.has_packed_labels() ? "label of the state" : "winding number W");
  if (config_.has_packed_labels()) add_label_parts(*config_.network, windings, writer);
  Variable& total_count = writer.add_variable(
      {"total_count", Storage::int64, {"state"}, "rings of all cells that reach the state"});
  for (const auto& total : totals_) total_count.push(total.second);

  const auto over_states = [&](const std::string& name, Storage storage, const std::string& text) {
    return VariableSpec{name, storage, cell_axes + Dimensions{"state"}, text, true};
  };
  Variable& count =
      writer.add_variable(over_states("count", Storage::int64, "samples that reach the state"));
  ShareVariables fraction(writer, over_states("fraction", Storage::float64,
                                              "share of all samples that reach the state"));
  Variable& frequency =
      writer.add_variable(over_states("frequency", Storage::float64, "locked frequency Ω"));
  Variable& example = writer.add_variable(
      over_states("example", Storage::int64, "first sample that reaches the state"));

  spool_.rewind();
  for (std::uint64_t index = 0; index < cells_; ++index) {
    const auto cell = spool_.read<SpooledCell>();
    const Share none = wilson_share(0, cell.samples);
    std::uint32_t unread = cell.states;
    const auto next_state = [&] {
      return unread-- > 0 ? spool_.read<SpooledState>() : SpooledState{kNoWinding, {}};
    };
    SpooledState next = next_state();
    for (const double winding : windings) {
      SampleCount found;
      if (static_cast<double>(next.winding) == winding)
        found = std::exchange(next, next_state()).samples;
      count.push(found.count);
      example.push(found.example);
      if (cell.size == 0) {
        fraction.push({});
        frequency.push(kNaN);
      } else {
        fraction.push(found.count == 0 ? none : wilson_share(found.count, cell.samples));
        frequency.push(config_.network
                           ? found.frequency
                           : locked_frequency(cell.ring, winding / cell.size).value_or(kNaN));
      }
    }
  }
}

}  // namespace ringsweep
