// Measures a network at a moment of its present step; see network_memory-inl.hpp for how this is
// included. The whole team must make every call, and all of it gets the answer.

template <class Real, class Team>
class NetworkGauge {
 public:
  using V = Pack<Real>;
  using Outcomes = PerLane<Outcome, Real>;

  // Sums of the turns of a loop's or a lattice's edges.
  struct Windings {
    PerLane<double, Real> right;
    PerLane<double, Real> down;
    PerLane<double, Real> vortices;
  };

  RINGSWEEP_KERNEL explicit NetworkGauge(const NetworkStepper<Real, Team>& stepper)
      : stepper_(stepper) {}

  // Puts the phases at this fraction of the step into Node::seen, which the other calls measure.
  RINGSWEEP_KERNEL_APART void look(double fraction) const {
    Team::sync();
    for (std::uint32_t j = Team::rank(); j < size(); j += Team::width())
      keep(wrap(stepper_.cubic(j).at(V(fraction))), node(j).seen);
    Team::sync();
  }

  // The same with the path's residuals.
  RINGSWEEP_KERNEL_APART void look_closely(double fraction, double time) const {
    const NetworkPath<Real, Team> path(stepper_);
    Team::sync();
    path.find_residuals(fraction, time);
    for (std::uint32_t j = Team::rank(); j < size(); j += Team::width())
      keep(wrap(stepper_.cubic(j).at(V(fraction))) + path.residual(j), node(j).seen);
    Team::sync();
  }

