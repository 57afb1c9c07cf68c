// All that kernel bodies use of CUDA. tests/emulator has a header of the same name, which lets a
// host compiler build and run the same bodies.
#pragma once

#include <cstdint>

#define RINGSWEEP_KERNEL __device__ __forceinline__

namespace ringsweep::cuda {

inline constexpr std::uint32_t kWholeWarp = 0xffffffffU;

RINGSWEEP_KERNEL std::uint32_t thread_index() { return threadIdx.x; }
RINGSWEEP_KERNEL std::uint32_t block_threads() { return blockDim.x; }
RINGSWEEP_KERNEL std::uint32_t block_index() { return blockIdx.x; }
RINGSWEEP_KERNEL std::uint32_t block_count() { return gridDim.x; }

// Barriers. These order memory.
RINGSWEEP_KERNEL void sync_warp() { __syncwarp(); }
RINGSWEEP_KERNEL void sync_block() { __syncthreads(); }
RINGSWEEP_KERNEL bool sync_block_all(bool vote) { return __syncthreads_and(vote) != 0; }

// Exchanges within a warp. All 32 lanes must take part, and they do not order memory.
RINGSWEEP_KERNEL std::uint32_t ballot(bool vote) { return __ballot_sync(kWholeWarp, vote); }

template <class T>
RINGSWEEP_KERNEL T shuffle_xor(T value, std::uint32_t lane_mask) {
  return __shfl_xor_sync(kWholeWarp, value, static_cast<int>(lane_mask));
}

RINGSWEEP_KERNEL std::uint32_t count_bits(std::uint32_t bits) { return __popc(bits); }

// In global or shared memory. Those that return a value give the one before.
template <class T>
RINGSWEEP_KERNEL T atomic_add(T* place, T value) {
  return atomicAdd(place, value);
}
RINGSWEEP_KERNEL void atomic_raise(std::uint32_t* place, std::uint32_t value) {
  atomicMax(place, value);
}
// For a place that holds at least 0. Such doubles are in the order of their bits.
RINGSWEEP_KERNEL void atomic_raise(double* place, double value) {
  atomicMax(reinterpret_cast<long long*>(place), __double_as_longlong(value));
}
// Writes the value if the place holds 0.
RINGSWEEP_KERNEL unsigned long long atomic_claim(unsigned long long* place,
                                                 unsigned long long value) {
  return atomicCAS(place, 0ULL, value);
}

RINGSWEEP_KERNEL unsigned char* shared_memory() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return bytes;
}

// The special-function unit's sine, which CUDA documents as within 2^-21.41 on [-π, π].
RINGSWEEP_KERNEL float hardware_sine(float radians) { return __sinf(radians); }

}  // namespace ringsweep::cuda
