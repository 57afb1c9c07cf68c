// locked_frequency() for many states at once. Highway compiles the loops for each instruction set.
// They use plain arithmetic alone, so all give the same bits.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "host/theory/locked_states.hpp"
#include "kernels/cpu/targets.hpp"
#include "ringsweep/numerics/random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/theory/locked_frequencies.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ringsweep::HWY_NAMESPACE {
namespace {

// Replaces each excess by sin θ, where θ + gain·sin θ = excess. As in locked_angle(), Newton's
// method climbs to the root from below. A state takes the same steps in any company.
void solve_sines(double gain, std::span<double> excesses) {
  constexpr std::size_t kAtOnce = 32;
  constexpr double kPerRadian = 1 / kTwoPi;
  for (std::size_t first = 0; first < excesses.size(); first += kAtOnce) {
    const std::span<double> some =
        excesses.subspan(first, std::min(kAtOnce, excesses.size() - first));
    std::array<double, kAtOnce> targets{};
    std::array<double, kAtOnce> angles;
    std::array<double, kAtOnce> sines;
    for (std::size_t i = 0; i < some.size(); ++i) targets[i] = std::abs(some[i]);
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      // This lies below the root, since sin θ ≤ θ - 0.147 θ³ up to π/2.
      const double linear = targets[i] / (1 + gain);
      angles[i] = linear + 0.147 * gain / (1 + gain) * linear * linear * linear;
    }
    for (std::int64_t climbing = 1; climbing > 0;) {
      climbing = 0;
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        const double sine = unfused::sine_polynomial(angles[i] * kPerRadian);
        const double cosine = unfused::sine_polynomial(0.25 - angles[i] * kPerRadian);
        const double climb = (targets[i] - angles[i] - gain * sine) / (1 + gain * cosine);
        // What a step this small leaves is below the rounding.
        const bool climbs = climb > 1e-8 * angles[i];
        sines[i] = sine + cosine * climb;
        angles[i] += climbs ? climb : 0;
        climbing += climbs ? 1 : 0;
      }
    }
    for (std::size_t i = 0; i < some.size(); ++i) some[i] = std::copysign(sines[i], some[i]);
  }
}

}  // namespace
}  // namespace ringsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringsweep {

HWY_EXPORT(solve_sines);

void locked_frequencies(const RingParameters& ring, unsigned size, std::span<const double> windings,
                        std::span<double> frequencies) {
  std::fill(frequencies.begin(), frequencies.end(), std::numeric_limits<double>::quiet_NaN());
  const WindingRange stable = stable_windings(ring, size);
  const auto first = std::lower_bound(windings.begin(), windings.end(), stable.lowest);
  const auto end = std::upper_bound(first, windings.end(), stable.highest);
  const std::span<double> found = frequencies.subspan(first - windings.begin(), end - first);
  std::transform(first, end, found.begin(),
                 [&](double winding) { return locking_excess(ring, winding / size); });
  HWY_DYNAMIC_DISPATCH(solve_sines)(ring.kappa * ring.tau, found);
  for (double& value : found) value = ring.omega + ring.kappa * value;
}

}  // namespace ringsweep
#endif
