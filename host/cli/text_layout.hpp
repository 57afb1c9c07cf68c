// Numbers and tables as the commands print them.
#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace ringsweep::cli {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

// Indented, with NaN as null, and a new line at its end.
std::string json_text(const Json& json);

// With control characters escaped, so that a label or a file's name cannot steer the terminal.
std::string printable(const Json& text);

std::string counted(const Json& count);
// Text stays as it is, and NaN is a dash.
std::string number(const Json& value, int digits);
std::string percent(double share);
// From name_low to name_high.
std::string interval(const Json& holder, const std::string& name);

// The first row is the heading. Columns are aligned to the right, except for the first few.
std::string table_text(const std::vector<Row>& rows, std::size_t left_columns = 0);

}  // namespace ringsweep::cli
