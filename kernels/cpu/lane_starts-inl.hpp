// The start angles of a pack of consecutive rings of one group: what start_angle() gives, arranged
// so that it runs across the lanes. Compiled once per instruction set by screening.cpp.

template <class Real>
class LaneStarts {
 public:
  using Value = Pack<Real>;
  using Windings = std::array<std::int32_t, kLanes<Real>>;

  LaneStarts(const WorkView& work, Scratch& scratch)
      : work_(work),
        draw_count_((work.size + kSitesPerDraw - 1) / kSitesPerDraw),
        words_(scratch.draws.reserve<Row<std::uint32_t>>(std::size_t{draw_count_ + 1} *
                                                         kSitesPerDraw)),
        phases_(scratch.phases.reserve<Row<Real>>(work.size + 1)),
        offsets_(scratch.offsets.reserve<Real>(work.size)) {}

  // `listed` are the oscillators to look at, or null for all.
  void enter(const Group& group, const Screen<Real>& screen, const std::uint32_t* listed) {
    group_ = &group;
    sites_ = work_.sites + group.first_site;
    listed_ = listed;
    count_ = screen.count;
    winding_ = screen.resting_winding;
    if (group.cell.delay_spread != 0) return;
    for (std::uint32_t k = 0; k < count_; ++k) {
      const HistoryLag<Real> lag =
          screen.equal_delays
              ? screen.lag
              : history_lag<Real>(group.cell, sites_[listed == nullptr ? k : listed[k]].delay);
      offsets_[k] = lag.offset;
      winding_ += lag.turns;
    }
  }

  // Calls use(windings, next_angle) for the rings from `offset` on. `windings` is the part of W
  // that is known before the screen, and next_angle(k) gives θ(0) of the k-th oscillator looked at,
  // for each k in turn. With a spread of delays, `spreads` gets a row for each oscillator. Lanes
  // past the group's end hold any finite numbers.
  template <class Use>
  HWY_INLINE void with_angles(std::uint32_t offset, Row<Real>* spreads, const Use& use) {
    Windings windings;
    windings.fill(winding_);
    offset_ = offset;
    if (work_.start == StartKind::uniform && group_->cell.delay_spread == 0) {
      // The main path goes from random bits to the screen without a pass through memory.
      draw_all(Stream::uniform_start);
      words_[work_.size] = words_[0];
      Value own = centred(words_[0]);
      return use(windings, [&own, words = words_, offsets = offsets_](std::size_t j) HWY_ATTR {
        const Value sender = centred(words[j + 1]);
        return sender + Value(offsets[j]) - std::exchange(own, sender);
      });
    }
    fill_angles(spreads, windings);
    use(windings, [angles = phases_](std::size_t k) HWY_ATTR { return Value(angles[k]); });
  }

