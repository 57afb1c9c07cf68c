#include "tests/emulator/emulated_backend.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <vector>

#include "kernels/cuda/device_backend.hpp"

namespace ringsweep::cuda {
namespace {

// It knows its allocations, so it can tell its own pointers from the host's or another device's.
struct Device {
  emulator::Settings settings;
  std::size_t free_bytes;
  std::map<const unsigned char*, std::vector<unsigned char>> allocations{};

  void check_owns(const void* memory, std::size_t bytes) const {
    const auto* first = static_cast<const unsigned char*>(memory);
    auto owner = allocations.upper_bound(first);
    if (owner == allocations.begin() ||
        (--owner, first + bytes > owner->first + owner->second.size())) {
      throw RunFailure("emulator: a copy outside device memory");
    }
  }
};

std::mutex mutex;
std::deque<Device> devices;
thread_local Device* current = nullptr;

int add_device(const emulator::Settings& settings, std::size_t memory_bytes) {
  const std::scoped_lock lock(mutex);
  devices.push_back({settings, memory_bytes});
  return static_cast<int>(devices.size()) - 1;
}

}  // namespace

const emulator::Settings& emulator_settings() { return current->settings; }

void use_device(int index) { return_to_device(index); }

void return_to_device(int index) noexcept {
  const std::scoped_lock lock(mutex);
  current = &devices[index];
}

void* device_allocate(std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  if (bytes > current->free_bytes) throw RunFailure("emulator: out of device memory");
  current->free_bytes -= bytes;
  std::vector<unsigned char> memory(bytes, 0xFF);
  unsigned char* first = memory.data();
  current->allocations.emplace(first, std::move(memory));
  return first;
}

void device_free(void* memory) {
  const std::scoped_lock lock(mutex);
  const auto allocation = current->allocations.extract(static_cast<unsigned char*>(memory));
  if (!allocation) std::abort();  // of another device; an exception would be swallowed
  current->free_bytes += allocation.mapped().size();
}

void device_clear(void* memory, std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  current->check_owns(memory, bytes);
  std::memset(memory, 0, bytes);
}

void Staging::copy_to_device(void* device, const void* host, std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  current->check_owns(device, bytes);
  std::memcpy(device, host, bytes);
}

void Staging::copy_to_host(void* host, const void* device, std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  current->check_owns(device, bytes);
  std::memcpy(host, device, bytes);
}

}  // namespace ringsweep::cuda

namespace ringsweep::emulator {

std::unique_ptr<Backend> make_backend(const Settings& settings, std::size_t memory_bytes) {
  return std::make_unique<cuda::DeviceBackend>(cuda::DeviceInfo{
      "emulator", 2, 512, 65536, 65536, memory_bytes, cuda::add_device(settings, memory_bytes)});
}

}  // namespace ringsweep::emulator
