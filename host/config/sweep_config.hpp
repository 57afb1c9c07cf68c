// A sweep as the user described it, checked and with its defaults filled in.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/config/network_config.hpp"
#include "host/config/parameters.hpp"
#include "host/config/recognition_config.hpp"
#include "host/config/study_config.hpp"
#include "host/io/table.hpp"
#include "ringsweep/results.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep {

inline constexpr std::size_t kMaxConfigBytes = 64 << 20;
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
  std::vector<std::string> words{};  // if the values stand for text, one for each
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
  [[nodiscard]] double in_or(std::uint64_t cell, double otherwise) const {
    return is_set() ? in(cell) : otherwise;
  }
};

enum class PatternKind : std::uint8_t {
  none,
  rows,       // one pattern per row
  random,     // uniform on [0, scale)
  first,      // the first values, and then the fill
  delays,     // rows of delays, which imply their patterns
  templates,  // of a recognition, each in a cell of its own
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

// Of curved histories.
struct HistoryConfig {
  std::uint32_t length = 1;
  double spacing = 0;
  double lowest_slope = INFINITY;
  double highest_slope = -INFINITY;
  double roughness = 0;  // the fourth root of the largest fourth derivative

  [[nodiscard]] double duration() const { return (length - 1) * spacing; }
};

struct StartConfig {
  StartKind kind = StartKind::uniform;
  std::uint64_t samples = 1;
  std::uint64_t first_sample = 0;  // an extension takes those before it from its earlier result
  double interval_width = 0;       // at which a study stops short of `samples`
  bool in_radians = false;
  bool at_reference_frequency = false;
  Axis a;
  Axis b;
  Direction u;
  Direction v;
  NumberTable given;  // a row for each sample
  HistoryConfig history;

  [[nodiscard]] bool is_sampled() const {
    return kind == StartKind::uniform || kind == StartKind::noise;
  }
  [[nodiscard]] bool is_query() const {
    return kind != StartKind::uniform && kind != StartKind::phases && kind != StartKind::history;
  }
  // Such a query takes its phases from the reference state's Ω.
  [[nodiscard]] bool is_in_time() const { return is_query() && !in_radians; }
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
  bool passage = false;  // when each mismatch first comes under the threshold
  bool window = false;
  bool frequencies = false;  // of each oscillator, over the window
  bool waves = false;        // both of the job `states`
  bool exponents = false;
};

struct InputFile {
  std::filesystem::path path;
  std::string sha256;
  bool is_data = false;  // of a recognition
};

struct SweepConfig {
  std::string job;
  Task task = Task::settle;
  Precision precision = Precision::float32;

  bool precision_is_open = false;  // the survey may raise it

  // Some axes are not among these, since one integration serves all of their values: that of time,
  // and a recognition's threshold.
  std::vector<Axis> axes;
  std::optional<Axis> time_axis;
  std::optional<Axis> threshold_axis;
  std::vector<double> earlier_times;  // ascending, at which rings are scored on their way to T
  std::vector<Axis> table_columns;
  std::array<Setting, kParameters.size()> settings;
  // In a recognition, each point of the axes is a run of cells here, one for each template.
  std::uint64_t cell_count = 1;

  std::optional<NetworkConfig> network;  // none for the paper's ring
  bool draws_its_model = false;          // has keys of noise, or of a drawn ω or κ
  bool matches_names = false;            // of its oscillators, among its files
  PatternSource pattern;
  BranchChoice branch = BranchChoice::unused;
  StartConfig start;
  OutputConfig output;
  std::optional<RecognitionConfig> recognition;
  MeasuresConfig measures;
  Study study = Study::none;
  std::uint64_t rings_per_instance = 1;  // of a study, only an estimate
  ToleranceConfig tolerance;

  std::string resolved_toml;
  std::map<std::string, std::string> flat_keys;  // with a file's contents in place of its name
  std::vector<InputFile> inputs;

  [[nodiscard]] const Setting& operator[](Parameter parameter) const {
    return settings[static_cast<std::size_t>(parameter)];
  }
  Setting& operator[](Parameter parameter) { return settings[static_cast<std::size_t>(parameter)]; }

