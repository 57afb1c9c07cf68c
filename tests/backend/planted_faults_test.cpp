// The comparisons that vouch for the kernels must be able to fail.
#include "kernels/cpu/cpu_backend.hpp"
#include "ringsweep/errors.hpp"
#include "tests/backend/rings.hpp"
#include "tests/emulator/emulated_backend.hpp"

#include <cmath>

namespace ringsweep::test {
namespace {

using emulator::Fault;

Work work_of_size(std::size_t size) {
  return make_work(Task::evolve,
                   {{.delays = uneven_delays(size, 0.5, 1.5), .time = 4, .samples = 19}});
}

bool passes(Fault fault, std::size_t size) {
  const auto worker = emulator::make_backend({.fault = fault})->make_worker();
  try {
    return agrees_with_oracle(*worker, work_of_size(size), 5e-3);
  } catch (const RunFailure&) {
    return false;
  }
}

TEST(PlantedFaults, AreCaughtInAWarp) {
  ASSERT_TRUE(passes(Fault::none, 16));
  for (const Fault fault :
       {Fault::no_warp_barrier, Fault::divergent_barrier, Fault::shuffle_from_wrong_lane,
        Fault::short_shared_memory, Fault::biased_sine, Fault::missing_block}) {
    EXPECT_FALSE(passes(fault, 16)) << "fault " << static_cast<int>(fault);
  }
}

TEST(PlantedFaults, AreCaughtInABlock) {
  ASSERT_TRUE(passes(Fault::none, 70));
  for (const Fault fault :
       {Fault::no_block_barrier, Fault::divergent_barrier, Fault::shuffle_from_wrong_lane,
        Fault::short_shared_memory, Fault::biased_sine, Fault::missing_block}) {
    EXPECT_FALSE(passes(fault, 70)) << "fault " << static_cast<int>(fault);
  }
}

// The classic fault of delay solvers.
class RoundsDelaysToSteps : public Worker {
 public:
  Results run(const Work& work) override {
    Work rounded = work;
    const double step = work.groups[0].cell.step;
    for (Site& site : rounded.sites) site.delay = step * std::round(site.delay / step);
    return honest_->run(rounded);
  }

 private:
  std::unique_ptr<Worker> honest_ = cpu::make_backend()->make_worker();
};

TEST(PlantedFaults, ADelayRoundedToWholeStepsIsCaught) {
  RoundsDelaysToSteps worker;
  EXPECT_FALSE(agrees_with_oracle(worker, work_of_size(16), 5e-3));
}

}  // namespace
}  // namespace ringsweep::test
