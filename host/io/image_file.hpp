#pragma once

#include <string_view>

#include "host/io/table.hpp"

namespace ringsweep {

inline constexpr std::string_view kPngMagic = "\x89PNG";

// The brightness of each pixel, by rows, from 0 for black to 1 for white. Colours are mixed as in
// ITU-R BT.601, and what is transparent shows white. Throws BadInput without the file's name.
NumberTable decode_png(std::string_view bytes, std::size_t most_pixels);

}  // namespace ringsweep
