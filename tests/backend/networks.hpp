// Networks from a configuration, and a second solver for them.
#pragma once

#include <string>
#include <vector>

#include "host/sweep/batches.hpp"

namespace ringsweep::test {

class NetworkSweep {
 public:
  explicit NetworkSweep(const std::string& toml) : config(read_config({"test", toml, {}, {}})) {}

  // These samples of every cell, with their outcomes.
  [[nodiscard]] Work work(std::uint64_t first_sample, std::uint32_t count) const;
  [[nodiscard]] Work work() const {
    return work(0, static_cast<std::uint32_t>(config.start.samples));
  }

  SweepConfig config;
};

// Unwrapped phases of one instance without noise, as [step][oscillator]: Heun's method in the fixed
// frame, with straight lines between its steps. It takes only the instance's numbers from the work.
class NetworkOracle {
 public:
  static constexpr double kStep = 1.0 / 512;

  NetworkOracle(const Work& work, const Group& group, std::uint32_t offset);

  [[nodiscard]] double phase(std::uint32_t j, double time) const;
  // With the pattern at the reference's frequency.
  [[nodiscard]] double order(double time) const;
  // θ of the edge that is `rank`-th among the inputs of oscillator j.
  [[nodiscard]] double angle(std::uint32_t j, std::size_t rank, double time) const;

 private:
  struct Input {
    std::uint32_t source;
    double weight;
    double delay;
  };
  struct Oscillator {
    double omega;
    double kappa;
    double history_frequency;
    double pattern_phase;
    std::vector<Input> inputs;
  };

  [[nodiscard]] std::vector<double> slopes(double time) const;

  std::vector<Oscillator> oscillators_;
  std::vector<Harmonic> terms_;
  std::vector<std::vector<double>> past_;
};

}  // namespace ringsweep::test
