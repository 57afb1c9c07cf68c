// One chain, run by one thread from the start of its head to its entry into the band.
#pragma once

#include "kernels/cuda/scalar.hpp"

namespace ringsweep::cuda {

template <class Real>
struct Entry {
  std::int32_t turn;
  Real time;  // or kPastHorizon, or kTooDeep
};

template <class Real>
class Chain {
 public:
  // `members` has room for all but the head, `stride` apart.
  RINGSWEEP_KERNEL Chain(const WorkView& work, const Screen<Real>& screen, RingId ring,
                         Real* members, std::uint32_t stride)
      : work_(work),
        group_(work.groups[ring.group]),
        screen_(screen),
        offset_(ring.offset),
        members_(members),
        stride_(stride) {}

  RINGSWEEP_KERNEL Entry<Real> run(std::uint32_t j) {
    // Starts are drawn at one place, since their code is long.
    for (std::uint32_t depth = 1;; ++depth, j = next_site(work_, j)) {
      const double delay = ring_delay(work_, group_, offset_, j);
      const Real angle = start_angle<Real>(work_, group_, offset_, j, delay);
      if (depth == 1 ? follow_history(angle, delay) : follow_segment(depth, angle, delay))
        return {entered_turn(below_, head_), time_};
      if (time_ > screen_.horizon) return {0, kPastHorizon<Real>};
      if (depth >= screen_.most_members) return {0, kTooDeep<Real>};
    }
  }

 private:
  // Counted from the one after the head.
  [[nodiscard]] RINGSWEEP_KERNEL Real& member(std::uint32_t m) const {
    const std::uint32_t place = m * stride_;
    return members_[place];
  }
  [[nodiscard]] RINGSWEEP_KERNEL bool has_entered() const {
    return absolute(head_) < static_cast<Real>(kBandEdge);
  }

  // These two return whether the head has entered the band.
  RINGSWEEP_KERNEL bool follow_history(Real start, double delay) {
    const HistorySpan<Real> span = history_span(group_.cell, screen_.flow, delay);
    const Real end = start + gain_over_history(screen_.flow, start, span.length, span.periods);
    head_ = wrap(end);
    below_ = span.turns + nearest_whole(turn_below(nearest(end), head_));
    time_ =
        has_entered() ? entry_time(screen_.flow, start - nearest(end), span.length) : span.length;
    return has_entered();
  }

  RINGSWEEP_KERNEL bool follow_segment(std::uint32_t depth, Real last, double delay) {
    const auto length = static_cast<Real>(group_.cell.kappa * delay);
    const Segment<Real> segment = segment_of(screen_, time_, length);
    const Gains<Real> gain = gains_of(segment.step * static_cast<Real>(1 / kTwoPi));
    const Real drift = screen_.flow.drift;
    // Most chains are pairs, which stay in registers.
    last = wrap(last);
    Real left = segment.count;
    Real before = 0;
    do {
      StagePulls<Real> heard{drift, drift, drift, drift};
      last = step_member(last, gain, heard);
      for (std::uint32_t m = depth - 2; m-- > 0;) member(m) = step_member(member(m), gain, heard);
      before = head_;
      head_ = step_member(head_, gain, heard);
      left -= 1;
    } while (left > 0 && !has_entered());
    member(depth - 2) = last;
    time_ = has_entered() ? segment.entry(time_, left, before, head_) : time_ + length;
    return has_entered();
  }

  const WorkView& work_;
  const Group& group_;
  const Screen<Real>& screen_;
  const std::uint32_t offset_;
  Real* const members_;
  const std::uint32_t stride_;
  Real head_ = 0;
  Real time_ = 0;
  std::int32_t below_ = 0;
};

}  // namespace ringsweep::cuda
