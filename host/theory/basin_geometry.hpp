// Measures of the basins on a plane of starts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/theory/intervals.hpp"

namespace ringsweep {

// Row after row. kNoWinding marks an undecided start, which belongs to no basin and is left out.
struct LabelGrid {
  std::span<const std::int32_t> labels;
  std::size_t rows;
  std::size_t columns;

  [[nodiscard]] std::int32_t at(std::size_t row, std::size_t column) const {
    return labels[row * columns + column];
  }
};

// After Daza, Wagemakers, Georgeot, Guéry-Odelin and Sanjuán (2016), in natural logarithms.
struct Entropies {
  double basin = kNaN;     // the mean over all boxes
  double boundary = kNaN;  // the mean over those with several labels
};

// The boxes are `box` points wide and do not overlap. Points left over at the far edges are unused.
Entropies basin_entropies(const LabelGrid& grid, std::size_t box);

// c·ε^α, or where boundaries are crowded, 1 - exp(-c·ε^α).
struct PowerLaw {
  double exponent = kNaN;
  double error = kNaN;  // of the fit, and of the choice between the two laws
  double prefactor = kNaN;
  bool crowded = false;

  [[nodiscard]] double at(double distance) const;
};

// Why there is an exponent, or none. Results store these numbers.
enum class FitStatus : std::uint8_t { fitted, no_boundary, unresolved, undecided, not_run };

// After Grebogi, McDonald, Ott and Yorke (1983): the share of points whose label changes in a move
// by ε along either axis.
struct Uncertainty {
  std::vector<double> shares;  // for each distance
  PowerLaw fit;
  std::size_t fitted = 0;  // the distances that the fit rests on, from the shortest
  FitStatus status = FitStatus::not_run;
};

inline constexpr std::size_t kFewestPointsForUncertainty = 16;

// In points: 1, 2, 4 and so on, while they stay small against the grid's shorter side.
std::vector<std::size_t> uncertainty_distances(std::size_t shorter_side);
// `radians` is the most that a difference of two phases changes from one point to the next.
Uncertainty uncertainty_of(const LabelGrid& grid, double radians);

}  // namespace ringsweep
