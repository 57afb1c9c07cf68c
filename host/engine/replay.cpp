#include "host/engine/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "host/config/identity.hpp"
#include "host/engine/destination.hpp"
#include "host/engine/engine.hpp"
#include "host/engine/instance_address.hpp"
#include "host/io/output_file.hpp"
#include "host/jobs/network_output.hpp"
#include "host/jobs/replay_output.hpp"
#include "host/recognition/features.hpp"
#include "host/studies/tolerance.hpp"
#include "host/sweep/limits.hpp"
#include "ringsweep/numerics/portable.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

constexpr double kMostPhases = 1e8;
constexpr double kMostTimes = 1e6;

// Its rings are the same, and only their last bits may differ.
bool has_other_numerics(const SweepConfig& config, const ResultReader& result) {
  return !result.has_attribute("identity") ||
         differ_only_in_numerics(identity_of(config), result.text("identity"));
}

SweepConfig config_of(const ResultReader& result, const std::filesystem::path& path) {
  const std::string job = result.text("job");
  if (job == "states" || job == "replay") {
    throw BadInput(
        fmt::format("{} is a result of {}, and has no rings to replay", path.string(), job));
  }
  SweepConfig config = read_config({path, result.text("config"), {}, {}, true});
  if (config.recognition) compute_features(config);
  const std::string hashes = result.text("input_sha256");
  for (const InputFile& input : config.inputs) {
    if (hashes.find(input.sha256) != std::string::npos) continue;
    throw BadInput(fmt::format("{} has changed since the sweep. Restore it", input.path.string()));
  }
  if (!has_other_numerics(config, result) && result.text("identity") != identity_of(config)) {
    throw BadInput(fmt::format("the sweep cannot be repeated: {}",
                               differences(identity_of(config), result.text("identity"))));
  }
  return config;
}

// The start that a study made up, in turns.
std::vector<double> studied_start(const SweepConfig& config, const ResultReader& result,
                                  const CellPlan& plan, const Work& work,
                                  InstanceAddress& address) {
  if (config.study == Study::rare) {
    std::vector<double> phases =
        result.read("example_phase", plan.index * result.element_count("oscillator"), plan.size);
    if (std::isnan(phases.front())) throw BadInput("--at: no start of this cell reached its state");
    for (double& phase : phases) phase /= kTwoPi;
    return phases;
  }
  const std::vector<double> direction =
      unit_direction(config, plan.index, address.sample / kRaysPerDirection);
  if (direction.empty())
    throw BadInput(fmt::format("--at direction is a site that a ring of {} lacks", plan.size));
  const double amplitude = address.amplitude.value_or(
      result.at("first_slip", plan.index * config.start.samples + address.sample));
  if (std::isnan(amplitude))
    throw BadInput("--at lacks amplitude, and this ray never slips. Add it");
  address.text += fmt::format(",amplitude={}", amplitude);
  return displaced_start(config, plan, work.sites, direction,
                         address.sample % kRaysPerDirection == 0 ? amplitude : -amplitude);
}

// The ring as the sweep ran it.
Work work_for(const SweepConfig& config, const ResultReader& result, const CellPlan& plan,
              CellPlanner& planner, InstanceAddress& address) {
  Work work = empty_work(config, 0);
  work.earlier_times = {};
  work.keep_outcomes = true;
  work.watch_passage = false;
  add_groups(config, planner, {{plan, address.sample, 1}}, work);
  if (config.study == Study::rare || config.study == Study::tolerance) {
    work.given = studied_start(config, result, plan, work, address);
    work.start = StartKind::phases;
    work.groups.front().cell.start_gain = 1;
  }
  return work;
}

// Long enough to show that nothing slips after a ring has settled.
double usual_duration(const Cell& cell, const std::optional<Outcome>& settled) {
  if (!settled) return cell.end_time;
  const double last = settled->winding == kNoWinding ? cell.end_time : settled->event_time;
  return std::max(last + 2 * cell.longest_delay, 25 / std::max(cell.kappa, cell.network.reach));
}

