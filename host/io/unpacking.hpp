// Compressed files and zip archives. Faults throw BadInput, without the file's name.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace ringsweep {

inline constexpr std::size_t kMaxUnpackedBytes = std::size_t{1} << 31U;
inline constexpr std::string_view kZipMagic = "PK\x03\x04";

// Nothing unless the bytes are those of gzip or bzip2.
std::optional<std::string> decompressed(std::string_view bytes);

// A bare zlib stream.
std::string inflated(std::string_view bytes);

class ZipArchive {
 public:
  // The bytes must outlive the archive.
  explicit ZipArchive(std::string_view bytes);

  // Without folders, and without the hidden files that a Mac adds.
  [[nodiscard]] const std::vector<std::string>& members() const { return members_; }
  // The members that have this path, or this name with or without its folder and extensions.
  [[nodiscard]] std::vector<std::string> find(std::string_view name) const;
  // A member that is itself compressed comes decompressed.
  [[nodiscard]] std::string read(const std::string& member) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::vector<std::string> members_;
};

// "weights" of "a/weights.txt.bz2".
std::string_view bare_name(std::string_view member);

}  // namespace ringsweep
