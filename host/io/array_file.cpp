#include "host/io/array_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "host/io/delimited.hpp"
#include "host/io/matlab.hpp"
#include "host/io/other_formats.hpp"
#include "host/io/spelling.hpp"
#include "host/io/unpacking.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

bool is_index(double value, double count) {
  return value >= 0 && value < count && value == std::floor(value);
}

[[noreturn]] void refuse_parts() {
  throw BadInput("the parts of the sparse matrix do not fit together. Save it again");
}

// As scipy.sparse.save_npz writes it.
SparseMatrix read_scipy_matrix(const ZipArchive& archive) {
  const auto numbers = [&](const std::string& name) {
    return parse_npy(archive.read(name + ".npy")).values;
  };
  const std::string format = parse_npy_names(archive.read("format.npy")).front();
  const std::vector<double> shape = numbers("shape");
  if (shape.size() != 2 || (format != "csr" && format != "csc" && format != "coo")) {
    throw BadInput(
        fmt::format("the sparse array has the format {} and {} dimensions. Save a "
                    "matrix, with .tocsr()",
                    in_quotes(format), shape.size()));
  }
  SparseMatrix matrix = SparseMatrix::of_shape(shape[0], shape[1]);
  const std::vector<double> values = numbers("data");
  if (format != "coo") {
    matrix.add_compressed(numbers("indptr"), numbers("indices"), values, format == "csc");
    return matrix;
  }
  const std::vector<double> rows = numbers("row");
  const std::vector<double> columns = numbers("col");
  if (rows.size() != values.size() || columns.size() != values.size()) refuse_parts();
  for (std::size_t k = 0; k < values.size(); ++k) matrix.add(rows[k], columns[k], values[k]);
  return matrix;
}

// The Virtual Brain names its regions in the first column of centres.txt.
std::vector<std::string> region_names(const ZipArchive& archive, std::size_t count) {
  const std::vector<std::string> members = archive.find("centres");
  if (members.size() != 1) return {};
  const std::string text = archive.read(members.front());
  std::vector<std::string> names;
  for (const TextLine& line : content_lines(text)) {
    const std::string name(line.text.substr(0, line.text.find_first_of(" \t")));
    if (!is_utf8(name)) refuse_encoding(line);
    if (!name.starts_with('#') && !name.empty()) names.push_back(name);
  }
  return names.size() == count ? names : std::vector<std::string>();
}

bool holds_scipy_matrix(const ZipArchive& archive, const ArraySource& source) {
  return source.variable.empty() && archive.find("format.npy").size() == 1 &&
         archive.find("shape.npy").size() == 1;
}

std::string choose_member(const ZipArchive& archive, const ArraySource& source) {
  const std::vector<std::string>& members = archive.members();
  std::vector<std::string> found =
      source.variable.empty() ? members : archive.find(source.variable);
  if (source.variable.empty() && members.size() > 1 && !source.usual_member.empty())
    found = archive.find(source.usual_member);
  if (found.size() != 1) {
    std::vector<std::string> names = found.empty() ? members : found;
    for (std::string& name : names) {
      if (name.ends_with(".npy")) name.resize(name.rfind('.'));
    }
    refuse_variable(found.empty() ? source.variable : "", names);
  }
  return found.front();
}

Array read_zip(const ArraySource& source, Expected expected) {
  const ZipArchive archive(source.bytes);
  if (holds_scipy_matrix(archive, source)) return read_scipy_matrix(archive);
  const std::string member = choose_member(archive, source);
  try {
    const std::string bytes = archive.read(member);
    if (is_matrix_market(bytes)) return parse_matrix_market(bytes);
    NumberTable table = parse_table(bytes, expected);
    if (is_square(expected) && table.header.empty())
      table.header = region_names(archive, table.columns);
    return table;
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("in {}: {}", in_quotes(member), error.what()));
  }
}

void check_finite(const NumberTable& table) {
  const auto gap = std::find_if(table.values.begin(), table.values.end(),
                                [](double value) { return !std::isfinite(value); });
  if (gap == table.values.end()) return;
  const auto place = static_cast<std::size_t>(gap - table.values.begin());
  throw BadInput(fmt::format("element [{}, {}], from 0, is not finite. Give a number there",
                             place / table.columns, place % table.columns));
}

}  // namespace

SparseMatrix SparseMatrix::of_shape(double rows, double columns) {
  constexpr double kLongestSide = 0x1p31;
  if (!is_index(rows - 1, kLongestSide) || !is_index(columns - 1, kLongestSide)) {
    throw BadInput(fmt::format("the matrix is {} × {}. Give sides from 1 to {:.0f}", rows, columns,
                               kLongestSide));
  }
  return {static_cast<std::uint32_t>(rows), static_cast<std::uint32_t>(columns), {}};
}

void SparseMatrix::add(double row, double column, double value) {
  if (!is_index(row, rows) || !is_index(column, columns) || !std::isfinite(value)) {
    throw BadInput(
        fmt::format("a matrix of {} × {} cannot have the value {} at [{}, {}], from 0. Correct it",
                    rows, columns, value, row, column));
  }
  entries.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column), value});
}

