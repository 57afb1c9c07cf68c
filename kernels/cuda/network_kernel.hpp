// Networks on a device: a block for each instance, whose threads take turns over the oscillators.
#pragma once

#include "kernels/cuda/one_lane.hpp"
#include "ringsweep/numerics/crossings.hpp"
#include "ringsweep/numerics/curved_history.hpp"
#include "ringsweep/numerics/network_labels.hpp"
#include "ringsweep/numerics/network_terms.hpp"
#include "ringsweep/numerics/passage.hpp"
#include "ringsweep/numerics/score.hpp"

namespace ringsweep::cuda {

#define RINGSWEEP_KERNEL_APART RINGSWEEP_KERNEL
// clang-format off
#include "ringsweep/numerics/network_memory-inl.hpp"
#include "ringsweep/numerics/network_step-inl.hpp"
#include "ringsweep/numerics/network_path-inl.hpp"
#include "ringsweep/numerics/network_gauge-inl.hpp"
#include "ringsweep/numerics/network_run-inl.hpp"
// clang-format on
#undef RINGSWEEP_KERNEL_APART

struct NetworkArguments {
  WorkView work;
  NetworkView network;
  NetworkShape shape;
  const RingId* refined;   // see RefinedBatch::rings; null if it is empty
  bool on_chip;            // whether the hot memory is shared memory
  unsigned char* scratch;  // for each block: the cold memory, and then the hot unless it is on chip
  std::size_t block_bytes;
  ResultPlaces output;
};

// `Run` is a NetworkSettler or a NetworkEvolver.
template <class Real, class Run>
struct NetworkKernel {
  static constexpr std::uint32_t kMaxThreads = kMaxNetworkThreads;
  static constexpr std::uint32_t kLeastBlocks = 1;

  static RINGSWEEP_KERNEL void run(const NetworkArguments& arguments) {
    using Memory = NetworkMemory<Real>;
    unsigned char* const cold = arguments.scratch + block_index() * arguments.block_bytes;
    unsigned char* const hot = arguments.on_chip ? shared_memory() + kReductionBytes
                                                 : cold + Memory::cold_bytes(arguments.shape);
    NetworkStepper<Real, BlockTeam> stepper(arguments.work, arguments.network,
                                            Memory::in(hot, cold, arguments.shape));
    for (std::uint32_t ring = block_index(); ring < arguments.work.ring_count;
         ring += block_count()) {
      stepper.start({{arguments.refined != nullptr ? arguments.refined[ring]
                                                   : locate_ring(arguments.work, ring)}});
      Run(stepper, arguments.output).run(1);
    }
  }
};

}  // namespace ringsweep::cuda
