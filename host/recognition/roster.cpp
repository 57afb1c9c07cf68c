#include "host/recognition/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

std::vector<std::string> distinct(const DataSet& set, std::string Item::*field) {
  std::set<std::string> found;
  for (const Item& item : set.items) found.insert(item.*field);
  std::vector<std::string> names(found.begin(), found.end());
  std::sort(names.begin(), names.end(), naturally_before);
  return names;
}

// Numbers names in the order in which they are first met.
class Numbering {
 public:
  explicit Numbering(const std::vector<std::string>& first) {
    for (const std::string& name : first) number(name);
  }
  std::uint32_t number(const std::string& name) {
    return numbers_.try_emplace(name, static_cast<std::uint32_t>(numbers_.size())).first->second;
  }

 private:
  std::map<std::string, std::uint32_t> numbers_;
};

// "1" and "1.0", or "Yes" and "yes", would silently be two labels, which is hardly ever meant. The
// templates themselves may tell such labels apart, as they would letters.
void refuse_other_labels(const RecognitionConfig& recognition) {
  const std::vector<std::string> stored = distinct(recognition.templates, &Item::label);
  const std::set<std::string> known(stored.begin(), stored.end());
  std::map<std::string, std::string> by_spelling;
  for (const std::string& name : stored) by_spelling.emplace(plain_spelling(name), name);
  for (const DataSet* set : {&recognition.queries, &recognition.tuning}) {
    for (const std::string& name : distinct(*set, &Item::label)) {
      const auto twin = by_spelling.find(plain_spelling(name));
      if (known.contains(name) || twin == by_spelling.end()) continue;
      throw BadInput(
          fmt::format("{} has the label {} where data.templates has {}. Spell them alike", set->key,
                      in_quotes(name), in_quotes(twin->second)));
    }
  }
}

// A group under two spellings would be left out under only one of them.
void refuse_other_groups(const RecognitionConfig& recognition) {
  std::map<std::string, std::pair<std::string, const DataSet*>> by_spelling;
  for (const DataSet* set : {&recognition.templates, &recognition.queries, &recognition.tuning}) {
    for (const std::string& name : distinct(*set, &Item::group)) {
      const auto& [first, owner] =
          by_spelling.try_emplace(plain_spelling(name), name, set).first->second;
      if (first == name) continue;
      throw BadInput(fmt::format("{} has the group {} where {} has {}. Spell them alike", set->key,
                                 in_quotes(name), owner->key, in_quotes(first)));
    }
  }
}

void require_groups(const RecognitionConfig& recognition) {
  for (const DataSet* set : {&recognition.templates, &recognition.queries, &recognition.tuning}) {
    if (set->items.empty() || set->has_groups) continue;
    throw BadInput(
        fmt::format("{} has no groups, and the protocol \"leave-group-out\" needs them. Add a "
                    "column or field `group`",
                    set->key));
  }
  refuse_other_groups(recognition);
}

}  // namespace

Roster::Roster(const RecognitionConfig& recognition, bool has_threshold)
    : labels_(distinct(recognition.templates, &Item::label)),
      query_count_(recognition.queries.items.size()),
      leaves_group_out_(recognition.protocol == Protocol::leave_group_out) {
  if (std::find(labels_.begin(), labels_.end(), kNoneOfThese) != labels_.end()) {
    throw BadInput(fmt::format(
        "data.templates has the label \"{}\", which stands for a rejected query. Rename it",
        kNoneOfThese));
  }
  if (leaves_group_out_) require_groups(recognition);
  if (recognition.labelled) refuse_other_labels(recognition);
  if (recognition.queries.has_groups) query_groups_ = distinct(recognition.queries, &Item::group);

  Numbering labels(labels_);
  Numbering groups(query_groups_);
  Numbering identities({""});
  const auto entry_of = [&](const Item& item) {
    return Entry{std::min(labels.number(item.label), none()), groups.number(item.group),
                 identities.number(item.identity)};
  };
  for (const Item& item : recognition.templates.items) templates_.push_back(entry_of(item));
  for (std::size_t sample = 0; sample < recognition.sample_count(); ++sample) {
    samples_.push_back(entry_of(recognition.sample(sample)));
    if (recognition.labelled) check_answer(recognition, sample, has_threshold);
  }

  const QueryRange range = deciding();
  std::size_t strangers = 0;
  for (std::size_t i = 0; i < range.count; ++i)
    strangers += truth(range.first + i) == none() ? 1 : 0;
  if (recognition.learns_threshold && recognition.labelled &&
      (strangers == 0 || strangers == range.count)) {
    throw BadInput(fmt::format(
        "task.threshold = \"learn\" needs queries to accept and queries to reject, but {} in {} "
        "has a "
        "template's label. Add some of the other kind, or give the threshold as a number or an "
        "axis",
        strangers == 0 ? "every one" : "none", has_tuning() ? "data.tuning" : "data.queries"));
  }
}

void Roster::check_answer(const RecognitionConfig& recognition, std::size_t sample,
                          bool has_threshold) {
  Label& label = samples_[sample].label;
  bool has_own = false;
  bool has_other = recognition.protocol != Protocol::pairs;
  for (std::size_t t = 0; t < templates_.size() && label != none() && !(has_own && has_other);
       ++t) {
    if (compares(t, sample)) (templates_[t].label == label ? has_own : has_other) = true;
  }
  if (!has_own && has_threshold) label = none();
  if (has_threshold || (has_own && has_other)) return;

  const Item& item = recognition.sample(sample);
  std::string problem = "and the protocol \"pairs\" needs templates with another. Add some";
  if (label == none()) {
    problem = fmt::format(
        "which no template has{}. Correct it, add a template, or set "
        "task.threshold so that a query can be {}",
        suggestion(item.label, labels_), kNoneOfThese);
  } else if (!has_own) {
    problem =
        fmt::format("which no template has {}. Add one, or leave the query out",
                    leaves_group_out_ ? fmt::format("outside its group {}", in_quotes(item.group))
                                      : "but the query itself");
  }
  throw BadInput(fmt::format("{}: {} has the label {}, {}",
                             sample < query_count_ ? "data.queries" : "data.tuning",
                             shortened(item.name, 200), in_quotes(item.label), problem));
}

std::string note_on_copies(const RecognitionConfig& recognition, const Roster& roster) {
  const FeatureSet& set = recognition.features.rbegin()->second;
  const auto bytes_of = [](std::span<const double> row) {
    return std::string_view(reinterpret_cast<const char*>(row.data()), row.size_bytes());
  };
  std::unordered_multimap<std::string_view, std::size_t> templates;
  for (std::size_t t = 0; t < roster.template_count(); ++t)
    templates.emplace(bytes_of(set.templates.row(t)), t);

  std::size_t copies = 0;
  std::string example;
  for (std::size_t query = 0; query < roster.queries().count; ++query) {
    const auto [first, last] = templates.equal_range(bytes_of(set.queries.row(query)));
    const auto twin = std::find_if(
        first, last, [&](auto& entry) { return roster.compares(entry.second, query); });
    if (twin == last || recognition.sample(query).tone || copies++ > 0) continue;
    example = fmt::format("{} of {}", recognition.sample(query).name,
                          recognition.templates.items[twin->second].name);
  }
  if (copies == 0) return {};
  return fmt::format(
      "{} of the queries have the very features of a template, as {}. Only the same file or row "
      "counts as the query itself",
      copies, example);
}

}  // namespace ringsweep
