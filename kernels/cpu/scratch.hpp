#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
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
    }
    return reinterpret_cast<T*>(bytes_.get());
  }

 private:
  hwy::AlignedFreeUniquePtr<unsigned char[]> bytes_;  // NOLINT(modernize-avoid-c-arrays)
  std::size_t capacity_ = 0;
};

struct Scratch {
  Buffer oscillators;
  Buffer senders;
  Buffer receivers;
  Buffer sources;
  Buffer lines;
  Buffer recorders;
};

}  // namespace ringsweep::cpu
