#include <CLI/CLI.hpp>

#include <cstdio>

#include "host/cli/commands.hpp"
#include "host/cli/exit.hpp"
#include "host/features/front_ends.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/work.hpp"

namespace {

constexpr unsigned kMaxThreads = 4096;

void add_overrides(CLI::App& command, std::vector<std::string>& overrides) {
  command.add_option("--set", overrides, "Replace a key of the configuration; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_hardware(CLI::App& command, ringsweep::HardwareOptions& options) {
  command.add_option("--backend", options.backend, "auto takes all usable GPUs, or else the CPU")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  command.add_option("--threads", options.threads, "CPU threads; by default all that are allowed")
      ->check(CLI::Range(1U, kMaxThreads));
  command.add_option("--simd", options.simd, "The CPU's instruction set; by default the fastest")
      ->type_name("NAME");
}

void add_run(CLI::App& app, ringsweep::cli::RunCommand& command) {
  ringsweep::RunOptions& options = command.options;
  CLI::App* run = app.add_subcommand("run", "Run the sweep that a TOML file describes");
  run->add_option("CONFIG", options.config, "The configuration, or - for standard input")
      ->required();
  run->add_option("-o,--output", options.output, "The HDF5 file to write")->type_name("OUT.h5");
  add_overrides(*run, options.overrides);
  add_hardware(*run, options.hardware);
  run->add_flag("--dry-run", command.dry_run, "Check the sweep and print its size and duration");
  run->add_flag("--overwrite", options.overwrite, "Replace OUT.h5 once the new result is whole");
  run->add_flag("--quiet", command.quiet, "Print nothing but errors");
  run->add_flag("--extend", options.extend, "Grow a finished OUT.h5 to a larger start.samples");
  run->add_flag("--discard", options.discard, "Delete another sweep's unfinished work at OUT.h5");
  run->add_option("--shard", command.shard, "Run part I of N, counted from 0, for `merge`")
      ->type_name("I/N");
  run->add_option("--max-time", command.max_time,
                  "Stop with exit 75 after as long as 90s, 30m or 2h")
      ->type_name("TIME");
  run->add_option("--sync-every", options.sync_seconds, "The most work that a crash may lose")
      ->type_name("SECONDS")
      ->capture_default_str();
  run->add_flag("!--no-journal", options.journal, "Keep nothing to resume from");
  run->add_flag("--alone", command.alone, "Ignore any other processes of mpirun or srun");
  run->callback([&command] { ringsweep::cli::run(command); });
}

void add_merge(CLI::App& app, ringsweep::cli::MergeCommand& command) {
  ringsweep::MergeOptions& options = command.options;
  CLI::App* merge = app.add_subcommand("merge", "Assemble a result from its finished shards");
  merge->add_option("OUT.h5", options.output, "As the shards were given it")->required();
  merge->add_flag("--partial", options.partial, "Export what exists, and keep the journals");
  merge->add_option("-o,--output", options.partial_output, "Another name for the partial result")
      ->type_name("PART.h5");
  merge->add_flag("--overwrite", options.overwrite, "Replace another sweep's result");
  merge->add_flag("--quiet", command.quiet, "Print nothing but errors");
  merge->callback([&command] { ringsweep::cli::merge(command); });
}

void add_info(CLI::App& app, ringsweep::cli::InfoOptions& options) {
  CLI::App* info =
      app.add_subcommand("info", "Summarise a result, or the progress of an unfinished one");
  info->add_option("RESULT", options.result, "A file that `run` has written")->required();
  info->add_flag("--json", options.json, "Print JSON, with the resolved configuration");
  info->callback([&options] { ringsweep::cli::info(options); });
}

void add_replay(CLI::App& app, ringsweep::cli::ReplayCommand& command) {
  ringsweep::ReplayOptions& options = command.options;
  CLI::App* replay = app.add_subcommand("replay", "Run one instance of a result again, in full");
  replay->add_option("RESULT", options.result, "A file that `run` has written")->required();
  replay->add_option("--at", options.at, "The instance, as in kappa=1.5,sample=7")
      ->type_name("KEY=VALUE,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  replay->add_option("-o,--output", options.output, "The HDF5 file to write")
      ->type_name("ONE.h5")
      ->required();
  replay->add_option("--time", options.time, "How long; by default T, or well past settling");
  replay->add_option("--count", options.count, "The times to keep, both ends included");
  add_hardware(*replay, options.hardware);
  replay->add_flag("--overwrite", options.overwrite, "Replace ONE.h5");
  replay->add_flag("--quiet", command.quiet, "Print nothing but errors");
  replay->callback([&command] { ringsweep::cli::replay(command); });
}

void add_states(CLI::App& app, ringsweep::cli::StatesOptions& options) {
  CLI::App* states =
      app.add_subcommand("states", "List a ring's locked states and their stability");
  states->add_option("--size", options.size, "The number of oscillators")
      ->check(CLI::Range(ringsweep::kMinRingSize, ringsweep::kMaxRingSize))
      ->required();
  states->add_option("--omega", options.omega, "The natural frequency")->capture_default_str();
  states->add_option("--kappa", options.kappa, "The coupling strength")->capture_default_str();
  states->add_option("--tau", options.tau, "The mean delay")->capture_default_str();
  states->add_flag("--json", options.json, "Print JSON");
  states->callback([&options] { ringsweep::cli::states(options); });
}

void add_classify(CLI::App& app, ringsweep::cli::ClassifyOptions& options) {
  CLI::App* classify =
      app.add_subcommand("classify", "Label new inputs with the templates of a recognition");
  classify
      ->add_option("CONFIG", options.config,
                   "A recognition's configuration, or a search's result for its best settings")
      ->required();
  classify->add_option("FILE", options.files, "Recordings, or tables of feature vectors")
      ->required();
  add_overrides(*classify, options.overrides);
  add_hardware(*classify, options.hardware);
  classify->add_flag("--json", options.json, "Print JSON");
  classify->callback([&options] { ringsweep::cli::classify(options); });
}

void add_encode(CLI::App& app, ringsweep::cli::EncodeOptions& options) {
  std::vector<std::string> front_ends;
  front_ends.reserve(ringsweep::kFrontEnds.size());
  for (const ringsweep::FrontEnd* front_end : ringsweep::kFrontEnds)
    front_ends.emplace_back(front_end->name);
  CLI::App* encode = app.add_subcommand("encode", "Print the delays that store a pattern");
  encode
      ->add_option("PATTERN", options.pattern,
                   "Numbers such as 2,1,1, or a CSV or NPY file with a pattern in each row")
      ->required();
  encode->add_option("--tau", options.tau, "The mean delay")->capture_default_str();
  encode->add_option("--scale", options.scale, "A factor on the pattern")->capture_default_str();
  encode
      ->add_option("--features", options.features, "PATTERN is a recording, and this its front end")
      ->check(CLI::IsMember(front_ends));
  encode->add_flag("--json", options.json, "Print JSON, with the patterns");
  encode->callback([&options] { ringsweep::cli::encode(options); });
}

void add_bench(CLI::App& app, ringsweep::cli::BenchOptions& options) {
  CLI::App* bench = app.add_subcommand("bench", "Time the standard workloads on this machine");
  add_hardware(*bench, options.hardware);
  bench->add_option("--only", options.only, "These workloads, beside evolve-32")
      ->check(CLI::IsMember(ringsweep::cli::workload_names()));
  bench->add_option("--seconds", options.seconds, "About how long evolve-32 is to take")
      ->capture_default_str();
  bench->add_option("--rounds", options.rounds, "Runs of each, of which the median counts")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  bench->add_flag("--json", options.json, "Print JSON");
  bench->callback([&options] { ringsweep::cli::bench(options); });
}

void add_example(CLI::App& app, std::string& name) {
  CLI::App* example =
      app.add_subcommand("example", "Print an example configuration or Slurm script");
  example->add_option("NAME", name, "Without it, the examples are listed");
  example->callback([&name] { ringsweep::cli::example(name); });
}

int run_command(int argc, char** argv) {
  CLI::App app("Parameter sweeps of rings of delay-coupled phase oscillators", "ringsweep");
  app.set_version_flag("--version", "ringsweep " RINGSWEEP_VERSION);
  app.require_subcommand(1);
  app.failure_message([](const CLI::App* failed, const CLI::Error& error) {
    return ringsweep::cli::for_terminal(CLI::FailureMessage::simple(failed, error)) + "\n";
  });
  ringsweep::cli::RunCommand run_options;
  ringsweep::cli::MergeCommand merge_options;
  ringsweep::cli::InfoOptions info_options;
  ringsweep::cli::ClassifyOptions classify_options;
  ringsweep::cli::EncodeOptions encode_options;
  ringsweep::cli::BenchOptions bench_options;
  ringsweep::cli::ReplayCommand replay_options;
  ringsweep::cli::StatesOptions states_options;
  std::string example_name;
  add_run(app, run_options);
  add_merge(app, merge_options);
  add_info(app, info_options);
  add_replay(app, replay_options);
  add_states(app, states_options);
  add_classify(app, classify_options);
  add_encode(app, encode_options);
  add_bench(app, bench_options);
  add_example(app, example_name);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : ringsweep::cli::kBadInput;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int status = run_command(argc, argv);
    if (std::fflush(stdout) != 0) throw ringsweep::RunFailure("cannot write to standard output");
    return status;
  } catch (...) {
    return ringsweep::cli::report_failure();
  }
}
