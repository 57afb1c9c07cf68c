// The job `states`: the locked states of each cell and their stability, from theory alone.
#include <algorithm>
#include <cmath>

#include "host/config/axes.hpp"
#include "host/jobs/bifurcation_output.hpp"
#include "host/jobs/jobs.hpp"
#include "host/jobs/layout.hpp"
#include "host/theory/exponents.hpp"
#include "host/theory/graph_modes.hpp"
#include "host/theory/synchronous_states.hpp"

namespace ringsweep {
namespace {

// Compressed, since cells with few states are padded.
Variable& add(ResultWriter& writer, const std::string& name, const Dimensions& dimensions,
              const std::string& description, Storage storage = Storage::float64) {
  return writer.add_variable({name, storage, dimensions, description, true});
}

// What synchronous states and waves both have.
class StabilityVariables {
 public:
  StabilityVariables(ResultWriter& writer, const std::string& prefix, const Dimensions& dimensions)
      : frequency_(add(writer, prefix + "frequency", dimensions, "locked frequency Ω")),
        real_(add(writer, prefix + "leading_exponent", dimensions,
                  "real part of the leading exponent")),
        imaginary_(add(writer, prefix + "leading_exponent_imag", dimensions,
                       "imaginary part of the leading exponent")),
        relaxation_(add(writer, prefix + "relaxation_time", dimensions, "relaxation time")) {}

  void push(double frequency, std::complex<double> exponent) {
    frequency_.push(frequency);
    real_.push(exponent.real());
    imaginary_.push(exponent.imag());
    relaxation_.push(relaxation_time(exponent));
  }
  void push_none() { push(kNaN, {kNaN, kNaN}); }

 private:
  Variable& frequency_;
  Variable& real_;
  Variable& imaginary_;
  Variable& relaxation_;
};

class StatesJob : public Job {
 public:
  StatesJob(const SweepConfig& config, const Survey& survey)
      : config_(config), survey_(survey), layout_(config, survey) {}

  [[nodiscard]] FileSize file_size() const override {
    const auto cells = static_cast<double>(config_.cell_count);
    const double synchronous = cells * static_cast<double>(survey_.most_synchronous) *
                               (45 + 16.0 * static_cast<double>(mode_count()));
    const double waves = config_.output.waves ? 32 : 0;
    const double dense = waves * cells * (survey_.highest_winding - survey_.lowest_winding + 1);
    const double plain = layout_.file_bytes() + 16 * cells + synchronous;
    return {plain + waves * survey_.locked_states + dense / 200, plain + dense};
  }

  void begin(ResultWriter& writer, const JobSetting& setting) override {
    layout_.begin(writer, setting);
    const Dimensions& cells = layout_.cell_axes();
    const Dimensions states = cells + Dimensions{"state"};
    add_axis(writer, counting_axis("state", "synchronous state, by ascending frequency",
                                   survey_.most_synchronous));
    synchronous_.emplace(writer, "", states);
    stable_ = &add(writer, "stable", states, "whether the state is stable", Storage::boolean);
    branch_ = &add(writer, "branch", states, "branch l", Storage::int32);
    angle_ = &add(writer, "angle", states, "θ = 2πl − Ωτ");
    synchronous_count_ =
        &add(writer, "synchronous_states", cells, "synchronous states", Storage::int32);
    if (!config_.network) {
      stable_count_ =
          &add(writer, "stable_states", cells, "stable states, waves included", Storage::int64);
    }
    delay_ = &add(writer, "mean_delay", cells, "mean delay τ");
    if (config_.output.exponents) {
      add_axis(writer, counting_axis("mode", "wave number n of a perturbation", mode_count()));
      const Dimensions modes = states + Dimensions{"mode"};
      mode_real_ = &add(writer, "exponent", modes, "real part of the mode's rightmost exponent");
      mode_imaginary_ = &add(writer, "exponent_imag", modes, "its imaginary part");
    }
    if (!config_.output.waves) return;
    Axis windings = counting_axis(
        "wave", "winding number W",
        static_cast<std::size_t>(survey_.highest_winding - survey_.lowest_winding + 1));
    for (double& winding : windings.values) winding += survey_.lowest_winding;
    add_axis(writer, windings);
    waves_.emplace(writer, "wave_", cells + Dimensions{"wave"});
  }

