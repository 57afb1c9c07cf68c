// What a back end is asked to do: a batch of independent rings of one size. With a graph, a "ring"
// is an instance of that network.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ringsweep/network.hpp"

namespace ringsweep {

inline constexpr std::uint32_t kMinRingSize = 2;
inline constexpr std::uint32_t kMaxRingSize = 65536;
inline constexpr std::int32_t kMaxSteps = 1 << 30;
inline constexpr std::uint32_t kMaxChainDepth = 80;
// The screen looks at a list of a ring's oscillators only if it has no more than these.
inline constexpr std::uint32_t kMostListed = 256;
// Bounds rings × times of a batch, so that 32-bit indices and the sums of FixedSum cannot overflow.
inline constexpr std::uint32_t kMaxBatchOutcomes = 1U << 24;

enum class Task : std::uint8_t {
  settle,  // integrate until the stopping rule names the attractor, or a network locks
  evolve,  // integrate to fixed times and score the state there
};

enum class Precision : std::uint8_t { float32, float64 };

// What an evolving ring's mismatch is one minus.
enum class Score : std::uint8_t {
  order,        // the order parameter r
  correlation,  // Pearson's, of the stored pattern with the one read back from the phases
};

// A `ray` moves one site like `site`, by an amount that is given for each ring.
enum class StartKind : std::uint8_t { uniform, noise, site, plane, phases, queries, history, ray };

// The numbers that the rings of one cell share. A ring's result depends on these, its sites and its
// sample index, and never on the other rings of its batch.
struct Cell {
  double omega = 0;
  double kappa = 0;
  double history_frequency = 0;
  double delay_spread = 0;
  double shortest_delay = 0;  // both before the spread is added
  double longest_delay = 0;
  double step = 0;
  double end_time = 0;
  double rule_from = 0;       // settle: when the stopping rule starts to hold
  double start_gain = 0;      // turns of start phase per unit of perturbation, phase or query
  double threshold = 0;       // evolve: a smaller mismatch counts as accepted
  double crossing_phase = 0;  // in turns
  double window_from = 0;
  std::uint64_t seed = 0;
  std::uint32_t site = 0;  // the one that `site` and `ray` starts move
  // settle: the most members that a chain may have. With none, the whole ring is integrated.
  std::uint32_t chain_depth = 0;
  Score score = Score::order;
  NetworkCell network{};

  bool operator==(const Cell&) const = default;
};

// The numbers of one oscillator of a cell.
struct Site {
  double delay = 0;          // on a network, where edges have the delays: the pattern p_j
  double pattern_phase = 0;  // Ω·p_j in turns
  double u = 0;              // directions in which `plane` starts perturb the pattern
  double v = 0;
  double pattern_shape = 0;  // Ω·(p_j - mean p) in turns, not wrapped: for Score::correlation

  bool operator==(const Site&) const = default;
};

// The audit's small push of a ring. Patterns 2k and 2k+1 push every oscillator by the same random
// signs, in opposite directions.
struct Nudge {
  std::uint32_t pattern = 0;
  float radians = 0;
  // 0 changes the start. Only the CPU, which audits, applies later ones to a ring. A network takes
  // a push at every multiple, with new signs unless it is steady.
  std::int32_t step = 0;
  bool steady = false;
};

// Consecutive samples of one cell.
struct Group {
  Cell cell;
  std::uint64_t first_sample = 0;
  std::uint32_t count = 0;
  std::uint32_t first_ring = 0;   // its place among the rings of the batch
  std::uint32_t first_site = 0;   // ... in Work::sites
  std::uint32_t first_given = 0;  // ... in Work::given
  Nudge nudge{};
};

// Work as kernels see it: pointers into host or device memory.
struct WorkView {
  StartKind start;
  bool watch_passage;
  bool keep_turns;
  std::uint32_t size;
  std::uint32_t ring_count;
  std::uint32_t group_count;
  std::uint32_t time_count;
  std::uint32_t crossing_capacity;
  std::uint32_t details_per_outcome;
  std::uint32_t plane_b_count;
  std::uint32_t history_length;
  double history_spacing;
  const Group* groups;
  const Site* sites;
  const double* given;
  const double* plane_a;
  const double* plane_b;
  const double* earlier_times;
};

struct Work {
  Task task = Task::settle;
  Precision precision = Precision::float32;
  StartKind start = StartKind::uniform;
  std::uint32_t size = 0;
  std::shared_ptr<const Graph> graph;  // null for the paper's ring
  NetworkView network;

  std::vector<Group> groups;
  std::vector<Site> sites;
  // Rows of phases or queries, histories as [time][oscillator], or the amounts along a ray.
  std::vector<double> given;
  std::uint32_t history_length = 1;  // the times in a row, the last of which is 0
  double history_spacing = 0;
  std::span<const double> plane_a;
  std::span<const double> plane_b;
  std::span<const double> earlier_times;  // ascending times of results before each cell's end_time

  bool keep_outcomes = false;
  bool keep_phases = false;
  bool keep_turns = false;                // settle, from straight histories
  bool watch_passage = false;             // find when each mismatch first comes under its threshold
  std::uint32_t crossing_capacity = 0;    // crossings kept per oscillator
  std::uint32_t details_per_outcome = 0;  // evolve: if there are any, the run has a window
  std::vector<std::uint32_t> watched;     // outcomes to return even without keep_outcomes

  [[nodiscard]] std::uint32_t ring_count() const {
    return groups.empty() ? 0 : groups.back().first_ring + groups.back().count;
  }
  [[nodiscard]] std::uint32_t time_count() const {
    return static_cast<std::uint32_t>(earlier_times.size()) + 1;
  }
  // A ring settles once, whatever the times; an evolving ring has an outcome at each.
  [[nodiscard]] std::uint32_t outcomes_per_ring() const {
    return task == Task::settle ? 1 : time_count();
  }
  [[nodiscard]] std::size_t outcome_count() const {
    return std::size_t{ring_count()} * outcomes_per_ring();
  }
  [[nodiscard]] std::size_t phase_count() const { return keep_phases ? outcome_count() * size : 0; }
  [[nodiscard]] std::size_t turn_count() const {
    return keep_turns ? std::size_t{ring_count()} * (start == StartKind::ray ? 2 : size) : 0;
  }
  [[nodiscard]] std::size_t crossing_count() const {
    return std::size_t{ring_count()} * size * crossing_capacity;
  }
  [[nodiscard]] std::size_t detail_count() const { return outcome_count() * details_per_outcome; }
  [[nodiscard]] WorkView view() const {
    return {start,
            watch_passage,
            keep_turns,
            size,
            ring_count(),
            static_cast<std::uint32_t>(groups.size()),
            time_count(),
            crossing_capacity,
            details_per_outcome,
            static_cast<std::uint32_t>(plane_b.size()),
            history_length,
            history_spacing,
            groups.data(),
            sites.data(),
            given.data(),
            plane_a.data(),
            plane_b.data(),
            earlier_times.data()};
  }
};

}  // namespace ringsweep
