#include "host/sweep/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "host/sweep/limits.hpp"
#include "host/sweep/pipeline.hpp"
#include "host/sweep/ranges.hpp"
#include "host/theory/exponents.hpp"
#include "host/theory/graph_modes.hpp"
#include "host/theory/synchronous_states.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/crossings.hpp"
#include "ringsweep/numerics/refinement.hpp"

namespace ringsweep {
namespace {

class Surveyor {
 public:
  explicit Surveyor(const SweepConfig& config)
      : config_(config), planner_(config), limits_(config) {}

  void visit(std::uint64_t index) { visit(planner_.plan(index)); }

  void visit(const CellPlan& plan) {
    ++survey_.cells_by_fault[static_cast<std::size_t>(plan.fault)];
    survey_.largest_size = std::max(survey_.largest_size, plan.size);
    survey_.most_edges = std::max(survey_.most_edges, plan.edges);
    if (config_.recognition) survey_recognition(plan);
    if (!plan.valid()) return;
    limits_.check(plan);
    check_branch(plan);
    any_score_ = any_score_ || plan.has_score;

    survey_.cost += plan.cost * static_cast<double>(config_.rings_per_cell());
    survey_.whole_cost += plan.whole_cost * static_cast<double>(config_.rings_per_cell());
    if (config_.output.crossings) {
      survey_.most_crossings = std::max(survey_.most_crossings, most_crossings(plan.cell));
    }
    keep_deeper(plan, plan.cell, depth_, survey_.deepest);
    keep_deeper(plan, audited_cell(plan), audit_depth_, survey_.deepest_audited);
    if (config_.network) {
      count_network_states(plan);
    } else {
      widen_windings(plan);
    }
  }

  [[nodiscard]] const Survey& so_far() const { return survey_; }

  Survey finish() {
    if (survey_.valid_cells() == 0) refuse_all_invalid();
    if (config_.branch == BranchChoice::numbered && !first_with_reference_) {
      throw BadInput(fmt::format("model.branch has no stable state in any cell. {}",
                                 branch_advice(survey_.deepest)));
    }
    if (config_.task == Task::evolve && !any_score_ && !config_.output.phases &&
        !config_.output.crossings) {
      throw BadInput(
          fmt::format("model.pattern cannot be scored: no cell has a stable synchronous state to "
                      "carry it. {}. For the phases alone, set output.phases = true",
                      branch_advice(survey_.deepest)));
    }
    return survey_;
  }

 private:
  [[nodiscard]] std::string where(const CellPlan& plan) const {
    return at_cell(config_, plan.index);
  }

  [[nodiscard]] double slowest_decay(const CellPlan& plan) const {
    if (!config_.network) {
      const double pull = plan.cell.kappa * std::cos(plan.reference->frequency * plan.tau);
      return leading_exponent(pull, plan.tau, plan.size).real();
    }
    const std::array wave{long_wave(config_.network->recipe_for(plan.size, plan.neighbours))};
    return leading_exponent(plan.reference->pull, plan.tau, wave).real();
  }

  void survey_recognition(const CellPlan& plan) {
    if (plan.fault == CellFault::negative_delay) {
      const Shortfall need = steepest_template(config_, plan);
      const double missing = need.scale * need.rise + need.spread - need.tau;
      if (missing < least_missing_) survey_.least_negative = plan;
      least_missing_ = std::min(least_missing_, missing);
    } else if (plan.valid() && config_.pattern.place.index_in(plan.index) == 0) {
      const double start =
          kTwoPi * std::abs(plan.cell.start_gain) * config_.features_in(plan.index).spread;
      survey_.faintest_radians = std::min(
          survey_.faintest_radians, start * std::exp(slowest_decay(plan) * plan.cell.end_time));
    }
  }

  void check_branch(const CellPlan& plan) {
    if (config_.branch == BranchChoice::unused) return;
    if (!plan.reference) {
      ++survey_.cells_without_reference;
      return;
    }
    if (!first_with_reference_) first_with_reference_ = plan;
    const CellPlan& first = *first_with_reference_;
    if (config_.branch == BranchChoice::implicit &&
        plan.reference->branch != first.reference->branch) {
      throw BadInput(
          fmt::format("model.branch must be given: the strongest synchronous state is branch {}{} "
                      "but branch {}{}, "
                      "and that jump would look like a bifurcation. Set model.branch = {} to "
                      "follow one state, or "
                      "\"strongest\" to take each cell's own",
                      first.reference->branch, where(first), plan.reference->branch, where(plan),
                      first.reference->branch));
    }
  }

