// What this process may use of the machine, which on a cluster is less than the machine has.
#pragma once

#include <filesystem>
#include <vector>

namespace ringsweep {

// Ascending, and at least one.
std::vector<unsigned> allowed_cpus();
// The whole cores that the control group's share of time keeps busy, or infinity. /proc and /sys
// lie in `system`.
double cpu_quota(const std::filesystem::path& system = "/");
double usable_memory_bytes();

}  // namespace ringsweep
