// model.edges, and the keys that say how its nodes are numbered.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "host/config/graph_file.hpp"
#include "host/io/delimited.hpp"
#include "host/io/edge_list.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

const std::string kEdges = "model.edges";
const std::string kNodes = "model.nodes";

EdgeList edges_in_config(Document& document) {
  if (document.kind(kEdges + "[0][0]") != ValueKind::text) return edges_of(document.rows(kEdges));
  EdgeList list;
  std::size_t columns = 0;
  for (std::size_t row = 0; document.has(fmt::format("{}[{}]", kEdges, row)); ++row) {
    const std::vector<std::string> fields = document.words(fmt::format("{}[{}]", kEdges, row));
    const auto number = [&](std::size_t column, double otherwise) {
      return column < columns ? document.number(fmt::format("{}[{}][{}]", kEdges, row, column), {})
                              : otherwise;
    };
    if (row == 0) columns = fields.size();
    if (fields.size() != columns || columns < 2 || columns > 4) {
      document.refuse(kEdges, fmt::format("has {} values in edge {}. Give each edge its source and "
                                          "target, and all or none their weight and delay",
                                          fields.size(), row + 1));
    }
    list.edges.push_back({list.node(fields[0]), list.node(fields[1]), number(2, 1), number(3, 0)});
  }
  list.has_delays = columns == 4;
  document.mark_used(kEdges);
  return list;
}

EdgeList read_edges(Document& document) {
  if (!document.names_file(kEdges)) return edges_in_config(document);
  EdgeList list;
  document.parse_array(kEdges, [&](const ArraySource& source) {
    const std::optional<std::string> text = delimited_text(source);
    list = text ? parse_edge_list(*text) : edges_of(read_array(source, Expected::anything));
  });
  for (const EdgeList::Edge& edge : list.edges) {
    document.check_range(kEdges, edge.weight, {});
    document.check_range(kEdges, edge.delay, {});
  }
  return list;
}

// A number that is skipped would be a node without edges, which is hardly ever meant.
void refuse_gaps(const Document& document, const std::vector<std::uint32_t>& places, double first) {
  std::vector<std::uint32_t> sorted = places;
  std::sort(sorted.begin(), sorted.end());
  if (sorted.front() > 0 && !document.has("model.first_node")) {
    document.refuse(kEdges,
                    "has no edge at node 0. Set model.first_node = 1 if the nodes count "
                    "from 1, or 0 if that node is isolated");
  }
  if (document.has("model.size")) return;
  std::uint32_t next = first == 0 && sorted.front() == 1 ? 1 : 0;
  for (const std::uint32_t place : sorted) {
    if (place > next) {
      document.refuse(
          kEdges,
          fmt::format("has no edge at node {}, and {} nodes with numbers up to {}. Set model.nodes "
                      "= \"sorted\" to take those alone, or model.size = {} to keep the others as "
                      "isolated nodes",
                      next + first, sorted.size(), sorted.back() + first, sorted.back() + 1));
    }
    next = place + 1;
  }
}

// The place in the network of each of the list's nodes.
std::vector<std::uint32_t> place_by_number(ConfigReader& reader, const EdgeList& list) {
  Document& document = reader.document();
  const double given =
      document.has("model.first_node") ? document.number("model.first_node", {0, 1, true}) : 0;
  // A matrix has its own numbering, whatever the key says.
  const double first =
      list.size || !document.has("model.first_node") ? list.first_node.value_or(0) : given;
  if (list.size) reader.imply_size(kEdges, *list.size);
  const double count = reader.config()[Parameter::size].in_or(0, kMaxRingSize);
  std::vector<std::uint32_t> places;
  for (const std::string& name : list.nodes()) {
    const double number = parse_number(name).value_or(NAN);
    if (number != std::floor(number) || number < first || number - first >= count) {
      const auto edge = std::find_if(list.edges.begin(), list.edges.end(), [&](const auto& own) {
        return own.source == places.size() || own.target == places.size();
      });
      document.refuse(kEdges,
                      fmt::format("has the node {} in edge {}. Give whole numbers from {} to {}{}",
                                  number, edge - list.edges.begin() + 1, first, first + count - 1,
                                  first == 0 && number == count
                                      ? ", or set model.first_node = 1"
                                      : ", or set model.nodes = \"sorted\" to take them as names"));
    }
    places.push_back(static_cast<std::uint32_t>(number - first));
  }
  if (!list.size) refuse_gaps(document, places, first);
  if (!reader.config()[Parameter::size].is_set())
    reader.imply_size(kEdges, *std::max_element(places.begin(), places.end()) + 1);
  reader.nodes.first_number = static_cast<std::uint32_t>(first);
  return places;
}

std::vector<std::string> sorted_names(const Document& document, std::vector<std::string> names) {
  std::sort(names.begin(), names.end(), naturally_before);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  if (document.has(kNodes)) return names;
  if (const auto twins = spelt_in_two_ways(names)) {
    document.refuse(kEdges, fmt::format("has the nodes {} and {}. Spell them alike, or if they are "
                                        "two, set model.nodes = \"sorted\"",
                                        in_quotes(twins->first), in_quotes(twins->second)));
  }
  return names;
}

