#include "host/config/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "host/config/toml_tree.hpp"
#include "host/io/input_file.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

void add_row(const Document& document, std::string_view key, const toml::array* row,
             NumberTable& table, bool may_have_gaps = false) {
  if (row == nullptr)
    document.refuse(key, "must be a list of numbers, a list of such lists, or a file");
  if (row->empty()) document.refuse(key, "is empty. Give at least one value");
  if (table.columns != 0 && row->size() != table.columns) {
    document.refuse(
        key, fmt::format("has {} values in row {} and {} in the first. Make them equally long",
                         row->size(), table.rows() + 1, table.columns));
  }
  table.columns = row->size();
  for (const toml::node& element : *row) {
    if (!element.is_number())
      document.refuse(key, "has an element that is no number. Give only numbers");
    const bool gap = may_have_gaps && !std::isfinite(number_of(element));
    table.values.push_back(gap ? NAN : number_of(element));
    if (!gap) document.check_range(key, table.values.back(), {});
  }
}

void check_values(const Document& document, std::string_view key, const NumberTable& table) {
  for (const double value : table.values) {
    if (std::abs(value) > kLargestNumber) document.check_range(key, value, {});
  }
}

}  // namespace

struct Document::State {
  std::filesystem::path path;
  bool was_run = false;
  toml::table root;
  std::vector<std::string> overridden;
  std::set<std::string, std::less<>> used;
  std::vector<InputFile> inputs;
  std::map<std::string, std::string> file_contents;  // by key

  [[nodiscard]] const toml::node* find(std::string_view key) const {
    return key.empty() ? &root : root.at_path(key).node();
  }

  const toml::node& take(const Document& document, std::string_view key) {
    const toml::node* node = find(key);
    if (node == nullptr) document.refuse(key, "is missing. Add it");
    for (std::size_t dot = 0; dot != std::string_view::npos;) {
      dot = key.find('.', dot + 1);
      used.emplace(key.substr(0, dot));
    }
    return *node;
  }
};

Document::Document(const ConfigSource& source) : state_(std::make_unique<State>()) {
  const std::string text = source.text ? *source.text : read_file(source.path, kMaxConfigBytes);
  state_->path = source.path;
  state_->was_run = source.was_run;
  if (text.size() > kMaxConfigBytes) {
    throw BadInput(
        fmt::format("{} has over {} MiB, which is the limit. Put its long lists into files",
                    source.path.string(), kMaxConfigBytes >> 20U));
  }
  state_->root = parse_file(source.path, text);
  if (!source.text) {
    state_->inputs.push_back(
        {std::filesystem::absolute(source.path).lexically_normal(), sha256_hex(text)});
  }
  for (const std::string& assignment : source.overrides) {
    state_->overridden.push_back(apply_override(state_->root, assignment));
  }
}

Document::~Document() = default;

ValueKind Document::kind(std::string_view key) const {
  const toml::node* node = state_->find(key);
  if (node == nullptr) return ValueKind::absent;
  if (node->is_number()) return ValueKind::number;
  if (node->is_string()) return ValueKind::text;
  if (node->is_boolean()) return ValueKind::flag;
  if (node->is_array()) return ValueKind::list;
  return node->is_table() ? ValueKind::table : ValueKind::other;
}

bool Document::names_file(std::string_view key) const {
  return kind(key) == ValueKind::text || has(joined(key, "file"));
}

bool Document::was_run() const { return state_->was_run; }

void Document::mark_used(std::string_view key) { state_->take(*this, key); }

void Document::refuse(std::string_view key, const std::string& problem) const {
  std::string place = state_->path.string();
  const toml::node* node = state_->find(key);
  if (node != nullptr && node->source().begin)
    place += fmt::format(":{}", node->source().begin.line);
  for (const std::string& set : state_->overridden) {
    if (key == set || key.starts_with(set + ".")) place = "--set";
  }
  throw BadInput(fmt::format("{}: {} {}", place, shortened(key), problem));
}

void Document::check_range(std::string_view key, double value, const NumberRange& range,
                           std::string_view place) const {
  const auto refuse_value = [&](const std::string& wanted) {
    refuse(key, fmt::format("has the value {}{}. Give {}", value, place, wanted));
  };
  if (!std::isfinite(value)) refuse_value("a finite number");
  if (range.integer && value != std::floor(value)) refuse_value("a whole number");
  if (value < range.lowest) refuse_value(fmt::format("at least {}", range.lowest));
  if (value > range.highest) refuse_value(fmt::format("at most {}", range.highest));
}

