// Runs rings until the stopping rule labels them. A crew takes new rings as soon as its own are
// done.
#pragma once

#include "kernels/cuda/ring.hpp"
#include "ringsweep/numerics/settling.hpp"

namespace ringsweep::cuda {

template <class RingType>
struct SettleKernel {
  using Real = typename RingType::Real;
  static constexpr std::uint32_t kMaxThreads = RingType::kMaxThreads;
  static constexpr std::uint32_t kLeastBlocks = RingType::kLeastBlocks;

  static RINGSWEEP_KERNEL void run(const KernelArguments<Real>& arguments) {
    RingType ring(arguments);
    ring.for_each_ring([&] { settle(ring, arguments); });
  }

  static RINGSWEEP_KERNEL void settle(RingType& ring, const KernelArguments<Real>& arguments) {
    const auto& team = ring.team();
    const SettleWindow window = settle_window(ring.group().cell);
    bool running = ring.is_real();
    Real widest_before = ring.widest();
    while (true) {
      const bool inside = team.sync_all(ring.widest() < static_cast<Real>(kBandEdge));
      const bool stops = running && window.stops(ring.step(), inside);
      if (team.any_team(stops)) {
        const Real before = team.reduce(widest_before, Largest{});
        const Real widest = team.reduce(ring.widest(), Largest{});
        const std::int32_t winding = team.reduce(ring.winding(), Sum{});
        const std::size_t index = ring.group().first_ring + ring.offset();
        if (stops && team.rank() == 0) {
          arguments.outcomes[index] =
              settle_outcome(ring.group().cell, ring.step(), before, widest, winding);
        }
        if (stops && arguments.turns != nullptr) {
          ring.for_each_member([&](std::uint32_t j, const Member<Real>& member) {
            const std::size_t place = turn_place(ring.work(), ring.group(), ring.offset(), j);
            if (place != kTurnNotKept) arguments.turns[place] = ring.turns(member);
          });
        }
        running = running && !stops;
        if (!team.any_team(running)) return;
      }
      widest_before = ring.widest();
      ring.advance();
    }
  }
};

}  // namespace ringsweep::cuda
