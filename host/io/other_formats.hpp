#pragma once

#include <filesystem>
#include <string_view>

namespace ringsweep {

// For a file that could not be read. If it has a known format that this program does not read,
// throws BadInput with that format and the way to convert it.
void refuse_other_format(const std::filesystem::path& path, std::string_view bytes);

}  // namespace ringsweep
