#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ringsweep/backend.hpp"

namespace ringsweep::cpu {

// The instruction sets that this processor can run, fastest first.
std::vector<std::string> instruction_sets();

// An empty name takes the fastest.
std::unique_ptr<Backend> make_backend(const std::string& instruction_set = {});

}  // namespace ringsweep::cpu