 private:
  void locate_on_plane() {
    const std::uint64_t sample = group_->first_sample + offset_;
    std::uint64_t row = sample / work_.plane_b_count;
    std::uint64_t column = sample % work_.plane_b_count;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      a_[lane] = work_.plane_a[row];
      b_[lane] = work_.plane_b[column];
      if (offset_ + lane + 1 >= group_->count || ++column < work_.plane_b_count) continue;
      column = 0;
      ++row;
    }
  }

  // φ_j in every lane, for the kinds of start that draw no random numbers.
  [[nodiscard]] HWY_INLINE Value moved_phases(std::uint32_t j) const {
    Row<Real> row{};
    if (work_.start == StartKind::plane) {
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        row.lane[lane] =
            static_cast<Real>(wrap_turns(plane_phase(group_->cell, sites_[j], a_[lane], b_[lane])));
      }
      return Value(row);
    }
    const std::size_t lanes = smaller<std::size_t>(kLanes<Real>, group_->count - offset_);
    for (std::size_t lane = 0; lane < lanes; ++lane)
      row.lane[lane] = static_cast<Real>(start_phase(work_, *group_, offset_ + lane, j, {}));
    return Value(row);
  }

  void draw_all(Stream stream) {
    draw_lanes(group_->cell.seed, stream, group_->first_sample + offset_, draw_count_, words_);
  }

  static HWY_INLINE Value centred(const Row<std::uint32_t>& words) {
    Row<Real> row;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane)
      row.lane[lane] = centred_word(words.lane[lane]);
    return Value(row);
  }

  void fill_centred(Row<Real>* rows) const {
    for (std::size_t j = 0; j < work_.size; ++j) centred(words_[j]).store(rows[j]);
  }

  HWY_NOINLINE HWY_FLATTEN void fill_noise() {
    const Cell cell = group_->cell;
    for (std::uint32_t first = 0; first < work_.size; first += kSitesPerDraw) {
      std::array<std::array<double, kLanes<Real>>, kSitesPerDraw> normals;
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const Draw bits{words_[first].lane[lane], words_[first + 1].lane[lane],
                        words_[first + 2].lane[lane], words_[first + 3].lane[lane]};
        const auto number = [&](std::uint32_t k) HWY_ATTR { normals[k][lane] = bits.normal(k); };
        number(0), number(1), number(2), number(3);
      }
      for (std::uint32_t j = first; j < smaller(first + kSitesPerDraw, work_.size); ++j) {
        const Site site = sites_[j];
        for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
          phases_[j].lane[lane] =
              static_cast<Real>(wrap_turns(query_phase(cell, site, normals[j - first][lane])));
        }
      }
    }
  }

  HWY_INLINE void fill_phases() {
    if (work_.start == StartKind::uniform) {
      draw_all(Stream::uniform_start);
      fill_centred(phases_);
    } else if (work_.start == StartKind::noise) {
      draw_all(Stream::noise_start);
      fill_noise();
    } else {
      for (std::uint32_t j = 0; j < work_.size; ++j) moved_phases(j).store(phases_[j]);
    }
  }

  // Leaves θ(0) of the k-th oscillator looked at in phases_[k].
  HWY_NOINLINE void fill_angles(Row<Real>* spreads, Windings& windings) {
    if (work_.start == StartKind::plane) locate_on_plane();
    if (listed_ != nullptr) {
      for (std::uint32_t k = 0; k < count_; ++k) {
        const std::uint32_t j = listed_[k];
        (moved_phases(next_site(work_, j)) + Value(offsets_[k]) - moved_phases(j))
            .store(phases_[k]);
      }
      return;
    }
    fill_phases();
    phases_[work_.size] = phases_[0];
    if (group_->cell.delay_spread != 0) return fill_with_spread(spreads, windings);
    for (std::uint32_t j = 0; j < work_.size; ++j)
      (Value(phases_[j + 1]) + Value(offsets_[j]) - Value(phases_[j])).store(phases_[j]);
  }

  HWY_NOINLINE void fill_with_spread(Row<Real>* spreads, Windings& windings) {
    draw_all(Stream::delay_spread);
    fill_centred(spreads);
    const Cell cell = group_->cell;
    Windings sums = windings;
    for (std::uint32_t j = 0; j < work_.size; ++j) {
      const double nominal = sites_[j].delay;
      Row<Real> offsets;
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        const auto centred = static_cast<float>(spreads[j].lane[lane]);
        const HistoryLag<Real> lag = history_lag<Real>(cell, spread_delay(cell, nominal, centred));
        offsets.lane[lane] = lag.offset;
        sums[lane] += lag.turns;
      }
      (Value(phases_[j + 1]) + Value(offsets) - Value(phases_[j])).store(phases_[j]);
    }
    windings = sums;
  }

  const WorkView work_;
  const std::uint32_t draw_count_;
  Row<std::uint32_t>* const words_;  // these two by site, and then site 0 again
  Row<Real>* const phases_;
  Real* const offsets_;  // HistoryLag::offset of those looked at, without a spread

  const Group* group_ = nullptr;
  const Site* sites_ = nullptr;
  const std::uint32_t* listed_ = nullptr;
  std::uint32_t count_ = 0;
  std::int32_t winding_ = 0;
  std::uint32_t offset_ = 0;
  std::array<double, kLanes<Real>> a_{};  // each lane's place on a plane
  std::array<double, kLanes<Real>> b_{};
};
