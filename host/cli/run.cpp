#include "host/engine/run.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "host/cli/commands.hpp"
#include "host/cli/exit.hpp"
#include "host/cli/signals.hpp"
#include "host/config/sweep_config.hpp"
#include "host/io/input_file.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep::cli {
namespace {

Shard parse_shard(const std::string& text) {
  Shard shard;
  int length = 0;
  if (text.find_first_not_of("0123456789/") != std::string::npos ||
      std::sscanf(text.c_str(), "%9u/%9u%n", &shard.index, &shard.count, &length) != 2 ||
      static_cast<std::size_t>(length) != text.size()) {
    throw BadInput(
        fmt::format("--shard is {}. Write I/N, as in 0/8 for the first of 8", in_quotes(text)));
  }
  return shard;
}

double parse_duration(const std::string& text) {
  char* unit = nullptr;
  const double number = std::strtod(text.c_str(), &unit);
  for (const auto& [name, seconds] :
       {std::pair{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}}) {
    if (unit != text.c_str() && std::string_view(unit) == name) return number * seconds;
  }
  throw BadInput(
      fmt::format("--max-time is {}. Write it as in 90s, 30m, 1.5h or 2d", in_quotes(text)));
}

void report(RunStatus status, const std::filesystem::path& output, bool quiet) {
  StopOnSignals::settle();
  if (status == RunStatus::stopped) return say(stderr, "{}", kStoppedText);
  if (quiet) return;
  if (status == RunStatus::finished) return info({output.string(), false, false});
  if (status == RunStatus::already_complete)
    return fmt::print("{} is complete, so there is nothing to do\n", output.string());
  fmt::print("This shard is finished. When all are, run: ringsweep merge {}\n", output.string());
}

}  // namespace

void run(const RunCommand& command) {
  RunOptions options = command.options;
  options.log = command.quiet ? nullptr : stderr;
  if (command.shard) options.shard = parse_shard(*command.shard);
  if (command.max_time) options.max_seconds = parse_duration(*command.max_time);
  const bool reads_input = options.config == "-";
  if (reads_input) {
    options.config = "config";
    options.toml = read_standard_input(kMaxConfigBytes);
  }
  if (command.dry_run) return fmt::print("{}", dry_run(options));

  const StopOnSignals signals(options.journal);
  options.stop = StopOnSignals::flag();
  const std::unique_ptr<Crew> crew = command.alone ? std::make_unique<Crew>() : join_crew();
  // All is said before the crew parts, since a launcher ends all ranks once one exits with a fault.
  RunStatus status = RunStatus::stopped;
  try {
    // mpirun gives standard input to its first rank alone.
    if (reads_input) options.toml = crew->lead([&] { return *options.toml; });
    status = ringsweep::run(options, *crew);
    if (crew->leads()) report(status, options.output, command.quiet);
  } catch (...) {
    throw Exit{report_failure()};
  }
  if (status == RunStatus::stopped) throw Exit{kStoppedEarly};
}

void merge(const MergeCommand& command) {
  MergeOptions options = command.options;
  options.log = command.quiet ? nullptr : stderr;
  const StopOnSignals signals(true);
  options.stop = StopOnSignals::flag();
  const RunStatus status = ringsweep::merge(options);
  const bool elsewhere = status == RunStatus::finished && !options.partial_output.empty();
  report(status, elsewhere ? options.partial_output : options.output, command.quiet);
  if (status == RunStatus::stopped) throw Exit{kStoppedEarly};
}

void replay(const ReplayCommand& command) {
  ReplayOptions options = command.options;
  options.log = command.quiet ? nullptr : stderr;
  const StopOnSignals signals(false);
  ringsweep::replay(options);
  report(RunStatus::finished, options.output, command.quiet);
}

}  // namespace ringsweep::cli
