#include "host/io/spelling.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <utility>

#include "host/io/delimited.hpp"

namespace ringsweep {
namespace {

// Two letters that have changed places count as one edit. Long texts are simply far apart.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  constexpr std::size_t kLongest = 100;
  if (std::max(a.size(), b.size()) > kLongest) return a == b ? 0 : kLongest;
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  std::vector<std::size_t> before = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before = std::exchange(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

// Controls, line breaks, and the marks that set the direction of text (Unicode's annex 9).
bool is_hidden(utf8proc_int32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x061C || code == 0x200E ||
         code == 0x200F || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

// R puts a point for every sign in a column's name, and an X before a digit.
std::string as_r_name(std::string_view name) {
  std::string plain = folded(name);
  for (char& letter : plain) {
    if (std::ispunct(static_cast<unsigned char>(letter)) != 0 || letter == ' ') letter = '.';
  }
  return !plain.empty() && std::isdigit(static_cast<unsigned char>(plain[0])) != 0 ? "x" + plain
                                                                                   : plain;
}

NameMatch match_spellings(const std::vector<std::string>& wanted,
                          const std::vector<std::string>& own,
                          std::string (*spell)(std::string_view)) {
  std::multimap<std::string, std::size_t> places;
  for (const std::string& name : own) places.emplace(spell(name), places.size());
  NameMatch match;
  for (const std::string& name : wanted) {
    const auto found = places.lower_bound(spell(name));
    if (found == places.end() || found->first != spell(name)) {
      if (!match.unmatched) match.unmatched = name;
      match.places.push_back(match.places.size());
      continue;
    }
    match.moved = match.moved || found->second != match.places.size();
    match.places.push_back(places.extract(found).mapped());
  }
  return match;
}

std::string_view last_part(std::string_view key) { return key.substr(key.rfind('.') + 1); }

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string normalised(std::string_view text, utf8proc_option_t form) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped, form);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return length < 0 ? std::string(text) : std::string(mapped, mapped + length);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

bool is_utf8(std::string_view text) {
  for (utf8proc_int32_t code = 0; !text.empty();) {
    const utf8proc_ssize_t length =
        utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (length < 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string utf8_of(char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  return length == 0 ? "\xFF" : std::string(bytes.begin(), bytes.begin() + length);
}

std::string composed(std::string_view text) { return normalised(text, UTF8PROC_COMPOSE); }
std::string decomposed(std::string_view text) { return normalised(text, UTF8PROC_DECOMPOSE); }

std::string folded(std::string_view text) {
  return normalised(text, static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
}

bool naturally_before(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

std::optional<std::string> nearest_key(std::string_view typed,
                                       const std::vector<std::string>& keys) {
  const std::string lower = lower_case(typed);
  const std::string_view name = last_part(lower);
  std::optional<std::string> nearest;
  std::size_t least = SIZE_MAX;
  for (const std::string& key : keys) {
    const std::string known = lower_case(key);
    const std::string_view other = last_part(known);
    const std::size_t edits = edit_distance(name, other);
    // A third of the letters may be wrong, or one name may start the other, as "freq" does.
    const std::size_t shorter = std::min(name.size(), other.size());
    const bool close =
        3 * edits <= std::min(name.size() + 1, std::max<std::size_t>(other.size(), 2) + 1) &&
        edits < shorter;
    const bool starts = shorter >= 4 && name.substr(0, shorter) == other.substr(0, shorter);
    const std::size_t distance = 2 * edits + std::min<std::size_t>(edit_distance(lower, known), 5);
    if ((!close && !starts) || distance >= least) continue;
    least = distance;
    nearest = key;
  }
  return nearest;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& keys) {
  const std::optional<std::string> nearest = nearest_key(typed, keys);
  return nearest ? ". The nearest is " + shortened(*nearest) : "";
}

std::string plain_spelling(const std::string& name) {
  if (const std::optional<double> value = parse_number(name); value && std::abs(*value) < 1e15)
    return fmt::format("{}", *value);
  std::string plain =
      normalised(name, static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                      UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
  std::replace_if(
      plain.begin(), plain.end(), [](char letter) { return letter == '_' || letter == '-'; }, ' ');
  plain.erase(0, plain.find_first_not_of(' '));
  return plain.substr(0, plain.find_last_not_of(" .") + 1);
}

std::optional<std::pair<std::string, std::string>> spelt_in_two_ways(
    const std::vector<std::string>& distinct_names) {
  std::map<std::string, std::string> seen;
  for (const std::string& name : distinct_names) {
    const auto [other, is_new] = seen.emplace(plain_spelling(name), name);
    if (!is_new) return std::pair(other->second, name);
  }
  return std::nullopt;
}

NameMatch match_names(const std::vector<std::string>& wanted, const std::vector<std::string>& own) {
  NameMatch exact = match_spellings(wanted, own, composed);
  return exact.unmatched ? match_spellings(wanted, own, as_r_name) : exact;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (utf8proc_int32_t code = 0; !text.empty();) {
    const utf8proc_ssize_t length =
        utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (length < 0 || (length == 1 && is_hidden(code))) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else {
      shown +=
          is_hidden(code) ? fmt::format("\\u{:04x}", code) : std::string(text.substr(0, length));
    }
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return shown;
}

std::string shortened(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return printable(text);
  const auto start_of_character = [&](std::size_t at) {
    for (int back = 0; back < 3 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U; ++back)
      --at;
    return at;
  };
  return printable(text.substr(0, start_of_character(longest / 2))) + "…" +
         printable(text.substr(start_of_character(text.size() - longest / 2)));
}

}  // namespace ringsweep
