// One ring, as one thread of its team sees it.
#pragma once

#include <type_traits>

#include "kernels/cuda/one_lane.hpp"
#include "ringsweep/numerics/crossings.hpp"
#include "ringsweep/numerics/curved_history.hpp"
#include "ringsweep/results.hpp"

namespace ringsweep::cuda {

// One oscillator with its ends of two delay lines.
template <class Real>
struct Member {
  Oscillator<Real> state;
  Sender<Real> sender;
  Receiver<Real> receiver;
  Real history;        // the input at t = 0
  Real slope_jump;     // of the oscillator that it listens to, at t = 0
  Signal<Real> bend;   // what a curved history adds to `history` in this step
  std::int32_t turns;  // in the wide layout; see Results::turns
};

template <class Real>
struct KernelArguments {
  WorkView work;
  RingList list;
  std::int32_t slots;
  std::uint32_t team_width;
  Real* global_lines;  // null when they are in shared memory
  Member<Real>* members;
  CrossingRecorder* recorders;
  Outcome* outcomes;
  double* phases;  // null unless they are kept
  double* crossings;
  std::int32_t* turns;  // likewise
};

// The wide layout leaves the choice of memory to run time, since its members are global anyway.
enum class Lines : std::uint8_t { shared, global, either };

// Curved histories have kernels of their own, so that they cost the others no registers.
template <class RealType, Layout kLayout, Lines kLines, bool kCurved = false>
class Ring {
 public:
  using Real = RealType;
  using Team = std::conditional_t<kLayout == Layout::warp, WarpTeam, BlockTeam>;
  static constexpr std::uint32_t kMaxThreads =
      kLayout == Layout::warp ? kWarpLayoutThreads : kMaxBlockThreads;
  // On a multiprocessor, which allows each thread 128 registers. Left to itself, the compiler
  // spills to fit more.
  static constexpr std::uint32_t kLeastBlocks = kMaxBlockThreads / kMaxThreads;
  static constexpr bool kWide = kLayout == Layout::wide;

  RINGSWEEP_KERNEL explicit Ring(const KernelArguments<Real>& arguments)
      : arguments_(arguments),
        team_(arguments.team_width),
        crew_bytes_(slot_bytes() * arguments.slots) {
    const bool shared =
        kLines == Lines::shared || (kLines == Lines::either && arguments.global_lines == nullptr);
    memory_ = shared ? shared_memory() + kReductionBytes
                     : reinterpret_cast<unsigned char*>(arguments.global_lines);
    lines_end_ = ((shared ? team_.crew_in_block() : crew()) + 1) * crew_bytes_;
  }

  // Calls run() once for each ring that falls to this team, with the ring at t = 0. A team without
  // a ring of its own shadows the last, so that its crew stays whole.
  template <class Run>
  RINGSWEEP_KERNEL void for_each_ring(const Run& run) {
    const std::uint32_t count = arguments_.list.count;
    const std::uint32_t stride = block_count() * team_.crews_in_block() * team_.teams_in_crew();
    for (std::uint32_t first = crew() * team_.teams_in_crew(); first < count; first += stride) {
      const std::uint32_t index = first + team_.place_in_crew();
      real_ = index < count;
      const std::uint32_t place = smaller(index, count - 1);
      start(arguments_.list.rings == nullptr ? place : arguments_.list.rings[place]);
      run();
    }
  }

  // Calls visit(j, member) for this thread's oscillators.
  template <class Visit>
  RINGSWEEP_KERNEL void for_each_member(const Visit& visit) {
    if constexpr (kWide) {
      Member<Real>* members = arguments_.members + std::size_t{block_index()} * size();
      for (std::uint32_t j = team_.rank(); j < size(); j += team_.width()) visit(j, members[j]);
    } else if (team_.rank() < size()) {
      visit(team_.rank(), own_);
    }
  }

  template <bool kPastHistory = false>
  [[nodiscard]] RINGSWEEP_KERNEL Signal<Real> receive(std::uint32_t j,
                                                      const Member<Real>& member) const {
    const Receiver<Real>& line = member.receiver;
    const Signal<Index> sent = kWide ? sent_to(j, line) : reading_;
    if (kPastHistory || step_ > line.mid_lag) return {at(sent.mid), at(sent.end)};
    const auto half_steps = 2 * static_cast<std::uint32_t>(step_);
    const Signal<Real> gained =
        kCurved ? member.bend
                : Signal<Real>{ramp_.at<Real>(half_steps + 1), ramp_.at<Real>(half_steps + 2)};
    const Real mid = step_ < line.mid_lag ? member.history + gained.mid : at(sent.mid);
    const Real end = step_ < line.end_lag ? member.history + gained.end : at(sent.end);
    const Real jump = kink(member).jump;
    return {mul_add(jump, line.kink_mid, mid), mul_add(jump, line.kink_end, end)};
  }

