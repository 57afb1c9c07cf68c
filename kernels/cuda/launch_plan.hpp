// How a batch is laid out on a device: who steps which oscillator, and where the history lives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "ringsweep/numerics/start.hpp"

namespace ringsweep::cuda {

inline constexpr std::uint32_t kWarpSize = 32;
inline constexpr std::uint32_t kWarpLayoutThreads = 128;
inline constexpr std::uint32_t kMaxBlockThreads = 512;
inline constexpr std::uint32_t kMaxNetworkThreads = 256;
inline constexpr std::uint32_t kPlainThreads = 128;  // of kernels with a thread for each ring
inline constexpr std::uint32_t kScreenThreads = 64;
// The oscillators that one thread screens. Each has a bit of a word.
inline constexpr std::uint32_t kStretch = 32;
// A warp's queue has less than a chain for each lane, before each lane adds one.
inline constexpr std::size_t kQueuedInWarp = 2 * std::size_t{kWarpSize};
// One double per warp, at the start of shared memory, for reductions across a block.
inline constexpr std::size_t kReductionBytes = kMaxBlockThreads / kWarpSize * sizeof(double);

struct OpenOscillator {
  RingId ring;
  std::uint32_t place;  // among those of its ring that are looked at
};

// Rings by their places in the batch, in any order. Without a list, they are the first `count`.
struct RingList {
  std::uint32_t count;
  const std::uint32_t* rings = nullptr;
};

struct DeviceInfo {
  std::string name;
  std::uint32_t multiprocessors = 0;
  std::uint32_t threads_per_multiprocessor = 0;
  std::size_t shared_bytes_per_block = 0;  // with the opt-in above 48 KB
  std::size_t shared_bytes_per_multiprocessor = 0;
  std::size_t free_bytes = 0;
  int index = 0;  // among the visible GPUs

  // The rest is left for batches, Thrust and other users of the card.
  [[nodiscard]] std::size_t scratch_bytes() const { return free_bytes / 2; }
};

enum class Layout : std::uint8_t {
  warp,   // a thread per oscillator, and as many rings in a warp as fit
  block,  // a thread per oscillator, and a block per ring
  wide,   // a block per ring, whose threads take turns over oscillators kept in global memory
};

struct BatchShape {
  std::uint32_t size = 0;
  std::uint32_t rings = 0;
  std::size_t slots = 0;
  std::size_t real_bytes = 0;
  std::size_t member_bytes = 0;  // of one oscillator in the wide layout
  bool crossings = false;
  bool curved_history = false;
  bool window = false;
};

struct LaunchPlan {
  Layout layout = Layout::warp;
  bool shared_lines = false;
  std::uint32_t threads = 0;
  std::uint32_t team_width = 0;  // threads per ring
  std::uint32_t most_blocks = 0;
  std::size_t shared_bytes = 0;
  std::size_t global_line_bytes = 0;  // per block
  std::size_t members = 0;            // per block, in global memory
};

// Always plans at least one block, even if its scratch exceeds the device's memory.
LaunchPlan plan_launch(const BatchShape& shape, const DeviceInfo& device);

// A block for each instance. Its hot memory is on the chip if that leaves enough threads resident,
// which the plan tells as shared_lines.
LaunchPlan plan_network_launch(std::uint32_t size, std::uint32_t instances, std::size_t hot_bytes,
                               std::size_t cold_bytes, const DeviceInfo& device);

// Shared memory holds the warps' queues, and `chain_bytes` for each thread.
LaunchPlan plan_screen_launch(std::size_t stretches, std::size_t chain_bytes,
                              const DeviceInfo& device);

// Threads that take one ring after another.
LaunchPlan plan_plain_launch(std::uint32_t rings, std::size_t shared_bytes,
                             const DeviceInfo& device);

}  // namespace ringsweep::cuda
