// The labels of a batch's rings, and their counts.
#pragma once

#include <cstdint>
#include <vector>

#include "ringsweep/results.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep::cpu {

// Outcome::winding and Outcome::event_time, by ring. Most sweeps only count them, and never need
// whole outcomes.
struct Labels {
  std::vector<std::int32_t> windings;
  std::vector<double> times;

  void resize(std::size_t rings) {
    windings.resize(rings);
    times.resize(rings);
  }
  void set(std::size_t ring, const Outcome& outcome) {
    windings[ring] = outcome.winding;
    times[ring] = outcome.event_time;
  }
  Outcome operator[](std::size_t ring) const {
    return {.event_time = times[ring], .winding = windings[ring]};
  }
};

std::vector<Tally> tally(const Work& work, const Labels& labels);

}  // namespace ringsweep::cpu
