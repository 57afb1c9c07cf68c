// Windows against the path that the same back end gives at many times, and Lorentzian instances
// against a step that follows every oscillator.
#include <fmt/format.h>

#include "ringsweep/numerics/network_terms.hpp"
#include "tests/backend/networks.hpp"
#include "tests/backend/rings.hpp"
#include "tests/backend/subject.hpp"

namespace ringsweep::test {
namespace {

constexpr double kFrom = 1.1;
constexpr int kTimes = 64;

// Windows of a part of one step, of a few steps and of many, on the ring and on networks.
TEST_P(BackendTest, AWindowIsThatOfThePath) {
  for (const auto& [model, end] :
       {std::pair("kappa = 0.01\nsize = 5", 4.3),
        {"pattern = [0.3, 0.9, 0.1, 0.6]", 1.9},
        {"size = 3\ntau = 0.9\ndelay_spread = 0.3", 9.5},
        {"tau = 0.5\n[start]\nkind = 'history'\nspacing = 0.5\n"
         "values = [[[0, 1], [0.6, 1.4]], [[2, 0], [2.5, 0.9]], [[4, 1], [4.2, 1.5]]]",
         2.2},
        {"size = 40\ntau = 0.1", 3.3},
        {"topology = 'all-to-all'\nsize = 5\ntau = 0\nkappa = 0.02", 9.0},
        {"topology = 'two-way-ring'\nsize = 5\nkappa = 0\nnoise = 0.01", 3.0}}) {
    SCOPED_TRACE(model);
    const auto sweep = [model = model, in_double = end < 2](const std::string& more) {
      const bool given = std::string_view(model).find("[start]") != std::string_view::npos;
      return NetworkSweep(
          fmt::format("job = 'evolve'\noutput.phases = true\n{}\n{}\n{}\n[model]\n{}",
                      in_double ? "solver.precision = 'double'" : "",
                      given ? "" : "start.samples = 3", more, model));
    };
    const NetworkSweep windowed = sweep(fmt::format(
        "output.window_from = {}\nsolver.time = {{ values = [1, 1.5, {}] }}", kFrom, end));
    const Work work = windowed.work();
    const Results found = run(work);
    const Results path = run(sweep(fmt::format("solver.time = {{ from = {}, to = {}, count = {} }}",
                                               kFrom, end, kTimes + 1))
                                 .work());
    for (std::uint32_t offset = 0; offset < 3; ++offset) {
      double mean = 0;
      double square = 0;
      double gained = 0;
      const double origin = path.outcomes[offset].order;
      const auto phase = [&](std::size_t k) { return path.phases[(3 * k + offset) * work.size]; };
      for (int k = 1; k <= kTimes; ++k) {
        const double weight = (k == kTimes ? 1 : 2 + 2 * (k % 2)) / (3.0 * kTimes);
        const double excess = path.outcomes[3 * k + offset].order - origin;
        mean += weight * excess;
        square += weight * excess * excess;
        gained += kTwoPi * wrap_turns((phase(k) - phase(k - 1)) / kTwoPi);
      }
      const double deviation = std::sqrt(square - mean * mean);
      const double* details = &found.details[std::size_t{6 + offset} * work.details_per_outcome];
      EXPECT_NEAR(details[kSynchrony], origin + mean, 3e-5);
      EXPECT_NEAR(details[kMetastability], deviation, 1e-6 + 2e-3 * deviation);
      EXPECT_NEAR(details[kMeanFrequencies], gained / (end - kFrom), 1e-5);
      EXPECT_TRUE(std::isnan(found.details[std::size_t{offset} * work.details_per_outcome]));
      EXPECT_EQ(found.outcomes[6 + offset], path.outcomes[3 * kTimes + offset]);
    }
  }
}

TEST_P(BackendTest, FarLorentzianOscillatorsKeepTheirCoupling) {
  for (const auto& [model, samples] : {std::pair("size = 10\ntau = 0.1", 12),
                                       {"topology = 'all-to-all'\nsize = 256\ntau = 0.1", 1}}) {
    SCOPED_TRACE(model);
    // The starts are alike, so that the field is strong. Some ω lie beyond where it is averaged.
    const auto sweep = [model = model, samples = samples](const std::string& more) {
      return NetworkSweep(fmt::format(
          "job = 'evolve'\nstart = {{ kind = 'noise', amplitude = 0.3, samples = {} }}\n"
          "output.phases = true\nsolver.time = 0.21\n{}\n[model]\n{}\n"
          "omega = {{ random = 'lorentzian', width = 2, cutoff = 100 }}",
          samples, more, model));
    };
    const Results found = run(sweep("").work());
    const Results fine = run(sweep("solver.step = 0.002").work());
    for (std::size_t j = 0; j < found.phases.size(); ++j)
      EXPECT_LT(angle_between(found.phases[j], fine.phases[j]), 1e-3) << j;
  }
}

}  // namespace
}  // namespace ringsweep::test
