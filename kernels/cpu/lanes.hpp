#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/cpu/scratch.hpp"
#include "ringsweep/numerics/start.hpp"
#include "ringsweep/results.hpp"

namespace ringsweep::cpu {

struct NetworkKernel {
  // Like LaneKernel's, and fills the details too.
  void (*integrate)(const Work& work, std::span<const RingId> rings, Scratch& scratch,
                    Results& results);
  double (*scratch_bytes)(const NetworkShape& shape, Precision precision);
};

// For one of Highway's targets, or else without SIMD.
NetworkKernel network_kernel(std::int64_t target);

// The integrator, compiled for one instruction set.
struct LaneKernel {
  std::string name;
  // Fills the outcomes, phases, turns and crossings of `results`, which must have their final
  // sizes. Neighbours in `rings` share a vector.
  void (*integrate)(const Work& work, std::vector<RingId> rings, Scratch& scratch,
                    Results& results);
  double (*scratch_bytes)(std::uint32_t size, double slots, Precision precision);
  // Returns how many sines that was.
  double (*only_sines)(std::uint32_t rounds);
  NetworkKernel network{};
};

// Those that this processor can run, fastest first.
std::vector<LaneKernel> supported_kernels();

}  // namespace ringsweep::cpu
