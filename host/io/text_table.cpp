#include "host/io/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {

TextTable::TextTable(TableLayout layout) : layout_(std::move(layout)) {
  if (layout_.rows.empty()) throw BadInput("the table has no rows. Give at least one");
  Fields& header = layout_.header;
  const TextLine& first = layout_.rows.front();
  written_columns_ =
      header.empty() ? split_fields(first.text, layout_.separator).size() : header.size();
  if (written_columns_ == 0) refuse_line(first.number, "a value is missing. Give one");
  for (; header.size() > 1 && names_an_index(header.front()); ++index_columns_)
    header.erase(header.begin());
}

std::optional<std::size_t> TextTable::column(std::string_view name) const {
  for (std::size_t index = 0; index < header().size(); ++index) {
    if (lower_case(header()[index]) == name) return index;
  }
  return std::nullopt;
}

Record TextTable::row(std::size_t index) const {
  const TextLine& line = layout_.rows[index];
  if (!is_utf8(line.text)) refuse_encoding(line);
  Fields fields = split_fields(line.text, layout_.separator);
  // Empty fields may end a row, but their separators must be there.
  const auto padded = [&] {
    const auto separators = std::count(line.text.begin(), line.text.end(), layout_.separator);
    return layout_.separator != ' ' && static_cast<std::size_t>(separators) + 1 >= written_columns_;
  };
  if (fields.size() > written_columns_ || (fields.size() < written_columns_ && !padded())) {
    refuse_line(line.number,
                fmt::format("{} values, but the {} has {}. Make them equally long", fields.size(),
                            header().empty() ? "first row" : "header", written_columns_));
  }
  fields.resize(written_columns_);
  fields.erase(fields.begin(), fields.begin() + static_cast<std::ptrdiff_t>(index_columns_));
  return {line.number, std::move(fields)};
}

std::vector<Record> TextTable::records() const {
  std::vector<Record> all;
  all.reserve(rows());
  for (std::size_t index = 0; index < rows(); ++index) all.push_back(row(index));
  return all;
}

Fields TextTable::row_names() const {
  Fields names;
  for (std::size_t index = 0; index_columns_ > 0 && index < rows(); ++index) {
    Fields fields = split_fields(layout_.rows[index].text, layout_.separator);
    fields.resize(index_columns_);
    names.push_back(fields.back());
  }
  if (std::all_of(names.begin(), names.end(), std::mem_fn(&std::string::empty))) names.clear();
  return names;
}

std::string label_from(const std::string& field) {
  const std::optional<double> value = parse_number(field);
  return value && field == fmt::format("{:.18e}", *value) ? fmt::format("{}", *value) : field;
}

std::vector<std::string> parse_names(std::string_view bytes, std::string_view name) {
  if (bytes.starts_with(kNpyMagic)) return parse_npy_names(bytes);
  const TextTable table(layout_of_names(bytes, name));
  std::vector<std::string> names;
  for (const Record& record : table.records())
    names.push_back(label_from(record.fields[table.column(name).value_or(0)]));
  return names;
}

}  // namespace ringsweep
