// What `info` and the end of a run tell of a result. It reads only a bounded part of the file.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "host/io/result_reader.hpp"

namespace ringsweep::cli {

using Json = nlohmann::ordered_json;

Json summarise(const ResultReader& result);
std::string summary_text(const Json& summary);

}  // namespace ringsweep::cli
