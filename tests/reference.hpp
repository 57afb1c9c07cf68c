#pragma once

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

namespace ringsweep::test {

// A file of tests/reference. The GPU bundle carries that folder along and names it in the variable.
inline nlohmann::json reference(const std::string& name) {
  const char* moved = std::getenv("RINGSWEEP_REFERENCE");
  std::ifstream file(std::string(moved != nullptr ? moved : RINGSWEEP_REFERENCE_FOLDER) + "/" +
                     name);
  return nlohmann::json::parse(file);
}

}  // namespace ringsweep::test
