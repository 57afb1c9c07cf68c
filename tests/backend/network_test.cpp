// The kernel for networks, against JiTCDDE, a second solver and theory.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ringsweep/numerics/network_labels.hpp"
#include "ringsweep/numerics/start.hpp"
#include "tests/backend/networks.hpp"
#include "tests/backend/rings.hpp"
#include "tests/backend/subject.hpp"
#include "tests/reference.hpp"

namespace ringsweep::test {
namespace {

constexpr double kTolerance = 5e-3;

std::string evolving(const std::string& model, const std::string& more = "") {
  return "job = 'evolve'\noutput.phases = true\n" + more + "\n[model]\n" + model;
}

// Of every kind of edge: none, short, on and off the grid, with patterns, and as a mean field.
const std::vector<std::string> kModels{
    "topology = 'two-way-ring'\nsize = 7\nneighbours = 2\ntau = { values = [0, 0.1, 1.3] }",
    "topology = 'two-way-ring'\nsize = 5\ntau = 1\ndelay_spread = 0.9\nomega = 1000",
    "topology = 'lattice'\nshape = [3, 4]\ntau = 2\npattern = { random = 'uniform', scale = 2 }",
    R"(topology = 'lattice'
       shape = [2, 3]
       boundary = 'open'
       normalise = false
       kappa = 0.4
       tau = 0.7)",
    R"(topology = 'all-to-all'
       size = 6
       tau = { values = [0, 0.05, 1] }
       coupling = { sin = [1, 0.3], cos = [0.2] }
       omega = { random = 'normal', width = 0.3 })",
    "topology = 'all-to-all'\npattern = [0, 0.3, 0.1, 0.7]\ntau = 0.7",
    R"(size = 4
       coupling = { sin = [0.8], cos = [-0.6] }
       kappa = { random = 'uniform', width = 0.5 })",
    R"(edges = [[0, 1, 1, 0.4], [1, 2, 2, 0], [2, 2, 1, 9], [0, 2, 0.5, 1.7]]
       size = 4
       omega = [1, 2, -1, 0.5])",
};

TEST_P(BackendTest, NetworksAgreeWithJitcdde) {
  for (const nlohmann::json& known : reference("networks.json")) {
    std::string model;
    for (const char* key : {"weights", "delays", "omega", "kappa", "normalise"})
      model += fmt::format("{} = {}\n", key, known["model"][key].dump());
    for (const char* key : {"sin", "cos"})
      model += fmt::format("coupling.{} = {}\n", key, known["model"]["coupling"][key].dump());
    const std::string start =
        fmt::format("start = {{ kind = 'given', phases = {} }}\nsolver.time = {}\n",
                    known["start"].dump(), known["time"].dump());
    for (const auto& [solver, tolerance] :
         {std::pair("", kTolerance),
          std::pair("solver.step = 0.02\nsolver.precision = 'double'", 1e-6)}) {
      const Results results = run(NetworkSweep(evolving(model, start + solver)).work());
      for (std::size_t j = 0; j < results.phases.size(); ++j)
        EXPECT_LT(angle_between(results.phases[j], known["end"][j]), tolerance) << known["name"];
    }
  }
}

void expect_oracle(const Work& work, const Results& results) {
  for (const Group& group : work.groups) {
    for (std::uint32_t offset = 0; offset < group.count; ++offset) {
      const NetworkOracle oracle(work, group, offset);
      for (std::uint32_t t = 0; t < work.time_count(); ++t) {
        const double time = t + 1 < work.time_count() ? work.earlier_times[t] : group.cell.end_time;
        const std::size_t index = outcome_index(group, work.time_count(), t, offset);
        double winding = 0;
        for (std::uint32_t j = 0; j < work.size; ++j) {
          ASSERT_LT(angle_between(results.phases[index * work.size + j], oracle.phase(j, time)),
                    kTolerance)
              << "oscillator " << j << " at t = " << time;
          if (work.network.labelling == Labelling::cycle)
            winding -=
                std::rint(oracle.angle(j, 0, time) / kTwoPi + work.network.harmonics[0].shift);
        }
        EXPECT_NEAR(results.outcomes[index].order, oracle.order(time), kTolerance);
        if (work.network.labelling == Labelling::cycle) {
          EXPECT_EQ(results.outcomes[index].winding, winding);
        }
      }
    }
  }
}

