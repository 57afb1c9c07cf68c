#pragma once

#include <string>
#include <vector>

#include "host/config/document.hpp"

namespace ringsweep {

// A number, { from, to, count, log } or { values }. The values of an axis are distinct.
std::vector<double> read_values(Document& document, const std::string& key,
                                const NumberRange& range);

// 0, 1, 2 ...
Axis counting_axis(const std::string& name, const std::string& description, std::size_t length);

}  // namespace ringsweep
