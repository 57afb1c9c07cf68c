#include "host/theory/network_states.hpp"

#include <algorithm>
#include <cmath>

#include "ringsweep/numerics/network_labels.hpp"

namespace ringsweep {
namespace {

// Halves stretches of Ω - ω until the bound on the curvature shows each to have one root or none.
class RootSearch {
 public:
  RootSearch(const RingParameters& ring, const Coupling& f)
      : ring_(ring),
        f_(f),
        reach_(ring.kappa * f.bound(0)),
        curvature_(ring.kappa * ring.tau * ring.tau * f.bound(2)) {}

  std::vector<SynchronousState> run() {
    if (reach_ == 0) return {state_at(0)};
    search(point_at(-1.001 * reach_), point_at(1.002 * reach_));
    return std::move(states_);
  }

 private:
  struct Point {
    double shift;
    double excess;
  };

  [[nodiscard]] double angle_of(const Harmonic& term, double shift) const {
    const double lag = wrap_turns(ring_.omega * ring_.tau / kTwoPi) + shift * ring_.tau / kTwoPi;
    return kTwoPi * wrap_turns(term.shift - term.order * lag);
  }

  [[nodiscard]] Point point_at(double shift) const {
    double sum = 0;
    for (const Harmonic& term : f_.terms) sum += term.amplitude * std::sin(angle_of(term, shift));
    return {shift, shift - ring_.kappa * sum};
  }

  [[nodiscard]] SynchronousState state_at(double shift) const {
    double slope = 0;
    for (const Harmonic& term : f_.terms)
      slope += term.order * term.amplitude * std::cos(angle_of(term, shift));
    const double frequency =
        std::abs(ring_.omega + shift) < 1e-14 * reach_ ? 0 : ring_.omega + shift;
    const double rest = rest_angle(f_.terms.data(), f_.terms.size());
    const double branch = std::rint(lag_in_turns(frequency, ring_.tau, rest)) + 0.0;
    return {branch, kTwoPi * branch - frequency * ring_.tau, frequency, ring_.kappa * slope};
  }

  void search(const Point& low, const Point& high) {
    const double width = high.shift - low.shift;
    const double bend = curvature_ * width * width;
    const bool crosses = (low.excess < 0) != (high.excess < 0);
    const bool monotonic = std::abs(high.excess - low.excess) > bend;
    const bool clear = std::min(std::abs(low.excess), std::abs(high.excess)) > bend / 8;
    if (!crosses && (monotonic || clear)) return;
    const Point middle = point_at((low.shift + high.shift) / 2);
    if (width < 1e-15 * reach_) {
      if (crosses) states_.push_back(state_at(middle.shift));
      return;
    }
    search(low, middle);
    search(middle, high);
  }

  RingParameters ring_;
  const Coupling& f_;
  double reach_;
  double curvature_;
  std::vector<SynchronousState> states_;
};

RingParameters as_ring(RingParameters ring, const Coupling& sine) {
  ring.kappa *= sine.terms[0].amplitude;
  return ring;
}

}  // namespace

Coupling Coupling::of_series(std::vector<double> sines, std::vector<double> cosines) {
  const std::size_t count = std::max(sines.size(), cosines.size());
  sines.resize(count);
  cosines.resize(count);
  Coupling f{{}};
  for (std::size_t k = 0; k < count; ++k) {
    if (sines[k] == 0 && cosines[k] == 0) continue;
    f.terms.push_back({static_cast<double>(k + 1), std::hypot(sines[k], cosines[k]),
                       std::atan2(cosines[k] + 0.0, sines[k]) / kTwoPi});
  }
  return f;
}

double Coupling::bound(int derivative) const {
  double sum = 0;
  for (const Harmonic& term : terms) sum += term.amplitude * std::pow(term.order, derivative);
  return sum;
}

std::vector<SynchronousState> synchronous_states(const RingParameters& ring, const Coupling& f) {
  return f.is_sine() ? synchronous_states(as_ring(ring, f)) : RootSearch(ring, f).run();
}

std::optional<SynchronousState> strongest_state(const RingParameters& ring, const Coupling& f,
                                                std::optional<double> branch) {
  if (f.is_sine()) {
    const RingParameters plain = as_ring(ring, f);
    if (!branch) branch = strongest_branch(plain);
    const std::optional<double> angle = branch ? locked_angle(plain, *branch) : std::nullopt;
    if (!angle) return std::nullopt;
    return SynchronousState{*branch, *angle, plain.omega + plain.kappa * std::sin(*angle),
                            plain.kappa * std::cos(*angle)};
  }
  constexpr double kTie = 1 - 1e-12;
  std::optional<SynchronousState> best;
  for (const SynchronousState& state : synchronous_states(ring, f)) {
    const bool eligible = branch ? state.branch == *branch : state.frequency != 0;
    // Without coupling nothing is stable, but the one state still carries a pattern.
    if (eligible && (state.is_stable() || ring.kappa == 0) &&
        (!best || state.pull >= kTie * best->pull))
      best = state;
  }
  return best;
}

}  // namespace ringsweep
