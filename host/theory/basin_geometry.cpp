#include "host/theory/basin_geometry.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "ringsweep/results.hpp"

namespace ringsweep {
namespace {

double entropy_of(std::vector<std::int32_t>& labels) {
  std::sort(labels.begin(), labels.end());
  double entropy = 0;
  for (auto first = labels.begin(); first != labels.end();) {
    const auto end = std::upper_bound(first, labels.end(), *first);
    const double share = static_cast<double>(end - first) / static_cast<double>(labels.size());
    entropy -= share * std::log(share);
    first = end;
  }
  return entropy;
}

// Every distance is tried on the same points, those a `margin` from the edges. Otherwise the edges
// alone would bend the line.
double uncertain_share(const LabelGrid& grid, std::size_t distance, std::size_t margin) {
  double decided = 0;
  double uncertain = 0;
  for (std::size_t row = margin; row + margin < grid.rows; ++row) {
    for (std::size_t column = margin; column + margin < grid.columns; ++column) {
      const std::int32_t own = grid.at(row, column);
      if (own == kNoWinding) continue;
      const std::array others{grid.at(row - distance, column), grid.at(row + distance, column),
                              grid.at(row, column - distance), grid.at(row, column + distance)};
      const auto differs = [&](std::int32_t other) { return other != own && other != kNoWinding; };
      ++decided;
      if (std::any_of(others.begin(), others.end(), differs)) ++uncertain;
    }
  }
  return decided > 0 ? uncertain / decided : kNaN;
}

// By least squares on log f, or if `crowded` on log(-log(1 - f)), against log ε.
PowerLaw fit_power_law(std::span<const std::size_t> distances, std::span<const double> shares,
                       bool crowded) {
  const auto count = static_cast<double>(shares.size());
  const auto x = [&](std::size_t i) { return std::log(distances[i]); };
  const auto y = [&](std::size_t i) {
    return std::log(crowded ? -std::log1p(-shares[i]) : shares[i]);
  };
  double mean_x = 0;
  double mean_y = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    mean_x += x(i) / count;
    mean_y += y(i) / count;
  }
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    xx += (x(i) - mean_x) * (x(i) - mean_x);
    xy += (x(i) - mean_x) * (y(i) - mean_y);
    yy += (y(i) - mean_y) * (y(i) - mean_y);
  }
  const double slope = xy / xx;
  return {slope, std::sqrt(std::max(yy - slope * xy, 0.0) / (count - 2) / xx),
          std::exp(mean_y - slope * mean_x), crowded};
}

// Where many independent boundaries cross, a point is near several, and the share levels off
// although each is smooth. A plain line would take that for a fractal. So both laws are fitted, and
// the crowded one is kept if it is clearly nearer to the shares.
PowerLaw best_power_law(std::span<const std::size_t> distances, std::span<const double> shares) {
  const auto misfit = [&](const PowerLaw& law) {
    double sum = 0;
    for (std::size_t i = 0; i < shares.size(); ++i)
      sum += std::pow(std::log(law.at(static_cast<double>(distances[i])) / shares[i]), 2);
    return sum;
  };
  const PowerLaw plain = fit_power_law(distances, shares, false);
  const PowerLaw crowded = fit_power_law(distances, shares, true);
  PowerLaw best = misfit(crowded) < misfit(plain) / 2 ? crowded : plain;
  best.error = std::hypot(best.error, (crowded.exponent - plain.exponent) / 2);
  return best;
}

// The uncertain share that the same labels would have if they were shuffled.
double shuffled_share(const LabelGrid& grid) {
  std::map<std::int32_t, double> counts;
  for (const std::int32_t label : grid.labels) ++counts[label];
  counts.erase(kNoWinding);
  double total = 0;
  for (const auto& entry : counts) total += entry.second;
  double certain = 0;
  for (const auto& entry : counts) certain += std::pow(entry.second / total, 5);
  return 1 - certain;
}

// The power law holds while ε is small against the basins. Beyond that the share levels off, and
// since the phases are periodic it can even fall again.
std::size_t count_resolved(std::span<const std::size_t> distances, std::span<const double> shares,
                           double shuffled, double radians) {
  constexpr double kLargestShare = 0.6;
  constexpr double kOfShuffled = 0.75;
  constexpr double kLargestMove = std::numbers::pi / 2;
  std::size_t count = 0;
  while (count < shares.size() && shares[count] > 0 &&
         shares[count] <= std::min(kLargestShare, kOfShuffled * shuffled) &&
         static_cast<double>(distances[count]) * radians <= kLargestMove)
    ++count;
  return count;
}

}  // namespace

double PowerLaw::at(double distance) const {
  const double power = prefactor * std::pow(distance, exponent);
  return crowded ? -std::expm1(-power) : power;
}

Entropies basin_entropies(const LabelGrid& grid, std::size_t box) {
  double sum = 0;
  double boxes = 0;
  double mixed = 0;
  std::vector<std::int32_t> labels;
  for (std::size_t top = 0; top + box <= grid.rows; top += box) {
    for (std::size_t left = 0; left + box <= grid.columns; left += box) {
      labels.clear();
      for (std::size_t k = 0; k < box * box; ++k) {
        const std::int32_t label = grid.at(top + k / box, left + k % box);
        if (label != kNoWinding) labels.push_back(label);
      }
      if (labels.empty()) continue;
      sum += entropy_of(labels);
      ++boxes;
      if (labels.front() != labels.back()) ++mixed;
    }
  }
  return {boxes > 0 ? sum / boxes : kNaN, mixed > 0 ? sum / mixed : kNaN};
}

std::vector<std::size_t> uncertainty_distances(std::size_t shorter_side) {
  std::vector<std::size_t> distances{1, 2, 4};
  while (2 * distances.back() <= shorter_side / 32) distances.push_back(2 * distances.back());
  return distances;
}

Uncertainty uncertainty_of(const LabelGrid& grid, double radians) {
  const std::vector<std::size_t> distances =
      uncertainty_distances(std::min(grid.rows, grid.columns));
  Uncertainty found;
  for (const std::size_t distance : distances)
    found.shares.push_back(uncertain_share(grid, distance, distances.back()));
  // Undecided starts line the boundary, so a few of them hide much of it.
  constexpr double kMostHidden = 0.01;
  const auto undecided =
      static_cast<double>(std::count(grid.labels.begin(), grid.labels.end(), kNoWinding));
  constexpr std::size_t kFewestFitted = 3;
  const double shuffled = shuffled_share(grid);
  const std::size_t resolved = count_resolved(distances, found.shares, shuffled, radians);
  if (undecided > 0 && !(undecided <= kMostHidden * found.shares.front() *
                                          static_cast<double>(grid.labels.size()))) {
    found.status = FitStatus::undecided;
  } else if (found.shares.front() == 0) {
    found.status = FitStatus::no_boundary;
  } else if (resolved < kFewestFitted) {
    found.status = FitStatus::unresolved;
  } else {
    found.status = FitStatus::fitted;
    found.fitted = resolved;
    found.fit = best_power_law(distances, std::span(found.shares).first(resolved));
  }
  return found;
}

}  // namespace ringsweep
