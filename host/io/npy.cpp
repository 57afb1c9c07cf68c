// NPY versions 1 to 3, as numpy.lib.format describes them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "host/io/spelling.hpp"
#include "host/io/table.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

[[noreturn]] void refuse_damaged() {
  throw BadInput("the NPY file is cut short or damaged. Write it again with numpy.save");
}

std::uint64_t unsigned_value(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = value << 8U | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return value;
}

// What follows `'key':` in the header's dictionary.
std::string_view entry(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t value = header.find_first_not_of(": ", colon);
  if (value == std::string_view::npos) refuse_damaged();
  return header.substr(value);
}

std::vector<std::size_t> parse_shape(std::string_view text) {
  text = text.substr(0, text.find(')'));
  std::vector<std::size_t> shape;
  for (std::size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string_view::npos;) {
    const auto [end, error] =
        std::from_chars(&text[at], text.data() + text.size(), shape.emplace_back());
    if (error != std::errc()) refuse_damaged();
    at = static_cast<std::size_t>(end - text.data());
  }
  return shape;
}

double half_value(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = INFINITY;
  return (bits & 0x8000U) != 0 ? -size : size;
}

// NumPy's longdouble is that of the machine that wrote it, and the file does not say which.
double long_double_value(std::string_view element, bool big_endian) {
  std::array<char, sizeof(long double)> bytes{};
  element.copy(bytes.data(), bytes.size());
  if (big_endian) std::reverse(bytes.begin(), bytes.end());
  const auto value = std::bit_cast<long double>(bytes);
  return std::abs(value) < 1e300 ? static_cast<double>(value) : INFINITY;
}

struct ElementType {
  char kind = 0;
  std::size_t bytes = 0;
  bool big_endian = false;

  [[nodiscard]] bool is_real() const {
    if (kind == 'f' && bytes == sizeof(long double)) return true;
    return std::has_single_bit(bytes) && bytes <= 8 &&
           (kind == 'f' ? bytes > 1 : kind == 'i' || kind == 'u' || kind == 'b');
  }

  [[nodiscard]] double value(std::string_view element) const {
    if (bytes > sizeof(double)) return long_double_value(element, big_endian);
    const std::uint64_t bits = unsigned_value(element, big_endian);
    if (kind == 'u' || kind == 'b') return static_cast<double>(bits);
    if (kind == 'i') {
      const std::size_t unused = 64 - 8 * bytes;
      return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    }
    if (bytes == 2) return half_value(bits);
    if (bytes == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return std::bit_cast<double>(bits);
  }

  // Bytes, or code points of four bytes each, padded with zeros.
  [[nodiscard]] std::string text(std::string_view element) const {
    std::string letters(kind == 'S' ? element.substr(0, element.find('\0')) : "");
    for (; kind == 'U' && !element.empty(); element.remove_prefix(4)) {
      const std::uint64_t code = unsigned_value(element.substr(0, 4), big_endian);
      if (code != 0) letters += utf8_of(static_cast<char32_t>(code));
    }
    if (!is_utf8(letters)) refuse_damaged();
    return letters;
  }
};

// As in '<f8' or '<U12'. Anything else has no kind.
ElementType parse_type(std::string_view text) {
  constexpr std::size_t kSizeAt = 3;
  std::uint16_t size = 0;
  if (text.size() <= kSizeAt) return {};
  const char* last = text.data() + text.size();
  const char* end = std::from_chars(&text[kSizeAt], last, size).ptr;
  if (size == 0 || end == last || *end != text[0]) return {};
  return {text[2], std::size_t{size} * (text[2] == 'U' ? 4 : 1), text[1] == '>'};
}

struct Array {
  ElementType type;
  std::size_t layers = 1;
  std::size_t rows = 0;  // of all layers
  std::size_t columns = 0;
  bool by_column = false;
  std::string_view data;

