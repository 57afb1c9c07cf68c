// What the readers of the sections share while they fill in a SweepConfig.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "host/config/document.hpp"
#include "host/config/node_names.hpp"

namespace ringsweep {

class ConfigReader {
 public:
  ConfigReader(Document& document, SweepConfig& config) : document_(document), config_(config) {}

  Document& document() { return document_; }
  SweepConfig& config() { return config_; }

  // model.table, which must be read before any parameter.
  void read_table();

  // Whether the document or the table has it.
  [[nodiscard]] bool is_given(Parameter parameter) const;
  void read(Parameter parameter);
  void read_or(Parameter parameter, double fallback);
  void read_if_given(Parameter parameter);
  bool flag_or(std::string_view key, bool fallback);

  // Holds the ring to the size of a list, or checks that it already has that size.
  void imply_size(const std::string& key, std::size_t size);
  [[nodiscard]] std::size_t smallest_size() const;

  // Puts the axes in order and numbers the cells.
  void lay_out_axes();
  void refuse_unused_columns(const std::string& situation) const;

  // The length of the axis `pattern`; 0 if there is none.
  std::size_t pattern_count = 0;
  NodeNames nodes;

 private:
  void take_times(Axis axis);

  Document& document_;
  SweepConfig& config_;
  std::map<Parameter, std::vector<double>> unread_columns_;
  std::size_t table_rows_ = 0;
  std::string size_key_ = "model.size";
};

// The part of [model] that does not depend on what is stored.
void read_ring(ConfigReader& reader);
// Within that: the topology, ω, κ, the coupling and the noise.
void read_network(ConfigReader& reader);
void read_graph(ConfigReader& reader, NetworkConfig& network);
// Rows of one value for each oscillator, in their order. On a lattice, a table of its shape is one
// such row.
NumberTable read_oscillator_rows(ConfigReader& reader, const std::string& key);
// Once all else is read.
void finish_network(ConfigReader& reader);
// After read_ring(), unless the delays are given.
void read_tau(ConfigReader& reader);
void read_model(ConfigReader& reader);
void read_start(ConfigReader& reader);
void read_precision(Document& document, SweepConfig& config, const char* usual);
void read_units(ConfigReader& reader);
void read_history(ConfigReader& reader);
// Once the axes are laid out.
void read_measures(ConfigReader& reader);

// These take the place of [start] and [output].
void read_states(ConfigReader& reader);
void read_tolerance(ConfigReader& reader);
void read_rare(ConfigReader& reader);
// Before start.samples is read, and after [output].
void read_interval_width(ConfigReader& reader);
void check_interval_width(ConfigReader& reader);

void read_recognition(ConfigReader& reader, const std::vector<std::string>& unlabelled);
void read_data(ConfigReader& reader, const std::vector<std::string>& unlabelled);

}  // namespace ringsweep
