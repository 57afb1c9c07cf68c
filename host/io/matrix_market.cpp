// The Matrix Market exchange format, as coordinates or as a dense array.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "host/io/array_file.hpp"
#include "host/io/delimited.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

Fields words_of(std::string_view line) {
  std::string spaced(line);
  std::replace(spaced.begin(), spaced.end(), '\t', ' ');
  return split_fields(spaced, ' ');
}

std::vector<double> numbers_of(const TextLine& line, std::size_t count, NumberReader& reader) {
  const Fields fields = words_of(line.text);
  if (fields.size() != count) {
    refuse_line(line.number, fmt::format("{} values, where this kind of Matrix Market file has {}",
                                         fields.size(), count));
  }
  std::vector<double> numbers;
  for (const std::string& field : fields)
    numbers.push_back(reader.read(field, line.number, numbers.size() + 1));
  return numbers;
}

struct Banner {
  bool listed;  // as coordinates
  bool pattern;
  int mirror;  // the factor on the other triangle, or 0 if the file gives both
};

Banner parse_banner(const TextLine& line) {
  Fields words = words_of(lower_case(line.text));
  words.resize(5);
  const auto is_among = [&](std::size_t k, const std::set<std::string>& known) {
    return known.contains(words[k]);
  };
  if (words[1] != "matrix" || !is_among(2, {"coordinate", "array"}) ||
      !is_among(3, {"real", "double", "integer", "unsigned-integer", "pattern"}) ||
      !is_among(4, {"general", "symmetric", "skew-symmetric"}) ||
      (words[2] == "array" && words[3] == "pattern")) {
    refuse_line(line.number,
                fmt::format("{} is no matrix of real numbers. Save one", in_quotes(line.text)));
  }
  return {words[2] == "coordinate", words[3] == "pattern",
          words[4] == "general"     ? 0
          : words[4] == "symmetric" ? 1
                                    : -1};
}

void refuse_repeats(const SparseMatrix& matrix) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> places;
  places.reserve(matrix.entries.size());
  for (const SparseMatrix::Entry& entry : matrix.entries)
    places.emplace_back(entry.row, entry.column);
  std::sort(places.begin(), places.end());
  const auto twice = std::adjacent_find(places.begin(), places.end());
  if (twice == places.end()) return;
  throw BadInput(fmt::format("the entry {} {} is given twice{}. Give it once", twice->first + 1,
                             twice->second + 1, matrix.symmetric ? ", or in both triangles" : ""));
}

}  // namespace

// Some collections write one percent sign, and some editors a byte order mark before it.
bool is_matrix_market(std::string_view bytes) {
  constexpr std::size_t kLookedAt = 20;
  return lower_case(bytes.substr(0, kLookedAt)).find("%matrixmarket") != std::string::npos;
}

SparseMatrix parse_matrix_market(std::string_view text) {
  std::vector<TextLine> lines = content_lines(text);
  const auto [listed, pattern, mirror] = parse_banner(lines.front());
  std::erase_if(lines, [](const TextLine& line) { return line.text.starts_with('%'); });
  if (lines.empty()) throw BadInput("the file ends before its line of sizes. Copy it again");
  NumberReader reader;
  const std::vector<double> sizes = numbers_of(lines.front(), listed ? 3 : 2, reader);
  SparseMatrix matrix = SparseMatrix::of_shape(sizes[0], sizes[1]);
  matrix.symmetric = mirror == 1;
  const double triangle = sizes[0] * (sizes[0] + mirror) / 2;
  const double declared = listed ? sizes[2] : mirror != 0 ? triangle : sizes[0] * sizes[1];
  if (declared != static_cast<double>(lines.size() - 1)) {
    refuse_line(lines.front().number,
                fmt::format("{} entries are declared, and {} follow. Copy the file again", declared,
                            lines.size() - 1));
  }

  // A dense array goes down the columns, and with a symmetry only down their lower parts.
  const auto top_of = [skew = mirror](double column) {
    return skew == 0 ? 0 : column + (skew < 0 ? 1 : 0);
  };
  double column = 0;
  double row = top_of(column);
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    const std::vector<double> numbers = numbers_of(*line, !listed ? 1 : pattern ? 2 : 3, reader);
    const double value = pattern ? 1 : numbers.back();
    if (listed) {
      row = numbers[0] - 1;
      column = numbers[1] - 1;
    }
    matrix.add(row, column, value);
    if (mirror != 0 && row != column) matrix.add(column, row, mirror * value);
    if (++row == sizes[0]) row = top_of(++column);
  }
  if (listed) refuse_repeats(matrix);
  return matrix;
}

}  // namespace ringsweep
