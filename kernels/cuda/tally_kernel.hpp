// Counts a batch's outcomes by group, time and winding number in a hash table. Each block has a
// small one of its own in front of it, since most rings of a cell reach the same few states.
#pragma once

#include <device_intrinsics.hpp>

#include "kernels/cuda/launch_plan.hpp"
#include "ringsweep/numerics/settling.hpp"

namespace ringsweep::cuda {

// All zeros while it is free.
struct TallySlot {
  unsigned long long key;
  std::uint32_t count;
  std::uint32_t not_first;  // the complement of Tally::first, so that it too grows from 0

  static RINGSWEEP_PORTABLE TallySlot of(const WorkView& work, RingId ring,
                                         std::uint32_t time_index, std::int32_t winding) {
    const std::uint64_t bin = ring.group * (work.time_count + 1) + time_index;
    return {(bin + 1) << 32U | static_cast<std::uint32_t>(winding), 1, ~ring.offset};
  }

  [[nodiscard]] Tally tally(std::uint32_t time_count) const {
    const auto bin = static_cast<std::uint32_t>(key >> 32U) - 1;
    return {bin / (time_count + 1), bin % (time_count + 1), static_cast<std::int32_t>(key), count,
            ~not_first};
  }

  // Fibonacci hashing spreads consecutive winding numbers evenly.
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t home(std::uint32_t slots) const {
    const std::uint32_t mixed =
        (static_cast<std::uint32_t>(key >> 32U) * 0x85EBCA6BU + static_cast<std::uint32_t>(key)) *
        0x9E3779B9U;
    return static_cast<std::uint32_t>(std::uint64_t{mixed} * slots >> 32U);
  }

  // Adds `other`, unless this slot is taken by another key. Returns the key that it had before.
  RINGSWEEP_KERNEL unsigned long long offer(const TallySlot& other) {
    const unsigned long long before = atomic_claim(&key, other.key);
    if (before == 0 || before == other.key) {
      atomic_add(&count, other.count);
      atomic_raise(&not_first, other.not_first);
    }
    return before;
  }
};

struct TallyArguments {
  WorkView work;
  const Outcome* outcomes;
  TallySlot* slots;  // more than there are rings
  std::uint32_t slot_count;
  std::uint32_t* taken_count;  // starts at 0
  std::uint32_t* taken;
};

template <class Real>
struct TallyKernel {
  static constexpr std::uint32_t kMaxThreads = kPlainThreads;
  static constexpr std::uint32_t kLeastBlocks = 1;
  static constexpr std::uint32_t kBlockSlots = 512;

  static RINGSWEEP_KERNEL void run(const TallyArguments& arguments) {
    const WorkView& work = arguments.work;
    auto* const own = reinterpret_cast<TallySlot*>(shared_memory());
    for (std::uint32_t s = thread_index(); s < kBlockSlots; s += kPlainThreads) own[s] = {};
    sync_block();

    // A block takes consecutive rings, and so sees few groups.
    const std::uint32_t each = (work.ring_count + block_count() - 1) / block_count();
    const std::uint32_t end = smaller((block_index() + 1) * each, work.ring_count);
    for (std::uint32_t ring = block_index() * each + thread_index(); ring < end;
         ring += kPlainThreads) {
      const Outcome& outcome = arguments.outcomes[ring];
      const TallySlot one = TallySlot::of(work, locate_ring(work, ring),
                                          settled_by<Real>(work, outcome), outcome.winding);
      const unsigned long long before = own[one.home(kBlockSlots)].offer(one);
      if (before != 0 && before != one.key) add(arguments, one);
    }
    sync_block();
    for (std::uint32_t s = thread_index(); s < kBlockSlots; s += kPlainThreads) {
      if (own[s].key != 0) add(arguments, own[s]);
    }
  }

  static RINGSWEEP_KERNEL void add(const TallyArguments& arguments, TallySlot rings) {
    for (std::uint32_t s = rings.home(arguments.slot_count);;
         s = s + 1 == arguments.slot_count ? 0 : s + 1) {
      const unsigned long long before = arguments.slots[s].offer(rings);
      if (before == 0) arguments.taken[atomic_add(arguments.taken_count, 1U)] = s;
      if (before == 0 || before == rings.key) return;
    }
  }
};

}  // namespace ringsweep::cuda
