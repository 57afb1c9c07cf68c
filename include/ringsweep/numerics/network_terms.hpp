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

// What serves every instance of a batch.
inline NetworkShape network_shape(const Work& work) {
  NetworkShape shape{work.size, work.network.edge_count, 0, work.crossing_capacity > 0};
  for (const Group& group : work.groups)
    shape.slots = larger(shape.slots, network_slots(group.cell));
  return shape;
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

// The integrator follows the noise as straight lines between the ends of its intervals. This is
// what the Brownian path adds to that at `time`, in turns, by Lévy's construction.
RINGSWEEP_PORTABLE double noise_bridge(const Cell& cell, std::uint64_t sample, std::uint32_t j,
                                       double time) {
  constexpr std::uint32_t kParts = 1U << 18;
  const Moment moment = moment_of(time, cell.network.noise_step);
  double height = cell.network.noise * std::sqrt(cell.network.noise_step) / kTwoPi;
  double along = moment.fraction;
  double sum = 0;
  for (std::uint32_t part = 1; part < kParts && along > 0 && along < 1;) {
    const bool later = along >= 0.5;
    sum += height * smaller(along, 1 - along) *
           noise_draw(cell.seed, sample, moment.step, part, j).normal(j);
    along = 2 * along - (later ? 1 : 0);
    part = 2 * part + (later ? 1 : 0);
    height *= 0.70710678118654752440;
  }
  return sum;
}

}  // namespace ringsweep
