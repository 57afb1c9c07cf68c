#include "host/engine/destination.hpp"

#include <fmt/format.h>

#include <sstream>

#include "host/config/identity.hpp"
#include "host/io/output_file.hpp"
#include "ringsweep/result_reader.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {

namespace fs = std::filesystem;

std::optional<ExistingResult> existing_result(const fs::path& path) {
  if (!is_hdf5(path)) return std::nullopt;
  try {
    const ResultReader result(path);
    if (!result.has_attribute("identity")) return std::nullopt;
    return ExistingResult{result.text("identity"),
                          static_cast<std::uint64_t>(result.number("samples")),
                          result.has_attribute("partial")};
  } catch (const std::runtime_error&) {
    return std::nullopt;  // so it is protected like any other file
  }
}

bool is_complete(const fs::path& path, const std::string& identity) {
  const std::optional<ExistingResult> existing = existing_result(path);
  return existing && existing->identity == identity && !existing->partial;
}

std::function<bool()> earlier_stage(const fs::path& path, const std::string& identity,
                                    std::uint64_t extended_samples) {
  return [=] {
    const std::optional<ExistingResult> existing = existing_result(path);
    if (!existing) return false;
    if (existing->partial) return existing->identity == identity;
    return existing->samples == extended_samples &&
           differ_only_in_samples(identity, existing->identity);
  };
}

std::uint64_t samples_to_keep(const RunOptions& options, const SweepConfig& config,
                              const std::string& identity) {
  const std::optional<ExistingResult> existing = existing_result(options.output);
  if (options.overwrite || !existing || existing->identity == identity) return 0;
  if (options.extend && config.study != Study::none) {
    throw BadInput(
        "--extend adds a fixed number of samples to every cell, and this sweep chooses its own. "
        "Run "
        "it under another name");
  }
  const bool is_shorter = config.study == Study::none &&
                          differ_only_in_samples(identity, existing->identity) &&
                          existing->samples < config.start.samples && !existing->partial;
  if (is_shorter && options.extend) return existing->samples;

  std::string remedy = "Choose another name, or add --overwrite to replace it";
  if (is_shorter) remedy = "Add --extend to keep its samples, or --overwrite to replace it";
  if (options.extend) remedy = "--extend takes a finished result, and only a larger start.samples";
  throw BadInput(fmt::format("-o: {} exists, and is {} of another sweep: {}. {}",
                             options.output.string(),
                             existing->partial ? "a partial result" : "the result",
                             differences(identity, existing->identity), remedy));
}

void refuse_other_work(const fs::path& output, const JournalKey& key, const std::string& identity) {
  for (const JournalName& journal : list_journals(output)) {
    const std::optional<JournalHeader> header =
        journal.key == key ? std::nullopt : read_header(journal);
    if (!header) continue;
    throw BadInput(fmt::format(
        "-o: {} holds unfinished work of another sweep: {}. Finish that one, choose another name, "
        "or add --discard to delete that work",
        journal_folder(output).string(),
        header->identity != identity
            ? differences(identity, header->identity)
            : fmt::format("this run keeps {} samples of the existing result, and that one {}",
                          count_text(key.first_sample), count_text(journal.key.first_sample))));
  }
}

double bytes_of_other_work(const fs::path& output, const JournalKey& key) {
  double bytes = 0;
  for (const JournalName& journal : list_journals(output)) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(journal.path, error);
    if (!error && journal.key != key) bytes += static_cast<double>(size);
  }
  return bytes;
}

std::vector<fs::path> hashed_files(const std::string& hashes) {
  std::vector<fs::path> files;
  std::istringstream lines(hashes);
  for (std::string hash, path; lines >> hash >> std::ws && std::getline(lines, path);)
    files.emplace_back(path);
  return files;
}

void clear_away(const fs::path& output, const std::string& tag) {
  remove_unfinished_files(output, tag, false);
  remove_journals(output, [&](const JournalKey& key) { return key.tag == tag; });
}

}  // namespace ringsweep
