// Runs CUDA kernel bodies on the host, with a fiber for each thread.
//
// A thread runs until it meets a barrier or a warp exchange, and a warp runs as far ahead of the
// others as the barriers let it. Memory starts as NaN and has its exact size. So a missing barrier,
// a divergent one, an overrun or a read before a write all show. Nothing here checks nvcc's code,
// the hardware's sine, streams or speed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "kernels/cuda/launch_plan.hpp"

namespace ringsweep::emulator {

// Planted to show that the tests can fail.
enum class Fault : std::uint8_t {
  none,
  no_warp_barrier,
  no_block_barrier,
  divergent_barrier,
  shuffle_from_wrong_lane,
  short_shared_memory,
  biased_sine,
  missing_block,
};

struct Settings {
  bool reversed = false;  // the order in which threads and warps get their turn
  Fault fault = Fault::none;
};

// Throws RunFailure for what a device would refuse, or what would hang it.
void run_grid(const Settings& settings, std::uint32_t blocks, std::uint32_t threads,
              std::size_t shared_bytes, const std::function<void()>& body);

// The rest is for the running thread.
struct Place {
  std::uint32_t thread;
  std::uint32_t threads;
  std::uint32_t block;
  std::uint32_t blocks;
};

enum class Meeting : std::uint8_t { warp_barrier, ballot, shuffle, block_barrier, block_vote };

Place place();
Fault fault();
unsigned char* shared_memory();
// Waits for the others, and returns what the meeting gives this thread.
std::uint64_t meet(Meeting meeting, std::uint64_t value = 0, std::uint32_t lane_mask = 0);

}  // namespace ringsweep::emulator
