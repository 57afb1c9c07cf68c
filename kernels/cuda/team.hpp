// A team is the threads of one ring. A crew is the teams that move in step: a warp of several
// teams, or a block of one. Every member function but the accessors must be reached by the whole
// crew.
#pragma once

#include <device_intrinsics.hpp>

#include "kernels/cuda/launch_plan.hpp"

namespace ringsweep::cuda {

struct Sum {
  template <class T>
  RINGSWEEP_KERNEL T operator()(T a, T b) const {
    return a + b;
  }
};

struct Largest {
  template <class T>
  RINGSWEEP_KERNEL T operator()(T a, T b) const {
    return larger(a, b);
  }
};

// Near lanes first, so that idle lanes, which hold zero, leave a sum the same at any width.
template <class T, class Combine>
RINGSWEEP_KERNEL T reduce_lanes(T value, std::uint32_t width, Combine combine) {
  for (std::uint32_t distance = 1; distance < width; distance *= 2) {
    value = combine(value, shuffle_xor(value, distance));
  }
  return value;
}

class WarpTeam {
 public:
  // `width` is a power of two.
  RINGSWEEP_KERNEL explicit WarpTeam(std::uint32_t width) : width_(width) {}

  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t width() const { return width_; }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t rank() const { return lane() & (width_ - 1); }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t first_column() const { return lane() - rank(); }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t place_in_crew() const { return lane() / width_; }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t teams_in_crew() const { return kWarpSize / width_; }
  static RINGSWEEP_KERNEL std::uint32_t crew_in_block() { return thread_index() / kWarpSize; }
  static RINGSWEEP_KERNEL std::uint32_t crews_in_block() { return kWarpLayoutThreads / kWarpSize; }
  static RINGSWEEP_KERNEL std::uint32_t columns(std::uint32_t /*size*/) { return kWarpSize; }

  static RINGSWEEP_KERNEL void sync() { sync_warp(); }

  // A barrier that also says whether the whole team voted yes.
  [[nodiscard]] RINGSWEEP_KERNEL bool sync_all(bool vote) const {
    sync_warp();
    const std::uint32_t team_lanes = kWholeWarp >> (kWarpSize - width_) << first_column();
    return (ballot(!vote) & team_lanes) == 0;
  }

  template <class T, class Combine>
  [[nodiscard]] RINGSWEEP_KERNEL T reduce(T value, Combine combine) const {
    return reduce_lanes(value, width_, combine);
  }

  // Across the crew, of values that each team agrees on.
  static RINGSWEEP_KERNEL bool any_team(bool vote) { return ballot(vote) != 0; }
  static RINGSWEEP_KERNEL std::int32_t earliest(std::int32_t step) {
    return -reduce_lanes(-step, kWarpSize, Largest{});
  }

 private:
  static RINGSWEEP_KERNEL std::uint32_t lane() { return thread_index() % kWarpSize; }

  std::uint32_t width_;
};

class BlockTeam {
 public:
  RINGSWEEP_KERNEL explicit BlockTeam(std::uint32_t /*width*/) {}

  static RINGSWEEP_KERNEL std::uint32_t width() { return block_threads(); }
  static RINGSWEEP_KERNEL std::uint32_t rank() { return thread_index(); }
  static RINGSWEEP_KERNEL std::uint32_t first_column() { return 0; }
  static RINGSWEEP_KERNEL std::uint32_t place_in_crew() { return 0; }
  static RINGSWEEP_KERNEL std::uint32_t teams_in_crew() { return 1; }
  static RINGSWEEP_KERNEL std::uint32_t crew_in_block() { return 0; }
  static RINGSWEEP_KERNEL std::uint32_t crews_in_block() { return 1; }
  static RINGSWEEP_KERNEL std::uint32_t columns(std::uint32_t size) { return size; }

  static RINGSWEEP_KERNEL void sync() { sync_block(); }
  static RINGSWEEP_KERNEL bool sync_all(bool vote) { return sync_block_all(vote); }

  // Partial results pass through doubles, which hold floats and 32-bit integers exactly.
  template <class T, class Combine>
  static RINGSWEEP_KERNEL T reduce(T value, Combine combine) {
    auto* partial = reinterpret_cast<double*>(shared_memory());
    value = reduce_lanes(value, kWarpSize, combine);
    if (rank() % kWarpSize == 0) partial[rank() / kWarpSize] = value;
    sync_block();
    value = static_cast<T>(partial[0]);
    for (std::uint32_t warp = 1; warp < width() / kWarpSize; ++warp) {
      value = combine(value, static_cast<T>(partial[warp]));
    }
    sync_block();
    return value;
  }

  static RINGSWEEP_KERNEL bool any_team(bool vote) { return vote; }
  static RINGSWEEP_KERNEL std::int32_t earliest(std::int32_t step) { return step; }
};

}  // namespace ringsweep::cuda
