// A sweep as the user described it, checked and with its defaults filled in.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/config/parameters.hpp"
#include "host/io/table.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep {

inline constexpr std::uint64_t kMaxAxisLength = 10'000'000;
inline constexpr std::uint64_t kMaxTimes = 10'000;
inline constexpr std::uint64_t kMaxCells = 100'000'000;
inline constexpr std::uint64_t kMaxInstances = 1'000'000'000'000'000;

// A dimension along which cells differ. Cells are numbered in row-major order over all of them.
struct Axis {
  std::string name;
  std::string description;
  std::vector<double> values;
  bool integer = false;
};

// Where an axis lies in the numbering of cells. The default one has a single point.
struct AxisPlace {
  std::uint64_t stride = 1;
  std::uint64_t length = 1;

  [[nodiscard]] std::uint64_t index_in(std::uint64_t cell) const {
    return length == 1 ? 0 : cell / stride % length;
  }
};

// A parameter's values: none, one, or one for each point of an axis.
struct Setting {
  std::vector<double> values;
  std::string axis;
  AxisPlace place;

  [[nodiscard]] bool is_set() const { return !values.empty(); }
  [[nodiscard]] double in(std::uint64_t cell) const { return values[place.index_in(cell)]; }
};

enum class PatternKind : std::uint8_t {
  none,
  rows,    // one pattern per row
  random,  // uniform on [0, scale)
  first,   // the first values, and then the fill
  delays,  // rows of delays, which imply their patterns
};

struct PatternSource {
  PatternKind kind = PatternKind::none;
  NumberTable rows;
  std::string key = "model.pattern";
  std::string axis;  // that picks the row or the random pattern, if any
  AxisPlace place;
};

// A direction of a `plane` start. It is random if neither member is set.
struct Direction {
  std::optional<std::uint32_t> site;
  std::vector<double> values;

  [[nodiscard]] bool is_random() const { return !site && values.empty(); }
};

struct StartConfig {
  StartKind kind = StartKind::uniform;
  std::uint64_t samples = 1;
  bool in_radians = false;
  bool at_reference_frequency = false;
  Axis a;
  Axis b;
  Direction u;
  Direction v;
  NumberTable given;

  [[nodiscard]] bool is_query() const {
    return kind != StartKind::uniform && kind != StartKind::phases;
  }
};

enum class BranchChoice : std::uint8_t {
  unused,     // the job needs no reference state
  implicit,   // the strongest, provided that it is one branch in all cells
  strongest,  // the strongest of each cell
  numbered,
};

struct OutputConfig {
  bool instances = true;
  bool phases = false;
  bool crossings = false;
};

struct InputFile {
  std::filesystem::path path;
  std::string sha256;
};

struct SweepConfig {
  std::string job;
  Task task = Task::settle;
  Precision precision = Precision::float32;

  // An axis of time is not among these: one integration serves all of its values.
  std::vector<Axis> axes;
  std::optional<Axis> time_axis;
  std::vector<double> ascending_times;
  std::vector<Axis> table_columns;
  std::array<Setting, kParameters.size()> settings;
  std::uint64_t cell_count = 1;

  PatternSource pattern;
  BranchChoice branch = BranchChoice::unused;
  StartConfig start;
  OutputConfig output;

  std::string resolved_toml;
  std::vector<InputFile> inputs;

  [[nodiscard]] const Setting& operator[](Parameter parameter) const {
    return settings[static_cast<std::size_t>(parameter)];
  }
  Setting& operator[](Parameter parameter) { return settings[static_cast<std::size_t>(parameter)]; }

  [[nodiscard]] std::uint32_t time_count() const {
    return time_axis ? static_cast<std::uint32_t>(time_axis->values.size()) : 1;
  }
  // The key that sets the delays, for messages.
  [[nodiscard]] std::string delay_key() const {
    return pattern.kind == PatternKind::delays ? pattern.key : "model.tau";
  }
  [[nodiscard]] std::uint64_t ring_count() const { return cell_count * start.samples; }
};

// `overrides` are KEY=VALUE. Throws BadInput.
SweepConfig read_config(const std::filesystem::path& path,
                        const std::vector<std::string>& overrides);

}  // namespace ringsweep
