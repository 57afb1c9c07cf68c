#include <fmt/format.h>

#include <algorithm>

#include "host/config/identity.hpp"
#include "host/engine/assembly.hpp"
#include "host/engine/destination.hpp"
#include "host/engine/engine.hpp"
#include "host/io/input_file.hpp"
#include "host/jobs/jobs.hpp"
#include "host/recognition/features.hpp"
#include "ringsweep/result_reader.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

namespace fs = std::filesystem;

// Two, if some records turn out damaged, and one more if another merge takes over.
constexpr int kMostAttempts = 4;

[[noreturn]] void refuse_missing(const JournalScan& scan, const MergeOptions& options) {
  const std::uint64_t instances = scan.header()->instances;
  const std::string shards = scan.unfinished_shards();
  throw BadInput(fmt::format(
      "{} of {} instances are missing{}. {}{}", count_text(instances - size_of(scan.covered())),
      count_text(instances),
      shards.empty() ? "" : fmt::format(", in the shards {} of {}", shards, scan.shard_count()),
      shards.empty() ? "Run the sweep again to carry on" : "Run those again",
      options.partial ? "" : ", or add --partial to export the rest"));
}

// The sweep as its journals describe it, from the input files as they are now.
SweepConfig config_of(const JournalHeader& header, const JournalKey& key, const fs::path& output) {
  SweepConfig config;
  try {
    config = read_config({journal_folder(output), header.config, {}, {}, true});
    if (config.recognition) compute_features(config);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format(
        "{}.\nIf the inputs have moved, `ringsweep run CONFIG -o {}` assembles the shards too",
        error.what(), output.string()));
  }
  if (const std::string identity = identity_of(config); identity != header.identity) {
    throw BadInput(
        fmt::format("the journals were written with other inputs or by another version: "
                    "{}. Restore what they were written with",
                    differences(identity, header.identity)));
  }
  config.start.first_sample = key.first_sample;
  return config;
}

// A merge may replace its own partial results, and in the end the result that it extends.
OutputRequest request_for(const MergeOptions& options, const SweepConfig& config,
                          const JournalHeader& header, bool partial) {
  const fs::path path = options.partial_output.empty() ? options.output : options.partial_output;
  const bool extends = config.start.first_sample > 0 && resolved(path) == resolved(options.output);
  if (partial && extends)
    throw BadInput(
        "a partial result would replace the one that is being extended. Give it -o NAME");
  OutputRequest request{path, options.overwrite};
  request.gives_way = earlier_stage(path, header.identity, extends ? config.start.first_sample : 0);
  request.tag = tag_of(header.identity);
  request.inputs = hashed_files(header.provenance.input_hashes);
  if (resolved(path) != resolved(options.output)) request.inputs.push_back(options.output);
  for (const InputFile& input : config.inputs) request.inputs.push_back(input.path);
  return request;
}

RunStatus assemble(const MergeOptions& options, const JournalKey& key) {
  std::optional<SweepConfig> config;
  Survey survey;
  const unsigned threads = Crew().machine().threads;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const JournalScan scan(options.output, key);
    if (!scan.header()) throw RunFailure("the journals have disappeared");
    const JournalHeader& header = *scan.header();
    const bool partial = size_of(scan.covered()) < header.instances;
    if (partial && (!options.partial || scan.covered().empty())) refuse_missing(scan, options);
    if (!config) {
      config = config_of(header, key, options.output);
      survey = survey_sweep(*config, threads, [](const Survey& /*survey*/) {});
    }

    OutputRequest request = request_for(options, *config, header, partial);
    request.bytes = make_job(*config, survey)->file_size().stored;
    check_output(request);
    remove_unfinished_files(request.path, key.tag, true);
    Assembly assembly(*config, survey, request, options.output, partial, threads);
    const Assembly::Replay replay = assembly.replay(scan, options.stop, options.log);
    if (replay == Assembly::Replay::stopped) return RunStatus::stopped;
    if (replay == Assembly::Replay::damaged) {
      say(options.log, "Some records are damaged\n");
    } else if (assembly.publish(header.provenance)) {
      if (!options.partial) clear_away(options.output, key.tag);
      return RunStatus::finished;
    }
  }
  throw RunFailure("the journals keep getting lost or damaged. Check the disk");
}

}  // namespace

RunStatus merge(const MergeOptions& options) {
  if (options.output.empty()) throw BadInput("OUT.h5 is empty. Give the -o of the shards");
  if (!options.partial && !options.partial_output.empty())
    throw BadInput("-o names a partial result. Add --partial, or remove it");
  const std::string first_file = file_identity(options.output);
  for (const JournalName& journal : list_journals(options.output)) {
    const std::optional<JournalHeader> header = read_header(journal);
    if (!header) continue;
    const auto is_done = [&] {
      return (!options.overwrite || file_identity(options.output) != first_file) &&
             is_complete(options.output, header->identity);
    };
    try {
      refuse_other_work(options.output, journal.key, header->identity);
      if (!is_done()) return assemble(options, journal.key);
    } catch (const std::runtime_error&) {
      if (!is_done()) throw;
    }
    ResultReader(options.output).verify();
    clear_away(options.output, journal.key.tag);
    return RunStatus::already_complete;
  }
  const std::optional<ExistingResult> existing = existing_result(options.output);
  if (existing && !existing->partial) {
    ResultReader(options.output).verify();
    clear_away(options.output, tag_of(existing->identity));
    return RunStatus::already_complete;
  }
  throw BadInput(
      fmt::format("there are no journals in {}. Give the -o of the shards, once they "
                  "have run",
                  journal_folder(options.output).string()));
}

}  // namespace ringsweep
