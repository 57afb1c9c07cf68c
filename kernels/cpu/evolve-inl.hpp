// Runs rings to fixed times and scores them. Compiled once per instruction set by lanes.cpp.

template <class Real>
class Evolver {
 public:
  Evolver(const WorkView& work, Scratch& scratch, Results& results)
      : lanes_(work, scratch),
        work_(work),
        results_(results),
        window_source_(work_, lanes_, scratch),
        recorders_(scratch.recorders.reserve<CrossingRecorder>(
            work.crossing_capacity > 0 ? work.size * kLanes<Real> : 0)) {}

  void run(std::span<const RingId> rings) {
    lanes_.start(rings);
    used_ = rings.size();
    one_group_ = true;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      aim(lane, lane < used_ ? 0 : work_.time_count);
      one_group_ = one_group_ && lanes_.ring(lane).group == lanes_.ring(0).group;
    }
    if (work_.crossing_capacity > 0) start_crossings();
    passages_.fill({});
    bool watching = work_.watch_passage;

    const bool has_window = work_.details_per_outcome > 0;
    if (has_window) window_source_.start();
    RingWindow window(work_, window_source_, results_.details.data(), used_);

    std::int32_t due = next_due();
    while (true) {
      if (work_.crossing_capacity > 0) record_crossings();
      if (watching) watching = watch_passages();
      for (; due == lanes_.step(); due = next_due()) observe();
      // A window reads the steps once they are taken, the last one too.
      if (has_window) advance_in(window);
      if (due == kFinished) return;
      if (!has_window) lanes_.template advance<false>();
    }
  }

 private:
  using Value = Pack<Real>;
  using RingWindow = Window<Real, TeamOfOne, LaneWindowSource<Real>>;
  static constexpr std::int32_t kFinished = std::numeric_limits<std::int32_t>::max();

  HWY_NOINLINE void advance_in(RingWindow& window) {
    const Cell& cell = lanes_.group(0).cell;
    const bool near = lanes_.step() + 2.0 > cell.window_from / cell.step;
    if (near) window_source_.before_step();
    lanes_.template advance<false>();
    if (near) window_source_.after_step();
    window.pass_step(lanes_.step() - 1);
  }

  // Points a lane at its next time.
  void aim(std::size_t lane, std::uint32_t time_index) {
    time_index_[lane] = time_index;
    due_[lane] = kFinished;
    if (time_index == work_.time_count) return;
    const Cell& cell = lanes_.group(lane).cell;
    const Moment moment = moment_of(result_time(work_, cell, time_index), cell.step);
    due_[lane] = moment.step;
    fraction_.lane[lane] = static_cast<Real>(moment.fraction);
    set_lane(weights_, lane, hermite_weights<Real>(moment.fraction, coupling_gain(cell)));
  }

  [[nodiscard]] std::int32_t next_due() const {
    std::int32_t earliest = kFinished;
    for (const std::int32_t step : due_) earliest = smaller(earliest, step);
    return earliest;
  }

  [[nodiscard]] std::size_t outcome_of(std::size_t lane) const {
    return outcome_index(lanes_.group(lane), work_.time_count, time_index_[lane],
                         lanes_.ring(lane).offset);
  }

  [[nodiscard]] const Site& site(std::size_t lane, std::uint32_t j) const {
    return work_.sites[lanes_.group(lane).first_site + j];
  }

  [[nodiscard]] HWY_INLINE Value pattern_phase(std::uint32_t j) const {
    if (one_group_) return Value(site(0, j).pattern_phase);
    Row<Real> row;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      row.lane[lane] = static_cast<Real>(site(lane, j).pattern_phase);
    }
    return Value(row);
  }

  // Calls use(j, ψ_j - ψ_0) for each oscillator, where ψ_j is phase_of(j) + Ωp_j.
  template <class PhaseOf, class Use>
  HWY_INLINE void for_each_offset(const PhaseOf& phase_of, const Use& use) const {
    Value origin(0.0);
    for (std::uint32_t j = 0; j < work_.size; ++j) {
      const Value aligned = phase_of(j) + pattern_phase(j);
      if (j == 0) origin = aligned;
      use(j, aligned - origin);
    }
  }

  // ChordSums of every lane, laid out so that the compiler adds them as vectors.
  struct LaneChords {
    std::array<double, kLanes<Real>> x{};
    std::array<double, kLanes<Real>> y{};
    std::array<double, kLanes<Real>> square{};

    ChordSums operator[](std::size_t lane) const { return {x[lane], y[lane], square[lane]}; }
  };

  template <class PhaseOf>
  [[nodiscard]] HWY_INLINE LaneChords sum_chords(const PhaseOf& phase_of) const {
    LaneChords sums;
    for_each_offset(phase_of, [&](std::uint32_t /*j*/, const Value& offset) HWY_ATTR {
      const Chord<Value> chord = chord_of(offset);
      const Row<Real> xs = chord.x.row();
      const Row<Real> ys = chord.y.row();
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const double x = xs.lane[lane];
        const double y = ys.lane[lane];
        sums.x[lane] += x;
        sums.y[lane] += y;
        sums.square[lane] += x * x + y * y;
      }
    });
    return sums;
  }

  [[nodiscard]] HWY_NOINLINE std::array<ShapeSums, kLanes<Real>> sum_shapes(
      const LaneChords& chords) const {
    std::array<float, kLanes<Real>> means{};
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      means[lane] = mean_offset(chords[lane], work_.size);
    }
    const HermiteWeights<Value> weights = load(weights_);
    const auto phase_of = [&](std::uint32_t j) HWY_ATTR {
      const Step<Value> step = lanes_.preview(j).step;
      return interpolate(step.from.phase, step, weights);
    };
    std::array<ShapeSums, kLanes<Real>> sums;
    for_each_offset(phase_of, [&](std::uint32_t j, const Value& offset) HWY_ATTR {
      const Row<Real> offsets = offset.row();
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        sums[lane].add(site(lane, j).pattern_shape, offsets.lane[lane], means[lane]);
      }
    });
    return sums;
  }

  // Scores the lanes whose time falls in the coming step. Interpolating inside a previewed step
  // leaves the integration the same whichever times are asked for.
  HWY_NOINLINE void observe() {
    const HermiteWeights<Value> weights = load(weights_);
    Value slips(0.0);
    Value crossed(0.0);
    const LaneChords chords = sum_chords([&](std::uint32_t j) HWY_ATTR {
      const auto [input, kink, step] = lanes_.preview(j);
      const Value phase = interpolate(step.from.phase, step, weights);
      const Value angle = angle_within(step, input, kink, lanes_.gains(), Value(fraction_));
      const Value turn = slip(step.from.angle, angle);
      slips = slips + turn;
      crossed = mul_add(turn, turn, crossed);
      if (!results_.phases.empty()) keep_phases(j, phase.row());
      return phase;
    });

    std::optional<std::array<ShapeSums, kLanes<Real>>> shapes;
    const Row<Real> net_slips = slips.row();
    const Row<Real> any_slips = crossed.row();
    for (std::size_t lane = 0; lane < used_; ++lane) {
      if (due_[lane] != lanes_.step()) continue;
      const Cell& cell = lanes_.group(lane).cell;
      Outcome outcome = score_outcome<Real>(chords[lane], work_.size);
      outcome.winding = lanes_.winding(lane) + static_cast<std::int32_t>(net_slips.lane[lane]);
      outcome.slipped = lanes_.has_slipped(lane) || any_slips.lane[lane] != 0;
      if (cell.score == Score::correlation) {
        if (!shapes) shapes = sum_shapes(chords);
        outcome.mismatch = correlation_mismatch<Real>((*shapes)[lane], work_.size);
      }
      if (work_.watch_passage) {
        outcome.event_time = static_cast<Real>(
            passages_[lane].time_by(cell, fraction_.lane[lane], outcome.mismatch));
      }
      results_.outcomes[outcome_of(lane)] = outcome;
      aim(lane, time_index_[lane] + 1);
    }
  }

  // Returns whether any ring has yet to pass.
  HWY_NOINLINE bool watch_passages() {
    const LaneChords chords =
        sum_chords([&](std::uint32_t j) HWY_ATTR { return lanes_.phases(j); });
    bool waiting = false;
    for (std::size_t lane = 0; lane < used_; ++lane) {
      passages_[lane].see(lanes_.group(lane).cell,
                          score_outcome<Real>(chords[lane], work_.size).mismatch);
      waiting = waiting || !passages_[lane].has_passed();
    }
    return waiting;
  }

  void keep_phases(std::uint32_t j, const Row<Real>& phases) {
    for (std::size_t lane = 0; lane < used_; ++lane) {
      if (due_[lane] != lanes_.step()) continue;
      const Cell& cell = lanes_.group(lane).cell;
      results_.phases[outcome_of(lane) * work_.size + j] =
          fixed_frame_phase(cell, result_time(work_, cell, time_index_[lane]), phases.lane[lane]);
    }
  }

  void start_crossings() {
    for (std::size_t lane = 0; lane < used_; ++lane) {
      const Group& group = lanes_.group(lane);
      const std::size_t ring = group.first_ring + lanes_.ring(lane).offset;
      for (std::uint32_t j = 0; j < work_.size; ++j) {
        double* times = &results_.crossings[(ring * work_.size + j) * work_.crossing_capacity];
        recorders_[j * kLanes<Real> + lane] =
            CrossingRecorder(group.cell, lanes_.phase(j, lane), times, work_.crossing_capacity);
      }
    }
  }

  HWY_NOINLINE void record_crossings() {
    for (std::uint32_t j = 0; j < work_.size; ++j) {
      const Step<Value> step = lanes_.preview(j).step;
      const Row<Real> rise = step.rise.row();
      const Row<Real> start_pull = step.from.pull.row();
      const Row<Real> end_pull = step.to.pull.row();
      for (std::size_t lane = 0; lane < used_; ++lane) {
        recorders_[j * kLanes<Real> + lane].record(lanes_.group(lane).cell, lanes_.step(),
                                                   rise.lane[lane], start_pull.lane[lane],
                                                   end_pull.lane[lane]);
      }
    }
  }

  Row<Real> fraction_{};  // where in its step each lane's next time falls
  HermiteWeights<Row<Real>> weights_{};
  LaneRings<Real> lanes_;
  const WorkView work_;
  Results& results_;
  LaneWindowSource<Real> window_source_;
  CrossingRecorder* recorders_;  // [oscillator][lane]
  std::size_t used_ = 0;
  bool one_group_ = false;
  std::array<PassageWatch, kLanes<Real>> passages_{};
  std::array<std::uint32_t, kLanes<Real>> time_index_{};
  std::array<std::int32_t, kLanes<Real>> due_{};
};

template <class Real>
void evolve(const WorkView& work, std::span<const RingId> rings, Scratch& scratch,
            Results& results) {
  Evolver<Real> evolver(work, scratch, results);
  const auto may_join = [&](RingId a, RingId b) {
    const Cell& left = work.groups[a.group].cell;
    const Cell& right = work.groups[b.group].cell;
    return left.step == right.step && left.window_from == right.window_from &&
           left.end_time == right.end_time;
  };
  for (std::size_t used = 0; !rings.empty(); rings = rings.subspan(used)) {
    const std::size_t most = smaller(kLanes<Real>, rings.size());
    used = work.details_per_outcome > 0 ? 1 : most;
    while (used < most && may_join(rings[0], rings[used])) ++used;
    evolver.run(rings.first(used));
  }
}
