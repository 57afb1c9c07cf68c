// The pattern that a cell stores, and the directions in which its starts leave that pattern.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/config/sweep_config.hpp"

namespace ringsweep {

class StoredPattern {
 public:
  // Cheap while consecutive cells share their pattern.
  void load(const SweepConfig& config, std::uint64_t cell);

  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  // Changes whenever they do.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] bool is_flat() const { return rises_[lowest_] == rises_[highest_]; }

  [[nodiscard]] double largest() const { return largest_; }  // in size

  // τ_j = τ - (p_{j+1} - p_j), unless the delays were given.
  [[nodiscard]] double delay(double tau, std::size_t j) const;
  [[nodiscard]] double shortest_delay(double tau) const { return delay(tau, highest_); }
  [[nodiscard]] double longest_delay(double tau) const { return delay(tau, lowest_); }
  [[nodiscard]] std::optional<double> mean_of_given_delays() const { return given_mean_; }

 private:
  void imply_from(std::span<const double> nominal, double factor);

  std::optional<std::array<double, 6>> loaded_;  // all that the pattern depends on
  std::vector<double> values_;
  std::vector<double> rises_;  // p_{j+1} - p_j
  std::vector<double> given_delays_;
  std::optional<double> given_mean_;
  std::uint64_t version_ = 0;
  double largest_ = 0;
  std::size_t lowest_ = 0;
  std::size_t highest_ = 0;
};

class PlaneDirections {
 public:
  // Cheap while consecutive cells share their size and seed.
  void load(const SweepConfig& config, std::uint64_t cell);

  [[nodiscard]] const std::vector<double>& u() const { return u_; }
  [[nodiscard]] const std::vector<double>& v() const { return v_; }
  // The number of θ_j that they change.
  [[nodiscard]] std::uint32_t moved_angles() const { return moved_angles_; }

 private:
  std::uint64_t seed_ = 0;
  std::uint32_t moved_angles_ = 0;
  std::vector<double> u_;
  std::vector<double> v_;
};

}  // namespace ringsweep
