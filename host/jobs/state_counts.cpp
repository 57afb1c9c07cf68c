#include "host/jobs/state_counts.hpp"

#include <algorithm>

#include "host/jobs/network_output.hpp"
#include "host/jobs/state_table.hpp"
#include "host/sweep/pipeline.hpp"

namespace ringsweep {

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
  spool_.write(CountedCell{plan.ring(), samples, plan.valid() ? plan.size : 0,
                           static_cast<std::uint32_t>(counts.size())});
  for (const auto& [winding, reaching] : counts) {
    spool_.write(CountedState{winding, reaching});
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

  StateTable table(writer, cell_axes, windings, config_.network.has_value());
  if (windings.empty()) return;
  // Each holds a few megabytes, and beyond these the disk is the limit.
  constexpr unsigned kMostThreads = 16;
  spool_.rewind();
  std::uint64_t read = 0;
  Pipeline<CellBlock, StateTable::Encoded> pipeline;
  pipeline.next = [&]() -> std::optional<CellBlock> {
    if (read == cells_) return std::nullopt;
    CellBlock block{read, {}, {}};
    for (const std::uint64_t end = table.block_end(read); read < end; ++read) {
      const CountedCell& cell = block.cells.emplace_back(spool_.read<CountedCell>());
      for (std::uint32_t s = 0; s < cell.states; ++s)
        block.states.push_back(spool_.read<CountedState>());
    }
    return block;
  };
  pipeline.make_processor = [&] {
    return [&, rows = StateTable::Rows()](CellBlock&& block) mutable {
      return table.encode(block, rows);
    };
  };
  pipeline.consume = [&](StateTable::Encoded&& encoded) { table.write(encoded); };
  pipeline.run(table.block_end(0) == cells_ ? 1 : std::min(threads_, kMostThreads));
}

}  // namespace ringsweep
