// The two tasks on a network whose stepper has been started; see network_memory-inl.hpp for how
// this is included. Lanes from `used` on only keep the others company.

// Runs until the frequencies agree. They must do so among the oscillators and over a stretch as
// long as the delays, since equal frequencies at one instant can still be on their way.
template <class Real, class Team>
class NetworkSettler {
 public:
  RINGSWEEP_KERNEL NetworkSettler(NetworkStepper<Real, Team>& stepper, const ResultPlaces& output)
      : stepper_(stepper), output_(output) {}

  RINGSWEEP_KERNEL void run(std::size_t used) {
    const Cell& cell = stepper_.cell();
    const std::int32_t stretch = larger(steps_to_reach(cell.network.check_time, cell.step), 1);
    const double last_step = std::floor(in_steps(cell.end_time, cell.step));
    for (std::uint32_t running = (1U << used) - 1; running != 0;) {
      const bool ends = stepper_.step() + 1.0 + 2.0 * stretch > last_step;
      run_stretch(stretch);
      std::uint32_t locked = 0;
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        if (spread_.lane[lane] <= cell.network.tolerance && stepper_.step() < last_step)
          locked |= 1U << lane;
      }
      const std::uint32_t stopped = ends ? running : running & locked;
      if (stopped != 0) report(stopped, locked);
      running &= ~stopped;
    }
  }

 private:
  using V = Pack<Real>;

  RINGSWEEP_KERNEL void run_stretch(std::int32_t steps) {
    V highest(-1e30);
    V lowest_negated(-1e30);
    for (std::int32_t n = 0; n < steps; ++n) {
      stepper_.advance();
      for (std::uint32_t j = Team::rank(); j < stepper_.work.size; j += Team::width()) {
        const V rise = stepper_.cubic(j).gain_by(V(1.0));
        highest = greater(highest, rise);
        lowest_negated = greater(lowest_negated, V(0.0) - rise);
      }
    }
    Row<Real> highs;
    Row<Real> lows;
    keep(highest, highs);
    keep(lowest_negated, lows);
    const Cell& cell = stepper_.cell();
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const double high = Team::reduce(highs.lane[lane], Largest{}) * kTwoPi / cell.step;
      const double low = -Team::reduce(lows.lane[lane], Largest{}) * kTwoPi / cell.step;
      frequency_.lane[lane] = cell.omega + (high + low) / 2;
      spread_.lane[lane] = high - low;
    }
  }

  [[nodiscard]] RINGSWEEP_KERNEL double lag_of(std::size_t lane) const {
    return lag_in_turns(frequency_.lane[lane], stepper_.cell().network.mean_delay,
                        rest_angle(stepper_.network.harmonics, stepper_.network.harmonic_count));
  }

  [[nodiscard]] RINGSWEEP_KERNEL Row<Real> label_shifts() const {
    const NetworkView& network = stepper_.network;
    const bool two_way = network.labelling != Labelling::order && network.first_edge[1] > 1;
    Row<Real> shifts{};
    for (std::size_t lane = 0; two_way && lane < kLanes<Real>; ++lane)
      shifts.lane[lane] = static_cast<Real>(two_way_lag(lag_of(lane)) - lag_of(lane));
    return shifts;
  }

  RINGSWEEP_KERNEL_APART void report(std::uint32_t stopped, std::uint32_t locked) const {
    const Cell& cell = stepper_.cell();
    const NetworkGauge<Real, Team> gauge(stepper_);
    gauge.look(1);
    const auto windings = gauge.windings(1, label_shifts());
    gauge.align_at(frequency_);
    const auto scores = gauge.score(Score::order);
    for (std::size_t lane = 0; Team::rank() == 0 && lane < kLanes<Real>; ++lane) {
      if ((stopped >> lane & 1U) == 0) continue;
      const std::size_t index = stepper_.group(lane).first_ring + stepper_.offset(lane);
      const bool has_locked = (locked >> lane & 1U) != 0;
      Outcome outcome{.event_time = -1, .order = scores.lane[lane].order};
      if (has_locked) {
        outcome.event_time = static_cast<Real>((stepper_.step() + 1.0) * cell.step);
        outcome.winding = gauge.label(windings, lane, lag_of(lane), outcome.order);
      }
      output_.outcomes[index] = outcome;
      double* const details = output_.details + index * kLockingDetails;
      details[kLockedFrequency] = has_locked ? frequency_.lane[lane] : NAN;
      details[kFrequencySpread] = spread_.lane[lane];
    }
  }

  NetworkStepper<Real, Team>& stepper_;
  const ResultPlaces& output_;
  PerLane<double, Real> frequency_{};  // both over the last stretch
  PerLane<double, Real> spread_{};
};

