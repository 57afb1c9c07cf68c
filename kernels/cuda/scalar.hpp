// The shared numerics for one oscillator per thread.
#pragma once

#include <device_intrinsics.hpp>

#include <cstring>

#include "ringsweep/numerics/screen.hpp"

namespace ringsweep::cuda {

// Products are fused here and nowhere else (-fmad=false), so every layout gives the same bits.
RINGSWEEP_KERNEL float mul_add(float a, float b, float c) { return fmaf(a, b, c); }
RINGSWEEP_KERNEL double mul_add(double a, double b, double c) { return fma(a, b, c); }

template <class Real>
RINGSWEEP_KERNEL Real mul_sub(Real a, Real b, Real c) {
  return mul_add(-a, b, c);
}

template <class Real>
RINGSWEEP_KERNEL Real positive_part(Real x) {
  return larger(x, Real{0});
}

// Rounding by addition: a rounding instruction would compete with the sines for their unit.
RINGSWEEP_KERNEL float nearest(float x) { return (x + 0x1.8p23F) - 0x1.8p23F; }
RINGSWEEP_KERNEL double nearest(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

// Likewise without a conversion: the sum's low bits are the integer.
RINGSWEEP_KERNEL std::int32_t nearest_whole(float x) {
  const float shifted = x + 0x1.8p23F;
  std::int32_t bits = 0;
  std::memcpy(&bits, &shifted, sizeof bits);
  return bits - 0x4B400000;
}
RINGSWEEP_KERNEL std::int32_t nearest_whole(double x) {
  return static_cast<std::int32_t>(nearest(x));
}

template <class Real>
inline constexpr bool kIsSingle = sizeof(Real) == sizeof(float);

#include "ringsweep/numerics/sine-inl.hpp"

RINGSWEEP_KERNEL float sine(float turns) {
  return hardware_sine(turns * static_cast<float>(kTwoPi));
}
RINGSWEEP_KERNEL double sine(double turns) { return sine_polynomial(turns); }

#include "ringsweep/numerics/scalar_math-inl.hpp"
#include "ringsweep/numerics/step-inl.hpp"
// step-inl.hpp must come first.
#include "ringsweep/numerics/chain-inl.hpp"
#include "ringsweep/numerics/screen-inl.hpp"

}  // namespace ringsweep::cuda
