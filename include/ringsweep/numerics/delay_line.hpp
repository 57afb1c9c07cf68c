// One delay τ_j, as a line from oscillator j+1 to oscillator j.
//
// A Runge-Kutta step of j needs the delayed phase at the middle and at the end of the step. Since
// j+1 has one listener, it interpolates exactly those two values right after each of its own steps
// and sends them down the line; j reads each a whole number of steps later. So a delay costs the
// same on and off the grid. A delay under one step is extrapolated from the sender's last step.
#pragma once

#include "ringsweep/numerics/time_grid.hpp"

namespace ringsweep {

// Cubic Hermite weights for a fraction of a step: of the step's rise, and of sin θ at its two ends.
template <class V>
struct HermiteWeights {
  V rise;
  V start_pull;
  V end_pull;
};

template <class Real>
RINGSWEEP_PORTABLE HermiteWeights<Real> hermite_weights(double s, double gain) {
  return {static_cast<Real>(s * s * (3 - 2 * s)), static_cast<Real>(gain * s * (1 - s) * (1 - s)),
          static_cast<Real>(gain * s * s * (s - 1))};
}

template <class V>
struct Sender {
  HermiteWeights<V> mid;
  HermiteWeights<V> end;
  V lag_phase;  // ωτ, which the rotating frame leaves inside the sine
};

template <class Real>
struct Receiver {
  std::int32_t mid_lag;  // steps that a value spends in the line; until then the history is read
  std::int32_t end_lag;
  std::int32_t kink_step;  // the step with the sender's release strictly inside it, or -1
  std::int32_t winding;    // this line's part of W from the whole turns of Ω_h·τ
  Real history_offset;     // the rest of -Ω_h·τ
  Real kink_mid;           // corrections in kink_step, per unit jump of the sender's slope
  Real kink_end;
  Real kink_reach;  // the part of kink_step after the kink
};

struct DelayInSteps {
  double steps;
  double mid_lag;
  double end_lag;
};

RINGSWEEP_PORTABLE DelayInSteps delay_in_steps(const Cell& cell, double delay) {
  const double steps = in_steps(delay, cell.step);
  return {steps, larger(std::floor(steps + 0.5), 1.0), larger(std::floor(steps), 1.0)};
}

template <class Real>
RINGSWEEP_PORTABLE Sender<Real> make_sender(const Cell& cell, double delay) {
  const DelayInSteps d = delay_in_steps(cell, delay);
  const double gain = coupling_gain(cell);
  return {hermite_weights<Real>(d.mid_lag + 0.5 - d.steps, gain),
          hermite_weights<Real>(d.end_lag + 1 - d.steps, gain),
          static_cast<Real>(wrap_turns(cell.omega * delay / kTwoPi))};
}

// Ω_h·τ in turns, by which the history that a line carries is behind.
template <class Real>
struct HistoryLag {
  std::int32_t turns;  // the nearest whole number, which counts towards W
  Real offset;         // the rest, as it adds to θ
};

template <class Real>
RINGSWEEP_PORTABLE HistoryLag<Real> history_lag(const Cell& cell, double delay) {
  const double turns = cell.history_frequency * delay / kTwoPi;
  return {static_cast<std::int32_t>(std::rint(turns)), static_cast<Real>(-wrap_turns(turns))};
}

// `slots` caps the lags of a delay that outlasts the run, whose line is never read.
template <class Real>
RINGSWEEP_PORTABLE Receiver<Real> make_receiver(const Cell& cell, double delay,
                                                std::int32_t slots) {
  const DelayInSteps d = delay_in_steps(cell, delay);
  const double whole = std::floor(d.steps);
  const double f = d.steps - whole;

  // The sender's slope jumps at t = 0, so the input has a ramp (s - f)+ in one step. Shifting the
  // middle value makes Simpson's rule exact for that ramp, which gains an order of accuracy.
  const double ramp_mid = larger(0.5 - f, 0.0);
  const double ramp_end = 1 - f;
  const double simpson = 1.5 * (ramp_end * ramp_end / 2 - (4 * ramp_mid + ramp_end) / 6);
  // The first step has only the history to read, which lacks the ramp itself. This function has
  // factors in place of branches, so that the CPU can run it across its lanes.
  const double in_first_step = 1 - smaller(whole, 1.0);
  const double kink_mid = simpson + in_first_step * ramp_mid;
  const double kink_end = in_first_step * ramp_end;

  const HistoryLag<Real> lag = history_lag<Real>(cell, delay);
  const double longest_lag = slots - 1;
  const bool kinked = smaller(f + in_first_step, longest_lag + 1 - whole) > 0;
  return {static_cast<std::int32_t>(smaller(d.mid_lag, longest_lag)),
          static_cast<std::int32_t>(smaller(d.end_lag, longest_lag)),
          static_cast<std::int32_t>(kinked ? whole : -1),
          lag.turns,
          lag.offset,
          static_cast<Real>(kink_mid),
          static_cast<Real>(kink_end),
          static_cast<Real>(ramp_end)};
}

// The slot written `lag` steps before the one at `head`.
RINGSWEEP_PORTABLE std::int32_t slot_before(std::int32_t head, std::int32_t lag,
                                            std::int32_t slots) {
  return head >= lag ? head - lag : head - lag + slots;
}

// What one oscillator carries from step to step.
template <class V>
struct Oscillator {
  V phase;
  V carry;  // what rounding has left out of the phase
  V angle;  // θ
  V pull;   // sin θ
};

// The jump of the input's slope within a step, if any, and the part of the step that follows it.
template <class V>
struct Kink {
  V jump;
  V reach;
};

// The delayed phase, less ωτ, at the middle and the end of a step.
template <class V>
struct Signal {
  V mid;
  V end;
};

}  // namespace ringsweep
