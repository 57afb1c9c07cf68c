#include "host/config/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "host/io/input_file.hpp"

namespace ringsweep {
namespace {

constexpr std::string_view kIs = " = ";
constexpr const char* kNumericsKey = "the program's version of the numerics";

// With every change that alters bits on any back end, give the sweeps that it touches a number
// higher than all before. The others keep theirs, so their unfinished work can be carried on.
int numerics_version(const SweepConfig& config) {
  const std::optional<NetworkConfig>& network = config.network;
  if (config.output.window || config.measures.uncertainty || config.matches_names ||
      (config.recognition && config.recognition->has_recordings()) ||
      (network && (network->omega.law == Law::lorentzian || network->is_from_file)))
    return 3;
  const bool labels_rings = config.integrates() && config.task == Task::settle && !network;
  return labels_rings ? 2 : 1;
}

// By name, the values here and there that are not the same.
auto unequal_values(const std::string& here, const std::string& there) {
  std::map<std::string, std::array<std::string, 2>> values;
  for (const std::size_t side : {0, 1}) {
    std::istringstream lines(side == 0 ? here : there);
    for (std::string line; std::getline(lines, line);) {
      const std::size_t at = std::min(line.find(kIs), line.size());
      values[line.substr(0, at)][side] = line.substr(std::min(at + kIs.size(), line.size()));
    }
  }
  std::erase_if(values, [](auto& entry) { return entry.second[0] == entry.second[1]; });
  return values;
}

// A file that has several names is read once, and no query is compared with its own file.
void add_data_sets(const RecognitionConfig& recognition,
                   std::map<std::string, std::string>& values) {
  std::map<std::string, std::size_t> files;
  for (const DataSet* set : {&recognition.templates, &recognition.queries, &recognition.tuning}) {
    std::string list;
    for (const Item& item : set->items) {
      list += fmt::format("{:?} {}\n", item.name,
                          files.try_emplace(item.identity, files.size()).first->second);
    }
    if (!list.empty())
      values["the list of names and links in " + set->key] = contents_text(sha256_hex(list));
  }
}

}  // namespace

std::string identity_of(const SweepConfig& config) {
  std::map<std::string, std::string> values = config.flat_keys;
  values[kNumericsKey] = std::to_string(numerics_version(config));
  if (config.recognition) {
    values.erase("data.folder");
    add_data_sets(*config.recognition, values);
    for (const InputFile& input : config.inputs) {
      if (!input.is_data) continue;
      std::string name = input.path.lexically_relative(config.recognition->folder).string();
      std::replace(name.begin(), name.end(), '\n', ' ');
      values["the file " + name] = contents_text(input.sha256);
    }
  }
  std::string identity;
  for (const auto& [name, value] : values) identity += fmt::format("{}{}{}\n", name, kIs, value);
  return identity;
}

std::string tag_of(const std::string& identity) { return sha256_hex(identity).substr(0, 16); }

std::string differences(const std::string& here, const std::string& there) {
  constexpr std::size_t kMostNamed = 5;
  const auto unequal = unequal_values(here, there);
  std::vector<std::string> parts;
  for (const auto& [name, values] : unequal) {
    if (parts.size() == kMostNamed) {
      parts.push_back(fmt::format("and {} more", unequal.size() - kMostNamed));
      break;
    }
    parts.push_back(fmt::format("{} is {} here and {} there", name,
                                values[0].empty() ? "absent" : values[0],
                                values[1].empty() ? "absent" : values[1]));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

bool differ_only_in_samples(const std::string& a, const std::string& b) {
  const auto unequal = unequal_values(a, b);
  return unequal.size() == 1 && unequal.contains("start.samples");
}

bool differ_only_in_numerics(const std::string& a, const std::string& b) {
  const auto unequal = unequal_values(a, b);
  return unequal.size() == 1 && unequal.contains(kNumericsKey);
}

}  // namespace ringsweep
