// The steps of rings as a Window reads them. Compiled once per instruction set by lanes.cpp.

template <class Real>
class LaneWindowSource {
 public:
  using Value = Pack<Real>;

  struct Track : WindowTrack<Real> {
    Row<Real> pattern_phase;
  };

  LaneWindowSource(const WorkView& work, const LaneRings<Real>& rings, Scratch& scratch)
      : work_(work),
        rings_(rings),
        tracks_(scratch.window.reserve<Track>(work.details_per_outcome > 0 ? work.size : 0)) {}

  void start() {
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const Site* const sites = work_.sites + group(lane).first_site;
      for (std::uint32_t j = 0; j < work_.size; ++j)
        tracks_[j].pattern_phase.lane[lane] = static_cast<Real>(sites[j].pattern_phase);
    }
  }
  HWY_NOINLINE void before_step() {
    for (std::uint32_t j = 0; j < work_.size; ++j)
      tracks_[j].begin(rings_.phases(j), rings_.slopes(j));
  }
  HWY_NOINLINE void after_step() {
    for (std::uint32_t j = 0; j < work_.size; ++j)
      tracks_[j].end(rings_.phases(j), rings_.slopes(j));
  }

  [[nodiscard]] const Group& group(std::size_t lane) const { return rings_.group(lane); }
  [[nodiscard]] std::uint32_t offset(std::size_t lane) const { return rings_.ring(lane).offset; }
  [[nodiscard]] const Cubic<Real>& cubic(std::uint32_t j) const { return tracks_[j].cubic; }
  [[nodiscard]] PerLane<double, Real>& gained(std::uint32_t j) const { return tracks_[j].gained; }
  [[nodiscard]] HWY_INLINE Value pattern_phase(std::uint32_t j) const {
    return Value(tracks_[j].pattern_phase);
  }
  static void find_noise(double /*steps*/) {}
  static void find_residuals(double /*fraction*/, double /*time*/) {}
  static HWY_INLINE Value residual(std::uint32_t /*j*/) { return Value(0.0); }

 private:
  const WorkView& work_;
  const LaneRings<Real>& rings_;
  Track* tracks_;
};