  void keep_deeper(const CellPlan& plan, const Cell& cell, double& depth, CellPlan& deepest) const {
    const double own = static_cast<double>(plan.size) * slots_of(config_, cell);
    if (own <= depth) return;
    depth = own;
    deepest = plan;
  }

  // Random starts wind like their history, give or take a sum of N uniform numbers.
  void widen_windings(const CellPlan& plan) {
    const Cell& cell = plan.cell;
    const double heard =
        std::clamp(cell.history_frequency, cell.omega - cell.kappa, cell.omega + cell.kappa);
    const double centre = plan.size * heard * plan.tau / kTwoPi;
    const double reach = 4 * std::sqrt(plan.size / 12.0);
    const WindingRange range = config_.integrates() ? WindingRange{centre - reach, centre + reach}
                                                    : stable_windings(plan.ring(), plan.size);
    if (survey_.valid_cells() == 1) survey_.lowest_winding = survey_.highest_winding = range.lowest;
    survey_.lowest_winding = std::min(survey_.lowest_winding, range.lowest);
    survey_.highest_winding = std::max(survey_.highest_winding, range.highest);
    survey_.locked_states += plan.size * (0.5 + 2 * cell.kappa * plan.tau / kTwoPi);
    if (config_.integrates()) return;
    survey_.most_synchronous =
        std::max(survey_.most_synchronous, count_synchronous_states(plan.ring()));
    check_state_table(config_, survey_);
  }

  // Nothing tells beforehand how many labels a sweep will find, so that is a guess.
  void count_network_states(const CellPlan& plan) {
    const double labels = 4 * std::sqrt(plan.size) + plan.cell.network.reach * plan.tau;
    survey_.highest_winding = std::max(survey_.highest_winding, labels);
    survey_.locked_states += labels;
    if (config_.integrates()) return;
    const Coupling& f = config_.network->coupling;
    RingParameters scaled = plan.ring();
    scaled.kappa *= f.bound(0);
    survey_.most_synchronous = std::max<std::uint64_t>(
        survey_.most_synchronous,
        f.is_sine() ? count_synchronous_states(scaled) : synchronous_states(plan.ring(), f).size());
    check_state_table(config_, survey_);
  }

  [[nodiscard]] std::string branch_advice(const CellPlan& plan) const {
    if (config_.network) {
      const std::optional<SynchronousState> state =
          plan.ring().kappa < 0 ? std::nullopt
                                : strongest_state(plan.ring(), config_.network->coupling, {});
      return state
                 ? fmt::format("Set model.branch = {}, the strongest{}", state->branch, where(plan))
                 : "Raise model.kappa or change model.tau; the job \"states\" lists the states";
    }
    if (const std::optional<double> branch = strongest_branch(plan.ring())) {
      return fmt::format("Set model.branch = {}, the strongest{}", *branch, where(plan));
    }
    return fmt::format("Raise model.kappa or model.tau: there is one wherever κτ > {}",
                       plan.cell.omega == 0 ? "3π/2 at ω = 0" : "π/2");
  }

  [[nodiscard]] std::string no_reference_text(const CellPlan& plan) const {
    const StartConfig& start = config_.start;
    const bool has_units = start.kind != StartKind::queries && start.is_query();
    std::string other_way;
    if (has_units && plan.cell.omega == 0 && !start.in_radians) {
      other_way = ". The state at rest serves with start.units = \"radians\"";
    } else if (has_units && config_.pattern.kind == PatternKind::none &&
               config_.study != Study::tolerance) {
      other_way = fmt::format(". Or do without it: give start.frequency a number{}",
                              start.in_radians ? "" : ", and set start.units = \"radians\"");
    }
    return fmt::format(
        "model.branch: the start needs a stable synchronous state to carry the pattern{}, and "
        "there is none{}. {}{}",
        start.is_in_time() ? ", with Ω ≠ 0 for a query in units of time" : "", where(plan),
        branch_advice(plan), other_way);
  }

