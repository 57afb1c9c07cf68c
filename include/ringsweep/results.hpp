// What a back end returns for a batch.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace ringsweep {

inline constexpr std::int32_t kNoWinding = std::numeric_limits<std::int32_t>::min();

inline constexpr double kNoPassage = -1;

// One ring's result. Its numbers are exact in the precision of the run.
struct Outcome {
  double event_time = 0;  // settle: when it settled. evolve: its passage, or kNoPassage
  double order = 0;       // evolve, and where a network stops
  double mismatch = 0;    // evolve
  // Off a cycle, a locked network has its packed label here, and an evolving one its vortices.
  std::int32_t winding = kNoWinding;
  // evolve: 1 if some θ_j has passed π. As wide as the gap that it fills, so that a device writes
  // every byte that is copied back.
  std::int32_t slipped = 0;

  bool operator==(const Outcome&) const = default;
};

// The rings of a group that settled on one state between two of the times asked for.
struct Tally {
  std::uint32_t group = 0;
  std::uint32_t time_index = 0;  // the first time by which they had settled; time_count if never
  std::int32_t winding = kNoWinding;
  std::uint32_t count = 0;
  std::uint32_t first = 0;  // the earliest of them, counted from the start of the group

  bool operator==(const Tally&) const = default;
};

// A sum of numbers in [0, 1] in fixed point, which makes it independent of their order.
struct FixedSum {
  static constexpr int kLimbBits = 39;
  std::uint64_t high = 0;  // in units of 2^-39
  std::uint64_t low = 0;   // in units of 2^-78

  bool operator==(const FixedSum&) const = default;
};

// Totals over the rings of a group at one time.
struct ScoreSums {
  FixedSum order;
  FixedSum mismatch;
  std::uint64_t accepted = 0;

  bool operator==(const ScoreSums&) const = default;
};

// Where the details of an outcome lie.
inline constexpr std::uint32_t kLockedFrequency = 0;  // settle, on a network
inline constexpr std::uint32_t kFrequencySpread = 1;
inline constexpr std::uint32_t kLockingDetails = 2;
inline constexpr std::uint32_t kSynchrony = 0;  // evolve, over the window
inline constexpr std::uint32_t kMetastability = 1;
inline constexpr std::uint32_t kMeanFrequencies = 2;  // one for each oscillator, if they are kept

struct Results {
  std::vector<Tally> tallies;     // settle: sorted by group, time and winding
  std::vector<ScoreSums> sums;    // evolve: [group][time]
  std::vector<Outcome> outcomes;  // [group][time][sample]; see outcome_index()
  std::vector<Outcome> watched;   // in the order of Work::watched
  std::vector<double> phases;     // [outcome][oscillator], radians in [0, 2π)
  std::vector<double> crossings;  // [ring][oscillator][crossing], padded with NaN
  std::vector<double> details;    // [outcome][Work::details_per_outcome]
  // [ring][oscillator]: -round(θ_j/2π) where the ring stops, with its start phases and each Ω_h·τ_j
  // taken within half a turn of 0. A ray has only the two that it moves: before its site, and at
  // it.
  std::vector<std::int32_t> turns;
};

}  // namespace ringsweep
