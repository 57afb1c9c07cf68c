#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "ringsweep/errors.hpp"
#include "tests/emulator/emulated_backend.hpp"
#include "tests/long_test.hpp"
#include "tests/unit/sweeps.hpp"

namespace ringsweep::test {
namespace {

TEST(Audit, TakesOnePercentOfTheValidRings) {
  for (const auto& [samples, expected] : {std::pair{1, 1U}, {500, 10U}, {100'000, 256U}}) {
    const TestSweep sweep(
        fmt::format("job = 'basins'\nmodel = {{size = 4, tau = {{values = [-1, 2, -2, "
                    "3]}}}}\nstart.samples = {}",
                    samples));
    const std::vector<AuditedRing> rings = choose_audited_rings(sweep.config, sweep.survey);
    ASSERT_EQ(rings.size(), expected);
    for (std::size_t i = 0; i < rings.size(); ++i) {
      EXPECT_EQ(rings[i].cell % 2, 1U);
      EXPECT_TRUE(i == 0 || std::pair(rings[i - 1].cell, rings[i - 1].sample) <
                                std::pair(rings[i].cell, rings[i].sample));
    }
  }
}

TEST(Audit, CatchesAStepOfOne) {
  const TestSweep sweep("job = 'evolve'\nmodel.size = 32\nstart.samples = 25600\nsolver.step = 1");
  EXPECT_THROW(static_cast<void>(sweep.audit(*sweep.cpu)), RunFailure);
}

// A fifth of these rings forget their start, and hover near an unstable state until t = 200.
TEST(Audit, ClearsRingsThatBecomeSensitiveLate) {
  const TestSweep sweep(
      "job = 'evolve'\nmodel = {omega = 0.1192682, kappa = 0.2434594, delays = [12.43, 12.62]}\n"
      "start = {samples = 25600, frequency = -0.2174697}\nsolver.time = 940");
  EXPECT_GT(sweep.audit(*sweep.cpu).sensitive, 0U);
}

TEST(Audit, CatchesAFaultyDevice) {
  const TestSweep sweep("job = 'evolve'\nmodel.size = 8\nstart.samples = 500");
  EXPECT_EQ(sweep.audit(*emulator::make_backend()).rings.size(), 5U);
  EXPECT_THROW(static_cast<void>(
                   sweep.audit(*emulator::make_backend({.fault = emulator::Fault::biased_sine}))),
               RunFailure);
}

// The CPU, with its results spoilt.
class Spoilt : public Backend, public Worker {
 public:
  explicit Spoilt(void (*spoil)(Results&)) : spoil_(spoil) {}

  [[nodiscard]] std::string name() const override { return "flaky"; }
  [[nodiscard]] std::string device() const override { return "flaky"; }
  [[nodiscard]] unsigned worker_count(unsigned /*threads*/) const override { return 1; }
  [[nodiscard]] BatchLimits batch_limits() const override {
    return {.oscillator_steps = 1e7, .host_bytes = 1e7};
  }
  [[nodiscard]] ScratchNeed network_need(const NetworkShape&, Precision) const override {
    return {};
  }
  [[nodiscard]] ScratchNeed scratch_need(std::uint32_t, double, Precision) const override {
    return {};
  }
  [[nodiscard]] std::unique_ptr<Worker> make_worker() const override {
    return std::make_unique<Spoilt>(spoil_);
  }

  [[nodiscard]] double measure_sines_per_second() const override { return 0; }

  Results run(const Work& work) override {
    Results results = honest_->run(work);
    spoil_(results);
    return results;
  }

 private:
  void (*spoil_)(Results&);
  std::unique_ptr<Worker> honest_ = cpu::make_backend()->make_worker();
};

TEST(Audit, CatchesADeviceThatFailsDuringTheSweepAndLeavesNoFile) {
  const TestSweep sweep("job = 'basins'\nmodel.size = 8\nstart.samples = 500");
  // It passes the audit's own small batches, and then mislabels rings in the sweep's large ones.
  const Spoilt backend([](Results& results) {
    if (!results.watched.empty()) ++results.watched.back().winding;
  });
  EXPECT_THROW(sweep.run(sweep.on(backend), "out.h5"), RunFailure);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(sweep.path("")), {}), 1);
}

TEST(Audit, CatchesAWrongStatisticOfAWindow) {
  for (const char* model : {"size = 8", "size = 8, noise = 0.1"}) {
    const TestSweep sweep(fmt::format(
        "job = 'evolve'\nmodel = {{{}}}\nstart.samples = 500\noutput.window_from = 9", model));
    EXPECT_NO_THROW(static_cast<void>(sweep.audit(*sweep.cpu)));
    for (const Spoilt& backend :
         {Spoilt([](Results& results) { results.details[kSynchrony] += 0.03; }),
          Spoilt([](Results& results) { results.details[kMetastability] += 0.03; }),
          Spoilt([](Results& results) { results.details[kMeanFrequencies] += 0.01; })})
      EXPECT_THROW(static_cast<void>(sweep.audit(backend)), RunFailure) << model;
  }
}

TEST(Audit, CatchesACoarseStepOnADriftingNetwork) {
  const TestSweep sweep(
      "job = 'evolve'\nmodel = {omega = [1, 3.5], tau = 0}\nstart.samples = 1600\n"
      "solver = {time = 300, step = 0.6}");
  EXPECT_THROW(static_cast<void>(sweep.audit(*sweep.cpu)), RunFailure);
}

class RandomSweeps {
 public:
  explicit RandomSweeps(unsigned seed) : engine_(seed) {}

