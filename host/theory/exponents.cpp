#include "host/theory/exponents.hpp"

#include <cmath>
#include <limits>
#include <numbers>

namespace ringsweep {
namespace {

// Two exponents can coincide, and then only half of the digits survive.
using Real = long double;
using Complex = std::complex<Real>;

// exp(z) - 1, with all digits of both parts at small z.
Complex exp_less_one(Complex z) {
  const Real half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

// The principal branch of Lambert's function to a few percent, after Iacono and Boyd (2017).
Complex rough_lambert(Complex z) {
  const Complex y = std::sqrt(Real{1} + std::numbers::e_v<Real> * z);
  return 2.036L * std::log((Real{1} + 1.14956131L * y) /
                           (Real{1} + 0.45495740L * std::log(Real{1} + y))) -
         Real{1};
}

// Of m = μ/K, for `gain` = Kτ and `wave` = ln λ. The exact root is W(Kτ·exp(Kτ + wave))/Kτ - 1,
// whose argument overflows at long delays.
Complex first_guess(Real gain, Complex wave) {
  constexpr Real kLongDelay = 10;
  if (gain > kLongDelay * (1 + std::abs(wave.real()))) return wave / (1 + gain);
  const Complex w = rough_lambert(gain * std::exp(gain + wave));
  return std::abs(gain) < 0.1L ? exp_less_one(gain + wave - w) : w / gain - Real{1};
}

Complex refined(Real gain, Complex wave, Complex m) {
  constexpr int kMostSteps = 100;
  for (int step = 0; step < kMostSteps; ++step) {
    const Complex heard = exp_less_one(wave - gain * m);
    const Complex change = (m - heard) / (1 + gain + gain * heard);
    if (!std::isfinite(std::norm(change))) break;
    m -= change;
    // At long delays the real part is far the smaller, and converges last.
    if (std::abs(change.real()) <= 1e-16L * std::abs(m.real()) &&
        std::norm(change) <= 1e-32L * std::norm(m))
      break;
  }
  return m;
}

// The rightmost m of a common shift other than its 0, for a gain other than 0.
Complex ripple(Real gain) {
  if (gain < -1) return refined(gain, 0, first_guess(gain, 0));
  // Lambert's next branch, from its series for a large logarithm. It is real for a negative gain.
  const Complex log(std::log(std::abs(gain)) + gain, gain > 0 ? 2 * std::numbers::pi_v<Real> : 0);
  const Complex w = gain > 0 ? log - std::log(log) + std::log(log) / log
                             : log - std::sqrt(-Real{2} * (log + Real{1}));
  return refined(gain, 0, w / gain - Real{1});
}

}  // namespace

std::complex<double> leading_exponent(double pull, double tau,
                                      std::span<const std::complex<double>> modes) {
  const Real gain = Real{pull} * tau;
  Complex best = gain == 0 ? Complex(-INFINITY) : Real{pull} * ripple(gain);
  for (const Complex mode : modes) {
    Complex m = mode - Real{1};
    if (gain != 0 && mode != Real{0} && mode != Real{1})
      m = refined(gain, std::log(mode), first_guess(gain, std::log(mode)));
    if ((Real{pull} * m).real() > best.real()) best = Real{pull} * m;
  }
  const std::complex<double> exponent(best);
  const bool real = std::abs(exponent.imag()) < 1e-9 * std::abs(exponent.real());
  return {exponent.real(), real ? 0 : std::abs(exponent.imag())};
}

std::complex<double> mode_exponent(double pull, double tau, unsigned size, unsigned mode) {
  const Real gain = Real{pull} * tau;
  if (mode == 0 && gain >= -1) return 0;
  const Complex wave(0, 2 * std::numbers::pi_v<Real> * mode / size);
  const Complex m = refined(gain, wave, first_guess(gain, wave));
  // The shortest wave is its own conjugate, so its exponents are real or come in pairs.
  const std::complex<double> exponent(Real{pull} * m);
  if (mode != 0 && 2 * mode != size) return exponent;
  const bool real = std::abs(exponent.imag()) < 1e-9 * std::abs(exponent.real());
  return {exponent.real(), real ? 0 : std::abs(exponent.imag())};
}

// The real part of Lambert's function falls as its argument turns away from the positive axis.
std::complex<double> leading_exponent(double pull, double tau, unsigned size) {
  return mode_exponent(pull, tau, size, pull > 0 ? 1 : size / 2);
}

double relaxation_time(std::complex<double> exponent) {
  return exponent.real() < 0 ? -1 / exponent.real() : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace ringsweep
