#include "host/jobs/layout.hpp"

#include <algorithm>

#include "host/config/axes.hpp"

namespace ringsweep {
namespace {

Storage storage_of(const Axis& axis) { return axis.integer ? Storage::int64 : Storage::float64; }

void add_axis(ResultWriter& writer, const Axis& axis) {
  writer.add_axis(axis.name, storage_of(axis), axis.values, axis.description);
}

VariableSpec bound_of(VariableSpec spec, const std::string& end) {
  spec.description = end + " end of the 95% Wilson interval of " + spec.name;
  spec.name += "_" + end;
  return spec;
}

}  // namespace

Dimensions operator+(Dimensions left, const Dimensions& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

void push_padded(Variable& variable, std::span<const double> values, std::size_t length) {
  for (std::size_t j = 0; j < length; ++j) variable.push(j < values.size() ? values[j] : kNaN);
}

ShareVariables::ShareVariables(ResultWriter& writer, const VariableSpec& spec)
    : value_(writer.add_variable(spec)),
      low_(writer.add_variable(bound_of(spec, "low"))),
      high_(writer.add_variable(bound_of(spec, "high"))) {}

ResultLayout::ResultLayout(const SweepConfig& config, const Survey& survey)
    : config_(config), survey_(survey) {
  for (const Axis& axis : config.axes) ring_axes_.push_back(axis.name);
  cell_axes_ = ring_axes_;
  start_axes_ = config.start.kind == StartKind::plane ? Dimensions{"a", "b"} : Dimensions{"sample"};
  if (!config.time_axis) return;

  cell_axes_.push_back(config.time_axis->name);
  time_ranks_.clear();
  const std::vector<double>& ascending = config.ascending_times;
  for (const double time : config.time_axis->values) {
    const auto place = std::lower_bound(ascending.begin(), ascending.end(), time);
    time_ranks_.push_back(static_cast<std::uint32_t>(place - ascending.begin()));
  }
}

Storage ResultLayout::real() const {
  return config_.precision == Precision::float32 ? Storage::float32 : Storage::float64;
}

double ResultLayout::time_at(const CellPlan& plan, std::size_t point) const {
  return config_.time_axis ? config_.time_axis->values[point] : plan.cell.end_time;
}

std::uint64_t ResultLayout::first_instance(const Piece& piece, std::size_t time_point) const {
  return (piece.plan.index * time_ranks_.size() + time_point) * config_.start.samples +
         piece.first_sample;
}

double ResultLayout::file_bytes() const {
  constexpr double kStructureBytes = 25e3;
  const double per_cell = config_.branch == BranchChoice::unused ? 9 : 25;
  const double patterns = config_.pattern.kind == PatternKind::none
                              ? 0
                              : static_cast<double>(pattern_subspace().points);
  return kStructureBytes +
         per_cell * static_cast<double>(config_.cell_count * config_.time_count()) +
         sizeof(double) * patterns * survey_.largest_size;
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
  return subspace(
      {Parameter::size, Parameter::pattern_seed, Parameter::pattern_scale, Parameter::pattern_fill},
      config_.pattern.axis);
}

void ResultLayout::add_axes(ResultWriter& writer) const {
  for (const Axis& axis : config_.axes) add_axis(writer, axis);
  if (config_.time_axis) add_axis(writer, *config_.time_axis);
  const bool plane = config_.start.kind == StartKind::plane;
  if (plane) {
    add_axis(writer, config_.start.a);
    add_axis(writer, config_.start.b);
  } else if (config_.output.instances) {
    writer.add_index("sample", config_.start.samples);
  }
  if (plane || config_.pattern.kind != PatternKind::none || config_.output.phases ||
      config_.output.crossings) {
    add_axis(writer, counting_axis("oscillator", "oscillator j", survey_.largest_size));
  }

  std::string coordinates;
  for (const Axis& column : config_.table_columns) {
    Variable& variable =
        writer.add_variable({column.name, storage_of(column), {"row"}, column.description});
    push_padded(variable, column.values, column.values.size());
    coordinates += (coordinates.empty() ? "" : " ") + column.name;
  }
  if (!coordinates.empty()) writer.set_text("coordinates", coordinates);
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

void ResultLayout::begin(ResultWriter& writer) {
  add_axes(writer);
  add_patterns(writer);
  const auto add = [&](const std::string& name, Storage storage, const std::string& description) {
    return &writer.add_variable({name, storage, cell_axes_, description});
  };
  valid_ = add("valid", Storage::boolean, "whether the cell could be run");
  step_ = add("step_used", Storage::float64, "step of the integration");
  if (config_.branch == BranchChoice::unused) return;
  reference_branch_ = add("reference_branch", Storage::int32, "branch l of the reference state");
  reference_winding_ = add("reference_winding", Storage::int32, "W of the reference state");
  reference_frequency_ = add("reference_frequency", Storage::float64, "Ω of the reference state");
}

void ResultLayout::finish_cell(const CellPlan& plan) {
  for (std::size_t time = 0; time < time_ranks_.size(); ++time) {
    valid_->push(plan.valid());
    step_->push(plan.valid() ? plan.cell.step : kNaN);
    if (reference_branch_ == nullptr) continue;
    reference_branch_->push(plan.reference ? plan.reference->branch : kNoWinding);
    reference_winding_->push(plan.reference ? plan.reference->branch * plan.size : kNoWinding);
    reference_frequency_->push(plan.reference ? plan.reference->frequency : kNaN);
  }
}

}  // namespace ringsweep
