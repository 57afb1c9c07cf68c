// MPI carries only ranges and verdicts. Results travel through the journals.
#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <thread>
#include <utility>

#include "host/cluster/crew.hpp"
#include "host/sweep/machine.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

constexpr int kLeader = 0;
constexpr int kTag = 0;

// MPI's own waits spin, which would take a core from the workers.
template <class Start>
MPI_Status patiently(Start start) {
  using namespace std::chrono_literals;
  MPI_Request request = MPI_REQUEST_NULL;
  start(&request);
  MPI_Status status;
  for (auto pause = 20us;; pause = std::min(2 * pause, 1000us)) {
    int done = 0;
    MPI_Test(&request, &done, &status);
    if (done != 0) return status;
    std::this_thread::sleep_for(pause);
  }
}

template <class T>
void send(const T& value, int to) {
  patiently(
      [&](auto* r) { MPI_Isend(&value, sizeof value, MPI_BYTE, to, kTag, MPI_COMM_WORLD, r); });
}

// Returns the sender.
template <class T>
int receive(T& value, int from) {
  const auto start = [&](auto* r) {
    MPI_Irecv(&value, sizeof value, MPI_BYTE, from, kTag, MPI_COMM_WORLD, r);
  };
  return patiently(start).MPI_SOURCE;
}

struct Request {
  std::uint64_t batch = 0;  // 0 when the rank leaves
  std::uint64_t rings = 0;  // done since its last request
  double cost = 0;
};

class RemoteSupply : public Supply {
 public:
  std::optional<Range> take(std::uint64_t batch) override {
    ask(batch);
    Range block;
    receive(block, kLeader);
    return block.size() > 0 ? std::optional(block) : std::nullopt;
  }

  void report(std::uint64_t rings, double cost) override {
    const std::scoped_lock lock(mutex_);
    next_.rings += rings;
    next_.cost += cost;
  }

  void leave() { ask(0); }

 private:
  void ask(std::uint64_t batch) {
    std::unique_lock lock(mutex_);
    Request request = std::exchange(next_, {});
    lock.unlock();
    request.batch = batch;
    send(request, kLeader);
  }

  std::mutex mutex_;
  Request next_;
};

void serve(Dealer& dealer, int ranks) {
  while (ranks > 0) {
    Request request;
    const int rank = receive(request, MPI_ANY_SOURCE);
    dealer.report(request.rings, request.cost);
    if (request.batch > 0) {
      send(dealer.take(request.batch).value_or(Range()), rank);
    } else {
      dealer.stop();
      --ranks;
    }
  }
}

// Ranks that were not bound to cores of their own share them out.
MachineShare share_of_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int place = 0;
  int neighbours = 0;
  MPI_Comm_rank(node, &place);
  MPI_Comm_size(node, &neighbours);

  const std::vector<unsigned> own = allowed_cpus();
  int cpus = static_cast<int>(own.back()) + 1;
  MPI_Allreduce(MPI_IN_PLACE, &cpus, 1, MPI_INT, MPI_MAX, node);
  std::vector<int> users(cpus);
  for (const unsigned cpu : own) users[cpu] = 1;
  MPI_Allreduce(MPI_IN_PLACE, users.data(), cpus, MPI_INT, MPI_SUM, node);
  MPI_Comm_free(&node);

  double threads = 1e-6;
  for (const unsigned cpu : own) threads += 1.0 / users[cpu];
  threads = std::min(threads, cpu_quota() / neighbours);
  return {std::max(static_cast<unsigned>(threads), 1U), usable_memory_bytes() / neighbours, place};
}

class MpiCrew : public Crew {
 public:
  MpiCrew() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) {
      MPI_Finalize();
      throw RunFailure("this MPI does not allow threads. Use another, or --shard with --alone");
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    machine_ = share_of_node();
  }
  MpiCrew(const MpiCrew&) = delete;
  MpiCrew& operator=(const MpiCrew&) = delete;
  ~MpiCrew() override {
    // The launcher ends all ranks once one exits with a fault, so none may before all have spoken.
    patiently([](auto* r) { MPI_Ibarrier(MPI_COMM_WORLD, r); });
    MPI_Finalize();
  }

  [[nodiscard]] unsigned size() const override { return size_; }
  [[nodiscard]] bool leads() const override { return rank_ == kLeader; }
  [[nodiscard]] MachineShare machine() const override { return machine_; }

  void together(const std::function<void()>& action) override {
    constexpr int kBadInput = 1;
    constexpr int kFailure = 2;
    std::array<int, 2> worst{0, rank_};
    std::string message;
    try {
      action();
    } catch (const std::exception& error) {
      worst[0] = dynamic_cast<const BadInput*>(&error) != nullptr ? kBadInput : kFailure;
      message = leads() ? error.what() : fmt::format("rank {}: {}", rank_, error.what());
    }
    patiently([&](auto* r) {
      MPI_Iallreduce(MPI_IN_PLACE, worst.data(), 1, MPI_2INT, MPI_MAXLOC, MPI_COMM_WORLD, r);
    });
    if (worst[1] != rank_) message.clear();
    if (worst[0] == kBadInput) throw BadInput(message);
    if (worst[0] == kFailure) throw RunFailure(message);
  }

  std::string lead(const std::function<std::string()>& action) override {
    std::string answer;
    together([&] {
      if (leads()) answer = action();
    });
    int size = static_cast<int>(answer.size());
    MPI_Bcast(&size, 1, MPI_INT, kLeader, MPI_COMM_WORLD);
    answer.resize(size);
    MPI_Bcast(answer.data(), size, MPI_CHAR, kLeader, MPI_COMM_WORLD);
    return answer;
  }

  bool any(bool own) override {
    int found = own ? 1 : 0;
    patiently([&](auto* r) {
      MPI_Iallreduce(MPI_IN_PLACE, &found, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, r);
    });
    return found != 0;
  }

  void share_out(Dealer& dealer, const std::function<void(Supply&)>& work) override {
    together([&] {
      RemoteSupply remote;
      const std::jthread server =
          leads() ? std::jthread(serve, std::ref(dealer), size_ - 1) : std::jthread();
      const auto leave = [&] { leads() ? dealer.stop() : remote.leave(); };
      try {
        work(leads() ? static_cast<Supply&>(dealer) : remote);
      } catch (...) {
        leave();
        throw;
      }
      leave();
    });
  }

 private:
  int rank_ = 0;
  int size_ = 1;
  MachineShare machine_;
};

}  // namespace

std::unique_ptr<Crew> join_mpi() { return std::make_unique<MpiCrew>(); }

}  // namespace ringsweep