TEST_P(BackendTest, EveryKindOfNetworkAgreesWithTheOracle) {
  for (const std::string& model : kModels) {
    SCOPED_TRACE(model);
    const NetworkSweep sweep(
        evolving(model, "start.samples = 3\nsolver.time = { values = [0, 0.9, 4.1] }"));
    const Work work = sweep.work();
    expect_oracle(work, run(work));
  }
}

// More oscillators than threads, and too much history for a GPU's shared memory.
TEST_P(BackendTest, LargeNetworksAgreeWithTheOracle) {
  for (const char* model : {"topology = 'lattice'\nshape = [15, 20]\ntau = 0.1",
                            "topology = 'two-way-ring'\nsize = 70\ntau = 30"}) {
    SCOPED_TRACE(model);
    const NetworkSweep sweep(evolving(model, "start.samples = 2\nsolver.time = 1.5"));
    const Work work = sweep.work();
    expect_oracle(work, run(work));
  }
}

TEST_P(BackendTest, ANetworksBitsDoNotDependOnItsBatch) {
  for (const std::string& model : kModels) {
    SCOPED_TRACE(model);
    const NetworkSweep sweep(
        evolving(model + "\nnoise = 0.2", "output.window_from = 0.3\nsolver.time = 0.9"));
    const Work many = sweep.work(0, 19);
    const Results all = run(many);
    const Results one = run(sweep.work(17, 1));
    const std::size_t index = (many.groups.size() - 1) * 19 + 17;
    EXPECT_EQ(one.outcomes.back(), all.outcomes[index]);
    EXPECT_EQ(one.phases.back(), all.phases[(index + 1) * many.size - 1]);
    EXPECT_EQ(one.details.back(), all.details[(index + 1) * many.details_per_outcome - 1]);
  }
}

TEST_P(BackendTest, NetworkWindowsAndCrossingsAgreeWithTheOracle) {
  constexpr double kFrom = 1.1;
  constexpr double kLength = 8;
  const NetworkSweep sweep(
      evolving("topology = 'all-to-all'\nomega = [1, 2.5, 3, 1.4]\nkappa = 0.5\ntau = 0.4",
               "output.window_from = 1.1\noutput.crossings = true\nsolver.time = 9.1"));
  const Work work = sweep.work(0, 2);
  const Results results = run(work);
  for (std::uint32_t offset = 0; offset < 2; ++offset) {
    const NetworkOracle oracle(work, work.groups[0], offset);
    double mean = 0;
    double square = 0;
    for (int k = 0; k < 1000; ++k) {
      const double order = oracle.order(kFrom + kLength * (k + 0.5) / 1000);
      mean += order / 1000;
      square += order * order / 1000;
    }
    const double* details = &results.details[std::size_t{offset} * work.details_per_outcome];
    EXPECT_NEAR(details[kSynchrony], mean, 2e-3);
    EXPECT_NEAR(details[kMetastability], std::sqrt(square - mean * mean), 2e-3);
    for (std::uint32_t j = 0; j < work.size; ++j) {
      EXPECT_NEAR(details[kMeanFrequencies + j],
                  (oracle.phase(j, kFrom + kLength) - oracle.phase(j, kFrom)) / kLength, 1e-4);
      const double crossing =
          results.crossings[(std::size_t{offset} * work.size + j) * work.crossing_capacity];
      ASSERT_FALSE(std::isnan(crossing));
      EXPECT_LT(angle_between(oracle.phase(j, crossing), 0), kTolerance);
    }
  }
}

