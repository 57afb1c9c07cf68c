// All that the back end uses of the CUDA runtime, with every call checked. tests/emulator has a
// header of the same name. Each host thread has a stream of its own, and waits for that alone.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstring>
#include <string>

#include "kernels/cuda/launch_plan.hpp"
#include "ringsweep/errors.hpp"

#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#error "Thrust must use each thread's own stream too: compile with --default-stream per-thread"
#endif

namespace ringsweep::cuda {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  throw RunFailure(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status) +
                   " (" + cudaGetErrorName(status) + ")");
}

inline void use_device(int index) { check(cudaSetDevice(index), "opening the GPU"); }

// For a destructor, before it frees memory. A device that has failed has been reported already.
inline void return_to_device(int index) noexcept { cudaSetDevice(index); }

inline void* device_allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating device memory");
  return memory;
}

inline void device_free(void* memory) { check(cudaFree(memory), "freeing device memory"); }

inline void device_clear(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, cudaStreamPerThread), "clearing device memory");
}

// A copy runs beside another stream's kernel only from or to page-locked memory.
class Staging {
 public:
  Staging() = default;
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    if (locked_ != nullptr) cudaFreeHost(locked_);
  }

  void copy_to_device(void* device, const void* host, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += kBytes) {
      const std::size_t part = smaller(bytes - done, kBytes);
      std::memcpy(locked(), static_cast<const char*>(host) + done, part);
      copy(static_cast<char*>(device) + done, locked(), part, cudaMemcpyHostToDevice);
    }
  }

  void copy_to_host(void* host, const void* device, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += kBytes) {
      const std::size_t part = smaller(bytes - done, kBytes);
      copy(locked(), static_cast<const char*>(device) + done, part, cudaMemcpyDeviceToHost);
      std::memcpy(static_cast<char*>(host) + done, locked(), part);
    }
  }

 private:
  static constexpr std::size_t kBytes = std::size_t{4} << 20U;

  static void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    check(cudaMemcpyAsync(to, from, bytes, kind, cudaStreamPerThread), "starting a copy");
    check(cudaStreamSynchronize(cudaStreamPerThread), "copying");
  }

  void* locked() {
    if (locked_ == nullptr) check(cudaMallocHost(&locked_, kBytes), "locking host memory");
    return locked_;
  }

  void* locked_ = nullptr;
};

template <class Kernel, class Arguments>
__global__ void __launch_bounds__(Kernel::kMaxThreads, Kernel::kLeastBlocks)
    run_kernel(const Arguments arguments) {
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
  kernel<<<blocks, plan.threads, plan.shared_bytes, cudaStreamPerThread>>>(arguments);
  check(cudaGetLastError(), "launching a kernel");
  check(cudaStreamSynchronize(cudaStreamPerThread), "running a kernel");
}

}  // namespace ringsweep::cuda
