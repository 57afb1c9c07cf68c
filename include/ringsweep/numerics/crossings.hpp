// The times at which one oscillator first reaches each level crossing_phase + 2πk. Only first
// passages count, because a phase with κ > |ω| can wander back and forth over a level.
#pragma once

#include "ringsweep/numerics/delay_line.hpp"

namespace ringsweep {

// No oscillator crosses more often, since its slope lies within ω ± κ, or a network's reach.
RINGSWEEP_PORTABLE double most_crossings(const Cell& cell) {
  const double fastest = std::fabs(cell.omega) + larger(cell.kappa, cell.network.reach);
  return std::floor(fastest * cell.end_time / kTwoPi) + 1;
}

class CrossingRecorder {
 public:
  CrossingRecorder() = default;
  RINGSWEEP_PORTABLE CrossingRecorder(const Cell& cell, double start_phase, double* times,
                                      std::uint32_t capacity)
      : position_(start_phase - cell.crossing_phase),
        above_(std::floor(position_) + 1),
        below_(std::ceil(position_) - 1),
        next_(times),
        end_(times + capacity) {
    for (double* time = next_; time != end_; ++time) *time = NAN;
  }

  // Takes step n of the oscillator. The whole step is searched, so that where the run ends changes
  // no bit of an earlier crossing.
  RINGSWEEP_PORTABLE void record(const Cell& cell, std::int32_t n, double rise, double start_pull,
                                 double end_pull) {
    const Path path{
        position_, cell.omega * cell.step / kTwoPi, coupling_gain(cell), n, rise, start_pull,
        end_pull};
    const double last = path.at(1);
    while (above_ <= last && keep(cell, (n + path.passage(above_, 1)) * cell.step)) ++above_;
    while (below_ >= last && keep(cell, (n + path.passage(below_, -1)) * cell.step)) --below_;
    position_ += rise;
  }

 private:
  // The phase of the fixed frame within one step.
  struct Path {
    double start;
    double frame_rise;
    double gain;
    std::int32_t n;
    double rise;
    double start_pull;
    double end_pull;

    [[nodiscard]] RINGSWEEP_PORTABLE double at(double s) const {
      const HermiteWeights<double> w = hermite_weights<double>(s, gain);
      return start + frame_rise * (n + s) + w.rise * rise + w.start_pull * start_pull +
             w.end_pull * end_pull;
    }

    [[nodiscard]] RINGSWEEP_PORTABLE double passage(double level, double direction) const {
      // Relative, since with weak coupling one step can be far longer than the whole run.
      constexpr double kResolution = 1e-13;
      constexpr double kSmallest = 1e-200;
      double before = 0;
      double after = 1;
      while (after - before > kResolution * after + kSmallest) {
        const double middle = (before + after) / 2;
        (direction * (at(middle) - level) < 0 ? before : after) = middle;
      }
      return after;
    }
  };

  RINGSWEEP_PORTABLE bool keep(const Cell& cell, double time) {
    if (time > cell.end_time || next_ == end_) return false;
    *next_++ = time;
    return true;
  }

  double position_ = 0;  // unwrapped turns of the rotating frame, from the level
  double above_ = 0;     // the nearest levels not yet reached
  double below_ = 0;
  double* next_ = nullptr;
  double* end_ = nullptr;
};

}  // namespace ringsweep
