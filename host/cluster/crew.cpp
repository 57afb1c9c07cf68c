#include "host/cluster/crew.hpp"

#include <algorithm>
#include <utility>

#include "host/sweep/machine.hpp"

namespace ringsweep {

Dealer::Dealer(Ranges ranges, unsigned takers, Progress& progress)
    : ranges_(std::move(ranges)), left_(size_of(ranges_)), takers_(takers), progress_(progress) {}

std::optional<Range> Dealer::take(std::uint64_t batch) {
  constexpr std::uint64_t kMostBatches = 32;
  const std::scoped_lock lock(mutex_);
  if (left_ == 0) return std::nullopt;
  // Blocks shrink towards the end, so that all takers finish together.
  const std::uint64_t batches =
      std::clamp<std::uint64_t>(left_ / takers_ / 2 / batch, 1, kMostBatches);
  Range& rest = ranges_[next_];
  const Range block{rest.first,
                    takers_ == 1 ? rest.end : std::min(rest.end, rest.first + batches * batch)};
  rest.first = block.end;
  left_ -= block.size();
  if (rest.size() == 0) ++next_;
  return block;
}

void Dealer::report(std::uint64_t rings, double cost) {
  const std::scoped_lock lock(mutex_);
  progress_.advance(rings, cost);
}

void Dealer::stop() {
  const std::scoped_lock lock(mutex_);
  left_ = 0;
}

MachineShare Crew::machine() const {
  const double threads = std::min(static_cast<double>(allowed_cpus().size()), cpu_quota());
  return {static_cast<unsigned>(threads), usable_memory_bytes(), std::nullopt};
}

}  // namespace ringsweep
