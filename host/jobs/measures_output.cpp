#include "host/jobs/measures_output.hpp"

#include <algorithm>
#include <cmath>

#include "host/theory/basin_geometry.hpp"
#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {

PlaneMeasures::PlaneMeasures(const SweepConfig& config, ResultWriter& writer,
                             const Dimensions& cell_axes)
    : config_(config), labels_(config.start.samples * config.time_count()) {
  const auto add = [&](const std::string& name, const std::string& description) {
    return &writer.add_variable({name, Storage::float64, cell_axes, description});
  };
  if (config.measures.box > 0) {
    basin_entropy_ = add("basin_entropy", "basin entropy");
    boundary_entropy_ = add("boundary_entropy", "boundary basin entropy");
  }
  if (!config.measures.uncertainty) return;
  distances_ =
      uncertainty_distances(std::min(config.start.a.values.size(), config.start.b.values.size()));
  add_axis(writer, {"epsilon", "distance ε, in points of the plane",
                    std::vector<double>(distances_.begin(), distances_.end()), true});
  uncertain_share_ =
      &writer.add_variable({"uncertain_share", Storage::float64, cell_axes + Dimensions{"epsilon"},
                            "share of starts within ε of another basin"});
  exponent_ = add("uncertainty_exponent", "uncertainty exponent α");
  error_ = add("uncertainty_exponent_error", "error of α");
  prefactor_ = add("uncertainty_prefactor", "c of the fitted share c·ε^α");
  crowded_ = &writer.add_variable({"uncertainty_crowded", Storage::boolean, cell_axes,
                                   "whether the fitted share is 1 − exp(−c·ε^α) instead"});
  largest_fitted_ = add("uncertainty_largest_epsilon", "largest ε of the fit");
  status_ = &writer.add_variable(
      {"uncertainty_status", Storage::int8, cell_axes,
       "0 fitted, 1 no boundary, 2 not resolved, 3 too many undecided, 4 not run"});
}

double PlaneMeasures::radians_per_point(const CellPlan& plan) {
  directions_.load(config_, plan.index);
  const auto along = [](const Axis& axis, const std::vector<double>& direction) {
    const auto [lowest, highest] = std::minmax_element(direction.begin(), direction.end());
    return std::abs(axis.values[1] - axis.values[0]) * (*highest - *lowest);
  };
  return kTwoPi * std::abs(plan.cell.start_gain) *
         std::max(along(config_.start.a, directions_.u()), along(config_.start.b, directions_.v()));
}

std::span<std::int32_t> PlaneMeasures::labels(std::size_t time_point) {
  return std::span(labels_).subspan(time_point * config_.start.samples, config_.start.samples);
}

void PlaneMeasures::finish_cell(const CellPlan& plan, bool is_whole) {
  for (std::size_t point = 0; point < config_.time_count(); ++point) {
    const LabelGrid grid{labels(point), config_.start.a.values.size(),
                         config_.start.b.values.size()};
    if (basin_entropy_ != nullptr) {
      const Entropies found = is_whole ? basin_entropies(grid, config_.measures.box) : Entropies();
      basin_entropy_->push(found.basin);
      boundary_entropy_->push(found.boundary);
    }
    if (exponent_ == nullptr) continue;
    const Uncertainty found =
        is_whole ? uncertainty_of(grid, radians_per_point(plan)) : Uncertainty();
    push_padded(*uncertain_share_, found.shares, distances_.size());
    exponent_->push(found.fit.exponent);
    error_->push(found.fit.error);
    prefactor_->push(found.fit.prefactor);
    crowded_->push(found.fit.crowded);
    largest_fitted_->push(found.fitted > 0 ? static_cast<double>(distances_[found.fitted - 1])
                                           : kNaN);
    status_->push(static_cast<int>(found.status));
  }
}

SettleTimes::SettleTimes(const SweepConfig& config, ResultWriter& writer,
                         const Dimensions& ring_axes, const ResultReader* earlier)
    : config_(config), ends_(config.measures.settle_times) {
  ends_.push_back(INFINITY);
  writer.add_axis("settled_by", Storage::float64, ends_, "time of settling");
  count_ =
      &writer.add_variable({"settle_count", Storage::int64, ring_axes + Dimensions{"settled_by"},
                            "samples that settle by this time, and after the one before", true});
  median_ = &writer.add_variable(
      {"median_settle_time", Storage::float64, ring_axes, "median time of settling"});
  if (earlier != nullptr) earlier_.emplace(*earlier, "settle_count");
}

void SettleTimes::add_cell(std::span<const std::uint64_t> counts, std::uint64_t samples) {
  const std::vector<double>& times = config_.earlier_times;
  const double limit = config_.time_axis ? config_[Parameter::time].values.front() : INFINITY;
  std::vector<double> bins(ends_.size());
  for (std::size_t rank = 0; rank < counts.size(); ++rank) {
    const double time = rank < times.size() ? times[rank] : limit;
    bins[std::lower_bound(ends_.begin(), ends_.end(), time) - ends_.begin()] +=
        static_cast<double>(counts[rank]);
  }

  // Of all samples, so it is unknown if half of them are undecided.
  double median = kNaN;
  double missing = static_cast<double>(samples) / 2;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    if (earlier_) bins[bin] += (*earlier_)[cells_ * bins.size() + bin];
    count_->push(bins[bin]);
    if (missing > 0 && bins[bin] >= missing && bin + 1 < bins.size())
      median = std::lerp(bin == 0 ? 0 : ends_[bin - 1], ends_[bin], missing / bins[bin]);
    missing -= bins[bin];
  }
  median_->push(median);
  ++cells_;
}

}  // namespace ringsweep
