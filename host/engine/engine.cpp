#include "host/engine/engine.hpp"

#include <fmt/format.h>

#include "host/sweep/provenance.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

// A float holds a phase to 2e-7 rad, and close templates must still be ranked.
constexpr double kFaintestInSingle = 3e-4;

// None for the CPU.
std::vector<std::unique_ptr<Backend>> open_gpus(const HardwareOptions& options,
                                                const MachineShare& machine, std::FILE* log) {
  if (options.backend == "cpu") return {};
  if (options.backend != "auto" && options.backend != "cuda")
    throw BadInput(fmt::format("--backend is \"{}\". Give auto, cpu or cuda", options.backend));
  cuda::Availability found = cuda::open_backends(machine.gpu);
  if (found.backends.empty() && options.backend == "cuda")
    throw BadInput(
        fmt::format("--backend cuda: no usable GPU: {}. Use --backend cpu", found.reason));
  if (!found.reason.empty() && found.driver_present && log != nullptr)
    fmt::print(log, "{}: {}\n", found.backends.empty() ? "Using the CPU" : "Leaving out a GPU",
               found.reason);
  std::stable_sort(found.backends.begin(), found.backends.end(), [](auto& a, auto& b) {
    return a->device_scratch_bytes() < b->device_scratch_bytes();
  });
  return std::move(found.backends);
}

}  // namespace

Survey survey_sweep(SweepConfig& config, unsigned threads,
                    const std::function<void(const Survey&)>& check) {
  const auto accept = [&](const Survey& survey) {
    if (config.precision_is_open && survey.faintest_radians < kFaintestInSingle)
      config.precision = Precision::float64;
    check(survey);
    return survey;
  };
  if (const std::optional<Survey> some = survey_some_cells(config)) accept(*some);
  return accept(survey_cells(config, threads));
}

Engine::Engine(SweepConfig& config, const HardwareOptions& options, const MachineShare& machine,
               std::FILE* log, const Check& check)
    : cpu_(cpu::make_backend(options.simd)), gpus_(open_gpus(options, machine, log)) {
  Backends backends{{}, *cpu_};
  for (const auto& gpu : gpus_) backends.devices.push_back(gpu.get());
  if (gpus_.empty()) backends.devices.push_back(cpu_.get());
  Resources resources;
  const unsigned threads = options.threads > 0 ? options.threads : machine.threads;
  survey_ = survey_sweep(config, threads, [&](const Survey& survey) {
    check(survey, backends.sweep());
    resources = plan_resources(config, survey, backends, threads, machine.memory_bytes);
  });
  sweep_.emplace(Sweep{config, survey_, backends, resources});
}

std::string Engine::hardware_text() const {
  Provenance all;
  for (const Backend* device : sweep_->backends.devices)
    all.add({"", device->name(), device->device()});
  const std::size_t count = gpus_.empty() ? sweep_->resources.workers : gpus_.size();
  return fmt::format("{} ({}, {} {}{})", all.backend, all.device, count,
                     gpus_.empty() ? "thread" : "GPU", count == 1 ? "" : "s");
}

}  // namespace ringsweep
