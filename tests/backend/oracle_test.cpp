// Against the oracle, over the sizes and delays that take different paths through the back ends.
#include "tests/backend/oracle.hpp"

#include <array>

#include "tests/backend/rings.hpp"
#include "tests/backend/subject.hpp"

namespace ringsweep::test {
namespace {

constexpr double kTolerance = 5e-3;

TEST_P(BackendTest, RingsOfEverySizeAgreeWithTheOracle) {
  for (const std::size_t size : {2, 3, 8, 17, 32, 33, 100, 512, 513, 1100}) {
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      const std::uint32_t samples = size < 100 ? 19 : 3;
      const Work work = make_work(
          Task::evolve,
          {{.delays = uneven_delays(size, 0.5, 1.5), .time = 2.7, .samples = samples}}, precision);
      EXPECT_TRUE(agrees_with_oracle(worker(), work, kTolerance)) << "N = " << size;
    }
  }
}

TEST_P(BackendTest, TheLargestRingAgreesWithTheOracle) {
  const Work work =
      make_work(Task::evolve, {{.delays = uneven_delays(kMaxRingSize, 0.25, 0.5), .time = 0.6}});
  EXPECT_TRUE(agrees_with_oracle(worker(), work, kTolerance));
}

TEST_P(BackendTest, ShortAndZeroDelaysAgreeWithTheOracle) {
  for (const auto& delays : {equal_delays(5, 0), equal_delays(5, 0.01), equal_delays(5, 0.05),
                             uneven_delays(5, 0, 0.2), uneven_delays(40, 0, 3)}) {
    const Work work = make_work(Task::evolve, {{.delays = delays, .time = 4, .samples = 5}});
    EXPECT_TRUE(agrees_with_oracle(worker(), work, kTolerance)) << "second delay " << delays[1];
  }
}

// At this step the lines are too long for any GPU's shared memory.
TEST_P(BackendTest, LongHistoriesAgreeWithTheOracle) {
  for (const std::size_t size : {4, 40}) {
    const Work work =
        make_work(Task::evolve,
                  {{.delays = uneven_delays(size, 2, 4), .time = 5, .step = 0.004, .samples = 9}});
    EXPECT_TRUE(agrees_with_oracle(worker(), work, kTolerance)) << "N = " << size;
  }
}

TEST_P(BackendTest, MixedCellsAgreeWithTheOracleAtEveryTime) {
  const std::array times{0.0, 0.3, 1.1, 1.15, 2.0};
  Work work = make_work(
      Task::evolve,
      {{.delays = equal_delays(6, 1), .time = 5, .samples = 3},
       {.delays = equal_delays(6, 50), .omega = -2, .kappa = 0.4, .time = 3},
       {.delays = uneven_delays(6, 0.7, 2),
        .omega = 40,
        .history_frequency = 43,
        .time = 2.5,
        .samples = 2},
       {.delays = equal_delays(6, 1.2), .kappa = 2, .time = 2.9, .spread = 0.2, .samples = 12},
       {.delays = equal_delays(6, 2), .time = 4.5, .spread = 2, .samples = 20}});
  work.earlier_times = times;
  for (std::size_t i = 0; i < work.sites.size(); ++i)
    work.sites[i].pattern_phase = 0.07 * static_cast<double>(i % 5);
  EXPECT_TRUE(agrees_with_oracle(worker(), work, kTolerance));
}

// θ has a corner when a neighbour's release arrives, which is also when many rings slip.
TEST_P(BackendTest, WindingIsRightInsideTheStepOfAKink) {
  const std::array times{0.55, 0.6, 0.65};
  Work work = make_work(Task::evolve, {{.delays = uneven_delays(8, 0.57, 0.63),
                                        .history_frequency = 0.0,
                                        .time = 0.7,
                                        .samples = 600}});
  work.groups[0].cell.step = 0.25;
  work.earlier_times = times;
  EXPECT_TRUE(agrees_with_oracle(worker(), work, kTolerance));
}

TEST_P(BackendTest, EveryKindOfStartAgreesWithTheOracle) {
  const std::array a{-1.0, 0.5, 2.0};
  const std::array b{0.0, 1.5};
  for (const StartKind kind :
       {StartKind::noise, StartKind::site, StartKind::plane, StartKind::queries}) {
    Work work = make_work(
        Task::evolve, {{.delays = equal_delays(7, 1), .time = 2, .samples = 5, .first_sample = 1}});
    work.start = kind;
    work.plane_a = a;
    work.plane_b = b;
    work.given = uneven_delays(35, -3, 3);
    work.groups[0].nudge = {1, 0.1F};
    for (std::uint32_t j = 0; j < 7; ++j)
      work.sites[j] = {1, 0.05 * j, j % 2 == 0 ? 1.0 : 0.0, 0.3 * j};
    EXPECT_TRUE(agrees_with_oracle(worker(), work, kTolerance))
        << "kind " << static_cast<int>(kind);
  }
}

void expect_settling_like_oracle(const Work& work, const Results& results) {
  const Group& group = work.groups[0];
  for (std::uint32_t i = 0; i < group.count; ++i) {
    const Oracle oracle(work, group, i);
    double time = group.cell.rule_from;
    while (time < group.cell.end_time && !oracle.in_band(time)) time += oracle.step();
    ASSERT_LT(time, group.cell.end_time);
    EXPECT_EQ(results.outcomes[i].winding, oracle.winding(group.cell.end_time)) << "ring " << i;
    EXPECT_NEAR(results.outcomes[i].event_time, time, group.cell.step) << "ring " << i;
  }
}

TEST_P(BackendTest, LabelsAreWhereTheOracleEnds) {
  for (const RingSpec& ring :
       std::vector<RingSpec>{{.delays = equal_delays(3, 3),
       .omega = 3,
       .history_frequency = 0.0,
       .time = 20,
       .samples = 20},
                             {.delays = uneven_delays(9, 0, 2), .time = 15, .samples = 10},
                             {.delays = equal_delays(40, 3), .time = 15, .spread = 1, .samples = 3},
                             {.delays = equal_delays(40, 30), .time = 40, .samples = 1},
                             {.delays = equal_delays(520, 1), .time = 15, .samples = 1}}) {
    SCOPED_TRACE(ring.delays.size());
    for (const std::uint32_t depth : {0U, kMaxChainDepth}) {
      const Work work = with_chains(make_work(Task::settle, {ring}), depth);
      expect_settling_like_oracle(work, run(work));
    }
  }
}

// The times at which the oracle first reaches each level, upward or downward.
std::vector<double> first_passages(const Oracle& oracle, std::size_t j, const Cell& cell) {
  const auto turns = [&](double time) {
    return oracle.phase(j, time) / kTwoPi - cell.crossing_phase;
  };
  double highest = std::floor(turns(0));
  double lowest = highest;
  std::vector<double> times;
  for (int n = 1; n * oracle.step() <= cell.end_time; ++n) {
    const double level = std::floor(turns(n * oracle.step()));
    if (level > highest || level < lowest) times.push_back(n * oracle.step());
    highest = std::max(highest, level);
    lowest = std::min(lowest, level);
  }
  return times;
}

TEST_P(BackendTest, CrossingsAreWhereTheOracleCrosses) {
  for (const double omega : {2.5, -2.5, 60.0}) {
    Work work =
        make_work(Task::evolve,
                  {{.delays = uneven_delays(5, 1, 2), .omega = omega, .time = 7.1, .samples = 3}});
    work.groups[0].cell.crossing_phase = 0.2;
    work.crossing_capacity = 72;
    const Results results = run(work);
    for (std::uint32_t slot = 0; slot < 15; ++slot) {
      const Oracle oracle(work, work.groups[0], slot / 5);
      const std::vector<double> expected = first_passages(oracle, slot % 5, work.groups[0].cell);
      const double* found = &results.crossings[std::size_t{slot} * work.crossing_capacity];
      ASSERT_FALSE(expected.empty());
      for (std::size_t k = 0; k < expected.size(); ++k)
        EXPECT_NEAR(found[k], expected[k], 2 * oracle.step());
      EXPECT_FALSE(found[expected.size()] < 7.1 - oracle.step());
      EXPECT_TRUE(std::isnan(found[work.crossing_capacity - 1]));
    }
  }
}

}  // namespace
}  // namespace ringsweep::test
