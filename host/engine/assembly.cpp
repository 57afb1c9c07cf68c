#include "host/engine/assembly.hpp"

#include <fmt/format.h>

#include "host/config/identity.hpp"
#include "host/engine/destination.hpp"
#include "host/jobs/jobs.hpp"
#include "host/journal/batch_codec.hpp"
#include "host/sweep/progress.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {

Assembly::Assembly(const SweepConfig& config, const Survey& survey, const OutputRequest& request,
                   const std::filesystem::path& extended, bool partial, unsigned threads)
    : config_(config),
      survey_(survey),
      partial_(partial),
      output_(request),
      writer_(output_.private_path()),
      job_(make_job(config, survey)),
      rings_(survey.valid_cells() * config.start.first_sample) {
  if (config.start.first_sample > 0) {
    const std::optional<ExistingResult> existing = existing_result(extended);
    if (!existing || existing->partial || existing->samples != config.start.first_sample ||
        !differ_only_in_samples(identity_of(config), existing->identity)) {
      throw RunFailure(
          fmt::format("{} is no longer the result of {} samples that was being "
                      "extended. Put that one back",
                      extended.string(), count_text(config.start.first_sample)));
    }
    earlier_.emplace(extended);
  }
  job_->begin(writer_, {output_.private_path().string() + "-counts", threads, partial,
                        earlier_ ? &*earlier_ : nullptr});
}

void Assembly::record(const FinishedBatch& finished) {
  finished.for_each_piece([&](const PieceResults& part) {
    job_->record(part);
    if (part.group != nullptr && config_.study == Study::none) rings_ += part.piece.count;
    for (const Finding& finding : part.findings) rings_ += finding.rings;
  });
}

void Assembly::skip(Range range, CellPlanner& planner) {
  if (range.size() > 0 && !partial_) throw RunFailure("the journals lack some instances");
  const Results none;
  while (range.size() > 0) job_->record({take_piece(config_, planner, range), nullptr, 0, none});
}

Assembly::Replay Assembly::replay(const JournalScan& scan, const std::atomic<bool>* stop,
                                  std::FILE* log) {
  const std::uint64_t instances = size_of(scan.covered());
  const std::size_t journals = scan.journals().size();
  say(log, "Assembling {} journal{}\n", count_text(journals), journals == 1 ? "" : "s");
  Progress progress(log, instances, static_cast<double>(instances), config_.instance_name());
  CellPlanner planner(config_);
  std::uint64_t next = 0;
  bool stopped = false;
  const bool sound = scan.read([&](const Range& range, std::string_view contents) {
    skip({next, range.first}, planner);
    for (Unpacker unpacker(contents); !unpacker.is_empty();)
      record(unpack_batch(config_, planner, unpacker));
    next = range.end;
    progress.advance(range.size(), static_cast<double>(range.size()));
    stopped = stop != nullptr && *stop;
    return !stopped;
  });
  if (!sound || stopped) return sound ? Replay::stopped : Replay::damaged;
  skip({next, config_.instance_count()}, planner);
  return Replay::done;
}

bool Assembly::publish(Provenance provenance) {
  job_->finish(writer_);
  if (earlier_) {
    provenance.add(
        {"", earlier_->text("backend"), earlier_->text("device"), {}, earlier_->number("seconds")});
  }
  write_provenance(config_, survey_, provenance, rings_, writer_);
  if (partial_) writer_.set_integer("partial", 1);
  writer_.finish();
  return output_.publish();
}

}  // namespace ringsweep
