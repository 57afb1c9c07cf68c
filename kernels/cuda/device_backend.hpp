// The back end for one device. nvcc compiles it for a GPU, and the tests for their emulator.
#pragma once

#include <device_runtime.hpp>

#include <algorithm>
#include <mutex>
#include <utility>

#include "kernels/cuda/evolve_kernel.hpp"
#include "kernels/cuda/network_kernel.hpp"
#include "kernels/cuda/reductions.hpp"
#include "kernels/cuda/screener.hpp"
#include "kernels/cuda/settle_kernel.hpp"
#include "kernels/cuda/sine_kernel.hpp"
#include "kernels/cuda/window_kernel.hpp"
#include "ringsweep/backend.hpp"
#include "ringsweep/numerics/refinement.hpp"

namespace ringsweep::cuda {

template <class Real>
BatchShape batch_shape(std::uint32_t size, std::uint32_t rings, std::size_t slots,
                       std::size_t watcher_bytes = 0) {
  return {size, rings, slots, sizeof(Real), sizeof(Member<Real>) + watcher_bytes};
}

template <class Real>
LaunchPlan network_plan(const NetworkShape& shape, std::uint32_t instances,
                        const DeviceInfo& device) {
  return plan_network_launch(shape.size, instances, NetworkMemory<Real>::hot_bytes(shape),
                             NetworkMemory<Real>::cold_bytes(shape), device);
}

// A kernel's blocks fill the device. So its workers take turns with it, and share the memory that a
// turn needs; one prepares and copies its batch while another's runs.
struct SharedDevice {
  explicit SharedDevice(int index) : index(index) {}
  SharedDevice(const SharedDevice&) = delete;
  SharedDevice& operator=(const SharedDevice&) = delete;
  ~SharedDevice() { return_to_device(index); }

  int index;
  std::mutex turn;
  DeviceBuffer scratch;
  Reducer reducer;
};

class DeviceWorker : public Worker {
 public:
  DeviceWorker(DeviceInfo device, std::shared_ptr<SharedDevice> shared)
      : device_(std::move(device)), shared_(std::move(shared)) {}
  DeviceWorker(const DeviceWorker&) = delete;
  DeviceWorker& operator=(const DeviceWorker&) = delete;
  ~DeviceWorker() override { return_to_device(device_.index); }

  Results run(const Work& work) override {
    if (work.groups.empty()) return {};
    use_device(device_.index);
    return work.precision == Precision::float32 ? run_as<float>(work) : run_as<double>(work);
  }

 private:
  WorkView upload(const Work& work) {
    WorkView view = work.view();
    view.groups = groups_.upload<Group>(staging_, work.groups);
    view.sites = sites_.upload<Site>(staging_, work.sites);
    view.given = given_.upload<double>(staging_, work.given);
    view.plane_a = plane_a_.upload(staging_, work.plane_a);
    view.plane_b = plane_b_.upload(staging_, work.plane_b);
    view.earlier_times = times_.upload(staging_, work.earlier_times);
    return view;
  }

  // All of the arguments but those of the launch.
  NetworkArguments upload_network(const Work& work, WorkView batch) {
    NetworkView view = work.network;
    const auto given = [&](const Variation& variation) {
      return std::span(variation.deviations, variation.law == Law::given ? work.size : 0);
    };
    view.first_edge = first_edges_.upload<std::uint32_t>(staging_, work.graph->first_edge);
    view.edges = edges_.upload<Edge>(staging_, work.graph->edges);
    view.harmonics = harmonics_.upload(staging_, std::span(view.harmonics, view.harmonic_count));
    view.omega.deviations = omegas_.upload(staging_, given(view.omega));
    view.kappa.deviations = kappas_.upload(staging_, given(view.kappa));
    const RefinedBatch refined = refine(work);
    const RingId* rings = nullptr;
    if (!refined.rings.empty()) {
      batch.groups = refined_groups_.upload<Group>(staging_, refined.groups);
      rings = refined_rings_.upload<RingId>(staging_, refined.rings);
    }
    return {batch, view, refined.shape, rings, false, nullptr, 0, {}};
  }

