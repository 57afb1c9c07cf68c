#include "host/cli/exit.hpp"

#include <algorithm>
#include <cstdio>
#include <new>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep::cli {

std::string for_terminal(std::string_view message) {
  constexpr std::size_t kLongestLine = 1200;
  constexpr int kMostLines = 30;
  std::string shown;
  for (int line = 0; line < kMostLines && !message.empty(); ++line) {
    const std::size_t end = std::min(message.find('\n'), message.size());
    shown += (line > 0 ? "\n" : "") + shortened(message.substr(0, end), kLongestLine);
    message.remove_prefix(std::min(end + 1, message.size()));
  }
  return shown;
}

int report_failure() {
  const auto report = [](const char* message, int status) {
    if (*message != '\0') std::fprintf(stderr, "ringsweep: %s\n", for_terminal(message).c_str());
    return status;
  };
  try {
    throw;
  } catch (const Exit& exit) {
    return exit.status;
  } catch (const BadInput& error) {
    return report(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return report("out of memory. Use fewer --threads, or a larger machine", kFailed);
  } catch (const std::exception& error) {
    return report(error.what(), kFailed);
  }
}

}  // namespace ringsweep::cli
