// NPY versions 1 to 3, as numpy.lib.format describes them.
#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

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

struct ElementType {
  char kind;
  std::size_t bytes;
  bool big_endian;

  [[nodiscard]] double value(std::string_view element) const {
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
};

ElementType parse_type(std::string_view text) {
  // As in '<f8'.
  const bool plain =
      text.size() > 4 && text[4] == text[0] &&
      std::string_view("fiub").find(text[2]) != std::string_view::npos &&
      std::string_view(text[2] == 'f' ? "248" : "1248").find(text[3]) != std::string_view::npos;
  if (!plain) {
    throw BadInput(fmt::format(
        "the array's type {} is not a real number of up to 64 bits. Save it with .astype(float)",
        text.substr(0, text.find(','))));
  }
  return {text[2], static_cast<std::size_t>(text[3] - '0'), text[1] == '>'};
}

}  // namespace

NumberTable parse_npy(std::string_view bytes) {
  constexpr std::size_t kLengthAt = 8;
  if (bytes.size() < kLengthAt + 4) refuse_damaged();
  const std::size_t length_bytes = bytes[kNpyMagic.size()] == 1 ? 2 : 4;
  const std::size_t header_bytes = unsigned_value(bytes.substr(kLengthAt, length_bytes), false);
  bytes.remove_prefix(kLengthAt + length_bytes);
  if (bytes.size() < header_bytes) refuse_damaged();
  const std::string_view header = bytes.substr(0, header_bytes);
  bytes.remove_prefix(header_bytes);

  const ElementType type = parse_type(entry(header, "descr"));
  const bool by_column = entry(header, "fortran_order").starts_with("True");
  const std::vector<std::size_t> shape = parse_shape(entry(header, "shape"));
  if (shape.size() > 2) {
    throw BadInput(fmt::format("the array has {} dimensions. Save one or two", shape.size()));
  }
  const std::size_t rows = shape.empty() ? 1 : shape[0];
  const std::size_t columns = shape.size() == 2 ? shape[1] : 1;
  if (rows == 0 || columns == 0) throw BadInput("the array is empty. Save at least one number");
  if (bytes.size() / type.bytes / columns < rows) refuse_damaged();

  NumberTable table{{}, columns, std::vector<double>(rows * columns)};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const std::size_t index = by_column ? column * rows + row : row * columns + column;
      const double value = type.value(bytes.substr(index * type.bytes, type.bytes));
      if (!std::isfinite(value)) {
        throw BadInput(
            fmt::format("element [{}, {}] is not finite. Give a number there", row, column));
      }
      table.values[row * columns + column] = value;
    }
  }
  return table;
}

}  // namespace ringsweep
