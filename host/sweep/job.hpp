#pragma once

#include <filesystem>
#include <functional>

#include "host/io/result_writer.hpp"
#include "host/studies/study.hpp"
#include "host/sweep/batches.hpp"
#include "host/sweep/survey.hpp"
#include "ringsweep/result_reader.hpp"

namespace ringsweep {

// One piece of a batch with its results. `group` is null for an invalid cell, and for a piece
// that a partial result lacks.
struct PieceResults {
  const Piece& piece;
  const Group* group;
  std::uint32_t group_index;
  const Results& results;
  std::span<const Finding> findings{};  // of a study, one for each instance
};

struct FinishedBatch {
  Batch batch;
  std::vector<Group> groups;
  Results results;
  std::vector<Finding> findings{};

  template <class Visit>
  void for_each_piece(Visit visit) const {
    std::uint32_t group = 0;
    for (const Piece& piece : batch) {
      const bool valid = piece.plan.valid();
      const Group* own = valid ? &groups[group] : nullptr;
      visit(PieceResults{piece, own, group, results,
                         valid && !findings.empty()
                             ? std::span(findings).subspan(own->first_ring, piece.count)
                             : std::span<const Finding>()});
      group += valid ? 1 : 0;
    }
  }
};

// A batch as it is before its results are filled in. Its groups only count the instances.
inline FinishedBatch with_groups(Batch batch) {
  FinishedBatch finished{std::move(batch), {}, {}};
  std::uint32_t first = 0;
  for (const Piece& piece : finished.batch) {
    if (!piece.plan.valid()) continue;
    finished.groups.push_back({piece.plan.cell, piece.first_sample, piece.count, first});
    first += piece.count;
  }
  return finished;
}

// A journal keeps only this of a recognition's winding numbers.
inline bool has_slipped(const CellPlan& plan, const Outcome& outcome) {
  return outcome.slipped != 0 ||
         (outcome.winding != kNoWinding && outcome.winding != plan.reference->label);
}

// Estimates, in bytes.
struct FileSize {
  double stored = 0;
  double uncompressed = 0;
};

struct JobSetting {
  std::filesystem::path scratch;  // a free name beside the result
  unsigned threads = 1;           // that finish() may use
  bool partial = false;
  const ResultReader* earlier = nullptr;  // has the samples before start.first_sample
};

// Turns the results of a sweep into the variables of its file.
class Job {
 public:
  // Takes batches in ascending order, with any gaps, and makes mismatches infinite.
  using Sieve = std::function<void(FinishedBatch&)>;

  virtual ~Job() = default;

  [[nodiscard]] virtual FileSize file_size() const = 0;
  // For the scores that cannot change the result, and need no place in a journal. May be empty.
  [[nodiscard]] virtual Sieve make_sieve() const { return {}; }

  virtual void begin(ResultWriter& writer, const JobSetting& setting) = 0;
  // Pieces come in the order of cells and samples.
  virtual void record(const PieceResults& piece) = 0;
  virtual void finish(ResultWriter& writer) = 0;
};

}  // namespace ringsweep
