// Tables of numbers, in which a header is optional and its names are unknown.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

#include "host/io/spelling.hpp"
#include "host/io/table_layout.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

using Lines = std::span<const TextLine>;

[[noreturn]] void refuse(const TextLine& line, const std::string& problem) {
  refuse_line(line.number, problem);
}

bool contains(std::string_view text, std::string_view any_of) {
  return text.find_first_of(any_of) != std::string_view::npos;
}

// Loose on purpose: a mistyped number, or one in brackets, must be reported and not skipped as a
// title.
bool starts_like_number(std::string_view text) {
  if (is_missing_value(text)) return true;
  text.remove_prefix(std::min(text.find_first_not_of("\"'([$ \t,;|"), text.size()));
  return contains(text.substr(0, 1), "0123456789+-.") || text.starts_with("\u2212") ||
         is_missing_value(text) ||
         parse_number(std::string(text.substr(0, text.find_first_of("\" \t,;|")))).has_value();
}

bool is_number(const std::string& field) { return parse_number(field).has_value(); }

// At least two, and nothing else.
bool has_numbers_between(std::string_view text, char separator) {
  const Fields fields = split_fields(text, separator);
  return fields.size() > 1 && std::all_of(fields.begin(), fields.end(), is_number);
}

// "2,5" is one number in much of the world and two in the rest.
char separator_given_commas(Lines rows, const TextLine* above, Expected expected) {
  const std::string_view first = rows.front().text;
  if (!has_numbers_between(first, ',') && first.find(", ") == std::string_view::npos &&
      has_numbers_between(first, ' '))
    return ' ';
  if (is_square(expected)) return ',';
  bool all_have_comma = true;
  bool like_thousands = true;
  for (const TextLine& row : rows) {
    const auto commas = std::count(row.text.begin(), row.text.end(), ',');
    if (commas > 1 || contains(row.text, ". \"")) return ',';
    all_have_comma = all_have_comma && commas == 1;
    like_thousands =
        like_thousands &&
        (commas == 0 || (row.text.size() == row.text.find(',') + 4 && !row.text.starts_with('0')));
  }
  const bool names_columns = above != nullptr && contains(above->text, ",");
  if (names_columns && all_have_comma) return ',';
  // Several words that stand apart from the rows are a title, and say nothing of the columns.
  const bool is_title = above != nullptr && !names_columns && contains(above->text, " ") &&
                        above->number + 1 < rows.front().number;
  if (above != nullptr && !is_comment(*above) && !is_title) return names_columns ? ',' : kOneColumn;
  if (rows.size() == 1) return ',';
  if (!all_have_comma && !like_thousands) return kOneColumn;
  refuse(*std::find_if(rows.begin(), rows.end(), [](auto& row) { return contains(row.text, ","); }),
         fmt::format("the comma could be a decimal mark, or {}. Write the numbers with points, as "
                     "in 2.5 or 2.0,5.0, or add a header",
                     all_have_comma ? "part two columns" : "mark thousands"));
}

char find_separator(Lines rows, const TextLine* above, Expected expected) {
  for (const char separator : kSeparators) {
    const bool used = std::any_of(rows.begin(), rows.end(), [&](const TextLine& row) {
      return has_separator(row.text, separator);
    });
    if (used) return separator == ',' ? separator_given_commas(rows, above, expected) : separator;
  }
  return ' ';
}

// pandas numbers the columns and the rows unless told not to.
void refuse_if_possibly_numbered(Lines rows, char separator, Expected expected) {
  if (rows.size() < 2) return;
  const Fields first = split_fields(rows.front().text, separator);
  if (is_square(expected) && first.size() == rows.size()) return;
  if (counts_from_zero(first)) {
    refuse(rows.front(),
           "this could be data, or the column names that pandas writes. Save with header=False, or "
           "write 0.0 for the first 0 if it is data");
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Fields fields = split_fields(rows[row].text, separator);
    if (fields.size() < 2 || fields[0] != std::to_string(row)) return;
  }
  refuse(rows.front(),
         "the first column could be data, or the row numbers that pandas writes. Save with "
         "index=False, or write 0.0 for the first 0 if it is data");
}

