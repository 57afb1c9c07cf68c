// The topology `file`: a list of edges, or matrices of weights and delays.
#include "host/config/graph_file.hpp"

#include <fmt/format.h>

#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

const std::string kEdges = "model.edges";
const std::string kWeights = "model.weights";
const std::string kDelays = "model.delays";

}  // namespace

void read_graph(ConfigReader& reader, NetworkConfig& network) {
  Document& document = reader.document();
  const bool listed = document.has(kEdges);
  if (listed == document.has(kWeights))
    document.refuse("model.topology",
                    "is \"file\". Give exactly one of model.edges and model.weights");
  const std::string& key = listed ? kEdges : kWeights;
  if (reader.config()[Parameter::size].values.size() > 1)
    document.refuse("model.size", "cannot be an axis for a graph from a file. Give one number");
  if (listed && document.has(kDelays))
    document.refuse(kDelays, "goes with model.weights. Give model.edges a column `delay` instead");

  network.is_from_file = document.names_file(key) || document.names_file(kDelays);
  reader.nodes.first_number = 0;
  std::vector<Link> links =
      listed ? read_edge_list(reader, network) : read_matrices(reader, network);
  if (links.size() > kMaxEdges) {
    document.refuse(key, fmt::format("has {} edges. Give at most {}", count_text(links.size()),
                                     count_text(kMaxEdges)));
  }
  try {
    network.given = std::make_shared<const KnownGraph>(graph_of_links(
        network.recipe_for(reader.config()[Parameter::size].in(0), 1), std::move(links)));
  } catch (const BadInput& error) {
    document.refuse(key, fmt::format("cannot be normalised: counting from 0, {}", error.what()));
  }
}

}  // namespace ringsweep
