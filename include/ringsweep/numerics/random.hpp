// Every random number is Philox4x32-10 of (seed, stream, sample, site), so it is the same on every
// back end, in every cell and in any order of work.
#pragma once

#include <cstring>

#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {

// Plain arithmetic, which vectorises and gives the same bits everywhere. A maths library does
// neither.
namespace unfused {

template <class V>
inline constexpr bool kIsSingle = false;

RINGSWEEP_PORTABLE double mul_add(double a, double b, double c) { return a * b + c; }

#pragma push_macro("RINGSWEEP_KERNEL")
#undef RINGSWEEP_KERNEL
#define RINGSWEEP_KERNEL RINGSWEEP_PORTABLE
#include "ringsweep/numerics/sine-inl.hpp"
#pragma pop_macro("RINGSWEEP_KERNEL")

// Of a normal number x = 2^e·m with m in [√½, √2), from log m = 2 artanh((m - 1)/(m + 1)).
RINGSWEEP_PORTABLE double logarithm(double x) {
  constexpr std::int64_t kRootOfHalf = 0x3FE6A09E667F3BCD;
  std::int64_t bits = 0;
  std::memcpy(&bits, &x, sizeof x);
  const std::int32_t exponent =
      static_cast<std::int32_t>(static_cast<std::uint64_t>(bits - kRootOfHalf) >> 32) >> 20;
  bits -= std::int64_t{exponent} * (std::int64_t{1} << 52);
  std::memcpy(&x, &bits, sizeof x);
  const double s = (x - 1) / (x + 1);
  double sum = 0;
  for (int odd = 19; odd > 0; odd -= 2) sum = sum * (s * s) + 2.0 / odd;
  return s * sum + exponent * 0.693147180559945309417;
}

}  // namespace unfused

// These values are part of the results: never renumber them.
enum class Stream : std::uint32_t {
  uniform_start = 0,
  noise_start = 1,
  delay_spread = 2,
  pattern = 3,
  plane_direction = 4,
  audit_choice = 5,
  audit_nudge = 6,
  tolerance_direction = 7,
  tilted_start = 8,
  natural_frequency = 9,
  coupling_strength = 10,
};

inline constexpr std::uint32_t kSitesPerDraw = 4;

// Uniform on (-½, ½). Its 24 bits make it the same number in either precision.
RINGSWEEP_PORTABLE float centred_word(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word) >> 7 | 1) * 0x1p-25F;
}

// The random bits of four consecutive sites.
struct Draw {
  std::uint32_t w0, w1, w2, w3;

  // Selects, because an indexed array would leave a GPU's registers.
  [[nodiscard]] RINGSWEEP_PORTABLE std::uint32_t word(std::uint32_t site) const {
    const bool odd = (site & 1U) != 0;
    const std::uint32_t low = odd ? w1 : w0;
    const std::uint32_t high = odd ? w3 : w2;
    return (site & 2U) != 0 ? high : low;
  }

  [[nodiscard]] RINGSWEEP_PORTABLE float centred(std::uint32_t site) const {
    return centred_word(word(site));
  }

  // Standard normal, by Box and Muller's method on a pair of sites.
  [[nodiscard]] RINGSWEEP_PORTABLE double normal(std::uint32_t site) const {
    const double radius = std::sqrt(-2 * unfused::logarithm((word(site & ~1U) + 0.5) * 0x1p-32));
    // An even site takes the cosine, which is the sine a quarter of a turn on.
    const auto angle =
        static_cast<std::int32_t>(word(site | 1U) + ((site & 1U) != 0 ? 0 : 1U << 30));
    return radius * unfused::sine_polynomial(angle * 0x1p-32);
  }
};

#pragma push_macro("RINGSWEEP_KERNEL")
#undef RINGSWEEP_KERNEL
#define RINGSWEEP_KERNEL RINGSWEEP_PORTABLE
RINGSWEEP_PORTABLE std::uint64_t wide_product(std::uint32_t word, std::uint32_t factor) {
  return std::uint64_t{factor} * word;
}
RINGSWEEP_PORTABLE std::uint32_t high_word(std::uint64_t product) { return product >> 32; }
RINGSWEEP_PORTABLE std::uint32_t low_word(std::uint64_t product) { return product; }
#include "ringsweep/numerics/philox-inl.hpp"
#pragma pop_macro("RINGSWEEP_KERNEL")

// The draw that holds `site`.
RINGSWEEP_PORTABLE Draw draw(std::uint64_t seed, Stream stream, std::uint64_t sample,
                             std::uint32_t site) {
  return philox<Draw>(
      {site / kSitesPerDraw, static_cast<std::uint32_t>(stream), static_cast<std::uint32_t>(sample),
       static_cast<std::uint32_t>(sample >> 32)},
      seed);
}

}  // namespace ringsweep
