// The delay lines of one ring per lane. Compiled once per instruction set by lanes.cpp.

template <class Real>
using LaneRingIds = std::array<RingId, kLanes<Real>>;

template <class Real>
class LaneLines {
 public:
  using Value = Pack<Real>;

  LaneLines(const WorkView& work, Scratch& scratch)
      : work_(work),
        scratch_(scratch),
        senders_(scratch.senders.reserve<Sender<Row<Real>>>(work.size)),
        receivers_(scratch.receivers.reserve<Receivers>(work.size)),
        sources_(scratch.sources.reserve<Source>(work.size)) {}

  // Sets the lines up for new rings and rewinds them to step 0.
  void connect(const LaneRingIds<Real>& rings) {
    bool unchanged = lines_ != nullptr;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      unchanged = unchanged && rings[lane].group == rings_[lane].group &&
                  work_.groups[rings[lane].group].cell.delay_spread == 0;
    }
    rings_ = rings;
    if (!unchanged) build();
    step_ = 0;
    head_ = 0;
    update_ramp();
  }

  // Gives line j the start of its sender, and returns its input at t = 0.
  HWY_INLINE Value set_history(std::uint32_t j, const Value& sender_phase) {
    const Value input = sender_phase + Value(receivers(j).history_offset);
    input.store(sources_[j].history);
    return input;
  }

  HWY_INLINE void set_release(std::uint32_t j, const Value& sender_rise) {
    (sender_rise - Value(history_rise_)).store(sources_[j].slope_jump);
  }

  // The part of W that the whole turns of Ω_h·τ_j make.
  [[nodiscard]] std::int32_t history_winding(std::size_t lane) const { return winding_[lane]; }

  // Calls use(j, input) with this step's input of each oscillator in [first, last).
  template <class Use>
  HWY_INLINE void receive(std::uint32_t first, std::uint32_t last, const Use& use) const {
    // With equal delays, one test and one address serve the whole ring.
    const Receivers& line = receivers_[0];
    if (stride_ == 0 && step_ >= line.plain_from) {
      const Signal<Row<Real>>* mids = &sent_before(0, line.mid.longest);
      const Signal<Row<Real>>* ends = &sent_before(0, line.end.longest);
      for (std::size_t j = first; j < last; ++j) use(j, {Value(mids[j].mid), Value(ends[j].end)});
    } else if (stride_ == 0 && step_ < line.history_until) {
      for (std::uint32_t j = first; j < last; ++j) use(j, history(j));
    } else {
      for (std::uint32_t j = first; j < last; ++j) use(j, receive(j));
    }
  }

  [[nodiscard]] HWY_INLINE Signal<Value> receive(std::uint32_t j) const {
    const Receivers& line = receivers(j);
    if (step_ >= line.plain_from) {
      return {Value(sent_before(j, line.mid.longest).mid),
              Value(sent_before(j, line.end.longest).end)};
    }
    Signal<Value> input = history(j);
    if (step_ < line.history_until) return input;

    input = {read_lanes(j, line.mid, &Signal<Row<Real>>::mid, input.mid),
             read_lanes(j, line.end, &Signal<Row<Real>>::end, input.end)};
    if (step_ > line.mid.longest) return input;
    const Value jump = kink(j).jump;
    return {mul_add(jump, Value(line.kink.mid), input.mid),
            mul_add(jump, Value(line.kink.end), input.end)};
  }

  [[nodiscard]] HWY_INLINE Kink<Value> kink(std::uint32_t j) const {
    const Receivers& line = receivers(j);
    return {where_equal(line.kink_step, step_, Value(sources_[j].slope_jump), Value(0.0)),
            Value(line.kink_reach)};
  }

  // The sending ends of the lines in this step.
  struct Outlet {
    const Sender<Row<Real>>* senders;
    std::size_t stride;
    Signal<Row<Real>>* slot;

    HWY_INLINE void transmit(std::size_t j, const Step<Value>& step) const {
      const Sender<Row<Real>>& rows = senders[j * stride];
      const Signal<Value> sent =
          send(step, {load(rows.mid), load(rows.end), Value(rows.lag_phase)});
      sent.mid.store(slot[j].mid);
      sent.end.store(slot[j].end);
    }
  };
  [[nodiscard]] Outlet outlet() const { return {senders_, stride_, slot(head_)}; }

  void finish_step() {
    Value(slot(head_)[0].mid).store(slot(head_)[work_.size].mid);
    Value(slot(head_)[0].end).store(slot(head_)[work_.size].end);
    ++step_;
    head_ = head_ + 1 == slots_ ? 0 : head_ + 1;
    update_ramp();
  }

  static constexpr std::size_t bytes_per_oscillator() {
    return sizeof(Sender<Row<Real>>) + sizeof(Receivers) + sizeof(Source);
  }

 private:
  static constexpr std::int32_t kNever = std::numeric_limits<std::int32_t>::max();

  struct Lags {
    Row<Real> steps;
    std::int32_t shortest;
    std::int32_t longest;
  };

  // The Receiver of every lane, and the steps in which all lanes can be served alike.
  struct Receivers {
    Lags mid;
    Lags end;
    Row<Real> kink_step;
    Row<Real> kink_reach;
    Row<Real> history_offset;
    Signal<Row<Real>> kink;
    std::int32_t history_until;
    std::int32_t plain_from;
  };

  struct Source {
    Row<Real> history;
    Row<Real> slope_jump;
  };

  [[nodiscard]] HWY_INLINE const Receivers& receivers(std::uint32_t j) const {
    return receivers_[j * stride_];
  }

  // What each oscillator sent in one step, and then oscillator 0's again, to close the ring.
  [[nodiscard]] HWY_INLINE Signal<Row<Real>>* slot(std::int32_t index) const {
    return lines_ + (std::size_t{work_.size} + 1) * index;
  }

  [[nodiscard]] HWY_INLINE const Signal<Row<Real>>& sent_before(std::uint32_t j,
                                                                std::int32_t lag) const {
    return slot(slot_before(head_, lag, slots_))[j + 1];
  }

  [[nodiscard]] HWY_INLINE Signal<Value> history(std::uint32_t j) const {
    const Value start(sources_[j].history);
    return {start + Value(ramp_.mid), start + Value(ramp_.end)};
  }

  // Reads lanes whose lags differ. `value` stays where nothing has arrived yet.
  [[nodiscard]] HWY_INLINE Value read_lanes(std::uint32_t j, const Lags& lags,
                                            Row<Real> Signal<Row<Real>>::*half, Value value) const {
    const std::int32_t arrived = smaller(lags.longest, step_);
    if (arrived - lags.shortest < static_cast<std::int32_t>(kLanes<Real>)) {
      // A few masked loads beat a gather.
      for (std::int32_t lag = lags.shortest; lag <= arrived; ++lag) {
        value = where_equal(lags.steps, lag, Value(sent_before(j, lag).*half), value);
      }
      return value;
    }
    Row<Real> row = value.row();
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const auto lag = static_cast<std::int32_t>(lags.steps.lane[lane]);
      if (lag <= step_) row.lane[lane] = (sent_before(j, lag).*half).lane[lane];
    }
    return Value(row);
  }

  void update_ramp() {
    if (step_ >= slots_ || (step_ > 0 && level_history_)) return;
    const auto half_steps = 2 * static_cast<std::uint32_t>(step_);
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      ramp_.mid.lane[lane] = ramps_[lane].template at<Real>(half_steps + 1);
      ramp_.end.lane[lane] = ramps_[lane].template at<Real>(half_steps + 2);
    }
  }

  void build() {
    slots_ = 0;
    stride_ = 0;
    level_history_ = true;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const Cell& cell = work_.groups[rings_[lane].group].cell;
      slots_ = larger(slots_, history_slots(cell));
      if (cell.shortest_delay != cell.longest_delay || cell.delay_spread != 0) stride_ = 1;
      history_rise_.lane[lane] = static_cast<Real>(history_rise(cell));
      ramps_[lane] = HistoryRamp(history_rise(cell));
      level_history_ = level_history_ && history_rise(cell) == 0;
    }
    lines_ = scratch_.lines.reserve<Signal<Row<Real>>>((std::size_t{work_.size} + 1) * slots_);
    winding_.fill(0);
    for (std::uint32_t j = 0; j < (stride_ == 0 ? 1 : work_.size); ++j) build_line(j);
  }

  void build_line(std::uint32_t j) {
    Receivers& line = receivers_[j];
    Sender<Row<Real>>& senders = senders_[(j + 1) % work_.size * stride_];
    line.mid.shortest = line.end.shortest = line.history_until = kNever;
    line.mid.longest = line.end.longest = line.plain_from = 0;
    const auto copies = static_cast<std::int32_t>(stride_ == 0 ? work_.size : 1);

    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const Group& group = work_.groups[rings_[lane].group];
      const double delay = ring_delay(work_, group, rings_[lane].offset, j);
      const Sender<Real> sender = make_sender<Real>(group.cell, delay);
      set_lane(senders.mid, lane, sender.mid);
      set_lane(senders.end, lane, sender.end);
      senders.lag_phase.lane[lane] = sender.lag_phase;

      const Receiver<Real> receiver = make_receiver<Real>(group.cell, delay, slots_);
      set_lag(line.mid, lane, receiver.mid_lag);
      set_lag(line.end, lane, receiver.end_lag);
      line.kink_step.lane[lane] = static_cast<Real>(receiver.kink_step);
      line.kink_reach.lane[lane] = receiver.kink_reach;
      line.history_offset.lane[lane] = receiver.history_offset;
      line.kink.mid.lane[lane] = receiver.kink_mid;
      line.kink.end.lane[lane] = receiver.kink_end;
      line.history_until = smaller(line.history_until,
                                   receiver.kink_step < 0 ? receiver.end_lag : receiver.kink_step);
      line.plain_from = larger(line.plain_from, larger(receiver.mid_lag, receiver.kink_step + 1));
      winding_[lane] += copies * receiver.winding;
    }
    if (line.mid.shortest != line.mid.longest || line.end.shortest != line.end.longest) {
      line.plain_from = kNever;
    }
  }

  static void set_lag(Lags& lags, std::size_t lane, std::int32_t lag) {
    lags.steps.lane[lane] = static_cast<Real>(lag);
    lags.shortest = smaller(lags.shortest, lag);
    lags.longest = larger(lags.longest, lag);
  }

  Row<Real> history_rise_{};
  Signal<Row<Real>> ramp_{};  // the history's phase in this step
  const WorkView work_;
  Scratch& scratch_;
  Sender<Row<Real>>* senders_;  // by the oscillator that sends
  Receivers* receivers_;        // by the oscillator that listens
  Source* sources_;             // likewise
  Signal<Row<Real>>* lines_ = nullptr;
  std::size_t stride_ = 0;  // 0 when one sender and receiver serve all lines
  LaneRingIds<Real> rings_{};
  std::array<HistoryRamp, kLanes<Real>> ramps_{};
  std::array<std::int32_t, kLanes<Real>> winding_{};
  std::int32_t slots_ = 0;
  std::int32_t step_ = 0;
  std::int32_t head_ = 0;  // the slot that this step writes
  bool level_history_ = true;
};
