#pragma once

#include <stdexcept>

namespace ringsweep {

// A fault in what the user gave, found before any work. The message names the key and the remedy.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A fault met while running: a device, the disk, or the audit.
class RunFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ringsweep
