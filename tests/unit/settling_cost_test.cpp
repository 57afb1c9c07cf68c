// Which cells are screened, and that the audit still integrates them whole.
#include <gtest/gtest.h>

#include "host/sweep/audit.hpp"
#include "host/sweep/survey.hpp"
#include "kernels/screen_plan.hpp"

namespace ringsweep {
namespace {

SweepConfig config_of(const std::string& keys) {
  return read_config({"sweep", "job = 'basins'\n" + keys, {}, {}});
}

CellPlan plan_of(const std::string& keys) {
  const SweepConfig config = config_of(keys);
  return CellPlanner(config).plan(0);
}

bool is_screened(const std::string& keys) { return plan_of(keys).cell.chain_depth > 0; }

std::string plane_in(int size) {
  return "start = {kind = 'plane', u = 0, v = 1, a = 1, b = 1}\nmodel.size = " +
         std::to_string(size) + "\n";
}

TEST(SettlingCost, OnlyShortDelaysAndFineSingleStepsTakeWholeRings) {
  EXPECT_TRUE(is_screened("model.size = 32"));
  EXPECT_TRUE(is_screened("model = {size = 32, delay_spread = 3}"));
  EXPECT_TRUE(is_screened("model.size = 32\nstart.frequency = 4"));
  EXPECT_TRUE(is_screened("model.size = 32\nsolver = {step = 0.001, precision = 'double'}"));
  EXPECT_FALSE(is_screened("model.size = 32\nsolver.step = 0.001"));
  EXPECT_FALSE(is_screened("model = {size = 32, tau = 0.1}"));
  EXPECT_FALSE(is_screened("model = {size = 2, tau = 0}"));
}

TEST(SettlingCost, NeitherTheTimeLimitNorTheOutputChangesTheChoice) {
  for (const char* tau : {"0.2", "0.5", "0.7", "3"}) {
    const std::string model = std::string("model = {size = 32, tau = ") + tau + "}\n";
    EXPECT_EQ(plan_of(model).cell.chain_depth,
              plan_of(model + "solver.time = 0.1\noutput.instances = true").cell.chain_depth);
  }
}

TEST(SettlingCost, APlaneOfSitesCostsTheSameInAnyRing) {
  EXPECT_NEAR(plan_of(plane_in(65536)).cost, plan_of(plane_in(8)).cost, 1);
  EXPECT_TRUE(is_screened(plane_in(4096) + "model.tau = 0.2"));
}

TEST(SettlingCost, AStartOffTheReferenceFrequencyIsPricedAsAWholeScreen) {
  EXPECT_GT(
      plan_of(
          "model.size = 4096\nstart = {kind = 'site', site = 0, amplitude = 1, frequency = 0.6}")
          .cost,
      4096);
}

TEST(ScreenPlan, KeepsNoLongListForEachCell) {
  const SweepConfig config = config_of(
      "model = {size = 4096, pattern = {random = 'uniform', scale = 2}}\n"
      "start = {kind = 'site', site = 0, amplitude = {values = [1, 2, 3]}, frequency = 0.6}");
  CellPlanner planner(config);
  Work work = empty_work(config, 0);
  add_groups(config, planner, {{planner.plan(0), 0, 1}, {planner.plan(1), 0, 1}}, work);
  EXPECT_EQ(work.sites.size(), 4096U);
  const ScreenPlan<float> plan = plan_screens<float>(work);
  EXPECT_EQ(plan.most_looked_at, 4096U);
  EXPECT_TRUE(plan.listed.empty());
}

TEST(SettlingCost, TheAuditIntegratesWholeRings) {
  EXPECT_EQ(audited_cell(plan_of("model.size = 32")).chain_depth, 0U);
}

TEST(SettlingCost, OnlyShortSweepsOfLargeScreenedRingsHaveFewerAudited) {
  const auto audited = [](const std::string& model, const std::string& samples) {
    const SweepConfig config = config_of("model = " + model + "\nstart.samples = " + samples);
    return choose_audited_rings(config, survey_cells(config)).size();
  };
  EXPECT_EQ(audited("{size = 256}", "30000"), 256U);
  EXPECT_EQ(audited("{size = 4096}", "30000"), 16U);
  EXPECT_EQ(audited("{size = 4096}", "10000000"), 256U);
  EXPECT_EQ(audited("{size = 4096, tau = 0}", "30000"), 256U);
}

}  // namespace
}  // namespace ringsweep
