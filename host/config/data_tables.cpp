// Templates and queries that are listed in a table or held in arrays.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/config/data_sets.hpp"
#include "host/io/array_file.hpp"
#include "host/io/delimited.hpp"
#include "host/io/image_file.hpp"
#include "host/io/input_file.hpp"
#include "host/io/text_table.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

namespace fs = std::filesystem;

bool is_number(const std::string& field) { return parse_number(field).has_value(); }
bool is_whole(double value) { return value == std::floor(value); }

// Rows count from 0, as in NumPy, and lines from 1.
Item vector_in(const fs::path& table, const std::string& identity, std::size_t row,
               const std::string& place) {
  Item item;
  item.name = fmt::format("{} {}", table.filename().string(), place);
  item.identity = fmt::format("{}#{}", identity, row);
  return item;
}

std::vector<Item> vectors_of(const NumberTable& rows, const fs::path& path) {
  const std::string identity = file_identity(path);
  std::vector<Item> items;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    Item& item = items.emplace_back(vector_in(path, identity, row, fmt::format("row {}", row)));
    item.features.assign(rows.row(row).begin(), rows.row(row).end());
  }
  return items;
}

// A vector in each row, or else a stack of images.
DataSet vectors_in(std::string_view bytes, const fs::path& path, bool of_images) {
  NumberStack stack = of_images && bytes.starts_with(kNpyMagic)
                          ? parse_npy_stack(bytes)
                          : NumberStack{1, parse_table(bytes)};
  const auto width = static_cast<std::uint32_t>(stack.layers > 1 ? stack.table.columns : 0);
  if (width > 0) stack.table.columns = stack.table.values.size() / stack.layers;
  const NumberTable rows = as_vectors(std::move(stack.table));
  DataSet set;
  set.items = vectors_of(rows, path);
  set.feature_names = rows.header;
  for (Item& item : set.items) item.width = width;
  return set;
}

// Which column of a table holds what.
struct Roles {
  std::size_t label = 0;
  std::optional<std::size_t> group;
  std::optional<std::size_t> file;
  std::vector<std::size_t> features;
  std::vector<std::size_t> further;
};

bool has_a_number(std::span<const Record> records, std::size_t column) {
  return std::any_of(records.begin(), records.end(),
                     [&](const Record& record) { return is_number(record.fields[column]); });
}

// Without a header, a first column of features must not pass for labels.
void check_bare_labels(const std::vector<Item>& items) {
  const auto is_fraction = [](const Item& item) {
    return !is_whole(parse_number(item.label).value_or(0));
  };
  const auto is_like_first = [&](const Item& item) {
    return item.label == items.front().label && is_number(item.label);
  };
  if (std::any_of(items.begin(), items.end(), is_fraction) ||
      (items.size() > 1 && std::all_of(items.begin(), items.end(), is_like_first))) {
    throw BadInput(
        "no column is named `label`, and the first holds fractions, or one number throughout. Name "
        "the column in a header, or write { features = FILE, labels = FILE }");
  }
}

// As "class,450,500,550" above spectra: its label is the only one of its kind, and its numbers
// alone rise, or all other labels are numbers.
bool looks_like_header(std::span<const Record> records) {
  const Fields& first = records.front().fields;
  const auto others = records.subspan(1);
  if (is_number(first[0]) || std::any_of(others.begin(), others.end(),
                                         [&](auto& other) { return other.fields[0] == first[0]; }))
    return false;
  const auto rises = [](const Fields& fields) {
    return std::adjacent_find(fields.begin() + 1, fields.end(), [](auto& a, auto& b) {
             return !(parse_number(a).value_or(NAN) < parse_number(b).value_or(NAN));
           }) == fields.end();
  };
  return std::all_of(others.begin(), others.end(),
                     [](auto& other) { return is_number(other.fields[0]); }) ||
         (first.size() > 3 && rises(first) &&
          std::none_of(others.begin(), others.end(),
                       [&](auto& other) { return rises(other.fields); }));
}

