// Runs rings to fixed times and scores them.
#pragma once

#include "kernels/cuda/ring.hpp"
#include "ringsweep/numerics/score.hpp"

namespace ringsweep::cuda {

template <class RingType, bool kCrossings = false>
struct EvolveKernel {
  using Real = typename RingType::Real;
  static constexpr std::uint32_t kMaxThreads = RingType::kMaxThreads;
  static constexpr std::int32_t kFinished = 0x7fffffff;
  static_assert(RingType::kWide || !kCrossings);

  static RINGSWEEP_KERNEL void run(const KernelArguments<Real>& arguments) {
    RingType ring(arguments);
    ring.for_each_ring([&] { evolve(ring, arguments); });
  }

  static RINGSWEEP_KERNEL Moment moment_at(const RingType& ring, std::uint32_t time_index) {
    if (time_index >= ring.work().time_count) return {kFinished, 0};
    const Cell& cell = ring.group().cell;
    return moment_of(result_time(ring.work(), cell, time_index), cell.step);
  }

  static RINGSWEEP_KERNEL void evolve(RingType& ring, const KernelArguments<Real>& arguments) {
    if constexpr (kCrossings) record_crossings(ring, arguments);
    std::uint32_t time_index = ring.is_real() ? 0 : ring.work().time_count;
    while (true) {
      const Moment moment = moment_at(ring, time_index);
      const std::int32_t stop = ring.team().earliest(moment.step);
      if (stop == kFinished) return;
      while (ring.step() < stop) {
        ring.advance();
        ring.team().sync();
        if constexpr (kCrossings) record_crossings(ring, arguments);
      }
      const bool due = moment.step == stop;
      observe(ring, arguments, due, time_index, moment.fraction);
      if (due) ++time_index;
    }
  }

  // Scores the ring within the coming step, without taking it. Teams that are not due only keep
  // their crew company.
  static RINGSWEEP_KERNEL void observe(RingType& ring, const KernelArguments<Real>& arguments,
                                       bool due, std::uint32_t time_index, double fraction) {
    const WorkView& work = ring.work();
    const Group& group = ring.group();
    const auto& team = ring.team();
    const HermiteWeights<Real> weights = hermite_weights<Real>(fraction, coupling_gain(group.cell));
    const std::size_t index = outcome_index(group, work.time_count, time_index, ring.offset());

    // Each thread takes the phase of one oscillator per turn, and the first turn gives the origin.
    std::int32_t winding = ring.winding();
    ChordSums sums{0, 0, 0};
    Real origin = 0;
    Real aligned = 0;
    const auto align = [&](std::uint32_t j, const Member<Real>& member) {
      const Signal<Real> input = ring.receive(j, member);
      const Step<Real> step = take_step(member.state, input, ring.gains());
      const Real angle =
          angle_within(step, input, ring.kink(member), ring.gains(), static_cast<Real>(fraction));
      winding += static_cast<std::int32_t>(slip(step.from.angle, angle));
      const Real phase = interpolate(step.from.phase, step, weights);
      if (due && arguments.phases != nullptr) {
        arguments.phases[index * work.size + j] =
            fixed_frame_phase(group.cell, result_time(work, group.cell, time_index), phase);
      }
      aligned = phase + static_cast<Real>(work.sites[group.first_site + j].pattern_phase);
    };
    ring.for_each_member([&](std::uint32_t j, const Member<Real>& member) {
      if (j == team.rank()) align(j, member);
      if (j == 0) origin = aligned;
    });
    origin = team.reduce(origin, Sum{});
    ring.for_each_member([&](std::uint32_t j, const Member<Real>& member) {
      if (RingType::kWide && j != team.rank()) align(j, member);
      const Chord<Real> chord = chord_of(aligned - origin);
      const double x = chord.x;
      const double y = chord.y;
      sums = {sums.x + x, sums.y + y, sums.square + (x * x + y * y)};
    });

    sums.x = team.reduce(sums.x, Sum{});
    sums.y = team.reduce(sums.y, Sum{});
    sums.square = team.reduce(sums.square, Sum{});
    winding = team.reduce(winding, Sum{});
    if (due && team.rank() == 0) {
      arguments.outcomes[index] = score_outcome<Real>(sums, work.size, winding);
    }
  }

  // Records the crossings of the coming step.
  static RINGSWEEP_KERNEL void record_crossings(RingType& ring,
                                                const KernelArguments<Real>& arguments) {
    const Cell& cell = ring.group().cell;
    const std::uint32_t capacity = ring.work().crossing_capacity;
    const std::size_t first = std::size_t{ring.group().first_ring + ring.offset()} * ring.size();
    ring.for_each_member([&](std::uint32_t j, const Member<Real>& member) {
      CrossingRecorder& recorder =
          arguments.recorders[std::size_t{block_index()} * ring.size() + j];
      if (ring.step() == 0) {
        recorder = CrossingRecorder(cell, member.state.phase,
                                    arguments.crossings + (first + j) * capacity, capacity);
      }
      const Step<Real> step = take_step(member.state, ring.receive(j, member), ring.gains());
      recorder.record(cell, ring.step(), step.rise, step.from.pull, step.to.pull);
    });
  }
};

}  // namespace ringsweep::cuda
