#include "host/sweep/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "host/sweep/pipeline.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/start.hpp"
#include "ringsweep/numerics/time_grid.hpp"

namespace ringsweep {
namespace {

constexpr std::uint64_t kMostAudited = 256;
constexpr std::size_t kRingsPerTask = 16;
constexpr std::size_t kMostEarlierTimes = 3;
constexpr double kNudgeRadians = 1e-3;
constexpr float kSteadyShare = 0.1F;  // of a nudge, in a push that is repeated with the same signs
constexpr std::uint32_t kNudgesAtOnce = 4;
constexpr std::uint32_t kMostStartNudges = 32;
constexpr std::int32_t kFirstLateNudge = 16;  // in fine steps: about 1/κ

std::string ring_name(const SweepConfig& config, std::uint64_t cell, std::uint64_t sample) {
  if (!config.recognition) return fmt::format("sample {}{}", sample, at_cell(config, cell));
  return fmt::format("the query {} on the template {}{}", config.recognition->sample(sample).name,
                     config.recognition->templates.items[config.pattern.place.index_in(cell)].name,
                     at_cell(config, cell));
}

std::vector<Trace> traces_of(const Work& work, const Results& results) {
  const std::size_t times = work.outcomes_per_ring();
  const std::size_t phases = results.phases.size() / work.groups.size();
  std::vector<Trace> traces;
  for (std::size_t ring = 0; ring < work.groups.size(); ++ring) {
    const Outcome* outcomes = results.outcomes.data() + ring * times;
    const double* first = results.phases.data() + ring * phases;
    Trace& trace = traces.emplace_back();
    trace.outcomes = {outcomes, outcomes + times};
    trace.phases = {first, first + phases};
    const double* details = results.details.data() + ring * times * work.details_per_outcome;
    if (work.task == Task::evolve) {
      trace.window = {details, details + times * work.details_per_outcome};
      trace.times = {work.earlier_times.begin(), work.earlier_times.end()};
      trace.times.push_back(work.groups[ring].cell.end_time);
    } else if (work.graph) {
      trace.frequency = details[kLockedFrequency];
    }
  }
  return traces;
}

// Noise puts a corner into every step. A delay off the grid carries it into the middle of another,
// which then errs at random by a small part of the noise itself.
Nudge rough_push(const CellPlan& plan, std::uint32_t pattern) {
  const Cell& cell = plan.cell;
  const double kick = cell.network.noise * std::sqrt(cell.step);
  return {pattern, static_cast<float>(kick * std::min(cell.network.reach * cell.step, 0.1) / 8),
          steps_to_reach(cell.step, plan.audit_step)};
}

struct Verdict {
  Outcome outcome;
  Discrepancy error;
};

// The sweep's back end, shared by the auditors: its runs are the short ones.
struct Subject {
  const Backend& backend;
  std::unique_ptr<Worker> worker;
  std::mutex mutex;
};

class Auditor {
 public:
  Auditor(const SweepConfig& config, Subject& subject, const Backend& fine)
      : config_(config), planner_(config), subject_(subject), fine_(fine.make_worker()) {
    // A few of the times stand for all: asking for more would not change the integration.
    const std::size_t earlier = config.task == Task::evolve ? config.earlier_times.size() : 0;
    const std::size_t chosen = std::min(earlier, kMostEarlierTimes);
    for (std::size_t i = 0; i < chosen; ++i) {
      times_.push_back(config.earlier_times[i * earlier / chosen]);
    }
  }

  std::vector<Verdict> audit(const Batch& rings, bool compares) {
    std::vector<Trace> coarse;
    {
      const Work work = work_for(rings);
      const std::scoped_lock lock(subject_.mutex);
      coarse = traces_of(work, subject_.worker->run(work));
    }
    std::vector<Verdict> verdicts;
    if (!compares) {
      for (const Trace& trace : coarse) verdicts.push_back({trace.outcomes.back(), {}});
      return verdicts;
    }
    const std::vector<Trace> fine = run_fine(rings, {});
    for (std::size_t i = 0; i < rings.size(); ++i) {
      const Discrepancy error = discrepancy(config_, rings[i].plan.cell, coarse[i], fine[i]);
      if (error.differs() && !is_sensitive(rings[i], fine[i], error)) fail(rings[i], error);
      verdicts.push_back({coarse[i].outcomes.back(), error});
    }
    return verdicts;
  }

 private:
  Work work_for(const Batch& rings) {
    Work work = empty_work(config_, 0);
    work.earlier_times = times_;
    work.keep_outcomes = true;
    work.keep_phases = config_.task == Task::evolve;
    add_groups(config_, planner_, rings, work);
    return work;
  }

  // The rings take consecutive patterns of nudge.
  std::vector<Trace> run_fine(const Batch& rings, const Nudge& first) {
    Work work = work_for(rings);
    work.precision = Precision::float64;
    for (std::uint32_t i = 0; i < rings.size(); ++i) {
      work.groups[i].cell = audited_cell(rings[i].plan);
      work.groups[i].nudge = {first.pattern + i, first.radians, first.step, first.steady};
    }
    return traces_of(work, fine_->run(work));
  }

