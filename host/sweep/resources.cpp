#include "host/sweep/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/sweep/batches.hpp"
#include "host/sweep/pipeline.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/refinement.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

constexpr double kProgramBytes = 35e6;     // code, libraries, and the buffers of file and journal
constexpr double kAllBatchesBytes = 64e6;  // over a device's workers, before their backlog
constexpr double kMaxRingBytes = 8e9;      // keeps indices into one ring's results within 32 bits
constexpr double kRingsForLongWrites = 512;
constexpr double kAuditBytesPerOscillator = 4e3;

[[noreturn]] void refuse_history(const SweepConfig& config, const CellPlan& plan, double needed,
                                 const std::string& limit) {
  const double step = finest(plan.cell).step;
  throw BadInput(fmt::format(
      "model.size and {}: the history of {} oscillators over a delay of {:g} at a step of {:g}{} "
      "needs {}, and {}. Lower either or {}, or use a larger machine",
      config.delay_key(), plan.size, plan.cell.longest_delay, step, at_cell(config, plan.index),
      bytes_text(needed), limit,
      step < plan.cell.step ? "model.omega.cutoff, whose furthest oscillator sets that step"
                            : "model.kappa"));
}

// The measures of a plane need all of one cell's labels at once.
double label_bytes(const SweepConfig& config, double memory_bytes) {
  if (!config.measures.needs_labels()) return 0;
  const double bytes =
      sizeof(std::int32_t) * static_cast<double>(config.start.samples) * config.time_count();
  if (kProgramBytes + bytes < 0.9 * memory_bytes) return bytes;
  throw BadInput(
      fmt::format("start.a and start.b: [measures] holds a whole plane in {}, and this machine "
                  "allows {}. Lower "
                  "their count, or that of solver.time",
                  bytes_text(bytes), bytes_text(memory_bytes)));
}

// What is held throughout: the inputs, and a recognition's contests.
double held_bytes(const SweepConfig& config, double memory_bytes) {
  if (!config.recognition) {
    return sizeof(double) * static_cast<double>(config.start.given.values.size() +
                                                config.pattern.rows.values.size()) +
           label_bytes(config, memory_bytes);
  }
  constexpr double kContestBytes = 450;  // with its twin in the journal's sieve
  constexpr double kKeptScoreBytes = 48;
  const bool pairs = config.recognition->protocol == Protocol::pairs;
  double bytes = static_cast<double>(config.start.samples) * config.observation_count() *
                 (kContestBytes +
                  (pairs ? kKeptScoreBytes * static_cast<double>(config.template_count()) : 0));
  for (const auto& entry : config.recognition->features) {
    bytes += sizeof(double) * static_cast<double>(entry.second.templates.values.size() +
                                                  entry.second.queries.values.size());
  }
  if (kProgramBytes + bytes < 0.9 * memory_bytes) return bytes;
  throw BadInput(
      fmt::format("data.queries and solver.time: the features and the decisions in progress need "
                  "{}, and this machine allows {}. "
                  "Give fewer queries{} or times",
                  bytes_text(bytes), bytes_text(memory_bytes), pairs ? ", templates" : ""));
}

// For the deepest history, and for the largest ring in case that is another cell.
ScratchNeed scratch_of(const SweepConfig& config, const Backend& backend, const Survey& survey,
                       std::uint32_t size, const Cell& cell, Precision precision) {
  const auto need = [&](std::uint32_t own_size, std::int32_t slots) {
    if (!config.network) return backend.scratch_need(own_size, slots, precision);
    ScratchNeed kernel = backend.network_need(
        {own_size, survey.most_edges, slots, config.output.crossings}, precision);
    if (!config.network->given)
      kernel.host_bytes += static_cast<double>(sizeof(Edge) * survey.most_edges);
    return kernel;
  };
  const ScratchNeed deepest = need(size, slots_of(config, cell));
  if (size == survey.largest_size) return deepest;
  const ScratchNeed largest = need(survey.largest_size, 2);
  return {deepest.host_bytes + largest.host_bytes, deepest.device_bytes + largest.device_bytes};
}

}  // namespace

