// The instruction sets that Highway compiles for. It must come before any of Highway's own headers
// that look at them.
#pragma once

// Scalable vectors cannot be members of a struct, and other variants would add only build time.
#ifdef RINGSWEEP_ONE_SIMD
#define HWY_DISABLED_TARGETS ~(HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR)
#else
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR)
#endif

// A function of the file that is being compiled for each of them: for one target, or without SIMD.
#define RINGSWEEP_FOR_TARGET(target, function)        \
  ((target) == HWY_AVX3   ? HWY_CHOOSE_AVX3(function) \
   : (target) == HWY_AVX2 ? HWY_CHOOSE_AVX2(function) \
   : (target) == HWY_SSE4 ? HWY_CHOOSE_SSE4(function) \
   : (target) == HWY_NEON ? HWY_CHOOSE_NEON(function) \
                          : HWY_CHOOSE_FALLBACK(function))