// The header of pandas or R, if this line is one: the rows below it start with their names.
std::optional<TableLayout> header_with_index(std::string_view line, std::string_view below,
                                             Expected expected) {
  for (const char separator : kSeparators) {
    if (!has_separator(below, separator)) continue;
    Fields names = split_fields(line, separator);
    const Fields row = split_fields(below, separator);
    // R's write.table leaves out the empty name, and quotes all others.
    if (names.size() + 1 == row.size() && line.starts_with('"') && below.starts_with('"') &&
        !below.ends_with('"'))
      names.emplace(names.begin());
    // MATLAB's writetable has its own name for that column.
    if (!names.empty() && names[0] == "Row" && !row.empty() && !is_number(row[0])) names[0].clear();
    if (names.size() != row.size() || names.size() < 2 || !names_an_index(names[0])) return {};
    const auto own = std::find_if_not(names.begin(), names.end() - 1, names_an_index);
    // Numbers after an empty field may be a row with a gap, unless they can be those of nodes.
    const bool may_be_nodes =
        expected != Expected::anything && line.find('.') == std::string_view::npos;
    if (names[0].empty() && !may_be_nodes && !counts_from_zero({own, names.end()}) &&
        std::any_of(own, names.end(), is_number))
      return {};
    if (!is_number(row.back())) return {};
    return TableLayout{separator, std::move(names), {}};
  }
  return {};
}

// The header of a matrix, if the row below it is named like one of its columns.
std::optional<TableLayout> header_of_matrix(std::string_view line, std::string_view below) {
  const auto separator = std::find_if(kSeparators.begin(), kSeparators.end(), [&](char candidate) {
    return has_separator(below, candidate);
  });
  if (separator == kSeparators.end()) return {};
  Fields names = split_fields(line, *separator);
  const Fields row = split_fields(below, *separator);
  if (names.size() < 3 || row.empty() || starts_like_number(names[0])) return {};
  const auto is_unlike = [&](const std::string& name) {
    return is_number(name) != is_number(row[0]) || (is_number(name) && contains(name, ".,"));
  };
  if (std::any_of(names.begin() + 1, names.end(), is_unlike) ||
      std::find(names.begin() + 1, names.end(), row[0]) == names.end())
    return {};
  std::string corner = std::exchange(names[0], {});
  return TableLayout{*separator, std::move(names), {}, std::move(corner)};
}

// A table in which every row starts with a name. The last line shows what its rows are like.
std::optional<TableLayout> layout_of_named_rows(Lines lines) {
  std::vector<TextLine> rows(lines.begin(), lines.end());
  std::erase_if(rows, is_comment);
  for (const char separator : kSeparators) {
    const auto values_on = [&](const TextLine& line) {
      const Fields fields = split_fields(line.text, separator);
      return fields.empty() ? fields : Fields(fields.begin() + 1, fields.end());
    };
    const auto is_row = [&](const TextLine& line) {
      const Fields values = values_on(line);
      return std::any_of(values.begin(), values.end(), is_number);
    };
    if (rows.size() < 2 || !is_row(rows.back())) continue;
    const std::size_t columns = values_on(rows.back()).size();
    auto first = std::find_if(rows.begin(), rows.end(), is_row);
    TableLayout layout{separator, Fields(columns + 1), {first, rows.end()}};
    if (counts_from_zero(values_on(*first))) {
      refuse(*first,
             "this could be data, or the column names that pandas writes. Give the columns other "
             "names, or write 0.0 for the first 0 if it is data");
    }
    Fields names = first == rows.begin() ? Fields() : split_names((first - 1)->text, separator);
    const bool has_corner = names.size() == columns + 1;
    if (has_corner) {
      layout.corner = names.front();
      names.erase(names.begin());
    }
    if (has_corner || (names.size() == columns && columns > 1)) {
      std::copy(names.begin(), names.end(), layout.header.begin() + 1);
      --first;
    } else {
      for (std::size_t k = 0; k < columns; ++k) layout.header[k + 1] = std::to_string(k);
    }
    check_titles({rows.begin(), first + 1}, separator, columns + 1);
    return layout;
  }
  return std::nullopt;
}

// lines.size() if there is none.
std::size_t find_first_row(Lines lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view text = lines[i].text;
    if (is_comment(lines[i]) || !starts_like_number(text)) continue;
    if (i + 1 == lines.size()) return i;
    // A title such as "2026 runs" starts like a number too.
    const bool above_header = !is_comment(lines[i + 1]) && !starts_like_number(lines[i + 1].text);
    const bool has_word =
        text.find_first_not_of("0123456789+-.eE,;|\"\t ") != std::string_view::npos;
    if (!above_header || !has_word) return i;
  }
  return lines.size();
}

