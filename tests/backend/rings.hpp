// Short ways to describe rings, and the checks that several tests share.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "ringsweep/backend.hpp"

namespace ringsweep::test {

struct RingSpec {
  std::vector<double> delays;
  double omega = 1;
  double kappa = 1;
  std::optional<double> history_frequency{};  // ω if not set
  double time = 25;
  std::optional<double> step{};
  double spread = 0;
  std::uint32_t samples = 1;
  std::uint64_t first_sample = 0;
  std::vector<double> phases{};                // of one sample; uniform starts if empty
  std::optional<std::uint32_t> chain_depth{};  // the product's choice if not set
};

std::vector<double> equal_delays(std::size_t size, double delay);
// Irregular, between the two bounds.
std::vector<double> uneven_delays(std::size_t size, double shortest, double longest);

// Keeps outcomes, and phases when it evolves.
Work make_work(Task task, const std::vector<RingSpec>& cells,
               Precision precision = Precision::float32);

// With a depth of 0, whole rings are integrated.
Work with_chains(Work work, std::uint32_t depth);

double angle_between(double a, double b);

// A curved history in radians, as the formula behind its samples.
using Past = double (*)(std::size_t ring, std::size_t j, double time);

// Every ring's phases, winding number and score at every time, against the oracle.
testing::AssertionResult agrees_with_oracle(Worker& worker, const Work& work, double tolerance,
                                            Past curved = nullptr);

}  // namespace ringsweep::test
