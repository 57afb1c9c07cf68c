// Lines, fields and numbers of delimited text, as spreadsheets and scripts write them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ringsweep {

struct TextLine {
  std::size_t number;  // from 1
  std::string_view text;
};

// The lines that hold more than blanks and separators, trimmed of spaces.
std::vector<TextLine> content_lines(std::string_view text);

// Unquoted and trimmed, without empty fields at the end. A space splits at every run of blanks.
std::vector<std::string> split_fields(std::string_view line, char separator);

// With either a point or a comma as its decimal mark.
std::optional<double> parse_number(std::string field);

}  // namespace ringsweep