  // Then the score is that of the pattern at these frequencies, not at the reference's.
  RINGSWEEP_KERNEL_APART void align_at(const PerLane<double, Real>& frequencies) const {
    Team::sync();
    for (std::uint32_t j = Team::rank(); j < size(); j += Team::width()) {
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        node(j).seen.lane[lane] += static_cast<Real>(
            wrap_turns(frequencies.lane[lane] * site(j).delay / kTwoPi - site(j).pattern_phase));
      }
    }
    Team::sync();
  }

  RINGSWEEP_KERNEL_APART Outcomes score(Score kind) const {
    PerLane<double, Real> xs{};
    PerLane<double, Real> ys{};
    PerLane<double, Real> squares{};
    for (std::uint32_t j = Team::rank(); j < size(); j += Team::width()) {
      const Chord<V> chord = chord_of(offset_of(j));
      Row<Real> x;
      Row<Real> y;
      keep(chord.x, x);
      keep(chord.y, y);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const double wide_x = x.lane[lane];
        const double wide_y = y.lane[lane];
        xs.lane[lane] += wide_x;
        ys.lane[lane] += wide_y;
        squares.lane[lane] += wide_x * wide_x + wide_y * wide_y;
      }
    }
    Outcomes outcomes;
    PerLane<float, Real> means{};
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const ChordSums sums{total(xs.lane[lane]), total(ys.lane[lane]), total(squares.lane[lane])};
      outcomes.lane[lane] = score_outcome<Real>(sums, size());
      if (kind == Score::correlation) means.lane[lane] = mean_offset(sums, size());
    }
    if (kind == Score::correlation) correlate(means, outcomes);
    return outcomes;
  }

  // `fraction` is that of look(). `shifts` are added to the lag of every edge.
  RINGSWEEP_KERNEL_APART Windings windings(double fraction, const Row<Real>& shifts = {}) const {
    const NetworkView& network = stepper_.network;
    Windings sums{};
    if (network.labelling == Labelling::order) return sums;
    const bool lattice = network.labelling != Labelling::cycle;
    for (std::uint32_t j = Team::rank(); j < size(); j += Team::width()) {
      std::uint32_t e = network.first_edge[j];
      if (!lattice || has_right(j))
        count_turns(j, e++, fraction, shifts, node(j).turns_right, sums.right);
      if (lattice && has_below(j))
        count_turns(j, e, fraction, shifts, node(j).turns_down, sums.down);
    }
    Team::sync();
    for (std::uint32_t j = Team::rank(); lattice && j < size(); j += Team::width()) {
      if (!has_right(j) || !has_below(j)) continue;
      const Edge* const edges = network.edges + network.first_edge[j];
      const Node<Real>& right = node(edges[0].source);
      const Node<Real>& below = node(edges[1].source);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const std::int32_t charge =
            (node(j).turns_right.lane[lane] - below.turns_right.lane[lane]) +
            (right.turns_down.lane[lane] - node(j).turns_down.lane[lane]);
        sums.vortices.lane[lane] += charge < 0 ? -charge : charge;
      }
    }
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      sums.right.lane[lane] = total(sums.right.lane[lane]);
      sums.down.lane[lane] = total(sums.down.lane[lane]);
      sums.vortices.lane[lane] = total(sums.vortices.lane[lane]);
    }
    return sums;
  }

  // Of a lane that has locked with this lag in turns and this order parameter.
  [[nodiscard]] RINGSWEEP_KERNEL std::int32_t label(const Windings& sums, std::size_t lane,
                                                    double lag, double order) const {
    const NetworkView& network = stepper_.network;
    if (network.labelling == Labelling::cycle)
      return static_cast<std::int32_t>(sums.right.lane[lane]);
    Label found{static_cast<std::int32_t>(std::rint(2 * lag))};
    double detail = sums.vortices.lane[lane];
    if (network.labelling == Labelling::torus) {
      const std::uint32_t rows = size() / network.columns;
      found.winding_x = mean_winding(sums.right.lane[lane], rows, network.columns);
      found.winding_y = mean_winding(sums.down.lane[lane], network.columns, rows);
      detail /= 2;
    } else if (network.labelling == Labelling::order) {
      detail = std::rint(kFullOrder * order);
    }
    found.detail = smaller(static_cast<std::int32_t>(detail), network.code.details - 1);
    return pack_label(network.code, found);
  }

 private:
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t size() const { return stepper_.work.size; }
  [[nodiscard]] RINGSWEEP_KERNEL Node<Real>& node(std::uint32_t j) const {
    return stepper_.memory.nodes[j];
  }
  [[nodiscard]] RINGSWEEP_KERNEL const Site& site(std::uint32_t j) const {
    return stepper_.work.sites[stepper_.group(0).first_site + j];
  }
  static RINGSWEEP_KERNEL double total(double part) { return Team::reduce(part, Sum{}); }

  [[nodiscard]] RINGSWEEP_KERNEL bool has_right(std::uint32_t j) const {
    return stepper_.network.labelling == Labelling::torus ||
           (j + 1) % stepper_.network.columns != 0;
  }
  [[nodiscard]] RINGSWEEP_KERNEL bool has_below(std::uint32_t j) const {
    return stepper_.network.labelling == Labelling::torus || j + stepper_.network.columns < size();
  }

  // ψ_j - ψ_0, where ψ_j = x_j + Ωp_j.
  [[nodiscard]] RINGSWEEP_KERNEL V offset_of(std::uint32_t j) const {
    return (fetch(node(j).seen) + V(site(j).pattern_phase)) -
           (fetch(node(0).seen) + V(site(0).pattern_phase));
  }

  RINGSWEEP_KERNEL void correlate(const PerLane<float, Real>& means, Outcomes& outcomes) const {
    PerLane<ShapeSums, Real> shapes{};
    for (std::uint32_t j = Team::rank(); j < size(); j += Team::width()) {
      Row<Real> offsets;
      keep(offset_of(j), offsets);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
        shapes.lane[lane].add(site(j).pattern_shape, offsets.lane[lane], means.lane[lane]);
    }
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const ShapeSums& own = shapes.lane[lane];
      outcomes.lane[lane].mismatch = correlation_mismatch<Real>(
          {total(own.aa), total(own.ad), total(own.dd), total(own.d)}, size());
    }
  }

  // -round(θ/2π) of an edge, from the angle at which f rests. θ is the difference of the present
  // phases less what the source has gained over the delay. The whole turns by which those phases
  // were wrapped cancel around any loop.
  RINGSWEEP_KERNEL void count_turns(std::uint32_t j, std::uint32_t e, double fraction,
                                    const Row<Real>& shifts, PerLane<std::int32_t, Real>& turns,
                                    PerLane<double, Real>& sum) const {
    const Cell& cell = stepper_.cell();
    const std::uint32_t source = stepper_.network.edges[e].source;
    const double tau = stepper_.delay(j, e);
    const double then = fraction - in_steps(tau, cell.step);
    const auto lag = static_cast<std::int32_t>(-smaller(std::floor(then), 0.0));
    V gained = stepper_.cubic(source).gain_by(V(fraction)) -
               stepper_.cubic(source, lag).gain_by(V(then + lag));
    for (std::int32_t back = 1; back <= lag; ++back)
      gained = gained + stepper_.cubic(source, back).gain_by(V(1.0));

    const double frame = lag_in_turns(
        cell.omega, tau, rest_angle(stepper_.network.harmonics, stepper_.network.harmonic_count));
    Row<Real> own;
    keep(nearest(gained + fetch(shifts) + V(wrap_turns(frame)) + fetch(node(j).seen) -
                 fetch(node(source).seen)),
         own);
    const auto whole = static_cast<std::int32_t>(std::rint(frame));
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      turns.lane[lane] = whole + static_cast<std::int32_t>(own.lane[lane]);
      sum.lane[lane] += turns.lane[lane];
    }
  }

  const NetworkStepper<Real, Team>& stepper_;
};
