// Comparing and checking the words that users write.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ringsweep {

std::string lower_case(std::string_view text);

bool is_utf8(std::string_view text);
// Not UTF-8 if the code stands for no character.
std::string utf8_of(char32_t code);

// "é" is one character on most systems, and two in the file names of a Mac. Text that is not UTF-8
// stays as it is.
std::string composed(std::string_view text);
std::string decomposed(std::string_view text);
// The same for names that differ only in that, or in the case of any letter.
std::string folded(std::string_view text);

// 9 before 10.
bool naturally_before(const std::string& a, const std::string& b);

// The dotted key that `typed` most likely means, if one is close: it may be misspelt, or in the
// wrong section.
std::optional<std::string> nearest_key(std::string_view typed,
                                       const std::vector<std::string>& keys);
// ". The nearest is model.kappa", or nothing.
std::string suggestion(std::string_view typed, const std::vector<std::string>& keys);

// The same for names that a person would take for one: they differ in the case or width of letters,
// in the mark between words, in a final point, or in the notation of a number.
std::string plain_spelling(const std::string& name);
std::optional<std::pair<std::string, std::string>> spelt_in_two_ways(
    const std::vector<std::string>& distinct_names);

struct NameMatch {
  std::vector<std::size_t> places;  // of each wanted name among the others, or else its own place
  std::optional<std::string> unmatched;
  bool moved = false;

  // Neither the names nor the order can be trusted.
  [[nodiscard]] bool is_doubtful() const { return moved && unmatched; }
};
// Exactly if that matches them all. Otherwise in any letter case, and as R rewrites names.
NameMatch match_names(const std::vector<std::string>& wanted, const std::vector<std::string>& own);

// With escapes for what could move a terminal's cursor or turn the direction of its text, and for
// bytes that are not UTF-8.
std::string printable(std::string_view text);
// Users' text for a message: printable, and without the middle of a long one.
std::string shortened(std::string_view text, std::size_t longest = 80);
inline std::string in_quotes(std::string_view text) { return "\"" + shortened(text) + "\""; }

}  // namespace ringsweep
