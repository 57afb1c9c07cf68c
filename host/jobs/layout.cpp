#include "host/jobs/layout.hpp"

#include <algorithm>

#include "host/config/axes.hpp"

namespace ringsweep {

void push_padded(Variable& variable, std::span<const double> values, std::size_t length) {
  for (std::size_t j = 0; j < length; ++j) variable.push(j < values.size() ? values[j] : kNaN);
}

void add_oscillator_axis(const SweepConfig& config, std::uint32_t size, ResultWriter& writer) {
  const Axis axis = counting_axis("oscillator", "oscillator j", size);
  add_axis(writer, axis);
  if (!config.network || config.network->node_names.empty()) return;
  writer.add_coordinate(
      {"node", Storage::text, {axis.name}, "name of the node", false, config.network->node_names},
      axis.values);
}

ResultLayout::ResultLayout(const SweepConfig& config, const Survey& survey)
    : CellLayout(config),
      survey_(survey),
      start_axes_(config.start.kind == StartKind::plane ? Dimensions{"a", "b"}
                                                        : Dimensions{"sample"}) {}

std::uint64_t ResultLayout::first_instance(const Piece& piece, std::size_t time_point) const {
  return (piece.plan.index * config_.time_count() + time_point) * config_.start.samples +
         piece.first_sample;
}

double ResultLayout::file_bytes() const {
  const double patterns = config_.pattern.kind == PatternKind::none
                              ? 0
                              : static_cast<double>(pattern_subspace().points);
  return CellLayout::file_bytes() + sizeof(double) * patterns * survey_.largest_size;
}

std::uint64_t ResultLayout::Subspace::cell_at(std::uint64_t point) const {
  std::uint64_t cell = 0;
  for (auto place = places.rbegin(); place != places.rend(); ++place) {
    cell += point % place->length * place->stride;
    point /= place->length;
  }
  return cell;
}

ResultLayout::Subspace ResultLayout::subspace(const std::vector<Parameter>& parameters,
                                              const std::string& other_axis) const {
  Subspace part;
  std::uint64_t stride = config_.cell_count;
  for (const Axis& axis : config_.axes) {
    stride /= axis.values.size();
    const auto varies_along = [&](Parameter parameter) {
      return config_[parameter].axis == axis.name;
    };
    if (axis.name == other_axis ||
        std::any_of(parameters.begin(), parameters.end(), varies_along)) {
      part.dimensions.push_back(axis.name);
      part.places.push_back({stride, axis.values.size()});
      part.points *= axis.values.size();
    }
  }
  return part;
}

ResultLayout::Subspace ResultLayout::pattern_subspace() const {
  if (config_.pattern.kind == PatternKind::delays)
    return subspace({Parameter::size, Parameter::delay_factor}, config_.pattern.axis);
  return subspace(
      {Parameter::size, Parameter::pattern_seed, Parameter::pattern_scale, Parameter::pattern_fill},
      config_.pattern.axis);
}

void ResultLayout::add_axes(ResultWriter& writer) const {
  const bool plane = config_.start.kind == StartKind::plane;
  if (plane) {
    add_axis(writer, config_.start.a);
    add_axis(writer, config_.start.b);
  } else if (config_.output.instances) {
    writer.add_index("sample", config_.start.samples);
  }
  const bool listed = config_.network && (!config_.network->node_names.empty() ||
                                          config_.network->omega.law == Law::given ||
                                          config_.network->kappa.law == Law::given);
  if (plane || listed || config_.output.frequencies || config_.pattern.kind != PatternKind::none ||
      config_.output.phases || config_.output.crossings || config_.study == Study::tolerance ||
      config_.study == Study::rare) {
    add_oscillator_axis(config_, survey_.largest_size, writer);
  }
}

void ResultLayout::add_patterns(ResultWriter& writer) const {
  const auto add = [&](const std::string& name, const Subspace& part,
                       const std::string& description) -> Variable& {
    return writer.add_variable(
        {name, Storage::float64, part.dimensions + Dimensions{"oscillator"}, description});
  };
  if (config_.pattern.kind != PatternKind::none) {
    const Subspace part = pattern_subspace();
    Variable& stored = add("stored_pattern", part, "pattern p stored in the delays");
    StoredPattern pattern;
    for (std::uint64_t point = 0; point < part.points; ++point) {
      pattern.load(config_, part.cell_at(point));
      push_padded(stored, pattern.values(), survey_.largest_size);
    }
  }
  if (config_.start.kind == StartKind::plane) {
    const Subspace part = subspace({Parameter::size, Parameter::seed}, {});
    Variable& u = add("u", part, "first direction of the plane");
    Variable& v = add("v", part, "second direction of the plane");
    PlaneDirections directions;
    for (std::uint64_t point = 0; point < part.points; ++point) {
      directions.load(config_, part.cell_at(point));
      push_padded(u, directions.u(), survey_.largest_size);
      push_padded(v, directions.v(), survey_.largest_size);
    }
  }
}

void ResultLayout::begin(ResultWriter& writer, const JobSetting& setting) {
  CellLayout::begin(writer, setting.partial);
  add_axes(writer);
  add_patterns(writer);
  earlier_ = setting.earlier;
}

Variable& ResultLayout::add_instances(ResultWriter& writer, const VariableSpec& spec,
                                      bool over_time) {
  VariableSpec unchecked = spec;
  unchecked.checked = false;
  Variable& variable = writer.add_variable(unchecked);
  if (earlier_ != nullptr)
    extended_.push_back({variable, {*earlier_, spec.name}, over_time ? config_.time_count() : 1});
  return variable;
}

void ResultLayout::enter(const PieceResults& part) {
  const StartConfig& start = config_.start;
  if (part.group != nullptr) samples_done_ += part.piece.count;
  if (part.piece.first_sample != start.first_sample) return;
  for (auto& [variable, earlier, runs] : extended_) {
    const std::uint64_t length = earlier.size() / config_.cell_count / runs;
    for (std::uint64_t run = part.piece.plan.index * runs, end = run + runs; run < end; ++run) {
      variable.seek(run * (length / start.first_sample) * start.samples);
      for (std::uint64_t i = 0; i < length; ++i) variable.push(earlier[run * length + i]);
    }
  }
}

std::uint64_t ResultLayout::finish_cell(const CellPlan& plan) {
  const std::uint64_t done =
      std::exchange(samples_done_, 0) + (plan.valid() ? config_.start.first_sample : 0);
  CellLayout::finish_cell(plan, done);
  return done;
}

}  // namespace ringsweep