  bool is_sensitive(const Piece& ring, const Trace& fine, const Discrepancy& error) {
    // Past half a radian a ring has gone another way, and by how much is chance.
    constexpr double kAnotherWay = 0.5;
    // W at a fixed time jumps as a θ passes π. Where the phases agree, that is no fault if a change
    // within their tolerance does the same.
    const bool caught_slipping =
        config_.task == Task::evolve && !error.phases_differ() && !error.window_differs();
    const auto radians = static_cast<float>(caught_slipping ? kAuditTolerance : kNudgeRadians);

    const auto explains = [&](const Nudge& first) {
      const std::vector<Trace> nudged = run_fine(Batch(kNudgesAtOnce, ring), first);
      return std::any_of(nudged.begin(), nudged.end(), [&](const Trace& trace) {
        const Discrepancy change = discrepancy(config_, ring.plan.cell, trace, fine);
        if (error.phases_differ()) return change.radians >= std::min(error.radians, kAnotherWay);
        if (error.statistic > kAuditTolerance) return change.statistic >= error.statistic;
        if (error.window_differs()) return change.gained >= std::min(error.gained, kAnotherWay);
        return change.other_winding;
      });
    };

    // The first four clear nearly every honest difference, but random signs can miss the one
    // direction in which a ring is sensitive.
    std::uint32_t pattern = 0;
    for (; pattern < kMostStartNudges; pattern += kNudgesAtOnce) {
      if (explains({pattern, radians})) return true;
      if (!config_.network) continue;
      // Noise or drift can bring a network near an unstable state at any moment. So it is also
      // pushed throughout, once in its own time scale.
      const std::int32_t period = std::max(
          kFirstLateNudge, steps_to_reach(1 / ring.plan.cell.network.reach, ring.plan.audit_step));
      if (explains({kMostStartNudges + pattern, radians, period})) return true;
      // Where phases are not locked, the least error of a frequency adds up in proportion to the
      // time, and so outgrows pushes of random sign.
      if (explains({pattern, kSteadyShare * radians, period, true})) return true;
      if (const Nudge rough = rough_push(ring.plan, pattern); rough.radians > 0 && explains(rough))
        return true;
    }
    if (config_.network) return false;
    // A ring can also forget its start, and only later hover near an unstable state.
    const Outcome& last = fine.outcomes.back();
    const bool settled = config_.task == Task::settle && last.winding != kNoWinding;
    const std::int32_t steps =
        steps_to_reach(settled ? last.event_time : ring.plan.cell.end_time, ring.plan.audit_step);
    for (std::int32_t step = kFirstLateNudge; step < steps;
         step += step / 2, pattern += kNudgesAtOnce) {
      if (explains({pattern, radians, step})) return true;
    }
    return false;
  }

  [[noreturn]] void fail(const Piece& ring, const Discrepancy& error) const {
    const CellPlan& plan = ring.plan;
    throw RunFailure(fmt::format(
        "the audit failed, and nothing was written: {} differs {} between step {:g} and double "
        "precision at step {:g}, and nudging it does not explain that. Set solver.step to "
        "{:g} or less{}{}",
        ring_name(config_, plan.index, ring.first_sample),
        error.phases_differ() ? fmt::format("by {:.2g} rad", error.radians)
        : error.window_differs()
            ? fmt::format("by {:.2g} over its window", std::max(error.statistic, error.gained))
        : config_.network ? "in its label"
                          : "in its winding number",
        plan.cell.step, plan.audit_step, std::min(plan.cell.step / 2, 4 * plan.audit_step),
        config_.precision == Precision::float32 && plan.cell.step <= 4 * plan.audit_step
            ? ", or solver.precision = \"double\""
            : "",
        subject_.backend.name() == "cpu" ? "" : ". If --backend cpu passes, the GPU is at fault"));
  }

