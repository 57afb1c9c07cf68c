// Against answers from other solvers and from theory.
#include "tests/reference.hpp"
#include "tests/long_test.hpp"

#include <cmath>
#include <map>

#include "host/theory/locked_states.hpp"
#include "ringsweep/numerics/portable.hpp"
#include "tests/backend/rings.hpp"
#include "tests/backend/subject.hpp"

namespace ringsweep::test {
namespace {

void expect_trajectories(Worker& worker, Precision precision, std::optional<double> step,
                         double tolerance) {
  const nlohmann::json rings = reference("trajectories.json");
  ASSERT_EQ(rings.size(), 16U);
  for (const auto& ring : rings) {
    SCOPED_TRACE(ring["name"].get<std::string>());
    const Results results =
        worker.run(make_work(Task::evolve,
                             {{.delays = ring["delays"],
                               .omega = ring["omega"],
                               .kappa = ring["kappa"],
                               .history_frequency = ring["history_frequency"].get<double>(),
                               .time = ring["time"],
                               .step = step,
                               .phases = ring["start_phases"]}},
                             precision));
    EXPECT_EQ(results.outcomes[0].winding, ring["winding"].get<int>());
    for (std::size_t j = 0; j < results.phases.size(); ++j) {
      EXPECT_LE(angle_between(results.phases[j], ring["end_phases"][j]), tolerance);
    }
  }
}

TEST_P(BackendTest, ReferenceTrajectoriesByDefault) {
  expect_trajectories(worker(), Precision::float32, std::nullopt, 5e-3);
}

TEST_P(BackendTest, ReferenceTrajectoriesAtAFineStep) {
  RINGSWEEP_LONG_TEST();
  expect_trajectories(worker(), Precision::float64, 0.002, 1e-5);
}

std::map<int, double> shares_of(Worker& worker, const RingSpec& ring) {
  Work work = make_work(Task::settle, {ring});
  work.keep_outcomes = false;
  std::map<int, double> shares;
  for (const Tally& tally : worker.run(work).tallies) {
    shares[tally.winding] += static_cast<double>(tally.count) / ring.samples;
  }
  EXPECT_FALSE(shares.contains(kNoWinding));
  return shares;
}

// 4.5 deviations, and two counts for states too rare to be normal. `weight` is the sum of
// 1/samples.
void expect_same_shares(std::map<int, double> found, std::map<int, double> expected,
                        double weight) {
  for (const auto& state : found) expected.try_emplace(state.first, 0);
  for (const auto& [winding, share] : expected) {
    EXPECT_NEAR(found[winding], share, 4.5 * std::sqrt(share * (1 - share) * weight) + 2 * weight)
        << "W = " << winding;
  }
}

TEST_P(BackendTest, ReferenceBasinShares) {
  RINGSWEEP_LONG_TEST();
  for (const auto& ring : reference("basins.json")) {
    const auto samples = ring["samples"].get<double>();
    std::map<int, double> expected;
    for (const auto& state : ring["counts"].items()) {
      expected[std::stoi(state.key())] = state.value().get<double>() / samples;
    }
    expect_same_shares(
        shares_of(worker(), {.delays = equal_delays(ring["size"], ring["tau"]),
                             .omega = ring["omega"],
                             .kappa = ring["kappa"],
                             .history_frequency = ring["history_frequency"].get<double>(),
                             .time = 1000,
                             .samples = GetParam().samples}),
        expected, 1 / samples + 1.0 / GetParam().samples);
  }
}

// The density of a sum of n numbers uniform on (-½, ½).
double irwin_hall(int n, double x) {
  double sum = 0;
  double binomial = 1;
  for (int k = 0; k < n / 2.0 - std::abs(x); ++k) {
    sum += binomial * std::pow(n / 2.0 - std::abs(x) - k, n - 1);
    binomial *= -(n - k) / (k + 1.0);
  }
  return sum / std::tgamma(n);
}

TEST_P(BackendTest, BasinSharesFollowTheClosedFormForLongDelays) {
  RINGSWEEP_LONG_TEST();
  constexpr int kSize = 12;
  constexpr double kTau = 20;
  std::map<int, double> expected;
  for (int w = 25; w < 50; ++w) expected[w] = irwin_hall(kSize, w - kSize * kTau / kTwoPi);
  expect_same_shares(
      shares_of(worker(),
                {.delays = equal_delays(kSize, kTau), .time = 1000, .samples = GetParam().samples}),
      expected, 1.0 / GetParam().samples);
}

TEST_P(BackendTest, LockedFrequencyIsRightOnAndOffTheGrid) {
  for (const double delay : {0.0, 1e-9, 0.02, 0.0625, 0.1, 0.37, std::nextafter(0.5, 0), 0.5,
                             std::nextafter(0.5, 1), 0.625, std::nextafter(0.625, 0), 0.9}) {
    Work work = make_work(
        Task::evolve, {{.delays = equal_delays(3, delay), .time = 101, .phases = {0, 0.1, 0.2}}},
        Precision::float64);
    work.groups[0].cell.step = delay < 0.25 ? 0.0625 : 0.25;  // not fitted to the delay
    const std::array times{100.0};
    work.earlier_times = times;
    const Results results = run(work);
    EXPECT_LT(
        angle_between(results.phases[3] - results.phases[0], *locked_frequency({1, 1, delay}, 0)),
        1e-9)
        << "delay " << delay;
  }
}

double error_at_step(Worker& worker, const std::vector<double>& delays, double step) {
  const auto phases_at = [&](double h) {
    return worker
        .run(make_work(Task::evolve, {{.delays = delays, .time = 6, .step = h, .samples = 4}},
                       Precision::float64))
        .phases;
  };
  const std::vector<double> coarse = phases_at(step);
  const std::vector<double> fine = phases_at(1.0 / 512);
  double sum = 0;
  for (std::size_t i = 0; i < fine.size(); ++i) sum += angle_between(coarse[i], fine[i]);
  return sum;
}

TEST_P(BackendTest, ErrorFallsWithTheOrderOfTheMethod) {
  const auto order = [&](const std::vector<double>& delays, double step) {
    return std::log2(error_at_step(worker(), delays, step) /
                     error_at_step(worker(), delays, step / 4)) /
           2;
  };
  EXPECT_NEAR(order(equal_delays(8, 2), 0.25), 4, 0.3);
  EXPECT_GT(order(uneven_delays(8, 1, 3), 0.25), 2.7);
  EXPECT_GT(order(equal_delays(8, 0), 0.0625), 2.7);
}

// With one oscillator off by ε, 1 - r² = 4(N-1)/N² sin²(ε/2).
TEST_P(BackendTest, SmallMismatchKeepsItsDigits) {
  const auto relative_error = [&](Precision precision, double offset, std::size_t site) {
    std::vector<double> phases(16, 0.0);
    phases[site] = offset;
    const double variance = 4 * 15 / 256.0 * std::pow(std::sin(offset / 2), 2);
    const Work work = make_work(
        Task::evolve, {{.delays = equal_delays(16, 3), .time = 0, .phases = phases}}, precision);
    return std::abs(run(work).outcomes[0].mismatch * (1 + std::sqrt(1 - variance)) / variance - 1);
  };
  for (const std::size_t site : {0, 5}) {
    EXPECT_LT(relative_error(Precision::float32, 1e-3, site), 1e-3);  // a mismatch of 3e-8
    EXPECT_LT(relative_error(Precision::float64, 1e-9, site), 1e-9);  // and of 3e-20
  }
}

}  // namespace
}  // namespace ringsweep::test
