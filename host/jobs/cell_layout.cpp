#include "host/jobs/cell_layout.hpp"

#include <algorithm>

#include "ringsweep/results.hpp"

namespace ringsweep {

VariableSpec bound_of(VariableSpec spec, const std::string& end) {
  spec.description = end + " end of the 95% interval of " + spec.name;
  spec.name += "_" + end;
  return spec;
}

Dimensions operator+(Dimensions left, const Dimensions& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Storage storage_of(const Axis& axis) { return axis.integer ? Storage::int64 : Storage::float64; }

void add_axis(ResultWriter& writer, const Axis& axis) {
  if (!axis.words.empty()) return writer.add_axis(axis.name, axis.words, axis.description);
  writer.add_axis(axis.name, storage_of(axis), axis.values, axis.description);
}

ShareVariables::ShareVariables(ResultWriter& writer, const VariableSpec& spec)
    : value_(writer.add_variable(spec)),
      low_(writer.add_variable(bound_of(spec, "low"))),
      high_(writer.add_variable(bound_of(spec, "high"))) {}

CellLayout::CellLayout(const SweepConfig& config) : config_(config) {
  for (const Axis& axis : config.axes) ring_axes_.push_back(axis.name);
  for (const Axis* axis : config.result_axes()) cell_axes_.push_back(axis->name);
  if (!config.time_axis) {
    time_ranks_ = {config.observation_count() - 1};
    return;
  }
  const std::vector<double>& earlier = config.earlier_times;
  for (const double time : config.time_axis->values) {
    const auto place = std::lower_bound(earlier.begin(), earlier.end(), time);
    time_ranks_.push_back(static_cast<std::uint32_t>(place - earlier.begin()));
  }
}

Storage CellLayout::real() const {
  return config_.precision == Precision::float32 ? Storage::float32 : Storage::float64;
}

double CellLayout::time_at(const CellPlan& plan, std::size_t point) const {
  return config_.time_axis ? config_.time_axis->values[point] : plan.cell.end_time;
}

double CellLayout::file_bytes() const {
  constexpr double kStructureBytes = 25e3;
  const double per_cell = config_.branch == BranchChoice::unused ? 9 : 25;
  return kStructureBytes + per_cell * static_cast<double>(config_.result_cells(config_.cell_count));
}

void CellLayout::begin(ResultWriter& writer, bool partial) {
  for (const Axis* axis : config_.result_axes()) add_axis(writer, *axis);
  for (const Axis& column : config_.table_columns) {
    writer.add_coordinate({column.name, storage_of(column), {"row"}, column.description},
                          column.values);
  }
  const auto add = [&](const std::string& name, Storage storage, const std::string& description) {
    return &writer.add_variable({name, storage, cell_axes_, description});
  };
  valid_ = add("valid", Storage::boolean, "whether the cell could be run");
  if (config_.integrates()) step_ = add("step_used", Storage::float64, "step of the integration");
  if (partial || config_.study == Study::adaptive)
    samples_done_ = add("samples_done", Storage::int64, "samples that have been run");
  if (config_.branch == BranchChoice::unused) return;
  reference_branch_ = add("reference_branch", Storage::int32, "branch l of the reference state");
  if (!config_.has_packed_labels()) {
    reference_winding_ = add("reference_winding", Storage::int32, "W of the reference state");
  } else if (config_.task == Task::settle) {
    reference_winding_ = add("reference_label", Storage::int32, "label of the reference state");
  }
  reference_frequency_ = add("reference_frequency", Storage::float64, "Ω of the reference state");
}

void CellLayout::finish_cell(const CellPlan& plan, std::uint64_t samples_done) {
  for (std::size_t cell = 0; cell < config_.threshold_count() * config_.time_count(); ++cell) {
    valid_->push(plan.valid());
    if (step_ != nullptr) step_->push(plan.valid() ? plan.cell.step : kNaN);
    if (samples_done_ != nullptr) samples_done_->push(samples_done);
    if (reference_branch_ == nullptr) continue;
    reference_branch_->push(plan.reference ? plan.reference->branch : kNoWinding);
    if (reference_winding_ != nullptr)
      reference_winding_->push(plan.reference ? plan.reference->label : kNoWinding);
    reference_frequency_->push(plan.reference ? plan.reference->frequency : kNaN);
  }
}

}  // namespace ringsweep
