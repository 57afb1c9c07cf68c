// The screen and the chains, against theory and against the kernel that integrates whole rings.
#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "ringsweep/numerics/portable.hpp"
#include "tests/backend/rings.hpp"
#include "tests/backend/subject.hpp"

namespace ringsweep::test {
namespace {

// The standard fixes the engine's numbers, but not those of its distributions.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return std::lerp(low, high, static_cast<double>(engine_() >> 11U) * 0x1p-53);
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

RingSpec random_cell(Dice& dice, std::size_t size, std::uint32_t samples) {
  RingSpec ring{.delays = {}, .omega = dice.between(-3, 3), .kappa = dice.pick({0.3, 1.0, 2.5})};
  const double tau = dice.pick({0.0, 0.1, 0.6, 1.0, 3.0, dice.between(0.5, 9)}) / ring.kappa;
  const int kind = dice.pick({0, 0, 1, 2, 3});
  for (std::size_t j = 0; j < size; ++j) {
    const double uneven = tau * dice.between(0.4, 1.6);
    ring.delays.push_back(kind == 0 ? tau : kind == 1 && j % 3 == 1 ? 0 : uneven);
  }
  ring.spread = kind == 3 ? 0.3 * tau : 0;
  const double drift =
      dice.pick({-1, 1}) * dice.pick({0.0, 0.0, dice.between(0, 1), 0.999, 1 - 1e-9, 1.0, 1 + 1e-15,
                                      1 + 1e-6, 1.01, dice.between(1, 4)});
  ring.history_frequency = ring.omega + drift * ring.kappa;
  ring.time = dice.pick({2.0, 5.0, 60.0, 60.0, 60.0}) / ring.kappa;
  ring.samples = samples;
  ring.first_sample = dice.pick<std::uint64_t>({0, 0, 0xFFFFFFFD});
  // Few members, so that some rings are left to the other kernel.
  ring.chain_depth = dice.pick({3U, 12U, kMaxChainDepth});
  return ring;
}

// Cells of one size and one kind of start. Its plane refers to `axis`.
Work random_work(Dice& dice, std::uint32_t oscillators, std::vector<double>& axis) {
  const std::uint32_t size = dice.pick({2, 2, 3, 4, 5, 9, 32, 33, 70});
  const std::uint32_t samples = oscillators / size + 1;
  Work work = make_work(
      Task::settle, {random_cell(dice, size, samples), random_cell(dice, size, samples / 3 + 1)},
      dice.pick({Precision::float32, Precision::float64}));
  work.start = dice.pick({StartKind::uniform, StartKind::uniform, StartKind::noise, StartKind::site,
                          StartKind::ray, StartKind::plane, StartKind::plane, StartKind::phases});
  work.keep_turns = dice.pick({false, false, true});
  axis.resize(samples);
  for (double& value : axis) value = dice.between(-7, 7);
  work.plane_a = axis;
  work.plane_b = std::span(axis).first(std::min(samples, 5U));
  for (Group& group : work.groups) {
    group.cell.seed = dice.pick({0, 7, 12345});
    group.cell.site = dice.pick({0U, 1U, size - 1});
    if (work.start == StartKind::plane) group.first_sample = 0;
    if (work.start == StartKind::site) group.cell.start_gain = dice.between(0, 1);
    group.first_given = work.given.size();
    for (std::size_t k = 0; k < std::size_t{group.count} * size; ++k)
      work.given.push_back(dice.between(-9, 9));
    // A pattern that leaves most angles in the band, as a stored one does.
    Site* const sites = &work.sites[group.first_site];
    for (std::uint32_t j = 1; j < size; ++j) {
      const double lag = group.cell.history_frequency * sites[j - 1].delay / kTwoPi;
      sites[j].pattern_phase =
          wrap_turns(sites[j - 1].pattern_phase - lag + dice.between(-0.2, 0.2));
    }
    if (work.start != StartKind::plane) continue;
    sites[group.cell.site].u = 1;
    sites[size / 2].v = 1;
  }
  return work;
}

// Whether a nudge of 1e-3 rad changes the whole ring's label, or its time by a step.
bool is_sensitive(Worker& worker, const Work& whole, const Group& group, std::uint32_t offset,
                  const Outcome& outcome) {
  Work nudged = whole;
  nudged.groups.clear();
  for (std::uint32_t pattern = 0; pattern < 16; ++pattern) {
    const std::uint32_t row = whole.start == StartKind::ray ? 1 : whole.size;
    nudged.groups.push_back({group.cell,
                             group.first_sample + offset,
                             1,
                             pattern,
                             group.first_site,
                             group.first_given + offset * row,
                             {pattern, 1e-3F}});
  }
  const std::vector<Outcome> others = worker.run(nudged).outcomes;
  return std::any_of(others.begin(), others.end(), [&](const Outcome& other) {
    return other.winding != outcome.winding ||
           std::abs(other.event_time - outcome.event_time) >= group.cell.step;
  });
}

// A ring that settles within a step of the time limit may fall on either side of it.
bool agree(const Cell& cell, const Outcome& a, const Outcome& b) {
  const auto time = [&](const Outcome& outcome) {
    return outcome.winding == kNoWinding ? cell.end_time : outcome.event_time;
  };
  return (a.winding == b.winding || a.winding == kNoWinding || b.winding == kNoWinding) &&
         std::abs(time(a) - time(b)) < cell.step;
}

TEST_P(BackendTest, ChainsAgreeWithWholeRings) {
  const bool is_quick = GetParam().samples >= 20'000;
  std::size_t rings = 0;
  std::size_t excused = 0;
  for (std::uint64_t seed = 0; seed < (is_quick ? 400 : 60); ++seed) {
    Dice dice(seed);
    std::vector<double> axis;
    const Work work = random_work(dice, is_quick ? 600 : 90, axis);
    const Work whole = with_chains(work, 0);
    const Results found = run(work);
    const Results expected = run(whole);
    const std::size_t turns = found.turns.size() / work.ring_count();
    for (const Group& group : work.groups) {
      for (std::uint32_t offset = 0; offset < group.count; ++offset, ++rings) {
        const std::size_t ring = group.first_ring + offset;
        const Outcome& ours = found.outcomes[ring];
        const Outcome& theirs = expected.outcomes[ring];
        const auto first = found.turns.begin() + ring * turns;
        if (agree(group.cell, ours, theirs) &&
            (ours.winding == kNoWinding || theirs.winding == kNoWinding ||
             std::equal(first, first + turns, expected.turns.begin() + ring * turns)))
          continue;
        ++excused;
        ASSERT_TRUE(is_sensitive(worker(), whole, group, offset, theirs))
            << "seed " << seed << ", ring " << ring << ": W = " << ours.winding << " at "
            << ours.event_time << ", not " << theirs.winding << " at " << theirs.event_time;
      }
    }
  }
  EXPECT_LE(excused, rings / 500);
}

TEST_P(BackendTest, ChainsCountAlikeWithAndWithoutOutcomes) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    std::vector<double> axis;
    Work work = random_work(dice, 150, axis);
    const Results kept = run(work);
    work.keep_outcomes = work.keep_turns = false;
    work.watched = {work.ring_count() - 1, 0};
    const Results counted = run(work);
    EXPECT_EQ(counted.tallies, kept.tallies) << "seed " << seed;
    EXPECT_EQ(counted.watched, std::vector({kept.outcomes.back(), kept.outcomes.front()}));
  }
}

