// A run works in rounds. The leader reads the journals; what they lack is integrated and
// journalled by all; and once they lack nothing, the leader assembles the result from them.
// A single process that starts from nothing writes the result as it goes instead.
#include "host/engine/run.hpp"

#include <fmt/format.h>

#include "host/engine/destination.hpp"
#include "host/engine/stint.hpp"
#include "host/io/input_file.hpp"
#include "ringsweep/result_reader.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

namespace fs = std::filesystem;

// Two, unless journals turn out damaged or another process does the same work.
constexpr int kMostRounds = 8;

class Run {
 public:
  Run(const RunOptions& options, Crew& crew)
      : options_(options),
        crew_(crew),
        shard_(options.shard.value_or(Shard())),
        deadline_(options) {
    if (!crew.leads()) options_.log = nullptr;
  }

  RunStatus go() {
    crew_.together([&] { read_inputs(); });
    try {
      if (const auto status = prepare()) return *status;
      for (int round = 0; round < kMostRounds; ++round) {
        if (const auto status = crew_.any(!missing_.empty()) ? integrate_missing() : conclude())
          return *status;
        if (const auto status = on_leader([&] { return look_again(); })) return *status;
      }
    } catch (const std::runtime_error& failure) {
      return explain(failure);
    }
    throw RunFailure(crew_.leads() ? "the journals keep getting lost or damaged. Check the disk"
                                   : "");
  }

 private:
  using Verdict = std::optional<RunStatus>;  // nothing to go on

  Verdict on_leader(const std::function<Verdict()>& action) {
    const std::string answer = crew_.lead([&] {
      const Verdict verdict = action();
      return std::string(verdict ? 1 : 0, static_cast<char>(verdict.value_or(RunStatus())));
    });
    return answer.empty() ? std::nullopt : Verdict(static_cast<RunStatus>(answer[0]));
  }

  void read_inputs() {
    if (options_.output.empty())
      throw BadInput("-o is missing. Name the result, as in -o out.h5, or add --dry-run");
    if (crew_.size() > 1 && !options_.journal)
      throw BadInput("MPI ranks hand over their work in journals. Remove --no-journal");
    first_file_ = file_identity(options_.output);
    setup_.emplace(options_, false);
  }

  Verdict prepare() {
    const Verdict verdict = on_leader([&]() -> Verdict {
      if (!options_.overwrite && is_complete(options_.output, setup_->identity)) {
        ResultReader(options_.output).verify();
        return finish(RunStatus::already_complete);
      }
      if (!options_.discard) refuse_other_work(options_.output, setup_->key(), setup_->identity);
      read_journals();
      return std::nullopt;
    });
    if (verdict) return verdict;
    crew_.together([&] { setup_->fit(options_, crew_.machine(), size_of(missing_)); });
    if (crew_.size() > 1) check_crew();
    if (const std::uint64_t done = scan_ && options_.journal ? size_of(scan_->covered()) : 0;
        done > 0) {
      say(options_.log, "Carrying on: {} of {} instances are in the journals\n", count_text(done),
          count_text(done + size_of(missing_)));
    }
    return std::nullopt;
  }

  void check_crew() {
    const fs::path folder = journal_folder(options_.output);
    const std::string plan =
        fmt::format("{} {} {}/{}", setup_->request.tag, setup_->config.start.first_sample,
                    shard_.index, shard_.count);
    const std::string leaders = crew_.lead([&] {
      fs::create_directory(folder);
      return std::string(plan);
    });
    crew_.together([&] {
      if (plan != leaders)
        throw BadInput(
            "the config or its inputs are not those of rank 0. Keep them on a shared disk");
      if (!fs::is_directory(folder)) {
        throw BadInput(
            fmt::format("-o: {}, which rank 0 has made, is not here. Write to a file "
                        "system that all nodes share",
                        folder.string()));
      }
    });
  }

  void read_journals() {
    scan_.emplace(options_.output, setup_->key(), shard_);
    missing_ = ranges_of(shard_, setup_->config.instance_count());
    const Ranges lacking = without(missing_, scan_->covered());
    // Without a journal of its own, a run cannot join its work to that of others.
    if (options_.journal || lacking.empty()) missing_ = lacking;
  }

  [[nodiscard]] bool was_finished_elsewhere() const {
    return file_identity(options_.output) != first_file_ &&
           is_complete(options_.output, setup_->identity);
  }

  Verdict look_again() {
    read_journals();
    return was_finished_elsewhere() ? finish(RunStatus::already_complete) : Verdict();
  }

