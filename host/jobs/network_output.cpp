#include "host/jobs/network_output.hpp"

#include <utility>

#include "ringsweep/numerics/network_labels.hpp"
#include "ringsweep/numerics/network_terms.hpp"
#include "ringsweep/numerics/score.hpp"

namespace ringsweep {

std::optional<VariableSpec> label_spec(const SweepConfig& config, Task task,
                                       const Dimensions& dimensions) {
  const bool settles = task == Task::settle;
  if (!config.has_packed_labels()) {
    return VariableSpec{"winding", Storage::int32, dimensions,
                        settles ? "winding number W" : "winding number W at T"};
  }
  if (settles) return VariableSpec{"label", Storage::int32, dimensions, "label of the state"};
  if (config.network->labelling == Labelling::order) return std::nullopt;
  return VariableSpec{"vortices", Storage::int32, dimensions, "vortices of either sign"};
}

void add_label_parts(const NetworkConfig& network, std::span<const double> labels,
                     ResultWriter& writer) {
  const auto add = [&](const std::string& name, const std::string& description,
                       std::int32_t Label::*part, double factor) {
    std::vector<double> values;
    values.reserve(labels.size());
    for (const double packed : labels)
      values.push_back(factor *
                       unpack_label(network.code, static_cast<std::int32_t>(packed)).*part);
    writer.add_coordinate(
        {name, factor < 1 ? Storage::float64 : Storage::int32, {"state"}, description}, values);
  };
  add("state_branch", "Ωτ in turns, to the nearest half", &Label::half_turns, 0.5);
  if (network.labelling == Labelling::order)
    return add("order_percent", "order parameter r in percent", &Label::detail, 1);
  const bool torus = network.labelling == Labelling::torus;
  if (torus) {
    add("winding_x", "winding number along a row", &Label::winding_x, 1);
    add("winding_y", "winding number along a column", &Label::winding_y, 1);
  }
  add("vortices", "vortices of either sign", &Label::detail, torus ? 2 : 1);
}

OscillatorOutput::OscillatorOutput(const SweepConfig& config, const Survey& survey,
                                   ResultLayout& layout, ResultWriter& writer)
    : network_(network_view(config)), largest_size_(survey.largest_size) {
  const auto add = [&](const VariationConfig& variation, Parameter mean, const std::string& name,
                       const std::string& description) -> Variable* {
    VariableSpec spec{name, Storage::float64, {"oscillator"}, description};
    if (variation.law == Law::given) {
      Variable& given = writer.add_variable(spec);
      for (const double deviation : variation.deviations)
        given.push(config[mean].in(0) + deviation);
    }
    if (!variation.is_drawn() || !(config.output.phases || config.output.frequencies))
      return nullptr;
    spec.dimensions = layout.ring_axes() + layout.start_axes() + spec.dimensions;
    return &layout.add_instances(writer, spec, false);
  };
  omega_ =
      add(config.network->omega, Parameter::omega, "oscillator_omega", "natural frequency ω_j");
  kappa_ =
      add(config.network->kappa, Parameter::kappa, "oscillator_kappa", "coupling strength κ_j");
}

void OscillatorOutput::record(const PieceResults& part) {
  if (omega_ == nullptr && kappa_ == nullptr) return;
  const CellPlan& plan = part.piece.plan;
  for (std::uint32_t i = 0; i < part.piece.count; ++i) {
    const std::uint64_t sample = part.piece.first_sample + i;
    for (std::uint32_t j = 0; j < largest_size_; ++j) {
      const bool known = part.group != nullptr && j < plan.size;
      if (omega_ != nullptr)
        omega_->push(known ? plan.cell.omega + detuning_of(network_, plan.cell, sample, j) : kNaN);
      if (kappa_ != nullptr) kappa_->push(known ? kappa_of(network_, plan.cell, sample, j) : kNaN);
    }
  }
}

LockingOutput::LockingOutput(ResultLayout& layout, ResultWriter& writer) {
  const auto add = [&](const std::string& name, Storage storage, const std::string& description) {
    return &layout.add_instances(
        writer, {name, storage, layout.ring_axes() + layout.start_axes(), description}, false);
  };
  frequency_ = add("locked_frequency", Storage::float64, "frequency Ω at which it locked");
  spread_ = add("frequency_spread", layout.real(), "range of the frequencies where it stopped");
  order_ = add("order", layout.real(), "order parameter r where it stopped");
}

void LockingOutput::record(const PieceResults& part) {
  for (std::uint32_t i = 0; i < part.piece.count; ++i) {
    if (part.group == nullptr) {
      for (Variable* variable : {frequency_, spread_, order_}) variable->push(kNaN);
      continue;
    }
    const std::size_t index = part.group->first_ring + i;
    frequency_->push(part.results.details[index * kLockingDetails + kLockedFrequency]);
    spread_->push(part.results.details[index * kLockingDetails + kFrequencySpread]);
    order_->push(part.results.outcomes[index].order);
  }
}

WindowOutput::WindowOutput(const SweepConfig& config, const Survey& survey, ResultLayout& layout,
                           ResultWriter& writer, const JobSetting& setting)
    : config_(config),
      layout_(layout),
      largest_size_(survey.largest_size),
      sums_(config.time_count()) {
  const Dimensions& cells = layout.cell_axes();
  const Dimensions instances = cells + layout.start_axes();
  const std::array<std::string, 2> names{"synchrony", "metastability"};
  const std::array<std::string, 2> texts{"mean of r over the window",
                                         "deviation of r over the window"};
  for (std::size_t k = 0; k < names.size(); ++k) {
    means_[k] = &writer.add_variable(
        {"mean_" + names[k], Storage::float64, cells, texts[k] + ", averaged over the samples"});
    if (config.output.instances)
      instances_[k] = &layout.add_instances(writer, {names[k], layout.real(), instances, texts[k]});
  }
  if (config.output.frequencies) {
    frequencies_ = &layout.add_instances(
        writer, {"mean_frequency", Storage::float64, instances + Dimensions{"oscillator"},
                 "mean frequency over the window"});
  }
  if (!config.start.is_sampled()) return;
  writer.add_index("window_digit", names.size() * ExactMean::kDigits);
  exact_sums_ =
      &writer.add_variable({"window_sums", Storage::int64, cells + Dimensions{"window_digit"},
                            "sums behind the window's means, for --extend"});
  if (setting.earlier != nullptr) earlier_sums_.emplace(*setting.earlier, "window_sums");
}

// Empty if there are none.
std::span<const double> WindowOutput::details_of(const PieceResults& part, std::uint32_t rank,
                                                 std::uint32_t offset) const {
  if (part.group == nullptr) return {};
  const std::size_t count = config_.details_per_outcome(part.piece.plan.size);
  return std::span(part.results.details)
      .subspan(count * outcome_index(*part.group, config_.time_count(), rank, offset), count);
}

void WindowOutput::record_instances(const PieceResults& part, std::size_t point) {
  const std::uint64_t first = layout_.first_instance(part.piece, point);
  for (Variable* variable : instances_) variable->seek(first);
  if (frequencies_ != nullptr) frequencies_->seek(first * largest_size_);
  for (std::uint32_t i = 0; i < part.piece.count; ++i) {
    const std::span<const double> details = details_of(part, layout_.time_ranks()[point], i);
    for (std::size_t k = 0; k < instances_.size(); ++k)
      instances_[k]->push(details.empty() || !part.piece.plan.has_score ? kNaN : details[k]);
    if (frequencies_ != nullptr) {
      push_padded(*frequencies_, details.empty() ? details : details.subspan(kMeanFrequencies),
                  largest_size_);
    }
  }
}

void WindowOutput::record(const PieceResults& part) {
  for (std::uint32_t time = 0; time < sums_.size(); ++time) {
    if (config_.output.instances) record_instances(part, time);
    for (std::uint32_t i = 0; part.group != nullptr && i < part.piece.count; ++i) {
      const std::span<const double> details = details_of(part, time, i);
      for (std::size_t k = 0; k < means_.size() && !std::isnan(details[k]); ++k)
        sums_[time][k].add(fixed_point(details[k]));
    }
  }
}

void WindowOutput::finish_cell(const CellPlan& plan, std::uint64_t samples) {
  std::uint64_t digit = plan.index * sums_.size() * means_.size() * ExactMean::kDigits;
  for (std::size_t point = 0; point < sums_.size(); ++point) {
    const bool known = plan.has_score && layout_.time_at(plan, point) > plan.cell.window_from;
    for (std::size_t k = 0; k < means_.size(); ++k, digit += ExactMean::kDigits) {
      ExactMean sum = std::exchange(sums_[layout_.time_ranks()[point]][k], {});
      if (earlier_sums_) sum.add_digits(*earlier_sums_, digit);
      if (exact_sums_ != nullptr) sum.push_digits(*exact_sums_);
      means_[k]->push(known ? sum.over(samples) : kNaN);
    }
  }
}

}  // namespace ringsweep
