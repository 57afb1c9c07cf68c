#pragma once

#include <memory>

#include "ringsweep/backend.hpp"
#include "tests/emulator/emulator.hpp"

namespace ringsweep::emulator {

// The production CUDA back end on an emulated device. That device is small, so that few rings are
// enough to make every block take several.
std::unique_ptr<Backend> make_backend(const Settings& settings = {},
                                      std::size_t memory_bytes = 1U << 30U);

}  // namespace ringsweep::emulator
