// Runs rings to fixed times and scores them. Compiled once per instruction set by lanes.cpp.

template <class Real>
class Evolver {
 public:
  Evolver(const WorkView& work, Scratch& scratch, Results& results)
      : lanes_(work, scratch),
        work_(work),
        results_(results),
        recorders_(scratch.recorders.reserve<CrossingRecorder>(
            work.crossing_capacity > 0 ? work.size * kLanes<Real> : 0)) {}

  void run(std::span<const RingId> rings) {
    lanes_.start(rings);
    used_ = rings.size();
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      aim(lane, lane < used_ ? 0 : work_.time_count);
    }
    if (work_.crossing_capacity > 0) start_crossings();

    std::int32_t due = next_due();
    while (true) {
      if (work_.crossing_capacity > 0) record_crossings();
      for (; due == lanes_.step(); due = next_due()) observe();
      if (due == kFinished) return;
      lanes_.template advance<false>();
    }
  }

 private:
  using Value = Pack<Real>;
  static constexpr std::int32_t kFinished = std::numeric_limits<std::int32_t>::max();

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

  [[nodiscard]] HWY_INLINE Value pattern_phase(std::uint32_t j, bool one_group) const {
    if (one_group) return Value(work_.sites[lanes_.group(0).first_site + j].pattern_phase);
    Row<Real> row;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      row.lane[lane] =
          static_cast<Real>(work_.sites[lanes_.group(lane).first_site + j].pattern_phase);
    }
    return Value(row);
  }

  // Scores the lanes whose time falls in the coming step. Interpolating inside a previewed step
  // leaves the integration the same whichever times are asked for.
  HWY_NOINLINE void observe() {
    bool one_group = true;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      one_group = one_group && lanes_.ring(lane).group == lanes_.ring(0).group;
    }
    const HermiteWeights<Value> weights = load(weights_);
    std::array<double, kLanes<Real>> sum_x{};
    std::array<double, kLanes<Real>> sum_y{};
    std::array<double, kLanes<Real>> sum_square{};
    Value slips(0.0);
    Value origin(0.0);
    for (std::uint32_t j = 0; j < work_.size; ++j) {
      const auto [input, kink, step] = lanes_.preview(j);
      const Value phase = interpolate(step.from.phase, step, weights);
      const Value angle = angle_within(step, input, kink, lanes_.gains(), Value(fraction_));
      slips = slips + slip(step.from.angle, angle);

      const Value aligned = phase + pattern_phase(j, one_group);
      if (j == 0) origin = aligned;
      const Chord<Value> chord = chord_of(aligned - origin);
      const Row<Real> xs = chord.x.row();
      const Row<Real> ys = chord.y.row();
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const double x = xs.lane[lane];
        const double y = ys.lane[lane];
        sum_x[lane] += x;
        sum_y[lane] += y;
        sum_square[lane] += x * x + y * y;
      }
      if (!results_.phases.empty()) keep_phases(j, phase.row());
    }

    const Row<Real> slipped = slips.row();
    for (std::size_t lane = 0; lane < used_; ++lane) {
      if (due_[lane] != lanes_.step()) continue;
      results_.outcomes[outcome_of(lane)] =
          score_outcome<Real>({sum_x[lane], sum_y[lane], sum_square[lane]}, work_.size,
                              lanes_.winding(lane) + static_cast<std::int32_t>(slipped.lane[lane]));
      aim(lane, time_index_[lane] + 1);
    }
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
  CrossingRecorder* recorders_;  // [oscillator][lane]
  std::size_t used_ = 0;
  std::array<std::uint32_t, kLanes<Real>> time_index_{};
  std::array<std::int32_t, kLanes<Real>> due_{};
};

template <class Real>
void evolve(const WorkView& work, std::span<const RingId> rings, Scratch& scratch,
            Results& results) {
  Evolver<Real> evolver(work, scratch, results);
  for (std::size_t first = 0; first < rings.size(); first += kLanes<Real>) {
    evolver.run(rings.subspan(first, smaller(kLanes<Real>, rings.size() - first)));
  }
}
