// The suite in this folder runs on every subject: each instruction set, the emulator, and a GPU.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "ringsweep/backend.hpp"

namespace ringsweep::test {

struct Subject {
  std::string name;
  // Null, with the reason, if it cannot run here.
  std::function<std::unique_ptr<Backend>(std::string& reason)> open;
  std::uint32_t samples;  // for statistical tests, whose tolerance follows from it
};

inline std::ostream& operator<<(std::ostream& out, const Subject& subject) {
  return out << subject.name;
}

class BackendTest : public testing::TestWithParam<Subject> {
 protected:
  void SetUp() override {
    std::string reason;
    backend_ = GetParam().open(reason);
    if (backend_) {
      worker_ = backend_->make_worker();
    } else if (std::getenv("RINGSWEEP_REQUIRE_GPU") != nullptr) {
      FAIL() << reason;
    } else {
      GTEST_SKIP() << reason;
    }
  }

  Worker& worker() { return *worker_; }
  Results run(const Work& work) { return worker_->run(work); }

 private:
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Worker> worker_;
};

inline std::string subject_name(const testing::TestParamInfo<Subject>& info) {
  return info.param.name;
}

}  // namespace ringsweep::test