Roles bare_roles(const TextTable& table) {
  const Record first = table.row(0);
  const std::span<const std::string> after_label = std::span(first.fields).subspan(1);
  if (after_label.empty() || !is_number(first.fields.back()) || counts_from_zero(first.fields) ||
      (after_label.size() > 2 && counts_from_zero(after_label))) {
    refuse_line(first.line,
                "this could be a header or a title, but no column is named `label`. Give a header "
                "with one");
  }
  if (table.rows() > 2 && looks_like_header(table.records())) {
    refuse_line(first.line,
                "this could be a header or a row, and no column is named `label`. Give a header "
                "with one");
  }
  Roles roles;
  if (!has_a_number(table.records(), 1)) roles.group = 1;
  for (std::size_t column = roles.group ? 2 : 1; column < first.fields.size(); ++column)
    roles.features.push_back(column);
  return roles;
}

Roles named_roles(const TextTable& table, std::span<const Record> records) {
  Roles roles{
      table.column("label").value_or(0), table.column("group"), table.column("file"), {}, {}};
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (column == roles.label || column == roles.group || column == roles.file) continue;
    const auto is_count = [&](const Record& record) {
      return record.fields[column].find_first_not_of("0123456789") == std::string::npos;
    };
    // A feature may be named j, among i and k.
    const std::string& name = table.header()[column];
    const bool numbers_rows = name.size() > 1 && is_named_like_row_numbers(name) &&
                              std::all_of(records.begin(), records.end(), is_count);
    const bool feature = !roles.file && !numbers_rows && has_a_number(records, column);
    (feature ? roles.features : roles.further).push_back(column);
  }
  return roles;
}

DataSet from_records(const TextTable& table, const fs::path& path, bool labelled) {
  const Fields& header = table.header();
  // A title or an unknown header is the likelier fault than the lengths of the rows below it.
  Roles roles = header.empty() ? bare_roles(table) : Roles();
  const std::vector<Record> records = table.records();
  if (!header.empty()) roles = named_roles(table, records);
  DataSet set;
  set.has_groups = roles.group.has_value();
  for (const std::size_t column : roles.further) set.column_names.push_back(header[column]);
  for (std::size_t i = 0; !header.empty() && i < roles.features.size(); ++i) {
    set.feature_names.push_back(header[roles.features[i]]);
  }

  const std::string identity = file_identity(path);
  NumberReader numbers;
  for (const Record& record : records) {
    const auto filled = [&](std::size_t column, std::string_view what) {
      if (record.fields[column].empty())
        refuse_line(record.line, fmt::format("the {} is missing. Give one", what));
      return record.fields[column];
    };
    Item item = vector_in(path, identity, set.items.size(), fmt::format("line {}", record.line));
    if (labelled) item.label = label_from(filled(roles.label, "label"));
    if (labelled && roles.group) item.group = label_from(filled(*roles.group, "group"));
    if (roles.file) {
      item.name = filled(*roles.file, "file");
      item.file = locate(path.parent_path(), item.name);
      item.identity = file_identity(item.file);
    }
    for (const std::size_t column : roles.further) item.columns.push_back(record.fields[column]);
    for (const std::size_t column : roles.features) {
      item.features.push_back(
          numbers.read(record.fields[column], record.line, table.column_number(column)));
    }
    set.items.push_back(std::move(item));
  }
  numbers.finish(table.separator());
  if (header.empty()) check_bare_labels(set.items);
  return set;
}

DataSet from_npy(const NumberTable& rows, const fs::path& path) {
  DataSet set;
  set.items = vectors_of(rows, path);
  for (Item& item : set.items) {
    item.label = fmt::format("{}", item.features.front());
    item.features.erase(item.features.begin());
  }
  check_bare_labels(set.items);
  return set;
}

DataSet parse_data_table(std::string_view bytes, const fs::path& path, bool of_recordings) {
  if (bytes.starts_with(kNpyMagic)) {
    if (of_recordings) throw BadInput("an array holds features. Set features.kind = \"none\"");
    return from_npy(parse_npy(bytes), path);
  }
  const TextTable table(layout_of_records(bytes));
  if (of_recordings && !table.column("file")) {
    throw BadInput(
        "no header names the columns `file` and `label`. Add one, or for a table of "
        "features set features.kind = \"none\"");
  }
  return from_records(table, path, true);
}

