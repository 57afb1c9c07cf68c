// The mean and deviation of r, and each oscillator's mean frequency, from the opening of a window
// to each time of the results. It only reads the steps, so it changes no other result. See
// cubic-inl.hpp for how this is included.

// What a window keeps of one oscillator of a ring. A ring's stepper keeps no cubics itself.
template <class Real>
struct WindowTrack {
  Cubic<Real> cubic;
  PerLane<double, Real> gained;

  // The state before a step and after it. Slopes are in turns per step.
  RINGSWEEP_KERNEL void begin(const Pack<Real>& phase, const Pack<Real>& slope) {
    keep(phase, cubic.start);
    keep(slope, cubic.linear);
  }
  RINGSWEEP_KERNEL void end(const Pack<Real>& phase, const Pack<Real>& slope) {
    const Pack<Real> rise = wrap(phase - fetch(cubic.start));
    const Pack<Real> cube = mul_sub(Pack<Real>(2.0), rise, fetch(cubic.linear) + slope);
    keep(cube, cubic.cube);
    keep(rise - fetch(cubic.linear) - cube, cubic.square);
  }
};

// r and r² are integrated by Simpson's rule, with one panel in each step. Weak coupling makes the
// steps long, so a window of few steps is cut into panels of its own. All samples lie on the path
// itself, noise included: a curve drawn through them would hide some of its variance.
//
// The lanes must share their step, their window and their times. A Source has group(lane),
// offset(lane), and for oscillator j in the step just taken cubic(j), pattern_phase(j) and
// gained(j). What the path adds to the cubic is residual(j), after find_residuals(fraction, time).
// find_noise(steps) does the same, but may leave out what is too small to show in r.
template <class Real, class Team, class Source>
class Window {
 public:
  RINGSWEEP_KERNEL Window(const WorkView& work, const Source& source, double* details,
                          std::size_t used)
      : work_(work), source_(source), details_(details), used_(used) {}

  // The whole team calls this after every step.
  RINGSWEEP_KERNEL_APART void pass_step(std::int32_t step) {
    step_ = step;
    if (step == 0) begin();
    if (from_ > step + 1.0 || next_ == work_.time_count) return;
    if (step == 0 || from_ > step) open();
    for (std::uint32_t k = next_; k < work_.time_count && is_short(k); ++k) sample_short(k);
    for (; next_ < work_.time_count && end_of(next_) <= step + 1.0; ++next_) report(next_);
    if (next_ == work_.time_count) return;
    if (!is_short(work_.time_count - 1)) sums_ = extended(step + 1.0);
    if (keeps_frequencies()) add_whole_step();
  }

 private:
  using V = Pack<Real>;
  using Values = PerLane<double, Real>;
  static constexpr std::int32_t kFewestPanels = 32;

  // Integrals of r less its first value, which keeps the digits of a small deviation.
  struct Sums {
    Values first;
    Values second;
    Values last;  // that difference where they end
  };

  [[nodiscard]] RINGSWEEP_KERNEL const Cell& cell() const { return source_.group(0).cell; }
  [[nodiscard]] RINGSWEEP_KERNEL bool keeps_frequencies() const {
    return work_.details_per_outcome > kMeanFrequencies;
  }
  // Times are in steps.
  [[nodiscard]] RINGSWEEP_KERNEL double end_of(std::uint32_t k) const {
    return in_steps(result_time(work_, cell(), k), cell().step);
  }
  [[nodiscard]] RINGSWEEP_KERNEL bool is_short(std::uint32_t k) const {
    return end_of(k) - from_ < kFewestPanels;
  }
  [[nodiscard]] RINGSWEEP_KERNEL double* details(std::size_t lane, std::uint32_t k) const {
    const std::size_t index =
        outcome_index(source_.group(lane), work_.time_count, k, source_.offset(lane));
    return details_ + index * work_.details_per_outcome;
  }

  // A time that the window has not begun by gets NaN. The others start with empty sums.
  RINGSWEEP_KERNEL void begin() {
    from_ = in_steps(cell().window_from, cell().step);
    for (next_ = 0; next_ < work_.time_count && end_of(next_) <= from_;) ++next_;
    for (std::uint32_t k = 0; k < work_.time_count; ++k) {
      const std::uint32_t count = k < next_ ? work_.details_per_outcome : kMeanFrequencies;
      for (std::size_t lane = 0; lane < used_; ++lane) {
        for (std::uint32_t i = Team::rank(); i < count; i += Team::width())
          details(lane, k)[i] = k < next_ ? NAN : 0;
      }
    }
    Team::sync();
  }

  RINGSWEEP_KERNEL void open() {
    origin_ = excess_at(from_);
    if (!keeps_frequencies()) return;
    source_.find_residuals(from_ - step_, cell().window_from);
    for (std::uint32_t j = Team::rank(); j < work_.size; j += Team::width()) {
      const Row<Real> before = path_gain(j, from_ - step_);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
        source_.gained(j).lane[lane] = -before.lane[lane];
    }
  }

