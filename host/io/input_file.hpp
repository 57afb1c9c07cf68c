#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ringsweep {

// The whole file. Throws BadInput if it cannot be read.
std::string read_file(const std::filesystem::path& path);

std::string sha256_hex(std::string_view bytes);

}  // namespace ringsweep