// One label or group for each vector: a list, an NPY array, or a column of a table.
std::vector<std::string> read_names(const DataSource& source, const std::string& key,
                                    std::size_t count) {
  Document& document = source.document;
  const std::string_view column = key.ends_with("labels") ? "label" : "group";
  const bool in_file = document.kind(key) == ValueKind::text;
  std::vector<std::string> names;
  if (in_file) {
    document.parse_input(key, document.path(key, source.folder),
                         [&](std::string_view bytes) { names = parse_names(bytes, column); });
  } else {
    names = document.words(key);
  }
  if (names.size() != count) {
    document.refuse(
        key, fmt::format("has {} values for {} vectors. Give one for each{}", names.size(), count,
                         in_file ? fmt::format(", and name any header `{}`", column) : ""));
  }
  if (const auto blank = std::find(names.begin(), names.end(), ""); blank != names.end()) {
    document.refuse(key, fmt::format("has nothing for row {}. Give a name", blank - names.begin()));
  }
  return names;
}

DataSet unlabelled_vectors(const RecognitionConfig& recognition, std::string_view bytes,
                           const std::string& name) {
  if (!bytes.starts_with(kNpyMagic)) {
    if (const std::optional<TableLayout> records = layout_with_column(bytes, "label"))
      return from_records(TextTable(*records), name, false);
  }
  DataSet set = vectors_in(bytes, name, recognition.of_images);
  // Rows that together are as long as a template are one image.
  if (recognition.of_images && set.items.size() > 1 &&
      set.items.size() * set.items.front().features.size() ==
          recognition.templates.items.front().features.size()) {
    set = {};
    set.items.emplace_back().file = name;
  }
  return set;
}

}  // namespace

DataSet read_data_table(const DataSource& source) {
  const fs::path path = source.document.path(source.key, source.folder);
  DataSet set;
  source.document.parse_input(source.key, path, [&](std::string_view bytes) {
    set = parse_data_table(bytes, path, source.recognition.front_end != nullptr);
  });
  return set;
}

DataSet read_data_arrays(const DataSource& source) {
  Document& document = source.document;
  const std::string features = source.key + ".features";
  const std::string labels = source.key + ".labels";
  const std::string groups = source.key + ".groups";
  document.allow_only(source.key, {features, labels, groups});
  if (source.recognition.front_end != nullptr) {
    document.refuse(features, "needs no front end. Set features.kind = \"none\"");
  }

  DataSet set;
  if (document.kind(features) == ValueKind::text) {
    const fs::path path = document.path(features, source.folder);
    document.parse_input(features, path, [&](std::string_view bytes) {
      set = vectors_in(bytes, path, source.recognition.of_images);
    });
  } else {
    // Rows that are written out twice are the same rows.
    const NumberTable rows = document.rows(features);
    set.items = vectors_of(rows, source.key);
    const std::string identity = sha256_hex(fmt::format("{}", fmt::join(rows.values, " ")));
    for (Item& item : set.items) item.identity.insert(0, identity);
  }

  const std::vector<std::string> names = read_names(source, labels, set.items.size());
  for (std::size_t row = 0; row < names.size(); ++row) set.items[row].label = names[row];
  set.has_groups = document.has(groups);
  if (set.has_groups) {
    const std::vector<std::string> members = read_names(source, groups, set.items.size());
    for (std::size_t row = 0; row < members.size(); ++row) set.items[row].group = members[row];
  }
  return set;
}

DataSet read_unlabelled(const RecognitionConfig& recognition,
                        const std::vector<std::string>& files) {
  DataSet all;
  all.key = "FILE";
  for (const std::string& name : files) {
    DataSet one;
    const std::string bytes = recognition.front_end != nullptr ? "" : read_file(name);
    if (recognition.front_end != nullptr || bytes.starts_with(kPngMagic)) {
      one.items.emplace_back().file = name;
    } else {
      try {
        parse_contents(name, bytes, [&](std::string_view contents) {
          one = unlabelled_vectors(recognition, contents, name);
        });
      } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", name, error.what()));
      }
      one.key = name;
      order_features_like(recognition.templates, one);
    }
    if (one.items.size() == 1) one.items.front().name = name;
    for (Item& item : one.items) {
      item.identity.clear();  // a template that is asked about is simply recognised
      all.items.push_back(std::move(item));
    }
  }
  return all;
}

}  // namespace ringsweep