  const SweepConfig& config_;
  CellPlanner planner_;
  Subject& subject_;
  std::unique_ptr<Worker> fine_;
  std::vector<double> times_;
};

bool comes_before(const AuditedRing& ring, const std::pair<std::uint64_t, std::uint64_t>& place) {
  return std::pair(ring.cell, ring.sample) < place;
}

// The screen makes a large ring thousands of times cheaper than its audit. So a sweep of those that
// is too short to pay for all gets as many as a tenth of its cost buys, and at least as many
// oscillators as 256 rings of 256.
std::uint64_t affordable_rings(const Survey& survey, std::uint64_t total) {
  constexpr double kFewestOscillators = 256 * 256;
  if (survey.cost >= survey.whole_cost) return kMostAudited;
  const double each = kAuditCostInRings * survey.whole_cost / static_cast<double>(total);
  const double rings = std::max(
      {0.1 * survey.cost / each, kFewestOscillators / survey.largest_size, double{kRingsPerTask}});
  return static_cast<std::uint64_t>(std::min(rings, double{kMostAudited}));
}

}  // namespace

std::vector<AuditedRing> choose_audited_rings(const SweepConfig& config, const Survey& survey) {
  const std::uint64_t samples = config.rings_per_cell();
  const std::uint64_t total = survey.valid_cells() * samples;
  const std::uint64_t count = std::min((total + 99) / 100, affordable_rings(survey, total));

  // One from each of equal stretches, at a random place so that no row of a grid is favoured.
  CellPlanner planner(config);
  std::vector<AuditedRing> rings;
  std::uint64_t cell = 0;
  std::uint64_t valid_before = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t first = total * i / count;
    const Draw bits = draw(0, Stream::audit_choice, i, 0);
    const std::uint64_t chosen =
        first + (std::uint64_t{bits.w0} << 32U | bits.w1) % (total * (i + 1) / count - first);
    if (survey.valid_cells() == config.cell_count) cell = valid_before = chosen / samples;
    for (;; ++cell) {
      if (!planner.plan(cell).valid()) continue;
      if (valid_before == chosen / samples) break;
      ++valid_before;
    }
    rings.push_back({cell, chosen % samples, {}});
  }
  return rings;
}

namespace {

AuditReport run_rings(const SweepConfig& config, const Survey& survey, Subject& subject,
                      const Backend& fine, unsigned threads, bool compares,
                      std::vector<Discrepancy>* each_ring = nullptr) {
  AuditReport report{choose_audited_rings(config, survey)};
  CellPlanner planner(config);
  std::size_t issued = 0;
  std::vector<double> errors;

  Pipeline<Batch, std::vector<Verdict>> pipeline;
  pipeline.next = [&]() -> std::optional<Batch> {
    Batch batch;
    for (; issued < report.rings.size() && batch.size() < kRingsPerTask; ++issued) {
      const Piece ring{planner.plan(report.rings[issued].cell), report.rings[issued].sample, 1};
      if (!batch.empty() && !ring.plan.has_graph_of(batch.front().plan)) break;
      batch.push_back(ring);
    }
    return batch.empty() ? std::nullopt : std::optional(batch);
  };
  pipeline.make_processor = [&] {
    return [auditor = std::make_shared<Auditor>(config, subject, fine), compares](Batch&& batch) {
      return auditor->audit(batch, compares);
    };
  };
  pipeline.consume = [&](std::vector<Verdict>&& verdicts) {
    for (const Verdict& verdict : verdicts) {
      report.rings[errors.size()].outcome = verdict.outcome;
      report.sensitive += verdict.error.differs() ? 1 : 0;
      errors.push_back(verdict.error.radians);
      if (each_ring != nullptr) each_ring->push_back(verdict.error);
    }
  };
  pipeline.run(std::min(threads, static_cast<unsigned>(report.rings.size() / kRingsPerTask + 1)));

  std::sort(errors.begin(), errors.end());
  report.median_error = errors[errors.size() / 2];
  return report;
}

}  // namespace

AuditReport run_audit(const SweepConfig& config, const Survey& survey, const Backend& subject,
                      const Backend& fine, unsigned threads, std::span<const AuditReport> known,
                      std::vector<Discrepancy>* each_ring) {
  Subject shared{subject, subject.make_worker(), {}};
  if (!known.empty()) {
    const AuditReport own = run_rings(config, survey, shared, fine, 1, false);
    for (const AuditReport& report : known) {
      if (report.rings == own.rings) return report;
    }
  }
  return run_rings(config, survey, shared, fine, threads, true, each_ring);
}

std::vector<AuditedRing> watch_audited_rings(const AuditReport& report, const Batch& batch,
                                             Work& work) {
  std::vector<AuditedRing> watched;
  auto ring = report.rings.begin();
  auto group = work.groups.begin();
  const std::uint32_t times = work.outcomes_per_ring();
  for (const Piece& piece : batch) {
    if (!piece.plan.valid()) continue;
    // An extension leaves out the first samples of every cell.
    ring = std::lower_bound(ring, report.rings.end(),
                            std::pair(piece.plan.index, piece.first_sample), comes_before);
    const std::pair end(piece.plan.index, piece.first_sample + piece.count);
    for (; ring != report.rings.end() && comes_before(*ring, end); ++ring) {
      const auto offset = static_cast<std::uint32_t>(ring->sample - piece.first_sample);
      work.watched.push_back(outcome_index(*group, times, times - 1, offset));
      watched.push_back(*ring);
    }
    ++group;
  }
  return watched;
}

void check_watched_rings(const SweepConfig& config, std::span<const AuditedRing> rings,
                         const Results& results) {
  for (std::size_t i = 0; i < rings.size(); ++i) {
    if (results.watched[i] == rings[i].outcome) continue;
    throw FaultyHardware(fmt::format(
        "the audit failed, and nothing was written: {} gave two different results from the same "
        "input, which points to faulty hardware. Run on another device or with another --backend",
        ring_name(config, rings[i].cell, rings[i].sample)));
  }
}

}  // namespace ringsweep