  [[noreturn]] void refuse_all_invalid() {
    const CellPlan plan = planner_.plan(0);
    const Cell& cell = plan.cell;
    std::string remedy = "model.kappa: without coupling there are no attractors. Give κ > 0";
    if (plan.fault == CellFault::no_coupling && config_.network && plan.edges == 0) {
      remedy = "the graph has no edge with a weight, and so no attractors. Give it one";
    } else if (plan.fault == CellFault::no_reference) {
      remedy = no_reference_text(plan);
    } else if (plan.fault == CellFault::short_history) {
      const HistoryConfig& history = config_.start.history;
      remedy = fmt::format(
          "start.values: {} times at a start.spacing of {:g} reach back by {:g}, and the longest "
          "delay "
          "is {:g}{}. Give a longer history, as sample × time × oscillator",
          history.length, history.spacing, history.duration(),
          cell.longest_delay + cell.delay_spread, where(plan));
    } else if (config_.recognition) {
      remedy =
          "a delay would be negative: " + negative_delay_advice(config_, survey_.least_negative);
    } else if (plan.fault == CellFault::negative_delay) {
      const double shortest = cell.shortest_delay - cell.delay_spread;
      remedy = fmt::format(
          "{}{}{} give{} the negative delay {:g}{}. Raise the mean delay to at least {:.15g}",
          config_.delay_key(),
          cell.shortest_delay < plan.tau && config_.pattern.kind != PatternKind::delays
              ? " and model.pattern"
              : "",
          cell.delay_spread > 0 ? " and model.delay_spread" : "", shortest == plan.tau ? "s" : "",
          shortest, where(plan), plan.tau - shortest);
    }
    throw BadInput(config_.cell_count > config_.template_count() ? "no cell can be run. " + remedy
                                                                 : remedy);
  }

  const SweepConfig& config_;
  CellPlanner planner_;
  CellLimits limits_;
  Survey survey_;
  std::optional<CellPlan> first_with_reference_;
  bool any_score_ = false;
  double least_missing_ = INFINITY;
  double depth_ = 0;
  double audit_depth_ = 0;
};

}  // namespace

std::optional<Survey> survey_some_cells(const SweepConfig& config) {
  constexpr std::uint64_t kSampled = 997;
  if (config.cell_count < 100 * kSampled) return std::nullopt;
  Surveyor some(config);
  for (std::uint64_t i = 0; i <= kSampled; ++i) some.visit((config.cell_count - 1) * i / kSampled);
  return some.so_far().valid_cells() > 0 ? std::optional(some.so_far()) : std::nullopt;
}

// Threads plan the cells, which are then looked at in order. So neither the sums nor the first
// refusal depend on the threads.
Survey survey_cells(const SweepConfig& config, unsigned threads) {
  constexpr std::uint64_t kCellsAtOnce = 256;
  constexpr std::uint64_t kMostThreads = 8;  // which one thread's looking keeps up with
  Surveyor all(config);
  Pipeline<Range, std::vector<CellPlan>> pipeline;
  pipeline.next = [&, first = std::uint64_t{0}]() mutable -> std::optional<Range> {
    const Range cells{first, std::min(first + kCellsAtOnce, config.cell_count)};
    first = cells.end;
    return cells.size() > 0 ? std::optional(cells) : std::nullopt;
  };
  pipeline.make_processor = [&] {
    return [planner = std::make_shared<CellPlanner>(config)](Range&& cells) {
      std::vector<CellPlan> plans;
      plans.reserve(cells.size());
      for (std::uint64_t index = cells.first; index < cells.end; ++index)
        plans.push_back(planner->plan(index));
      return plans;
    };
  };
  pipeline.consume = [&](std::vector<CellPlan>&& plans) {
    for (const CellPlan& plan : plans) all.visit(plan);
  };
  // Each planner of a network would build the graph again, and may refuse it.
  const std::uint64_t useful = config.network ? 1 : config.cell_count / (16 * kCellsAtOnce) + 1;
  pipeline.run(static_cast<unsigned>(std::min<std::uint64_t>({threads, useful, kMostThreads})));
  return all.finish();
}

std::string negative_delay_advice(const SweepConfig& config, const CellPlan& plan) {
  const Shortfall need = steepest_template(config, plan);
  const Item& steepest =
      config.recognition->templates.items[config.features_in(plan.index).steepest_template];
  return fmt::format("the template {} rises by {:g} from one site to the next{}. {}", steepest.name,
                     need.scale * need.rise, at_cell(config, plan.index),
                     shortfall_remedy(need, "features.scale", "model.tau"));
}

std::int32_t slots_of(const SweepConfig& config, const Cell& cell) {
  return config.network ? network_slots(finest(cell)) : history_slots(cell);
}

std::string fault_text(CellFault fault) {
  switch (fault) {
    case CellFault::negative_delay: return "a negative delay";
    case CellFault::no_reference: return "no reference state";
    case CellFault::no_coupling: return "no coupling";
    case CellFault::short_history: return "a delay longer than the history";
    case CellFault::none: break;
  }
  return "no fault";
}

}  // namespace ringsweep
