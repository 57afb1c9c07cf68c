// What the screen and the chains share: the starts of a block of rings, and the batch's results.
// Compiled once per instruction set by screening.cpp.

struct RingStart {
  std::uint32_t group;
  std::uint32_t index;   // among the rings of the batch
  std::uint32_t column;  // the numbers of its oscillator j are at column + j·kLanes
};

template <class Real>
struct ScreenedBatch {
  WorkView work;
  const Screen<Real>* screens;
  // Until a ring is finished, its time is the latest entry into the band, in units of 1/κ.
  std::int32_t* windings;
  double* times;
  std::int32_t* turns;
  Real* angles;   // θ_j(0), as [pack][oscillator looked at][lane]
  Real* spreads;  // likewise, the random numbers of the delays

  [[nodiscard]] HWY_INLINE const Group& group(const RingStart& ring) const {
    return work.groups[ring.group];
  }

  [[nodiscard]] HWY_INLINE double delay(const RingStart& ring, std::uint32_t j) const {
    const Cell& cell = group(ring).cell;
    const double nominal = work.sites[group(ring).first_site + j].delay;
    if (cell.delay_spread == 0) return nominal;
    return spread_delay(cell, nominal, static_cast<float>(spreads[ring.column + j * kLanes<Real>]));
  }

  // The same in units of 1/κ.
  [[nodiscard]] HWY_INLINE Real length(const Screen<Real>& screen, const RingStart& ring,
                                       std::uint32_t j) const {
    return screen.equal_delays ? screen.longest
                               : static_cast<Real>(group(ring).cell.kappa * delay(ring, j));
  }

  [[nodiscard]] HWY_INLINE Real angle(const Screen<Real>& screen, const RingStart& ring,
                                      std::uint32_t j) const {
    return screen.listed ? unlisted_angle(ring.group, ring.index, j)
                         : angles[ring.column + j * kLanes<Real>];
  }

  HWY_INLINE void add_time(const RingStart& ring, Real time) const {
    times[ring.index] = larger<double>(times[ring.index], time);
  }

  HWY_INLINE void add_turn(const RingStart& ring, std::uint32_t j, std::int32_t turn) const {
    windings[ring.index] -= turn;
    if (turns != nullptr) keep_turn(group(ring), ring.index - group(ring).first_ring, j, turn);
  }

  HWY_INLINE void keep_turn(const Group& own, std::uint32_t offset, std::uint32_t j,
                            std::int32_t turn) const {
    const std::size_t place = turn_place(work, own, offset, j);
    if (place != kTurnNotKept) turns[place] = -turn;
  }

  [[nodiscard]] HWY_NOINLINE Real unlisted_angle(std::uint32_t g, std::uint32_t index,
                                                 std::uint32_t j) const {
    const Group& own = work.groups[g];
    return start_angle<Real>(work, own, index - own.first_ring, j,
                             work.sites[own.first_site + j].delay);
  }
};
