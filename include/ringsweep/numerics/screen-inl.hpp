// The closed form of θ' = drift - sin θ, which is Adler's equation, for a value type V.
//
// Included like step-inl.hpp, and after it. V also needs /, absolute, minimum, maximum,
// where_less(a, b, x, y) = a < b ? x : y, exp_minus_one, log_one_plus and arctangent(y, x).
//
// The vector (sin θ/2, cos θ/2) obeys a linear equation, up to its length. So one formula holds at
// any drift, and none of its terms is singular at the edge, where the drift is ±1.

template <class V, class From>
RINGSWEEP_KERNEL Flow<V> flow_as(const Flow<From>& flow) {
  return {V(flow.drift), V(flow.rate), V(flow.least_gain), V(flow.most_gain)};
}

template <class V>
RINGSWEEP_KERNEL V cosine_polynomial(const V& turns) {
  return sine_polynomial(V(0.25) - absolute(turns));
}

// What θ gains over a HistorySpan with this length and these periods, apart from the span's turns.
template <class V>
RINGSWEEP_KERNEL V gain_over_history(const Flow<V>& flow, const V& angle, const V& length,
                                     const V& periods) {
  // In the ratio of cosh and sinh of rate·length/2, or of cos and sin under a steep history.
  const V decay = exp_minus_one(maximum(V(0.0) - flow.rate * length, V(-80.0)));
  const V steepness = absolute(flow.drift);
  const V half = V(0.5) * periods;
  const V even = where_less(V(1.0), steepness, cosine_polynomial(half), V(2.0) + decay);
  const V odd = where_less(V(1.0), steepness, sine_polynomial(half), V(0.0) - decay) / flow.rate;

  const V wrapped = wrap(angle);
  const V radians = arctangent(odd * (flow.drift - sine_polynomial(wrapped)),
                               mul_add(odd, cosine_polynomial(wrapped), even));
  // Within rounding of the unstable point both arguments are noise, and only the bounds hold.
  return minimum(maximum(radians * V(2 / kTwoPi), flow.least_gain), flow.most_gain);
}

// When a θ that starts at `angle` from the middle of a band enters it, given that it does so by
// `latest`. Under a steep history it is 0, since the rule then waits for the longest delay.
template <class V>
RINGSWEEP_KERNEL V entry_time(const Flow<V>& flow, const V& angle, const V& latest) {
  const V outward = where_less(angle, V(0.0), V(0.0) - flow.drift, flow.drift);
  const V half_way = V(0.5) * positive_part(absolute(angle) - V(kBandEdge));
  const V reach = flow.rate * sine_polynomial(half_way);
  const V room = mul_sub(outward, cosine_polynomial(half_way),
                         sine_polynomial(half_way + V(kBandEdge)) - reach);
  const V rounding(kIsSingle<V> ? 1e-7 : 1e-16);
  const V time = log_one_plus(V(2.0) * positive_part(reach) / maximum(room, rounding)) / flow.rate;
  return where_less(V(1.0), absolute(flow.drift), V(0.0), minimum(time, latest));
}

// The head of a chain lies in the gap between two bands. This is the turn of the lower one, for a
// head at `angle` from the middle of the band of `turn`.
template <class V>
RINGSWEEP_KERNEL V turn_below(const V& turn, const V& angle) {
  return where_less(angle, V(0.0), turn - V(1.0), turn);
}

// The screen's verdict on one θ_j(0).
template <class V>
struct Screened {
  V turn;  // before Screen::gained is added
  V miss;  // the oscillator is left open unless this is below Screen::radius
};

template <class V>
RINGSWEEP_KERNEL Screened<V> screen_angle(const V& angle, const V& centre) {
  const V from_centre = angle - centre;
  const V turn = nearest(from_centre);
  return {turn, absolute(from_centre - turn)};
}

// When the last of some decided oscillators enters the band. Their starts, from the middles of
// their bands, lie from `lowest` to `highest`, and the further out on a side, the later.
template <class V, class Real>
RINGSWEEP_KERNEL V last_entry(const Screen<Real>& screen, const V& lowest, const V& highest) {
  const Flow<V> flow = flow_as<V>(screen.flow);
  const V latest(screen.longest);
  if (screen.flow.drift == 0) return entry_time(flow, maximum(highest, absolute(lowest)), latest);
  return maximum(entry_time(flow, lowest, latest), entry_time(flow, highest, latest));
}
