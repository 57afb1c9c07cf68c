// The kernel for networks, which Highway compiles once per instruction set like lanes.cpp. The
// lanes of a vector are instances of one cell, so that they share every edge.
#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>

#include "kernels/cpu/lanes.hpp"
#include "kernels/cpu/targets.hpp"
#include "ringsweep/numerics/crossings.hpp"
#include "ringsweep/numerics/curved_history.hpp"
#include "ringsweep/numerics/network_labels.hpp"
#include "ringsweep/numerics/passage.hpp"
#include "ringsweep/numerics/refinement.hpp"
#include "ringsweep/numerics/score.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/networks.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ringsweep::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "kernels/cpu/pack-inl.hpp"
#include "kernels/cpu/team_of_one-inl.hpp"

#define RINGSWEEP_KERNEL HWY_INLINE
#define RINGSWEEP_KERNEL_APART HWY_NOINLINE
// clang-format off
#include "ringsweep/numerics/network_memory-inl.hpp"
#include "ringsweep/numerics/network_step-inl.hpp"
#include "ringsweep/numerics/network_path-inl.hpp"
#include "ringsweep/numerics/network_gauge-inl.hpp"
#include "ringsweep/numerics/network_run-inl.hpp"
// clang-format on
#undef RINGSWEEP_KERNEL_APART
#undef RINGSWEEP_KERNEL

// The audit gives each instance a group of its own, and those of one cell still fit in one vector.
bool share_edges(const WorkView& work, RingId a, RingId b) {
  const Group& left = work.groups[a.group];
  const Group& right = work.groups[b.group];
  if (left.cell.delay_spread != 0 && left.first_sample + a.offset != right.first_sample + b.offset)
    return false;
  const Site* const sites = work.sites + left.first_site;
  return a.group == b.group ||
         (left.cell == right.cell &&
          std::equal(sites, sites + work.size, work.sites + right.first_site));
}

template <class Real>
void integrate_as(const Work& work, std::span<const RingId> rings, Scratch& scratch,
                  Results& results) {
  RefinedBatch refined = refine(work);
  WorkView view = work.view();
  view.groups = refined.groups.data();
  if (!refined.rings.empty()) {
    std::stable_sort(refined.rings.begin(), refined.rings.end(), [&](RingId a, RingId b) {
      return view.groups[a.group].cell.step < view.groups[b.group].cell.step;
    });
    rings = refined.rings;
  }
  const NetworkShape& shape = refined.shape;
  using Memory = NetworkMemory<Real>;
  NetworkStepper<Real, TeamOfOne> stepper(
      view, work.network,
      Memory::in(scratch.lines.reserve<unsigned char>(Memory::hot_bytes(shape)),
                 scratch.receivers.reserve<unsigned char>(Memory::cold_bytes(shape)), shape));
  const auto kept = [](std::vector<double>& all) { return all.empty() ? nullptr : all.data(); };
  const ResultPlaces output{results.outcomes.data(), kept(results.phases), kept(results.crossings),
                            kept(results.details)};

  for (std::size_t used = 0; !rings.empty(); rings = rings.subspan(used)) {
    const std::size_t most = smaller(kLanes<Real>, rings.size());
    for (used = 1; used < most && share_edges(view, rings[0], rings[used]);) ++used;
    PerLane<RingId, Real> instances;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
      instances.lane[lane] = rings[smaller(lane, used - 1)];
    stepper.start(instances);
    if (work.task == Task::settle) {
      NetworkSettler<Real, TeamOfOne>(stepper, output).run(used);
    } else {
      NetworkEvolver<Real, TeamOfOne>(stepper, output).run(used);
    }
  }
}

void integrate(const Work& work, std::span<const RingId> rings, Scratch& scratch,
               Results& results) {
  if (work.precision == Precision::float32) {
    integrate_as<float>(work, rings, scratch, results);
  } else {
    integrate_as<double>(work, rings, scratch, results);
  }
}

double scratch_bytes(const NetworkShape& shape, Precision precision) {
  return precision == Precision::float32
             ? NetworkMemory<float>::hot_bytes(shape) + NetworkMemory<float>::cold_bytes(shape)
             : NetworkMemory<double>::hot_bytes(shape) + NetworkMemory<double>::cold_bytes(shape);
}

}  // namespace
}  // namespace ringsweep::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringsweep::cpu {

NetworkKernel network_kernel(std::int64_t target) {
  return {RINGSWEEP_FOR_TARGET(target, integrate), RINGSWEEP_FOR_TARGET(target, scratch_bytes)};
}

}  // namespace ringsweep::cpu
#endif
