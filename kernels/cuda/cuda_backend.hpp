#pragma once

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

Availability open_backend();

}  // namespace ringsweep::cuda