// Runs to fixed times and scores the state there. A window takes registers even while it is unused,
// so a device also has a kernel without it.
template <class Real, class Team, bool kMayHaveWindow = true>
class NetworkEvolver {
 public:
  RINGSWEEP_KERNEL NetworkEvolver(NetworkStepper<Real, Team>& stepper, const ResultPlaces& output)
      : stepper_(stepper), output_(output), gauge_(stepper) {}

  RINGSWEEP_KERNEL void run(std::size_t used) {
    const WorkView& work = stepper_.work;
    const Cell& cell = stepper_.cell();
    const NetworkPath<Real, Team> path(stepper_);
    Window<Real, Team, NetworkPath<Real, Team>> window(work, path, output_.details, used);
    bool watching = work.watch_passage;
    std::uint32_t time_index = 0;
    Moment due = moment_of(result_time(work, cell, 0), cell.step);
    while (true) {
      stepper_.advance();
      if (output_.crossings != nullptr) record_crossings(used);
      if (watching) watching = watch_passages(used);
      if (kMayHaveWindow && output_.details != nullptr) window.pass_step(stepper_.step());
      while (due.step == stepper_.step()) {
        observe(used, time_index, due.fraction);
        if (++time_index == work.time_count) return;
        due = moment_of(result_time(work, cell, time_index), cell.step);
      }
    }
  }

 private:
  // Returns whether any instance has yet to pass.
  RINGSWEEP_KERNEL_APART bool watch_passages(std::size_t used) {
    gauge_.look(0);
    const PerLane<Outcome, Real> now = gauge_.score(Score::order);
    bool waiting = false;
    for (std::size_t lane = 0; lane < kLanes<Real> && lane < used; ++lane) {
      passages_.lane[lane].see(stepper_.cell(), now.lane[lane].mismatch);
      waiting = waiting || !passages_.lane[lane].has_passed();
    }
    return waiting;
  }

  RINGSWEEP_KERNEL_APART void observe(std::size_t used, std::uint32_t time_index, double fraction) {
    const WorkView& work = stepper_.work;
    const NetworkView& network = stepper_.network;
    const Cell& cell = stepper_.cell();
    const double time = result_time(work, cell, time_index);
    gauge_.look_closely(fraction, time);
    const auto windings = gauge_.windings(fraction);
    const PerLane<Outcome, Real> outcomes = gauge_.score(cell.score);

    for (std::size_t lane = 0; lane < kLanes<Real> && lane < used; ++lane) {
      const std::size_t index =
          outcome_index(stepper_.group(lane), work.time_count, time_index, stepper_.offset(lane));
      Outcome outcome = outcomes.lane[lane];
      outcome.winding = static_cast<std::int32_t>(network.labelling == Labelling::cycle
                                                      ? windings.right.lane[lane]
                                                      : windings.vortices.lane[lane]);
      if (work.watch_passage) {
        outcome.event_time =
            static_cast<Real>(passages_.lane[lane].time_by(cell, fraction, outcome.mismatch));
      }
      if (Team::rank() == 0) output_.outcomes[index] = outcome;
      for (std::uint32_t j = Team::rank(); output_.phases != nullptr && j < work.size;
           j += Team::width()) {
        output_.phases[index * work.size + j] =
            fixed_frame_phase(cell, time, stepper_.memory.nodes[j].seen.lane[lane]);
      }
    }
  }

  RINGSWEEP_KERNEL_APART void record_crossings(std::size_t used) const {
    const WorkView& work = stepper_.work;
    const Cell& own = stepper_.cell();
    // With this κ, a recorder takes its pulls as turns per step.
    const Cell cell{.omega = own.omega,
                    .kappa = kTwoPi / own.step,
                    .step = own.step,
                    .end_time = own.end_time,
                    .crossing_phase = own.crossing_phase};
    for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width()) {
      const Cubic<Real>& now = stepper_.cubic(j);
      for (std::size_t lane = 0; lane < kLanes<Real> && lane < used; ++lane) {
        CrossingRecorder& recorder = stepper_.memory.recorders[j * kLanes<Real> + lane];
        if (stepper_.step() == 0) {
          const std::size_t ring = stepper_.group(lane).first_ring + stepper_.offset(lane);
          recorder =
              CrossingRecorder(cell, now.start.lane[lane],
                               output_.crossings + (ring * work.size + j) * work.crossing_capacity,
                               work.crossing_capacity);
        }
        const double first = now.linear.lane[lane];
        const double square = now.square.lane[lane];
        const double cube = now.cube.lane[lane];
        recorder.record(cell, stepper_.step(), first + square + cube, first,
                        first + 2 * square + 3 * cube);
      }
    }
  }

  NetworkStepper<Real, Team>& stepper_;
  const ResultPlaces& output_;
  NetworkGauge<Real, Team> gauge_;
  PerLane<PassageWatch, Real> passages_{};
};
