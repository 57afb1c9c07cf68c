#include "host/jobs/state_table.hpp"

#include <algorithm>

namespace ringsweep {

StateTable::StateTable(ResultWriter& writer, const Dimensions& cell_axes,
                       std::span<const double> windings, bool measured)
    : windings_(windings), measured_(measured) {
  const auto over_states = [&](const std::string& name, Storage storage, const std::string& text) {
    return VariableSpec{name, storage, cell_axes + Dimensions{"state"}, text, true};
  };
  const VariableSpec fraction =
      over_states("fraction", Storage::float64, "share of all samples that reach the state");
  const std::array specs{
      over_states("count", Storage::int64, "samples that reach the state"),
      fraction,
      bound_of(fraction, "low"),
      bound_of(fraction, "high"),
      over_states("frequency", Storage::float64, "locked frequency Ω"),
      over_states("example", Storage::int64, "first sample that reaches the state")};
  for (std::size_t v = 0; v < specs.size(); ++v) variables_[v] = &writer.add_variable(specs[v]);
}

// A chunk holds whole cells, or else a cell whole chunks.
std::uint64_t StateTable::block_end(std::uint64_t cell) const {
  return std::max(variables_[0]->chunk_end(cell * windings_.size()) / windings_.size(), cell + 1);
}

void StateTable::fill(const CellBlock& block, Rows& rows) const {
  const std::size_t width = windings_.size();
  const std::size_t elements = block.cells.size() * width;
  rows.count.assign(elements, 0);
  rows.example.assign(elements, SampleCount::kNoExample);
  for (auto* reals : {&rows.fraction, &rows.low, &rows.high, &rows.frequency})
    reals->resize(elements);

  std::span<const CountedState> states = block.states;
  std::size_t first = 0;
  for (const CountedCell& cell : block.cells) {
    const Share none = cell.size == 0 ? Share() : wilson_share(0, cell.samples);
    std::fill_n(&rows.fraction[first], width, none.value);
    std::fill_n(&rows.low[first], width, none.low);
    std::fill_n(&rows.high[first], width, none.high);
    const std::span frequencies(&rows.frequency[first], width);
    if (cell.size == 0 || measured_) {
      std::fill(frequencies.begin(), frequencies.end(), kNaN);
    } else {
      locked_frequencies(cell.ring, cell.size, windings_, frequencies);
    }

    for (const auto& [winding, found] : states.first(cell.states)) {
      const std::size_t at =
          first +
          (std::lower_bound(windings_.begin(), windings_.end(), winding) - windings_.begin());
      const Share share = wilson_share(found.count, cell.samples);
      rows.count[at] = static_cast<std::int64_t>(found.count);
      rows.example[at] = found.example;
      rows.fraction[at] = share.value;
      rows.low[at] = share.low;
      rows.high[at] = share.high;
      if (measured_) rows.frequency[at] = found.frequency;
    }
    states = states.subspan(cell.states);
    first += width;
  }
}

StateTable::Encoded StateTable::encode(const CellBlock& block, Rows& rows) const {
  fill(block, rows);
  const auto run = [&](std::size_t v, const auto& values, bool shuffle = false) {
    return variables_[v]->encode(block.first_cell * windings_.size(),
                                 std::as_bytes(std::span(values)), shuffle);
  };
  return {run(0, rows.count), run(1, rows.fraction),        run(2, rows.low),
          run(3, rows.high),  run(4, rows.frequency, true), run(5, rows.example)};
}

void StateTable::write(const Encoded& encoded) {
  for (std::size_t v = 0; v < encoded.size(); ++v) variables_[v]->write(encoded[v]);
}

}  // namespace ringsweep
