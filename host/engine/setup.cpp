#include "host/engine/setup.hpp"

#include <fmt/format.h>

#include "host/config/identity.hpp"
#include "host/engine/destination.hpp"
#include "host/jobs/jobs.hpp"
#include "host/journal/batch_codec.hpp"
#include "host/recognition/features.hpp"
#include "ringsweep/result_reader.hpp"

namespace ringsweep {
namespace {

void check_options(const RunOptions& options) {
  const Shard shard = options.shard.value_or(Shard());
  if (shard.index >= shard.count || shard.count > Shard::kMost) {
    throw BadInput(fmt::format("--shard is {}/{}. Give I/N with I from 0 to N - 1, and N up to {}",
                               shard.index, shard.count, Shard::kMost));
  }
  if (!(options.sync_seconds >= 0)) throw BadInput("--sync-every must be at least 0 seconds");
  if (!(options.max_seconds.value_or(1) > 0)) throw BadInput("--max-time must be above 0");
  if (options.extend && options.overwrite)
    throw BadInput("--extend keeps the result and --overwrite replaces it. Give one of them");
  if (!options.journal && (options.shard || options.max_seconds))
    throw BadInput("--shard and --max-time keep their work in a journal. Remove --no-journal");
}

void list_inputs(const RunOptions& options, const SweepConfig& config, OutputRequest& request) {
  request.inputs.clear();
  if (options.toml) request.inputs.emplace_back("/dev/stdin");  // which may be a file
  for (const InputFile& input : config.inputs) request.inputs.push_back(input.path);
}

}  // namespace

Setup::Setup(const RunOptions& options, bool may_exist) {
  check_options(options);
  config = read_config({options.config.empty() && options.toml ? "config" : options.config,
                        options.toml,
                        options.overrides,
                        {}});
  // Asked only once a file has been seen, since another process may finish this sweep at any time.
  const auto is_result = [output = options.output] { return existing_result(output).has_value(); };
  if (options.extend && is_hdf5(options.output)) ResultReader(options.output).verify();
  if (options.extend && is_hdf5(options.output) && !is_result()) {
    throw BadInput(
        fmt::format("--extend: {} is not a result of ringsweep 0.2 or later. Run the "
                    "whole sweep under another name",
                    options.output.string()));
  }
  // Any other file is refused at once. For a result, samples_to_keep() decides.
  request = {options.output, options.overwrite || may_exist};
  request.gives_way = is_result;
  list_inputs(options, config, request);
  if (!request.path.empty()) check_output(request);

  if (config.recognition) compute_features(config);
  list_inputs(options, config, request);
  identity = identity_of(config);
  if (!may_exist || options.extend)
    config.start.first_sample = samples_to_keep(options, config, identity);
  if (may_exist) return;
  request.tag = tag_of(identity);
  request.overwrite = options.overwrite;
  request.gives_way = earlier_stage(options.output, identity, config.start.first_sample);
}

void Setup::fit(const RunOptions& options, const MachineShare& machine, std::uint64_t to_run) {
  const double share = static_cast<double>(to_run) / static_cast<double>(config.instance_count());
  engine.emplace(config, options.hardware, machine, options.log,
                 [&](const Survey& survey, const Backend& backend) {
                   if (options.journal)
                     journal_bytes = share * packed_bytes(config, survey, backend.batch_limits());
                   request.bytes = make_job(config, survey)->file_size().stored;
                   OutputRequest both = request;
                   both.journal_bytes = journal_bytes;
                   if (options.discard && !both.path.empty())
                     both.freed_bytes = bytes_of_other_work(both.path, key());
                   if (!both.path.empty()) check_output(both);
                 });
  job = make_job(config, engine->sweep().survey);
}

}  // namespace ringsweep
