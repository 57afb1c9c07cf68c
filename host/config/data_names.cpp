// Templates and queries that are found by the names of their files.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "host/config/data_sets.hpp"
#include "host/io/delimited.hpp"
#include "host/io/input_file.hpp"
#include "host/io/name_pattern.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

// What one field of a name must be: one of some values, or a number in a range.
class FieldFilter {
 public:
  FieldFilter(Document& document, std::string key, std::size_t field)
      : key_(std::move(key)), field_(field) {
    if (document.kind(key_) != ValueKind::table) {
      for (const std::string& value : document.words(key_)) values_.push_back(composed(value));
      return;
    }
    document.allow_only(key_, {key_ + ".from", key_ + ".to"});
    if (document.has(key_ + ".from")) from_ = document.number(key_ + ".from", {});
    if (document.has(key_ + ".to")) to_ = document.number(key_ + ".to", {});
  }

  [[nodiscard]] bool passes(const NameReading& reading) const {
    const std::string& value = reading[field_];
    if (!values_.empty()) {
      return std::any_of(values_.begin(), values_.end(),
                         [&](auto& wanted) { return means(wanted, value); });
    }
    const std::optional<double> number = parse_number(value);
    return number && *number >= from_ && *number <= to_;
  }

  [[nodiscard]] bool cannot_judge(const NameReading& reading) const {
    return values_.empty() && !parse_number(reading[field_]);
  }

  // A value that selects nothing is most likely misspelt.
  void refuse_unmet(const Document& document, const std::vector<NamedFile>& files) const {
    std::set<std::string> present;
    for (const NamedFile& file : files) {
      for (const NameReading& reading : file.readings) present.insert(reading[field_]);
    }
    for (const std::string& wanted : values_) {
      if (std::none_of(present.begin(), present.end(),
                       [&](auto& value) { return means(wanted, value); })) {
        document.refuse(key_, fmt::format("has {}, which is in no file's name{}", in_quotes(wanted),
                                          suggestion(wanted, {present.begin(), present.end()})));
      }
    }
  }

 private:
  // 7 also means 007.
  static bool means(const std::string& wanted, const std::string& value) {
    return wanted == value ||
           wanted == value.substr(std::min(value.find_first_not_of('0'), value.size() - 1));
  }

  std::string key_;
  std::size_t field_;
  std::vector<std::string> values_;
  double from_ = -kLargestNumber;
  double to_ = kLargestNumber;
};

std::vector<FieldFilter> read_filters(const DataSource& source, const NamePattern& pattern) {
  std::vector<FieldFilter> filters;
  if (source.document.kind(source.key) != ValueKind::table) return filters;
  std::vector<std::string> known;
  for (const std::string& field : pattern.fields()) {
    const std::string& key = known.emplace_back(source.key + "." + field);
    if (field != "files" && source.document.has(key))
      filters.emplace_back(source.document, key, known.size() - 1);
  }
  known.push_back(source.key + ".files");
  source.document.allow_only(source.key, known);
  return filters;
}

Item item_of(const DataSource& source, const NamePattern& pattern, const NamedFile& file) {
  if (file.readings.size() > 1) {
    source.document.refuse(source.key,
                           fmt::format("reads {} in several ways, such as ({}) and ({}). List a "
                                       "field's values as a filter, or give a table of files",
                                       file.path, fmt::join(file.readings[0], ", "),
                                       fmt::join(file.readings[1], ", ")));
  }
  if (!is_utf8(file.path))
    source.document.refuse(source.key,
                           fmt::format("finds {}, whose name is not UTF-8. Rename it", file.path));
  Item item;
  item.name = file.path;
  item.file = source.folder / file.path;
  item.identity = file_identity(item.file);
  for (std::size_t i = 0; i < pattern.fields().size(); ++i) {
    const std::string& field = pattern.fields()[i];
    (field == "label"   ? item.label
     : field == "group" ? item.group
                        : item.columns.emplace_back()) = file.readings[0][i];
  }
  return item;
}

void note_unfit(const DataSource& source, const std::string& text,
                const std::vector<std::string>& unfit) {
  if (unfit.empty()) return;
  const std::string note = fmt::format("{} file{} left out for not fitting {}, such as {}",
                                       unfit.size(), unfit.size() == 1 ? " is" : "s are", text,
                                       is_utf8(unfit[0]) ? unfit[0] : "a name that is not UTF-8");
  std::vector<std::string>& notes = source.recognition.notes;
  if (std::find(notes.begin(), notes.end(), note) == notes.end()) notes.push_back(note);
}

}  // namespace

DataSet read_named_files(const DataSource& source) {
  Document& document = source.document;
  const std::string key =
      document.kind(source.key) == ValueKind::table ? source.key + ".files" : source.key;
  const std::string text = document.text(key);
  std::optional<NamePattern> pattern;
  NameSearch search;
  try {
    search = pattern.emplace(text).search(source.folder);
  } catch (const BadInput& error) {
    document.refuse(key, fmt::format("is {}: {}", shortened(text, 200), error.what()));
  }

  DataSet set;
  set.column_names = pattern->fields();
  set.has_groups = std::erase(set.column_names, "group") > 0;
  if (std::erase(set.column_names, "label") == 0) {
    document.refuse(
        key, "has no {label}. Write it where a name holds its label, as in \"{label}_{take}.wav\"");
  }
  const std::vector<FieldFilter> filters = read_filters(source, *pattern);
  if (search.files.empty()) {
    document.refuse(
        key,
        fmt::format("finds no file like {}. Get the files, or set data.folder to where they are",
                    (source.folder / text).lexically_normal().string()));
  }
  for (const FieldFilter& filter : filters) filter.refuse_unmet(document, search.files);

  for (NamedFile& file : search.files) {
    const auto unreadable = [&](const NameReading& reading) {
      return std::any_of(filters.begin(), filters.end(),
                         [&](auto& filter) { return filter.cannot_judge(reading); });
    };
    if (std::all_of(file.readings.begin(), file.readings.end(), unreadable))
      search.unfit.push_back(file.path);
    std::erase_if(file.readings, [&](const NameReading& reading) {
      return !std::all_of(filters.begin(), filters.end(),
                          [&](auto& filter) { return filter.passes(reading); });
    });
    if (!file.readings.empty()) set.items.push_back(item_of(source, *pattern, file));
  }
  if (set.items.empty()) {
    document.refuse(source.key,
                    fmt::format("has filters that none of the {} files passes. Widen them",
                                search.files.size()));
  }
  note_unfit(source, text, search.unfit);
  return set;
}

}  // namespace ringsweep
