#include <fmt/format.h>

#include "host/cli/commands.hpp"
#include "host/cli/summary.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep::cli {

void info(const InfoOptions& options) {
  const ResultReader result(options.result);
  Json summary;
  try {
    summary = summarise(result);
  } catch (const RunFailure& failure) {
    throw BadInput(fmt::format("{} is damaged or has been edited ({}). Run its sweep again",
                               options.result, failure.what()));
  }
  // Paths need not be UTF-8, but JSON must be.
  fmt::print("{}", options.json ? summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"
                                : summary_text(summary));
}

}  // namespace ringsweep::cli
