#include "host/sweep/network_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/sweep/cells.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/crossings.hpp"
#include "ringsweep/numerics/network_labels.hpp"
#include "ringsweep/numerics/refinement.hpp"

namespace ringsweep {
namespace {

// No normal draw of 32 bits lies further out, and hardly one in ten thousand beyond the second.
constexpr double kFurthestNormal = 6.8;
constexpr double kFarNormal = 4;

// The lowest and the highest deviation.
std::pair<double, double> range_of(const VariationConfig& variation, double width, double normal) {
  if (!variation.is_drawn()) return {variation.lowest, variation.highest};
  const double reach = width * (variation.law == Law::normal    ? normal
                                : variation.law == Law::uniform ? 1
                                                                : variation.cutoff);
  return {-reach, reach};
}

double largest_size(double centre, const std::pair<double, double>& range) {
  return std::max(std::abs(centre + range.first), std::abs(centre + range.second));
}

// How much faster than θ the harmonics turn, weighted as they are in the method's error.
double sharpness_of(const Coupling& f) { return std::sqrt(std::sqrt(f.bound(4) / f.bound(0))); }

}  // namespace

const std::shared_ptr<const KnownGraph>& NetworkPlanner::graph(const CellPlan& plan) {
  const GraphRecipe recipe = config_.network->recipe_for(plan.size, plan.neighbours);
  if (!graph_ || graph_->recipe != recipe) {
    graph_ = config_.network->graph_for(recipe);
    pattern_version_.reset();
  }
  return graph_;
}

void NetworkPlanner::describe(const StoredPattern& pattern, CellPlan& plan) {
  const NetworkConfig& network = *config_.network;
  const auto value = [&](Parameter parameter, double otherwise) {
    return config_[parameter].in_or(plan.index, otherwise);
  };
  plan.neighbours = static_cast<std::uint32_t>(value(Parameter::neighbours, 1));
  plan.edges = static_cast<std::uint32_t>(graph(plan)->edges.size());
  plan.row_sum = graph_->row_sum;
  set_delays(pattern, plan);

  Cell& cell = plan.cell;
  NetworkCell& own = cell.network;
  cell.omega = value(Parameter::omega_mean, cell.omega);
  cell.kappa = value(Parameter::kappa_mean, cell.kappa);
  own.omega_width = value(Parameter::omega_width, 0);
  own.kappa_width = value(Parameter::kappa_width, 0);
  own.noise = value(Parameter::noise, 0);
  const double pull =
      largest_size(cell.kappa, range_of(network.kappa, own.kappa_width, kFurthestNormal)) *
      graph_->largest_row * network.coupling.bound(0);
  plan.coupled = pull > 0;
  own.reach =
      pull + (network.omega.law == Law::lorentzian
                  ? own.omega_width
                  : largest_size(0, range_of(network.omega, own.omega_width, kFurthestNormal)));
}

void NetworkPlanner::set_delays(const StoredPattern& pattern, CellPlan& plan) {
  if (pattern_version_ != pattern.version()) {
    pattern_version_ = pattern.version();
    steepest_rise_ = graph_->steepest_rise(pattern.values());
    steepest_fall_ = graph_->steepest_fall(pattern.values());
  }
  Cell& cell = plan.cell;
  const double factor = config_[Parameter::delay_factor].in_or(plan.index, 1);
  const double common = plan.tau;
  cell.network.common_delay = common;
  cell.network.delay_factor = factor;
  cell.network.mean_delay = plan.tau = common + factor * graph_->mean_delay;
  cell.shortest_delay = common + factor * graph_->shortest_delay - steepest_rise_;
  cell.longest_delay = common + factor * graph_->longest_delay + steepest_fall_;
  if (has_room(common, steepest_rise_, pattern.largest()))
    cell.shortest_delay = std::max(cell.shortest_delay, 0.0);
}

std::optional<Reference> NetworkPlanner::find_reference(const CellPlan& plan) {
  constexpr double kMostRoots = 1e5;
  const NetworkConfig& network = *config_.network;
  const RingParameters ring = plan.ring();
  const double roots = ring.kappa * ring.tau * network.coupling.bound(1);
  if (!network.coupling.is_sine() && roots > kMostRoots &&
      (config_.branch != BranchChoice::unused || !config_.integrates())) {
    throw BadInput(fmt::format(
        "model.kappa, model.coupling and {} give up to {:.3g} synchronous states{}, and the limit "
        "is {:g}. Lower κ or the delay",
        config_.delay_key(), roots, at_cell(config_, plan.index), kMostRoots));
  }
  if (config_.branch == BranchChoice::unused || plan.tau < 0 || ring.kappa < 0 ||
      !graph_->can_synchronise())
    return std::nullopt;

  const bool numbered = config_.branch == BranchChoice::numbered;
  const double branch = config_[Parameter::branch].in_or(plan.index, 0);
  if (const std::array wanted{ring.omega, ring.kappa, ring.tau, branch}; searched_ != wanted) {
    searched_ = wanted;
    strongest_ =
        strongest_state(ring, network.coupling, numbered ? std::optional(branch) : std::nullopt);
    if (!strongest_ && !numbered && config_.start.in_radians)
      strongest_ = strongest_state(ring, network.coupling, kBranchAtRest);
  }
  if (!strongest_) return std::nullopt;

  Reference reference{strongest_->branch, strongest_->frequency, strongest_->pull};
  const std::vector<Harmonic>& terms = network.coupling.terms;
  const double lag =
      lag_in_turns(reference.frequency, plan.tau, rest_angle(terms.data(), terms.size()));
  if (network.labelling == Labelling::cycle) {
    const bool centred = config_.task == Task::settle && graph_->first_edge[1] > 1;
    reference.label = (centred ? std::rint(two_way_lag(lag)) : reference.branch) * plan.size;
  } else if (config_.task == Task::settle) {
    reference.label = std::rint(2 * lag) * branch_unit(network.code) +
                      (network.labelling == Labelling::order ? kFullOrder : 0);
  }
  return reference;
}

// With the row's weights, and but for the far tail of a normal κ.
double NetworkPlanner::strongest_kappa(const Cell& cell) const {
  return graph_->largest_row *
         largest_size(cell.kappa,
                      range_of(config_.network->kappa, cell.network.kappa_width, kFarNormal));
}

double NetworkPlanner::usual_step(const Cell& cell, double bending) const {
  const NetworkConfig& network = *config_.network;
  const Coupling& f = network.coupling;
  const NetworkCell& own = cell.network;
  const double sharpness = sharpness_of(f);
  const double pull = strongest_kappa(cell) * f.bound(0);
  // This follows most of a Lorentzian, so that most instances can share a step.
  const double detuning =
      network.omega.law == Law::lorentzian
          ? (own.omega_width > 0 ? std::max(4 * pull, 2 * own.omega_width) : 0)
          : largest_size(0, range_of(network.omega, own.omega_width, kFarNormal));
  const double rate = sharpness * std::max({pull, detuning, bending,
                                            std::abs(cell.history_frequency - cell.omega)});
  // Noise that is constant over a step biases a variance by (λh)²/12, where λ is up to twice the
  // pull.
  const double noisy =
      own.noise > 0 ? 4 * sharpness * std::max(pull, sharpness * own.noise * own.noise) : 0;
  return 0.25 / std::max({rate, noisy, 1 / kLargestNumber});
}

void NetworkPlanner::set_times(CellPlan& plan, double bending) const {
  Cell& cell = plan.cell;
  NetworkCell& own = cell.network;
  // A whole number of steps in the mean delay puts every kink of equal delays on the grid.
  const auto fitted = [&](double limit) {
    return cell.shortest_delay - cell.delay_spread >= limit
               ? plan.tau / std::ceil(plan.tau / limit * (1 - 1e-15))
               : limit;
  };
  const double usual = usual_step(cell, bending);
  const double largest = config_[Parameter::step].in_or(plan.index, usual);
  // The audit follows the same noise, so it could not tell that its intervals are too long.
  cell.step = fitted(own.noise > 0 ? std::min(largest, usual) : largest);
  plan.audit_step = std::min(cell.step, fitted(usual)) / 4;
  own.sweep_step = cell.step;
  if (own.noise > 0) plan.audit_step = cell.step / 4;
  const bool has_tail = config_.network->omega.law == Law::lorentzian;
  if (has_tail) set_tail(plan);

  constexpr double kStepsToStart = 10;
  const double each_step = graph_->mean_field ? 6.0 * plan.size : plan.edges + 2.0 * plan.size;
  plan.cost = each_step * static_cast<double>(config_.network->coupling.terms.size());
  // About every second instance has an oscillator this far out.
  const double typical = std::min({own.omega_width * plan.size, own.furthest, own.averaged_beyond});
  plan.cost = std::ldexp(plan.cost, halvings_for(own, typical));
  if (config_.task == Task::settle) return set_settling(plan);
  cell.end_time = config_[Parameter::time].in(plan.index);
  if (config_.output.window) plan.cost += 2.0 * plan.size;
  if (own.noise > 0) plan.cost += 2.0 * plan.size;
  if (config_.output.crossings) plan.cost += 50.0 * plan.size;
  plan.cost *= kStepsToStart + cell.end_time / cell.step + 2 * config_.observation_count();
}

// Averaging leaves out what an oscillator does to the others, and errs by about pull³/Δ² in its own
// frequency. Both are within the method's error in a mean field this large, this far out.
void NetworkPlanner::set_tail(CellPlan& plan) const {
  constexpr std::uint32_t kFewestAveraged = 256;
  constexpr double kAveragedBeyond = 64;  // in pulls
  constexpr double kAlwaysAveragedBeyond = 512;
  NetworkCell& own = plan.cell.network;
  const NetworkConfig& network = *config_.network;
  own.pull = strongest_kappa(plan.cell) * network.coupling.bound(0);
  own.sharpness = sharpness_of(network.coupling);
  own.furthest = own.omega_width * network.omega.cutoff;
  own.averaged_beyond = INFINITY;
  if (!graph_->mean_field || plan.size < kFewestAveraged) return;
  const double rate = std::max(own.pull * own.sharpness, own.noise * own.noise);
  own.averaged_beyond =
      std::min(own.furthest, std::max(kAveragedBeyond * rate, 8 * own.omega_width));
  own.furthest =
      std::min(own.furthest, std::max(kAlwaysAveragedBeyond * rate, own.averaged_beyond));
}

// Takes the cost of one step.
void NetworkPlanner::set_settling(CellPlan& plan) const {
  Cell& cell = plan.cell;
  const double pull =
      std::max(strongest_kappa(cell) * config_.network->coupling.bound(1), 1 / kLargestNumber);
  const double longest = cell.longest_delay + cell.delay_spread;
  cell.network.tolerance =
      config_[Parameter::tolerance].in_or(plan.index, config_.network->usual_tolerance() * pull);
  cell.network.check_time = longest + 1 / pull;

  // The longest wave diffuses away. A delay slows that, and much more so on one-way edges, which
  // only carry it round; ripples within one delay fade as slowly. Weak bonds take longer still.
  const double slowing = 1 + pull * longest;
  const double cubed = slowing * slowing * slowing;
  const double fading = graph_->span * graph_->span * (graph_->two_way ? slowing : cubed) +
                        4 * cubed + 10 * slowing / config_.network->weakest_hold;
  const double generous =
      std::min((1000 + 4 * fading) / pull, shortest_step(plan) * (kMaxSteps / 2.0));
  cell.end_time = config_[Parameter::time].in_or(plan.index, generous);
  plan.cost *= std::max(std::min((50 + fading / 4) / pull, cell.end_time), longest) / cell.step + 1;
}

double shortest_step(const CellPlan& plan) {
  const NetworkCell& own = plan.cell.network;
  return std::ldexp(plan.audit_step, -halvings_for(own, own.furthest));
}

NetworkView network_view(const SweepConfig& config) {
  const NetworkConfig& network = *config.network;
  NetworkView view;
  view.harmonics = network.coupling.terms.data();
  view.harmonic_count = static_cast<std::uint32_t>(network.coupling.terms.size());
  view.labelling = network.labelling;
  view.mean_field = network.recipe.mean_field;
  view.own_history = config.start.kind != StartKind::history &&
                     !config.start.at_reference_frequency && !config[Parameter::frequency].is_set();
  view.omega = network.omega.view();
  view.kappa = network.kappa.view();
  view.code = network.code;
  return view;
}

}  // namespace ringsweep
