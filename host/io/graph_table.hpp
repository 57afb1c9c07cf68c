// Which columns of a table in text make a list of edges or a matrix.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "host/io/text_table.hpp"

namespace ringsweep {

// The table, if its header tells it from titles even where it has columns of text.
std::optional<TextTable> named_edges_in(std::string_view text);

// Without remarks and row numbers. Other unknown columns stay, since they may be misnamed weights.
std::vector<std::size_t> edge_columns(const TextTable& table);

// A matrix that names both its rows and its columns need not have them in one order.
void order_like_rows(const TextTable& table, std::vector<std::size_t>& columns);

}  // namespace ringsweep
