// One step of one oscillator, for a value type V that is a scalar or a pack of SIMD lanes.
//
// This file has no guard and no includes, because each instruction set needs a copy compiled inside
// its own namespace. That namespace must first declare V's arithmetic: V(double), + - *, nearest,
// positive_part, mul_add(a, b, c) = c + ab, mul_sub(a, b, c) = c - ab, and sine of at most ½ turn.

template <class V>
RINGSWEEP_KERNEL V wrap(const V& turns) {
  return turns - nearest(turns);
}

// κh/2π, and the fractions of it that the stages use.
template <class V>
struct Gains {
  V whole;
  V half;
  V sixth;
};

template <class V>
RINGSWEEP_KERNEL Gains<V> gains_of(const V& gain) {
  return {gain, gain * V(0.5), gain * V(1.0 / 6)};
}

template <class V>
struct Step {
  Oscillator<V> from;
  Oscillator<V> to;
  V rise;  // the phase gained, unwrapped
};

// A step is classical Runge-Kutta for phase' = gain·sin(input - phase). The sine at its end opens
// the next, so it costs four. It comes in pieces so that the CPU can run each over many
// oscillators.

// sin θ, for an input `gap` ahead of the step's first phase, after moving by gain·pull.
template <class V>
RINGSWEEP_KERNEL V stage_pull(const V& gap, const V& gain, const V& pull) {
  return sine(wrap(mul_sub(gain, pull, gap)));
}

template <class V>
RINGSWEEP_KERNEL V step_rise(const V& first, const V& second, const V& third, const V& end_gap,
                             const Gains<V>& gain) {
  const V fourth = stage_pull(end_gap, gain.whole, third);
  return gain.sixth * (mul_add(V(2), second + third, first) + fourth);
}

// Compensated summation keeps a rise that is far below the phase's last bit.
template <class V>
RINGSWEEP_KERNEL Step<V> end_step(const Oscillator<V>& from, const V& end_gap, const V& rise) {
  const V owed = rise + from.carry;
  const V phase = from.phase + owed;
  const V angle = wrap(end_gap - rise);
  return {from, {wrap(phase), owed - (phase - from.phase), angle, sine(angle)}, rise};
}

template <class V>
RINGSWEEP_KERNEL Step<V> take_step(const Oscillator<V>& from, const Signal<V>& input,
                                   const Gains<V>& gain) {
  const Signal<V> gap{input.mid - from.phase, input.end - from.phase};
  const V second = stage_pull(gap.mid, gain.half, from.pull);
  const V third = stage_pull(gap.mid, gain.half, second);
  return end_step(from, gap.end, step_rise(from.pull, second, third, gap.end, gain));
}

// The change of W when θ moves by less than half a turn between two wrapped values.
template <class V>
RINGSWEEP_KERNEL V slip(const V& angle_before, const V& angle_after) {
  return nearest(angle_after - angle_before);
}

// `base` plus the phase gained over a fraction of the step.
template <class V>
RINGSWEEP_KERNEL V interpolate(const V& base, const Step<V>& step, const HermiteWeights<V>& at) {
  const V pulled = mul_add(at.start_pull, step.from.pull, base);
  return mul_add(at.end_pull, step.to.pull, mul_add(at.rise, step.rise, pulled));
}

template <class V>
RINGSWEEP_KERNEL Signal<V> send(const Step<V>& step, const Sender<V>& sender) {
  const V base = step.from.phase - sender.lag_phase;
  return {interpolate(base, step, sender.mid), interpolate(base, step, sender.end)};
}

// θ at a fraction `s` of the step, wrapped: the parabola through its start, middle and end, with
// any kink of the input taken out first and put back after.
template <class V>
RINGSWEEP_KERNEL V angle_within(const Step<V>& step, const Signal<V>& input, const Kink<V>& kink,
                                const Gains<V>& gain, const V& s) {
  const V ramp_end = kink.jump * kink.reach;
  const V ramp_mid = ramp_end * mul_add(V(0.75), kink.reach, V(-0.25));  // as in make_receiver()
  const V bulge = gain.whole * V(0.125) * (step.from.pull - step.to.pull);
  const V mid_phase = step.from.phase + mul_add(V(0.5), step.rise, bulge);
  const V to_mid = wrap(input.mid - mid_phase - step.from.angle) - ramp_mid;
  const V to_end = wrap(step.to.angle - step.from.angle) - ramp_end;
  const V curve = mul_sub(V(2), to_end, V(4) * to_mid);
  const V smooth = mul_add(s, mul_add(V(1) - s, curve, to_end), step.from.angle);
  return wrap(mul_add(kink.jump, positive_part(s + kink.reach - V(1)), smooth));
}

// exp(2πi·offset) - 1. It keeps its digits at small offsets, which a hardware sine would not.
template <class V>
struct Chord {
  V x;
  V y;
};

template <class V>
RINGSWEEP_KERNEL Chord<V> chord_of(const V& offset) {
  const V wrapped = wrap(offset);
  const V half_sine = sine_polynomial(wrapped * V(0.5));
  return {V(-2) * half_sine * half_sine, sine_polynomial(wrapped)};
}
