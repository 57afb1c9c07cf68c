#include <fmt/format.h>

#include <chrono>

#include "host/cli/commands.hpp"
#include "host/cli/summary.hpp"
#include "host/journal/journal_folder.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep::cli {
namespace {

namespace fs = std::filesystem;

// Null if no journal beside the output can be read.
Json progress_of(const fs::path& output) {
  for (const JournalName& name : list_journals(output)) {
    if (!read_header(name)) continue;
    const JournalScan scan(output, name.key);
    if (!scan.header()) continue;
    const Provenance& provenance = scan.header()->provenance;
    std::chrono::duration<double> idle = std::chrono::duration<double>::max();
    std::uint64_t bytes = 0;
    for (const JournalName& journal : scan.journals()) {
      const fs::directory_entry file(journal.path);
      idle =
          std::min<decltype(idle)>(idle, fs::file_time_type::clock::now() - file.last_write_time());
      bytes += file.file_size();
    }
    return {{"instances", scan.header()->instances},
            {"instances_done", size_of(scan.covered())},
            {"extends_samples", name.key.first_sample},
            {"shards", scan.shard_count()},
            {"unfinished_shards", scan.unfinished_shards()},
            {"journals", scan.journals().size()},
            {"journal_bytes", bytes},
            {"backend", provenance.backend},
            {"device", provenance.device},
            {"seconds", provenance.seconds},
            {"seconds_since_write", std::max(idle.count(), 0.0)},
            {"config", scan.header()->config}};
  }
  return {};
}

std::string progress_text(const Json& progress) {
  const double done =
      progress["instances_done"].get<double>() / progress["instances"].get<double>();
  std::string text = fmt::format(
      "Unfinished{}: {} of {} instances are done ({})\nJournals: {}, of {} in all, last written {} "
      "ago\n",
      progress["extends_samples"] > 0 ? " extension" : "", counted(progress["instances_done"]),
      counted(progress["instances"]), percent(done), counted(progress["journals"]),
      bytes_text(progress["journal_bytes"]), duration_text(progress["seconds_since_write"]));
  if (done == 1) return text + "Only the assembly is left: `ringsweep merge` does it\n";
  if (done > 0) {
    const auto seconds = progress["seconds"].get<double>();
    text += fmt::format("Process time: {} on {} ({}), and at that pace {} more\n",
                        duration_text(seconds), printable(progress["backend"]),
                        printable(progress["device"]), duration_text(seconds * (1 - done) / done));
  }
  if (progress["shards"] == 1) return text;
  return text + fmt::format("Unfinished shards, of {}: {}\n", counted(progress["shards"]),
                            printable(progress["unfinished_shards"]));
}

Json summary_of(const InfoOptions& options) {
  const ResultReader result(options.result);
  if (options.verify) result.verify();
  return summarise(result);
}

}  // namespace

void info(const InfoOptions& options) {
  if (options.result.empty()) throw BadInput("RESULT is empty. Name a file that `run` has written");
  const Json progress = progress_of(options.result);
  const bool has_result = progress.is_null() || is_hdf5(options.result);
  Json summary = has_result ? summary_of(options) : Json::object();
  if (!progress.is_null()) summary["unfinished"] = progress;
  if (options.json) return fmt::print("{}", json_text(summary));
  if (has_result) fmt::print("{}", summary_text(summary));
  if (!progress.is_null()) fmt::print("{}", progress_text(progress));
}

}  // namespace ringsweep::cli
