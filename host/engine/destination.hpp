// What already stands at a run's output, and whether the run may go there.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/journal/journal_folder.hpp"

namespace ringsweep {

struct ExistingResult {
  std::string identity;
  std::uint64_t samples = 0;
  bool partial = false;
};

// Nothing unless the file is a result that names its identity.
std::optional<ExistingResult> existing_result(const std::filesystem::path& path);

bool is_complete(const std::filesystem::path& path, const std::string& identity);

// For OutputRequest::gives_way: a partial result of this sweep, or the one that it extends.
std::function<bool()> earlier_stage(const std::filesystem::path& path, const std::string& identity,
                                    std::uint64_t extended_samples);

// The samples that an extension can keep, or 0 if the sweep starts afresh. Throws BadInput if that
// would replace a result without leave.
std::uint64_t samples_to_keep(const RunOptions& options, const SweepConfig& config,
                              const std::string& identity);

// Throws BadInput, with what differs, if the journals hold another sweep's work.
void refuse_other_work(const std::filesystem::path& output, const JournalKey& key,
                       const std::string& identity);

double bytes_of_other_work(const std::filesystem::path& output, const JournalKey& key);

// All that a sweep was made from, by its attribute `input_sha256`: also the configuration's file.
std::vector<std::filesystem::path> hashed_files(const std::string& hashes);

// Removes the journals and unfinished files of a sweep whose result is complete.
void clear_away(const std::filesystem::path& output, const std::string& tag);

}  // namespace ringsweep
