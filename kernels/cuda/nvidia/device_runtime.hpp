// All that the back end uses of the CUDA runtime, with every call checked. tests/emulator has a
// header of the same name.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <string>

#include "kernels/cuda/launch_plan.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep::cuda {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  throw RunFailure(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status) +
                   " (" + cudaGetErrorName(status) + ")");
}

inline void* device_allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating device memory");
  return memory;
}

inline void device_free(void* memory) { check(cudaFree(memory), "freeing device memory"); }

inline void copy_to_device(void* device, const void* host, std::size_t bytes) {
  check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice), "copying to the device");
}

inline void copy_to_host(void* host, const void* device, std::size_t bytes) {
  check(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost), "copying from the device");
}

template <class Kernel, class Arguments>
__global__ void __launch_bounds__(Kernel::kMaxThreads) run_kernel(const Arguments arguments) {
  Kernel::run(arguments);
}

// Runs as many of the plan's blocks as the device holds at once, and waits for them.
template <class Kernel, class Arguments>
void launch(const LaunchPlan& plan, const DeviceInfo& device, const Arguments& arguments) {
  const auto kernel = run_kernel<Kernel, Arguments>;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(plan.shared_bytes)),
        "reserving shared memory");
  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &resident, kernel, static_cast<int>(plan.threads), plan.shared_bytes),
        "sizing a launch");
  if (resident < 1) throw RunFailure("CUDA: a block of this kernel does not fit on the device");
  const std::uint32_t blocks =
      smaller(plan.most_blocks, static_cast<std::uint32_t>(resident) * device.multiprocessors);
  kernel<<<blocks, plan.threads, plan.shared_bytes>>>(arguments);
  check(cudaGetLastError(), "launching a kernel");
  check(cudaDeviceSynchronize(), "running a kernel");
}

}  // namespace ringsweep::cuda
