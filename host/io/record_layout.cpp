// Tables that hold text, in which only a known name tells the header from a title or a row.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "host/io/spelling.hpp"
#include "host/io/table_layout.hpp"

namespace ringsweep {
namespace {

using Lines = std::span<const TextLine>;

struct Header {
  std::size_t index;
  char separator;
  Fields names;
};

// A label may be "#1" or "%", so only a mark that stands apart starts a comment for certain.
bool is_remark(const TextLine& line, const Header& header) {
  if (!line.text.starts_with('#') && !line.text.starts_with('%')) return false;
  const Fields fields = split_fields(line.text, header.separator);
  const bool fits = fields.size() == header.names.size();
  const bool apart = line.text.size() > 1 && line.text[1] == ' ';
  return fits ? apart && fields[0].size() > 1 : apart || fields.size() == 1;
}

std::vector<TextLine> without_comments(std::vector<TextLine> lines) {
  std::erase_if(lines, [](const TextLine& line) {
    return line.text.starts_with("# ") || line.text.starts_with("% ");
  });
  return lines;
}

// A title can mention the name too, so the line below must not have more columns than a header.
std::optional<Header> find_header(Lines lines, std::string_view name) {
  const auto has_name = [&](const Fields& fields) {
    return std::any_of(fields.begin(), fields.end(),
                       [&](const std::string& field) { return lower_case(field) == name; });
  };
  std::optional<Header> mention;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lower_case(lines[i].text).find(name) == std::string::npos) continue;
    // numpy.savetxt writes its header as a comment.
    const std::string_view text = lines[i].text.substr(lines[i].text.starts_with('#') ? 1 : 0);
    for (const char separator : kSeparators) {
      const Header header{i, separator, split_fields(text, separator)};
      if (!has_name(header.names)) continue;
      if (i + 1 == lines.size()) return mention ? mention : header;
      const Fields below = split_fields(lines[i + 1].text, separator);
      const bool fits =
          below.size() <= header.names.size() && (below.size() > 1 || header.names.size() == 1);
      if (fits && !has_name(below)) return header;
      if (!mention || separator != ' ') mention = header;
    }
  }
  return mention;
}

void check_names(const TextLine& line, const Fields& names) {
  if (!is_utf8(line.text)) refuse_encoding(line);
  Fields sorted;
  for (auto name = std::find_if_not(names.begin(), names.end(), names_an_index);
       name != names.end(); ++name) {
    if (name->empty()) {
      refuse_line(line.number, fmt::format("column {} has no name. Name it or remove it",
                                           name - names.begin() + 1));
    }
    sorted.push_back(lower_case(*name));
  }
  std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end()) {
    refuse_line(line.number,
                fmt::format("two columns are named {}. Rename one", in_quotes(*twice)));
  }
}

TableLayout layout_below(const Header& header, Lines lines) {
  check_names(lines[header.index], header.names);
  check_titles(lines.first(header.index + 1), header.separator, header.names.size());
  TableLayout layout{header.separator, header.names, {}};
  for (const TextLine& line : lines.subspan(header.index + 1)) {
    if (!is_remark(line, header)) layout.rows.push_back(line);
  }
  return layout;
}

}  // namespace

std::optional<TableLayout> layout_with_column(std::string_view text, std::string_view name) {
  const std::vector<TextLine> lines = content_lines(text);
  const std::optional<Header> header = find_header(lines, name);
  if (!header) return std::nullopt;
  return layout_below(*header, lines);
}

TableLayout layout_of_records(std::string_view text) {
  if (std::optional<TableLayout> layout = layout_with_column(text, "label")) return *layout;
  TableLayout layout{' ', {}, without_comments(content_lines(text))};
  if (layout.rows.empty()) return layout;
  layout.separator = *std::find_if(kSeparators.begin(), kSeparators.end() - 1, [&](char candidate) {
    return has_separator(layout.rows.front().text, candidate);
  });
  return layout;
}

TableLayout layout_of_names(std::string_view text, std::string_view name) {
  const std::vector<TextLine> lines = content_lines(text);
  // Names such as "group 1" hold the word, and spaces.
  if (const auto header = find_header(lines, name); header && header->separator != ' ')
    return layout_below(*header, lines);
  for (const char separator : kSeparators.substr(0, lines.empty() ? 0 : kSeparators.size() - 1)) {
    const Header series{0, separator, split_fields(lines.front().text, separator)};
    if (series.names.size() == 2 && series.names[0].empty()) return layout_below(series, lines);
  }
  return {kOneColumn, {}, without_comments(lines)};
}

}  // namespace ringsweep
