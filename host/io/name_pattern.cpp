#include "host/io/name_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

namespace fs = std::filesystem;

std::string with_lower_extension(std::string name) {
  const std::size_t dot = name.rfind('.');
  if (dot != std::string::npos && name.find('}', dot) == std::string::npos) {
    name.replace(dot, std::string::npos, lower_case(name.substr(dot)));
  }
  return name;
}

// Finds every way in which a name fits one part of the pattern.
class Matcher {
 public:
  Matcher(const std::vector<std::string>& fields, std::string_view name)
      : fields_(fields), name_(name) {}

  // `rest` is the end of the name, perhaps in another letter case. A field that is already known
  // must have the same value again.
  void match(std::string_view pattern, std::string_view rest, NameReading& reading) {
    if (++tries_ > kMostTries) {
      throw BadInput(fmt::format("the name {} fits in too many ways. Use fewer fields and stars",
                                 in_quotes(name_)));
    }
    const std::size_t literal = std::min(pattern.find_first_of("{*"), pattern.size());
    if (!rest.starts_with(pattern.substr(0, literal))) return;
    pattern.remove_prefix(literal);
    rest.remove_prefix(literal);
    if (pattern.empty()) {
      if (rest.empty() && seen_.insert(reading).second) found.push_back(reading);
      return;
    }
    if (pattern.front() == '*') {
      for (std::size_t n = 0; n <= rest.size(); ++n)
        match(pattern.substr(1), rest.substr(n), reading);
      return;
    }
    const std::size_t close = pattern.find('}');
    std::string& value =
        reading[std::find(fields_.begin(), fields_.end(), pattern.substr(1, close - 1)) -
                fields_.begin()];
    const std::string known = value;
    for (std::size_t n = 1; n <= rest.size(); ++n) {
      value = name_.substr(name_.size() - rest.size(), n);
      if (known.empty() || value == known)
        match(pattern.substr(close + 1), rest.substr(n), reading);
    }
    value = known;
  }

  std::vector<NameReading> found;

 private:
  static constexpr int kMostTries = 50'000;

  const std::vector<std::string>& fields_;
  std::string_view name_;
  std::set<NameReading> seen_;
  int tries_ = 0;
};

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    names.push_back(entry.path().filename().string());
  }
  if (error && error != std::errc::no_such_file_or_directory &&
      error != std::errc::not_a_directory) {
    throw BadInput(fmt::format("cannot list {}: {}", folder.string(), error.message()));
  }
  std::sort(names.begin(), names.end(), naturally_before);
  return names;
}

}  // namespace

NamePattern::NamePattern(const std::string& text) {
  constexpr std::size_t kLongest = 4096;
  if (text.size() > kLongest) throw BadInput("no path is that long. Shorten it");
  // The system would end the path there, and list the same folder again at every level.
  if (text.find('\0') != std::string::npos) throw BadInput("no path holds a NUL. Remove it");
  for (const fs::path& element : fs::path(text)) {
    const std::string& part = parts_.emplace_back(element.string());
    for (std::size_t open = 0; (open = part.find_first_of("{}", open)) != std::string::npos;) {
      const std::size_t close = part.find_first_of("{}", open + 1);
      if (part[open] != '{' || close == std::string::npos || part[close] != '}' ||
          close == open + 1) {
        throw BadInput("a brace is unmatched or empty. Write each field as in {label}");
      }
      const std::string field = composed(part.substr(open + 1, close - open - 1));
      if (std::find(fields_.begin(), fields_.end(), field) == fields_.end())
        fields_.push_back(field);
      open = close + 1;
    }
  }
}

NameSearch NamePattern::search(const fs::path& folder) const {
  NameSearch search{{{"", {NameReading(fields_.size())}}}, {}};
  for (const std::string& part : parts_) {
    const bool last = &part == &parts_.back();
    const std::string pattern = composed(last ? with_lower_extension(part) : part);
    std::vector<NamedFile> deeper;
    for (NamedFile& parent : search.files) {
      const auto inside = [&](const std::string& name) {
        return (fs::path(parent.path) / name).string();
      };
      if (part.find_first_of("{*") == std::string::npos) {
        std::error_code error;
        for (const std::string& name : {part, composed(part), decomposed(part)}) {
          if (!fs::exists(fs::symlink_status(folder / inside(name), error))) continue;
          deeper.push_back({inside(name), parent.readings});
          break;
        }
        continue;
      }
      for (const std::string& name : names_in(folder / parent.path)) {
        if (name.starts_with('.') && !part.starts_with('.')) continue;
        const std::string whole = composed(name);
        const std::string spelt = last ? with_lower_extension(whole) : whole;
        Matcher matcher(fields_, whole);
        for (NameReading& reading : parent.readings) matcher.match(pattern, spelt, reading);
        if (!matcher.found.empty()) {
          deeper.push_back({inside(name), std::move(matcher.found)});
        } else if (last && fs::path(spelt).extension() == fs::path(pattern).extension()) {
          search.unfit.push_back(inside(name));
        }
      }
    }
    search.files = std::move(deeper);
  }
  return search;
}

}  // namespace ringsweep
