// The linear stability of a locked state. A perturbation exp(μt + 2πinj/N) of mode n has
// μ = K(exp(2πin/N - μτ) - 1), where K = κ cos θ is the state's pull.
#pragma once

#include <complex>
#include <span>

namespace ringsweep {

// The rightmost of the mode's infinitely many exponents. Modes n and N - n are conjugate, so n is
// at most N/2.
std::complex<double> mode_exponent(double pull, double tau, unsigned size, unsigned mode);

// The rightmost of all modes, apart from the 0 of a common shift of all phases.
std::complex<double> leading_exponent(double pull, double tau, unsigned size);

// On any graph, a mode with the eigenvalue λ has μ = K(λ·exp(-μτ) - 1). This is the rightmost of
// these modes and of the ripples in a common shift, with its imaginary part taken as positive.
std::complex<double> leading_exponent(double pull, double tau,
                                      std::span<const std::complex<double>> modes);

// In which a perturbation shrinks by a factor of e. NaN unless it does.
double relaxation_time(std::complex<double> exponent);

}  // namespace ringsweep
