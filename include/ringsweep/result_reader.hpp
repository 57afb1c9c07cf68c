#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ringsweep/errors.hpp"

namespace ringsweep {

bool is_hdf5(const std::filesystem::path& path);

// Reads pieces of a finished result. A name that it lacks throws RunFailure.
class RINGSWEEP_API ResultReader {
 public:
  // Throws BadInput unless the file is a complete result in a format that this program knows.
  explicit ResultReader(const std::filesystem::path& path);
  ~ResultReader();

  // Root attributes.
  [[nodiscard]] bool has_attribute(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] double number(const std::string& name) const;

  [[nodiscard]] bool has_variable(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> variables() const;
  [[nodiscard]] std::vector<std::string> dimensions(const std::string& variable) const;
  [[nodiscard]] std::uint64_t element_count(const std::string& variable) const;

  // A run of elements in row-major order.
  [[nodiscard]] std::vector<double> read(const std::string& variable, std::uint64_t first,
                                         std::uint64_t count) const;
  [[nodiscard]] double at(const std::string& variable, std::uint64_t element) const {
    return read(variable, element, 1).front();
  }

  [[nodiscard]] bool is_text(const std::string& variable) const;
  // All of a variable of text.
  [[nodiscard]] std::vector<std::string> words(const std::string& variable) const;

  // Reads all that has checksums. Like every member, it throws BadInput if the file is damaged.
  void verify() const;

 private:
  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace ringsweep
