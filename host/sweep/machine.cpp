#include "host/sweep/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

namespace ringsweep {
namespace {

namespace fs = std::filesystem;

// Calls visit(folder) from this process's control group up to the root, in either version.
template <class Visit>
void for_each_control_group(const fs::path& system, const std::string& controller,
                            const Visit& visit) {
  std::ifstream groups(system / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // As in "4:cpu,cpuacct:/docker/1f", and without controllers in version 2.
    std::replace(line.begin(), line.end(), ',', ':');
    const std::size_t path = line.find(":/");
    const bool unified = line.starts_with("0::");
    if (path == std::string::npos || (!unified && line.find(":" + controller + ":") >= path))
      continue;
    const fs::path root = system / "sys/fs/cgroup" / (unified ? "" : controller);
    for (fs::path group = line.substr(path + 2);; group = group.parent_path()) {
      visit(root / group);
      if (group.empty()) break;
    }
  }
}

// The n-th number in the file. No limit is written as "max" or -1.
double limit_in(const fs::path& path, int n = 1) {
  std::ifstream file(path);
  double value = 0;
  while (n-- > 0) file >> value;
  return file && value > 0 ? value : NAN;
}

}  // namespace

std::vector<unsigned> allowed_cpus() {
  // One cpu_set_t ends at 1,024, and the call fails on a machine that has more.
  std::array<cpu_set_t, 16> allowed{};
  if (sched_getaffinity(0, sizeof allowed, allowed.data()) != 0) return {0};
  std::vector<unsigned> cpus;
  for (unsigned cpu = 0; cpu < allowed.size() * CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof allowed, allowed.data()) != 0) cpus.push_back(cpu);
  }
  return cpus;
}

double cpu_quota(const std::filesystem::path& system) {
  double cores = INFINITY;
  for_each_control_group(system, "cpu", [&](const fs::path& group) {
    cores = std::fmin(cores, limit_in(group / "cpu.max") / limit_in(group / "cpu.max", 2));
    cores = std::fmin(cores,
                      limit_in(group / "cpu.cfs_quota_us") / limit_in(group / "cpu.cfs_period_us"));
  });
  return std::ceil(cores);
}

double usable_memory_bytes() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0) {
    limit = std::min(limit, static_cast<double>(address_space.rlim_cur));
  }
  for_each_control_group("/", "memory", [&](const fs::path& group) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"})
      limit = std::fmin(limit, limit_in(group / name));
  });
  constexpr double kShareForOneProgram = 0.8;
  return kShareForOneProgram * limit;
}

}  // namespace ringsweep
