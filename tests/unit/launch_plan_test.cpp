#include "kernels/cuda/launch_plan.hpp"

#include <gtest/gtest.h>

#include "ringsweep/work.hpp"

namespace ringsweep::cuda {
namespace {

const DeviceInfo kLargeCard{"like an H100", 132, 2048, 232448, 233472, std::size_t{80} << 30U};
const DeviceInfo kSmallCard{"like a busy T4", 40, 1024, 65536, 65536, std::size_t{1} << 30U};

TEST(LaunchPlan, KeepsTheUsualHistoryOnTheChip) {
  for (const DeviceInfo& card : {kLargeCard, kSmallCard}) {
    for (const std::uint32_t size : {2, 32, 33, 256, 512}) {
      EXPECT_TRUE(plan_launch({size, 1000, 13, 4, 100}, card).shared_lines) << card.name << size;
    }
  }
  EXPECT_TRUE(plan_launch({2048, 1000, 13, 4, 100}, kLargeCard).shared_lines);
  EXPECT_FALSE(plan_launch({4096, 1000, 401, 4, 100}, kLargeCard).shared_lines);
}

TEST(LaunchPlan, PacksSmallRingsIntoWarps) {
  const LaunchPlan plan = plan_launch({5, 160, 13, 4, 100}, kLargeCard);
  EXPECT_EQ(plan.team_width, 8U);
  EXPECT_EQ(plan.most_blocks, 10U);
}

void expect_within_limits(const BatchShape& shape, const DeviceInfo& card) {
  const LaunchPlan plan = plan_launch(shape, card);
  const std::size_t scratch = plan.global_line_bytes + plan.members * shape.member_bytes;
  EXPECT_LE(plan.shared_bytes, card.shared_bytes_per_block);
  EXPECT_LE(plan.threads, kMaxBlockThreads);
  EXPECT_EQ(plan.threads % kWarpSize, 0U);
  EXPECT_TRUE(plan.layout == Layout::wide || plan.team_width >= shape.size);
  EXPECT_TRUE(plan.most_blocks == 1 || plan.most_blocks * scratch <= card.scratch_bytes());
}

TEST(LaunchPlan, StaysWithinTheDevice) {
  for (const DeviceInfo& card : {kLargeCard, kSmallCard}) {
    for (std::uint32_t size = kMinRingSize; size <= kMaxRingSize; size += 1 + size / 8) {
      for (const std::size_t slots : {2, 13, 100, 5000, 1 << 24}) {
        expect_within_limits({size, 1 << 20, slots, 8, 200}, card);
      }
    }
  }
}

}  // namespace
}  // namespace ringsweep::cuda
