// Cuts a sweep into batches, and turns a batch into a back end's work. Results never depend on
// where the cuts fall, so each back end takes the size that suits it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "host/sweep/cells.hpp"
#include "host/sweep/ranges.hpp"
#include "ringsweep/backend.hpp"

namespace ringsweep {

// Consecutive samples of one cell.
struct Piece {
  CellPlan plan;
  std::uint64_t first_sample = 0;
  std::uint32_t count = 0;
};

// Its valid pieces have one size and graph, and become the groups of its Work in the same order.
using Batch = std::vector<Piece>;

// A batch's instances are consecutive.
Range range_of(const SweepConfig& config, const Batch& batch);
// Takes the start of `rest`: as far as its cell goes, or as a batch can.
Piece take_piece(const SweepConfig& config, CellPlanner& planner, Range& rest);

// A Work with no rings yet: what the sweep asks of every ring.
Work empty_work(const SweepConfig& config, std::uint32_t crossing_capacity);

void add_groups(const SweepConfig& config, CellPlanner& planner, const Batch& batch, Work& work);

// The memory that one ring's input and results take on the host.
double host_bytes_per_ring(const SweepConfig& config, const Work& work, std::uint32_t size,
                           bool outcomes_on_host);

double bytes_per_cell(const SweepConfig& config, std::uint32_t size);

class BatchCutter {
 public:
  using NextRange = std::function<std::optional<Range>()>;

  BatchCutter(const SweepConfig& config, Work prototype, const BatchLimits& limits, NextRange next)
      : config_(config),
        planner_(config),
        prototype_(std::move(prototype)),
        limits_(limits),
        next_range_(std::move(next)) {}

  // The next rings in the order of cells and samples; nothing at the end.
  std::optional<Batch> next();

 private:
  const SweepConfig& config_;
  CellPlanner planner_;
  Work prototype_;
  BatchLimits limits_;
  NextRange next_range_;
  Range rest_;
  bool ended_ = false;
};

}  // namespace ringsweep
