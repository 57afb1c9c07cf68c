// What `info` and the end of a run tell of a result. It reads only a bounded part of the file.
#pragma once

#include <array>
#include <string>

#include "host/cli/text_layout.hpp"
#include "ringsweep/result_reader.hpp"

namespace ringsweep::cli {

inline constexpr int kAxisDigits = 10;

// Of the label of a state of a lattice or a graph.
struct LabelPart {
  const char* variable;
  const char* word;
};
inline constexpr std::array<LabelPart, 5> kLabelParts{{{"state_branch", "branch"},
                                                       {"winding_x", "Wx"},
                                                       {"winding_y", "Wy"},
                                                       {"vortices", "vortices"},
                                                       {"order_percent", "r%"}}};

Json summarise(const ResultReader& result);
std::string summary_text(const Json& summary);

// Their parts. `index` is a place in the flattened cells.
Json cell_summary(const ResultReader& result, std::uint64_t index);
void add_recognition(const ResultReader& result, Json& summary);
std::string recognition_text(const Json& summary);
void add_study_values(const ResultReader& result, std::uint64_t index, Json& cell);
void add_study(const ResultReader& result, Json& summary);
std::string study_text(const Json& summary);
// Under a table of cells that leaves some out.
std::string listed_text(const Json& summary);
const char* instance_word(const Json& summary);

}  // namespace ringsweep::cli