  [[nodiscard]] std::uint32_t time_count() const {
    return time_axis ? static_cast<std::uint32_t>(time_axis->values.size()) : 1;
  }
  [[nodiscard]] std::uint32_t observation_count() const {
    return static_cast<std::uint32_t>(earlier_times.size()) + 1;
  }
  [[nodiscard]] std::uint64_t threshold_count() const {
    return threshold_axis ? threshold_axis->values.size() : 1;
  }
  [[nodiscard]] std::uint64_t template_count() const {
    return recognition ? recognition->templates.items.size() : 1;
  }
  // The dimensions of the result's cells.
  [[nodiscard]] std::vector<const Axis*> result_axes() const {
    std::vector<const Axis*> all;
    all.reserve(axes.size() + 2);
    for (const Axis& axis : axes) all.push_back(&axis);
    if (threshold_axis) all.push_back(&*threshold_axis);
    if (time_axis) all.push_back(&*time_axis);
    return all;
  }
  // How many cells of the result this many cells make.
  [[nodiscard]] std::uint64_t result_cells(std::uint64_t cells) const {
    return cells / template_count() * threshold_count() * time_count();
  }
  [[nodiscard]] bool has_threshold() const {
    return (*this)[Parameter::threshold].is_set() || (recognition && recognition->learns_threshold);
  }
  [[nodiscard]] bool spreads_delays() const {
    const std::vector<double>& spreads = (*this)[Parameter::delay_spread].values;
    return *std::max_element(spreads.begin(), spreads.end()) > 0;
  }
  [[nodiscard]] bool has_noise() const {
    const std::vector<double>& noises = (*this)[Parameter::noise].values;
    return std::any_of(noises.begin(), noises.end(), [](double noise) { return noise > 0; });
  }
  // Whether the states are packed labels, and not winding numbers.
  [[nodiscard]] bool has_packed_labels() const {
    return network && network->labelling != Labelling::cycle;
  }
  // See Results::details.
  [[nodiscard]] std::uint32_t details_per_outcome(std::uint32_t size) const {
    if (network && task == Task::settle) return kLockingDetails;
    return output.window ? kMeanFrequencies + (output.frequencies ? size : 0) : 0;
  }
  [[nodiscard]] const FeatureSet& features_in(std::uint64_t cell) const {
    return recognition->features.at({static_cast<std::size_t>((*this)[Parameter::size].in(cell)),
                                     (*this)[Parameter::max_frequency].in_or(cell, 0)});
  }
  // The key that sets the delays, for messages.
  [[nodiscard]] std::string delay_key() const {
    if (network && !network->delay_key.empty()) return network->delay_key;
    return pattern.kind == PatternKind::delays ? pattern.key : "model.tau";
  }
  [[nodiscard]] bool integrates() const { return study != Study::states; }
  // Whether a cell without a reference state cannot be run.
  [[nodiscard]] bool needs_reference() const {
    return start.is_in_time() || (start.is_query() && pattern.kind != PatternKind::none) ||
           start.at_reference_frequency ||
           (study == Study::rare && !(*this)[Parameter::state].is_set());
  }
  [[nodiscard]] std::uint64_t instances_per_cell() const {
    return study == Study::adaptive || study == Study::rare ? 1 : start.samples;
  }
  // In the plural, for messages.
  [[nodiscard]] std::string instance_name() const {
    if (study == Study::none && network) return "networks";
    return study == Study::none ? "rings" : study == Study::tolerance ? "rays" : "cells";
  }
  [[nodiscard]] std::uint64_t rings_per_cell() const {
    return instances_per_cell() * rings_per_instance;
  }
  [[nodiscard]] std::uint64_t ring_count() const { return cell_count * rings_per_cell(); }
  // What a run has to do, invalid cells included.
  [[nodiscard]] std::uint64_t new_samples() const {
    return instances_per_cell() - start.first_sample;
  }
  [[nodiscard]] std::uint64_t instance_count() const { return cell_count * new_samples(); }
};

struct ConfigSource {
  std::filesystem::path path;
  std::optional<std::string> text;      // if it is not to be read from there
  std::vector<std::string> overrides;   // KEY=VALUE
  std::vector<std::string> unlabelled;  // files that take the place of a recognition's queries
  bool was_run = false;  // it is that of a result, which has settled what the keys leave open
};

// Throws BadInput. A recognition still needs compute_features().
SweepConfig read_config(const ConfigSource& source);

}  // namespace ringsweep
