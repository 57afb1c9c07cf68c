#include "host/recognition/features.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "host/features/signal.hpp"
#include "host/io/input_file.hpp"
#include "host/theory/encoding.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {
namespace {

constexpr std::size_t kMostNamedFaults = 10;

std::vector<double> sine_wave(const Tone& tone, double rate) {
  std::vector<double> samples(static_cast<std::size_t>(std::lround(tone.seconds * rate)));
  for (std::size_t n = 0; n < samples.size(); ++n) {
    samples[n] = std::sin(kTwoPi * wrap_turns(tone.frequency * static_cast<double>(n) / rate));
  }
  return samples;
}

class Extractor {
 public:
  explicit Extractor(SweepConfig& config) : config_(config), recognition_(*config.recognition) {
    for (auto& [shape, set] : recognition_.features) {
      shapes_.push_back(shape);
      set.templates.columns = set.queries.columns = shape.size;
    }
  }

  void add(DataSet& data, NumberTable FeatureSet::*table) {
    for (Item& item : data.items) {
      try {
        append(vectors_of(data, item), table);
      } catch (const BadInput& error) {
        faults_.push_back(fmt::format("{}: {}", data.key, error.what()));
        if (faults_.size() == kMostNamedFaults) refuse_faults("\nThe rest were not looked at");
      }
    }
  }

  void refuse_faults(std::string_view ending) const {
    if (!faults_.empty()) throw BadInput(fmt::format("{}{}", fmt::join(faults_, "\n"), ending));
  }

 private:
  void append(const FeatureVectors& vectors, NumberTable FeatureSet::*table) {
    auto vector = vectors.begin();
    for (auto& entry : recognition_.features) {
      std::vector<double>& values = (entry.second.*table).values;
      values.insert(values.end(), vector->begin(), vector->end());
      ++vector;
    }
  }

  FeatureVectors vectors_of(const DataSet& data, Item& item) {
    if (recognition_.front_end == nullptr) {
      check_split(data, item, item.identity);
      return {std::exchange(item.features, {})};
    }
    const std::string bytes = item.tone ? "" : read_file(item.file);
    const std::string hash =
        item.tone ? fmt::format("{} Hz {} s", item.tone->frequency, item.tone->seconds)
                  : sha256_hex(bytes);
    check_split(data, item, hash);
    if (!item.tone && (item.identity.empty() || hashed_.insert(item.identity).second)) {
      config_.inputs.push_back({item.file, hash, true});
    }
    const Sampling& sampling = recognition_.sampling;
    try {
      const std::vector<double> samples = item.tone ? sine_wave(*item.tone, sampling.rate)
                                                    : resampled(decode_audio(bytes), sampling.rate);
      return recognition_.front_end->extract(samples, sampling, shapes_);
    } catch (const BadInput& error) {
      throw BadInput(
          fmt::format("{} {}", item.tone ? item.name : item.file.string(), error.what()));
    }
  }

  // A rate on queries that the search has seen would not be a test.
  void check_split(const DataSet& data, const Item& item, const std::string& contents) {
    if (&data == &recognition_.queries && !recognition_.tuning.items.empty())
      tested_.emplace(contents, item.name);
    const auto same = tested_.find(contents);
    if (&data != &recognition_.tuning || same == tested_.end()) return;
    throw BadInput(
        fmt::format("{} is also in data.queries{}. Give the search and the test separate queries",
                    item.name, same->second == item.name ? "" : ", as " + same->second));
  }

  SweepConfig& config_;
  RecognitionConfig& recognition_;
  std::vector<FeatureShape> shapes_;
  std::vector<std::string> faults_;
  std::map<std::string, std::string> tested_;
  std::set<std::string> hashed_;
};

void find_steepest(const SweepConfig& config, FeatureSet& set) {
  const auto size = static_cast<double>(set.templates.columns);
  const std::optional<NetworkConfig>& network = config.network;
  const std::shared_ptr<const KnownGraph> graph =
      network
          ? network->graph_for(network->recipe_for(size, config[Parameter::neighbours].in_or(0, 1)))
          : nullptr;
  for (std::size_t index = 0; index < set.templates.rows(); ++index) {
    const std::span<const double> row = set.templates.row(index);
    const double rise = graph ? graph->steepest_rise(row) : steepest_rise(row);
    if (rise <= set.steepest_rise) continue;
    set.steepest_rise = rise;
    set.steepest_template = index;
  }
}

// A ring never sees what all of a vector's features have in common.
void find_spread(FeatureSet& set) {
  const std::size_t size = set.templates.columns;
  const auto centre = [&](std::span<const double> row) {
    return std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(size);
  };
  const std::span<const double> first = set.templates.row(0);
  const double first_centre = centre(first);
  std::vector<double> sums(size);
  double squares = 0;
  double count = 0;
  for (const NumberTable* table : {&set.templates, &set.queries}) {
    for (std::size_t index = 0; index < table->rows(); ++index) {
      const std::span<const double> row = table->row(index);
      const double shift = centre(row) - first_centre;
      for (std::size_t j = 0; j < size; ++j) {
        const double change = row[j] - first[j] - shift;
        sums[j] += change;
        squares += change * change;
        set.largest = std::max(set.largest, std::abs(row[j]));
      }
      ++count;
    }
  }
  squares -= std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) / count;
  set.spread = std::sqrt(std::max(squares, 0.0) / count / static_cast<double>(size));
}

}  // namespace

void compute_features(SweepConfig& config) {
  RecognitionConfig& recognition = *config.recognition;
  Extractor extractor(config);
  extractor.add(recognition.templates, &FeatureSet::templates);
  extractor.add(recognition.queries, &FeatureSet::queries);
  extractor.add(recognition.tuning, &FeatureSet::queries);
  extractor.refuse_faults("");
  for (auto& entry : recognition.features) {
    find_steepest(config, entry.second);
    find_spread(entry.second);
  }
}

}  // namespace ringsweep
