// The section [data].
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/config/axes.hpp"
#include "host/config/data_sets.hpp"
#include "host/config/reader.hpp"
#include "host/io/audio_file.hpp"
#include "host/io/spelling.hpp"

namespace ringsweep {
namespace {

namespace fs = std::filesystem;

// The label of the nearest template within the tolerance, or else the tone's own frequency.
std::string tone_label(double frequency, double tolerance, const DataSet& templates) {
  std::string label = fmt::format("{}", frequency);
  double nearest = tolerance * (1 + 1e-9);
  for (const Item& item : templates.items) {
    if (!item.tone || std::abs(item.tone->frequency - frequency) > nearest) continue;
    nearest = std::abs(item.tone->frequency - frequency);
    label = item.label;
  }
  return label;
}

DataSet read_tones(const DataSource& source) {
  Document& document = source.document;
  const RecognitionConfig& recognition = source.recognition;
  const std::string tones = source.key + ".tones";
  const std::string seconds = source.key + ".seconds";
  const std::string tolerance = source.key + ".tolerance";
  const bool are_templates = recognition.templates.items.empty();
  document.allow_only(source.key, are_templates ? std::vector{tones, seconds}
                                                : std::vector{tones, seconds, tolerance});
  if (recognition.front_end == nullptr)
    document.refuse(tones, "needs a front end. Set features.kind = \"spectrum\"");

  const double rate = recognition.sampling.rate;
  const bool listed =
      document.kind(tones) == ValueKind::list || document.kind(tones) == ValueKind::text;
  const std::vector<double> frequencies =
      listed ? document.list(tones) : read_values(document, tones, {});
  document.set_default(seconds, 1.0);
  const double duration = document.number(seconds, {2 / rate, kMaxSoundSamples / rate});
  const double within = document.has(tolerance) ? document.number(tolerance, kNotNegative) : 0;

  DataSet set;
  set.column_names = {"frequency"};
  for (const double frequency : frequencies) {
    if (!(frequency > 0 && 2 * frequency < rate)) {
      document.refuse(
          tones, fmt::format("has {} Hz. Give frequencies between 0 and {}, half of features.rate",
                             frequency, rate / 2));
    }
    Item& item = set.items.emplace_back();
    item.name = fmt::format("{} Hz", frequency);
    item.label = tone_label(frequency, within, recognition.templates);
    item.columns = {fmt::format("{:#}", frequency)};
    item.tone = {frequency, duration};
  }
  return set;
}

DataSet read_in_its_form(const DataSource& source) {
  Document& document = source.document;
  if (document.kind(source.key) != ValueKind::table) {
    const std::string name = document.text(source.key);
    std::error_code error;
    const bool is_pattern =
        name.find_first_of("{*") != std::string::npos && !fs::exists(source.folder / name, error);
    return is_pattern ? read_named_files(source) : read_data_table(source);
  }
  if (document.has(source.key + ".files")) return read_named_files(source);
  if (document.has(source.key + ".features")) return read_data_arrays(source);
  if (document.has(source.key + ".tones")) return read_tones(source);
  document.refuse(
      source.key,
      "needs one of the keys `files`, `features` and `tones`. Or give the name of a table");
}

}  // namespace

void read_data(ConfigReader& reader, const std::vector<std::string>& unlabelled) {
  Document& document = reader.document();
  RecognitionConfig& recognition = *reader.config().recognition;
  recognition.folder = document.folder("data.folder");
  const auto read_set = [&](const std::string& key) {
    DataSet set = read_in_its_form({document, key, recognition.folder, recognition});
    set.key = key;
    for (Item& item : set.items) {
      item.label = composed(item.label);
      item.group = composed(item.group);
    }
    order_features_like(recognition.templates, set);
    return set;
  };
  const auto read_vectors = [&](DataSet& set) {
    if (recognition.front_end != nullptr) return;
    for (Item& item : set.items) read_own_vector(document, recognition, set, item);
  };

  recognition.templates = read_set("data.templates");
  read_vectors(recognition.templates);
  recognition.labelled = unlabelled.empty();
  if (recognition.labelled) {
    recognition.queries = read_set("data.queries");
    if (document.has("data.tuning")) recognition.tuning = read_set("data.tuning");
  } else {
    document.erase("data.queries");
    document.erase("data.tuning");
    recognition.queries = read_unlabelled(recognition, unlabelled);
  }
  read_vectors(recognition.queries);
  read_vectors(recognition.tuning);
}

}  // namespace ringsweep
