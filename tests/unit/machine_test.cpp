#include "host/sweep/machine.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <map>

namespace ringsweep::test {
namespace {

namespace fs = std::filesystem;

double quota_with(const std::string& groups, const std::map<std::string, std::string>& limits) {
  const fs::path system =
      fs::temp_directory_path() / ("ringsweep-system-" + std::to_string(getpid()));
  const auto write = [&](const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(system / "proc/self/cgroup", groups);
  for (const auto& [name, text] : limits) write(system / "sys/fs/cgroup" / name, text);
  const double cores = cpu_quota(system);
  fs::remove_all(system);
  return cores;
}

TEST(Machine, TheTightestQuotaOfAControlGroupHolds) {
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "max 100000"}}), INFINITY);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "50000 100000"}}), 1);
  EXPECT_EQ(quota_with("0::/pod/job",
                       {{"pod/cpu.max", "250000 100000"}, {"pod/job/cpu.max", "max 100000"}}),
            3);
  const std::string first_version = "5:cpuset:/\n4:cpu,cpuacct:/docker/1f";
  for (const auto& [quota, cores] : {std::pair("400000", 4.0), {"-1", INFINITY}}) {
    EXPECT_EQ(quota_with(first_version,
                         {{"cpu/cpu.cfs_quota_us", quota}, {"cpu/cpu.cfs_period_us", "100000"}}),
              cores);
  }
}

}  // namespace
}  // namespace ringsweep::test
