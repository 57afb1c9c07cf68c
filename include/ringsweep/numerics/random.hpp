// Every random number is Philox4x32-10 of (seed, stream, sample, site), so it is the same on every
// back end, in every cell and in any order of work.
#pragma once

#include <Random123/philox.h>

#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {

// These values are part of the results: never renumber them.
enum class Stream : std::uint32_t {
  uniform_start = 0,
  noise_start = 1,
  delay_spread = 2,
  pattern = 3,
  plane_direction = 4,
  audit_choice = 5,
  audit_nudge = 6,
};

inline constexpr std::uint32_t kSitesPerDraw = 4;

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

  // Uniform on (-½, ½). Its 24 bits make it the same number in either precision.
  [[nodiscard]] RINGSWEEP_PORTABLE float centred(std::uint32_t site) const {
    return static_cast<float>(static_cast<std::int32_t>(word(site)) >> 7 | 1) * 0x1p-25F;
  }

  // Standard normal, by Box and Muller's method on a pair of sites.
  [[nodiscard]] RINGSWEEP_PORTABLE double normal(std::uint32_t site) const {
    const double radius = std::sqrt(-2 * std::log((word(site & ~1U) + 0.5) * 0x1p-32));
    const double turns = word(site | 1U) * 0x1p-32 - ((site & 1U) != 0 ? 0.25 : 0.0);
#ifdef __CUDA_ARCH__
    return radius * cospi(2 * turns);  // cos() would need local memory for its large arguments
#else
    return radius * std::cos(kTwoPi * turns);
#endif
  }
};

// The draw that holds `site`.
RINGSWEEP_PORTABLE Draw draw(std::uint64_t seed, Stream stream, std::uint64_t sample,
                             std::uint32_t site) {
  const philox4x32_key_t key = {
      {static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}};
  const philox4x32_ctr_t counter = {{site / kSitesPerDraw, static_cast<std::uint32_t>(stream),
                                     static_cast<std::uint32_t>(sample),
                                     static_cast<std::uint32_t>(sample >> 32)}};
  const philox4x32_ctr_t bits = philox4x32_R(10, counter, key);
  return {bits.v[0], bits.v[1], bits.v[2], bits.v[3]};
}

}  // namespace ringsweep
