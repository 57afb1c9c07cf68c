#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "host/cli/commands.hpp"
#include "host/cli/embedded.hpp"
#include "host/cli/exit.hpp"
#include "host/cli/text_layout.hpp"
#include "host/engine/engine.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep::cli {
namespace {

namespace fs = std::filesystem;

const std::initializer_list<EmbeddedFile> kWorkloads{
#include "workloads.inc"
};

constexpr std::string_view kYardstick = "evolve-32";
constexpr const char* kSteps = "oscillator_steps_per_second";
constexpr double kNominalStep = 0.25;
constexpr double kSinesInAStep = 4;

struct Workload {
  std::string name;
  RunOptions options;
  SweepConfig config;
  std::vector<double> seconds{};

  void set_samples(std::uint64_t samples) {
    options.overrides = {fmt::format("start.samples={}", samples)};
    config = read_config({name, options.toml, options.overrides, {}});
  }
};

Workload workload_of(const EmbeddedFile& file, const BenchOptions& bench) {
  RunOptions options;
  options.toml = file.text;
  options.hardware = bench.hardware;
  options.output = fs::temp_directory_path() / fmt::format("ringsweep-bench-{}.h5", getpid());
  return {std::string(file.name), options, read_config({file.name, options.toml, {}, {}})};
}

// As a process of its own, which opens its devices, audits and writes its file. CUDA does not
// survive a fork, so this process must not have used it.
double time_run(const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    try {
      ringsweep::run(options);
      _exit(unlink(options.output.c_str()) == 0 ? 0 : kFailed);
    } catch (...) {
      _exit(report_failure());
    }
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status))
    throw RunFailure("a workload's process could not start, or was killed");
  if (WEXITSTATUS(status) != 0) throw Exit{WEXITSTATUS(status)};
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The factor on the files' samples that makes the yardstick last `seconds`. Starting a GPU takes
// long, so the pace is read from the difference of two runs.
double find_scale(Workload yardstick, double seconds) {
  const auto usual = static_cast<double>(yardstick.config.start.samples);
  constexpr std::uint64_t kFewest = 4096;
  yardstick.set_samples(kFewest);
  const double idle = time_run(yardstick.options);
  for (std::uint64_t samples = 4 * kFewest;; samples *= 4) {
    yardstick.set_samples(samples);
    const double busy = time_run(yardstick.options) - idle;
    if (busy > seconds / 10) return static_cast<double>(samples) * seconds / busy / usual;
  }
}

// So that smaller steps earn nothing. They are counted for each edge, of which a ring has one for
// each oscillator.
double nominal_steps(const SweepConfig& config) {
  CellPlanner planner(config);
  double steps = 0;
  for (std::uint64_t cell = 0; cell < config.cell_count; ++cell) {
    const CellPlan plan = planner.plan(cell);
    steps += (config.network ? plan.edges : plan.size) * plan.cell.end_time * plan.cell.kappa /
             kNominalStep;
  }
  return steps * static_cast<double>(config.start.samples);
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void add_error(const Sweep& sweep, Json& row) {
  std::vector<Discrepancy> found;
  run_audit(sweep.config, sweep.survey, sweep.backends.sweep(), sweep.backends.audit,
            sweep.resources.audit_workers, {}, &found);
  std::vector<double> errors;
  errors.reserve(found.size());
  for (const Discrepancy& ring : found) errors.push_back(ring.worst_phase);
  row["compared_rings"] = found.size();
  row["other_windings"] =
      std::count_if(found.begin(), found.end(), [](auto& ring) { return ring.other_winding; });
  if (sweep.config.task == Task::evolve) row["median_error"] = median(errors);
}

double sines_per_second(const Sweep& sweep) {
  double sines = 0;
  for (const Backend* device : sweep.backends.devices) sines += device->measure_sines_per_second();
  return sines * (sweep.backends.sweep().name() == "cpu" ? sweep.resources.workers : 1);
}

Json measure(std::vector<Workload>& workloads, const BenchOptions& options) {
  Json report{{"workloads", Json::object()}};
  double sines = 0;  // the best of several moments, since others may be using the machine
  for (Workload& workload : workloads) {
    const Engine engine(workload.config, options.hardware, Crew().machine(), nullptr,
                        [](auto&&... /*all*/) {});
    const Sweep& sweep = engine.sweep();
    report["hardware"] = engine.hardware_text();
    sines = std::max(sines, sines_per_second(sweep));
    const double seconds = median(workload.seconds);
    Json& row = report["workloads"][workload.name];
    row = {{"rings", sweep.config.ring_count()},
           {"seconds", workload.seconds},
           {"rings_per_second", static_cast<double>(sweep.config.ring_count()) / seconds}};
    if (sweep.config.task == Task::evolve) row[kSteps] = nominal_steps(sweep.config) / seconds;
    const char* rate = row.contains(kSteps) ? kSteps : "rings_per_second";
    row["relative"] =
        row[rate].get<double>() / report["workloads"][workloads[0].name][rate].get<double>();
    add_error(sweep, row);
  }
  report["sines_per_second"] = sines;
  for (Json& row : report["workloads"]) {
    if (row.contains(kSteps))
      row["share_of_sines"] = kSinesInAStep * row[kSteps].get<double>() / sines;
  }
  return report;
}

std::string report_text(const Json& report) {
  std::vector<Row> rows{
      {"workload", "rings/s", "edge-steps/s", "× evolve-32", "of sines alone", "error"}};
  for (const auto& entry : report["workloads"].items()) {
    const Json& row = entry.value();
    rows.push_back({entry.key(), count_text(std::llround(row["rings_per_second"].get<double>())),
                    number(row.value(kSteps, Json()), 3),
                    fmt::format("{:.2f}", row["relative"].get<double>()),
                    percent(row.value("share_of_sines", double{NAN})),
                    row.contains("median_error")
                        ? number(row["median_error"], 2) + " rad"
                        : fmt::format("{} of {} labels", counted(row["other_windings"]),
                                      counted(row["compared_rings"]))});
  }
  return fmt::format("{}: {} sines/s alone\n{}", report["hardware"].get<std::string>(),
                     number(report["sines_per_second"], 3), table_text(rows, 1));
}

}  // namespace

std::vector<std::string> workload_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : kWorkloads) names.emplace_back(file.name);
  return names;
}

void bench(const BenchOptions& options) {
  if (!(options.seconds > 0 && options.seconds <= 3600))
    throw BadInput("--seconds must be above 0, and at most 3600");
  std::vector<Workload> workloads;
  for (const EmbeddedFile& file : kWorkloads) {
    if (file.name == kYardstick) {
      workloads.insert(workloads.begin(), workload_of(file, options));
    } else if (options.only.empty() ||
               std::count(options.only.begin(), options.only.end(), file.name) > 0) {
      workloads.push_back(workload_of(file, options));
    }
  }
  const double scale = find_scale(workloads.front(), options.seconds);
  for (Workload& workload : workloads) {
    const auto usual = static_cast<double>(workload.config.start.samples);
    if (workload.config.cell_count == 1)
      workload.set_samples(std::llround(std::max(scale * usual, 1.0)));
  }
  // In turns, so that a machine's changing speed touches all alike.
  for (unsigned round = 0; round < options.rounds; ++round) {
    say(stderr, "Round {} of {}\n", round + 1, options.rounds);
    for (Workload& workload : workloads) workload.seconds.push_back(time_run(workload.options));
  }
  const Json report = measure(workloads, options);
  fmt::print("{}", options.json ? json_text(report) : report_text(report));
}

}  // namespace ringsweep::cli
