#include "tests/emulator/emulated_backend.hpp"

#include <cstring>
#include <map>
#include <vector>

#include "kernels/cuda/device_backend.hpp"

namespace ringsweep::cuda {
namespace {

// One worker's device. It knows its allocations, so it can tell a host pointer from its own.
struct Device {
  emulator::Settings settings;
  std::size_t free_bytes;
  std::map<const unsigned char*, std::vector<unsigned char>> allocations;

  void check_owns(const void* memory, std::size_t bytes) const {
    const auto* first = static_cast<const unsigned char*>(memory);
    auto owner = allocations.upper_bound(first);
    if (owner == allocations.begin() ||
        (--owner, first + bytes > owner->first + owner->second.size())) {
      throw RunFailure("emulator: a copy outside device memory");
    }
  }
};

thread_local Device* current = nullptr;

class EmulatedWorker : public Worker {
 public:
  EmulatedWorker(Device device, std::unique_ptr<Worker> worker)
      : device_(std::move(device)), worker_(std::move(worker)) {}
  ~EmulatedWorker() override {
    current = &device_;
    worker_.reset();
    current = nullptr;
  }

  Results run(const Work& work) override {
    current = &device_;
    return worker_->run(work);
  }

 private:
  Device device_;
  std::unique_ptr<Worker> worker_;
};

class EmulatedBackend : public DeviceBackend {
 public:
  EmulatedBackend(const emulator::Settings& settings, std::size_t memory_bytes)
      : DeviceBackend({"emulator", 2, 512, 65536, 65536, memory_bytes}),
        device_{settings, memory_bytes, {}} {}

  [[nodiscard]] std::unique_ptr<Worker> make_worker() const override {
    return std::make_unique<EmulatedWorker>(device_, DeviceBackend::make_worker());
  }

 private:
  Device device_;
};

}  // namespace

const emulator::Settings& emulator_settings() { return current->settings; }

void* device_allocate(std::size_t bytes) {
  if (bytes > current->free_bytes) throw RunFailure("emulator: out of device memory");
  current->free_bytes -= bytes;
  std::vector<unsigned char> memory(bytes, 0xFF);
  unsigned char* first = memory.data();
  current->allocations.emplace(first, std::move(memory));
  return first;
}

void device_free(void* memory) {
  current->free_bytes +=
      current->allocations.extract(static_cast<unsigned char*>(memory)).mapped().size();
}

void copy_to_device(void* device, const void* host, std::size_t bytes) {
  current->check_owns(device, bytes);
  std::memcpy(device, host, bytes);
}

void copy_to_host(void* host, const void* device, std::size_t bytes) {
  current->check_owns(device, bytes);
  std::memcpy(host, device, bytes);
}

}  // namespace ringsweep::cuda

namespace ringsweep::emulator {

std::unique_ptr<Backend> make_backend(const Settings& settings, std::size_t memory_bytes) {
  return std::make_unique<cuda::EmulatedBackend>(settings, memory_bytes);
}

}  // namespace ringsweep::emulator
