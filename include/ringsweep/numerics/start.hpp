// What makes one ring of a group differ from the next: its start phases and its own delays.
#pragma once

#include "ringsweep/numerics/random.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep {

// A ring, as its group and its place in that group.
struct RingId {
  std::uint32_t group;
  std::uint32_t offset;
};

RINGSWEEP_PORTABLE RingId locate_ring(const WorkView& work, std::uint32_t ring) {
  std::uint32_t low = 0;
  std::uint32_t high = work.group_count;
  while (high - low > 1) {
    const std::uint32_t middle = (low + high) / 2;
    (work.groups[middle].first_ring <= ring ? low : high) = middle;
  }
  return {low, ring - work.groups[low].first_ring};
}

// The oscillator that j listens to.
RINGSWEEP_PORTABLE std::uint32_t next_site(const WorkView& work, std::uint32_t j) {
  return j + 1 == work.size ? 0 : j + 1;
}

RINGSWEEP_PORTABLE std::uint32_t outcome_index(const Group& group, std::uint32_t per_ring,
                                               std::uint32_t time_index, std::uint32_t offset) {
  return group.first_ring * per_ring + time_index * group.count + offset;
}

// The random bits that start_phase() needs for `site` and the others of its draw.
RINGSWEEP_PORTABLE Draw start_draw(const WorkView& work, const Group& group, std::uint32_t offset,
                                   std::uint32_t site) {
  if (work.start != StartKind::uniform && work.start != StartKind::noise) return {};
  const Stream stream =
      work.start == StartKind::uniform ? Stream::uniform_start : Stream::noise_start;
  return draw(group.cell.seed, stream, group.first_sample + offset, site);
}

RINGSWEEP_PORTABLE double nudge_turns(const Nudge& nudge, std::uint32_t site) {
  const std::uint32_t bits = draw(0, Stream::audit_nudge, nudge.pattern / 2, site).word(site);
  return (((bits ^ nudge.pattern) & 1U) != 0 ? nudge.radians : -nudge.radians) / kTwoPi;
}

RINGSWEEP_PORTABLE const double* given_row(const WorkView& work, const Group& group,
                                           std::uint32_t offset) {
  return work.given + group.first_given + std::size_t{offset} * work.history_length * work.size;
}

// φ_j in turns, not yet wrapped, of a query that departs from the pattern by `amount`.
RINGSWEEP_PORTABLE double query_phase(const Cell& cell, const Site& site, double amount) {
  return cell.start_gain * amount - site.pattern_phase;
}

RINGSWEEP_PORTABLE double plane_phase(const Cell& cell, const Site& site, double a, double b) {
  return query_phase(cell, site, a * site.u + b * site.v);
}

// φ_j in turns.
RINGSWEEP_PORTABLE double start_phase(const WorkView& work, const Group& group,
                                      std::uint32_t offset, std::uint32_t j, const Draw& bits) {
  const Site& site = work.sites[group.first_site + j];
  const Cell& cell = group.cell;
  double phase = 0;
  switch (work.start) {
    case StartKind::uniform: phase = bits.centred(j); break;
    case StartKind::noise: phase = query_phase(cell, site, bits.normal(j)); break;
    case StartKind::site: phase = query_phase(cell, site, j == cell.site ? 1 : 0); break;
    case StartKind::ray:
      phase = query_phase(cell, site, j == cell.site ? work.given[group.first_given + offset] : 0);
      break;
    case StartKind::plane: {
      const std::uint64_t sample = group.first_sample + offset;
      const double a = work.plane_a[sample / work.plane_b_count];
      const double b = work.plane_b[sample % work.plane_b_count];
      phase = plane_phase(cell, site, a, b);
      break;
    }
    case StartKind::phases:
    case StartKind::queries:
    case StartKind::history:
      phase = cell.start_gain *
              given_row(work, group, offset)[(work.history_length - 1) * work.size + j];
      break;
  }
  if (group.nudge.radians != 0 && group.nudge.step == 0) phase += nudge_turns(group.nudge, j);
  return wrap_turns(phase);
}

// `centred` is uniform on (-½, ½).
RINGSWEEP_PORTABLE double spread_delay(const Cell& cell, double nominal, float centred) {
  return nominal + 2 * cell.delay_spread * centred;
}

// τ_j, with this ring's own share of the spread.
RINGSWEEP_PORTABLE double ring_delay(const WorkView& work, const Group& group, std::uint32_t offset,
                                     std::uint32_t j) {
  const double nominal = work.sites[group.first_site + j].delay;
  const Cell& cell = group.cell;
  if (cell.delay_spread == 0) return nominal;
  const Draw bits = draw(cell.seed, Stream::delay_spread, group.first_sample + offset, j);
  return spread_delay(cell, nominal, bits.centred(j));
}

}  // namespace ringsweep
