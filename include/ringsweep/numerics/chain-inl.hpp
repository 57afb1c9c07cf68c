// One step of a chain, for a value type V. Included like step-inl.hpp, and after it.
//
// Member m of the chain of oscillator j is θ_{j+m}, at the time at which j hears it: late by
// τ_j + … + τ_{j+m-1}. In those times the delays vanish, and θ_m' = sin θ_{m+1} - sin θ_m. The last
// member still hears the history, and has the drift in place of its neighbour's sine. So a chain is
// an ordinary differential equation that gains a member after each delay, and needs no delay lines.

// sin θ of one member in the four stages of classical Runge-Kutta.
template <class V>
struct StagePulls {
  V first;
  V second;
  V third;
  V fourth;
};

// A member's slope in one stage. Its own pull takes the place of the one that it hears.
template <class V>
RINGSWEEP_KERNEL V stage_slope(V& heard, const V& angle) {
  const V input = heard;
  heard = sine(angle);
  return input - heard;
}

// Members are stepped from the far end towards the head, and each hands its pulls on in `heard`.
template <class V>
RINGSWEEP_KERNEL V step_member(const V& angle, const Gains<V>& gain, StagePulls<V>& heard) {
  const V first = stage_slope(heard.first, angle);
  const V second = stage_slope(heard.second, wrap(mul_add(gain.half, first, angle)));
  const V third = stage_slope(heard.third, wrap(mul_add(gain.half, second, angle)));
  const V fourth = stage_slope(heard.fourth, wrap(mul_add(gain.whole, third, angle)));
  return wrap(mul_add(gain.sixth, mul_add(V(2.0), second + third, first + fourth), angle));
}
