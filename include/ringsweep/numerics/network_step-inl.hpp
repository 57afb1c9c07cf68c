// Classical Runge-Kutta on a network; see network_memory-inl.hpp for how this is included.
//
// Each step leaves the cubic of its continuous extension, from which edges read at any delay. While
// a step is under way, its cubic is the best guess from the stages so far. So a delay under one
// step needs no extrapolation, and at delay 0 the method is exactly the classical one.

template <class Real, class Team>
class NetworkStepper {
 public:
  using V = Pack<Real>;
  using Instances = PerLane<RingId, Real>;

  RINGSWEEP_KERNEL NetworkStepper(const WorkView& work, const NetworkView& network,
                                  const NetworkMemory<Real>& memory)
      : work(work), network(network), memory(memory) {}

  // The instances must share their cell and their delays.
  RINGSWEEP_KERNEL_APART void start(const Instances& instances) {
    const bool wired = slots_ != 0 && instances.lane[0].group == instances_.lane[0].group &&
                       cell().delay_spread == 0;
    instances_ = instances;
    Team::sync();
    if (!wired) wire();
    step_ = -1;
    head_ = (slots_ - 1) * size();
    nudged_ = false;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
      nudged_ = nudged_ || group(lane).nudge.step > 0;
    for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width()) start_node(j);
    Team::sync();
    if (!averages()) return;
    for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width())
      keep(V(0.0), memory.nodes[j].residual);
    add_ripples(1);
    for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width()) {
      Node<Real>& node = memory.nodes[j];
      keep(fetch(node.phase) - fetch(node.residual), node.phase);
    }
  }

  // Takes the next step, which is then the present one.
  RINGSWEEP_KERNEL void advance() {
    ++step_;
    head_ = head_ + size() == slots_ * size() ? 0 : head_ + size();
    if (cell().network.noise != 0) draw_noise();
    if (nudged_) nudge();
    for (int stage = 0; stage < 4; ++stage) {
      if (network.mean_field) {
        pull_by_field(stage);
      } else if (plain_ && !has_kinks(stage)) {
        pull_by_edges<true>(stage);
      } else {
        pull_by_edges<false>(stage);
      }
      if (within_step_) Team::sync();
      finish_stage(stage);
      if (within_step_ || stage == 3) Team::sync();
    }
  }

  [[nodiscard]] RINGSWEEP_KERNEL std::int32_t step() const { return step_; }
  [[nodiscard]] RINGSWEEP_KERNEL const Group& group(std::size_t lane) const {
    return work.groups[instances_.lane[lane].group];
  }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint32_t offset(std::size_t lane) const {
    return instances_.lane[lane].offset;
  }
  [[nodiscard]] RINGSWEEP_KERNEL std::uint64_t sample(std::size_t lane) const {
    return group(lane).first_sample + offset(lane);
  }
  [[nodiscard]] RINGSWEEP_KERNEL const Cell& cell() const { return group(0).cell; }
  [[nodiscard]] RINGSWEEP_KERNEL double delay(std::uint32_t listener, std::uint32_t e) const {
    return edge_delay(work, network, group(0), offset(0), listener, e);
  }
  // Oscillator j, `lag` steps before the present one.
  [[nodiscard]] RINGSWEEP_KERNEL Cubic<Real>& cubic(std::uint32_t j, std::int32_t lag = 0) const {
    return cubic_at(head_, static_cast<std::int32_t>(j) - lag * size());
  }

  // Far from the centre of a Lorentzian, x' = Δ + g(x) is a mean motion at Δ - <g²>/Δ with a small
  // ripple ∫g dx/Δ on it. In a large mean field the others hardly notice such an oscillator, so
  // only its mean motion is integrated.
  [[nodiscard]] RINGSWEEP_KERNEL bool averages() const {
    return network.omega.law == Law::lorentzian &&
           cell().network.averaged_beyond < cell().network.omega_width * network.omega.cutoff;
  }

  // Adds the ripples at this fraction of the present step to Node::residual.
  RINGSWEEP_KERNEL_APART void add_ripples(double fraction) const {
    const double tau = delay(0, 0);
    const Tap<Real> tap = tap_of(network.edges[0], tau, fraction - in_steps(tau, cell().step));
    for (std::uint32_t k = 0; k < network.harmonic_count; ++k) {
      const Harmonic term = network.harmonics[k];
      const Phasor field = sum_field(tap, head_, V(0.0), term.order);
      const V amplitude(term.amplitude * tap.weight / (term.order * kTwoPi));
      for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width()) {
        Node<Real>& node = memory.nodes[j];
        const V own =
            V(term.order) * (cubic(j).at(V(fraction)) + fetch(node.residual)) - V(term.shift);
        const V ripple =
            mul_add(field.sine, sine(wrap(own)), field.cosine * sine(wrap(own + V(0.25))));
        keep(mul_add(amplitude * fetch(node.far_ratio), ripple, fetch(node.residual)),
             node.residual);
      }
    }
  }

  const WorkView& work;
  const NetworkView& network;
  const NetworkMemory<Real> memory;

 private:
  struct Phasor {
    V sine;
    V cosine;
  };

  [[nodiscard]] RINGSWEEP_KERNEL std::int32_t size() const {
    return static_cast<std::int32_t>(work.size);
  }

  [[nodiscard]] RINGSWEEP_KERNEL Cubic<Real>& cubic_at(std::int32_t head,
                                                       std::int32_t place) const {
    const std::int32_t index = head + place;
    return memory.past[index < 0 ? index + slots_ * size() : index];
  }

  RINGSWEEP_KERNEL void wire() {
    slots_ = network_slots(cell());
    plain_ = network.harmonic_count == 1 && network.harmonics[0].order == 1;
    std::int32_t short_edges = 0;
    std::int32_t off_grid = 0;
    const std::uint32_t listeners = network.mean_field ? 1 : work.size;
    for (std::uint32_t j = Team::rank(); j < listeners; j += Team::width()) {
      const std::uint32_t end = network.mean_field ? 1 : network.first_edge[j + 1];
      for (std::uint32_t e = network.mean_field ? 0 : network.first_edge[j]; e < end; ++e) {
        const double tau = delay(j, e);
        const double steps = in_steps(tau, cell().step);
        memory.end_taps[e] = tap_of(network.edges[e], tau, 1 - steps);
        memory.mid_taps[e] = tap_of(network.edges[e], tau, 0.5 - steps);
        if (steps < 1) short_edges = 1;
        if (steps != std::floor(steps)) off_grid = 1;
      }
    }
    within_step_ = Team::reduce(short_edges, Largest{}) != 0;
    off_grid_ = Team::reduce(off_grid, Largest{}) != 0;
  }

  // `time` is in steps from the start of the present one.
  [[nodiscard]] RINGSWEEP_KERNEL Tap<Real> tap_of(const Edge& edge, double tau, double time) const {
    const double step = std::ceil(time) - 1;
    return {static_cast<std::int32_t>(edge.source) + static_cast<std::int32_t>(step) * size(),
            static_cast<Real>(time - step), static_cast<Real>(edge.weight),
            static_cast<Real>(-wrap_turns(cell().omega * tau / kTwoPi))};
  }

  RINGSWEEP_KERNEL void start_node(std::uint32_t j) {
    Node<Real>& node = memory.nodes[j];
    const double turns_per_step = cell().step / kTwoPi;
    PerLane<double, Real> phases;
    PerLane<double, Real> slopes;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const double detuning = detuning_of(network, cell(), sample(lane), j);
      const double drift = detuning * turns_per_step;
      const double kappa = kappa_of(network, cell(), sample(lane), j);
      const bool averaged = averages() && std::fabs(detuning) > cell().network.averaged_beyond &&
                            !follows(cell().network, cell().step, detuning);
      const Draw bits = start_draw(work, group(lane), offset(lane), j);
      phases.lane[lane] = start_phase(work, group(lane), offset(lane), j, bits);
      slopes.lane[lane] = network.own_history ? drift : history_rise(cell());
      node.phase.lane[lane] = static_cast<Real>(phases.lane[lane]);
      node.drift.lane[lane] = static_cast<Real>(drift);
      node.spin.lane[lane] = static_cast<Real>(wrap_turns(drift));
      node.gain.lane[lane] = static_cast<Real>(kappa * turns_per_step);
      node.followed.lane[lane] = averaged ? 0 : 1;
      node.far_ratio.lane[lane] = static_cast<Real>(averaged ? kappa / detuning : 0);
    }
    keep(V(0.0), node.carry);
    keep(V(0.0), node.kick);
    for (std::int32_t lag = 0; lag + 1 < slots_; ++lag) {
      Cubic<Real>& past = cubic(j, lag);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const double start = phases.lane[lane] - (lag + 1) * slopes.lane[lane];
        past.start.lane[lane] = static_cast<Real>(wrap_turns(start));
        past.linear.lane[lane] = static_cast<Real>(slopes.lane[lane]);
      }
      keep(V(0.0), past.square);
      keep(V(0.0), past.cube);
      if (work.start == StartKind::history) bend(j, lag, past);
    }
    const Cubic<Real>& last = cubic(j);
    keep(mul_add(V(3.0), fetch(last.cube), mul_add(V(2.0), fetch(last.square), fetch(last.linear))),
         node.jump);
  }

  RINGSWEEP_KERNEL void bend(std::uint32_t j, std::int32_t lag, Cubic<Real>& past) const {
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const Bend from = history_bend(work, group(lane), offset(lane), j, -(lag + 1) * cell().step);
      const Bend to = history_bend(work, group(lane), offset(lane), j, -lag * cell().step);
      const double rise = to.phase - from.phase;
      past.start.lane[lane] = static_cast<Real>(wrap_turns(past.start.lane[lane] + from.phase));
      past.linear.lane[lane] = static_cast<Real>(from.rise);
      past.square.lane[lane] = static_cast<Real>(3 * rise - 2 * from.rise - to.rise);
      past.cube.lane[lane] = static_cast<Real>(from.rise + to.rise - 2 * rise);
    }
  }

  RINGSWEEP_KERNEL_APART void draw_noise() {
    const NetworkCell& own = cell().network;
    const auto steps = static_cast<std::int32_t>(std::rint(own.sweep_step / cell().step));
    if (step_ % steps != 0) return;
    const auto interval = static_cast<std::uint32_t>(step_ / steps);
    const double scale = own.noise * std::sqrt(own.sweep_step) / kTwoPi / steps;
    const std::uint64_t seed = cell().seed;
    PerLane<std::uint64_t, Real> samples;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) samples.lane[lane] = sample(lane);

    for (std::uint32_t j = kSitesPerDraw * Team::rank(); j < work.size;
         j += kSitesPerDraw * Team::width()) {
      // Laid out so that the compiler runs Philox across the lanes.
      Cubic<Real> four;
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const Draw bits = noise_draw(seed, samples.lane[lane], interval, 0, j);
        four.start.lane[lane] = static_cast<Real>(scale * bits.normal(0));
        four.linear.lane[lane] = static_cast<Real>(scale * bits.normal(1));
        four.square.lane[lane] = static_cast<Real>(scale * bits.normal(2));
        four.cube.lane[lane] = static_cast<Real>(scale * bits.normal(3));
      }
      memory.nodes[j].kick = four.start;
      if (j + 1 < work.size) memory.nodes[j + 1].kick = four.linear;
      if (j + 2 < work.size) memory.nodes[j + 2].kick = four.square;
      if (j + 3 < work.size) memory.nodes[j + 3].kick = four.cube;
    }
    Team::sync();
  }

  // Through the carry, which this step adds to the phase.
  RINGSWEEP_KERNEL_APART void nudge() {
    constexpr std::uint32_t kPatternsApart = 256;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      Nudge push = group(lane).nudge;
      if (push.step == 0 || step_ % push.step != 0) continue;
      if (!push.steady)
        push.pattern += kPatternsApart * static_cast<std::uint32_t>(step_ / push.step);
      for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width())
        memory.nodes[j].carry.lane[lane] += static_cast<Real>(nudge_turns(push, j));
    }
  }

  // The oscillator's own phase at a stage.
  static RINGSWEEP_KERNEL V stage_phase(const Node<Real>& node, int stage) {
    if (stage == 0) return fetch(node.phase);
    const V slope = fetch(node.drift) + fetch(node.kick) + fetch(node.pull);
    return mul_add(V(stage == 3 ? 1.0 : 0.5), slope, fetch(node.phase));
  }

  static RINGSWEEP_KERNEL bool is_middle(int stage) { return stage == 1 || stage == 2; }
  [[nodiscard]] RINGSWEEP_KERNEL bool has_kinks(int stage) const {
    return off_grid_ && step_ < slots_ && is_middle(stage);
  }
  [[nodiscard]] RINGSWEEP_KERNEL std::int32_t head_for(int stage) const {
    if (stage > 0) return head_;
    return (head_ == 0 ? slots_ * size() : head_) - size();
  }

  // A source's slope jumps at t = 0. In the step in which that corner arrives over edge e, this
  // much of the jump at the middle makes Simpson's rule exact for it.
  [[nodiscard]] RINGSWEEP_KERNEL Real kink_share(std::uint32_t e) const {
    const Tap<Real>& tap = memory.end_taps[e];
    if (tap.place + step_ * size() != static_cast<std::int32_t>(network.edges[e].source)) return 0;
    const Real after = tap.fraction;
    return Real{0.75} * after * after - larger(after - Real{0.5}, Real{0}) - Real{0.25} * after;
  }

  template <bool kPlain>
  RINGSWEEP_KERNEL_APART void pull_by_edges(int stage) {
    const Tap<Real>* const taps = is_middle(stage) ? memory.mid_taps : memory.end_taps;
    const std::int32_t head = head_for(stage);
    const bool kinks = has_kinks(stage);
    const Harmonic lowest = network.harmonics[0];
    const V shift(kPlain ? lowest.shift : 0.0);
    const V amplitude(kPlain ? lowest.amplitude : 1.0);
    for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width()) {
      Node<Real>& node = memory.nodes[j];
      const V own = stage_phase(node, stage) - shift;
      V sum(0.0);
      for (std::uint32_t e = network.first_edge[j], end = network.first_edge[j + 1]; e < end; ++e) {
        const Tap<Real> tap = taps[e];
        V angle = cubic_at(head, tap.place).at(V(tap.fraction)) + (V(tap.offset) - own);
        if constexpr (kPlain) {
          sum = mul_add(V(tap.weight), sine(wrap(angle)), sum);
        } else {
          const Node<Real>& source = memory.nodes[network.edges[e].source];
          if (const Real share = kinks ? kink_share(e) : 0; share != 0)
            angle = mul_add(V(share), fetch(source.jump), angle);
          sum = mul_add(V(tap.weight), coupling(wrap(angle)), sum);
        }
      }
      keep(amplitude * sum, node.field);
    }
  }

  [[nodiscard]] RINGSWEEP_KERNEL V coupling(const V& angle) const {
    V sum(0.0);
    for (std::uint32_t k = 0; k < network.harmonic_count; ++k) {
      const Harmonic& term = network.harmonics[k];
      sum =
          mul_add(V(term.amplitude), sine(wrap(mul_add(V(term.order), angle, V(term.shift)))), sum);
    }
    return sum;
  }

  // The sum of the unit vectors that are heard, for one harmonic. Each is left in its Node.
  [[nodiscard]] RINGSWEEP_KERNEL Phasor sum_field(const Tap<Real>& tap, std::int32_t head,
                                                  const V& kink, double order) const {
    PerLane<double, Real> sines{};
    PerLane<double, Real> cosines{};
    for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width()) {
      Node<Real>& node = memory.nodes[j];
      const V past = cubic_at(head, tap.place + static_cast<std::int32_t>(j)).at(V(tap.fraction));
      const V heard = V(order) * mul_add(kink, fetch(node.jump), past + V(tap.offset));
      keep(fetch(node.followed) * sine(wrap(heard)), node.heard_sine);
      keep(fetch(node.followed) * sine(wrap(heard + V(0.25))), node.heard_cosine);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        sines.lane[lane] += node.heard_sine.lane[lane];
        cosines.lane[lane] += node.heard_cosine.lane[lane];
      }
    }
    const V sine_sum = total_of(sines);
    return {sine_sum, total_of(cosines)};
  }

  // With one delay, all hear the same sum of unit vectors, less their own.
  RINGSWEEP_KERNEL_APART void pull_by_field(int stage) {
    const Tap<Real> tap = *(is_middle(stage) ? memory.mid_taps : memory.end_taps);
    const V share(has_kinks(stage) ? kink_share(0) : Real{0});
    const bool averaging = averages();
    for (std::uint32_t k = 0; k < network.harmonic_count; ++k) {
      const Harmonic term = network.harmonics[k];
      const Phasor all = sum_field(tap, head_for(stage), share, term.order);
      const V amplitude(term.amplitude * tap.weight);
      const V power = V(0.5) * amplitude * mul_add(all.sine, all.sine, all.cosine * all.cosine);
      for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width()) {
        Node<Real>& node = memory.nodes[j];
        const V own = V(term.order) * stage_phase(node, stage) - V(term.shift);
        V field = mul_sub(all.cosine - fetch(node.heard_cosine), sine(wrap(own)),
                          (all.sine - fetch(node.heard_sine)) * sine(wrap(own + V(0.25))));
        if (averaging) field = mul_sub(fetch(node.far_ratio), power, fetch(node.followed) * field);
        keep(mul_add(amplitude, field, k == 0 ? V(0.0) : fetch(node.field)), node.field);
      }
    }
  }

  static RINGSWEEP_KERNEL V total_of(const PerLane<double, Real>& parts) {
    Row<Real> total;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
      total.lane[lane] = static_cast<Real>(Team::reduce(parts.lane[lane], Sum{}));
    return fetch(total);
  }

  RINGSWEEP_KERNEL_APART void finish_stage(int stage) {
    for (std::uint32_t j = Team::rank(); j < work.size; j += Team::width()) {
      Node<Real>& node = memory.nodes[j];
      Cubic<Real>& now = cubic(j);
      const V pull = fetch(node.gain) * fetch(node.field);
      keep(pull, node.pull);
      if (stage == 0) {
        const V slope = fetch(node.drift) + fetch(node.kick) + pull;
        keep(pull, node.first_pull);
        keep(pull, node.pulls);
        now.start = node.phase;
        keep(slope, now.linear);
        keep(V(0.0), now.square);
        keep(V(0.0), now.cube);
        if (step_ == 0) keep(slope - fetch(node.jump), node.jump);
      } else if (stage < 3) {
        keep(mul_add(V(2.0), pull, fetch(node.pulls)), node.pulls);
        // The parabola through the next stage's own phase.
        if (within_step_) keep(V(3.0 - stage) * (pull - fetch(node.first_pull)), now.square);
      } else {
        finish_step(node, now, pull);
      }
    }
  }

  static RINGSWEEP_KERNEL void finish_step(Node<Real>& node, Cubic<Real>& now, const V& last) {
    const V first = fetch(node.first_pull);
    const V rise = V(1.0 / 6) * (fetch(node.pulls) + last);
    const V cube = mul_sub(V(2.0), rise, first + last);
    keep(cube, now.cube);
    keep(rise - first - cube, now.square);
    // Compensated summation keeps a rise that is far below the phase's last bit.
    const V owed = fetch(node.spin) + (fetch(node.kick) + rise + fetch(node.carry));
    const V phase = fetch(node.phase) + owed;
    keep(owed - (phase - fetch(node.phase)), node.carry);
    keep(wrap(phase), node.phase);
  }

  Instances instances_{};
  std::int32_t slots_ = 0;
  std::int32_t head_ = 0;  // the first Cubic of the present step
  std::int32_t step_ = 0;
  bool nudged_ = false;
  bool plain_ = false;        // f is one sine
  bool within_step_ = false;  // some delay is under one step
  bool off_grid_ = false;
};
