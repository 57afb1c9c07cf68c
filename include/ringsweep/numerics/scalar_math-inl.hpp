// What screen-inl.hpp needs of a plain float or double. Included like step-inl.hpp.

template <class Real>
RINGSWEEP_KERNEL Real absolute(Real x) {
  return std::fabs(x);
}

template <class Real>
RINGSWEEP_KERNEL Real minimum(Real a, Real b) {
  return std::fmin(a, b);
}

template <class Real>
RINGSWEEP_KERNEL Real maximum(Real a, Real b) {
  return std::fmax(a, b);
}

template <class Real>
RINGSWEEP_KERNEL Real where_less(Real a, Real b, Real chosen, Real other) {
  return a < b ? chosen : other;
}

template <class Real>
RINGSWEEP_KERNEL Real exp_minus_one(Real x) {
  return std::expm1(x);
}

template <class Real>
RINGSWEEP_KERNEL Real log_one_plus(Real x) {
  return std::log1p(x);
}

template <class Real>
RINGSWEEP_KERNEL Real arctangent(Real y, Real x) {
  return std::atan2(y, x);
}