Resources plan_resources(const SweepConfig& config, const Survey& survey, const Backends& backends,
                         unsigned threads, double memory_bytes) {
  constexpr double kBacklog = Pipeline<Batch, Batch>::kBacklog;
  Resources resources;
  resources.threads = threads;
  resources.limits = backends.sweep().batch_limits();
  const double fixed = kProgramBytes + held_bytes(config, memory_bytes);
  const double room = memory_bytes - fixed;

  const double ring_bytes =
      host_bytes_per_ring(config, empty_work(config, 0), survey.largest_size, true) +
      sizeof(double) * survey.most_crossings * survey.largest_size;
  const double ring_room =
      std::min({kMaxRingBytes, room / (2 * kBacklog),
                resources.limits.device_bytes > 0 ? resources.limits.device_bytes : room});
  if (config.output.instances && ring_bytes > std::max(ring_room, resources.limits.host_bytes)) {
    throw BadInput(
        fmt::format("output.{}: the results of one ring take {}, and the limit here is {}. Lower "
                    "solver.time, its "
                    "count or model.size",
                    config.output.crossings                         ? "crossings"
                    : config.output.phases || !config.output.window ? "phases"
                                                                    : "frequencies",
                    bytes_text(ring_bytes), bytes_text(ring_room)));
  }

  const ScratchNeed scratch = scratch_of(config, backends.sweep(), survey, survey.deepest.size,
                                         survey.deepest.cell, config.precision);
  if (scratch.device_bytes > backends.sweep().device_scratch_bytes()) {
    refuse_history(config, survey.deepest, scratch.device_bytes,
                   fmt::format("the GPU has {} for it (--backend cpu does not use the GPU)",
                               bytes_text(backends.sweep().device_scratch_bytes())));
  }

  const double cell_bytes = bytes_per_cell(config, survey.largest_size);
  const unsigned each = backends.sweep().worker_count(threads);
  const auto wanted = static_cast<unsigned>(each * backends.devices.size());
  // Large rings and results still come many at a time: that fills the vectors, and makes the
  // pieces of the file long.
  resources.limits.host_bytes =
      std::min(resources.limits.host_bytes + kRingsForLongWrites * ring_bytes +
                   cell_bytes * resources.limits.ring_multiple,
               std::max(kAllBatchesBytes / each, 2 * cell_bytes));
  const double per_worker =
      scratch.host_bytes + kBacklog * (resources.limits.host_bytes + ring_bytes);
  const double per_auditor = scratch_of(config, backends.audit, survey, survey.deepest_audited.size,
                                        audited_cell(survey.deepest_audited), Precision::float64)
                                 .host_bytes +
                             kAuditBytesPerOscillator * survey.largest_size;
  if (const double least = std::max(per_worker, scratch.host_bytes + per_auditor); least > room) {
    refuse_history(config, survey.deepest_audited, fixed + least,
                   fmt::format("this machine allows {}", bytes_text(memory_bytes)));
  }

  const auto fitting = [](unsigned most, double bytes, double each) {
    return static_cast<unsigned>(std::min<double>(most, std::floor(bytes / each)));
  };
  resources.workers = fitting(wanted, room, per_worker);
  resources.audit_workers = fitting(threads, room - scratch.host_bytes, per_auditor);
  resources.host_bytes =
      fixed + std::max(resources.workers * per_worker,
                       scratch.host_bytes + resources.audit_workers * per_auditor);
  resources.device_bytes = scratch.device_bytes;

  // Only instances with equal steps share a vector, and a Lorentzian's shortest steps are rare.
  constexpr double kLongerWithTail = 64;
  const bool has_tail = config.network && config.network->omega.law == Law::lorentzian;
  if (has_tail && resources.limits.device_bytes == 0)
    resources.limits.oscillator_steps *= kLongerWithTail;

  // Several batches for each worker, so that even a short sweep keeps them all busy.
  if (resources.workers > 1) {
    resources.limits.oscillator_steps =
        std::min(resources.limits.oscillator_steps,
                 survey.cost / ((has_tail ? 1.0 : 4.0) * resources.workers));
  }
  return resources;
}

}  // namespace ringsweep
