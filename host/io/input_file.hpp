#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace ringsweep {

// `name` inside `folder`. A name that was written on Windows may have backslashes, and a file that
// came from a Mac may have its accents as separate characters.
std::filesystem::path locate(const std::filesystem::path& folder, const std::string& name);

// The whole file, or a little over `most` bytes of it. Throws BadInput if it cannot be read.
std::string read_file(const std::filesystem::path& path, std::size_t most = SIZE_MAX);
std::string read_standard_input(std::size_t most);

// The same for one file under all its names and links. Empty if there is no such file.
std::string file_identity(const std::filesystem::path& path);

std::string sha256_hex(std::string_view bytes);

// How a message names what has this hash.
inline std::string contents_text(const std::string& sha256) {
  return "(contents " + sha256.substr(0, 16) + ")";
}

}  // namespace ringsweep
