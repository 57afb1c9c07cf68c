// How the program ends.
#pragma once

#include <string>
#include <string_view>

namespace ringsweep::cli {

inline constexpr int kFailed = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kStoppedEarly = 75;  // EX_TEMPFAIL

// Thrown once all has been said.
struct Exit {
  int status;
};

// In a handler: prints the exception's message, if it has one, and returns the exit status.
int report_failure();

// Paths and arguments are users' text too, so every line of a message is made safe and short.
std::string for_terminal(std::string_view message);

}  // namespace ringsweep::cli
