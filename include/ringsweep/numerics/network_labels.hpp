// The label of a locked network. On a cycle it is the ring's W. Elsewhere it is a few integers,
// packed into one so that all that counts and compares states serves every network.
#pragma once

#include <cstddef>

#include "ringsweep/network.hpp"
#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {

inline constexpr std::int32_t kFullOrder = 100;

struct Label {
  std::int32_t half_turns = 0;  // twice the branch; odd where neighbours are in antiphase
  std::int32_t winding_x = 0;   // on a torus, within half of its side
  std::int32_t winding_y = 0;
  std::int32_t detail = 0;  // pairs of vortices on a torus, vortices on a sheet, or r in percent
};

// The value in (-period/2, period/2] that differs from `value` by whole periods.
RINGSWEEP_PORTABLE std::int32_t centred_remainder(std::int64_t value, std::int32_t period) {
  const auto rest = static_cast<std::int32_t>((value % period + period) % period);
  return 2 * rest > period ? rest - period : rest;
}

RINGSWEEP_PORTABLE std::int32_t pack_label(const LabelCode& code, const Label& label) {
  return ((label.half_turns * code.columns + label.winding_x) * code.rows + label.winding_y) *
             code.details +
         label.detail;
}

// What half a turn more adds to a packed label.
RINGSWEEP_PORTABLE double branch_unit(const LabelCode& code) {
  return static_cast<double>(code.columns) * code.rows * code.details;
}

RINGSWEEP_PORTABLE Label unpack_label(const LabelCode& code, std::int32_t packed) {
  Label label;
  label.detail = static_cast<std::int32_t>((std::int64_t{packed} % code.details + code.details) %
                                           code.details);
  packed = (packed - label.detail) / code.details;
  label.winding_y = centred_remainder(packed, code.rows);
  packed = (packed - label.winding_y) / code.rows;
  label.winding_x = centred_remainder(packed, code.columns);
  label.half_turns = (packed - label.winding_x) / code.columns;
  return label;
}

// What a frequency gains over a delay, in turns from the angle to which f's lowest harmonic pulls.
RINGSWEEP_PORTABLE double lag_in_turns(double frequency, double delay, double rest_angle) {
  return frequency * delay / kTwoPi + rest_angle;
}

// Symmetry can hold an edge at exactly half a turn from there, where rounding would then decide its
// count of turns. So the cut is moved aside, by no simple fraction.
inline constexpr double kAside = 0.00618;

RINGSWEEP_PORTABLE double rest_angle(const Harmonic* terms, std::size_t count) {
  return (terms[count - 1].order > 1 ? kAside : 0) - terms[0].shift / terms[0].order;
}

// Where edges go both ways, a locked state's turns are counted about this lag, so that its mirror
// image gets the opposite twist.
RINGSWEEP_PORTABLE double two_way_lag(double lag) { return std::rint(2 * lag) / 2 + kAside; }

// With vortices, the lines of a torus differ in their winding, and their mean counts. A half goes
// towards 0.
RINGSWEEP_PORTABLE std::int32_t mean_winding(double total, std::uint32_t lines,
                                             std::uint32_t length) {
  const double mean = total / lines;
  const double near_zero = mean - length * std::rint(mean / length);
  const double whole = std::ceil(std::fabs(near_zero) - 0.5);
  return centred_remainder(static_cast<std::int64_t>(near_zero < 0 ? -whole : whole),
                           static_cast<std::int32_t>(length));
}

}  // namespace ringsweep
