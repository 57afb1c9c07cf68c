#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>
#include <new>

#include "host/cli/commands.hpp"
#include "ringsweep/errors.hpp"

namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;
constexpr unsigned kMaxThreads = 4096;

void add_run(CLI::App& app, ringsweep::cli::RunOptions& options) {
  CLI::App* run = app.add_subcommand("run", "Run the sweep that a TOML file describes");
  run->add_option("CONFIG", options.config, "The configuration")->required();
  run->add_option("-o,--output", options.output, "The HDF5 file to write")->type_name("OUT.h5");
  run->add_option("--set", options.overrides, "Replace a key of the configuration; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  run->add_option("--backend", options.backend, "auto takes a GPU if there is a usable one")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  run->add_option("--threads", options.threads, "CPU threads; by default all that are allowed")
      ->check(CLI::Range(1U, kMaxThreads));
  run->add_option("--simd", options.simd, "The CPU's instruction set; by default the fastest")
      ->type_name("NAME");
  run->add_flag("--dry-run", options.dry_run, "Check the sweep and print its size and duration");
  run->add_flag("--overwrite", options.overwrite, "Replace OUT.h5 once the new result is whole");
  run->add_flag("--quiet", options.quiet, "Print nothing but errors");
  run->callback([&options] { ringsweep::cli::run(options); });
}

void add_info(CLI::App& app, ringsweep::cli::InfoOptions& options) {
  CLI::App* info = app.add_subcommand("info", "Summarise a result");
  info->add_option("RESULT", options.result, "A file that `run` has written")->required();
  info->add_flag("--json", options.json, "Print JSON, with the resolved configuration");
  info->callback([&options] { ringsweep::cli::info(options); });
}

int run_command(int argc, char** argv) {
  CLI::App app("Parameter sweeps of rings of delay-coupled phase oscillators", "ringsweep");
  app.set_version_flag("--version", "ringsweep " RINGSWEEP_VERSION);
  app.require_subcommand(1);
  ringsweep::cli::RunOptions run_options;
  ringsweep::cli::InfoOptions info_options;
  add_run(app, run_options);
  add_info(app, info_options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  return 0;
}

int report(const char* message, int status) {
  std::fprintf(stderr, "ringsweep: %s\n", message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int status = run_command(argc, argv);
    return std::fflush(stdout) == 0 ? status : report("cannot write to standard output", kFailed);
  } catch (const ringsweep::BadInput& error) {
    return report(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return report("out of memory. Use fewer --threads, or a larger machine", kFailed);
  } catch (const std::exception& error) {
    return report(error.what(), kFailed);
  }
}
