// Whole sweeps inside a test, on any back end.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "host/engine/assembly.hpp"
#include "host/recognition/features.hpp"
#include "host/sweep/sweep.hpp"
#include "kernels/cpu/cpu_backend.hpp"

namespace ringsweep::test {

class TestSweep {
 public:
  explicit TestSweep(const std::string& toml) {
    std::filesystem::create_directory(folder_);
    std::ofstream(folder_ / "sweep.toml") << toml;
    config = read_config({folder_ / "sweep.toml", {}, {}, {}});
    if (config.recognition) compute_features(config);
    survey = survey_cells(config);
  }
  TestSweep(const TestSweep&) = delete;
  TestSweep& operator=(const TestSweep&) = delete;
  ~TestSweep() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] Sweep on(const Backend& backend, double memory_bytes = 8e9) const {
    return on_all({&backend}, memory_bytes);
  }

  [[nodiscard]] Sweep on_all(std::vector<const Backend*> devices, double memory_bytes = 8e9) const {
    const Backends backends{std::move(devices), *cpu};
    return {config, survey, backends, plan_resources(config, survey, backends, 2, memory_bytes)};
  }

  [[nodiscard]] AuditReport audit(const Backend& backend) const {
    return run_audit(config, survey, backend, *cpu, 1);
  }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }

  void run(const Sweep& sweep, const std::string& name) const {
    Assembly assembly(config, survey, {path(name)}, {}, false, 3);
    integrate_all(sweep, [&](const FinishedBatch& finished) { assembly.record(finished); });
    assembly.publish({"", "", "", {{{{}}}}});
  }

  SweepConfig config;
  Survey survey;
  std::unique_ptr<Backend> cpu = cpu::make_backend();

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("ringsweep-test-" + std::to_string(getpid()));
};

}  // namespace ringsweep::test
