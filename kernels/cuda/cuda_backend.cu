#include "kernels/cuda/cuda_backend.hpp"

#include "kernels/cuda/device_backend.hpp"

namespace ringsweep::cuda {
namespace {

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

DeviceInfo describe_device() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for a GPU");
  check(cudaSetDevice(0), "opening the GPU");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0), "reading the GPU's properties");

  // Fails now, rather than in the first batch, if this build has no code for the card.
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes,
                              run_kernel<SettleKernel<Ring<float, Layout::warp, Lines::shared>>,
                                         KernelArguments<float>>),
        "loading the kernels (is the card among CMAKE_CUDA_ARCHITECTURES?)");

  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "reading the GPU's free memory");
  return {properties.name,
          static_cast<std::uint32_t>(properties.multiProcessorCount),
          static_cast<std::uint32_t>(properties.maxThreadsPerMultiProcessor),
          properties.sharedMemPerBlockOptin,
          properties.sharedMemPerMultiprocessor,
          free_bytes};
}

}  // namespace

Availability open_backend(std::uint32_t most_multiprocessors) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return {nullptr, "no NVIDIA driver is installed", false};
  }
  try {
    DeviceInfo device = describe_device();
    device.multiprocessors = smaller(device.multiprocessors, most_multiprocessors);
    return {std::make_unique<DeviceBackend>(device), {}, true};
  } catch (const RunFailure& failure) {
    return {nullptr,
            failure.what() + ("; the driver supports CUDA " + version_text(driver) +
                              " and this program was built with " + version_text(CUDART_VERSION)),
            true};
  }
}

}  // namespace ringsweep::cuda
