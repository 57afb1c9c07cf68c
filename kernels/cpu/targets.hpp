// The instruction sets that Highway compiles for. It must come before any of Highway's own headers
// that look at them.
#pragma once

// Scalable vectors cannot be members of a struct, and other variants would add only build time.
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR)
