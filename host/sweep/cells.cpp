#include "host/sweep/cells.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/sweep/settling_cost.hpp"
#include "host/sweep/step_size.hpp"
#include "ringsweep/numerics/crossings.hpp"

namespace ringsweep {

CellPlan CellPlanner::plan(std::uint64_t index) {
  pattern_.load(config_, index);
  CellPlan plan;
  plan.index = index;
  plan.pattern_version = pattern_.version();
  plan.size = static_cast<std::uint32_t>(pattern_.values().size());
  plan.tau = pattern_.mean_of_given_delays().value_or(
      config_[Parameter::tau].in_or(index, 0) * config_[Parameter::delay_factor].in_or(index, 1));

  Cell& cell = plan.cell;
  cell.omega = config_[Parameter::omega].in_or(index, 0);
  cell.kappa = config_[Parameter::kappa].in_or(index, 0);
  plan.coupled = cell.kappa != 0;
  cell.delay_spread = config_[Parameter::delay_spread].in(index);
  cell.shortest_delay = pattern_.shortest_delay(plan.tau);
  cell.longest_delay = pattern_.longest_delay(plan.tau);
  cell.seed = static_cast<std::uint64_t>(config_[Parameter::seed].in_or(index, 0));
  cell.threshold = config_[Parameter::threshold].in_or(index, 0);
  cell.crossing_phase = wrap_turns(config_[Parameter::crossing_phase].in_or(index, 0) / kTwoPi);
  cell.window_from = config_[Parameter::window_from].in_or(index, 0);
  cell.site = static_cast<std::uint32_t>(config_[Parameter::site].in_or(index, 0));
  cell.score = static_cast<Score>(config_[Parameter::score].in_or(index, 0));

  if (config_.network) network_.describe(pattern_, plan);
  plan.reference = config_.network ? network_.find_reference(plan) : find_reference(plan);
  plan.fault = find_fault(plan);
  if (!plan.valid()) {
    plan.reference.reset();
    return plan;
  }
  cell.shortest_delay = std::max(cell.shortest_delay, 0.0);
  plan.has_score = plan.reference || pattern_.is_flat();
  cell.history_frequency = config_.start.at_reference_frequency
                               ? plan.reference->frequency
                               : config_[Parameter::frequency].in_or(index, cell.omega);
  cell.start_gain = start_gain(plan);
  if (plan.reference)
    plan.pattern_radians = std::abs(plan.reference->frequency) * pattern_.largest();
  if (config_.integrates()) {
    set_times(plan);
    plan.whole_cost = std::max(plan.whole_cost, plan.cost);
  } else {
    set_theory_cost(plan);
  }
  return plan;
}

std::optional<Reference> CellPlanner::find_reference(const CellPlan& plan) const {
  if (config_.branch == BranchChoice::unused || plan.tau < 0) return std::nullopt;
  std::optional<double> branch = config_.branch == BranchChoice::numbered
                                     ? config_[Parameter::branch].in(plan.index)
                                     : strongest_branch(plan.ring());
  if (!branch && config_.start.in_radians) branch = kBranchAtRest;
  if (!branch) return std::nullopt;
  const std::optional<double> frequency = locked_frequency(plan.ring(), *branch);
  if (!frequency) return std::nullopt;
  return Reference{.branch = *branch, .frequency = *frequency, .label = *branch * plan.size};
}

// A recognition's cell is run with all of its templates or with none.
bool CellPlanner::lacks_room(const CellPlan& plan) const {
  const Shortfall need = steepest_template(config_, plan);
  return !has_room(need.tau - need.spread, need.scale * need.rise, need.tau);
}

CellFault CellPlanner::find_fault(const CellPlan& plan) const {
  if (config_.recognition ? lacks_room(plan) : plan.cell.shortest_delay < plan.cell.delay_spread) {
    return CellFault::negative_delay;
  }
  if (config_.task == Task::settle && !plan.coupled) return CellFault::no_coupling;
  constexpr double kRounding = 1 + 1e-9;
  if (config_.start.kind == StartKind::history &&
      kRounding * config_.start.history.duration() <
          plan.cell.longest_delay + plan.cell.delay_spread)
    return CellFault::short_history;
  // At Ω = 0 every query in units of time would be the same start.
  const bool carries_queries = plan.reference && plan.reference->frequency != 0;
  if (config_.start.is_in_time() ? !carries_queries
                                 : config_.needs_reference() && !plan.reference) {
    return CellFault::no_reference;
  }
  return CellFault::none;
}

// A query q starts at φ = -Ωq.
double CellPlanner::start_gain(const CellPlan& plan) const {
  if (!config_.start.is_query()) return 1 / kTwoPi;
  // The audit's stand-in for the probes: noise of which some starts slip and some don't.
  constexpr double kAuditedRadians = 1;
  if (config_.study == Study::tolerance) return -kAuditedRadians / kTwoPi;
  const double per_unit = config_.start.in_radians ? 1 : plan.reference->frequency;
  const Parameter size = config_.recognition ? Parameter::scale : Parameter::amplitude;
  return -per_unit * config_[size].in_or(plan.index, 1) / kTwoPi;
}

// No ring is run, so the step is only there to be valid.
void CellPlanner::set_theory_cost(CellPlan& plan) const {
  constexpr double kStepsForAState = 2000;
  const double branches =
      1 + 2 * std::max(plan.cell.kappa, plan.cell.network.reach) * plan.tau / kTwoPi;
  plan.audit_step = plan.cell.step = 1;
  plan.cost =
      kStepsForAState * branches *
      (8 + plan.size * ((config_.output.waves ? 1 : 0) + (config_.output.exponents ? 1 : 0)));
}

// How many θ_j the screen has to look at. For the rays of `tolerance`, it is their mean.
double CellPlanner::moved_angles(const CellPlan& plan) {
  constexpr double kAroundOneSite = 2;
  // With another history than the reference state's, the pattern itself may start outside the band.
  if (!config_.start.at_reference_frequency) return plan.size;
  if (config_.start.kind == StartKind::site) return kAroundOneSite;
  if (config_.start.kind == StartKind::plane) {
    directions_.load(config_, plan.index);
    return directions_.moved_angles() > kMostListed ? plan.size : directions_.moved_angles();
  }
  if (config_.study != Study::tolerance) return plan.size;
  return std::lerp(plan.size, kAroundOneSite,
                   static_cast<double>(config_.tolerance.sites) /
                       static_cast<double>(config_.tolerance.direction_count()));
}

void CellPlanner::set_times(CellPlan& plan) {
  Cell& cell = plan.cell;
  const bool curved = config_.start.kind == StartKind::history;
  const HistoryConfig& history = config_.start.history;
  constexpr double kRounding = 1 - 1e-9;  // of the slopes, which must not cost a further step
  const double bending =
      curved ? kRounding * std::max({history.highest_slope - cell.omega,
                                     cell.omega - history.lowest_slope, history.roughness})
             : 0;
  if (config_.network) return network_.set_times(plan, bending);
  const double usual_step = choose_step(cell, plan.tau, std::nullopt, bending);
  const Setting& largest = config_[Parameter::step];
  cell.step =
      largest.is_set() ? choose_step(cell, plan.tau, largest.in(plan.index), bending) : usual_step;
  plan.audit_step = std::min(cell.step, usual_step) / 4;

  // What other work costs, in SIMD steps.
  constexpr double kStepsToStart = 3;
  constexpr double kStepsToWatch = 8;
  constexpr double kStepsToFindCrossing = 500;
  if (config_.task == Task::evolve) {
    cell.end_time = config_[Parameter::time].in(plan.index);
    plan.cost =
        plan.size * (kStepsToStart + cell.end_time / cell.step + 2 * config_.observation_count());
    if (config_.output.passage) plan.cost += plan.size * cell.end_time / cell.step;
    if (config_.output.window) plan.cost += 2 * plan.size * cell.end_time / cell.step;
    if (config_.output.crossings) {
      plan.cost += plan.size * (kStepsToWatch * cell.end_time / cell.step +
                                kStepsToFindCrossing * most_crossings(cell));
    }
    return;
  }

  // The rule needs every slope that an oscillator can still hear to lie within ω ± κ.
  const double longest = cell.longest_delay + cell.delay_spread;
  const bool gentle_history = config_.start.at_reference_frequency ||
                              std::abs(cell.history_frequency - cell.omega) <= cell.kappa;
  cell.rule_from = gentle_history && !curved ? 0 : longest;

  // Most rings settle within a few 1/κ, but slips can pass slowly from one oscillator to the next.
  const double generous = std::min(1e4 / cell.kappa + 1e3 * longest, plan.audit_step * kMaxSteps);
  cell.end_time = config_[Parameter::time].in_or(plan.index, std::max(generous, 2 * longest));
  const SettlingCost cost =
      settling_cost(cell, plan.size, moved_angles(plan), plan.tau, config_.precision, curved);
  cell.chain_depth = cost.chain_depth;
  plan.cost = cost.chosen;
  plan.whole_cost = cost.whole_ring;
}

void CellPlanner::append_sites(const CellPlan& plan, std::vector<Site>& sites) {
  pattern_.load(config_, plan.index);
  const bool plane = config_.start.kind == StartKind::plane;
  if (plane) directions_.load(config_, plan.index);
  const double turns_per_time = plan.reference_frequency() / kTwoPi;

  const std::vector<double>& pattern = pattern_.values();
  // So it is in most large grids, where few rings share the cost of a cell.
  const bool alike = config_.pattern.kind == PatternKind::none && !plane;
  const double mean = alike ? 0 : std::accumulate(pattern.begin(), pattern.end(), 0.0) / plan.size;

  const auto site = [&](std::uint32_t j) -> Site {
    return {config_.network ? pattern[j] : std::max(pattern_.delay(plan.tau, j), 0.0),
            wrap_turns(turns_per_time * pattern[j]), plane ? directions_.u()[j] : 0,
            plane ? directions_.v()[j] : 0,
            pattern_.is_flat() ? 0 : turns_per_time * (pattern[j] - mean)};
  };
  const Site first_site = site(0);
  for (std::uint32_t j = 0; j < plan.size; ++j) sites.push_back(alike ? first_site : site(j));
}

Shortfall steepest_template(const SweepConfig& config, const CellPlan& plan) {
  return {config.features_in(plan.index).steepest_rise, config[Parameter::scale].in(plan.index),
          plan.tau, plan.cell.delay_spread};
}

std::string at_cell(const SweepConfig& config, std::uint64_t index) {
  std::vector<std::string> parts;
  index /= config.template_count();
  for (auto axis = config.axes.rbegin(); axis != config.axes.rend(); ++axis) {
    const std::size_t point = index % axis->values.size();
    parts.push_back(
        axis->name + " = " +
        (axis->words.empty() ? fmt::format("{:.10g}", axis->values[point]) : axis->words[point]));
    index /= axis->values.size();
  }
  return parts.empty() ? "" : fmt::format(" at {}", fmt::join(parts.rbegin(), parts.rend(), ", "));
}

}  // namespace ringsweep
