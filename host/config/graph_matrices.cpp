// model.weights and model.delays as matrices.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "host/config/graph_file.hpp"
#include "host/io/edge_layout.hpp"
#include "host/io/spelling.hpp"

namespace ringsweep {
namespace {

const std::string kWeights = "model.weights";
const std::string kDelays = "model.delays";

using Entry = SparseMatrix::Entry;

// Row i holds the inputs of node i.
struct NodeMatrix {
  SparseMatrix matrix;
  std::vector<std::string> names;       // in the order of both rows and columns
  std::optional<EdgeColumn> rows_were;  // where the file's corner says so

  [[nodiscard]] double at(std::uint32_t row, std::uint32_t column) const {
    const auto found =
        std::partition_point(matrix.entries.begin(), matrix.entries.end(), [&](const Entry& entry) {
          return std::tie(entry.row, entry.column) < std::tie(row, column);
        });
    const bool there =
        found != matrix.entries.end() && found->row == row && found->column == column;
    return there ? found->value : 0;
  }

  // Gaps are NaN, and count as empty.
  [[nodiscard]] bool has_side(bool upper) const {
    return std::any_of(matrix.entries.begin(), matrix.entries.end(), [&](const Entry& entry) {
      return !std::isnan(entry.value) &&
             (upper ? entry.row < entry.column : entry.row > entry.column);
    });
  }
  [[nodiscard]] bool is_triangle() const { return has_side(true) != has_side(false); }

  // An entry whose mirror image differs.
  [[nodiscard]] const Entry* asymmetry() const {
    for (const Entry& entry : matrix.entries) {
      // Files hold a symmetric matrix to as few as five digits.
      constexpr double kRounding = 1e-4;
      if (std::abs(at(entry.column, entry.row) - entry.value) > kRounding * std::abs(entry.value))
        return &entry;
    }
    return nullptr;
  }

  template <class Change>
  void move_entries(const Change& change) {
    for (Entry& entry : matrix.entries) change(entry);
    matrix = sparse(std::move(matrix));
  }