  [[nodiscard]] RINGSWEEP_KERNEL Kink<Real> kink(const Member<Real>& member) const {
    return {step_ == member.receiver.kink_step ? member.slope_jump : Real{0},
            member.receiver.kink_reach};
  }

  // Takes one step. The team must synchronise before the next, or before any receive().
  template <bool kPastHistory = false>
  RINGSWEEP_KERNEL void advance() {
    widest_ = 0;
    for_each_member([&](std::uint32_t j, Member<Real>& member) {
      const Step<Real> step = take_step(member.state, receive<kPastHistory>(j, member), gain_);
      const Signal<Real> signal = send(step, member.sender);
      Real* const sent = &at(kWide ? place(head_, 0, j) : writing_);
      sent[0] = signal.mid;
      sent[columns()] = signal.end;
      member.state = step.to;
      const std::int32_t turn = nearest_whole(step.to.angle - step.from.angle);
      winding_ += turn;
      if constexpr (kWide) member.turns += turn;
      slipped_ |= turn;
      widest_ = larger(widest_, std::fabs(step.to.angle));
    });
    ++step_;
    if constexpr (kCurved) update_bends();
    if constexpr (kWide) {
      head_ = head_ + 1 == arguments_.slots ? 0 : head_ + 1;
    } else {
      reading_ = {next_slot(reading_.mid), next_slot(reading_.end)};
      writing_ = next_slot(writing_);
    }
  }

  // The whole crew takes steps until `stop`.
  RINGSWEEP_KERNEL void advance_to(std::int32_t stop) {
    for (; step_ < smaller(stop, arguments_.slots); team_.sync()) advance();
    for (; step_ < stop; team_.sync()) advance<true>();
  }

  [[nodiscard]] RINGSWEEP_KERNEL const Team& team() const { return team_; }
  [[nodiscard]] RINGSWEEP_KERNEL const WorkView& work() const { return arguments_.work; }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t size() const { return work().size; }
  [[nodiscard]] RINGSWEEP_KERNEL const Group& group() const { return work().groups[id_.group]; }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t offset() const { return id_.offset; }
  [[nodiscard]] RINGSWEEP_KERNEL bool is_real() const { return real_; }
  [[nodiscard]] RINGSWEEP_KERNEL std::int32_t step() const { return step_; }
  [[nodiscard]] RINGSWEEP_KERNEL const Gains<Real>& gains() const { return gain_; }

  // This thread's share of W, its largest |θ|, and whether one of its θ has passed π.
  [[nodiscard]] RINGSWEEP_KERNEL std::int32_t winding() const { return winding_; }
  [[nodiscard]] RINGSWEEP_KERNEL Real widest() const { return widest_; }
  [[nodiscard]] RINGSWEEP_KERNEL bool has_slipped() const { return slipped_ != 0; }
  [[nodiscard]] RINGSWEEP_KERNEL std::int32_t turns(const Member<Real>& member) const {
    return kWide ? member.turns : winding_ - member.receiver.winding;
  }

 private:
  using Index = std::conditional_t<kLines == Lines::shared, std::uint32_t, std::size_t>;

  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t crew() const {
    return block_index() * team_.crews_in_block() + team_.crew_in_block();
  }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t columns() const { return team_.columns(size()); }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t next(std::uint32_t j) const {
    return j + 1 == size() ? 0 : j + 1;
  }

  // Lines are [slot][mid, end][sender], so the threads of a warp touch consecutive words. Places
  // in them count bytes, as the load instructions do.
  [[nodiscard]] RINGSWEEP_KERNEL Index slot_bytes() const {
    return Index{2 * sizeof(Real)} * columns();
  }
  [[nodiscard]] RINGSWEEP_KERNEL Index place(std::int32_t slot, std::int32_t half,
                                             std::uint32_t sender) const {
    const Index value =
        static_cast<Index>(2 * slot + half) * columns() + team_.first_column() + sender;
    return lines_end_ - crew_bytes_ + value * Index{sizeof(Real)};
  }
  [[nodiscard]] RINGSWEEP_KERNEL Index next_slot(Index place) const {
    place += slot_bytes();
    return place < lines_end_ ? place : place - crew_bytes_;
  }
  [[nodiscard]] RINGSWEEP_KERNEL Real& at(Index place) const {
    return *reinterpret_cast<Real*>(memory_ + place);
  }
  [[nodiscard]] RINGSWEEP_KERNEL Real& entry(std::int32_t slot, std::int32_t half,
                                             std::uint32_t sender) const {
    return at(place(slot, half, sender));
  }
  [[nodiscard]] RINGSWEEP_KERNEL Signal<Index> sent_to(std::uint32_t j,
                                                       const Receiver<Real>& line) const {
    return {place(slot_before(head_, line.mid_lag, arguments_.slots), 0, next(j)),
            place(slot_before(head_, line.end_lag, arguments_.slots), 1, next(j))};
  }