  [[nodiscard]] std::string_view element(std::size_t row, std::size_t column) const {
    const std::size_t height = rows / layers;
    const std::size_t index =
        by_column ? column * rows + row % height * layers + row / height : row * columns + column;
    return data.substr(index * type.bytes, type.bytes);
  }

  [[nodiscard]] double number(std::size_t row, std::size_t column, bool may_be_gap = false) const {
    const double value = type.value(element(row, column));
    if (std::isfinite(value)) return value;
    if (may_be_gap) return NAN;
    const std::size_t height = rows / layers;
    throw BadInput(fmt::format("element [{}{}, {}] is not finite. Give a number there",
                               layers > 1 ? fmt::format("{}, ", row / height) : "", row % height,
                               column));
  }
};

Array parse_array(std::string_view bytes, bool may_be_text, bool may_be_stack = false) {
  constexpr std::size_t kLengthAt = 8;
  if (bytes.size() < kLengthAt + 4) refuse_damaged();
  const std::size_t length_bytes = bytes[kNpyMagic.size()] == 1 ? 2 : 4;
  const std::size_t header_bytes = unsigned_value(bytes.substr(kLengthAt, length_bytes), false);
  bytes.remove_prefix(kLengthAt + length_bytes);
  if (bytes.size() < header_bytes) refuse_damaged();
  const std::string_view header = bytes.substr(0, header_bytes);
  bytes.remove_prefix(header_bytes);

  const std::string_view description = entry(header, "descr");
  const ElementType type = parse_type(description);
  if (!type.is_real() && !(may_be_text && (type.kind == 'U' || type.kind == 'S'))) {
    throw BadInput(
        fmt::format("the array's type {} is not a real number{}. Save it with .astype({})",
                    shortened(description.substr(0, description.find(','))),
                    may_be_text ? " or text" : "", may_be_text ? "str" : "float"));
  }
  std::vector<std::size_t> shape = parse_shape(entry(header, "shape"));
  if (shape.size() > (may_be_stack ? 3 : 2)) {
    throw BadInput(fmt::format("the array has {} dimensions. Save {}", shape.size(),
                               may_be_stack ? "two or three" : "one or two"));
  }
  const std::size_t layers = shape.size() == 3 ? shape[0] : 1;
  if (shape.size() == 3) shape.erase(shape.begin());
  const std::size_t rows = shape.empty() ? 1 : shape[0];
  const std::size_t columns = shape.size() == 2 ? shape[1] : 1;
  if (layers == 0 || rows == 0 || columns == 0)
    throw BadInput("the array is empty. Save at least one number");
  if (bytes.size() / type.bytes / columns / layers < rows) refuse_damaged();
  return {type, layers, layers * rows, columns, entry(header, "fortran_order").starts_with("True"),
          bytes};
}

NumberTable numbers_of(const Array& array, bool may_have_gaps = false) {
  NumberTable table{{}, array.columns, {}};
  table.values.reserve(array.rows * array.columns);
  for (std::size_t row = 0; row < array.rows; ++row) {
    for (std::size_t column = 0; column < array.columns; ++column)
      table.values.push_back(array.number(row, column, may_have_gaps));
  }
  return table;
}

}  // namespace

NumberTable parse_npy(std::string_view bytes, bool may_have_gaps) {
  return numbers_of(parse_array(bytes, false), may_have_gaps);
}

NumberStack parse_npy_stack(std::string_view bytes) {
  const Array array = parse_array(bytes, false, true);
  return {array.layers, numbers_of(array)};
}

std::vector<std::string> parse_npy_names(std::string_view bytes) {
  const Array array = parse_array(bytes, true);
  if (array.rows > 1 && array.columns > 1)
    throw BadInput("the array is a matrix. Save one value for each vector");
  std::vector<std::string> names;
  for (std::size_t row = 0; row < array.rows; ++row) {
    for (std::size_t column = 0; column < array.columns; ++column) {
      names.push_back(array.type.is_real() ? fmt::format("{}", array.number(row, column))
                                           : array.type.text(array.element(row, column)));
    }
  }
  return names;
}

}  // namespace ringsweep
