// The screen and the chains, which Highway compiles once per instruction set like lanes.cpp.
#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <utility>

#include "kernels/cpu/lanes.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/screen_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/screening.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ringsweep::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// clang-format off
#include "kernels/cpu/pack-inl.hpp"
#include "kernels/cpu/pack_math-inl.hpp"
#include "kernels/cpu/lane_draws-inl.hpp"
#include "kernels/cpu/lane_starts-inl.hpp"
#include "kernels/cpu/screened_batch-inl.hpp"
#include "kernels/cpu/lane_chains-inl.hpp"
#include "kernels/cpu/lane_screen-inl.hpp"
// clang-format on

// Turns the times of entry into outcomes, and adds the rings with too deep a chain to `left`.
template <class Real>
void finish_group(const Group& group, std::uint32_t g, Labels& labels, std::vector<RingId>& left) {
  const Cell cell = group.cell;
  std::int32_t* const windings = labels.windings.data() + group.first_ring;
  double* const times = labels.times.data() + group.first_ring;
  const std::uint32_t count = group.count;
  if (std::count(times, times + count, kTooDeep<double>) > 0) {
    for (std::uint32_t offset = 0; offset < count; ++offset) {
      if (times[offset] == kTooDeep<double>) left.push_back({g, offset});
    }
  }
  for (std::uint32_t offset = 0; offset < count; ++offset) {
    const Outcome outcome =
        screened_outcome(cell, static_cast<Real>(times[offset]), windings[offset]);
    windings[offset] = outcome.winding;
    times[offset] = outcome.event_time;
  }
}

template <class Real>
std::vector<RingId> label_as(const Work& work, Scratch& scratch, Labels& labels,
                             std::vector<std::int32_t>& turns) {
  const ScreenPlan<Real> plan = plan_screens<Real>(work);
  labels.resize(work.ring_count() + kLanes<Real>);
  if (plan.most_looked_at > 0) {
    LaneScreen<Real> screen(work, plan, scratch, labels, turns);
    for (std::uint32_t g = 0; g < work.groups.size(); ++g) {
      if (plan.screens[g].count > 0) screen.add(g);
    }
    screen.finish();
  }
  std::vector<RingId> left;
  for (std::uint32_t g = 0; g < work.groups.size(); ++g) {
    if (plan.screens[g].count > 0) {
      finish_group<Real>(work.groups[g], g, labels, left);
    } else {
      for (std::uint32_t offset = 0; offset < work.groups[g].count; ++offset)
        left.push_back({g, offset});
    }
  }
  return left;
}

std::vector<RingId> label(const Work& work, Scratch& scratch, Labels& labels,
                          std::vector<std::int32_t>& turns) {
  return work.precision == Precision::float32 ? label_as<float>(work, scratch, labels, turns)
                                              : label_as<double>(work, scratch, labels, turns);
}

double scratch_bytes(std::uint32_t size, Precision precision) {
  return precision == Precision::float32 ? LaneScreen<float>::scratch_bytes(size)
                                         : LaneScreen<double>::scratch_bytes(size);
}

}  // namespace
}  // namespace ringsweep::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringsweep::cpu {

ScreenKernel screen_kernel(std::int64_t target) {
  return {RINGSWEEP_FOR_TARGET(target, label), RINGSWEEP_FOR_TARGET(target, scratch_bytes)};
}

}  // namespace ringsweep::cpu
#endif
