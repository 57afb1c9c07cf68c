// Which way of labelling a cell's rings is cheaper: the screen and the chains, or whole rings. The
// choice changes a ring's last bits, so it depends on the cell alone, and never on the hardware.
#pragma once

#include <cstdint>

#include "ringsweep/work.hpp"

namespace ringsweep {

struct SettlingCost {
  std::uint32_t chain_depth;  // see Cell
  double chosen;              // both in oscillator-steps of a whole ring
  double whole_ring;
};

// For a cell whose step and times are set. `moved` is the number of θ_j that the starts can put
// outside the band, and `tau` the mean delay.
SettlingCost settling_cost(const Cell& cell, std::uint32_t size, double moved, double tau,
                           Precision precision, bool curved_history);

}  // namespace ringsweep
