// A network's path within its present step: the stepper's cubics, with the noise's Brownian bridge
// and the ripples of averaged oscillators on them. It is the Source of a Window. See
// network_memory-inl.hpp for how this is included.

template <class Real, class Team>
class NetworkPath {
 public:
  using V = Pack<Real>;

  RINGSWEEP_KERNEL explicit NetworkPath(const NetworkStepper<Real, Team>& stepper)
      : stepper_(stepper), smooth_(stepper.cell().network.noise == 0 && !stepper.averages()) {}

  [[nodiscard]] RINGSWEEP_KERNEL const Group& group(std::size_t lane) const {
    return stepper_.group(lane);
  }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t offset(std::size_t lane) const {
    return stepper_.offset(lane);
  }
  [[nodiscard]] RINGSWEEP_KERNEL const Cubic<Real>& cubic(std::uint32_t j) const {
    return stepper_.cubic(j);
  }
  [[nodiscard]] RINGSWEEP_KERNEL PerLane<double, Real>& gained(std::uint32_t j) const {
    return node(j).gained;
  }
  [[nodiscard]] RINGSWEEP_KERNEL V pattern_phase(std::uint32_t j) const {
    return V(stepper_.work.sites[group(0).first_site + j].pattern_phase);
  }
  [[nodiscard]] RINGSWEEP_KERNEL V residual(std::uint32_t j) const {
    return smooth_ ? V(0.0) : fetch(node(j).residual);
  }

  RINGSWEEP_KERNEL void find_residuals(double fraction, double time) const {
    if (!smooth_) find_bridge(moment_of(time, stepper_.cell().network.sweep_step));
    if (stepper_.averages()) stepper_.add_ripples(fraction);
  }

  RINGSWEEP_KERNEL void find_noise(double steps) const {
    const Cell& cell = stepper_.cell();
    if (!smooth_) find_bridge(moment_of(steps, cell.network.sweep_step / cell.step));
  }

 private:
  RINGSWEEP_KERNEL_APART void find_bridge(Moment moment) const {
    const Cell& cell = stepper_.cell();
    const std::uint32_t size = stepper_.work.size;
    const BridgeTerms first(cell.network, moment);
    const std::uint64_t seed = cell.seed;
    PerLane<std::uint64_t, Real> samples;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
      samples.lane[lane] = stepper_.sample(lane);

    Team::sync();
    for (std::uint32_t j = kSitesPerDraw * Team::rank(); j < size;
         j += kSitesPerDraw * Team::width()) {
      // Laid out so that the compiler runs Philox across the lanes.
      PerLane<double, Real> a{};
      PerLane<double, Real> b{};
      PerLane<double, Real> c{};
      PerLane<double, Real> d{};
      for (BridgeTerms terms = first; terms.has_more(); terms.advance()) {
        const double weight = terms.weight();
        for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
          const Draw bits = terms.draw(seed, samples.lane[lane], j);
          a.lane[lane] += weight * bits.normal(0);
          b.lane[lane] += weight * bits.normal(1);
          c.lane[lane] += weight * bits.normal(2);
          d.lane[lane] += weight * bits.normal(3);
        }
      }
      set_residual(j, a);
      if (j + 1 < size) set_residual(j + 1, b);
      if (j + 2 < size) set_residual(j + 2, c);
      if (j + 3 < size) set_residual(j + 3, d);
    }
    Team::sync();
  }

  [[nodiscard]] RINGSWEEP_KERNEL Node<Real>& node(std::uint32_t j) const {
    return stepper_.memory.nodes[j];
  }
  RINGSWEEP_KERNEL void set_residual(std::uint32_t j, const PerLane<double, Real>& turns) const {
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
      node(j).residual.lane[lane] = static_cast<Real>(turns.lane[lane]);
  }

  const NetworkStepper<Real, Team>& stepper_;
  bool smooth_;
};
