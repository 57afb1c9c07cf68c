// Lines, fields and numbers of delimited text, as spreadsheets and scripts write them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ringsweep {

using Fields = std::vector<std::string>;

// In the order in which they are tried: each can stand inside the fields of those before it.
inline constexpr std::string_view kSeparators = ";\t|, ";
// No separator at all: a single column, which may have decimal commas.
inline constexpr char kOneColumn = '\x1F';

struct TextLine {
  std::size_t number;  // from 1
  std::string_view text;
};

// The lines that hold more than blanks and separators, trimmed of spaces. A line break inside a
// quoted field does not end its line.
std::vector<TextLine> content_lines(std::string_view text);

// Unquoted and trimmed, without empty fields at the end. A space splits at every run of blanks.
Fields split_fields(std::string_view line, char separator);

// The same for a header, where a unit in brackets belongs to the name before it.
Fields split_names(std::string_view line, char separator);

// A gap or an error in a spreadsheet or R, which must not pass for a comment or a name.
bool is_missing_value(std::string_view text);
// In a table that starts with numbers or nodes.
bool is_comment(const TextLine& line);

// Outside quotes.
bool has_separator(std::string_view line, char separator);

// With either a point or a comma as its decimal mark.
std::optional<double> parse_number(std::string field);

// 0, 1, 2 ...: the names that pandas gives to columns that have none.
bool counts_from_zero(std::span<const std::string> fields);

// These throw BadInput.
// The last line starts a table. Those above it are passed over as titles, unless one could be a
// part of the table.
void check_titles(std::span<const TextLine> lines, char separator, std::size_t columns);
[[noreturn]] void refuse_line(std::size_t line, const std::string& problem);
[[noreturn]] void refuse_encoding(const TextLine& line);

// Reads the numbers of one file, which must be finite and agree on their decimal mark.
class NumberReader {
 public:
  double read(const std::string& field, std::size_t line, std::size_t column);
  // After the last.
  void finish(char separator) const;

 private:
  bool points_ = false;
  bool commas_ = false;
  bool decimal_commas_ = false;                                 // that cannot mark thousands
  std::optional<std::pair<std::size_t, std::string>> grouped_;  // the first that can, with its line
};

}  // namespace ringsweep