  RunStatus finish(RunStatus status) {
    clear_away(options_.output, setup_->request.tag);
    return status;
  }

  // In a handler.
  RunStatus explain(const std::runtime_error& failure) {
    // A process that finishes takes away the files of any other that does the same work.
    if (const Verdict verdict = on_leader([&]() -> Verdict {
          if (was_finished_elsewhere()) return finish(RunStatus::already_complete);
          remove_journals(options_.output, [](auto& /*key*/) { return false; });
          return std::nullopt;
        }))
      return *verdict;
    const bool is_said_here =
        dynamic_cast<const RunFailure*>(&failure) != nullptr && *failure.what() != '\0';
    if (!is_said_here || !fs::exists(journal_folder(options_.output))) throw;
    throw RunFailure(fmt::format("{}. Finished work is kept in {}, and the same command carries on",
                                 failure.what(), journal_folder(options_.output).string()));
  }

  // Those of the journals, which the leader alone has read.
  std::vector<AuditReport> known_audits() {
    const std::string packed = crew_.lead([&] {
      JournalHeader only_audits;
      if (scan_->header()) only_audits.provenance.audits = scan_->header()->provenance.audits;
      return pack_header(only_audits);
    });
    return unpack_header(packed).provenance.audits;
  }

  // Only once every check has passed, the audit included.
  void discard_other_work() {
    if (options_.discard)
      remove_journals(options_.output, [&](auto& key) { return key != setup_->key(); });
  }

  Verdict integrate_missing() {
    const Sweep& sweep = setup_->engine->sweep();
    const Effort effort = effort_of(sweep, missing_);
    const unsigned others = crew_.size() - 1;
    say(options_.log, "{} {} {} on {}{}\n",
        sweep.config.integrates() ? "Auditing, then running" : "Solving", count_text(effort.rings),
        sweep.config.instance_name(), setup_->engine->hardware_text(),
        others > 0 ? fmt::format(" and {} more rank{}", others, others > 1 ? "s" : "") : "");

    const bool writes_result =
        others == 0 && !options_.shard && size_of(missing_) == sweep.config.instance_count();
    const std::vector<AuditReport> known = known_audits();
    std::vector<AuditReport> audits;
    crew_.together([&] { audits = audit_devices(sweep, known); });
    on_leader([&] {
      discard_other_work();
      return Verdict();
    });
    std::optional<Stint> stint;
    crew_.together([&] { stint.emplace(options_, *setup_, audits, deadline_, writes_result); });
    bool stopped = false;
    {
      Progress progress(options_.log, effort.rings, effort.cost, sweep.config.instance_name());
      Dealer dealer(missing_, crew_.size(), progress);
      crew_.share_out(dealer, [&](Supply& supply) { stopped = !stint->work(supply); });
    }
    if (crew_.any(stopped)) return RunStatus::stopped;
    return writes_result && stint->publish() ? finish(RunStatus::finished) : Verdict();
  }

  Verdict conclude() {
    return on_leader([&]() -> Verdict {
      discard_other_work();
      if (options_.shard) return RunStatus::shard_finished;
      if (deadline_.has_come()) return RunStatus::stopped;
      // What killed runs have left may be as large as the result.
      remove_unfinished_files(options_.output, setup_->request.tag, true);
      const Sweep& sweep = setup_->engine->sweep();
      Assembly assembly(sweep.config, sweep.survey, setup_->request, options_.output, false,
                        sweep.resources.threads);
      const Assembly::Replay replay = assembly.replay(*scan_, options_.stop, options_.log);
      if (replay == Assembly::Replay::stopped) return RunStatus::stopped;
      if (replay == Assembly::Replay::damaged) {
        say(options_.log, "Some records are damaged, and their rings will run again\n");
      } else if (assembly.publish(scan_->header()->provenance)) {
        return finish(RunStatus::finished);
      }
      return std::nullopt;
    });
  }

  RunOptions options_;
  Crew& crew_;
  const Shard shard_;
  Deadline deadline_;
  std::string first_file_;  // the one that stood at the output when the run began
  std::optional<Setup> setup_;

  // The leader's.
  std::optional<JournalScan> scan_;
  Ranges missing_;
};

}  // namespace

RunStatus run(const RunOptions& options, Crew& crew) { return Run(options, crew).go(); }

RunStatus run(const RunOptions& options) {
  Crew alone;
  return run(options, alone);
}

}  // namespace ringsweep
