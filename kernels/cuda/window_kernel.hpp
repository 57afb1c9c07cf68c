// The window of rings. It integrates them a second time, to the same bits, so that the kernels
// for their other results need no registers for it.
#pragma once

#include "kernels/cuda/ring.hpp"

namespace ringsweep::cuda {

// The steps of a ring as a Window reads them.
template <class RingType>
class RingWindowSource {
 public:
  using Real = typename RingType::Real;

  // `tracks` has a place for each oscillator of each block.
  RINGSWEEP_KERNEL RingWindowSource(RingType& ring, WindowTrack<Real>* tracks)
      : ring_(ring), tracks_(tracks) {}

  RINGSWEEP_KERNEL void before_step() const {
    ring_.for_each_member([&](std::uint32_t j, const Member<Real>& member) {
      track(j).begin(member.state.phase, ring_.gains().whole * member.state.pull);
    });
  }
  RINGSWEEP_KERNEL void after_step() const {
    ring_.for_each_member([&](std::uint32_t j, const Member<Real>& member) {
      track(j).end(member.state.phase, ring_.gains().whole * member.state.pull);
    });
  }

  [[nodiscard]] RINGSWEEP_KERNEL const Group& group(std::size_t /*lane*/) const {
    return ring_.group();
  }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t offset(std::size_t /*lane*/) const {
    return ring_.offset();
  }
  [[nodiscard]] RINGSWEEP_KERNEL const Cubic<Real>& cubic(std::uint32_t j) const {
    return track(j).cubic;
  }
  [[nodiscard]] RINGSWEEP_KERNEL PerLane<double, Real>& gained(std::uint32_t j) const {
    return track(j).gained;
  }
  [[nodiscard]] RINGSWEEP_KERNEL Real pattern_phase(std::uint32_t j) const {
    return static_cast<Real>(ring_.work().sites[ring_.group().first_site + j].pattern_phase);
  }
  static RINGSWEEP_KERNEL void find_noise(double /*steps*/) {}
  static RINGSWEEP_KERNEL void find_residuals(double /*fraction*/, double /*time*/) {}
  static RINGSWEEP_KERNEL Real residual(std::uint32_t /*j*/) { return 0; }

 private:
  [[nodiscard]] RINGSWEEP_KERNEL WindowTrack<Real>& track(std::uint32_t j) const {
    return tracks_[std::size_t{block_index()} * ring_.size() + j];
  }

  RingType& ring_;
  WindowTrack<Real>* tracks_;
};

template <class Real>
struct WindowArguments {
  KernelArguments<Real> rings;
  WindowTrack<Real>* tracks;
  double* details;
};

template <class Real, bool kCurved>
struct WindowKernel {
  using RingType = Ring<Real, Layout::wide, Lines::either, kCurved>;
  static constexpr std::uint32_t kMaxThreads = kMaxNetworkThreads;
  static constexpr std::uint32_t kLeastBlocks = 1;

  static RINGSWEEP_KERNEL void run(const WindowArguments<Real>& arguments) {
    using Source = RingWindowSource<RingType>;
    RingType ring(arguments.rings);
    const Source source(ring, arguments.tracks);
    ring.for_each_ring([&] {
      Window<Real, BlockTeam, Source> window(ring.work(), source, arguments.details, 1);
      const Cell& cell = ring.group().cell;
      for (const Moment end = moment_of(cell.end_time, cell.step); ring.step() <= end.step;) {
        source.before_step();
        ring.advance();
        source.after_step();
        ring.team().sync();
        window.pass_step(ring.step() - 1);
      }
    });
  }
};

}  // namespace ringsweep::cuda
