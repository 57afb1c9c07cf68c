#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ringsweep {

std::string lower_case(std::string_view text);

// The dotted key that `typed` most likely means: it may be misspelt, or in the wrong section.
std::string nearest_key(std::string_view typed, const std::vector<std::string>& keys);

}  // namespace ringsweep
