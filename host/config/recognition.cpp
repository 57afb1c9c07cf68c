// The job `recognition`: its sections [features] and [task], and how it maps onto a sweep.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/config/reader.hpp"
#include "host/io/audio_file.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

constexpr double kMaxFeatureValues = 1e9;

void read_front_end(ConfigReader& reader) {
  Document& document = reader.document();
  RecognitionConfig& recognition = *reader.config().recognition;
  std::vector<std::string_view> names;
  names.reserve(kFrontEnds.size() + 1);
  for (const FrontEnd* front_end : kFrontEnds) names.push_back(front_end->name);
  names.emplace_back("none");
  document.set_default("features.kind",
                       recognition.of_images ? "none" : std::string(kCepstra.name));
  const std::size_t choice = document.choice("features.kind", names);
  reader.read_or(Parameter::scale, 1);
  if (choice == kFrontEnds.size()) return;

  const FrontEnd& front_end = *(recognition.front_end = kFrontEnds[choice]);
  Sampling& sampling = recognition.sampling;
  document.set_default("features.rate", static_cast<std::int64_t>(sampling.rate));
  sampling.rate = document.number("features.rate", {1, 1e6, true});
  if (&front_end == &kSpectrum) {
    document.set_default("features.pad", static_cast<std::int64_t>(sampling.pad));
    sampling.pad =
        static_cast<std::size_t>(document.number("features.pad", {0, kMaxSoundSamples, true}));
  }
  reader.read_or(Parameter::feature_size, static_cast<double>(front_end.default_size));
  reader.read_or(Parameter::max_frequency, front_end.default_cut_off(sampling.rate));
  for (const double cut_off : reader.config()[Parameter::max_frequency].values) {
    if (2 * cut_off > sampling.rate) {
      document.refuse(
          "features.max_frequency",
          fmt::format("is {}, above half of features.rate. Give at most {}, or raise the rate",
                      cut_off, sampling.rate / 2));
    }
  }
}

void read_score(ConfigReader& reader) {
  Document& document = reader.document();
  Setting& score = reader.config()[Parameter::score];
  document.set_default("task.score", "order");
  if (document.kind("task.score") == ValueKind::list) {
    document.refuse("task.score", "is a bare list. For an axis, write { values = [...] }");
  }
  if (document.kind("task.score") != ValueKind::table) {
    score.values = {static_cast<double>(
        document.choice("task.score", {kScoreNames.begin(), kScoreNames.end()}))};
    return;
  }
  document.allow_only("task.score", {"task.score.values"});
  score.axis = spec_of(Parameter::score).axis;
  for (const std::string& name : document.words("task.score.values")) {
    const auto index = static_cast<double>(std::find(kScoreNames.begin(), kScoreNames.end(), name) -
                                           kScoreNames.begin());
    if (index == kScoreNames.size() ||
        std::count(score.values.begin(), score.values.end(), index) > 0) {
      document.refuse("task.score.values",
                      fmt::format("has {}. Give each of \"{}\" at most once", in_quotes(name),
                                  fmt::join(kScoreNames, "\" and \"")));
    }
    score.values.push_back(index);
  }
}

void read_task(ConfigReader& reader) {
  Document& document = reader.document();
  RecognitionConfig& recognition = *reader.config().recognition;
  document.set_default("task.protocol", "nearest");
  recognition.protocol = static_cast<Protocol>(
      document.choice("task.protocol", {kProtocolNames.begin(), kProtocolNames.end()}));
  read_score(reader);

  if (document.kind("task.threshold") != ValueKind::text) {
    reader.read_if_given(Parameter::threshold);
  } else if (document.text("task.threshold") == "learn") {
    recognition.learns_threshold = true;
  } else {
    document.refuse("task.threshold", "must be a number, an axis or \"learn\"");
  }
  if (recognition.protocol == Protocol::pairs && reader.config().has_threshold()) {
    document.refuse("task.threshold",
                    "has no effect on the protocol \"pairs\", which forces a choice between two "
                    "templates. Remove it, or use \"nearest\"");
  }
}

// Every size with every cut-off, unless both are columns of a table.
void list_feature_shapes(ConfigReader& reader) {
  SweepConfig& config = reader.config();
  RecognitionConfig& recognition = *config.recognition;
  if (recognition.front_end == nullptr) {
    const std::size_t size = recognition.templates.items.front().features.size();
    config[Parameter::feature_size].values = {static_cast<double>(size)};
    recognition.features[{size, 0}];
    return;
  }

  const Setting& sizes = config[Parameter::feature_size];
  const Setting& cut_offs = config[Parameter::max_frequency];
  const bool together = !sizes.axis.empty() && sizes.axis == cut_offs.axis;
  const std::size_t items = recognition.templates.items.size() + recognition.sample_count();
  double values = 0;
  for (std::size_t s = 0; s < sizes.values.size(); ++s) {
    for (std::size_t c = together ? s : 0; c < (together ? s + 1 : cut_offs.values.size()); ++c) {
      const FeatureShape shape{static_cast<std::size_t>(sizes.values[s]), cut_offs.values[c]};
      if (!recognition.features.try_emplace(shape).second) continue;
      const std::string objection =
          recognition.front_end->objection(shape, recognition.sampling.rate);
      if (!objection.empty()) reader.document().refuse("features.size", objection);
      values += static_cast<double>(items * std::max<std::size_t>(shape.size, 100));
      if (values > kMaxFeatureValues) {
        reader.document().refuse(
            "features.size", fmt::format("and features.max_frequency make over {:.0e} features of "
                                         "the {} recordings. Give fewer values or recordings",
                                         kMaxFeatureValues, count_text(items)));
      }
    }
  }
}

// The features must fill the network, and images give a lattice its shape.
void fit_network(ConfigReader& reader) {
  SweepConfig& config = reader.config();
  const RecognitionConfig& recognition = *config.recognition;
  for (const double features : config[Parameter::feature_size].values) {
    if (config[Parameter::size].in_or(0, features) == features) continue;
    reader.document().refuse(
        "data.templates",
        fmt::format("has {} features in each, but [model] has {} oscillators. Give one for each",
                    features, config[Parameter::size].in(0)));
  }
  if (!recognition.of_images) return;
  std::uint32_t& columns = config.network->recipe.columns;
  for (const DataSet* set : {&recognition.templates, &recognition.queries, &recognition.tuning}) {
    for (const Item& item : set->items) {
      if (columns == 0) columns = item.width;
      if (item.width == 0 || item.width == columns) continue;
      reader.document().refuse(
          set->key, fmt::format("has {}, which is {} pixels wide, but the lattice has {} columns. "
                                "Give all images its shape",
                                item.name, item.width, columns));
    }
  }
}

}  // namespace

void read_recognition(ConfigReader& reader, const std::vector<std::string>& unlabelled) {
  SweepConfig& config = reader.config();
  RecognitionConfig& recognition = *config.recognition;
  read_ring(reader);
  read_tau(reader);
  recognition.of_images = config.network && config.network->recipe.topology == Topology::lattice;
  read_front_end(reader);
  read_task(reader);
  read_data(reader, unlabelled);
  if (!recognition.labelled) recognition.protocol = Protocol::nearest;
  list_feature_shapes(reader);
  if (config.network) fit_network(reader);

  config.pattern.kind = PatternKind::templates;
  config.start.kind = StartKind::queries;
  config.start.at_reference_frequency = true;
  config.start.samples = recognition.sample_count();
  if (config.spreads_delays() || config.draws_its_model) reader.read_or(Parameter::seed, 0);
}

}  // namespace ringsweep
