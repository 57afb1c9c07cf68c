// Reduces a batch's outcomes on the device, so that only counts and sums need to leave it.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "kernels/cuda/device_buffer.hpp"
#include "kernels/cuda/tally_kernel.hpp"
#include "ringsweep/numerics/score.hpp"
#include "ringsweep/numerics/start.hpp"

namespace ringsweep::cuda {

// In the order of Results::tallies. They are dealt to their groups, and only a group's are sorted.
inline std::vector<Tally> ordered_tallies(const std::vector<TallySlot>& slots,
                                          const WorkView& work) {
  std::vector<std::uint32_t> ends(work.group_count + 1);
  for (const TallySlot& slot : slots) ++ends[slot.tally(work.time_count).group + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Tally> tallies(slots.size());
  for (const TallySlot& slot : slots) {
    const Tally tally = slot.tally(work.time_count);
    tallies[ends[tally.group]++] = tally;
  }
  for (std::uint32_t g = 0, first = 0; g < work.group_count; first = ends[g++]) {
    std::sort(tallies.begin() + first, tallies.begin() + ends[g], [](auto& a, auto& b) {
      return std::tie(a.time_index, a.winding) < std::tie(b.time_index, b.winding);
    });
  }
  return tallies;
}

// Which (group, time) an evolving ring's outcome belongs to. Those of one pair are adjacent.
struct ScoreKey {
  WorkView work;

  RINGSWEEP_PORTABLE std::uint32_t operator()(std::uint32_t outcome) const {
    const std::uint32_t g = locate_ring(work, outcome / work.time_count).group;
    const Group& group = work.groups[g];
    return g * work.time_count + (outcome - group.first_ring * work.time_count) / group.count;
  }
};

struct ScoreOne {
  WorkView work;
  const Outcome* outcomes;

  RINGSWEEP_PORTABLE ScoreSums operator()(std::uint32_t outcome) const {
    const std::uint32_t g = locate_ring(work, outcome / work.time_count).group;
    return score_sums(work.groups[g].cell, outcomes[outcome]);
  }
};

struct AddScores {
  RINGSWEEP_PORTABLE ScoreSums operator()(const ScoreSums& a, const ScoreSums& b) const {
    return a + b;
  }
};

struct SameKey {
  RINGSWEEP_PORTABLE bool operator()(std::uint64_t a, std::uint64_t b) const { return a == b; }
};

// `work` and `outcomes` are in device memory. Thrust checks its own calls and throws.
class Reducer {
 public:
  template <class Real>
  std::vector<TallySlot> tally(Staging& staging, const DeviceInfo& device, const WorkView& work,
                               const Outcome* outcomes) {
    const std::uint32_t slot_count = work.ring_count + work.ring_count / 2 + 1;
    auto* const slots = slots_.reserve<TallySlot>(slot_count);
    auto* const taken = taken_.reserve<std::uint32_t>(work.ring_count + 1);
    device_clear(slots, slot_count * sizeof(TallySlot));
    device_clear(taken, sizeof *taken);
    constexpr std::size_t kSharedBytes = TallyKernel<Real>::kBlockSlots * sizeof(TallySlot);
    launch<TallyKernel<Real>>(plan_plain_launch(work.ring_count, kSharedBytes, device), device,
                              TallyArguments{work, outcomes, slots, slot_count, taken, taken + 1});

    const std::uint32_t found = download(staging, taken, 1).front();
    auto* const gathered = totals_.reserve<TallySlot>(found);
    thrust::gather(thrust::device, taken + 1, taken + 1 + found, slots, gathered);
    return download(staging, gathered, found);
  }

  std::vector<ScoreSums> sum_scores(Staging& staging, const WorkView& work,
                                    const Outcome* outcomes) {
    const std::size_t pairs = std::size_t{work.group_count} * work.time_count;
    auto* sums = totals_.reserve<ScoreSums>(pairs);
    const thrust::counting_iterator<std::uint32_t> first(0);
    const auto keys = thrust::make_transform_iterator(first, ScoreKey{work});
    thrust::reduce_by_key(thrust::device, keys,
                          keys + std::size_t{work.ring_count} * work.time_count,
                          thrust::make_transform_iterator(first, ScoreOne{work, outcomes}),
                          thrust::make_discard_iterator(), sums, SameKey{}, AddScores{});
    return download(staging, sums, pairs);
  }

 private:
  DeviceBuffer slots_;
  DeviceBuffer taken_;
  DeviceBuffer totals_;
};

}  // namespace ringsweep::cuda
