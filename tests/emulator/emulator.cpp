#include "tests/emulator/emulator.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <optional>
#include <span>
#include <vector>

#include "ringsweep/errors.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace ringsweep::emulator {
namespace {

using boost::context::fiber;
using cuda::kWarpSize;

constexpr std::size_t kStackBytes = std::size_t{96} * 1024;
constexpr std::size_t kGuardBytes = 4096;
constexpr unsigned char kNanByte = 0xFF;

// AddressSanitizer must be told when the stack changes.
struct Stack {
  const void* bottom = nullptr;
  std::size_t size = 0;
};
#ifdef __SANITIZE_ADDRESS__
void leave_for(const Stack& next) {
  __sanitizer_start_switch_fiber(nullptr, next.bottom, next.size);
}
void arrive(Stack& left) { __sanitizer_finish_switch_fiber(nullptr, &left.bottom, &left.size); }
#else
void leave_for(const Stack& /*next*/) {}
void arrive(Stack& /*left*/) {}
#endif

struct Thread {
  fiber context;
  Stack stack;
  std::optional<Meeting> waiting;  // nothing once it has returned
  std::uint64_t value = 0;
  std::uint32_t lane_mask = 0;
};

struct Abandoned {};

class Block {
 public:
  Block(const Settings& settings, const Place& place, std::size_t shared_bytes,
        const std::function<void()>& body)
      : settings(settings),
        place(place),
        shared(shared_bytes + kGuardBytes, kNanByte),
        threads_(place.threads) {
    for (Thread& thread : threads_) start(thread, body);
  }

  void run() {
    const char* fault = run_to_end();
    abandoned_ = true;
    for (std::uint32_t index = 0; index < place.threads; ++index) resume(index);
    if (std::any_of(shared.end() - kGuardBytes, shared.end(),
                    [](auto b) { return b != kNanByte; })) {
      fault = "a write beyond shared memory";
    }
    if (fault != nullptr) throw RunFailure(std::string("emulator: ") + fault);
  }

  std::uint64_t meet(Meeting meeting, std::uint64_t value, std::uint32_t lane_mask) {
    Thread& thread = threads_[place.thread];
    thread.waiting = meeting;
    thread.value = value;
    thread.lane_mask = lane_mask;
    leave_for(scheduler_stack_);
    scheduler_ = std::move(scheduler_).resume();
    arrive(scheduler_stack_);
    if (abandoned_) throw Abandoned{};
    return thread.value;
  }

  Settings settings;
  Place place;
  std::vector<unsigned char> shared;

 private:
  void start(Thread& thread, const std::function<void()>& body) {
    boost::context::fixedsize_stack allocator(kStackBytes);
    const boost::context::stack_context stack = allocator.allocate();
    thread.stack = {static_cast<char*>(stack.sp) - stack.size, stack.size};
    thread.context =
        fiber(std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack),
              allocator, [this, &body](fiber&& scheduler) {
                arrive(scheduler_stack_);
                scheduler_ = std::move(scheduler);
                try {
                  if (!abandoned_) body();
                } catch (const Abandoned&) {
                  // The block has failed, and its threads only unwind.
                }
                leave_for(scheduler_stack_);
                return std::move(scheduler_);
              });
  }

  void resume(std::uint32_t index) {
    Thread& thread = threads_[index];
    thread.waiting.reset();
    if (!thread.context) return;
    place.thread = index;
    leave_for(thread.stack);
    thread.context = std::move(thread.context).resume();
    arrive(thread.stack);
  }

  [[nodiscard]] std::uint32_t in_turn(std::uint32_t turn, std::uint32_t count) const {
    return settings.reversed ? count - 1 - turn : turn;
  }

  static bool all_alike(std::span<const Thread> threads) {
    return std::all_of(threads.begin(), threads.end(),
                       [&](const Thread& thread) { return thread.waiting == threads[0].waiting; });
  }

  static void exchange(std::span<Thread> lanes) {
    std::array<std::uint64_t, kWarpSize> given{};
    std::uint64_t votes = 0;
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      given[lane] = lanes[lane].value;
      votes |= (given[lane] & 1U) << lane;
    }
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      Thread& thread = lanes[lane];
      thread.value = thread.waiting == Meeting::shuffle ? given.at(lane ^ thread.lane_mask) : votes;
    }
  }

  // Until it returns or needs the other warps. False if its lanes part ways.
  bool run_warp(std::uint32_t warp) {
    const std::span<Thread> lanes(&threads_[std::size_t{warp} * kWarpSize], kWarpSize);
    while (true) {
      for (std::uint32_t turn = 0; turn < kWarpSize; ++turn) {
        resume(warp * kWarpSize + in_turn(turn, kWarpSize));
      }
      if (!all_alike(lanes)) return false;
      if (!lanes[0].waiting || lanes[0].waiting >= Meeting::block_barrier) return true;
      exchange(lanes);
    }
  }

  const char* run_to_end() {
    const std::uint32_t warps = place.threads / kWarpSize;
    while (true) {
      for (std::uint32_t turn = 0; turn < warps; ++turn) {
        if (!run_warp(in_turn(turn, warps))) return "the lanes of a warp diverge at a barrier";
      }
      if (!all_alike(threads_)) return "the warps of a block diverge at a barrier";
      if (!threads_[0].waiting) return nullptr;
      const bool all =
          std::all_of(threads_.begin(), threads_.end(), [](auto& t) { return t.value != 0; });
      for (Thread& thread : threads_) thread.value = all ? 1 : 0;
    }
  }

  std::vector<Thread> threads_;
  fiber scheduler_;
  Stack scheduler_stack_;
  bool abandoned_ = false;
};

thread_local Block* running = nullptr;

}  // namespace

void run_grid(const Settings& settings, std::uint32_t blocks, std::uint32_t threads,
              std::size_t shared_bytes, const std::function<void()>& body) {
  if (blocks == 0 || threads == 0 || threads % kWarpSize != 0) {
    throw RunFailure("emulator: a launch needs whole warps");
  }
  if (settings.fault == Fault::short_shared_memory) shared_bytes -= 128;
  for (std::uint32_t index = settings.fault == Fault::missing_block ? 1 : 0; index < blocks;
       ++index) {
    Block block(settings, {0, threads, index, blocks}, shared_bytes, body);
    running = &block;
    block.run();
    running = nullptr;
  }
}

Place place() { return running->place; }
Fault fault() { return running->settings.fault; }
unsigned char* shared_memory() { return running->shared.data(); }

std::uint64_t meet(Meeting meeting, std::uint64_t value, std::uint32_t lane_mask) {
  const bool barrier = meeting == Meeting::warp_barrier || meeting == Meeting::block_barrier;
  if ((fault() == Fault::no_warp_barrier && meeting == Meeting::warp_barrier) ||
      (fault() == Fault::no_block_barrier && meeting == Meeting::block_barrier) ||
      (fault() == Fault::divergent_barrier && barrier && place().thread == 1)) {
    return 0;
  }
  if (fault() == Fault::shuffle_from_wrong_lane && lane_mask == 2) lane_mask = 1;
  return running->meet(meeting, value, lane_mask);
}

}  // namespace ringsweep::emulator