  template <class Real>
  Results run_as(const Work& work) {
    const WorkView view = upload(work);
    const NetworkArguments network = work.graph ? upload_network(work, view) : NetworkArguments();
    ScreenArguments<Real> screen = screener_.prepare<Real>(staging_, work, view);
    std::unique_lock turn(shared_->turn);
    const ResultPlaces output{outcomes_.reserve<Outcome>(work.outcome_count()),
                              phases_.reserve<double>(work.phase_count()),
                              crossings_.reserve<double>(work.crossing_count()),
                              details_.reserve<double>(work.detail_count())};
    auto* const turns = turns_.reserve<std::int32_t>(work.turn_count());
    if (work.graph) {
      run_network<Real>(work, network, output);
    } else if (screen.stretches == 0) {
      run_rings<Real>(work, view, {work.ring_count()}, output, turns);
      if (work.details_per_outcome > 0) run_window<Real>(work, view, output.details);
    } else {
      screen.outcomes = output.outcomes;
      screen.turns = turns;
      const RingList whole = screener_.run(staging_, device_, screen);
      if (whole.count > 0) run_rings<Real>(work, view, whole, output, turns);
    }

    Results results;
    std::vector<TallySlot> tallies;
    if (work.task == Task::settle) {
      tallies = shared_->reducer.tally<Real>(staging_, device_, view, output.outcomes);
    } else {
      results.sums = shared_->reducer.sum_scores(staging_, view, output.outcomes);
    }
    turn.unlock();

    if (!tallies.empty()) results.tallies = ordered_tallies(tallies, view);
    if (work.keep_outcomes)
      results.outcomes = download(staging_, output.outcomes, work.outcome_count());
    for (const std::uint32_t index : work.watched) {
      results.watched.push_back(download(staging_, output.outcomes + index, 1).front());
    }
    results.phases = download(staging_, output.phases, work.phase_count());
    results.crossings = download(staging_, output.crossings, work.crossing_count());
    results.details = download(staging_, output.details, work.detail_count());
    results.turns = download(staging_, turns, work.turn_count());
    return results;
  }

  template <class Real>
  void run_network(const Work& work, NetworkArguments arguments, const ResultPlaces& output) {
    const LaunchPlan plan = network_plan<Real>(arguments.shape, work.ring_count(), device_);
    arguments.on_chip = plan.shared_lines;
    arguments.scratch =
        shared_->scratch.reserve<unsigned char>(plan.most_blocks * plan.global_line_bytes);
    arguments.block_bytes = plan.global_line_bytes;
    arguments.output = output;
    if (work.task == Task::settle) {
      launch<NetworkKernel<Real, NetworkSettler<Real, BlockTeam>>>(plan, device_, arguments);
    } else if (work.details_per_outcome > 0) {
      launch<NetworkKernel<Real, NetworkEvolver<Real, BlockTeam>>>(plan, device_, arguments);
    } else {
      launch<NetworkKernel<Real, NetworkEvolver<Real, BlockTeam, false>>>(plan, device_, arguments);
    }
  }

  template <class Real>
  static BatchShape shape_of(const Work& work, std::uint32_t rings, std::size_t watcher_bytes) {
    std::int32_t slots = 0;
    for (const Group& group : work.groups) slots = std::max(slots, history_slots(group.cell));
    BatchShape shape = batch_shape<Real>(work.size, rings, slots, watcher_bytes);
    shape.curved_history = work.start == StartKind::history;
    return shape;
  }

