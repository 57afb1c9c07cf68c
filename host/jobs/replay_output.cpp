#include "host/jobs/replay_output.hpp"

#include "host/config/axes.hpp"
#include "host/jobs/network_output.hpp"
#include "host/sweep/provenance.hpp"
#include "ringsweep/numerics/network_terms.hpp"

namespace ringsweep {
namespace {

void write_start(const SweepConfig& config, const Course& course, ResultWriter& writer) {
  const auto over_sites = [&](const std::string& name, const std::string& description) {
    return &writer.add_variable({name, Storage::float64, {"oscillator"}, description});
  };
  Variable* phase = over_sites("start_phase", "phase φ at t = 0, within ±π");
  Variable* stored = over_sites("stored_pattern", "pattern p stored in the delays");
  StoredPattern pattern;
  pattern.load(config, course.plan.index);
  const WorkView work = course.work.view();
  const Group& group = course.work.groups.front();
  for (std::uint32_t j = 0; j < work.size; ++j) {
    phase->push(kTwoPi * start_phase(work, group, 0, j, start_draw(work, group, 0, j)));
    stored->push(pattern.values()[j]);
  }
  if (!config.network) {
    Variable* delay = over_sites("delay", "delay τ_j of this ring");
    for (std::uint32_t j = 0; j < work.size; ++j) delay->push(ring_delay(work, group, 0, j));
  } else {
    Variable* omega = over_sites("oscillator_omega", "natural frequency ω_j");
    Variable* kappa = over_sites("oscillator_kappa", "coupling strength κ_j");
    for (std::uint32_t j = 0; j < work.size; ++j) {
      omega->push(group.cell.omega +
                  detuning_of(course.work.network, group.cell, group.first_sample, j));
      kappa->push(kappa_of(course.work.network, group.cell, group.first_sample, j));
    }
  }
  if (work.start != StartKind::history) return;

  Axis past{"past", "time before the release", std::vector<double>(work.history_length)};
  for (std::uint32_t k = 0; k < work.history_length; ++k)
    past.values[k] = (k + 1.0 - work.history_length) * work.history_spacing;
  add_axis(writer, past);
  Variable& history = writer.add_variable(
      {"history", Storage::float64, {"past", "oscillator"}, "phase before the release"});
  for (const double value : course.work.given) history.push(value);
}

void write_numbers(const SweepConfig& config, const Course& course, ResultWriter& writer) {
  const auto add = [&](const std::string& name, double value, const std::string& description,
                       Storage storage = Storage::float64) {
    writer.add_variable({name, storage, {}, description}).push(value);
  };
  const CellPlan& plan = course.plan;
  add("valid", 1, "whether the cell could be run", Storage::boolean);
  add("omega", plan.cell.omega, "natural frequency ω");
  add("kappa", plan.cell.kappa, "coupling strength κ");
  add("tau", plan.tau, "mean delay τ");
  add("step_used", plan.cell.step, "step of the integration");
  if (course.work.start != StartKind::history)
    add("start_frequency", plan.cell.history_frequency, "frequency of the history");
  if (plan.reference) {
    add("reference_branch", plan.reference->branch, "branch l of the reference state",
        Storage::int32);
    if (!config.has_packed_labels())
      add("reference_winding", plan.reference->label, "W of the reference state", Storage::int32);
    add("reference_frequency", plan.reference->frequency, "Ω of the reference state");
  }
  if (!course.settled) return;
  const std::int32_t winding = course.settled->winding;
  add(config.has_packed_labels() ? "settled_label" : "settled_winding", winding,
      config.has_packed_labels() ? "label of the attractor" : "W of the attractor", Storage::int32);
  add("settle_time", winding == kNoWinding ? kNaN : course.settled->event_time, "time of settling");
}

}  // namespace

void write_course(const SweepConfig& config, const Course& course, ResultWriter& writer) {
  writer.add_axis("time", Storage::float64, course.times, "time t");
  add_oscillator_axis(config, course.plan.size, writer);
  write_numbers(config, course, writer);
  write_start(config, course, writer);

  const Storage real = CellLayout(config).real();
  Variable& order = writer.add_variable({"order", real, {"time"}, "order parameter r"});
  Variable& mismatch = writer.add_variable({"mismatch", real, {"time"}, "mismatch"});
  // A ring's W is described as that of `basins`, without "at T".
  const std::optional<VariableSpec> label =
      label_spec(config, config.has_packed_labels() ? Task::evolve : Task::settle, {"time"});
  Variable* winding = label ? &writer.add_variable(*label) : nullptr;
  for (const Outcome& outcome : course.results.outcomes) {
    order.push(course.plan.has_score ? outcome.order : kNaN);
    mismatch.push(course.plan.has_score ? outcome.mismatch : kNaN);
    if (winding != nullptr) winding->push(outcome.winding);
  }
  Variable& phase =
      writer.add_variable({"phase", real, {"time", "oscillator"}, "phase, in [0, 2π)"});
  for (const double value : course.results.phases) phase.push(value);

  write_origin(config, "replay", writer);
  writer.set_text("sweep_job", config.job);
  for (const char* name : {"samples", "rings", "cells"}) writer.set_integer(name, 1);
}

}  // namespace ringsweep
