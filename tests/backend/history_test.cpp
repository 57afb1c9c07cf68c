// Curved histories and the turns of single angles, against the oracle.
#include "tests/backend/oracle.hpp"
#include "tests/backend/rings.hpp"
#include "tests/backend/subject.hpp"

namespace ringsweep::test {
namespace {

// In radians. Its slope is off ω by several turns over a delay.
double curved_past(std::size_t ring, std::size_t j, double time) {
  const auto shift = static_cast<double>(7 * ring + 3 * j);
  return 2 * shift + 4 * std::cos(shift) * time + 0.5 * std::sin(2 * time + shift);
}

Work curved_work(Task task, std::size_t size, std::uint32_t samples, Precision precision) {
  Work work = make_work(task,
                        {{.delays = uneven_delays(size, 0, 2.9),
                          .time = task == Task::evolve ? 4.0 : 60.0,
                          .step = 0.04,
                          .samples = samples}},
                        precision);
  work.start = StartKind::history;
  work.history_length = 31;
  work.history_spacing = 0.1;
  work.groups.front().cell.rule_from = 2.9;
  for (std::size_t k = 0; k < size * samples * work.history_length; ++k) {
    const double time = 0.1 * static_cast<double>(k / size % work.history_length) - 3;
    work.given.push_back(curved_past(k / size / work.history_length, k % size, time));
  }
  return work;
}

TEST_P(BackendTest, CurvedHistoriesAgreeWithTheOracle) {
  for (const std::size_t size : {3, 40, 600}) {
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      Work work = curved_work(Task::evolve, size, size < 40 ? 19 : 2, precision);
      work.crossing_capacity = size == 40 ? 4 : 0;
      EXPECT_TRUE(agrees_with_oracle(worker(), work, 5e-3, curved_past)) << "N = " << size;
    }
  }
  const Work work = curved_work(Task::settle, 5, 19, Precision::float32);
  const Results results = run(work);
  for (std::uint32_t ring = 0; ring < 19; ++ring) {
    EXPECT_EQ(results.outcomes[ring].winding,
              Oracle(work, work.groups.front(), ring, curved_past).winding(60));
  }
}

TEST_P(BackendTest, EachAngleEndsInTheTurnOfTheOracle) {
  for (const std::size_t size : {5, 40, 520}) {
    const std::uint32_t samples = size < 40 ? 70 : 2;
    Work work = make_work(Task::settle,
                          {{.delays = uneven_delays(size, 1, 5), .time = 30, .samples = samples}});
    work.keep_turns = true;
    const Results results = run(with_chains(work, 0));
    EXPECT_EQ(run(with_chains(work, kMaxChainDepth)).turns, results.turns);
    for (std::uint32_t ring = 0; ring < samples; ++ring) {
      const Oracle oracle(work, work.groups.front(), ring);
      for (std::size_t j = 0; j < size; ++j) {
        EXPECT_EQ(results.turns[ring * size + j] + std::rint(work.sites[j].delay / kTwoPi),
                  -std::round(oracle.angle(j, 30) / kTwoPi))
            << "N = " << size << ", ring " << ring << ", j = " << j;
      }
    }
  }
}

}  // namespace
}  // namespace ringsweep::test
