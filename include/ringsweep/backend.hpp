#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "ringsweep/results.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep {

// The size of batch that keeps a back end busy and within its memory.
struct BatchLimits {
  double oscillator_steps = 0;
  std::uint32_t ring_multiple = 1;  // batches are whole multiples of this, where they can be
  double oscillators_to_fill = 0;   // fewer leave hardware idle
  double host_bytes = 0;
  double device_bytes = 0;  // 0 without a device

  // However long its rings run, a batch may fill the hardware once.
  [[nodiscard]] double most_cost_per_ring(std::uint32_t size) const {
    return oscillator_steps / std::max<double>(ring_multiple, oscillators_to_fill / size);
  }
};

// The working memory of one worker, apart from its batch and results.
struct ScratchNeed {
  double host_bytes = 0;
  double device_bytes = 0;
};

// For measure_sines_per_second(): the best of several timings, each long enough to trust. `run`
// takes a number of rounds, and returns the sines that it computed.
template <class Run>
double best_rate(const Run& run) {
  constexpr double kLeastSeconds = 0.02;
  double best = 0;
  for (std::uint32_t rounds = 16, timings = 0; timings < 7;) {
    const auto start = std::chrono::steady_clock::now();
    const double count = run(rounds);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    if (seconds.count() < kLeastSeconds) {
      rounds *= 2;
    } else {
      best = std::max(best, count / seconds.count());
      ++timings;
    }
  }
  return best;
}

// Runs batches one after another and keeps its buffers between them. One thread at a time.
class Worker {
 public:
  virtual ~Worker() = default;
  virtual Results run(const Work& work) = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::string device() const = 0;

  // How many workers can usefully run at once, given this many CPU threads.
  [[nodiscard]] virtual unsigned worker_count(unsigned threads) const = 0;
  [[nodiscard]] virtual BatchLimits batch_limits() const = 0;

  // The least that a worker needs for rings of `size` with `slots` steps of history.
  [[nodiscard]] virtual ScratchNeed scratch_need(std::uint32_t size, double slots,
                                                 Precision precision) const = 0;
  [[nodiscard]] virtual ScratchNeed network_need(const NetworkShape& shape,
                                                 Precision precision) const = 0;
  // The device memory that scratch may take.
  [[nodiscard]] virtual double device_scratch_bytes() const { return 0; }

  [[nodiscard]] virtual std::unique_ptr<Worker> make_worker() const = 0;

  // Of the single-precision sine that the steps use, on one thread or one GPU, with nothing else.
  [[nodiscard]] virtual double measure_sines_per_second() const = 0;
};

}  // namespace ringsweep
