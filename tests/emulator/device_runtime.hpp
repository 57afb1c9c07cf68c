// Stands in for kernels/cuda/nvidia/device_runtime.hpp.
#pragma once

#include <cstddef>

#include "ringsweep/errors.hpp"
#include "tests/emulator/emulator.hpp"

namespace ringsweep::cuda {

void use_device(int index);
void return_to_device(int index) noexcept;
void* device_allocate(std::size_t bytes);
void device_free(void* memory);
void device_clear(void* memory, std::size_t bytes);

struct Staging {
  static void copy_to_device(void* device, const void* host, std::size_t bytes);
  static void copy_to_host(void* host, const void* device, std::size_t bytes);
};

// Those of the back end that is running on this thread.
const emulator::Settings& emulator_settings();

template <class Kernel, class Arguments>
void launch(const LaunchPlan& plan, const DeviceInfo& device, const Arguments& arguments) {
  if (plan.threads > Kernel::kMaxThreads || plan.shared_bytes > device.shared_bytes_per_block) {
    throw RunFailure("emulator: the block is too large for the kernel or the device");
  }
  emulator::run_grid(emulator_settings(), plan.most_blocks, plan.threads, plan.shared_bytes,
                     [&] { Kernel::run(arguments); });
}

}  // namespace ringsweep::cuda
