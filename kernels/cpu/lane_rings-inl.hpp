// One ring per SIMD lane, stepped together. Compiled once per instruction set by lanes.cpp.

template <class Real>
class LaneRings {
 public:
  using Value = Pack<Real>;

  LaneRings(const WorkView& work, Scratch& scratch)
      : lines_(work, scratch),
        work_(work),
        oscillators_(scratch.oscillators.reserve<Oscillator<Row<Real>>>(work.size)),
        turns_(work.keep_turns ? scratch.turns.reserve<Turns>(work.size) : nullptr) {}

  // Puts new rings at t = 0. Lanes beyond `rings` repeat the last.
  void start(std::span<const RingId> rings) {
    last_nudge_ = -1;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      rings_[lane] = rings[smaller(lane, rings.size() - 1)];
      gain_.lane[lane] = static_cast<Real>(coupling_gain(group(lane).cell));
      if (group(lane).nudge.step > 0) last_nudge_ = larger(last_nudge_, group(lane).nudge.step);
    }
    lines_.connect(rings_);
    draw_phases();

    Value turns(0.0);
    Value widest(0.0);
    for (std::uint32_t j = 0; j < work_.size; ++j) {
      Oscillator<Row<Real>>& oscillator = oscillators_[j];
      const Value sender_phase(oscillators_[j + 1 == work_.size ? 0 : j + 1].phase);
      const Value unwrapped = lines_.set_history(j, sender_phase) - Value(oscillator.phase);
      const Value angle = wrap(unwrapped);
      const Value pull = sine(angle);
      store({Value(oscillator.phase), Value(0.0), angle, pull}, oscillator);
      lines_.set_release(j == 0 ? work_.size - 1 : j - 1, Value(gain_) * pull);
      turns = turns - nearest(unwrapped);
      if (turns_ != nullptr) turns_[j] = {(Value(0.0) - nearest(unwrapped)).row(), angle.row()};
      widest = widen(widest, angle);
    }
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      winding_[lane] = lines_.history_winding(lane);
    }
    turns.store(slips_);
    widest.store(widest_);
    crossed_ = {};
    step_ = 0;
  }

  // Takes one step. It keeps widest() up to date with `kWatchBand`, and has_slipped() without.
  template <bool kWatchBand>
  HWY_NOINLINE HWY_FLATTEN void advance() {
    Value slips(slips_);
    Value watched = kWatchBand ? Value(0.0) : Value(crossed_);
    for (std::uint32_t first = 0; first < work_.size; first += kTile) {
      advance_tile<kWatchBand>(first, smaller(kTile, work_.size - first), slips, watched);
    }
    slips.store(slips_);
    watched.store(kWatchBand ? widest_ : crossed_);
    lines_.finish_step();
    if (turns_ != nullptr) count_turns();

    // Before a float could lose count of them.
    if (++step_ % kStepsPerFlush == 0) {
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) winding_[lane] = winding(lane);
      slips_ = {};
    }
    if (step_ <= last_nudge_) nudge();
  }

  // The next step of one oscillator, without taking it.
  struct Preview {
    Signal<Value> input;
    Kink<Value> kink;
    Step<Value> step;
  };
  [[nodiscard]] HWY_INLINE Preview preview(std::uint32_t j) const {
    const Signal<Value> input = lines_.receive(j);
    return {input, lines_.kink(j), take_step(load(oscillators_[j]), input, gains())};
  }

  [[nodiscard]] HWY_INLINE Gains<Value> gains() const { return gains_of(Value(gain_)); }
  [[nodiscard]] std::int32_t step() const { return step_; }
  [[nodiscard]] RingId ring(std::size_t lane) const { return rings_[lane]; }
  [[nodiscard]] const Group& group(std::size_t lane) const {
    return work_.groups[rings_[lane].group];
  }
  [[nodiscard]] Real phase(std::uint32_t j, std::size_t lane) const {
    return oscillators_[j].phase.lane[lane];
  }
  [[nodiscard]] HWY_INLINE Value phases(std::uint32_t j) const {
    return Value(oscillators_[j].phase);
  }
  // In turns per step.
  [[nodiscard]] HWY_INLINE Value slopes(std::uint32_t j) const {
    return Value(gain_) * Value(oscillators_[j].pull);
  }
  [[nodiscard]] bool has_slipped(std::size_t lane) const { return crossed_.lane[lane] != 0; }
  [[nodiscard]] std::int32_t winding(std::size_t lane) const {
    return winding_[lane] + static_cast<std::int32_t>(slips_.lane[lane]);
  }
  // See Results::turns.
  void copy_turns(std::size_t lane, std::vector<std::int32_t>& turns) const {
    for (std::uint32_t j = 0; j < work_.size; ++j) {
      const std::size_t place = turn_place(work_, group(lane), rings_[lane].offset, j);
      if (place != kTurnNotKept)
        turns[place] = static_cast<std::int32_t>(turns_[j].count.lane[lane]);
    }
  }
  // Each ring's largest |θ_j|.
  [[nodiscard]] const Row<Real>& widest() const { return widest_; }

  static double scratch_bytes(std::uint32_t size, double slots) {
    return (size + 1) *
           (sizeof(Oscillator<Row<Real>>) + sizeof(Turns) + sizeof(WindowTrack<Real>) +
            LaneLines<Real>::bytes_per_oscillator() + kLanes<Real> * sizeof(CrossingRecorder) +
            slots * sizeof(Signal<Row<Real>>));
  }

 private:
  static constexpr std::uint32_t kTile = 32;
  static constexpr std::int32_t kStepsPerFlush = (1 << 22) / kMaxRingSize;

  struct Turns {
    Row<Real> count;
    Row<Real> last_angle;
  };

  struct Stages {
    Signal<Row<Real>> gap;
    Row<Real> second;
    Row<Real> third_then_rise;
  };

  // take_step(), one stage at a time over a tile of oscillators. A whole step is one chain of some
  // 160 cycles, too long for the processor to overlap with the next; four short loops run twice as
  // fast.
  template <bool kWatchBand>
  HWY_INLINE void advance_tile(std::uint32_t first, std::size_t count, Value& slips,
                               Value& watched) {
    std::array<Stages, kTile> tile;
    Oscillator<Row<Real>>* const oscillators = oscillators_ + first;
    const Gains<Value> gain = gains();

    lines_.receive(first, first + count, [&](std::size_t j, const Signal<Value>& input) HWY_ATTR {
      const Value phase(oscillators[j - first].phase);
      const Value mid_gap = input.mid - phase;
      Stages& stages = tile[j - first];
      mid_gap.store(stages.gap.mid);
      (input.end - phase).store(stages.gap.end);
      stage_pull(mid_gap, gain.half, Value(oscillators[j - first].pull)).store(stages.second);
    });
    // The middle stages leave the memory idle, and fetch the next tile.
    const std::size_t ahead =
        lines_.are_far() ? smaller<std::size_t>(count, work_.size - first - count) : 0;
    for (std::size_t k = 0; k < count; ++k) {
      if (k < ahead) {
        const auto& [phase, carry, angle, pull] = oscillators[kTile + k];
        for (const Row<Real>* row : {&phase, &carry, &angle, &pull}) __builtin_prefetch(row, 1);
      }
      stage_pull(Value(tile[k].gap.mid), gain.half, Value(tile[k].second))
          .store(tile[k].third_then_rise);
    }
    for (std::size_t k = 0; k < count; ++k) {
      if (k < ahead) lines_.fetch_ahead(first + kTile + k);
      step_rise(Value(oscillators[k].pull), Value(tile[k].second), Value(tile[k].third_then_rise),
                Value(tile[k].gap.end), gain)
          .store(tile[k].third_then_rise);
    }
    lines_.with_outlet([&](const auto& transmit) HWY_ATTR {
      for (std::size_t k = 0; k < count; ++k) {
        const Step<Value> step =
            end_step(load(oscillators[k]), Value(tile[k].gap.end), Value(tile[k].third_then_rise));
        transmit(first + k, step);
        store(step.to, oscillators[k]);
        const Value turn = slip(step.from.angle, step.to.angle);
        slips = slips + turn;
        watched = kWatchBand ? widen(watched, step.to.angle) : mul_add(turn, turn, watched);
      }
    });
  }

  void count_turns() {
    for (std::uint32_t j = 0; j < work_.size; ++j) {
      const Value angle(oscillators_[j].angle);
      (Value(turns_[j].count) + slip(Value(turns_[j].last_angle), angle)).store(turns_[j].count);
      angle.store(turns_[j].last_angle);
    }
  }

  // Through the carry, which the coming step adds to the phase.
  void nudge() {
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      if (group(lane).nudge.step != step_) continue;
      for (std::uint32_t j = 0; j < work_.size; ++j) {
        oscillators_[j].carry.lane[lane] += static_cast<Real>(nudge_turns(group(lane).nudge, j));
      }
    }
  }

  void draw_phases() {
    bool nudged = false;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
      nudged = nudged || group(lane).nudge.radians != 0;
    if (!nudged && work_.start == StartKind::uniform)
      return draw_random_phases<StartKind::uniform>();
    if (!nudged && work_.start == StartKind::noise) return draw_random_phases<StartKind::noise>();

    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const std::uint32_t offset = rings_[lane].offset;
      Draw bits{};
      for (std::uint32_t j = 0; j < work_.size; ++j) {
        if (j % kSitesPerDraw == 0) bits = start_draw(work_, group(lane), offset, j);
        oscillators_[j].phase.lane[lane] =
            static_cast<Real>(start_phase(work_, group(lane), offset, j, bits));
      }
    }
  }

  // What start_phase() gives, arranged so that the compiler runs Philox across the lanes. A basin
  // run is only some twenty steps, so its starts matter.
  template <StartKind kStart>
  HWY_NOINLINE HWY_FLATTEN void draw_random_phases() {
    constexpr bool kNoise = kStart == StartKind::noise;
    std::array<std::uint64_t, kLanes<Real>> seeds{};
    std::array<std::uint64_t, kLanes<Real>> samples{};
    std::array<double, kLanes<Real>> gains{};
    std::array<const Site*, kLanes<Real>> sites{};
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      seeds[lane] = group(lane).cell.seed;
      samples[lane] = group(lane).first_sample + rings_[lane].offset;
      gains[lane] = group(lane).cell.start_gain;
      sites[lane] = work_.sites + group(lane).first_site;
    }
    for (std::uint32_t first = 0; first < work_.size; first += kSitesPerDraw) {
      std::array<std::array<std::conditional_t<kNoise, double, Real>, kLanes<Real>>, kSitesPerDraw>
          drawn;
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const Draw bits = draw(seeds[lane], kNoise ? Stream::noise_start : Stream::uniform_start,
                               samples[lane], first);
        const auto number = [&](std::uint32_t k) HWY_ATTR {
          if constexpr (kNoise) drawn[k][lane] = bits.normal(k);
          if constexpr (!kNoise) drawn[k][lane] = bits.centred(k);
        };
        number(0), number(1), number(2), number(3);
      }
      for (std::uint32_t j = first; j < smaller(first + kSitesPerDraw, work_.size); ++j) {
        for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
          const auto number = drawn[j - first][lane];
          oscillators_[j].phase.lane[lane] = static_cast<Real>(
              kNoise ? wrap_turns(gains[lane] * number - sites[lane][j].pattern_phase) : number);
        }
      }
    }
  }

  Row<Real> gain_{};
  Row<Real> slips_{};    // changes of W not yet in winding_
  Row<Real> crossed_{};  // slips in either direction
  Row<Real> widest_{};
  LaneLines<Real> lines_;
  const WorkView work_;
  Oscillator<Row<Real>>* oscillators_;
  Turns* turns_;  // null unless they are kept
  LaneRingIds<Real> rings_{};
  std::array<std::int32_t, kLanes<Real>> winding_{};
  std::int32_t step_ = 0;
  std::int32_t last_nudge_ = -1;
};
