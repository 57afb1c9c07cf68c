// A Lorentzian has no bound, so no step suits all of a cell's instances. Each instance halves the
// cell's step until that follows its own fastest oscillator.
#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "ringsweep/numerics/network_terms.hpp"

namespace ringsweep {

// How often the sweep's step must be halved to follow an oscillator this far from the centre.
inline int halvings_for(const NetworkCell& cell, double detuning) {
  int halvings = 0;
  while (!follows(cell, std::ldexp(cell.sweep_step, -halvings), detuning)) ++halvings;
  return halvings;
}

inline Cell halved(Cell cell, int halvings) {
  cell.step = std::ldexp(cell.step, -halvings);
  return cell;
}

// The cell of the instance that needs the shortest step.
inline Cell finest(const Cell& cell) {
  return halved(cell, halvings_for(cell.network, cell.network.furthest));
}

// Of the oscillators that cannot be averaged. Two of nearly one frequency could lock to each other,
// which averaging would miss.
inline double furthest_followed(const NetworkCell& cell, std::vector<double>& detunings) {
  constexpr double kResonantWithin = 1e3;  // in pulls of a single edge
  const bool averages = std::isfinite(cell.averaged_beyond);
  double furthest = averages ? cell.averaged_beyond : 0;
  if (!averages) {
    for (const double detuning : detunings) furthest = std::max(furthest, std::fabs(detuning));
    return furthest;
  }
  const double near = kResonantWithin * cell.pull / static_cast<double>(detunings.size());
  std::erase_if(detunings, [&](double detuning) { return std::fabs(detuning) < furthest - near; });
  std::sort(detunings.begin(), detunings.end());
  for (std::size_t j = 1; j < detunings.size(); ++j) {
    if (detunings[j] - detunings[j - 1] < near)
      furthest = std::max({furthest, -detunings[j - 1], detunings[j]});
  }
  return std::min(furthest, cell.furthest);
}

// A batch as the network's kernels run it.
struct RefinedBatch {
  std::vector<Group> groups;  // the batch's own, and then copies of them with shorter steps
  std::vector<RingId> rings;  // by their places in the batch. Empty if no group has copies
  NetworkShape shape;         // that serves them all
};

inline RefinedBatch refine(const Work& work) {
  RefinedBatch refined{
      work.groups, {}, {work.size, work.network.edge_count, 0, work.crossing_capacity > 0}};
  std::vector<double> detunings;
  for (std::uint32_t g = 0; work.network.omega.law == Law::lorentzian && g < work.groups.size();
       ++g) {
    const Group& group = work.groups[g];
    std::map<int, std::uint32_t> copies{{0, g}};
    for (std::uint32_t offset = 0; offset < group.count; ++offset) {
      detunings.resize(work.size);
      for (std::uint32_t j = 0; j < work.size; ++j)
        detunings[j] = detuning_of(work.network, group.cell, group.first_sample + offset, j);
      const NetworkCell& own = group.cell.network;
      const int halvings = halvings_for(own, furthest_followed(own, detunings));
      const auto [copy, is_new] =
          copies.try_emplace(halvings, static_cast<std::uint32_t>(refined.groups.size()));
      if (is_new) {
        Group& finer = refined.groups.emplace_back(group);
        finer.cell = halved(group.cell, halvings);
        finer.nudge.step <<= halvings;
      }
      refined.rings.push_back({copy->second, offset});
    }
  }
  for (const Group& group : refined.groups)
    refined.shape.slots = std::max(refined.shape.slots, network_slots(group.cell));
  return refined;
}

}  // namespace ringsweep
