#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/engine/setup.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {

std::string dry_run(const RunOptions& options) {
  Setup setup(options, true);
  const std::uint64_t to_run =
      size_of(ranges_of(options.shard.value_or(Shard()), setup.config.instance_count()));
  setup.fit(options, Crew().machine(), to_run);
  const Engine& engine = *setup.engine;
  const FileSize file = setup.job->file_size();
  const Sweep& sweep = engine.sweep();
  const SweepConfig& config = sweep.config;
  std::string lines;
  const auto line = [&](std::string_view label, const std::string& text) {
    lines += fmt::format("{:<11}{}\n", label, text);
  };
  std::vector<std::string> axes;
  for (const Axis* axis : config.result_axes()) {
    axes.push_back(fmt::format("{} {}", count_text(axis->values.size()), axis->name));
  }

  line("job", config.job);
  if (config.network && config.network->given) line("graph", config.network->given->outline());
  line("cells", count_text(config.result_cells(config.cell_count)) +
                    (axes.empty() ? "" : fmt::format(" ({})", fmt::join(axes, " × "))));
  if (sweep.survey.valid_cells() < config.cell_count) {
    line("invalid", invalid_cells_text(config, sweep.survey));
  }
  const std::string samples = count_text(config.start.samples);
  if (config.study == Study::adaptive) {
    line("instances", fmt::format("at most {} in each cell", samples));
  } else if (config.study == Study::rare || config.study == Study::tolerance) {
    line("rings", "roughly " + count_text(config.ring_count()));
  } else if (config.integrates()) {
    line("instances",
         fmt::format("{} ({} in each cell)", count_text(config.ring_count() * config.time_count()),
                     config.recognition ? fmt::format("{} templates × {} queries",
                                                      count_text(config.template_count()), samples)
                                        : samples));
  }
  line("back end", engine.hardware_text());
  line("memory", "up to " + bytes_text(sweep.resources.host_bytes));
  if (sweep.resources.device_bytes > 0) {
    line("GPU memory", fmt::format("at least {}; batches grow to fit what is free",
                                   bytes_text(sweep.resources.device_bytes)));
  }
  line("file size", "about " + bytes_text(file.stored));
  if (options.journal) line("journal", "about " + bytes_text(setup.journal_bytes));
  const double share = static_cast<double>(to_run) /
                       static_cast<double>(config.cell_count * config.instances_per_cell());
  line("duration", (config.study == Study::adaptive ? "at most roughly " : "roughly ") +
                       duration_text(share * estimate_seconds(sweep, file)) +
                       (options.shard ? " for this shard" : ""));
  return lines;
}

}  // namespace ringsweep
