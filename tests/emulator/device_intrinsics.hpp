// Stands in for kernels/cuda/nvidia/device_intrinsics.hpp.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "tests/emulator/emulator.hpp"

#define RINGSWEEP_KERNEL inline

namespace ringsweep::cuda {

inline constexpr std::uint32_t kWholeWarp = 0xffffffffU;

inline std::uint32_t thread_index() { return emulator::place().thread; }
inline std::uint32_t block_threads() { return emulator::place().threads; }
inline std::uint32_t block_index() { return emulator::place().block; }
inline std::uint32_t block_count() { return emulator::place().blocks; }

inline void sync_warp() { emulator::meet(emulator::Meeting::warp_barrier); }
inline void sync_block() { emulator::meet(emulator::Meeting::block_barrier); }
inline bool sync_block_all(bool vote) {
  return emulator::meet(emulator::Meeting::block_vote, vote ? 1 : 0) != 0;
}

inline std::uint32_t ballot(bool vote) {
  return static_cast<std::uint32_t>(emulator::meet(emulator::Meeting::ballot, vote ? 1 : 0));
}

template <class T>
T shuffle_xor(T value, std::uint32_t lane_mask) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = emulator::meet(emulator::Meeting::shuffle, bits, lane_mask);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

inline std::uint32_t count_bits(std::uint32_t bits) { return std::popcount(bits); }

// A thread runs alone between two meetings, so all that it does is atomic.
template <class T>
T atomic_add(T* place, T value) {
  return std::exchange(*place, *place + value);
}
template <class T>
void atomic_raise(T* place, T value) {
  *place = larger(*place, value);
}
inline unsigned long long atomic_claim(unsigned long long* place, unsigned long long value) {
  return std::exchange(*place, *place == 0 ? value : *place);
}

using emulator::shared_memory;

// Rounded down to 2^-22, so that the tests meet an error of the size that CUDA documents, all of it
// in one direction.
inline float hardware_sine(float radians) {
  const float bias = emulator::fault() == emulator::Fault::biased_sine ? 5e-3F : 0;
  return std::floor(std::sin(radians) * 0x1p22F) * 0x1p-22F + bias;
}

}  // namespace ringsweep::cuda
