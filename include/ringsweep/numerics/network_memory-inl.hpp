// The working memory of a network, for one instance in each lane.
//
// The network_*-inl files are included in this order after cubic-inl.hpp and window-inl.hpp:
// memory, step, path, gauge, run.

// Where an edge reads its source's past, and what it makes of that.
template <class Real>
struct alignas(16) Tap {
  std::int32_t place;  // of the Cubic, from the first of the present step
  Real fraction;
  Real weight;
  Real offset;  // -ωτ, which the rotating frame leaves inside f
};

// Rates are in turns per step.
template <class Real>
struct Node {
  Row<Real> phase;
  Row<Real> carry;  // what rounding has left out of the phase
  Row<Real> drift;  // of its own ω
  Row<Real> spin;   // the same without whole turns
  Row<Real> kick;   // of the noise
  Row<Real> gain;   // of its own κ
  Row<Real> jump;   // of its slope at t = 0; until then, less the history's slope

  // The coupling at the first and the latest stage, and Runge-Kutta's sum.
  Row<Real> first_pull;
  Row<Real> pull;
  Row<Real> pulls;

  // For the mean field, which averages the coupling of an oscillator that no step follows.
  Row<Real> followed;   // 1, or 0 for such a one
  Row<Real> far_ratio;  // 0, or its κ over its distance from ω
  Row<Real> heard_sine;
  Row<Real> heard_cosine;
  Row<Real> field;

  // For the gauges.
  Row<Real> residual;  // what the path adds to the cubic
  Row<Real> seen;
  PerLane<std::int32_t, Real> turns_right;
  PerLane<std::int32_t, Real> turns_down;
  PerLane<double, Real> gained;
};

template <class Real>
struct NetworkMemory {
  Cubic<Real>* past;  // [slot][oscillator]
  Node<Real>* nodes;
  Tap<Real>* end_taps;  // the start of a step reads these too, one step further back
  Tap<Real>* mid_taps;
  CrossingRecorder* recorders;  // [oscillator][lane]

  // What every stage reads and writes, and the rest. Each is a whole number of cache lines.
  static RINGSWEEP_PORTABLE std::size_t hot_bytes(const NetworkShape& shape) {
    return whole_lines(shape.size * (shape.slots * sizeof(Cubic<Real>) + sizeof(Node<Real>)));
  }
  static RINGSWEEP_PORTABLE std::size_t cold_bytes(const NetworkShape& shape) {
    const std::size_t recorders = shape.crossings ? shape.size * kLanes<Real> : 0;
    return whole_lines(2 * sizeof(Tap<Real>) * shape.edges + recorders * sizeof(CrossingRecorder));
  }

  static RINGSWEEP_KERNEL NetworkMemory in(unsigned char* hot, unsigned char* cold,
                                           const NetworkShape& shape) {
    auto* past = reinterpret_cast<Cubic<Real>*>(hot);
    auto* taps = reinterpret_cast<Tap<Real>*>(cold);
    return {past, reinterpret_cast<Node<Real>*>(past + std::size_t{shape.size} * shape.slots), taps,
            taps + shape.edges,
            reinterpret_cast<CrossingRecorder*>(taps + std::size_t{2} * shape.edges)};
  }

 private:
  static RINGSWEEP_PORTABLE std::size_t whole_lines(std::size_t bytes) {
    constexpr std::size_t kLine = 128;
    return (bytes + kLine - 1) / kLine * kLine;
  }
};

// Where results go. Those that are not kept are null.
struct ResultPlaces {
  Outcome* outcomes;
  double* phases;
  double* crossings;
  double* details;
};