  RINGSWEEP_KERNEL void add_whole_step() const {
    for (std::uint32_t j = Team::rank(); j < work_.size; j += Team::width()) {
      Row<Real> rise;
      keep(source_.cubic(j).gain_by(V(1.0)), rise);
      Values& gained = source_.gained(j);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) gained.lane[lane] += rise.lane[lane];
    }
  }

  [[nodiscard]] RINGSWEEP_KERNEL Row<Real> path_gain(std::uint32_t j, double fraction) const {
    Row<Real> row;
    keep(source_.cubic(j).gain_by(V(fraction)) + source_.residual(j), row);
    return row;
  }

  // r less its first value.
  [[nodiscard]] RINGSWEEP_KERNEL_APART Values excess_at(double time) const {
    // So many terms are summed in the run's precision before they go into a double.
    constexpr std::uint32_t kTerms = 32;
    source_.find_noise(time);
    const V fraction(time - step_);
    Values xs{};
    Values ys{};
    for (std::uint32_t j = Team::rank(); j < work_.size;) {
      V x(0.0);
      V y(0.0);
      for (std::uint32_t n = 0; n < kTerms && j < work_.size; ++n, j += Team::width()) {
        const Chord<V> chord = chord_of(source_.cubic(j).at(fraction) + source_.residual(j) +
                                        source_.pattern_phase(j));
        x = x + (chord.x + V(1.0));
        y = y + chord.y;
      }
      Row<Real> own_x;
      Row<Real> own_y;
      keep(x, own_x);
      keep(y, own_y);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        xs.lane[lane] += own_x.lane[lane];
        ys.lane[lane] += own_y.lane[lane];
      }
    }
    Values excess;
    const double each = 1.0 / work_.size;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const double x = Team::reduce(xs.lane[lane], Sum{});
      const double y = Team::reduce(ys.lane[lane], Sum{});
      excess.lane[lane] = std::sqrt(x * x + y * y) * each - origin_.lane[lane];
    }
    return excess;
  }

  // The sums with one more panel, which ends within this step.
  [[nodiscard]] RINGSWEEP_KERNEL Sums extended(double end) const {
    const double start = larger<double>(from_, step_);
    const double sixth = (end - start) / 6;
    const Values middle = excess_at((start + end) / 2);
    Sums next{sums_.first, sums_.second, excess_at(end)};
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const double a = sums_.last.lane[lane];
      const double m = middle.lane[lane];
      const double b = next.last.lane[lane];
      next.first.lane[lane] += sixth * (a + 4 * m + b);
      next.second.lane[lane] += sixth * (a * a + 4 * m * m + b * b);
    }
    return next;
  }

  // Each short window has its own samples, whose sums wait in its results. The first adds nothing.
  RINGSWEEP_KERNEL void sample_short(std::uint32_t k) const {
    constexpr std::int32_t kLast = 2 * kFewestPanels;
    const double end = end_of(k);
    const double spacing = (end - from_) / kLast;
    for (std::int32_t i = 1; i <= kLast; ++i) {
      const double time = i == kLast ? end : from_ + i * spacing;
      if (time > step_ + 1.0) return;
      if (time <= step_) continue;
      const Values excess = excess_at(time);
      const double weight = spacing / 3 * (i == kLast ? 1 : i % 2 == 1 ? 4 : 2);
      for (std::size_t lane = 0; Team::rank() == 0 && lane < kLanes<Real> && lane < used_; ++lane) {
        details(lane, k)[kSynchrony] += weight * excess.lane[lane];
        details(lane, k)[kMetastability] += weight * excess.lane[lane] * excess.lane[lane];
      }
    }
  }

  RINGSWEEP_KERNEL_APART void report(std::uint32_t k) const {
    const double end = end_of(k);
    const double length = end - from_;
    // Sums that are not this window's are left empty.
    const Sums sums = is_short(k) ? Sums{} : extended(end);
    for (std::size_t lane = 0; Team::rank() == 0 && lane < kLanes<Real> && lane < used_; ++lane) {
      double* const own = details(lane, k);
      const double mean = (sums.first.lane[lane] + own[kSynchrony]) / length;
      const double square = (sums.second.lane[lane] + own[kMetastability]) / length;
      own[kSynchrony] = smaller(larger(origin_.lane[lane] + mean, 0.0), 1.0);
      own[kMetastability] = std::sqrt(larger(square - mean * mean, 0.0));
    }
    if (!keeps_frequencies()) return;
    source_.find_residuals(end - step_, result_time(work_, cell(), k));
    const double per_turn = kTwoPi / (length * cell().step);
    for (std::uint32_t j = Team::rank(); j < work_.size; j += Team::width()) {
      const Row<Real> last = path_gain(j, end - step_);
      for (std::size_t lane = 0; lane < kLanes<Real> && lane < used_; ++lane) {
        details(lane, k)[kMeanFrequencies + j] =
            source_.group(lane).cell.omega +
            per_turn * (source_.gained(j).lane[lane] + last.lane[lane]);
      }
    }
  }

  const WorkView& work_;
  const Source& source_;
  double* details_;
  std::size_t used_;
  Values origin_{};
  Sums sums_{};
  double from_ = 0;
  std::int32_t step_ = 0;
  std::uint32_t next_ = 0;  // the first time that has no result yet
};