  std::string next() {
    const double kappa = spread(0.03, 30);
    const double tau = chance(0.05) ? 0 : spread(0.003, 100) / kappa;
    const double omega = chance(0.2) ? 0 : sign() * spread(0.01, 1000) * kappa;
    const bool evolve = chance(0.7);
    std::string toml = fmt::format(
        "job = '{}'\nmodel.size = {}\nmodel.omega = {:e}\nmodel.kappa = {:e}\nmodel.tau = {:.16e}\n"
        "start.samples = 6400\nstart.seed = {}\n",
        evolve ? "evolve" : "basins", static_cast<int>(spread(2, 100)), omega, kappa, tau,
        engine_() % 1000);
    if (evolve) toml += "output.phases = true\n";
    if (chance(0.4)) {
      toml += fmt::format("model.pattern = {{random = 'uniform', scale = {:.16e}}}\n",
                          tau * (chance(0.5) ? 1 : unit()));
    } else if (chance(0.3)) {
      toml += fmt::format("model.delay_spread = {:.16e}\n", tau * unit());
    }
    if (chance(0.4))
      toml += fmt::format("start.frequency = {:e}\n", omega + sign() * kappa * spread(0.1, 10));
    if (evolve || chance(0.3))
      toml += fmt::format("solver.time = {:e}\n", spread(0.1, 300) / kappa);
    return toml;
  }

  // Most of these never lock, and some are chaotic.
  std::string next_network() {
    const double kappa = spread(0.03, 10);
    const double time = spread(0.3, 3000) / kappa;
    std::string toml = fmt::format(
        "job = 'evolve'\nstart.samples = 200\nstart.seed = {}\nsolver.time = {:e}\n"
        "output.window_from = {:e}\n[model]\ntopology = '{}'\nsize = {}\nkappa = {:e}\ntau = {:e}\n"
        "omega = {{random = 'uniform', width = {:e}}}\n",
        engine_() % 1000, time, 0.99 * unit() * time, chance(0.5) ? "ring" : "all-to-all",
        static_cast<int>(spread(2, 9)), kappa, chance(0.4) ? 0 : spread(0.01, 10) / kappa,
        kappa * spread(0.3, 5));
    if (chance(0.3))
      toml += fmt::format("coupling = {{sin = [1, {:e}], cos = [{:e}]}}\n", unit(), unit());
    if (chance(0.3)) toml += fmt::format("noise = {:e}\n", std::sqrt(kappa * spread(1e-4, 3)));
    return toml;
  }

 private:
  double unit() { return static_cast<double>(engine_()) * 0x1p-32; }
  bool chance(double share) { return unit() < share; }
  double sign() { return chance(0.5) ? 1 : -1; }
  double spread(double low, double high) { return low * std::pow(high / low, unit()); }

  std::mt19937 engine_;
};

// --gtest_shuffle with --gtest_repeat draws new sweeps in every round.
TEST(Audit, NeverFailsDefaultSettings) {
  RINGSWEEP_LONG_TEST();
  RandomSweeps sweeps(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                              : 0);
  for (int i = 0; i < 100; ++i) {
    const std::string toml = i < 60 ? sweeps.next() : sweeps.next_network();
    const TestSweep sweep(toml);
    EXPECT_NO_THROW(static_cast<void>(sweep.audit(*sweep.cpu))) << toml;
  }
}

}  // namespace
}  // namespace ringsweep::test