TEST_P(BackendTest, UncoupledPhasesDiffuse) {
  const NetworkSweep sweep(evolving("size = 50\nomega = 0\nkappa = 0\nnoise = 0.1",
                                    "solver.time = { values = [0, 0.02, 3, 20] }"));
  const Work work = sweep.work(0, GetParam().samples / 100);
  const Results results = run(work);
  const std::size_t count = std::size_t{work.ring_count()} * work.size;
  const std::vector<double> times{0, 0.02, 3, 20};
  for (std::size_t t = 1; t < times.size(); ++t) {
    double square = 0;
    for (std::size_t k = 0; k < count; ++k)
      square += std::pow(angle_between(results.phases[t * count + k], results.phases[k]), 2);
    const auto draws = static_cast<double>(count);
    EXPECT_NEAR(square / draws / (0.01 * times[t]), 1, 4.5 * std::sqrt(2 / draws)) << times[t];
  }
}

std::string locking(const std::string& model, const std::vector<double>& phases) {
  return fmt::format("job = 'basins'\nstart = {{ kind = 'given', phases = [{}] }}\n[model]\n{}",
                     fmt::join(phases, ", "), model);
}

// A twisted state has Ω = ω - κ cos(2πq/N) sin Ωτ.
TEST_P(BackendTest, ATwistedNetworkLocksWithItsWindingAndFrequency) {
  std::vector<double> phases(12);
  for (std::size_t j = 0; j < phases.size(); ++j)
    phases[j] = -kTwoPi * static_cast<double>(j) / 12 + (j == 3 ? 0.2 : 0);
  const Results results =
      run(NetworkSweep(locking("topology = 'two-way-ring'\ntau = 0.5\nomega = 13", phases)).work());
  const double frequency = results.details[kLockedFrequency];
  EXPECT_EQ(results.outcomes[0].winding, 12 - 1);
  EXPECT_NEAR(frequency, 13 - std::cos(kTwoPi / 12) * std::sin(frequency * 0.5), 2e-5);
  EXPECT_LE(results.details[kFrequencySpread], 1e-5);
}

TEST_P(BackendTest, ALatticeIsLabelledByItsWindingsAndVortices) {
  const auto label_of = [&](const std::string& model, int size, const auto& phase_at) {
    std::vector<double> phases(size);
    for (int j = 0; j < size; ++j) phases[j] = phase_at(j);
    const NetworkSweep sweep(locking("topology = 'lattice'\ntau = 0\n" + model, phases));
    const Work work = sweep.work();
    const Label label = unpack_label(work.network.code, run(work).outcomes[0].winding);
    return std::vector{label.half_turns, label.winding_x, label.winding_y, label.detail};
  };
  const auto twisted = [](int j) {
    const int row = j / 9;
    return kTwoPi * (-2.0 * (j % 9) / 9 + row / 5.0);
  };
  EXPECT_EQ(label_of("shape = [5, 9]", 45, twisted), (std::vector{0, -2, 1, 0}));
  const auto whirl = [](int j) {
    const int row = j / 6;
    return std::atan2(row - 2.5, j % 6 - 2.5);
  };
  EXPECT_EQ(label_of("boundary = 'open'", 36, whirl), (std::vector{0, 0, 0, 1}));
}

// Two oscillators lock if their frequencies differ by less than 2κ.
TEST_P(BackendTest, ANetworkThatNeverLocksGetsNoLabel) {
  const NetworkSweep sweep(
      "job = 'basins'\nsolver.time = 150\n[model]\ntopology = 'all-to-all'\ntau = 0\n"
      "omega = [0, 2]\nkappa = { values = [0.95, 1.05] }");
  const Results results = run(sweep.work(0, 3));
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(results.outcomes[i].winding, kNoWinding);
    EXPECT_TRUE(std::isnan(results.details[i * kLockingDetails + kLockedFrequency]));
    EXPECT_NEAR(results.outcomes[3 + i].order, std::cos(std::asin(1 / 1.05) / 2), 1e-4);
    EXPECT_NEAR(results.details[(3 + i) * kLockingDetails + kLockedFrequency], 1, 1e-5);
  }
}

}  // namespace
}  // namespace ringsweep::test
