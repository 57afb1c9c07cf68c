#include "kernels/cpu/cpu_backend.hpp"
#include "tests/backend/subject.hpp"
#include "tests/emulator/emulated_backend.hpp"

namespace ringsweep::test {
namespace {

std::vector<Subject> host_subjects() {
  std::vector<Subject> subjects;
  for (const std::string& name : cpu::instruction_sets()) {
    subjects.push_back({name, [name](std::string&) { return cpu::make_backend(name); },
                        subjects.empty() ? 400'000U : 20'000U});
  }
  subjects.push_back({"emulator", [](std::string&) { return emulator::make_backend(); }, 4000});
  subjects.push_back({"emulator_reversed",
                      [](std::string&) { return emulator::make_backend({.reversed = true}); },
                      2000});
  return subjects;
}

INSTANTIATE_TEST_SUITE_P(Host, BackendTest, testing::ValuesIn(host_subjects()), subject_name);

}  // namespace
}  // namespace ringsweep::test
