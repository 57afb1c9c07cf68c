// The numbers of one instance of a network: its delays, its oscillators' ω and κ, and its noise.
#pragma once

#include "ringsweep/numerics/start.hpp"
#include "ringsweep/numerics/time_grid.hpp"

namespace ringsweep {

// The steps that are kept: as far back as the longest delay reaches from the start of a step, and
// that step itself.
RINGSWEEP_PORTABLE std::int32_t network_slots(const Cell& cell) {
  // The delays of single edges are summed in another order than the cell's longest.
  constexpr double kRounding = 1e-6;
  const double longest = in_steps(cell.longest_delay + cell.delay_spread, cell.step);
  return static_cast<std::int32_t>(longest + kRounding) + 2;
}

// Whether a step follows an oscillator whose ω is this far from the cell's. Its coupling turns at
// that distance Δ and shifts frequencies by about pull²/Δ, of which the method loses a share
// (hΔ)⁴. So hΔ may grow with the fourth root of Δ, while it stays well under a turn.
RINGSWEEP_PORTABLE bool follows(const NetworkCell& cell, double step, double detuning) {
  constexpr double kAtThePull = 0.3;
  constexpr double kLargest = 2;
  const double angle = step * cell.sharpness * std::fabs(detuning);
  const double ratio = angle / kAtThePull;
  return angle <= kLargest && ratio * ratio * ratio * ratio * cell.pull <= std::fabs(detuning);
}

// Of edge number `e`, with this instance's share of the spread.
RINGSWEEP_PORTABLE double edge_delay(const WorkView& work, const NetworkView& network,
                                     const Group& group, std::uint32_t offset,
                                     std::uint32_t listener, std::uint32_t e) {
  const Cell& cell = group.cell;
  const Edge& edge = network.edges[e];
  const Site* sites = work.sites + group.first_site;
  const double rise = sites[edge.source].delay - sites[listener].delay;
  double delay = cell.network.common_delay + cell.network.delay_factor * edge.delay - rise;
  if (cell.delay_spread != 0) {
    const Draw bits = draw(cell.seed, Stream::delay_spread, group.first_sample + offset, e);
    delay = spread_delay(cell, delay, bits.centred(e));
  }
  return smaller(larger(delay, 0.0), cell.longest_delay + cell.delay_spread);
}

// How far oscillator j lies from the cell's value.
RINGSWEEP_PORTABLE double deviation(const Variation& variation, double width, Stream stream,
                                    std::uint64_t seed, std::uint64_t sample, std::uint32_t j) {
  if (variation.law == Law::same) return 0;
  if (variation.law == Law::given) return variation.deviations[j];
  const Draw bits = draw(seed, stream, sample, j);
  if (variation.law == Law::normal) return width * bits.normal(j);
  const double centred = bits.centred(j);
  if (variation.law == Law::uniform) return 2 * width * centred;
  const double tangent = unfused::sine_polynomial(centred / 2) /
                         unfused::sine_polynomial(0.25 - std::fabs(centred) / 2);
  return width * smaller(larger(tangent, -variation.cutoff), variation.cutoff);
}

RINGSWEEP_PORTABLE double detuning_of(const NetworkView& network, const Cell& cell,
                                      std::uint64_t sample, std::uint32_t j) {
  return deviation(network.omega, cell.network.omega_width, Stream::natural_frequency, cell.seed,
                   sample, j);
}

RINGSWEEP_PORTABLE double kappa_of(const NetworkView& network, const Cell& cell,
                                   std::uint64_t sample, std::uint32_t j) {
  return cell.kappa + deviation(network.kappa, cell.network.kappa_width, Stream::coupling_strength,
                                cell.seed, sample, j);
}

// The draw that holds `site` in one interval of the noise. Part 0 is the interval's increment, and
// the others refine the path within it. Its top bit keeps the counter apart from every Stream.
RINGSWEEP_PORTABLE Draw noise_draw(std::uint64_t seed, std::uint64_t sample, std::uint32_t interval,
                                   std::uint32_t part, std::uint32_t site) {
  return philox<Draw>(
      {site / kSitesPerDraw + part * (kMaxRingSize / kSitesPerDraw), 0x80000000U | interval,
       static_cast<std::uint32_t>(sample), static_cast<std::uint32_t>(sample >> 32)},
      seed);
}

// The integrator follows the noise as straight lines between the ends of its intervals. What the
// Brownian path adds to that is a sum of normal numbers, by Lévy's construction.
class BridgeTerms {
 public:
  // `moment` counts the noise's intervals.
  RINGSWEEP_PORTABLE BridgeTerms(const NetworkCell& cell, Moment moment)
      : moment_(moment), height_(cell.noise * std::sqrt(cell.sweep_step) / kTwoPi) {}

  [[nodiscard]] RINGSWEEP_PORTABLE bool has_more() const {
    return height_ > 0 && part_ < kParts && moment_.fraction > 0 && moment_.fraction < 1;
  }
  // In turns.
  [[nodiscard]] RINGSWEEP_PORTABLE double weight() const {
    return height_ * smaller(moment_.fraction, 1 - moment_.fraction);
  }
  [[nodiscard]] RINGSWEEP_PORTABLE Draw draw(std::uint64_t seed, std::uint64_t sample,
                                             std::uint32_t site) const {
    return noise_draw(seed, sample, moment_.step, part_, site);
  }
  RINGSWEEP_PORTABLE void advance() {
    const bool later = moment_.fraction >= 0.5;
    moment_.fraction = 2 * moment_.fraction - (later ? 1 : 0);
    part_ = 2 * part_ + (later ? 1 : 0);
    height_ *= 0.70710678118654752440;
  }

 private:
  static constexpr std::uint32_t kParts = 1U << 18;

  Moment moment_;
  double height_;
  std::uint32_t part_ = 1;
};

}  // namespace ringsweep