std::vector<std::uint32_t> place_by_name(ConfigReader& reader, const EdgeList& list) {
  Document& document = reader.document();
  std::vector<std::string> own;
  for (const std::string& name : list.nodes()) own.push_back(node_name(name));
  const bool listed = document.has(kNodes) && (document.kind(kNodes) != ValueKind::text ||
                                               document.text(kNodes) != "sorted");
  std::vector<std::string> names =
      listed ? read_node_names(document, kNodes) : sorted_names(document, own);

  std::map<std::string, std::uint32_t> known;
  for (const std::string& name : names) known.emplace(name, known.size());
  std::vector<std::uint32_t> places;
  for (const std::string& name : own) {
    if (!known.contains(name))
      document.refuse(kNodes,
                      fmt::format("lacks the node {} of model.edges. Add it", in_quotes(name)));
    places.push_back(known[name]);
  }
  // A header or a misspelt name would become a node.
  const std::set<std::string> linked(own.begin(), own.end());
  for (const std::string& name : names) {
    if (linked.contains(name) || document.has("model.size")) continue;
    document.refuse(
        kNodes,
        fmt::format(
            "has {}, which no edge has. Remove it, call a header `node`, or set model.size = "
            "{} to keep it as an isolated node",
            in_quotes(name), names.size()));
  }
  reader.imply_size(listed ? kNodes : kEdges, names.size());
  reader.nodes.order_is_open = !document.has(kNodes) && own != names;
  reader.nodes.names = std::move(names);
  return places;
}

std::vector<std::uint32_t> place_nodes(ConfigReader& reader, const EdgeList& list) {
  const std::vector<std::string>& nodes = list.nodes();
  const auto is_number = [](const std::string& name) { return parse_number(name).has_value(); };
  if (reader.document().has(kNodes)) return place_by_name(reader, list);
  const auto word = std::find_if_not(nodes.begin(), nodes.end(), is_number);
  if (word == nodes.end()) return place_by_number(reader, list);
  if (const auto number = std::find_if(nodes.begin(), nodes.end(), is_number);
      number != nodes.end()) {
    reader.document().refuse(
        kEdges, fmt::format("has the node {} beside numbers such as {}. Correct it, start a title "
                            "with #, or set model.nodes = \"sorted\" if all are names",
                            in_quotes(*word), in_quotes(*number)));
  }
  return place_by_name(reader, list);
}

struct ListedLink {
  Link link;
  std::uint32_t edge;  // of the list
  bool reversed;

  [[nodiscard]] auto key() const { return std::tie(link.target, link.source, link.delay); }
};

// Whether two lines for one edge add up, or one is a copy, only the user knows. But an undirected
// file may list each edge from both of its ends.
std::vector<Link> without_repeats(const Document& document, const EdgeList& list,
                                  std::vector<ListedLink> listed) {
  std::stable_sort(listed.begin(), listed.end(),
                   [](auto& a, auto& b) { return a.key() < b.key(); });
  std::vector<Link> links;
  for (std::size_t k = 0; k < listed.size(); ++k) {
    if (k == 0 || listed[k].key() != listed[k - 1].key()) {
      links.push_back(listed[k].link);
      continue;
    }
    const EdgeList::Edge& edge = list.edges[listed[k].edge];
    const bool opposed = listed[k].reversed != listed[k - 1].reversed;
    const bool is_second = k < 2 || listed[k].key() != listed[k - 2].key();
    if (opposed && is_second && edge.undirected && edge.weight == links.back().weight) continue;
    document.refuse(
        kEdges,
        fmt::format("has the edge from node {} to node {} twice{}. Give it once, with "
                    "the sum of its weights",
                    shortened(list.nodes()[edge.source]), shortened(list.nodes()[edge.target]),
                    !opposed          ? ""
                    : edge.undirected ? ", since the file is undirected"
                                      : ", since model.directed = false adds each reverse"));
  }
  return links;
}

}  // namespace

std::vector<Link> read_edge_list(ConfigReader& reader, NetworkConfig& network) {
  Document& document = reader.document();
  EdgeList list = read_edges(document);
  if (list.has_delays) network.delay_key = kEdges;
  const bool declares = std::any_of(list.edges.begin(), list.edges.end(),
                                    [](const EdgeList::Edge& edge) { return edge.undirected; });
  if (list.may_be_undirected && !declares && !document.has("model.directed")) {
    document.refuse(
        kEdges,
        "speaks of whether it is directed, but not in a known way. Set model.directed to "
        "false or true");
  }
  if (!declares) document.set_default("model.directed", true);
  const bool directed = !document.has("model.directed") || document.flag("model.directed");
  const bool overruled = declares && directed && document.has("model.directed");
  if (overruled && !document.was_run()) {
    document.refuse(
        "model.directed",
        "is true, but the file of model.edges says that it is undirected. Remove the key");
  }
  if (list.first_node && !list.size)
    document.set_default("model.first_node", std::int64_t{*list.first_node});
  const std::vector<std::uint32_t> places = place_nodes(reader, list);

  std::vector<ListedLink> links;
  for (std::uint32_t row = 0; row < list.edges.size(); ++row) {
    const EdgeList::Edge& edge = list.edges[row];
    if (edge.delay < 0) {
      document.refuse(kEdges, fmt::format("has the negative delay {} in edge {}, from node {} to "
                                          "node {}. Give delays of at least 0",
                                          edge.delay, row + 1, shortened(list.nodes()[edge.source]),
                                          shortened(list.nodes()[edge.target])));
    }
    const Link link{places[edge.target], places[edge.source], edge.weight, edge.delay};
    links.push_back({link, row, false});
    if ((!directed || (edge.undirected && !overruled)) && link.source != link.target)
      links.push_back({{link.source, link.target, link.weight, link.delay}, row, true});
  }
  return without_repeats(document, list, std::move(links));
}

}  // namespace ringsweep
