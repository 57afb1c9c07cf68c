#include "host/sweep/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/network_labels.hpp"

namespace ringsweep {
namespace {

constexpr double kMaxHistorySlots = 1 << 24;  // lags are compared as floats
constexpr double kMaxWinding = 2e9;           // W is a 32-bit integer
constexpr double kMaxRadians = 1e11;          // a double then holds a phase to 1e-5
constexpr double kMaxProbes = 1e7;
constexpr double kMaxStateEntries = 1e9;

double largest_of(const std::vector<double>& values, double at_least = 0) {
  for (const double value : values) at_least = std::max(at_least, std::abs(value));
  return at_least;
}

}  // namespace

CellLimits::CellLimits(const SweepConfig& config) : config_(config) {
  const StartConfig& start = config.start;
  if (start.kind == StartKind::plane) {
    largest_start_ = largest_of(start.a.values) * largest_of(start.u.values, 1) +
                     largest_of(start.b.values) * largest_of(start.v.values, 1);
    start_key_ = "start.a and start.b";
  } else if (config.recognition) {
    largest_start_ = 0;
    for (const auto& entry : config.recognition->features)
      largest_start_ = std::max(largest_start_, entry.second.largest);
    start_key_ = "features.scale";
  } else if (!start.given.values.empty()) {
    largest_start_ = largest_of(start.given.values);
    start_key_ = start.kind == StartKind::history ? "start.values"
                 : start.is_query()               ? "start.queries"
                                                  : "start.phases";
  }
}

void CellLimits::check_steps(const CellPlan& plan) const {
  const Cell& cell = plan.cell;
  const double longest = cell.longest_delay + cell.delay_spread;
  // A network keeps all of its history, and indexes it with 32 bits even at the audit's step.
  const double most =
      config_.network ? std::min(kMaxHistorySlots, 1e9 / plan.size * plan.audit_step / cell.step)
                      : kMaxHistorySlots;
  if ((config_.network ? longest : std::min(longest, cell.end_time)) / cell.step >= most) {
    throw BadInput(fmt::format(
        "{}: a delay of {:g} at a step of {:g}{} makes a history of {:.3g} steps, and the limit "
        "is "
        "{:.3g}. Lower the delay, model.kappa or start.frequency's distance from ω, or raise "
        "solver.step",
        config_.delay_key(), longest, cell.step, at_cell(config_, plan.index), longest / cell.step,
        most));
  }
  if (cell.end_time / plan.audit_step > kMaxSteps) {
    throw BadInput(
        fmt::format("solver.time: {:g} at a step of {:g}{} is {:.3g} steps, and the limit is "
                    "{:.3g}. Lower it, "
                    "model.kappa or start.frequency's distance from ω, or raise solver.step",
                    cell.end_time, 4 * plan.audit_step, at_cell(config_, plan.index),
                    cell.end_time / plan.audit_step / 4, kMaxSteps / 4.0));
  }
  const double shortest = shortest_step(plan);
  const double finer = plan.audit_step / shortest;
  if (finer > 1 && (cell.end_time / shortest > kMaxSteps || longest / cell.step * finer >= most)) {
    throw BadInput(fmt::format(
        "model.omega: an oscillator {:g} from the centre{} needs a step of {:.3g}, which makes too "
        "many steps in the run or in a delay. Lower model.omega.cutoff, solver.time or the delay",
        cell.network.furthest, at_cell(config_, plan.index), cell.step / finer));
  }
}

void CellLimits::check_network(const CellPlan& plan) const {
  const NetworkConfig& network = *config_.network;
  const Cell& cell = plan.cell;
  const auto where = [&] { return at_cell(config_, plan.index); };
  if (config_.task != Task::settle) return;
  const double rounding =
      (config_.precision == Precision::float32 ? kSingleJitter : kDoubleJitter) *
      cell.network.reach;
  if (config_[Parameter::tolerance].is_set() && cell.network.tolerance < rounding) {
    throw BadInput(fmt::format(
        "solver.tolerance is {:g}{}, and rounding alone moves the frequencies by {:.2g}. Raise "
        "it{}",
        cell.network.tolerance, where(), rounding,
        config_.precision == Precision::float32 ? ", or set solver.precision = \"double\"" : ""));
  }
  const double half_turns = 2 * (std::abs(cell.omega) + cell.network.reach) * plan.tau / kTwoPi;
  if (network.labelling != Labelling::cycle &&
      (half_turns + 2.5) * branch_unit(network.code) > kMaxWinding) {
    throw BadInput(
        fmt::format("model.size, model.omega and {}{} give more labels than the {:g} that the job "
                    "\"basins\" can tell apart. "
                    "Lower them, or use \"evolve\"",
                    config_.delay_key(), where(), kMaxWinding));
  }
}

// A unit vector differs by at most √2 between two sites.
void CellLimits::check_scan(const CellPlan& plan) const {
  const ToleranceConfig& tolerance = config_.tolerance;
  const double per_unit = config_.start.in_radians ? 1 : std::abs(plan.cell.history_frequency);
  const double probes =
      std::numbers::sqrt2 * per_unit * tolerance.limit.value_or(0) / tolerance.scan_step;
  if (probes <= kMaxProbes) return;
  throw BadInput(
      fmt::format("tolerance.limit{} takes up to {:.3g} probes along a ray, and the limit is {:g}. "
                  "Lower it, or raise "
                  "tolerance.scan_step",
                  at_cell(config_, plan.index), probes, kMaxProbes));
}

void CellLimits::check(const CellPlan& plan) const {
  const Cell& cell = plan.cell;
  const double longest = cell.longest_delay + cell.delay_spread;
  if (config_.integrates()) check_steps(plan);
  if (config_.network && config_.integrates()) check_network(plan);
  if (config_.output.window && cell.window_from >= cell.end_time) {
    throw BadInput(fmt::format(
        "output.window_from is {:g}{}, and the run ends at {:g}. Lower it, or raise solver.time",
        cell.window_from, at_cell(config_, plan.index), cell.end_time));
  }
  if (config_.study == Study::tolerance) check_scan(plan);
  const HistoryConfig& history = config_.start.history;
  const double fastest =
      std::max({std::abs(cell.omega) + std::max(cell.kappa, cell.network.reach),
                std::abs(cell.history_frequency), history.highest_slope, -history.lowest_slope});
  if (plan.size * (fastest * longest / kTwoPi + 2) > kMaxWinding) {
    throw BadInput(
        fmt::format("model.omega and {}{} give winding numbers beyond {:g}. Lower them or "
                    "model.size; only ωτ "
                    "modulo 2π changes the dynamics",
                    config_.delay_key(), at_cell(config_, plan.index), kMaxWinding));
  }
  if (config_.output.phases && std::abs(cell.omega) * cell.end_time > kMaxRadians) {
    throw BadInput(
        fmt::format("model.omega × solver.time{} exceeds {:g} radians, where phases "
                    "lose their digits. Lower either, or drop output.phases",
                    at_cell(config_, plan.index), kMaxRadians));
  }
  const double start_radians = kTwoPi * std::abs(cell.start_gain) * largest_start_;
  if (std::max(start_radians, plan.pattern_radians) > kMaxRadians) {
    throw BadInput(fmt::format(
        "{}: phases of {:.3g} radians{} have lost their digits. Keep them under {:g}",
        start_radians > kMaxRadians ? start_key_ : "model.pattern",
        std::max(start_radians, plan.pattern_radians), at_cell(config_, plan.index), kMaxRadians));
  }
}

void check_state_table(const SweepConfig& config, const Survey& survey) {
  const auto check = [&](double each, double length, const char* what, const char* remedy) {
    const double entries = each * length * static_cast<double>(config.cell_count);
    if (length <= kMaxAxisLength && entries <= kMaxStateEntries) return;
    throw BadInput(fmt::format(
        "model.kappa and {} give at least {:.3g} {}, and {:.3g} entries over all cells. The limits "
        "are {:g} and {:g}. Lower either or the axes' count{}",
        config.delay_key(), length, what, entries, static_cast<double>(kMaxAxisLength),
        kMaxStateEntries, remedy));
  };
  check(config.output.exponents ? std::floor(survey.largest_size / 2.0) + 1 : 1,
        static_cast<double>(survey.most_synchronous), "synchronous states",
        config.output.exponents ? ", or remove output.exponents" : "");
  if (config.output.waves) {
    check(1, survey.highest_winding - survey.lowest_winding + 1, "waves",
          ", or set output.waves = false");
  }
}

}  // namespace ringsweep
