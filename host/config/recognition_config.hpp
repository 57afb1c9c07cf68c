// What the job `recognition` adds to a sweep: its templates and queries, and their features.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/features/front_ends.hpp"
#include "host/io/table.hpp"

namespace ringsweep {

// The label of a query that no template has, and of one that the threshold rejects.
inline constexpr std::string_view kNoneOfThese = "none of these";

// About what the labels and scores of one query's decision take in a result.
inline constexpr double kDecisionBytes = 100;

struct Tone {
  double frequency;
  double seconds;
};

// A template or a query: a recording, a tone, or the user's own vector.
struct Item {
  std::string name;  // the file as the user spelt it, or the table and its row
  std::string label;
  std::string group;
  std::vector<std::string> columns;  // see DataSet::column_names
  std::string identity;  // the same for one file or row under any name; empty for a tone

  std::filesystem::path file;
  std::optional<Tone> tone;
  std::vector<double> features;
  std::uint32_t width = 0;  // if they are the rows of an image
};

struct DataSet {
  std::string key;
  std::vector<Item> items;
  bool has_groups = false;
  std::vector<std::string> column_names;   // of the further columns or fields
  std::vector<std::string> feature_names;  // where a header names them
};

enum class Protocol : std::uint8_t { nearest, pairs, leave_group_out };
inline constexpr std::array<std::string_view, 3> kProtocolNames{"nearest", "pairs",
                                                                "leave-group-out"};

// The feature vectors at one shape of the front end.
struct FeatureSet {
  NumberTable templates;
  NumberTable queries;  // and after them the tuning queries
  std::size_t steepest_template = 0;
  double steepest_rise = 0;  // from one feature to the next, along an edge
  double largest = 0;        // in size
  double spread = 0;         // the deviation of a feature among the vectors, less each one's mean
};

struct RecognitionConfig {
  std::filesystem::path folder;
  DataSet templates;
  DataSet queries;
  DataSet tuning;
  bool of_images = false;  // on a lattice, where a file of rows and columns is one input
  bool labelled = true;    // false for the inputs of `classify`

  const FrontEnd* front_end = nullptr;  // null for the user's own vectors
  Sampling sampling;
  std::map<FeatureShape, FeatureSet> features;  // empty sets until compute_features()

  Protocol protocol = Protocol::nearest;
  bool learns_threshold = false;
  std::vector<std::string> notes;  // what the user should know of the data

  [[nodiscard]] bool has_recordings() const {
    const auto has_files = [](const DataSet& set) {
      return !set.items.empty() && !set.items[0].tone;
    };
    return front_end != nullptr &&
           (has_files(templates) || has_files(queries) || has_files(tuning));
  }
  // Queries, and then tuning queries: the samples of each ring.
  [[nodiscard]] std::size_t sample_count() const {
    return queries.items.size() + tuning.items.size();
  }
  [[nodiscard]] const Item& sample(std::size_t index) const {
    return index < queries.items.size() ? queries.items[index]
                                        : tuning.items[index - queries.items.size()];
  }
};

}  // namespace ringsweep
