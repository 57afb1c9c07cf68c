// The commands, apart from their command lines. Each throws BadInput or RunFailure.
#pragma once

#include <string>
#include <vector>

namespace ringsweep::cli {

struct RunOptions {
  std::string config;
  std::string output;
  std::vector<std::string> overrides;
  std::string backend = "auto";
  std::string simd;
  unsigned threads = 0;  // 0 for all that the process may use
  bool dry_run = false;
  bool overwrite = false;
  bool quiet = false;
};

struct InfoOptions {
  std::string result;
  bool json = false;
};

void run(const RunOptions& options);
void info(const InfoOptions& options);

}  // namespace ringsweep::cli
