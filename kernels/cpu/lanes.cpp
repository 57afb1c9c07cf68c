// Highway compiles this file once per instruction set. The -inl files are its body: they are
// included inside the target's namespace, so all that they need is included here first.
#include "kernels/cpu/lanes.hpp"

#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include "kernels/cpu/targets.hpp"
#include "ringsweep/numerics/crossings.hpp"
#include "ringsweep/numerics/curved_history.hpp"
#include "ringsweep/numerics/delay_line.hpp"
#include "ringsweep/numerics/passage.hpp"
#include "ringsweep/numerics/score.hpp"
#include "ringsweep/numerics/settling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/lanes.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ringsweep::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// clang-format off
#include "kernels/cpu/pack-inl.hpp"
#include "kernels/cpu/team_of_one-inl.hpp"
#include "kernels/cpu/lane_wiring-inl.hpp"
#include "kernels/cpu/lane_bends-inl.hpp"
#include "kernels/cpu/lane_lines-inl.hpp"
#include "kernels/cpu/lane_rings-inl.hpp"
#include "kernels/cpu/lane_window-inl.hpp"
#include "kernels/cpu/settle-inl.hpp"
#include "kernels/cpu/evolve-inl.hpp"
// clang-format on

void evolve_rings(const Work& work, std::span<const RingId> rings, Scratch& scratch,
                  Results& results) {
  if (work.precision == Precision::float32) {
    evolve<float>(work.view(), rings, scratch, results);
  } else {
    evolve<double>(work.view(), rings, scratch, results);
  }
}

void settle_rings(const Work& work, std::vector<RingId> rings, Scratch& scratch, Labels& labels,
                  std::vector<std::int32_t>& turns) {
  if (work.precision == Precision::float32) {
    settle<float>(work.view(), std::move(rings), scratch, labels, turns);
  } else {
    settle<double>(work.view(), std::move(rings), scratch, labels, turns);
  }
}

double scratch_bytes(std::uint32_t size, double slots, Precision precision) {
  return precision == Precision::float32 ? LaneRings<float>::scratch_bytes(size, slots)
                                         : LaneRings<double>::scratch_bytes(size, slots);
}

// Each with the wrap that it needs, over enough values to keep the pipelines full.
double only_sines(std::uint32_t rounds) {
  std::array<Row<float>, 64> values;
  for (std::size_t k = 0; k < values.size(); ++k)
    Pack<float>(0.01 * static_cast<double>(k + 1)).store(values[k]);
  for (std::uint32_t round = 0; round < rounds; ++round) {
    for (Row<float>& value : values) sine(wrap(Pack<float>(value))).store(value);
    asm volatile("" : : "r"(values.data()) : "memory");  // or they would be left out
  }
  return static_cast<double>(rounds) * values.size() * kLanes<float>;
}

}  // namespace
}  // namespace ringsweep::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringsweep::cpu {

std::vector<LaneKernel> supported_kernels() {
  std::vector<LaneKernel> kernels;
  const auto offer = [&](std::int64_t target, const char* name) {
    const LaneKernel kernel{name,
                            RINGSWEEP_FOR_TARGET(target, evolve_rings),
                            RINGSWEEP_FOR_TARGET(target, settle_rings),
                            RINGSWEEP_FOR_TARGET(target, scratch_bytes),
                            RINGSWEEP_FOR_TARGET(target, only_sines),
                            network_kernel(target),
                            screen_kernel(target)};
    if (kernel.evolve != nullptr && (target == 0 || (hwy::SupportedTargets() & target) != 0))
      kernels.push_back(kernel);
  };
  offer(HWY_AVX3, "avx512");
  offer(HWY_AVX2, "avx2");
  offer(HWY_SSE4, "sse4");
  offer(HWY_NEON, "neon");
  offer(0, "plain");
  return kernels;
}

}  // namespace ringsweep::cpu
#endif
