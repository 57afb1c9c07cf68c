// Fits a sweep to the machine: how many workers, how large their batches, and how much memory.
#pragma once

#include "host/sweep/survey.hpp"
#include "ringsweep/backend.hpp"

namespace ringsweep {

struct Resources {
  unsigned threads = 1;  // of the host, for the result's tables
  unsigned workers = 1;
  unsigned audit_workers = 1;
  BatchLimits limits;
  double host_bytes = 0;    // at most
  double device_bytes = 0;  // at least
};

struct Backends {
  // The CPU, or the GPUs. Batches are planned for the first, which has the least memory.
  std::vector<const Backend*> devices;
  const Backend& audit;  // on the CPU

  [[nodiscard]] const Backend& sweep() const { return *devices.front(); }
};

// Uses fewer threads where memory is short. Throws BadInput if even one does not fit.
Resources plan_resources(const SweepConfig& config, const Survey& survey, const Backends& backends,
                         unsigned threads, double memory_bytes);

}  // namespace ringsweep
