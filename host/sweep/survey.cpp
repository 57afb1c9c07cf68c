#include "host/sweep/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/crossings.hpp"

namespace ringsweep {
namespace {

constexpr double kMaxHistorySlots = 1 << 24;  // lags are compared as floats
constexpr double kMaxWinding = 2e9;           // W is a 32-bit integer
constexpr double kMaxRadians = 1e11;          // a double then holds a phase to 1e-5

class Surveyor {
 public:
  explicit Surveyor(const SweepConfig& config) : config_(config), planner_(config) {}

  void visit(std::uint64_t index) {
    const CellPlan plan = planner_.plan(index);
    ++survey_.cells_by_fault[static_cast<std::size_t>(plan.fault)];
    survey_.largest_size = std::max(survey_.largest_size, plan.size);
    if (!plan.valid()) return;
    check_limits(plan);
    check_branch(plan);

    survey_.cost += plan.cost * static_cast<double>(config_.start.samples);
    if (config_.output.crossings) {
      survey_.most_crossings = std::max(survey_.most_crossings, most_crossings(plan.cell));
    }
    keep_deeper(plan, plan.cell, depth_, survey_.deepest);
    keep_deeper(plan, audited_cell(plan), audit_depth_, survey_.deepest_audited);
    widen_windings(plan);
  }

  Survey finish() {
    if (survey_.valid_cells() == 0) refuse_all_invalid();
    if (config_.branch == BranchChoice::numbered && !first_with_reference_) {
      throw BadInput(fmt::format("model.branch has no stable state in any cell. {}",
                                 branch_advice(survey_.deepest)));
    }
    return survey_;
  }

 private:
  [[nodiscard]] std::string where(const CellPlan& plan) const {
    return config_.axes.empty() ? "" : " at " + cell_coordinates(config_, plan.index);
  }

  [[nodiscard]] std::string delay_key() const {
    return config_.pattern.kind == PatternKind::delays ? config_.pattern.key : "model.tau";
  }

  void check_limits(const CellPlan& plan) const {
    const Cell& cell = plan.cell;
    const double longest = cell.longest_delay + cell.delay_spread;
    if (std::min(longest, cell.end_time) / cell.step >= kMaxHistorySlots) {
      throw BadInput(fmt::format(
          "{}: a delay of {:g} at a step of {:g}{} makes a history of {:.3g} steps, and the limit "
          "is "
          "{:.3g}. Lower the delay, model.kappa or start.frequency's distance from ω, or raise "
          "solver.step",
          delay_key(), longest, cell.step, where(plan), longest / cell.step, kMaxHistorySlots));
    }
    if (cell.end_time / plan.audit_step > kMaxSteps) {
      throw BadInput(
          fmt::format("solver.time: {:g} at a step of {:g}{} is {:.3g} steps, and the limit is "
                      "{:.3g}. Lower it, "
                      "model.kappa or start.frequency's distance from ω, or raise solver.step",
                      cell.end_time, 4 * plan.audit_step, where(plan),
                      cell.end_time / plan.audit_step / 4, kMaxSteps / 4.0));
    }
    const double fastest =
        std::max(std::abs(cell.omega) + cell.kappa, std::abs(cell.history_frequency));
    if (plan.size * (fastest * longest / kTwoPi + 2) > kMaxWinding) {
      throw BadInput(
          fmt::format("model.omega and {}{} give winding numbers beyond {:g}. Lower them or "
                      "model.size; only ωτ "
                      "modulo 2π changes the dynamics",
                      delay_key(), where(plan), kMaxWinding));
    }
    if (config_.output.phases && std::abs(cell.omega) * cell.end_time > kMaxRadians) {
      throw BadInput(
          fmt::format("model.omega × solver.time{} exceeds {:g} radians, where phases "
                      "lose their digits. Lower either, or drop output.phases",
                      where(plan), kMaxRadians));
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

  static void keep_deeper(const CellPlan& plan, const Cell& cell, double& depth,
                          CellPlan& deepest) {
    const double own = static_cast<double>(plan.size) * history_slots(cell);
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
    if (survey_.valid_cells() == 1) survey_.lowest_winding = survey_.highest_winding = centre;
    survey_.lowest_winding = std::min(survey_.lowest_winding, centre - reach);
    survey_.highest_winding = std::max(survey_.highest_winding, centre + reach);
  }

  [[nodiscard]] std::string branch_advice(const CellPlan& plan) const {
    if (const std::optional<double> branch = strongest_branch(plan.ring())) {
      return fmt::format("Set model.branch = {}, the strongest{}", *branch, where(plan));
    }
    return "Change model.omega, model.kappa or model.tau: κτ > π/2 always has one, and at ω = 0 "
           "κτ > 3π/2";
  }

  [[noreturn]] void refuse_all_invalid() {
    const CellPlan plan = planner_.plan(0);
    const Cell& cell = plan.cell;
    std::string remedy = "model.kappa: without coupling there are no attractors. Give κ > 0";
    if (plan.fault == CellFault::no_reference) {
      remedy = fmt::format(
          "model.branch: the start needs a stable synchronous state to carry the pattern, with Ω ≠ "
          "0 "
          "for a query, and there is none{}. {}",
          where(plan), branch_advice(plan));
    } else if (plan.fault == CellFault::negative_delay) {
      const double shortest = cell.shortest_delay - cell.delay_spread;
      remedy = fmt::format(
          "{}{}{} give{} the negative delay {:g}{}. Raise the mean delay to at least {:.15g}",
          delay_key(),
          cell.shortest_delay < plan.tau && config_.pattern.kind != PatternKind::delays
              ? " and model.pattern"
              : "",
          cell.delay_spread > 0 ? " and model.delay_spread" : "", shortest == plan.tau ? "s" : "",
          shortest, where(plan), plan.tau - shortest);
    }
    throw BadInput(config_.cell_count > 1 ? "no cell can be run. " + remedy : remedy);
  }

  const SweepConfig& config_;
  CellPlanner planner_;
  Survey survey_;
  std::optional<CellPlan> first_with_reference_;
  double depth_ = 0;
  double audit_depth_ = 0;
};

}  // namespace

Survey survey_cells(const SweepConfig& config) {
  // A thin sample first, last cell included, so that a huge grid is refused as quickly as a small
  // one.
  constexpr std::uint64_t kSampled = 997;
  if (config.cell_count > 100 * kSampled) {
    Surveyor sample(config);
    for (std::uint64_t i = 0; i <= kSampled; ++i)
      sample.visit((config.cell_count - 1) * i / kSampled);
  }
  Surveyor all(config);
  for (std::uint64_t index = 0; index < config.cell_count; ++index) all.visit(index);
  return all.finish();
}

std::string fault_text(CellFault fault) {
  switch (fault) {
    case CellFault::negative_delay: return "a negative delay";
    case CellFault::no_reference: return "no reference state";
    case CellFault::no_coupling: return "no coupling";
    case CellFault::none: break;
  }
  return "no fault";
}

}  // namespace ringsweep
