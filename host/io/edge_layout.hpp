// Where a list of edges lies in its text, and what the lines above it say of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "host/io/table_layout.hpp"

namespace ringsweep {

// The first four are in the order of a list without a header.
enum EdgeColumn : std::uint8_t {
  kSource,
  kTarget,
  kWeight,
  kDelay,
  kType,
  kDirected,
  kEdgeColumns
};

// In any letter case, and perhaps with a unit in brackets.
std::optional<EdgeColumn> edge_column_named(std::string_view name);

// The source or the target, if the text starts by speaking of one, as "source->target" does.
std::optional<EdgeColumn> edge_end_named(std::string_view text);

struct EdgeLayout {
  TableLayout table;  // a header has a source and a target
  bool is_konect = false;
  bool is_undirected = false;
};

// Throws BadInput.
EdgeLayout layout_of_edges(std::string_view text);

}  // namespace ringsweep