double Document::number(std::string_view key, const NumberRange& range) {
  const toml::node& node = state_->take(*this, key);
  if (!node.is_number())
    refuse(key, "must be a number. Write it as in 2 or 0.5: with a point, and without quotes");
  check_range(key, number_of(node), range);
  return number_of(node);
}

bool Document::flag(std::string_view key) {
  const toml::node& node = state_->take(*this, key);
  if (!node.is_boolean()) refuse(key, "must be true or false, without quotes");
  return node.ref<bool>();
}

std::string Document::text(std::string_view key) {
  const toml::node& node = state_->take(*this, key);
  if (!node.is_string()) refuse(key, "must be text. Write it in quotes");
  return node.ref<std::string>();
}

std::size_t Document::choice(std::string_view key, const std::vector<std::string_view>& choices) {
  const std::string given = kind(key) == ValueKind::text ? text(key) : "";
  const auto found = std::find(choices.begin(), choices.end(), given);
  if (found == choices.end()) {
    refuse(key, fmt::format("must be one of \"{}\"{}", fmt::join(choices, "\", \""),
                            given.empty() ? "" : ", not " + in_quotes(given)));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

void Document::parse_input(std::string_view key, const std::filesystem::path& path,
                           const std::function<void(std::string_view)>& parse) {
  std::string bytes;
  try {
    bytes = read_file(path);
  } catch (const BadInput& error) {
    const bool escaped = path.string().find_first_of("\b\t\n\f\r") != std::string::npos;
    refuse(key, fmt::format("names a file, relative to the config: {}{}", error.what(),
                            escaped ? ". In quotes, write / in place of each backslash" : ""));
  }
  try {
    parse_contents(path, bytes, parse);
  } catch (const BadInput& error) {
    refuse(key, fmt::format("names {}: {}", path.string(), error.what()));
  }
  state_->inputs.push_back({path, sha256_hex(bytes), key.starts_with("data.")});
}

std::filesystem::path Document::path(std::string_view key, const std::filesystem::path& folder) {
  constexpr std::size_t kLongest = 4096;
  const std::string name = text(key);
  if (name.empty()) refuse(key, "is empty. Give the name of a file");
  if (name.size() > kLongest || name.find('\0') != std::string::npos)
    refuse(key, fmt::format("is {}, which cannot be a file's name. Correct it", in_quotes(name)));
  return locate(folder, name);
}

void Document::parse_array(std::string_view key,
                           const std::function<void(const ArraySource&)>& parse) {
  if (!names_file(key)) refuse(key, "must be the name of a CSV or NPY file, in quotes");
  const bool bare = kind(key) == ValueKind::text;
  const std::string file = bare ? std::string(key) : joined(key, "file");
  const std::string variable = joined(key, "variable");
  if (!bare) allow_only(key, {file, variable});
  const std::filesystem::path found =
      std::filesystem::absolute(path(file, state_->path.parent_path()));
  const std::string chosen = has(variable) ? text(variable) : "";
  parse_input(key, found, [&](std::string_view bytes) { parse({found, bytes, chosen}); });
  state_->inputs.back().is_data = false;
  state_->file_contents[file] = contents_text(state_->inputs.back().sha256);
  state_->root.at_path(file).ref<std::string>() = found.string();
}

Array Document::array(std::string_view key, Expected expected, std::string_view usual_member) {
  Array array;
  if (names_file(key)) {
    parse_array(key, [&](ArraySource source) {
      source.usual_member = usual_member;
      array = read_array(source, expected);
      if (!is_square(expected)) array = dense(std::move(array));
    });
  } else if (const toml::array* list = state_->take(*this, key).as_array();
             list != nullptr && !list->empty() && list->front().is_array()) {
    for (const toml::node& row : *list)
      add_row(*this, key, row.as_array(), std::get<NumberTable>(array),
              expected == Expected::sparse);
  } else {
    add_row(*this, key, list, std::get<NumberTable>(array));
  }
  if (const auto* const table = std::get_if<NumberTable>(&array)) {
    check_values(*this, key, *table);
  } else {
    for (const SparseMatrix::Entry& entry : std::get<SparseMatrix>(array).entries)
      check_range(key, entry.value, {});
  }
  return array;
}

NumberTable Document::file(std::string_view key) {
  if (!names_file(key)) refuse(key, "must be the name of a CSV file, in quotes");
  return dense(array(key, Expected::anything));
}

NumberStack Document::stack(std::string_view key) {
  if (names_file(key)) {
    NumberStack stack;
    parse_array(key, [&](const ArraySource& source) {
      stack = source.bytes.starts_with(kNpyMagic)
                  ? parse_npy_stack(source.bytes)
                  : NumberStack{1, dense(read_array(source, Expected::anything))};
    });
    check_values(*this, key, stack.table);
    stack.table = as_vectors(std::move(stack.table));
    stack.layers = std::min(stack.layers, stack.table.rows());
    return stack;
  }
  if (kind(std::string(key) + "[0][0]") != ValueKind::list) return {1, rows(key)};
  const toml::array& layers = *state_->take(*this, key).as_array();
  NumberStack stack{layers.size(), {}};
  for (const toml::node& layer : layers) {
    if (!layer.is_array() || layer.as_array()->size() != layers[0].as_array()->size())
      refuse(key, "has tables of unequal length. Give each the same number of rows");
    for (const toml::node& row : *layer.as_array())
      add_row(*this, key, row.as_array(), stack.table);
  }
  return stack;
}

std::filesystem::path Document::folder(std::string_view key) {
  set_default(key, ".");
  std::error_code error;
  const std::filesystem::path own = state_->path.parent_path();
  std::filesystem::path path =
      std::filesystem::absolute(text(key).empty() ? own / "." : this->path(key, own));
  if (std::filesystem::path real = std::filesystem::canonical(path, error); !error)
    path = std::move(real);
  state_->root.at_path(key).ref<std::string>() = path.string();
  return path;
}

std::vector<std::string> Document::words(std::string_view key) {
  std::vector<std::string> words;
  const auto add = [&](const toml::node& node) {
    if (!node.is_string() && !node.is_number())
      refuse(key, "must be text or a number, or a list of them");
    if (node.is_number() && std::isnan(number_of(node)))
      refuse(key, fmt::format("has nothing for row {}. Give a name", words.size()));
    words.push_back(node.is_string()    ? node.ref<std::string>()
                    : node.is_integer() ? std::to_string(node.ref<std::int64_t>())
                                        : fmt::format("{}", node.ref<double>()));
  };
  const toml::node& node = state_->take(*this, key);
  if (const toml::array* list = node.as_array()) {
    std::for_each(list->begin(), list->end(), add);
  } else {
    add(node);
  }
  if (words.empty()) refuse(key, "is empty. Give at least one value");
  return words;
}

NumberTable Document::rows(std::string_view key, Expected expected) {
  return as_vectors(dense(array(key, expected)));
}

std::vector<double> Document::list(std::string_view key) {
  NumberTable table = rows(key);
  if (table.rows() > 1) {
    refuse(key, fmt::format("has {} rows of {} values. Give a single row or column", table.rows(),
                            table.columns));
  }
  return std::move(table.values);
}

void Document::set(std::string_view key, const Value& value) {
  const auto place = make_way(state_->root, key);
  std::visit([&](const auto& chosen) { place.first->insert_or_assign(place.second, chosen); },
             value);
}

void Document::erase(std::string_view key) {
  if (!has(key)) return;
  const auto [table, name] = make_way(state_->root, key);
  table->erase(name);
}

void Document::allow_only(std::string_view key, const std::vector<std::string>& known) const {
  const toml::node* node = state_->find(key);
  if (node == nullptr) return;
  if (!node->is_table())
    refuse(key, fmt::format("must be a section. Write [{}] above its keys", key));
  for (const auto& entry : *node->as_table()) {
    const std::string full = joined(key, entry.first.str());
    if (entry.first.str().find('.') != std::string_view::npos) {
      refuse(full, "is one quoted name. Remove the quotes around it");
    }
    if (std::find(known.begin(), known.end(), full) == known.end()) {
      refuse(full, "is not a known key" +
                       (nearest_key(full, known) ? suggestion(full, known) : ". Remove it"));
    }
  }
}

void Document::refuse_unused(const std::string& situation) const {
  for (const auto& section : state_->root) {
    if (!section.second.is_table()) continue;
    for (const auto& entry : *section.second.as_table()) {
      const std::string key = joined(section.first.str(), entry.first.str());
      if (state_->used.contains(key)) continue;
      std::vector<std::string> in_use(state_->used.begin(), state_->used.end());
      std::erase_if(in_use,
                    [](auto& used) { return std::count(used.begin(), used.end(), '.') != 1; });
      const std::optional<std::string> nearest = nearest_key(key, in_use);
      refuse(key, fmt::format("has no effect {}. Remove it{}", situation,
                              nearest ? "; the nearest key that applies is " + *nearest : ""));
    }
  }
}

std::string Document::to_toml() const {
  std::ostringstream text;
  text << toml::toml_formatter(state_->root, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

std::map<std::string, std::string> Document::flat_keys() const {
  std::map<std::string, std::string> values = state_->file_contents;
  flatten(state_->root, "", values);
  return values;
}

const std::vector<InputFile>& Document::inputs() const { return state_->inputs; }

}  // namespace ringsweep
