#include "host/sweep/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/theory/encoding.hpp"
#include "ringsweep/numerics/random.hpp"

namespace ringsweep {
namespace {

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<double> given_direction(const Direction& direction, std::size_t size) {
  std::vector<double> values = direction.values;
  values.resize(size);
  if (direction.site) values[*direction.site] = 1;
  return values;
}

// A unit vector at right angles to `other`, which may be zero.
std::vector<double> random_direction(std::uint64_t seed, std::uint64_t which,
                                     const std::vector<double>& other) {
  std::vector<double> values(other.size());
  for (std::uint32_t j = 0; j < values.size(); ++j) {
    values[j] = draw(seed, Stream::plane_direction, which, j).normal(j);
  }
  if (const double square = dot(other, other); square > 0) {
    const double along = dot(values, other) / square;
    for (std::size_t j = 0; j < values.size(); ++j) values[j] -= along * other[j];
  }
  const double length = std::sqrt(dot(values, values));
  for (double& value : values) value /= length;
  return values;
}

}  // namespace

void StoredPattern::load(const SweepConfig& config, std::uint64_t cell) {
  const PatternSource& source = config.pattern;
  const std::uint64_t row = source.place.index_in(cell);
  const double size = config[Parameter::size].in(cell);
  const double seed = config[Parameter::pattern_seed].in_or(cell, 0);
  const double scale = config[source.kind == PatternKind::templates ? Parameter::scale
                              : source.kind == PatternKind::delays  ? Parameter::delay_factor
                                                                    : Parameter::pattern_scale]
                           .in_or(cell, 1);
  const double fill = config[Parameter::pattern_fill].in_or(cell, 0);
  const std::array wanted{static_cast<double>(row),
                          size,
                          seed,
                          scale,
                          fill,
                          config[Parameter::max_frequency].in_or(cell, 0)};
  if (loaded_ == wanted) return;
  loaded_ = wanted;
  ++version_;

  values_.assign(static_cast<std::size_t>(size), fill);
  Draw bits{};
  switch (source.kind) {
    case PatternKind::none: break;
    case PatternKind::rows:
    case PatternKind::first:
      std::copy_n(source.rows.row(row).begin(), source.rows.columns, values_.begin());
      break;
    case PatternKind::random:
      for (std::uint32_t j = 0; j < values_.size(); ++j) {
        if (j % kSitesPerDraw == 0)
          bits = draw(static_cast<std::uint64_t>(seed), Stream::pattern, row, j);
        values_[j] = scale * (0.5 + bits.centred(j));
      }
      break;
    case PatternKind::delays: imply_from(source.rows.row(row), scale); break;
    case PatternKind::templates: {
      const std::span<const double> features = config.features_in(cell).templates.row(row);
      std::transform(features.begin(), features.end(), values_.begin(),
                     [&](double x) { return scale * x; });
      break;
    }
  }

  rises_.resize(values_.size());
  largest_ = 0;
  for (std::size_t j = 0; j < values_.size(); ++j) {
    rises_[j] = given_mean_ ? *given_mean_ - given_delays_[j]
                            : values_[j + 1 == values_.size() ? 0 : j + 1] - values_[j];
    largest_ = std::max(largest_, std::abs(values_[j]));
  }
  const auto [lowest, highest] = std::minmax_element(rises_.begin(), rises_.end());
  lowest_ = static_cast<std::size_t>(lowest - rises_.begin());
  highest_ = static_cast<std::size_t>(highest - rises_.begin());
}

void StoredPattern::imply_from(std::span<const double> nominal, double factor) {
  std::vector<double>& delays = given_delays_;
  delays.assign(nominal.begin(), nominal.end());
  for (double& delay : delays) delay *= factor;
  // Summed as differences, so that equal delays have exactly their own mean.
  double excess = 0;
  for (const double delay : delays) excess += delay - delays.front();
  given_mean_ = delays.front() + excess / static_cast<double>(delays.size());
  for (std::size_t j = 1; j < delays.size(); ++j) {
    values_[j] = values_[j - 1] + (*given_mean_ - delays[j - 1]);
  }
}

double StoredPattern::delay(double tau, std::size_t j) const {
  if (given_mean_) return given_delays_[j];
  const double delay = tau - rises_[j];
  return has_room(tau, rises_[j], largest_) ? std::max(delay, 0.0) : delay;
}

void PlaneDirections::load(const SweepConfig& config, std::uint64_t cell) {
  const auto size = static_cast<std::size_t>(config[Parameter::size].in(cell));
  const auto seed = static_cast<std::uint64_t>(config[Parameter::seed].in_or(cell, 0));
  if (u_.size() == size && seed_ == seed) return;
  seed_ = seed;
  u_ = given_direction(config.start.u, size);
  v_ = given_direction(config.start.v, size);
  if (config.start.u.is_random()) u_ = random_direction(seed, 0, v_);
  if (config.start.v.is_random()) v_ = random_direction(seed, 1, u_);
  const auto moves = [&](std::size_t j) { return u_[j % size] != 0 || v_[j % size] != 0; };
  moved_angles_ = 0;
  for (std::size_t j = 0; j < size; ++j) moved_angles_ += moves(j) || moves(j + 1) ? 1 : 0;
}

}  // namespace ringsweep
