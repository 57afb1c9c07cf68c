// The screen of one stretch of a ring's oscillators, by one thread.
#pragma once

#include "kernels/cuda/launch_plan.hpp"
#include "kernels/cuda/scalar.hpp"

namespace ringsweep::cuda {

template <class Real>
struct ScreenArguments {
  WorkView work;
  const Screen<Real>* screens;
  const std::uint32_t* listed;
  std::uint32_t stretches;  // the most that any ring has
  // The outcomes start as zeros, and gather each ring's W and its latest entry, in units of 1/κ.
  Outcome* outcomes;
  std::int32_t* turns;  // null unless they are kept

  // The index j of the k-th oscillator that the screen looks at.
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t oscillator(const Screen<Real>& screen,
                                                          std::uint32_t k) const {
    return screen.listed ? listed[screen.first_listed + k] : k;
  }

  // Neither a sum of integers nor a maximum depends on the order of the threads.
  RINGSWEEP_KERNEL void add(RingId ring, std::int32_t winding, Real time) const {
    Outcome& outcome = outcomes[work.groups[ring.group].first_ring + ring.offset];
    atomic_add(&outcome.winding, winding);
    atomic_raise(&outcome.event_time, static_cast<double>(time));
  }

  RINGSWEEP_KERNEL void keep_turn(RingId ring, std::uint32_t j, std::int32_t turn) const {
    if (turns == nullptr) return;
    const std::size_t place = turn_place(work, work.groups[ring.group], ring.offset, j);
    if (place != kTurnNotKept) turns[place] = -turn;
  }
};

// The oscillators of a stretch that the screen has left open: a bit for each, from the one looked
// at in the place `first`.
struct OpenStretch {
  RingId ring;
  std::uint32_t first;
  std::uint32_t bits;
};

// What the screen adds up over a stretch.
template <class Real>
struct StretchSums {
  Real centre;
  Real radius;
  Real turns = 0;
  Real lowest = 0;
  Real highest = 0;
  std::uint32_t open = 0;

  // Returns the turn, which counts unless the oscillator is left open.
  RINGSWEEP_KERNEL Real add(Real angle, std::uint32_t bit) {
    const Screened<Real> found = screen_angle(angle, centre);
    const bool decided = found.miss < radius;
    const Real within = decided ? angle - found.turn : 0;
    turns += decided ? found.turn : 0;
    lowest = minimum(lowest, within);
    highest = maximum(highest, within);
    open |= decided ? 0 : bit;
    return found.turn;
  }
};

// The main path: uniform starts and equal delays. It takes each draw once, and needs no double
// precision. Returns the part of W from the history.
template <class Real>
RINGSWEEP_KERNEL std::int32_t screen_uniform(const WorkView& work, const Group& group,
                                             const Screen<Real>& screen, const OpenStretch& stretch,
                                             std::uint32_t count, StretchSums<Real>& sums) {
  const std::uint64_t seed = group.cell.seed;
  const std::uint64_t sample = group.first_sample + stretch.ring.offset;
  const Real offset = screen.lag.offset;
  Real first_phase = 0;
  Real own = 0;
  const auto take = [&](std::uint32_t k, Real phase) {
    if (k > 0) sums.add(phase + offset - own, 1U << (k - 1));
    own = phase;
  };
  for (std::uint32_t k = 0; k < count; k += kSitesPerDraw) {
    const Draw bits = draw(seed, Stream::uniform_start, sample, stretch.first + k);
    take(k, centred_word(bits.w0));
    if (k == 0) first_phase = own;
    if (k + 1 < count) take(k + 1, centred_word(bits.w1));
    if (k + 2 < count) take(k + 2, centred_word(bits.w2));
    if (k + 3 < count) take(k + 3, centred_word(bits.w3));
  }
  // The last sender opens another stretch, unless this one is the whole ring.
  const std::uint32_t sender = next_site(work, stretch.first + count - 1);
  take(count, sender == stretch.first
                  ? first_phase
                  : draw(seed, Stream::uniform_start, sample, sender).centred(0));
  return static_cast<std::int32_t>(count) * screen.lag.turns;
}

// What start_angle() gives for any start, with each phase and each draw taken once.
template <class Real>
RINGSWEEP_KERNEL std::int32_t screen_any(const ScreenArguments<Real>& arguments, const Group& group,
                                         const Screen<Real>& screen, const OpenStretch& stretch,
                                         std::uint32_t count, StretchSums<Real>& sums) {
  constexpr std::uint32_t kNone = ~0U;
  const WorkView& work = arguments.work;
  const std::uint32_t offset = stretch.ring.offset;
  std::int32_t winding = 0;
  std::uint32_t known = kNone;  // the site whose phase is at hand
  Real phase = 0;
  Draw start_bits{};
  Draw spread_bits{};
  for (std::uint32_t k = 0; k < count;) {
    const std::uint32_t j = arguments.oscillator(screen, stretch.first + k);
    const bool has_own = known == j;
    const Real own = phase;
    known = has_own ? next_site(work, j) : j;
    if (!has_own || known % kSitesPerDraw == 0) start_bits = start_draw(work, group, offset, known);
    phase = static_cast<Real>(start_phase(work, group, offset, known, start_bits));
    if (!has_own) continue;

    HistoryLag<Real> lag = screen.lag;
    if (!screen.equal_delays) {
      const Cell& cell = group.cell;
      if (cell.delay_spread != 0 && j % kSitesPerDraw == 0)
        spread_bits = draw(cell.seed, Stream::delay_spread, group.first_sample + offset, j);
      const double nominal = work.sites[group.first_site + j].delay;
      lag = history_lag<Real>(cell, spread_delay(cell, nominal, spread_bits.centred(j)));
    }
    winding += lag.turns;
    const Real turn = sums.add(phase + lag.offset - own, 1U << k);
    // A chain writes its own, perhaps from another thread.
    if ((sums.open >> k & 1U) == 0)
      arguments.keep_turn(stretch.ring, j, screen.gained + nearest_whole(turn));
    ++k;
  }
  return winding;
}

// Adds what the screen decides to the ring's outcome.
template <class Real>
RINGSWEEP_KERNEL OpenStretch screen_stretch(const ScreenArguments<Real>& arguments,
                                            std::uint32_t ring, std::uint32_t first) {
  const WorkView& work = arguments.work;
  OpenStretch stretch{locate_ring(work, ring), first, 0};
  const Group& group = work.groups[stretch.ring.group];
  const Screen<Real>& screen = arguments.screens[stretch.ring.group];
  if (first >= screen.count) return stretch;

  const std::uint32_t count = smaller(screen.count - first, kStretch);
  StretchSums<Real> sums{screen.centre, screen.radius};
  std::int32_t winding =
      work.start == StartKind::uniform && screen.equal_delays && arguments.turns == nullptr
          ? screen_uniform(work, group, screen, stretch, count, sums)
          : screen_any(arguments, group, screen, stretch, count, sums);
  const auto decided = static_cast<std::int32_t>(count - count_bits(sums.open));
  winding += (first == 0 ? screen.resting_winding : 0) - decided * screen.gained -
             nearest_whole(sums.turns);
  arguments.add(stretch.ring, winding, last_entry(screen, sums.lowest, sums.highest));
  stretch.bits = sums.open;
  return stretch;
}

}  // namespace ringsweep::cuda
