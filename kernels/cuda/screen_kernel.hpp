// The screen and the chains. A thread screens a stretch of one ring. A warp queues the oscillators
// that its threads leave open, and runs their chains whenever it has one for every lane.
#pragma once

#include "kernels/cuda/chain.hpp"
#include "kernels/cuda/launch_plan.hpp"
#include "kernels/cuda/stretch.hpp"

namespace ringsweep::cuda {

template <class Real>
struct ScreenKernel {
  static constexpr std::uint32_t kMaxThreads = kScreenThreads;
  static constexpr std::uint32_t kLeastBlocks = kMaxBlockThreads / kMaxThreads;

  static RINGSWEEP_KERNEL void run(const ScreenArguments<Real>& arguments) {
    const std::uint32_t lane = thread_index() % kWarpSize;
    auto* const queues = reinterpret_cast<OpenOscillator*>(shared_memory());
    OpenOscillator* const queue = queues + std::size_t{thread_index() / kWarpSize} * kQueuedInWarp;
    Real* const members =
        reinterpret_cast<Real*>(queues + kScreenThreads / kWarpSize * kQueuedInWarp) +
        thread_index();

    // The work is numbered by stretch and then by ring, so the lanes mostly read the same sites.
    const std::uint32_t rings = arguments.work.ring_count;
    const std::uint32_t stride = block_count() * kScreenThreads;
    const std::uint32_t thread = block_index() * kScreenThreads + thread_index();
    std::uint32_t ring = thread % rings;
    std::uint32_t stretch = thread / rings;

    OpenStretch open{};
    std::uint32_t queued = 0;
    while (true) {
      const std::uint32_t offering = ballot(open.bits != 0);
      if (offering == 0 && ballot(stretch < arguments.stretches) != 0) {
        if (stretch < arguments.stretches)
          open = screen_stretch(arguments, ring, stretch * kStretch);
        ring += stride % rings;
        stretch += stride / rings + (ring >= rings ? 1 : 0);
        ring -= ring >= rings ? rings : 0;
        continue;
      }
      if (open.bits != 0) {
        queue[queued + count_bits(offering & ((1U << lane) - 1))] = {
            open.ring, open.first + count_bits(~open.bits & (open.bits - 1))};
        open.bits &= open.bits - 1;
      }
      queued += count_bits(offering);
      if (offering != 0 && queued < kWarpSize) continue;

      const std::uint32_t taken = smaller(queued, kWarpSize);
      queued -= taken;
      sync_warp();
      if (lane < taken) run_chain(arguments, queue[queued + lane], members);
      sync_warp();
      if (offering == 0) return;
    }
  }

  static RINGSWEEP_KERNEL void run_chain(const ScreenArguments<Real>& arguments,
                                         OpenOscillator open, Real* members) {
    const Screen<Real>& screen = arguments.screens[open.ring.group];
    const std::uint32_t j = arguments.oscillator(screen, open.place);
    const Entry<Real> entry =
        Chain<Real>(arguments.work, screen, open.ring, members, kScreenThreads).run(j);
    arguments.keep_turn(open.ring, j, entry.turn);
    arguments.add(open.ring, -entry.turn, entry.time);
  }
};

template <class Real>
struct FinishArguments {
  WorkView work;
  const Screen<Real>* screens;
  Outcome* outcomes;
  std::uint32_t* whole_count;  // starts at 0
  std::uint32_t* whole_rings;
};

// Turns the screen's sums into outcomes, and lists the rings that must be integrated whole.
template <class Real>
struct FinishKernel {
  static constexpr std::uint32_t kMaxThreads = kPlainThreads;
  static constexpr std::uint32_t kLeastBlocks = 1;

  static RINGSWEEP_KERNEL void run(const FinishArguments<Real>& arguments) {
    for (std::uint32_t ring = block_index() * kPlainThreads + thread_index();
         ring < arguments.work.ring_count; ring += block_count() * kPlainThreads) {
      const std::uint32_t g = locate_ring(arguments.work, ring).group;
      Outcome& outcome = arguments.outcomes[ring];
      const auto entered = static_cast<Real>(outcome.event_time);
      if (arguments.screens[g].count == 0 || entered == kTooDeep<Real>) {
        arguments.whole_rings[atomic_add(arguments.whole_count, 1U)] = ring;
      } else {
        outcome = screened_outcome(arguments.work.groups[g].cell, entered, outcome.winding);
      }
    }
  }
};

}  // namespace ringsweep::cuda