void SparseMatrix::add_compressed(const std::vector<double>& starts,
                                  const std::vector<double>& places,
                                  const std::vector<double>& values, bool by_column) {
  const std::uint32_t lines = by_column ? columns : rows;
  if (starts.size() != lines + 1 || starts.front() != 0 ||
      !std::is_sorted(starts.begin(), starts.end()) ||
      !(starts.back() <= static_cast<double>(std::min(places.size(), values.size()))))
    refuse_parts();
  std::size_t k = 0;
  for (std::uint32_t line = 0; line < lines; ++line) {
    for (; static_cast<double>(k) < std::min(starts[line + 1], starts.back()); ++k)
      add(by_column ? places[k] : line, by_column ? line : places[k], values[k]);
  }
}

void parse_contents(const std::filesystem::path& path, std::string_view bytes,
                    const std::function<void(std::string_view)>& parse) {
  const std::optional<std::string> unpacked = decompressed(bytes);
  if (unpacked) bytes = *unpacked;
  if (unpacked && matlab::is_matlab(bytes))
    throw BadInput("a MATLAB file cannot be read while it is packed. Unpack it first");
  try {
    parse(bytes);
  } catch (const BadInput&) {
    refuse_other_format(path, bytes);
    throw;
  }
}

std::optional<std::string> delimited_text(const ArraySource& source) {
  std::string bytes(source.bytes);
  if (bytes.starts_with(kZipMagic)) {
    const ZipArchive archive(source.bytes);
    if (holds_scipy_matrix(archive, source)) return std::nullopt;
    bytes = archive.read(choose_member(archive, source));
  } else if (!source.variable.empty()) {
    return std::nullopt;
  }
  const bool is_array =
      bytes.starts_with(kNpyMagic) || is_matrix_market(bytes) || matlab::is_matlab(bytes);
  return is_array ? std::nullopt : std::optional(std::move(bytes));
}

Array read_array(const ArraySource& source, Expected expected) {
  const std::string_view bytes = source.bytes;
  if (bytes.starts_with(kZipMagic)) return read_zip(source, expected);
  if (matlab::is_matlab(bytes)) {
    Array array = matlab::read(source);
    if (auto* const table = std::get_if<NumberTable>(&array)) {
      if (expected != Expected::sparse) check_finite(*table);
      std::replace_if(
          table->values.begin(), table->values.end(), [](double x) { return std::isinf(x); }, NAN);
    }
    return array;
  }
  if (!source.variable.empty())
    throw BadInput("the file holds a single array. Give its name alone, without `variable`");
  if (is_matrix_market(bytes)) return parse_matrix_market(bytes);
  return parse_table(bytes, expected);
}

NumberTable dense(Array array) {
  const auto* const matrix = std::get_if<SparseMatrix>(&array);
  if (matrix == nullptr) return std::get<NumberTable>(std::move(array));
  if (static_cast<double>(matrix->rows) * matrix->columns > kMaxDenseElements) {
    throw BadInput(fmt::format("the matrix is {} × {}. Give at most {:.0f} elements", matrix->rows,
                               matrix->columns, kMaxDenseElements));
  }
  NumberTable table{{}, matrix->columns, {}};
  table.values.resize(matrix->rows * table.columns);
  for (const auto& [row, column, value] : matrix->entries)
    table.values[row * table.columns + column] += value;
  return table;
}

SparseMatrix sparse(Array array) {
  using Entry = SparseMatrix::Entry;
  if (const auto* const table = std::get_if<NumberTable>(&array)) {
    SparseMatrix matrix = SparseMatrix::of_shape(static_cast<double>(table->rows()),
                                                 static_cast<double>(table->columns));
    for (std::uint32_t i = 0; i < matrix.rows; ++i) {
      for (std::uint32_t j = 0; j < matrix.columns; ++j) {
        if (table->row(i)[j] != 0) matrix.entries.push_back({i, j, table->row(i)[j]});
      }
    }
    return matrix;
  }
  SparseMatrix matrix = std::get<SparseMatrix>(std::move(array));
  std::vector<Entry>& entries = matrix.entries;
  std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.row, a.column) < std::tie(b.row, b.column);
  });
  for (std::size_t k = 1; k < entries.size(); ++k) {
    if (entries[k].row == entries[k - 1].row && entries[k].column == entries[k - 1].column)
      entries[k].value += std::exchange(entries[k - 1].value, 0);
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.value == 0; });
  return matrix;
}

void refuse_variable(const std::string& variable, const std::vector<std::string>& present) {
  constexpr std::size_t kMostListed = 12;
  if (present.empty()) throw BadInput("the file holds no array of real numbers. Save one");
  std::vector<std::string> shown;
  for (std::size_t k = 0; k < std::min(present.size(), kMostListed); ++k)
    shown.push_back(in_quotes(present[k]));
  throw BadInput(
      fmt::format("the file holds {}{}{}. Choose one, as in {{ file = \"…\", variable = {} }}",
                  fmt::join(shown, ", "), present.size() > kMostListed ? " and more" : "",
                  variable.empty() ? "" : ", but no " + in_quotes(variable), shown.front()));
}

}  // namespace ringsweep
