#include "kernels/cuda/launch_plan.hpp"

#include <algorithm>
#include <bit>

namespace ringsweep::cuda {
namespace {

// With fewer threads than this on a multiprocessor, latency costs more than the cache would.
constexpr std::size_t kFewestResidentThreads = 256;

std::uint32_t divide_up(std::uint32_t count, std::uint32_t unit) {
  return (count + unit - 1) / unit;
}

// Crossings and windows keep more of each oscillator, which only the wide layout has room for.
// Curved histories are too rare to deserve kernels in the others.
Layout layout_of(const BatchShape& shape) {
  if (shape.crossings || shape.window || shape.curved_history || shape.size > kMaxBlockThreads)
    return Layout::wide;
  return shape.size <= kWarpSize ? Layout::warp : Layout::block;
}

void place_lines(std::size_t line_bytes, const DeviceInfo& device, LaunchPlan& plan) {
  const std::size_t on_chip = kReductionBytes + line_bytes;
  plan.shared_lines =
      on_chip <= device.shared_bytes_per_block &&
      device.shared_bytes_per_multiprocessor / on_chip * plan.threads >= kFewestResidentThreads;
  plan.shared_bytes = plan.shared_lines ? on_chip : kReductionBytes;
  plan.global_line_bytes = plan.shared_lines ? 0 : line_bytes;
}

// `scratch` is the global memory of one block.
void count_blocks(std::uint32_t rings, std::size_t scratch, const DeviceInfo& device,
                  LaunchPlan& plan) {
  const std::size_t with_work = divide_up(rings, plan.threads / plan.team_width);
  const std::size_t with_threads =
      std::size_t{device.multiprocessors} * (device.threads_per_multiprocessor / plan.threads);
  const std::size_t with_memory = device.scratch_bytes() / std::max<std::size_t>(scratch, 1);
  plan.most_blocks = static_cast<std::uint32_t>(
      std::max<std::size_t>(std::min({with_work, with_threads, with_memory}), 1));
}

}  // namespace

LaunchPlan plan_launch(const BatchShape& shape, const DeviceInfo& device) {
  LaunchPlan plan;
  plan.layout = layout_of(shape);
  const bool packed = plan.layout == Layout::warp;
  const std::uint32_t most = shape.window ? kMaxNetworkThreads : kMaxBlockThreads;
  plan.threads =
      packed ? kWarpLayoutThreads : std::min(divide_up(shape.size, kWarpSize) * kWarpSize, most);
  plan.team_width = packed ? std::bit_ceil(shape.size) : plan.threads;
  plan.members = plan.layout == Layout::wide ? shape.size : 0;

  const std::size_t columns = packed ? plan.threads : shape.size;
  place_lines(shape.slots * 2 * columns * shape.real_bytes, device, plan);
  count_blocks(shape.rings, plan.global_line_bytes + plan.members * shape.member_bytes, device,
               plan);
  return plan;
}

LaunchPlan plan_network_launch(std::uint32_t size, std::uint32_t instances, std::size_t hot_bytes,
                               std::size_t cold_bytes, const DeviceInfo& device) {
  LaunchPlan plan;
  plan.layout = Layout::wide;
  plan.threads = std::min(divide_up(size, kWarpSize) * kWarpSize, kMaxNetworkThreads);
  plan.team_width = plan.threads;
  place_lines(hot_bytes, device, plan);
  plan.global_line_bytes += cold_bytes;
  count_blocks(instances, plan.global_line_bytes, device, plan);
  return plan;
}

LaunchPlan plan_screen_launch(std::size_t stretches, std::size_t chain_bytes,
                              const DeviceInfo& device) {
  LaunchPlan plan{.threads = kScreenThreads, .team_width = 1};
  plan.shared_bytes = kScreenThreads / kWarpSize * kQueuedInWarp * sizeof(OpenOscillator) +
                      kScreenThreads * chain_bytes;
  count_blocks(static_cast<std::uint32_t>(std::min<std::size_t>(stretches, kMaxBatchOutcomes)), 0,
               device, plan);
  return plan;
}

LaunchPlan plan_plain_launch(std::uint32_t rings, std::size_t shared_bytes,
                             const DeviceInfo& device) {
  LaunchPlan plan{.threads = kPlainThreads, .team_width = 1, .shared_bytes = shared_bytes};
  count_blocks(rings, 0, device, plan);
  return plan;
}

}  // namespace ringsweep::cuda
