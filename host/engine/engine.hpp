// A configuration made ready to run on this machine.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "host/cluster/crew.hpp"
#include "host/sweep/sweep.hpp"
#include "ringsweep/run.hpp"

namespace ringsweep {

// Also settles a recognition's precision. `check` may refuse the sweep, and for a large one sees a
// sample of the cells first.
Survey survey_sweep(SweepConfig& config, unsigned threads,
                    const std::function<void(const Survey&)>& check);

class Engine {
 public:
  using Check = std::function<void(const Survey&, const Backend&)>;

  // A recognition's features must have been computed.
  Engine(SweepConfig& config, const HardwareOptions& options, const MachineShare& machine,
         std::FILE* log, const Check& check);

  [[nodiscard]] const Sweep& sweep() const { return *sweep_; }
  // As "cpu (avx2, 4 threads)".
  [[nodiscard]] std::string hardware_text() const;

 private:
  std::unique_ptr<Backend> cpu_;
  std::vector<std::unique_ptr<Backend>> gpus_;
  Survey survey_;
  std::optional<Sweep> sweep_;
};

}  // namespace ringsweep
