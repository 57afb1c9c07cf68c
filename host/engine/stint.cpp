#include "host/engine/stint.hpp"

#include "host/journal/batch_codec.hpp"

namespace ringsweep {

Stint::Stint(const RunOptions& options, const Setup& setup, std::vector<AuditReport> audits,
             Deadline& deadline, bool writes_result)
    : sweep_(setup.engine->sweep()),
      audits_(std::move(audits)),
      deadline_(deadline),
      sieve_(options.journal ? setup.job->make_sieve() : nullptr),
      provenance_{input_hashes(setup.config)} {
  const SweepConfig& config = setup.config;
  for (std::size_t d = 0; d < audits_.size(); ++d) {
    const Backend& device = *sweep_.backends.devices[d];
    provenance_.add({"", device.name(), device.device(), {audits_[d]}});
  }
  if (options.journal) {
    journal_.emplace(
        new_journal_path(options.output, setup.key(), options.shard.value_or(Shard())),
        pack_header({setup.identity, config.resolved_toml, config.instance_count(), provenance_}),
        deadline.start(), options.sync_seconds, options.stop);
  }
  if (writes_result)
    assembly_.emplace(config, sweep_.survey, setup.request, options.output, false,
                      sweep_.resources.threads);
}

Stint::~Stint() {
  assembly_.reset();  // which may make the room that the journal needs
  try {
    if (journal_) journal_->sync();
  } catch (const std::exception&) {
    // The failure that is already on its way has the cause.
  }
}

bool Stint::work(Supply& supply) {
  const std::uint64_t batch = instances_for_all_workers(sweep_);
  BatchCutter cutter(sweep_.config, sweep_.empty_work(), sweep_.resources.limits,
                     [&] { return supply.take(batch); });
  bool stopped = false;
  const auto next = [&]() -> std::optional<Batch> {
    std::optional<Batch> rings = stopped ? std::nullopt : cutter.next();
    stopped = stopped || (rings && deadline_.has_come());
    deadline_.note_progress();
    return stopped ? std::nullopt : std::move(rings);
  };
  try {
    integrate(
        sweep_, audits_, next, [&](FinishedBatch& finished) { consume(finished, supply); },
        deadline_.stop_flag());
  } catch (const StudyInterrupted&) {
    stopped = true;
  } catch (const FaultyHardware&) {
    if (journal_) journal_->abandon();
    journal_.reset();
    throw;
  }
  if (journal_ && (stopped || !assembly_)) journal_->sync();
  return !stopped;
}

void Stint::consume(FinishedBatch& finished, Supply& supply) {
  if (assembly_) assembly_->record(finished);
  if (sieve_) sieve_(finished);
  if (journal_) {
    journal_->add(range_of(sweep_.config, finished.batch),
                  [&](Packer& packer) { pack_batch(sweep_.config, finished, packer); });
  }
  const Effort effort = effort_of(sweep_.config, finished.batch);
  supply.report(effort.rings, effort.cost);
}

bool Stint::publish() {
  provenance_.seconds = deadline_.seconds();
  const bool published = assembly_->publish(provenance_);
  if (journal_ && !published) journal_->sync();
  journal_.reset();
  return published;
}

}  // namespace ringsweep
