#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "ringsweep/backend.hpp"

namespace ringsweep::cuda {

// The back end for the first visible GPU, or the reason why there is none.
struct Availability {
  std::unique_ptr<Backend> backend;
  std::string reason;
  bool driver_present = false;  // then the user probably expected a GPU
};

// Tests plan for fewer multiprocessors, so that few rings make every block take several.
Availability open_backend(std::uint32_t most_multiprocessors = UINT32_MAX);

}  // namespace ringsweep::cuda