  void record(const PieceResults& part) override {
    const CellPlan& plan = part.piece.plan;
    layout_.enter(part);
    layout_.finish_cell(plan);
    const bool known = part.group != nullptr;
    record_synchronous(plan, known ? states_of(plan) : std::vector<SynchronousState>());
    if (stable_count_ != nullptr)
      stable_count_->push(known ? stable_windings(plan.ring(), plan.size).count() : 0);
    delay_->push(plan.tau);
    if (waves_) record_waves(plan, known);
  }

  void finish(ResultWriter& writer) override {
    if (!config_.network) write_bifurcations(config_, writer);
  }

 private:
  [[nodiscard]] unsigned mode_count() const {
    return config_.output.exponents ? survey_.largest_size / 2 + 1 : 0;
  }

  [[nodiscard]] std::vector<SynchronousState> states_of(const CellPlan& plan) const {
    return config_.network ? synchronous_states(plan.ring(), config_.network->coupling)
                           : synchronous_states(plan.ring());
  }

  std::complex<double> exponent_of(const CellPlan& plan, double pull) {
    if (!config_.network) return leading_exponent(pull, plan.tau, plan.size);
    const GraphRecipe recipe = config_.network->recipe_for(plan.size, plan.neighbours);
    if (recipe != recipe_) modes_ = graph_modes(*config_.network->graph_for(recipe_ = recipe));
    return leading_exponent(pull, plan.tau, modes_);
  }

  void record_synchronous(const CellPlan& plan, const std::vector<SynchronousState>& states) {
    synchronous_count_->push(states.size());
    for (std::size_t s = 0; s < survey_.most_synchronous; ++s) {
      const SynchronousState* state = s < states.size() ? &states[s] : nullptr;
      const std::complex<double> leading =
          state != nullptr ? exponent_of(plan, state->pull) : std::complex(kNaN, kNaN);
      synchronous_->push(state != nullptr ? state->frequency : kNaN, leading);
      // With negative weights, or in parts that hear nothing of each other, the pull does not tell.
      stable_->push(state != nullptr &&
                    (config_.network ? leading.real() < 0 : state->is_stable()));
      branch_->push(state != nullptr ? state->branch : kNoWinding);
      angle_->push(state != nullptr ? state->angle : kNaN);
      for (unsigned mode = 0; mode < mode_count(); ++mode) {
        const std::complex<double> exponent =
            state != nullptr && mode <= plan.size / 2
                ? mode_exponent(state->pull, plan.tau, plan.size, mode)
                : std::complex(kNaN, kNaN);
        mode_real_->push(exponent.real());
        mode_imaginary_->push(exponent.imag());
      }
    }
  }

  void record_waves(const CellPlan& plan, bool known) {
    const RingParameters ring = plan.ring();
    const auto highest = static_cast<std::int64_t>(survey_.highest_winding);
    for (auto winding = static_cast<std::int64_t>(survey_.lowest_winding); winding <= highest;
         ++winding) {
      const std::optional<double> angle =
          known ? locked_angle(ring, static_cast<double>(winding) / plan.size) : std::nullopt;
      if (angle) {
        waves_->push(ring.omega + ring.kappa * std::sin(*angle),
                     leading_exponent(ring.kappa * std::cos(*angle), ring.tau, plan.size));
      } else {
        waves_->push_none();
      }
    }
  }

  const SweepConfig& config_;
  const Survey& survey_;
  ResultLayout layout_;
  GraphRecipe recipe_;  // of these modes
  std::vector<std::complex<double>> modes_;

  std::optional<StabilityVariables> synchronous_;
  std::optional<StabilityVariables> waves_;
  Variable* stable_ = nullptr;
  Variable* branch_ = nullptr;
  Variable* angle_ = nullptr;
  Variable* synchronous_count_ = nullptr;
  Variable* stable_count_ = nullptr;
  Variable* delay_ = nullptr;
  Variable* mode_real_ = nullptr;
  Variable* mode_imaginary_ = nullptr;
};

}  // namespace

std::unique_ptr<Job> make_states_job(const SweepConfig& config, const Survey& survey) {
  return std::make_unique<StatesJob>(config, survey);
}

}  // namespace ringsweep
