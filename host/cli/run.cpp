#include <fmt/format.h>

#include <cstdio>

#include "host/cli/commands.hpp"
#include "host/jobs/jobs.hpp"
#include "host/sweep/machine.hpp"
#include "host/sweep/provenance.hpp"
#include "host/sweep/sweep.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep::cli {
namespace {

// Null for the CPU.
std::unique_ptr<Backend> open_gpu(const RunOptions& options) {
  if (options.backend == "cpu") return nullptr;
  cuda::Availability gpu = cuda::open_backend();
  if (!gpu.backend && options.backend == "cuda") {
    throw BadInput(fmt::format("--backend cuda: no usable GPU: {}. Use --backend cpu", gpu.reason));
  }
  if (!gpu.backend && gpu.driver_present && !options.quiet) {
    fmt::print(stderr, "Using the CPU: {}\n", gpu.reason);
  }
  return std::move(gpu.backend);
}

std::string hardware_text(const Sweep& sweep) {
  const Backend& backend = sweep.backends.sweep;
  const unsigned workers = sweep.resources.workers;
  const std::string threads = fmt::format(", {} thread{}", workers, workers == 1 ? "" : "s");
  return fmt::format("{} ({}{})", backend.name(), backend.device(),
                     backend.name() == "cpu" ? threads : "");
}

void print_dry_run(const Sweep& sweep, const FileSize& file) {
  const SweepConfig& config = sweep.config;
  const auto line = [](std::string_view label, const std::string& text) {
    fmt::print("{:<11}{}\n", label, text);
  };
  std::vector<std::string> axes;
  for (const Axis& axis : config.axes) {
    axes.push_back(fmt::format("{} {}", count_text(axis.values.size()), axis.name));
  }
  if (config.time_axis) axes.push_back(fmt::format("{} time", count_text(config.time_count())));

  line("job", config.job);
  line("cells", count_text(config.cell_count * config.time_count()) +
                    (axes.empty() ? "" : fmt::format(" ({})", fmt::join(axes, " × "))));
  if (sweep.survey.valid_cells() < config.cell_count) {
    line("invalid", invalid_cells_text(config, sweep.survey));
  }
  line("instances",
       fmt::format("{} ({} in each cell)", count_text(config.ring_count() * config.time_count()),
                   count_text(config.start.samples)));
  line("back end", hardware_text(sweep));
  line("memory", "up to " + bytes_text(sweep.resources.host_bytes));
  if (sweep.resources.device_bytes > 0) {
    line("GPU memory", fmt::format("at least {}; batches grow to fit what is free",
                                   bytes_text(sweep.resources.device_bytes)));
  }
  line("file size", "about " + bytes_text(file.stored));
  line("duration", "roughly " + duration_text(estimate_seconds(sweep, file)));
}

}  // namespace

void run(const RunOptions& options) {
  if (options.output.empty() && !options.dry_run) {
    throw BadInput("-o is missing. Name the result, as in -o out.h5, or add --dry-run");
  }
  const SweepConfig config = read_config(options.config, options.overrides);
  // A dry run replaces nothing, so an existing result is no fault.
  OutputRequest request{options.output, options.overwrite || options.dry_run, 0, {}};
  for (const InputFile& input : config.inputs) request.inputs.push_back(input.path);
  if (!options.output.empty()) check_output(request);

  const std::unique_ptr<Backend> cpu = cpu::make_backend(options.simd);
  const std::unique_ptr<Backend> gpu = open_gpu(options);
  const Backends backends{gpu ? *gpu : *cpu, *cpu};
  const auto fit_to_machine = [&](const Survey& survey) {
    request.bytes = make_job(config, survey)->file_size().stored;
    if (!options.output.empty()) check_output(request);
    const unsigned threads = options.threads > 0 ? options.threads : usable_threads();
    return plan_resources(config, survey, backends, threads, usable_memory_bytes());
  };
  if (const std::optional<Survey> some = survey_some_cells(config)) fit_to_machine(*some);
  const Survey survey = survey_cells(config);
  const Sweep sweep{config, survey, backends, fit_to_machine(survey)};
  const std::unique_ptr<Job> job = make_job(config, survey);
  if (options.dry_run) return print_dry_run(sweep, job->file_size());

  OutputFile output(request);
  if (!options.quiet) {
    fmt::print(stderr, "Auditing, then running {} rings on {}\n",
               count_text(survey.valid_cells() * config.start.samples), hardware_text(sweep));
  }
  run_sweep(sweep, *job, output, options.quiet ? nullptr : stderr);
  if (!options.quiet) info({options.output, false});
}

}  // namespace ringsweep::cli
