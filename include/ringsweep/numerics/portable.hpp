// The numerics in this folder are one source for the host and the device. Phases are in turns, in a
// frame that rotates at ω, and are kept within ±½ so that single precision does not drift.
#pragma once

#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define RINGSWEEP_PORTABLE __host__ __device__ __forceinline__
#else
#define RINGSWEEP_PORTABLE inline __attribute__((always_inline))
#endif

namespace ringsweep {

inline constexpr double kTwoPi = 6.283185307179586476925;

// The same angle within ±½ turn.
RINGSWEEP_PORTABLE double wrap_turns(double turns) { return turns - std::rint(turns); }

template <class T>
RINGSWEEP_PORTABLE T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
RINGSWEEP_PORTABLE T larger(T a, T b) {
  return a < b ? b : a;
}

}  // namespace ringsweep
