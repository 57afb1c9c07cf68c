#include "tests/backend/rings.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "host/sweep/settling_cost.hpp"
#include "host/sweep/step_size.hpp"
#include "ringsweep/numerics/start.hpp"
#include "ringsweep/numerics/time_grid.hpp"
#include "tests/backend/oracle.hpp"

namespace ringsweep::test {
namespace {

testing::AssertionResult agrees_at(const Oracle& oracle, double time, const Outcome& outcome,
                                   std::span<const double> phases, std::span<const Site> sites,
                                   double tolerance) {
  std::complex<double> sum;
  bool slipping = false;
  for (std::size_t j = 0; j < phases.size(); ++j) {
    const double expected = oracle.phase(j, time);
    if (!(angle_between(phases[j], expected) <= tolerance && phases[j] >= 0 &&
          phases[j] < kTwoPi)) {
      return testing::AssertionFailure()
             << "oscillator " << j << " is off by " << angle_between(phases[j], expected);
    }
    sum += std::polar(1.0, expected + kTwoPi * sites[j].pattern_phase);
    slipping = slipping || angle_between(oracle.angle(j, time), kTwoPi / 2) < 2 * tolerance;
  }
  const double order = std::abs(sum) / static_cast<double>(phases.size());
  if (!(std::abs(outcome.order - order) <= tolerance &&
        std::abs(outcome.mismatch - (1 - order)) <= tolerance)) {
    return testing::AssertionFailure() << "order " << outcome.order << " and mismatch "
                                       << outcome.mismatch << " for an order of " << order;
  }
  if (!slipping && outcome.winding != oracle.winding(time)) {
    return testing::AssertionFailure()
           << "W = " << outcome.winding << ", not " << oracle.winding(time);
  }
  return testing::AssertionSuccess();
}

}  // namespace

std::vector<double> equal_delays(std::size_t size, double delay) {
  std::vector<double> delays(size, delay);
  return delays;
}

std::vector<double> uneven_delays(std::size_t size, double shortest, double longest) {
  constexpr double kGoldenRatio = 0.6180339887498949;
  std::vector<double> delays(size);
  for (std::size_t j = 0; j < size; ++j) {
    delays[j] =
        shortest + (longest - shortest) * std::fmod(kGoldenRatio * static_cast<double>(j), 1);
  }
  return delays;
}

Work make_work(Task task, const std::vector<RingSpec>& cells, Precision precision) {
  Work work;
  work.task = task;
  work.precision = precision;
  work.start = cells.front().phases.empty() ? StartKind::uniform : StartKind::phases;
  work.size = static_cast<std::uint32_t>(cells.front().delays.size());
  work.keep_outcomes = true;
  work.keep_phases = task == Task::evolve;
  for (const RingSpec& ring : cells) {
    const auto [shortest, longest] = std::minmax_element(ring.delays.begin(), ring.delays.end());
    const double mean =
        *shortest == *longest
            ? *shortest
            : std::accumulate(ring.delays.begin(), ring.delays.end(), 0.0) / work.size;
    Cell cell{ring.omega,  ring.kappa, ring.history_frequency.value_or(ring.omega),
              ring.spread, *shortest,  *longest};
    cell.step = choose_step(cell, mean, ring.step);
    cell.end_time = ring.time;
    cell.rule_from =
        std::abs(cell.history_frequency - ring.omega) > ring.kappa ? *longest + ring.spread : 0;
    cell.start_gain = 1 / kTwoPi;
    cell.seed = 1;
    cell.chain_depth = ring.chain_depth.value_or(
        settling_cost(cell, work.size, work.size, mean, precision, false).chain_depth);
    work.groups.push_back({cell, ring.first_sample, ring.samples, work.ring_count(),
                           static_cast<std::uint32_t>(work.sites.size()),
                           static_cast<std::uint32_t>(work.given.size())});
    for (const double delay : ring.delays) work.sites.push_back({delay});
    work.given.insert(work.given.end(), ring.phases.begin(), ring.phases.end());
  }
  return work;
}

Work with_chains(Work work, std::uint32_t depth) {
  for (Group& group : work.groups) group.cell.chain_depth = depth;
  return work;
}

double angle_between(double a, double b) { return std::abs(std::remainder(a - b, kTwoPi)); }

testing::AssertionResult agrees_with_oracle(Worker& worker, const Work& work, double tolerance,
                                            Past curved) {
  const Results results = worker.run(work);
  for (const Group& group : work.groups) {
    for (std::uint32_t offset = 0; offset < group.count; ++offset) {
      const Oracle oracle(work, group, offset, curved);
      for (std::uint32_t k = 0; k < work.time_count(); ++k) {
        const std::size_t index = outcome_index(group, work.time_count(), k, offset);
        const double time = result_time(work.view(), group.cell, k);
        testing::AssertionResult result =
            agrees_at(oracle, time, results.outcomes[index],
                      std::span(results.phases).subspan(index * work.size, work.size),
                      std::span(work.sites).subspan(group.first_site, work.size), tolerance);
        if (!result)
          return result << " in ring " << group.first_ring + offset << " at t = " << time;
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace ringsweep::test