  void mirror() {
    std::erase_if(matrix.entries, [](const Entry& entry) { return std::isnan(entry.value); });
    for (const Entry& entry : std::vector(matrix.entries)) {
      if (entry.row != entry.column)
        matrix.entries.push_back({entry.column, entry.row, entry.value});
    }
    matrix = sparse(std::move(matrix));
  }
};

// For each of `own`, its place among `wanted`.
std::vector<std::uint32_t> places_among(const Document& document, const std::string& key,
                                        const std::vector<std::string>& wanted,
                                        const std::vector<std::string>& own,
                                        std::string_view whose) {
  const NameMatch match = match_names(own, wanted);
  if (match.is_doubtful() || (match.unmatched && !are_generic(own) && !are_generic(wanted))) {
    document.refuse(key, fmt::format("names its nodes otherwise than {}, where there is no {}. "
                                     "Name them alike",
                                     whose, in_quotes(*match.unmatched)));
  }
  std::set<std::string_view> seen;
  for (const std::string& name : own) {
    if (!seen.insert(name).second && own != wanted)
      document.refuse(key, fmt::format("has two nodes named {}. Rename one", in_quotes(name)));
  }
  return {match.places.begin(), match.places.end()};
}

NodeMatrix read_matrix(Document& document, const std::string& key) {
  const bool of_delays = key == kDelays;
  Array array = document.array(key, of_delays ? Expected::sparse : Expected::square,
                               of_delays ? "tract_lengths.txt" : "weights.txt");
  NodeMatrix result;
  std::vector<std::string> columns;
  if (const auto* const table = std::get_if<NumberTable>(&array)) {
    for (const std::string& name : table->row_names) result.names.push_back(node_name(name));
    for (const std::string& name : table->header) columns.push_back(node_name(name));
    // As pandas' pivot and crosstab write it, or "source\target" and "from / to" by hand.
    result.rows_were = edge_end_named(table->corner);
    const std::string last = result.names.empty() ? "" : lower_case(result.names.back());
    if (last == "all" || last == "total") {
      document.refuse(key,
                      fmt::format("ends with the row {}, which is like the sums of the others. "
                                  "Remove it and its column, or rename it",
                                  in_quotes(result.names.back())));
    }
  }
  result.matrix = sparse(std::move(array));
  if (result.matrix.rows != result.matrix.columns) return result;

  if (!result.names.empty() && !columns.empty()) {
    const std::vector<std::uint32_t> places =
        places_among(document, key, result.names, columns, "its own rows");
    result.move_entries([&](Entry& entry) { entry.column = places[entry.column]; });
  }
  if (only_counts(result.names) && !columns.empty() && match_names(columns, result.names).unmatched)
    result.names = columns;
  if (result.names.empty()) result.names = columns;
  if (result.rows_were == kSource)
    result.move_entries([](Entry& entry) { std::swap(entry.row, entry.column); });
  return result;
}

NodeMatrix read_delays(Document& document, const NodeMatrix& weights) {
  NodeMatrix delays = read_matrix(document, kDelays);
  const std::uint32_t size = weights.matrix.rows;
  const std::uint32_t rows = delays.matrix.rows;
  if (delays.matrix.columns != size || rows != size) {
    document.refuse(kDelays, fmt::format("is {0} × {1}, but model.weights is {2} × {2}, so the "
                                         "entry [{3}, {4}] is in only one of them. Give them one "
                                         "shape",
                                         rows, delays.matrix.columns, size,
                                         rows == size ? 0 : std::min(rows, size),
                                         rows == size ? std::min(delays.matrix.columns, size) : 0));
  }
  for (const auto& [key, own, other] : {std::tuple(&kDelays, &std::as_const(delays), &weights),
                                        std::tuple(&kWeights, &weights, &std::as_const(delays))}) {
    if (other->rows_were == kSource && !own->rows_were && own->asymmetry() != nullptr) {
      document.refuse(
          *key,
          "does not say what its rows are, while those of the other matrix are sources. "
          "Write `source` or `target` in its corner");
    }
  }
  if (!weights.names.empty() && !delays.names.empty()) {
    const std::vector<std::uint32_t> places =
        places_among(document, kDelays, weights.names, delays.names, kWeights);
    delays.move_entries([&](Entry& entry) {
      entry = {places[entry.row], places[entry.column], entry.value};
    });
  }
  return delays;
}

// Undirected graphs are often saved as one triangle, and would run as one-way graphs.
void settle_direction(Document& document, const std::string& key, NodeMatrix& own,
                      bool is_triangle) {
  if (!document.has("model.directed")) {
    if (!is_triangle || document.was_run()) return;
    document.refuse(key,
                    "is a triangle. Set model.directed = false to mirror it, or true if the other "
                    "triangle is meant to be 0");
  }
  if (document.flag("model.directed")) return;
  if (own.is_triangle()) return own.mirror();
  if (const Entry* const entry = own.asymmetry()) {
    document.refuse(key, fmt::format("has {0} at [{1}, {2}] and {3} at [{2}, {1}], but "
                                     "model.directed = false needs a triangle or a symmetric "
                                     "matrix. Make it one, or remove that key",
                                     entry->value, entry->row, entry->column,
                                     own.at(entry->column, entry->row)));
  }
}

}  // namespace

std::vector<Link> read_matrices(ConfigReader& reader, NetworkConfig& network) {
  Document& document = reader.document();
  NodeMatrix weights = read_matrix(document, kWeights);
  if (weights.matrix.rows != weights.matrix.columns) {
    document.refuse(kWeights, fmt::format("is {} × {}. Give a square matrix whose row i holds the "
                                          "inputs of node i; a list of edges goes into model.edges",
                                          weights.matrix.rows, weights.matrix.columns));
  }
  reader.imply_size(kWeights, weights.matrix.rows);
  NodeMatrix delays;
  if (document.has(kDelays)) {
    network.delay_key = kDelays;
    delays = read_delays(document, weights);
  }
  // Axes that are named tell of a direction.
  settle_direction(document, kWeights, weights, weights.is_triangle() && !weights.rows_were);
  settle_direction(document, kDelays, delays,
                   delays.is_triangle() && weights.has_side(!delays.has_side(true)));

  std::vector<std::string> names = weights.names.empty() ? delays.names : weights.names;
  if (document.has("model.nodes")) {
    const std::vector<std::string> given = read_node_names(document, "model.nodes");
    if (match_names(names, given).moved)
      document.refuse("model.nodes", "has the matrix's own names in another order. Remove it");
    names = given;
    reader.imply_size("model.nodes", names.size());
  }
  if (!only_counts(names)) {
    reader.nodes.names = std::move(names);
  } else if (!names.empty() && names.front() == "1") {
    reader.nodes.first_number = 1;
  }

  std::vector<Link> links;
  for (const auto& [i, j, weight] : weights.matrix.entries) {
    const Link link{i, j, weight, delays.at(i, j)};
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
  return links;
}

}  // namespace ringsweep