// θ_0 starts at `angle` and θ_1 at 0, given that Ω_h·τ = 0.
Outcome one_angle(Worker& worker, double angle, double drift, Precision precision) {
  const RingSpec ring{.delays = equal_delays(3, 40),
                      .omega = -drift,
                      .history_frequency = 0.0,
                      .time = 100,
                      .phases = {0, angle, angle / 2},
                      .chain_depth = 8};
  return worker.run(make_work(Task::settle, {ring}, precision)).outcomes[0];
}

// The time that θ' = drift - sin θ takes between two angles, by Simpson's rule.
double travel_time(double from, double to, double drift) {
  constexpr int kParts = 20'000;
  double sum = 0;
  for (int k = 0; k <= kParts; ++k) {
    const int weight = k == 0 || k == kParts ? 1 : 2 + 2 * (k % 2);
    sum += weight / (drift - std::sin(std::lerp(from, to, 1.0 * k / kParts)));
  }
  return sum * (to - from) / kParts / 3;
}

TEST_P(BackendTest, ScreenedTimesAreThoseOfTheEquation) {
  constexpr double kEdge = kTwoPi / 4 - 1e-4;
  for (const auto& [precision, tolerance] :
       {std::pair{Precision::float32, 2e-5}, {Precision::float64, 1e-9}}) {
    // Each angle falls to the edge `to`. The others start at minus half of it, inside the band.
    for (const auto& [angle, drift, to] : {std::array{2.0, 0.0, kEdge},
                                           {-3.0, 0.0, -kEdge},
                                           {2.4, 0.5, kEdge},
                                           {2.9, 0.5, kTwoPi - kEdge},
                                           {2.0, 1.0, kTwoPi - kEdge},
                                           {-2.0, -1.0, kEdge - kTwoPi}}) {
      const Outcome outcome = one_angle(worker(), angle, drift, precision);
      const double time = travel_time(angle, to, drift);
      EXPECT_EQ(outcome.winding, -std::lround(to / kTwoPi)) << angle << " at " << drift;
      EXPECT_NEAR(outcome.event_time, time, tolerance * time) << angle << " at " << drift;
    }
  }
}

// More chains than any queue holds at once, and more oscillators than one block.
TEST_P(BackendTest, ChainsOfTheLargestRingAgreeWithItsWhole) {
  const bool is_quick = GetParam().samples >= 20'000;
  Work work = make_work(
      Task::settle,
      {{.delays = equal_delays(is_quick ? kMaxRingSize : 3000, 1), .time = 60, .chain_depth = 40}});
  work.keep_turns = true;
  const std::vector<std::int32_t> found = run(work).turns;
  const std::vector<std::int32_t> expected = run(with_chains(work, 0)).turns;
  // A nudge of 1e-3 rad changes the turn of about one oscillator in 2,000.
  std::size_t others = 0;
  for (std::size_t j = 0; j < found.size(); ++j) others += found[j] != expected[j] ? 1 : 0;
  EXPECT_LE(others, found.size() / 10'000);
}

}  // namespace
}  // namespace ringsweep::test