// A digit that is not part of a name such as V1 or p_0, in ASCII or in full width.
bool has_loose_digit(std::string_view text) {
  const std::size_t digit = text.find_first_of("0123456789");
  const bool in_name =
      digit != 0 && digit != std::string_view::npos &&
      (text[digit - 1] == '_' || std::isalpha(static_cast<unsigned char>(text[digit - 1])) != 0);
  const bool full_width = text >= "\uFF10" && text < "\uFF1A";
  return full_width || (digit != std::string_view::npos && !in_name);
}

// The line that could be the header. That is a comment if numpy.savetxt wrote it, but remarks can
// also stand below a header.
const TextLine* line_above(Lines lines, std::size_t first) {
  if (first == 0) return nullptr;
  const TextLine* nearest = &lines[first - 1];
  const auto fits = [&](char separator) {
    const std::size_t columns = split_fields(lines[first].text, separator).size();
    return columns > 1 && split_fields(nearest->text.substr(1), separator).size() == columns;
  };
  if (!is_comment(*nearest) || std::any_of(kSeparators.begin(), kSeparators.end(), fits))
    return nearest;
  while (first > 0 && is_comment(lines[first - 1])) --first;
  return first == 0 || has_loose_digit(lines[first - 1].text) ? nearest : &lines[first - 1];
}

// The line above the numbers, if it names as many columns as they have.
Fields find_header(const TextLine* above, const TextLine& first, char separator,
                   std::size_t columns) {
  if (above == nullptr) return {};
  const bool comment = is_comment(*above);  // which is how numpy.savetxt writes a header
  Fields header = split_names(above->text.substr(comment ? 1 : 0), separator);
  if (!comment && columns == 1 && has_loose_digit(above->text)) {
    refuse(*above,
           fmt::format("{} could be a title or a mistyped number. Correct it, or start it with #",
                       in_quotes(above->text)));
  }
  if (!comment && separator != ' ' && header.size() > columns) {
    refuse(
        *above,
        fmt::format("{} names, but {} values in the row below. Fill the empty column or remove it",
                    header.size(), columns));
  }
  const bool like_header = header.size() > 1 || split_fields(above->text, ' ').size() == columns;
  if (header.size() != columns && !comment && columns > 1 && like_header &&
      above->number + 1 == first.number) {
    refuse(*above, fmt::format("{} could be a title or a header, but does not name each of the {} "
                               "columns. Correct it, or start it with #",
                               in_quotes(above->text), columns));
  }
  if (header.size() != columns) return {};

  if (std::none_of(header.begin(), header.end(), is_number)) return header;
  if (comment) return {};
  refuse(
      *above,
      fmt::format("this mixes words and numbers. Make {} a number, or give only names in a header",
                  in_quotes(header.front())));
}

}  // namespace

TableLayout layout_of_numbers(std::string_view text, Expected expected) {
  const std::vector<TextLine> lines = content_lines(text);
  const auto rows_from = [&](std::size_t first) {
    std::vector<TextLine> rows(lines.begin() + static_cast<std::ptrdiff_t>(first), lines.end());
    std::erase_if(rows, is_comment);
    return rows;
  };
  const std::size_t first = find_first_row(lines);
  for (std::size_t i = 0; i <= first && i + 1 < lines.size(); ++i) {
    std::optional<TableLayout> layout =
        header_with_index(lines[i].text, lines[i + 1].text, expected);
    if (!layout && is_square(expected)) layout = header_of_matrix(lines[i].text, lines[i + 1].text);
    if (layout) {
      check_titles(Lines(lines).first(i + 1), layout->separator, layout->header.size());
      layout->rows = rows_from(i + 1);
      return *layout;
    }
  }

  std::vector<TextLine> rows = rows_from(first);
  if (rows.empty() && expected != Expected::anything) {
    if (std::optional<TableLayout> layout = layout_of_named_rows(lines)) return *layout;
  }
  if (rows.empty()) throw BadInput("the file has no numbers. Give at least one row");
  const TextLine* above = line_above(lines, first);
  const char separator = find_separator(rows, above, expected);
  const std::size_t columns = split_fields(rows.front().text, separator).size();
  Fields header = columns == 0 ? Fields() : find_header(above, rows.front(), separator, columns);
  const auto start = header.empty() || is_comment(*above) ? first : above - lines.data();
  check_titles(Lines(lines).first(start + 1), separator, columns);
  if (header.empty()) refuse_if_possibly_numbered(rows, separator, expected);
  return {separator, std::move(header), std::move(rows)};
}

}  // namespace ringsweep
