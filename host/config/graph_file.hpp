// The two forms of the topology `file`.
#pragma once

#include <vector>

#include "host/config/reader.hpp"

namespace ringsweep {

// Each sets the network's size, the names of its nodes, and the key of its delays.
std::vector<Link> read_edge_list(ConfigReader& reader, NetworkConfig& network);
std::vector<Link> read_matrices(ConfigReader& reader, NetworkConfig& network);

}  // namespace ringsweep
