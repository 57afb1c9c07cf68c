// A configuration file with its overrides. It notes which keys are asked for, and takes in defaults
// and full paths as they are found, so that in the end it is the resolved configuration.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/config/sweep_config.hpp"
#include "host/io/array_file.hpp"

namespace ringsweep {

enum class ValueKind : std::uint8_t { absent, number, text, flag, list, table, other };

// Keys are dotted paths. Every member throws BadInput with the key and its line.
class Document {
 public:
  explicit Document(const ConfigSource& source);
  ~Document();

  // Looks without counting as a use.
  [[nodiscard]] ValueKind kind(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const { return kind(key) != ValueKind::absent; }
  // By its name alone, or as { file, variable }.
  [[nodiscard]] bool names_file(std::string_view key) const;
  // See ConfigSource.
  [[nodiscard]] bool was_run() const;
  void mark_used(std::string_view key);

  double number(std::string_view key, const NumberRange& range);
  bool flag(std::string_view key);
  std::string text(std::string_view key);
  // The index of the key's text among `choices`.
  std::size_t choice(std::string_view key, const std::vector<std::string_view>& choices);
  // A list, a list of lists, or the table in a file. A single column is returned as a single row.
  NumberTable rows(std::string_view key, Expected expected = Expected::anything);
  std::vector<double> list(std::string_view key);
  NumberTable file(std::string_view key);
  // Like rows(), but in the shape and form in which it is given.
  Array array(std::string_view key, Expected expected, std::string_view usual_member = {});
  // A list of equal tables, an NPY file of them, or a single table.
  NumberStack stack(std::string_view key);
  // Text or a number, or a list of them, as text.
  std::vector<std::string> words(std::string_view key);
  // The folder that the key names, which is by default the configuration's own.
  std::filesystem::path folder(std::string_view key);
  // The file that the key names, relative to `folder`.
  std::filesystem::path path(std::string_view key, const std::filesystem::path& folder);
  // As parse_input(), for the file that the key names.
  void parse_array(std::string_view key, const std::function<void(const ArraySource&)>& parse);
  // Reads and hashes a file that the key leads to. What `parse` throws gets the key and the path.
  void parse_input(std::string_view key, const std::filesystem::path& path,
                   const std::function<void(std::string_view)>& parse);

  using Value = std::variant<bool, std::int64_t, double, std::string>;
  static Value number_in(const NumberRange& range, double value) {
    return range.integer ? Value(static_cast<std::int64_t>(value)) : Value(value);
  }
  void set(std::string_view key, const Value& value);
  void set_default(std::string_view key, const Value& value) {
    if (!has(key)) set(key, value);
  }
  void erase(std::string_view key);

  // Refuses any key directly inside the table `key` ("" for the top) that is not among `known`.
  void allow_only(std::string_view key, const std::vector<std::string>& known) const;
  // Refuses any key of a section that nothing has asked for.
  void refuse_unused(const std::string& situation) const;
  [[noreturn]] void refuse(std::string_view key, const std::string& problem) const;
  // `place` says which of the key's values this is.
  void check_range(std::string_view key, double value, const NumberRange& range,
                   std::string_view place = {}) const;

  [[nodiscard]] std::string to_toml() const;
  // Each value in one spelling, and short. A file of numbers stands there by its contents.
  [[nodiscard]] std::map<std::string, std::string> flat_keys() const;
  [[nodiscard]] const std::vector<InputFile>& inputs() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ringsweep
