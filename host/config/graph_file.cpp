// The topology `file`: a list of edges, or matrices of weights and delays.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "host/config/reader.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

const std::string kEdges = "model.edges";
const std::string kWeights = "model.weights";
const std::string kDelays = "model.delays";

enum Column : std::uint8_t { kSource, kTarget, kWeight, kDelay };
using Columns = std::array<std::optional<std::size_t>, 4>;

Column column_named(const Document& document, const std::string& name) {
  const std::map<std::string, Column> known{{"source", kSource}, {"from", kSource},
                                            {"target", kTarget}, {"to", kTarget},
                                            {"weight", kWeight}, {"delay", kDelay}};
  const auto found = known.find(lower_case(name));
  if (found != known.end()) return found->second;
  document.refuse(kEdges, fmt::format("has the unknown column \"{}\". Name them source, target, "
                                      "and optionally weight and delay",
                                      name));
}

Columns find_columns(const Document& document, const NumberTable& table) {
  Columns columns;
  if (table.header.empty() && table.columns > columns.size()) {
    document.refuse(kEdges, fmt::format("has {} columns. Give source, target, and optionally "
                                        "weight and delay; a matrix goes into model.weights",
                                        table.columns));
  }
  for (std::size_t c = 0; c < table.columns; ++c) {
    const Column role =
        table.header.empty() ? static_cast<Column>(c) : column_named(document, table.header[c]);
    if (columns[role])
      document.refuse(kEdges, fmt::format("has the column {} twice. Remove one", table.header[c]));
    columns[role] = c;
  }
  if (!columns[kSource] || !columns[kTarget])
    document.refuse(kEdges, "needs the columns source and target. The target hears the source");
  return columns;
}

std::uint32_t node_in(const Document& document, double number, double first, double count,
                      std::size_t row) {
  if (number != std::floor(number) || number < first || number - first >= count) {
    document.refuse(
        kEdges, fmt::format("has the node {} in edge {}. Give whole numbers from {} to "
                            "{}{}",
                            number, row + 1, first, first + count - 1,
                            first == 0 && number == count ? ", or set model.first_node = 1" : ""));
  }
  return static_cast<std::uint32_t>(number - first);
}

// Whether two lines for one edge add up, or one is a copy, only the user knows.
void refuse_repeats(const Document& document, const std::vector<Link>& links, double first,
                    bool directed) {
  std::set<std::tuple<std::uint32_t, std::uint32_t, double>> seen;
  for (const Link& link : links) {
    if (seen.emplace(link.target, link.source, link.delay).second) continue;
    document.refuse(
        kEdges, fmt::format("has the edge from node {} to node {} twice{}. Give it once, with "
                            "the sum of its weights",
                            link.source + first, link.target + first,
                            directed ? "" : ", since model.directed = false adds each reverse"));
  }
}

void imply_size_from_nodes(ConfigReader& reader, const std::vector<Link>& links) {
  std::uint32_t lowest = kMaxRingSize;
  std::uint32_t highest = 0;
  for (const Link& link : links) {
    lowest = std::min({lowest, link.source, link.target});
    highest = std::max({highest, link.source, link.target});
  }
  if (lowest > 0 && !reader.document().has("model.first_node")) {
    reader.document().refuse(kEdges,
                             "has no edge at node 0. Set model.first_node = 1 if the nodes count "
                             "from 1, or 0 if that node is isolated");
  }
  if (!reader.config()[Parameter::size].is_set()) reader.imply_size(kEdges, highest + 1);
}

std::vector<Link> read_edge_list(ConfigReader& reader, NetworkConfig& network) {
  Document& document = reader.document();
  const NumberTable table = document.kind(kEdges) == ValueKind::text
                                ? document.file(kEdges, Expected::edges)
                                : document.rows(kEdges);
  const Columns columns = find_columns(document, table);
  if (columns[kDelay]) network.delay_key = kEdges;
  const bool directed = reader.flag_or("model.directed", true);
  const double first =
      document.has("model.first_node") ? document.number("model.first_node", {0, 1, true}) : 0;
  const double count = reader.config()[Parameter::size].in_or(0, kMaxRingSize);

  std::vector<Link> links;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto value = [&](Column column, double otherwise) {
      const std::optional<std::size_t> place = columns[column];
      return place ? table.row(row)[*place] : otherwise;
    };
    const Link link{node_in(document, value(kTarget, 0), first, count, row),
                    node_in(document, value(kSource, 0), first, count, row), value(kWeight, 1),
                    value(kDelay, 0)};
    if (link.delay < 0) {
      document.refuse(kEdges,
                      fmt::format("has the negative delay {} in edge {}, from node {} to "
                                  "node {}. Give delays of at least 0",
                                  link.delay, row + 1, value(kSource, 0), value(kTarget, 0)));
    }
    links.push_back(link);
    if (!directed && link.source != link.target)
      links.push_back({link.source, link.target, link.weight, link.delay});
  }
  if (links.size() <= kMaxEdges) refuse_repeats(document, links, first, directed);
  imply_size_from_nodes(reader, links);
  return links;
}

std::vector<Link> read_matrices(ConfigReader& reader, NetworkConfig& network) {
  Document& document = reader.document();
  const NumberTable weights = document.rows(kWeights, Expected::square);
  const std::size_t size = weights.columns;
  if (weights.rows() != size) {
    document.refuse(kWeights, fmt::format("is {} × {}. Give a square matrix whose row i holds the "
                                          "inputs of node i; a list of edges goes into model.edges",
                                          weights.rows(), size));
  }
  reader.imply_size(kWeights, size);
  NumberTable delays;
  if (document.has(kDelays)) {
    network.delay_key = kDelays;
    delays = document.rows(kDelays, Expected::sparse);
    if (delays.columns != size || delays.rows() != size) {
      document.refuse(kDelays,
                      fmt::format("is {0} × {1}, but model.weights is {2} × {2}, so the "
                                  "entry [{3}, {4}] is in only one of them. Give them one "
                                  "shape",
                                  delays.rows(), delays.columns, size,
                                  delays.rows() == size ? 0 : std::min(delays.rows(), size),
                                  delays.rows() == size ? std::min(delays.columns, size) : 0));
    }
  }

  if (delays.header != weights.header && delays.header.size() == weights.header.size() &&
      std::is_permutation(delays.header.begin(), delays.header.end(), weights.header.begin()))
    document.refuse(kDelays,
                    "names its nodes in another order than model.weights. Sort them alike");

  std::vector<Link> links;
  for (std::uint32_t i = 0; i < size; ++i) {
    for (std::uint32_t j = 0; j < size; ++j) {
      const Link link{i, j, weights.row(i)[j], delays.values.empty() ? 0 : delays.row(i)[j]};
      if (link.weight == 0) continue;
      if (std::isnan(link.delay)) {
        document.refuse(kDelays, fmt::format("has no finite delay at [{}, {}], where there is an "
                                             "edge. Give one, or make its weight 0",
                                             i, j));
      }
      if (link.delay < 0) {
        document.refuse(kDelays, fmt::format("has the negative delay {0} at [{1}, {2}], from node "
                                             "{2} to node {1}. Give delays of at least 0",
                                             link.delay, i, j));
      }
      links.push_back(link);
    }
  }
  return links;
}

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