std::vector<double> times_of(const ReplayOptions& options, const CellPlan& plan) {
  const double duration = plan.cell.end_time;
  const double most = std::floor(std::min(kMostPhases / plan.size, kMostTimes));
  const double usual = std::clamp(std::ceil(duration / plan.cell.step), 500.0, 2000.0) + 1;
  if (options.count && (*options.count < 2 || static_cast<double>(*options.count) > most))
    throw BadInput(
        fmt::format("--count is {}. Give 2 to {:.0f} for this ring", *options.count, most));
  const std::size_t count =
      duration == 0 ? 1 : options.count.value_or(static_cast<std::int64_t>(std::min(usual, most)));
  std::vector<double> times(count, duration);
  for (std::size_t k = 0; k + 1 < count; ++k)
    times[k] = duration * static_cast<double>(k) / static_cast<double>(count - 1);
  return times;
}

void compare_with_stored(const SweepConfig& config, const ResultReader& result,
                         const InstanceAddress& address, std::int32_t winding, std::FILE* log) {
  const std::optional<VariableSpec> label = label_spec(config, config.task, {});
  if (!label || config.recognition || !config.output.instances || result.has_attribute("partial"))
    return;
  const double stored =
      result.at(label->name,
                (address.cell * config.time_count() + address.time_point) * config.start.samples +
                    address.sample);
  if (stored == winding) return;
  if (has_other_numerics(config, result)) {
    return say(log,
               "Note: the sweep found another W with the numerics of version {}. This ring is "
               "sensitive to rounding\n",
               result.text("ringsweep_version"));
  }
  say(log,
      "Note: the sweep found another W on {} ({}). This ring is sensitive to rounding; --backend "
      "and --simd choose the same hardware\n",
      result.text("backend"), result.text("device"));
}

}  // namespace

void replay(const ReplayOptions& options) {
  const auto started = std::chrono::steady_clock::now();
  if (options.time && !(*options.time >= 0 && *options.time <= kLargestNumber))
    throw BadInput("--time must be a number of at least 0");
  const ResultReader result(options.result);
  SweepConfig config = config_of(result, options.result);
  InstanceAddress address = find_instance(config, result, options.at);
  OutputRequest request{options.output, options.overwrite};
  request.inputs = hashed_files(result.text("input_sha256"));
  request.inputs.push_back(std::filesystem::absolute(options.result));
  for (const InputFile& input : config.inputs) request.inputs.push_back(input.path);
  check_output(request);

  CellPlanner planner(config);
  CellPlan plan = planner.plan(address.cell);
  if (!plan.valid())
    throw BadInput(
        fmt::format("--at: this cell was not run, for it has {}", fault_text(plan.fault)));
  if (config.time_axis) plan.cell.end_time = config.time_axis->values[address.time_point];
  const Engine engine(config, options.hardware, Crew().machine(), options.log,
                      [](auto&&... /*all*/) {});
  const Backend& backend = engine.sweep().backends.sweep();
  const std::unique_ptr<Worker> worker = backend.make_worker();

  Course course{plan, work_for(config, result, plan, planner, address)};
  Work& work = course.work;
  const Outcome outcome = worker->run(work).outcomes.front();
  compare_with_stored(config, result, address, outcome.winding, options.log);
  if (config.task == Task::settle) course.settled = outcome;

  plan.cell.end_time = options.time.value_or(usual_duration(plan.cell, course.settled));
  config.output.window = false;
  work.details_per_outcome = 0;
  CellLimits(config).check(plan);
  course.times = times_of(options, plan);
  work.task = Task::evolve;
  work.keep_phases = true;
  work.groups.front().cell.end_time = plan.cell.end_time;
  work.earlier_times = std::span(course.times).first(course.times.size() - 1);
  course.results = worker->run(work);

  OutputFile output(request);
  ResultWriter writer(output.private_path());
  write_course(config, course, writer);
  writer.set_text("at", address.text);
  writer.set_text("input_sha256", result.text("input_sha256"));
  writer.set_text("backend", backend.name());
  writer.set_text("device", backend.device());
  writer.set_number(
      "seconds", std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
  writer.finish();
  output.publish();
}

}  // namespace ringsweep
