#pragma once

#include <filesystem>

#include "host/io/result_writer.hpp"
#include "host/sweep/batches.hpp"
#include "host/sweep/survey.hpp"

namespace ringsweep {

// One piece of a batch with its results. `group` is null for an invalid cell.
struct PieceResults {
  const Piece& piece;
  const Group* group;
  std::uint32_t group_index;
  const Results& results;
};

// Estimates, in bytes.
struct FileSize {
  double stored = 0;
  double uncompressed = 0;
};

// Turns the results of a sweep into the variables of its file.
class Job {
 public:
  virtual ~Job() = default;

  [[nodiscard]] virtual FileSize file_size() const = 0;

  // `scratch` is a free name beside the result.
  virtual void begin(ResultWriter& writer, const std::filesystem::path& scratch) = 0;
  // Pieces come in the order of cells and samples.
  virtual void record(const PieceResults& piece) = 0;
  virtual void finish(ResultWriter& writer) = 0;
};

}  // namespace ringsweep
