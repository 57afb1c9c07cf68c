#include "host/journal/batch_codec.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ringsweep/numerics/start.hpp"

namespace ringsweep {
namespace {

// The real fields of Outcome that the job reads.
std::vector<double Outcome::*> real_fields(const SweepConfig& config) {
  if (config.task == Task::settle && config.network) return {&Outcome::event_time, &Outcome::order};
  if (config.task == Task::settle) return {&Outcome::event_time};
  if (!config.output.passage) return {&Outcome::order, &Outcome::mismatch};
  return {&Outcome::order, &Outcome::mismatch, &Outcome::event_time};
}

// A recognition keeps the scores that its sieve has left, and the slips. Each follows its
// distance from the one before, with the slip as the lowest bit; distance 0 ends them.
template <class Real>
void pack_scores(const SweepConfig& config, const FinishedBatch& finished, Packer& packer) {
  std::uint64_t distance = 0;
  finished.for_each_piece([&](const PieceResults& part) {
    if (part.group == nullptr) return;
    const std::uint32_t times = config.observation_count();
    for (const Outcome& outcome : std::span(part.results.outcomes)
                                      .subspan(outcome_index(*part.group, times, 0, 0),
                                               std::size_t{times} * part.piece.count)) {
      ++distance;
      const bool slipped = has_slipped(part.piece.plan, outcome);
      if (!slipped && outcome.mismatch == INFINITY) continue;
      packer.put_count(2 * std::exchange(distance, 0) + (slipped ? 1 : 0));
      packer.put(static_cast<Real>(outcome.mismatch));
    }
  });
  packer.put_count(0);
}

template <class Real>
void unpack_scores(Unpacker& unpacker, std::vector<Outcome>& outcomes) {
  for (Outcome& outcome : outcomes) outcome.mismatch = INFINITY;
  std::uint64_t place = 0;
  for (std::uint64_t entry = unpacker.get_count(); entry != 0; entry = unpacker.get_count()) {
    place += entry / 2;
    if (place - 1 >= outcomes.size()) Unpacker::refuse();
    Outcome& outcome = outcomes[place - 1];
    outcome.slipped = static_cast<std::int32_t>(entry % 2);
    outcome.mismatch = unpacker.get<Real>();
  }
}

template <class Real>
void pack_results(const SweepConfig& config, const FinishedBatch& finished, Packer& packer) {
  const Results& results = finished.results;
  packer.put_count(results.outcomes.size());
  if (config.recognition) return pack_scores<Real>(config, finished, packer);

  packer.put_column<std::int32_t>(results.outcomes, [](auto& outcome) { return outcome.winding; });
  for (const auto field : real_fields(config))
    packer.put_column<Real>(results.outcomes, [&](auto& outcome) { return outcome.*field; });
  packer.put_count(results.phases.size());
  packer.put_column<Real>(results.phases, [](double phase) { return phase; });
  packer.put_list(results.crossings);
  packer.put_list(results.tallies);
  packer.put_list(results.sums);
  if (config.network || config.output.window) packer.put_list(results.details);
}

template <class Real>
void unpack_results(const SweepConfig& config, Unpacker& unpacker, FinishedBatch& finished) {
  Results& results = finished.results;
  const std::uint64_t most = range_of(config, finished.batch).size() * config.observation_count();
  results.outcomes.resize(unpacker.get_count(most));
  if (config.recognition) return unpack_scores<Real>(unpacker, results.outcomes);

  for (Outcome& outcome : results.outcomes) outcome.winding = unpacker.get<std::int32_t>();
  for (const auto field : real_fields(config)) {
    for (Outcome& outcome : results.outcomes) outcome.*field = unpacker.get<Real>();
  }
  results.phases.resize(unpacker.get_count(unpacker.size()));
  for (double& phase : results.phases) phase = unpacker.get<Real>();
  unpacker.get_list(results.crossings);
  unpacker.get_list(results.tallies);
  unpacker.get_list(results.sums);
  if (config.network || config.output.window) unpacker.get_list(results.details);
}

void pack_findings(const std::vector<Finding>& findings, Packer& packer) {
  packer.put_count(findings.size());
  for (const Finding& finding : findings) {
    packer.put_count(finding.rings);
    packer.put_list(finding.bytes);
  }
}

void unpack_findings(Unpacker& unpacker, std::vector<Finding>& findings) {
  findings.resize(unpacker.get_count(unpacker.size()));
  for (Finding& finding : findings) {
    finding.rings = unpacker.get_count();
    unpacker.get_list(finding.bytes);
  }
}

// Per query and time, a thinned recognition keeps the leaders so far among its templates.
double share_of_scores_kept(const SweepConfig& config) {
  if (config.output.instances || config.recognition->protocol == Protocol::pairs) return 1;
  const auto templates = static_cast<double>(config.template_count());
  return std::min(2 * (1 + std::log(templates)) / templates, 1.0);
}

}  // namespace

void pack_batch(const SweepConfig& config, const FinishedBatch& finished, Packer& packer) {
  packer.put(range_of(config, finished.batch));
  if (config.study != Study::none) return pack_findings(finished.findings, packer);
  if (config.precision == Precision::float32) return pack_results<float>(config, finished, packer);
  pack_results<double>(config, finished, packer);
}

FinishedBatch unpack_batch(const SweepConfig& config, CellPlanner& planner, Unpacker& unpacker) {
  Batch batch;
  auto rest = unpacker.get<Range>();
  if (rest.first >= rest.end || rest.end > config.instance_count()) Unpacker::refuse();
  while (rest.size() > 0) batch.push_back(take_piece(config, planner, rest));
  FinishedBatch finished = with_groups(std::move(batch));
  if (config.study != Study::none) {
    unpack_findings(unpacker, finished.findings);
  } else if (config.precision == Precision::float32) {
    unpack_results<float>(config, unpacker, finished);
  } else {
    unpack_results<double>(config, unpacker, finished);
  }
  return finished;
}

double packed_bytes(const SweepConfig& config, const Survey& survey, const BatchLimits& limits) {
  const double real = config.precision == Precision::float32 ? sizeof(float) : sizeof(double);
  const auto cells = static_cast<double>(survey.valid_cells());
  const double rings = cells * static_cast<double>(config.new_samples());
  if (config.study != Study::none) return rings * (4 + finding_bytes(config, survey.largest_size));
  const double times = config.observation_count();
  if (config.recognition) return rings * times * share_of_scores_kept(config) * (real + 1);

  const double size = survey.largest_size;
  const double pieces = std::min(rings, cells + survey.cost / limits.oscillator_steps);
  double outcome =
      static_cast<double>(sizeof(double)) * config.details_per_outcome(survey.largest_size);
  if (config.output.instances || config.measures.needs_labels())
    outcome += 4 + real * static_cast<double>(real_fields(config).size());
  if (config.task == Task::settle) {
    const double tallies = std::min(rings, pieces * times * 2 * std::sqrt(size));
    return tallies * sizeof(Tally) + rings * outcome;
  }
  return pieces * times * sizeof(ScoreSums) +
         rings * (times * (outcome + (config.output.phases ? size * real : 0)) +
                  survey.most_crossings * size * sizeof(double));
}

}  // namespace ringsweep
