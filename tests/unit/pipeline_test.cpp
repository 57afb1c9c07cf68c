#include "host/sweep/pipeline.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>

namespace ringsweep {
namespace {

constexpr unsigned kThreads = 5;

struct Counting : Pipeline<int, int> {
  explicit Counting(int failing) {
    next = [this]() -> std::optional<int> {
      most_pending = std::max(most_pending, issued - consumed);
      return issued < 500 ? std::optional(issued++) : std::nullopt;
    };
    make_processor = [failing] {
      return [failing](int&& task) {
        if (task == failing) throw std::runtime_error("failed");
        if (task % 50 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
        return task;
      };
    };
    consume = [this](int&& task) { in_order = in_order && task == consumed++; };
  }

  int issued = 0;
  std::atomic<int> consumed = 0;
  int most_pending = 0;
  bool in_order = true;
};

TEST(Pipeline, KeepsTheOrderAndBoundsItsBacklog) {
  Counting pipeline(-1);
  pipeline.run(kThreads);
  EXPECT_EQ(pipeline.consumed, 500);
  EXPECT_TRUE(pipeline.in_order);
  EXPECT_LE(pipeline.most_pending, kThreads * Counting::kBacklog);
}

TEST(Pipeline, StopsAtAFailure) {
  Counting pipeline(100);
  EXPECT_THROW(pipeline.run(kThreads), std::runtime_error);
  EXPECT_LE(pipeline.consumed, 100);
  EXPECT_LE(pipeline.issued, 100 + kThreads * Counting::kBacklog);
}

}  // namespace
}  // namespace ringsweep
