// The commands, apart from their command lines. Each throws BadInput or RunFailure.
#pragma once

#include <string>
#include <vector>

#include "host/engine/replay.hpp"
#include "ringsweep/run.hpp"

namespace ringsweep::cli {

struct RunCommand {
  RunOptions options;
  std::optional<std::string> shard;
  std::optional<std::string> max_time;
  bool alone = false;
  bool dry_run = false;
  bool quiet = false;
};

struct MergeCommand {
  MergeOptions options;
  bool quiet = false;
};

struct InfoOptions {
  std::string result;
  bool json = false;
  bool verify = true;  // a result that has just been written need not be read again
};

struct ClassifyOptions {
  std::string config;  // or the result of a search
  std::vector<std::string> files;
  std::vector<std::string> overrides;
  HardwareOptions hardware;
  bool json = false;
};

struct EncodeOptions {
  std::string pattern;
  double tau = 3;
  double scale = 1;
  std::string features;  // the front end, if the pattern is a recording
  bool json = false;
};

struct StatesOptions {
  unsigned size = 0;
  double omega = 1;
  double kappa = 1;
  double tau = 3;
  bool json = false;
};

struct ReplayCommand {
  ReplayOptions options;
  bool quiet = false;
};

struct BenchOptions {
  HardwareOptions hardware;
  std::vector<std::string> only;
  double seconds = 4;
  unsigned rounds = 3;
  bool json = false;
};

std::vector<std::string> workload_names();
void bench(const BenchOptions& options);
void run(const RunCommand& command);
void merge(const MergeCommand& command);
void replay(const ReplayCommand& command);
void states(const StatesOptions& options);
void classify(const ClassifyOptions& options);
void encode(const EncodeOptions& options);
void info(const InfoOptions& options);
// Lists them all if there is no name.
void example(const std::string& name);

}  // namespace ringsweep::cli
