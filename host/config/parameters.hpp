// The numbers of a configuration that can be axes or columns of a table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ringsweep/work.hpp"

namespace ringsweep {

// In the order of a result's dimensions.
enum class Parameter : std::uint8_t {
  size,
  neighbours,
  feature_size,
  max_frequency,
  pattern_seed,
  pattern_scale,
  pattern_fill,
  omega,
  omega_mean,
  omega_width,
  kappa,
  kappa_mean,
  kappa_width,
  tau,
  delay_factor,
  delay_spread,
  noise,
  branch,
  state,
  scale,
  seed,
  site,
  frequency,
  amplitude,
  step,
  tolerance,
  crossing_phase,
  window_from,
  score,
  threshold,
  time,
};

// Keeps every time within a float's range, and products of a few numbers within a double's.
inline constexpr double kLargestNumber = 1e30;
inline constexpr double kLargestExactInteger = 0x1p53 - 1;

struct NumberRange {
  double lowest = -kLargestNumber;
  double highest = kLargestNumber;
  bool integer = false;
};

struct ParameterSpec {
  std::string_view key;
  std::string_view axis;
  std::string_view description;
  NumberRange range;
};

inline constexpr NumberRange kNotNegative{0};
inline constexpr NumberRange kPositive{1 / kLargestNumber};
inline constexpr NumberRange kSeeds{0, kLargestExactInteger, true};
inline constexpr NumberRange kSites{0, kMaxRingSize - 1, true};

inline constexpr std::array<ParameterSpec, 31> kParameters{{
    {"model.size", "size", "number of oscillators N", {kMinRingSize, kMaxRingSize, true}},
    {"model.neighbours", "neighbours", "neighbours on each side", {1, kMaxRingSize, true}},
    {"features.size", "size", "number of features N", {kMinRingSize, kMaxRingSize, true}},
    {"features.max_frequency", "max_frequency", "cut-off of the front end, in Hz", {1e-6}},
    {"model.pattern.seed", "pattern_seed", "seed of the random patterns", kSeeds},
    {"model.pattern.scale", "pattern_scale", "range of the random patterns", kNotNegative},
    {"model.pattern.fill", "pattern_fill", "pattern after its first values", {}},
    {"model.omega", "omega", "natural frequency ω", {}},
    {"model.omega.mean", "omega_mean", "centre of the drawn ω", {}},
    {"model.omega.width", "omega_width", "width of the drawn ω", kNotNegative},
    {"model.kappa", "kappa", "coupling strength κ", kNotNegative},
    {"model.kappa.mean", "kappa_mean", "centre of the drawn κ", kNotNegative},
    {"model.kappa.width", "kappa_width", "width of the drawn κ", kNotNegative},
    {"model.tau", "tau", "mean delay τ", {}},
    {"model.delay_factor", "delay_factor", "factor on all delays", kNotNegative},
    {"model.delay_spread", "delay_spread", "largest random change of a delay", kNotNegative},
    {"model.noise", "noise", "strength σ of the noise", kNotNegative},
    {"model.branch", "branch", "branch l of the reference state", {-1e9, 1e9, true}},
    {"rare.state", "state", "winding number W", {-2e9, 2e9, true}},
    {"features.scale", "scale", "time per unit of a feature", kPositive},
    {"start.seed", "seed", "seed of the random starts", kSeeds},
    {"start.site", "site", "perturbed oscillator", kSites},
    {"start.frequency", "start_frequency", "frequency of the history", {}},
    {"start.amplitude", "amplitude", "size of the perturbation", {}},
    {"solver.step", "step", "largest step", kPositive},
    {"solver.tolerance", "tolerance", "within which locked frequencies agree", kPositive},
    {"output.crossing_phase", "crossing_phase", "phase whose crossings are kept", {}},
    {"output.window_from", "window_from", "time at which the window opens", kNotNegative},
    {"task.score", "score", "what the mismatch is one minus", {}},
    {"task.threshold", "threshold", "mismatch below which a query is accepted", kNotNegative},
    {"solver.time", "time", "time T", kNotNegative},
}};

// The values of Parameter::score are places in this list, which follows the enumeration Score.
inline constexpr std::array<std::string_view, 2> kScoreNames{"order", "correlation"};

inline constexpr const ParameterSpec& spec_of(Parameter parameter) {
  return kParameters[static_cast<std::size_t>(parameter)];
}

static_assert(spec_of(Parameter::time).key == kParameters.back().key);

}  // namespace ringsweep
