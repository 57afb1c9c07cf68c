#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace ringsweep {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

struct Share {
  double value = kNaN;
  double low = kNaN;
  double high = kNaN;
};

// A share with Wilson's score interval at 95%.
inline Share wilson_share(std::uint64_t count, std::uint64_t total) {
  constexpr double kZ = 1.959963984540054;
  const auto k = static_cast<double>(count);
  const auto n = static_cast<double>(total);
  const double centre = (k + kZ * kZ / 2) / (n + kZ * kZ);
  const double radius = kZ * std::sqrt(k * (n - k) / n + kZ * kZ / 4) / (n + kZ * kZ);
  return {k / n, count == 0 ? 0 : centre - radius, count == total ? 1 : centre + radius};
}

}  // namespace ringsweep
