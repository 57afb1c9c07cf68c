// The keys of [model] that make it another network than the paper's ring.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/config/reader.hpp"
#include "host/io/delimited.hpp"
#include "host/io/spelling.hpp"

namespace ringsweep {
namespace {

struct VariationKeys {
  Parameter same;
  Parameter mean;
  Parameter width;
  double usual_cutoff;  // of a Lorentzian
};

// The step must follow the largest κ, whereas a far ω only runs free.
constexpr VariationKeys kOmega{Parameter::omega, Parameter::omega_mean, Parameter::omega_width,
                               1e4};
constexpr VariationKeys kKappa{Parameter::kappa, Parameter::kappa_mean, Parameter::kappa_width, 30};

VariationConfig read_given(ConfigReader& reader, const VariationKeys& keys) {
  const std::string key(spec_of(keys.same).key);
  NumberTable table = read_oscillator_rows(reader, key);
  if (table.rows() > 1) {
    reader.document().refuse(
        key, fmt::format("has {} rows of {} values. Give one value per oscillator", table.rows(),
                         table.columns));
  }
  VariationConfig variation{Law::given, 0, std::move(table.values)};
  std::vector<double>& values = variation.deviations;
  const std::vector<double>& sizes = reader.config()[Parameter::size].values;
  const auto count = static_cast<double>(values.size());
  if (count < kMinRingSize || (!sizes.empty() && sizes.front() != count)) {
    reader.document().refuse(
        key,
        fmt::format("is a bare list of {}, and so gives one value per oscillator{}. For an "
                    "axis, write {{ values = [...] }}",
                    count, sizes.empty() ? "" : fmt::format(", of which there are {}", sizes[0])));
  }
  reader.imply_size(key, values.size());

  // Summed as differences, so that equal values have exactly their own mean.
  double excess = 0;
  for (const double value : values) excess += value - values.front();
  const double mean = values.front() + excess / count;
  reader.config()[keys.same].values = {mean};
  for (double& value : values) value -= mean;
  variation.lowest = *std::min_element(values.begin(), values.end());
  variation.highest = *std::max_element(values.begin(), values.end());
  return variation;
}

VariationConfig read_drawn(ConfigReader& reader, const VariationKeys& keys) {
  Document& document = reader.document();
  const std::string key(spec_of(keys.same).key);
  constexpr std::array kLaws{Law::normal, Law::uniform, Law::lorentzian};
  VariationConfig variation;
  variation.law = kLaws[document.choice(key + ".random", {"normal", "uniform", "lorentzian"})];
  std::vector known{key + ".random", key + ".mean", key + ".width"};
  if (variation.law == Law::lorentzian) {
    document.set_default(known.emplace_back(key + ".cutoff"), keys.usual_cutoff);
    variation.cutoff = document.number(known.back(), {1, kOmega.usual_cutoff});
  }
  document.allow_only(key, known);
  reader.read_or(keys.mean, 1);
  reader.read(keys.width);
  reader.config().draws_its_model = true;
  return variation;
}

VariationConfig read_variation(ConfigReader& reader, const VariationKeys& keys) {
  Document& document = reader.document();
  const std::string key(spec_of(keys.same).key);
  const ValueKind kind = document.kind(key);
  // A number in quotes is no file's name.
  if (kind == ValueKind::list || document.has(key + ".file") ||
      (kind == ValueKind::text && !parse_number(document.text(key))))
    return read_given(reader, keys);
  for (const char* part : {".random", ".mean", ".width"}) {
    if (document.has(key + part)) return read_drawn(reader, keys);
  }
  reader.read_or(keys.same, 1);
  return {};
}

Coupling read_coupling(Document& document) {
  const std::string key = "model.coupling";
  if (!document.has(key)) return {};
  if (document.kind(key) != ValueKind::table)
    document.refuse(key, "must be a Fourier series, as in { sin = [1.0, 0.2], cos = [0.1] }");
  document.allow_only(key, {key + ".sin", key + ".cos"});
  const auto series = [&](const std::string& part) {
    if (document.kind(part) == ValueKind::number) return std::vector{document.number(part, {})};
    std::vector<double> terms = document.has(part) ? document.list(part) : std::vector<double>();
    if (terms.size() > kMaxHarmonics) {
      document.refuse(
          part, fmt::format("has {} harmonics. Give at most {}", terms.size(), kMaxHarmonics));
    }
    return terms;
  };
  Coupling coupling = Coupling::of_series(series(key + ".sin"), series(key + ".cos"));
  if (coupling.terms.empty())
    document.refuse(key, "is zero everywhere. Give a harmonic, or set model.kappa = 0");
  return coupling;
}

void read_lattice(ConfigReader& reader, GraphRecipe& recipe) {
  Document& document = reader.document();
  document.set_default("model.boundary", "periodic");
  recipe.periodic = document.choice("model.boundary", {"periodic", "open"}) == 0;
  if (!document.has("model.shape")) return;
  const std::vector<double> shape = document.kind("model.shape") == ValueKind::list
                                        ? document.list("model.shape")
                                        : std::vector{0.0};
  if (shape.size() != 2) document.refuse("model.shape", "must be [rows, columns]");
  for (const double side : shape)
    document.check_range("model.shape", side, {1, kMaxRingSize, true});
  const double size = shape[0] * shape[1];
  document.check_range("model.shape", size, {kMinRingSize, kMaxRingSize}, " as rows × columns");
  reader.imply_size("model.shape", static_cast<std::size_t>(size));
  recipe.columns = static_cast<std::uint32_t>(shape[1]);
}

void read_topology(ConfigReader& reader, NetworkConfig& network) {
  Document& document = reader.document();
  GraphRecipe& recipe = network.recipe;
  if (document.has("model.edges") || document.has("model.weights"))
    document.set_default("model.topology", "file");
  if (!document.has("model.topology")) {
    for (const auto& [key, topology] :
         {std::pair("model.neighbours", "two-way-ring"), std::pair("model.shape", "lattice")}) {
      if (document.has(key))
        document.refuse(key, fmt::format("needs model.topology = \"{}\". Add that", topology));
    }
    return;
  }
  recipe.topology = static_cast<Topology>(
      document.choice("model.topology", {kTopologyNames.begin(), kTopologyNames.end()}));
  if (recipe.topology == Topology::ring) return;

  recipe.normalise = reader.flag_or("model.normalise", true);
  if (recipe.topology == Topology::two_way_ring) reader.read_or(Parameter::neighbours, 1);
  if (recipe.topology == Topology::lattice) read_lattice(reader, recipe);
  if (recipe.topology == Topology::file) read_graph(reader, network);
}

}  // namespace

GraphRecipe NetworkConfig::recipe_for(double size, double neighbours) const {
  GraphRecipe own = recipe;
  own.size = static_cast<std::uint32_t>(size);
  own.neighbours = static_cast<std::uint32_t>(neighbours);
  if (own.topology == Topology::lattice && own.columns == 0)
    own.columns = static_cast<std::uint32_t>(std::sqrt(size));
  return own;
}

NumberTable read_oscillator_rows(ConfigReader& reader, const std::string& key) {
  Document& document = reader.document();
  NumberTable table =
      document.rows(key, reader.nodes.first_number ? Expected::per_node : Expected::anything);
  const Setting& size = reader.config()[Parameter::size];
  // Two columns are not one value for each of more than two nodes, so the first has their numbers.
  const bool names_column = !table.header.empty() && lower_case(table.header[0]) == "node";
  if (reader.nodes.first_number && table.columns > 1 &&
      static_cast<double>(table.rows()) == size.in(0) &&
      (names_column || (table.columns == 2 && table.rows() > 2)))
    take_first_column_as_names(table);
  order_by_nodes(document, key, reader.nodes, table);
  if (table.rows() == 1 || !document.has("model.topology") ||
      document.text("model.topology") != "lattice")
    return table;
  if (!size.is_set()) {
    document.refuse(key,
                    fmt::format("is {0} × {1}, which could be one image or {0} rows of pixels. "
                                "Give model.shape = [rows, columns]",
                                table.rows(), table.columns));
  }
  const double columns =
      document.has("model.shape") ? document.list("model.shape")[1] : std::sqrt(size.values[0]);
  if (static_cast<double>(table.columns) != columns ||
      static_cast<double>(table.values.size()) != size.values[0])
    return table;
  return {{}, table.values.size(), std::move(table.values)};
}

void read_network(ConfigReader& reader) {
  SweepConfig& config = reader.config();
  NetworkConfig network;
  read_topology(reader, network);
  network.omega = read_variation(reader, kOmega);
  network.kappa = read_variation(reader, kKappa);
  network.coupling = read_coupling(reader.document());
  reader.read_if_given(Parameter::noise);
  reader.read_if_given(Parameter::delay_factor);
  config.draws_its_model = config.draws_its_model || config[Parameter::noise].is_set();

  if (network.recipe.topology != Topology::ring || network.omega.law != Law::same ||
      network.kappa.law != Law::same || !network.coupling.is_sine() ||
      network.coupling.bound(0) != 1 || config.has_noise())
    config.network = std::move(network);
}

}  // namespace ringsweep
