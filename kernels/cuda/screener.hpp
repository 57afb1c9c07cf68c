// The host's side of the screen: its plan, its memory and its two launches.
#pragma once

#include "kernels/cuda/device_buffer.hpp"
#include "kernels/cuda/screen_kernel.hpp"
#include "kernels/screen_plan.hpp"

namespace ringsweep::cuda {

class Screener {
 public:
  // Before the worker's turn with the device. `view` is the work in device memory. No group is
  // screened if this gives no stretches.
  template <class Real>
  ScreenArguments<Real> prepare(Staging& staging, const Work& work, const WorkView& view) {
    if (work.task != Task::settle || work.graph) return {};
    const ScreenPlan<Real> plan = plan_screens<Real>(work);
    if (plan.most_looked_at == 0) return {};
    most_members_ = plan.most_members;
    return {view,
            screens_.upload<Screen<Real>>(staging, plan.screens),
            listed_.upload<std::uint32_t>(staging, plan.listed),
            (plan.most_looked_at + kStretch - 1) / kStretch,
            nullptr,
            nullptr};
  }

  // Fills the outcomes and turns of the rings that it can label, and returns the others.
  template <class Real>
  RingList run(Staging& staging, const DeviceInfo& device, const ScreenArguments<Real>& arguments) {
    const std::uint32_t rings = arguments.work.ring_count;
    device_clear(arguments.outcomes, rings * sizeof(Outcome));
    launch<ScreenKernel<Real>>(plan_screen_launch(std::size_t{rings} * arguments.stretches,
                                                  most_members_ * sizeof(Real), device),
                               device, arguments);

    auto* const whole = whole_.reserve<std::uint32_t>(rings + 1);
    device_clear(whole, sizeof *whole);
    launch<FinishKernel<Real>>(plan_plain_launch(rings, 0, device), device,
                               FinishArguments<Real>{arguments.work, arguments.screens,
                                                     arguments.outcomes, whole, whole + 1});
    return {download(staging, whole, 1).front(), whole + 1};
  }

 private:
  DeviceBuffer screens_;
  DeviceBuffer listed_;
  DeviceBuffer whole_;
  std::uint32_t most_members_ = 0;
};

}  // namespace ringsweep::cuda