  // One allocation for all scratch, so that batches of different shapes never hold more than the
  // largest of them planned for. The parts are in order of alignment. The first is what watches
  // each oscillator, and is returned too.
  template <class Real>
  std::pair<KernelArguments<Real>, void*> ring_arguments(const WorkView& view, RingList list,
                                                         const BatchShape& shape,
                                                         const LaunchPlan& plan) {
    const std::size_t members = plan.most_blocks * plan.members;
    const std::size_t watcher_bytes = members * (shape.member_bytes - sizeof(Member<Real>));
    const std::size_t line_bytes = plan.most_blocks * plan.global_line_bytes;
    auto* scratch =
        shared_->scratch.reserve<unsigned char>(line_bytes + members * shape.member_bytes);
    KernelArguments<Real> arguments{};
    arguments.work = view;
    arguments.list = list;
    arguments.slots = static_cast<std::int32_t>(shape.slots);
    arguments.team_width = plan.team_width;
    if (!plan.shared_lines)
      arguments.global_lines = reinterpret_cast<Real*>(scratch + watcher_bytes);
    arguments.members = reinterpret_cast<Member<Real>*>(scratch + watcher_bytes + line_bytes);
    return {arguments, scratch};
  }

  template <class Real>
  void run_rings(const Work& work, const WorkView& view, RingList list, const ResultPlaces& output,
                 std::int32_t* turns) {
    const bool crossings = work.crossing_capacity > 0;
    BatchShape shape = shape_of<Real>(work, list.count, crossings ? sizeof(CrossingRecorder) : 0);
    shape.crossings = crossings;
    const LaunchPlan plan = plan_launch(shape, device_);
    auto [arguments, recorders] = ring_arguments<Real>(view, list, shape, plan);
    arguments.recorders = static_cast<CrossingRecorder*>(recorders);
    arguments.outcomes = output.outcomes;
    arguments.phases = output.phases;
    arguments.crossings = output.crossings;
    arguments.turns = turns;
    integrate(work.task, plan, arguments);
  }

  template <class Real>
  void run_window(const Work& work, const WorkView& view, double* details) {
    BatchShape shape = shape_of<Real>(work, work.ring_count(), sizeof(WindowTrack<Real>));
    shape.window = true;
    const LaunchPlan plan = plan_launch(shape, device_);
    const auto [rings, tracks] = ring_arguments<Real>(view, {work.ring_count()}, shape, plan);
    const WindowArguments<Real> arguments{rings, static_cast<WindowTrack<Real>*>(tracks), details};
    if (shape.curved_history) {
      launch<WindowKernel<Real, true>>(plan, device_, arguments);
    } else {
      launch<WindowKernel<Real, false>>(plan, device_, arguments);
    }
  }

  template <class Real>
  void integrate(Task task, const LaunchPlan& plan, const KernelArguments<Real>& arguments) {
    if (arguments.work.start == StartKind::history) {
      integrate_with<Ring<Real, Layout::wide, Lines::either, true>>(task, plan, arguments);
    } else if (plan.layout == Layout::wide) {
      integrate_with<Ring<Real, Layout::wide, Lines::either>>(task, plan, arguments);
    } else if (plan.layout == Layout::warp && plan.shared_lines) {
      integrate_with<Ring<Real, Layout::warp, Lines::shared>>(task, plan, arguments);
    } else if (plan.layout == Layout::warp) {
      integrate_with<Ring<Real, Layout::warp, Lines::global>>(task, plan, arguments);
    } else if (plan.shared_lines) {
      integrate_with<Ring<Real, Layout::block, Lines::shared>>(task, plan, arguments);
    } else {
      integrate_with<Ring<Real, Layout::block, Lines::global>>(task, plan, arguments);
    }
  }

  template <class RingType, class Arguments>
  void integrate_with(Task task, const LaunchPlan& plan, const Arguments& arguments) {
    if (task == Task::settle) {
      launch<SettleKernel<RingType>>(plan, device_, arguments);
    } else if (arguments.crossings != nullptr) {
      launch<EvolveKernel<RingType, RingType::kWide>>(plan, device_, arguments);
    } else {
      launch<EvolveKernel<RingType>>(plan, device_, arguments);
    }
  }

