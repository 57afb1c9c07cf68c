#include <fmt/format.h>

#include "host/cli/commands.hpp"
#include "host/cli/embedded.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep::cli {
namespace {

// The files of configs/ and slurm/, so that they are wherever the program is.
const std::initializer_list<EmbeddedFile> kExamples{
#include "examples.inc"
};

}  // namespace

void example(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [own_name, text] : kExamples) {
    if (name == own_name || name == fmt::format("{}.toml", own_name)) return fmt::print("{}", text);
    const std::string_view comment = text.substr(text.find("# ") + 2);
    if (name.empty()) fmt::print("{:<18}{}\n", own_name, comment.substr(0, comment.find('\n')));
    names.emplace_back(own_name);
  }
  if (name.empty()) return;
  throw BadInput(
      fmt::format("there is no example {}{}. `ringsweep example` "
                  "lists them all",
                  in_quotes(name), suggestion(name, names)));
}

}  // namespace ringsweep::cli
