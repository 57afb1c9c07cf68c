#include "host/config/toml_tree.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "host/io/input_file.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

constexpr int kDeepest = 16;

// What word processors, Windows and other countries' habits put into a line.
std::string_view likely_cause(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (!is_utf8(line)) return "Save the file as UTF-8";
  if (has("\u201C") || has("\u201D") || has("\u2018") || has("\u2019"))
    return "Write straight quotes, not curly ones";
  if (has("\u00A0")) return "Replace the non-breaking space with a plain one";
  if (has("\u2212") || has("\u2013")) return "Write a minus sign as a plain hyphen";
  if (has("\\")) return "Write a path with / in place of each backslash";
  if (has(",") || has(";")) return "Write decimals with a point, and part a [list] with commas";
  return "Correct this line to valid TOML";
}

// The position after the string or comment that starts at `at`.
std::size_t end_of_text(std::string_view toml, std::size_t at) {
  const char mark = toml[at];
  if (mark == '#') return std::min(toml.find('\n', at), toml.size());
  const std::string_view three = mark == '"' ? "\"\"\"" : "'''";
  const std::string_view close = toml.substr(at).starts_with(three) ? three : three.substr(2);
  for (at += close.size(); at < toml.size() && !toml.substr(at).starts_with(close); ++at) {
    if (mark == '"' && toml[at] == '\\') ++at;
  }
  // A long string may end in quotes of its own.
  const std::size_t end = close.size() > 1 ? toml.find_first_not_of(mark, at) : at + 1;
  return std::min(end, toml.size());
}

// toml++ walks its tree by recursion, and searches its tables one by one. So these limits are
// checked before it starts.
void check_shape(const std::string& place, std::string_view toml) {
  constexpr int kMostKeys = 10'000;
  int parts = 1;
  int depth = 0;
  int keys = 0;
  for (std::size_t at = 0; at < toml.size();) {
    const char letter = toml[at];
    at = letter == '"' || letter == '\'' || letter == '#' ? end_of_text(toml, at) : at + 1;
    if (letter == '.') ++parts;
    if (letter == '=' || (letter == '[' && depth == 0)) ++keys;
    if (letter == '=' || letter == ',' || letter == '\n') parts = 1;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (parts <= kDeepest && depth <= kDeepest && keys <= kMostKeys) continue;
    throw BadInput(fmt::format(
        "{}:{}: {}, which is the limit. No configuration needs more", place,
        std::count(toml.begin(), toml.begin() + at, '\n') + 1,
        keys > kMostKeys ? fmt::format("there are over {} keys", count_text(kMostKeys))
                         : fmt::format("a key or value is nested over {} deep", kDeepest)));
  }
}

std::string spelt_alike(const toml::node& node) {
  if (node.is_number()) return fmt::format("{}", number_of(node));
  if (node.is_string()) return fmt::format("{:?}", node.ref<std::string>());
  if (node.is_boolean()) return node.ref<bool>() ? "true" : "false";
  std::vector<std::string> parts;
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& element : *list) parts.push_back(spelt_alike(element));
  }
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

}  // namespace

std::string joined(std::string_view table, std::string_view name) {
  return table.empty() ? std::string(name) : fmt::format("{}.{}", table, name);
}

std::pair<toml::table*, std::string_view> make_way(toml::table& root, std::string_view key) {
  toml::table* table = &root;
  for (std::size_t dot = 0; (dot = key.find('.')) != std::string_view::npos;) {
    const std::string_view name = key.substr(0, dot);
    if (table->get_as<toml::table>(name) == nullptr) table->insert_or_assign(name, toml::table{});
    table = table->get_as<toml::table>(name);
    key.remove_prefix(dot + 1);
  }
  return {table, key};
}

toml::table parse_file(const std::filesystem::path& path, const std::string& text) {
  if (text.find('\0') != std::string::npos) {
    throw BadInput(fmt::format("{} is not UTF-8 text. Give a TOML file in UTF-8", path.string()));
  }
  check_shape(path.string(), text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    constexpr std::size_t kShown = 100;
    std::istringstream lines(text);
    std::string line;
    for (unsigned n = 0; n < error.source().begin.line; ++n) std::getline(lines, line);
    throw BadInput(fmt::format("{}:{}: {}. {}:\n  {}", path.string(), error.source().begin.line,
                               shortened(error.description(), 2 * kShown), likely_cause(line),
                               shortened(line.substr(0, line.find('\r')), kShown)));
  }
}

// A value that is no TOML is text, since shells strip the quotes from "cpu".
std::string apply_override(toml::table& root, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  std::string key = assignment.substr(0, equals);
  std::erase(key, ' ');
  if (equals == std::string::npos || key.empty()) {
    throw BadInput(
        fmt::format("--set {}: write KEY=VALUE, as in model.kappa=2", shortened(assignment)));
  }
  const std::string value = assignment.substr(equals + 1);
  if (std::count(key.begin(), key.end(), '.') >= kDeepest) {
    throw BadInput(fmt::format("--set {}: the key is nested over {} deep, which is the limit",
                               shortened(key), kDeepest));
  }
  check_shape("--set " + shortened(key), value);
  const auto [table, name] = make_way(root, key);
  try {
    toml::table parsed = toml::parse("value = " + value);
    table->insert_or_assign(name, std::move(*parsed.get("value")));
  } catch (const toml::parse_error& error) {
    if (value.starts_with('{') || value.starts_with('[')) {
      throw BadInput(fmt::format("--set {}: {}. Write the value as TOML, inside shell quotes", key,
                                 error.description()));
    }
    table->insert_or_assign(name, value);
  }
  return key;
}

double number_of(const toml::node& node) {
  return node.is_integer() ? static_cast<double>(node.ref<std::int64_t>()) : node.ref<double>();
}

void flatten(const toml::node& node, const std::string& key,
             std::map<std::string, std::string>& values) {
  constexpr std::size_t kLongest = 200;
  if (const toml::table* table = node.as_table()) {
    for (const auto& entry : *table) flatten(entry.second, joined(key, entry.first.str()), values);
    return;
  }
  const std::string text = spelt_alike(node);
  values.try_emplace(key, text.size() > kLongest ? contents_text(sha256_hex(text)) : text);
}

}  // namespace ringsweep
