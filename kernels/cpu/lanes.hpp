#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/cpu/labels.hpp"
#include "kernels/cpu/scratch.hpp"
#include "ringsweep/numerics/start.hpp"
#include "ringsweep/results.hpp"

namespace ringsweep::cpu {

struct NetworkKernel {
  // Like LaneKernel::evolve, for either task, and fills the details too.
  void (*integrate)(const Work& work, std::span<const RingId> rings, Scratch& scratch,
                    Results& results);
  double (*scratch_bytes)(const NetworkShape& shape, Precision precision);
};

struct ScreenKernel {
  // Sizes `labels`, and labels the rings of the groups that have chains. Fills their `turns` too,
  // if they are kept. Returns the rings that must be integrated whole, in order.
  std::vector<RingId> (*label)(const Work& work, Scratch& scratch, Labels& labels,
                               std::vector<std::int32_t>& turns);
  double (*scratch_bytes)(std::uint32_t size, Precision precision);
};

// For one of Highway's targets, or else without SIMD.
NetworkKernel network_kernel(std::int64_t target);
ScreenKernel screen_kernel(std::int64_t target);

// The integrator, compiled for one instruction set.
struct LaneKernel {
  std::string name;
  // Fills the outcomes, phases and crossings of `results`, which must have their final sizes.
  // Neighbours in `rings` share a vector.
  void (*evolve)(const Work& work, std::span<const RingId> rings, Scratch& scratch,
                 Results& results);
  // Likewise for the labels and turns of `rings`.
  void (*settle)(const Work& work, std::vector<RingId> rings, Scratch& scratch, Labels& labels,
                 std::vector<std::int32_t>& turns);
  double (*scratch_bytes)(std::uint32_t size, double slots, Precision precision);
  // Returns how many sines that was.
  double (*only_sines)(std::uint32_t rounds);
  NetworkKernel network{};
  ScreenKernel screen{};
};

// Those that this processor can run, fastest first.
std::vector<LaneKernel> supported_kernels();

}  // namespace ringsweep::cpu