  // Apart from the step itself, since together they need more registers than a thread has.
  RINGSWEEP_KERNEL void update_bends() {
    for_each_member([&](std::uint32_t j, Member<Real>& member) {
      if (step_ >= member.receiver.mid_lag) return;
      const auto after = [&](double steps) {
        return static_cast<Real>(wrap_turns(heard_bend(work(), group(), id_.offset, j, steps)));
      };
      member.bend = {after(step_ + 0.5), after(step_ + 1.0)};
    });
  }

  RINGSWEEP_KERNEL void connect() {
    const Cell& cell = group().cell;
    gain_ = gains_of(static_cast<Real>(coupling_gain(cell)));
    history_rise_ = static_cast<Real>(history_rise(cell));
    ramp_ = HistoryRamp(history_rise(cell));
    for_each_member([&](std::uint32_t j, Member<Real>& member) {
      const std::uint32_t listener = j == 0 ? size() - 1 : j - 1;
      member.sender = make_sender<Real>(cell, ring_delay(work(), group(), id_.offset, listener));
      member.receiver =
          make_receiver<Real>(cell, ring_delay(work(), group(), id_.offset, j), arguments_.slots);
    });
  }

  // Neighbours swap their start phases and first slopes through the lines' last slot, which the
  // first step does not write.
  RINGSWEEP_KERNEL void start(std::uint32_t index) {
    const bool same_group = id_.group != kNoGroup && index - group().first_ring < group().count;
    id_ = same_group ? RingId{id_.group, index - group().first_ring} : locate_ring(work(), index);
    if (!same_group || group().cell.delay_spread != 0) connect();
    step_ = 0;
    head_ = 0;
    winding_ = 0;
    widest_ = 0;
    slipped_ = 0;
    if constexpr (!kWide) {
      // A thread without an oscillator never uses them.
      const std::uint32_t j = smaller(team_.rank(), size() - 1);
      reading_ = sent_to(j, own_.receiver);
      writing_ = place(0, 0, j);
    }

    const std::int32_t exchange = arguments_.slots - 1;
    team_.sync();
    for_each_member([&](std::uint32_t j, Member<Real>& member) {
      const Draw bits = start_draw(work(), group(), id_.offset, j);
      member.state.phase = static_cast<Real>(start_phase(work(), group(), id_.offset, j, bits));
      entry(exchange, 0, j) = member.state.phase;
    });
    team_.sync();
    for_each_member([&](std::uint32_t j, Member<Real>& member) {
      member.history = entry(exchange, 0, next(j)) + member.receiver.history_offset;
      Real input = member.history;
      Real last_rise = history_rise_;
      if constexpr (kCurved) {
        const double bend = heard_bend(work(), group(), id_.offset, j, 0);
        input += static_cast<Real>(wrap_turns(bend));
        winding_ -= static_cast<std::int32_t>(std::rint(bend));
        last_rise = static_cast<Real>(history_bend(work(), group(), id_.offset, j, 0).rise);
      }
      const Real unwrapped = input - member.state.phase;
      const Real angle = wrap(unwrapped);
      member.state = {member.state.phase, 0, angle, sine(angle)};
      entry(exchange, 1, j) = gain_.whole * member.state.pull - last_rise;
      member.turns = -static_cast<std::int32_t>(nearest(unwrapped));
      winding_ += member.receiver.winding + member.turns;
      widest_ = larger(widest_, std::fabs(angle));
    });
    team_.sync();
    for_each_member([&](std::uint32_t j, Member<Real>& member) {
      member.slope_jump = entry(exchange, 1, next(j));
    });
    if constexpr (kCurved) update_bends();
  }

  static constexpr std::uint32_t kNoGroup = 0xffffffffU;

  const KernelArguments<Real>& arguments_;
  Team team_;
  Index crew_bytes_;
  unsigned char* memory_;
  Index lines_end_;
  // A thread with one oscillator moves these along, which is cheaper than working them out.
  Signal<Index> reading_{};
  Index writing_ = 0;
  Member<Real> own_{};  // in registers, except in the wide layout
  RingId id_{kNoGroup, 0};
  bool real_ = false;
  std::int32_t slipped_ = 0;
  Gains<Real> gain_{};
  Real history_rise_ = 0;
  HistoryRamp ramp_;
  std::int32_t step_ = 0;
  std::int32_t head_ = 0;  // of the wide layout
  std::int32_t winding_ = 0;
  Real widest_ = 0;
};

}  // namespace ringsweep::cuda
