#pragma once

#include <hwy/aligned_allocator.h>

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

namespace ringsweep::cpu {

// Aligned memory that is kept between batches. It is never cleared, so the pages of a long delay
// line cost nothing until a ring runs long enough to reach them.
class Buffer {
 public:
  // The contents are undefined, and earlier pointers are void.
  template <class T>
  T* reserve(std::size_t count) {
    if (count * sizeof(T) > capacity_) {
      bytes_.reset();
      capacity_ = 0;
      bytes_ = hwy::AllocateAligned<unsigned char>(count * sizeof(T));
      if (!bytes_) throw std::bad_alloc();
      capacity_ = count * sizeof(T);
      ask_for_huge_pages();
    }
    return reinterpret_cast<T*>(bytes_.get());
  }

 private:
  // With small pages, faults and address translation take longer than a large ring's steps.
  void ask_for_huge_pages() {
    constexpr std::size_t kHugePage = 2 << 20;
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes_.get()) % kHugePage;
    if (capacity_ > skipped + kHugePage)
      madvise(bytes_.get() + skipped, (capacity_ - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }

  hwy::AlignedFreeUniquePtr<unsigned char[]> bytes_;  // NOLINT(modernize-avoid-c-arrays)
  std::size_t capacity_ = 0;
};

struct Scratch {
  Buffer oscillators;
  Buffer senders;
  Buffer shared_senders;
  Buffer receivers;
  Buffer schedules;
  Buffer sources;
  Buffer bends;
  Buffer lines;
  Buffer turns;
  Buffer recorders;
  Buffer window;

  // Of the screen and the chains.
  Buffer draws;
  Buffer phases;
  Buffer offsets;
  Buffer angles;
  Buffer spreads;
  Buffer open_bits;
  Buffer chains;
  Buffer queues;
};

}  // namespace ringsweep::cpu