  DeviceInfo device_;
  std::shared_ptr<SharedDevice> shared_;
  Staging staging_;
  Screener screener_;
  DeviceBuffer groups_;
  DeviceBuffer sites_;
  DeviceBuffer given_;
  DeviceBuffer plane_a_;
  DeviceBuffer plane_b_;
  DeviceBuffer times_;
  DeviceBuffer outcomes_;
  DeviceBuffer phases_;
  DeviceBuffer crossings_;
  DeviceBuffer turns_;
  DeviceBuffer details_;
  DeviceBuffer first_edges_;
  DeviceBuffer edges_;
  DeviceBuffer harmonics_;
  DeviceBuffer omegas_;
  DeviceBuffer kappas_;
  DeviceBuffer refined_groups_;
  DeviceBuffer refined_rings_;
};

class DeviceBackend : public Backend {
 public:
  static constexpr unsigned kWorkers = 2;

  explicit DeviceBackend(DeviceInfo device) : device_(std::move(device)) {}

  [[nodiscard]] std::string name() const override { return "cuda"; }
  [[nodiscard]] std::string device() const override { return device_.name; }
  [[nodiscard]] unsigned worker_count(unsigned /*threads*/) const override { return kWorkers; }

  // Batches meant to last around a tenth of a second, together within a quarter of the free
  // memory.
  [[nodiscard]] BatchLimits batch_limits() const override {
    return {.oscillator_steps = 2e8 * device_.multiprocessors,
            .ring_multiple = 4 * device_.multiprocessors,
            .oscillators_to_fill =
                static_cast<double>(device_.multiprocessors) * device_.threads_per_multiprocessor,
            .host_bytes = 32e6,
            .device_bytes = static_cast<double>(device_.free_bytes) / 4 / kWorkers};
  }

  [[nodiscard]] ScratchNeed scratch_need(std::uint32_t size, double slots,
                                         Precision precision) const override {
    const auto whole_slots = static_cast<std::size_t>(slots);
    const BatchShape shape = precision == Precision::float32
                                 ? batch_shape<float>(size, 1, whole_slots)
                                 : batch_shape<double>(size, 1, whole_slots);
    const std::size_t members = size * (shape.member_bytes + std::max(sizeof(CrossingRecorder),
                                                                      sizeof(WindowTrack<double>)));
    return {.device_bytes =
                static_cast<double>(plan_launch(shape, device_).global_line_bytes + members)};
  }

  [[nodiscard]] ScratchNeed network_need(const NetworkShape& shape,
                                         Precision precision) const override {
    const LaunchPlan plan = precision == Precision::float32
                                ? network_plan<float>(shape, 1, device_)
                                : network_plan<double>(shape, 1, device_);
    return {.device_bytes = static_cast<double>(plan.global_line_bytes)};
  }

  [[nodiscard]] double device_scratch_bytes() const override {
    return static_cast<double>(device_.scratch_bytes());
  }

  [[nodiscard]] std::unique_ptr<Worker> make_worker() const override {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<SharedDevice> shared = shared_.lock();
    if (!shared) shared_ = shared = std::make_shared<SharedDevice>(device_.index);
    return std::make_unique<DeviceWorker>(device_, std::move(shared));
  }

  [[nodiscard]] double measure_sines_per_second() const override {
    use_device(device_.index);
    // Half of the threads that fit keep the sine units busy, and are sure to be launched.
    LaunchPlan plan;
    plan.threads = SineKernel::kMaxThreads;
    plan.most_blocks =
        device_.multiprocessors * device_.threads_per_multiprocessor / 2 / plan.threads;
    const std::size_t threads = std::size_t{plan.most_blocks} * plan.threads;
    DeviceBuffer sums;
    return best_rate([&](std::uint32_t rounds) {
      launch<SineKernel>(plan, device_, SineArguments{rounds, sums.reserve<float>(threads)});
      return static_cast<double>(threads) * rounds * SineKernel::kSinesInARound;
    });
  }

 private:
  DeviceInfo device_;
  mutable std::mutex mutex_;
  mutable std::weak_ptr<SharedDevice> shared_;  // its memory goes with the last worker
};

}  // namespace ringsweep::cuda
