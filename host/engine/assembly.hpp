// A result in the making: from batches as they finish, or from journals.
#pragma once

#include <memory>
#include <optional>

#include "host/io/output_file.hpp"
#include "host/journal/journal_folder.hpp"
#include "host/sweep/job.hpp"

namespace ringsweep {

class Assembly {
 public:
  // An extension takes its first samples from the result at `extended`.
  Assembly(const SweepConfig& config, const Survey& survey, const OutputRequest& request,
           const std::filesystem::path& extended, bool partial, unsigned threads);

  // In the order of the instances.
  void record(const FinishedBatch& finished);

  enum class Replay : std::uint8_t { done, damaged, stopped };
  // Only a partial result may lack instances.
  Replay replay(const JournalScan& scan, const std::atomic<bool>* stop, std::FILE* log);

  // False if another process of the same sweep has taken over.
  bool publish(Provenance provenance);

 private:
  void skip(Range range, CellPlanner& planner);

  const SweepConfig& config_;
  const Survey& survey_;
  const bool partial_;
  std::optional<ResultReader> earlier_;
  OutputFile output_;
  ResultWriter writer_;
  std::unique_ptr<Job> job_;
  std::uint64_t rings_;
};

}  // namespace ringsweep
