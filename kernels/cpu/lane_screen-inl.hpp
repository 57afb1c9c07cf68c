// The screen, for one ring in each lane. Compiled once per instruction set by screening.cpp.

template <class Real>
class LaneScreen {
 public:
  using Value = Pack<Real>;

  // `labels` must have room for a pack past the last ring.
  LaneScreen(const Work& work, const ScreenPlan<Real>& plan, Scratch& scratch, Labels& labels,
             std::vector<std::int32_t>& turns)
      : capacity_(larger<std::size_t>(kBlockBytes / sizeof(Row<Real>), plan.most_looked_at)),
        angles_(scratch.angles.reserve<Row<Real>>(capacity_)),
        spreads_(scratch.spreads.reserve<Row<Real>>(capacity_)),
        open_bits_(scratch.open_bits.reserve<Row<Bits>>(plan.most_looked_at / kStretch + 1)),
        batch_{work.view(),
               plan.screens.data(),
               labels.windings.data(),
               labels.times.data(),
               work.keep_turns ? turns.data() : nullptr,
               reinterpret_cast<Real*>(angles_),
               reinterpret_cast<Real*>(spreads_)},
        listed_(plan.listed.data()),
        starts_(batch_.work, scratch),
        chains_(batch_, plan.most_members, scratch),
        watched_(work.watched),
        reports_times_(work.keep_outcomes || work.time_count() > 1) {
    std::sort(watched_.begin(), watched_.end());
  }

  // Screens a group's rings, and starts chains for the oscillators that are left open.
  void add(std::uint32_t g) {
    group_ = g;
    screen_ = batch_.screens[g];
    starts_.enter(group(), screen_, screen_.listed ? listed_ + screen_.first_listed : nullptr);
    const Group& own = group();
    // The screen's times are at most the longest delay. Mere counts need them only if that is late.
    const bool timed = reports_times_ || screen_.longest + 2 * screen_.step > screen_.horizon;
    auto watched = std::lower_bound(watched_.begin(), watched_.end(), own.first_ring);
    for (std::uint32_t offset = 0; offset < own.count; offset += kLanes<Real>) {
      if (used_ + screen_.count > capacity_) finish();
      const auto passed = watched;
      while (watched != watched_.end() && *watched < own.first_ring + offset + kLanes<Real>)
        ++watched;
      timed || watched != passed ? screen_pack<true>(offset) : screen_pack<false>(offset);
      used_ += screen_.count;
    }
    follow_history();
  }

  void finish() {
    follow_history();
    chains_.finish();
    used_ = 0;
  }

  static double scratch_bytes(std::uint32_t size) {
    constexpr double kChainBytes = 2.5e6;
    return 2 * larger<double>(kBlockBytes, size * sizeof(Row<Real>)) +
           size * (sizeof(Row<Real>) + sizeof(Row<std::uint32_t>) + sizeof(Real)) + kChainBytes;
  }

 private:
  using Bits = hwy::MakeUnsigned<Real>;

  // Start angles stay in the cache until the chains have read them.
  static constexpr std::size_t kBlockBytes = 512 << 10;
  // The oscillators of a ring are screened in stretches of this many, which get a bit each.
  static constexpr std::uint32_t kStretch = 32;
  static constexpr std::size_t kTile = NewChains<Real>::kMost;

  // Oscillators that the screen has left open, of the current group.
  struct Open {
    using List = std::array<Bits, kTile + kLanes<Real>>;
    List bit;      // in its stretch
    List offset;   // of its ring
    List column;   // of its ring
    List stretch;  // the first oscillator of its stretch
    std::size_t count = 0;
  };

  [[nodiscard]] HWY_INLINE const Group& group() const { return batch_.work.groups[group_]; }
  [[nodiscard]] HWY_INLINE std::uint32_t oscillator(std::uint32_t k) const {
    return screen_.listed ? listed_[screen_.first_listed + k] : k;
  }

  // Labels the rings from `offset` on as far as the screen goes.
  template <bool kTimed>
  HWY_NOINLINE HWY_FLATTEN void screen_pack(std::uint32_t offset) {
    starts_.with_angles(offset, spreads_ + used_,
                        [&](const auto& known, const auto& next)
                            HWY_ATTR { label_pack<kTimed>(offset, known, next); });
    if (batch_.turns != nullptr) keep_turns(offset);
    for (std::uint32_t first = 0; first < screen_.count; first += kStretch)
      list_open(offset, first, open_bits_[first / kStretch]);
  }

  // Groups come in order, so a later one writes over the lanes that pass this one's end.
  template <bool kTimed, class NextAngle>
  HWY_INLINE void label_pack(std::uint32_t offset, const typename LaneStarts<Real>::Windings& known,
                             const NextAngle& next_angle) {
    const Tag<Bits> tag;
    Row<Real>* const angles = angles_ + used_;
    const Value centre(screen_.centre);
    const Value radius(screen_.radius);
    Value turns(0.0);
    Value lowest(0.0);
    Value highest(0.0);
    for (std::size_t first = 0, count = screen_.count; first < count; first += kStretch) {
      auto bits = hn::Zero(tag);
      auto bit = hn::Set(tag, 1);
      for (std::size_t k = first, end = smaller(first + kStretch, count); k < end; ++k) {
        const Value angle = next_angle(k);
        angle.store(angles[k]);
        const Screened<Value> found = screen_angle(angle, centre);
        const auto open = hn::Ge(found.miss.raw, radius.raw);
        turns = turns + Value(hn::IfThenZeroElse(open, found.turn.raw));
        bits = hn::IfThenElse(hn::RebindMask(tag, open), hn::Or(bits, bit), bits);
        bit = hn::Add(bit, bit);
        if constexpr (kTimed) {
          const Value decided(hn::IfThenZeroElse(open, (angle - found.turn).raw));
          lowest = minimum(lowest, decided);
          highest = maximum(highest, decided);
        }
      }
      hn::Store(bits, tag, open_bits_[first / kStretch].lane);
    }

    const Row<Real> entered = (kTimed ? last_entry(screen_, lowest, highest) : Value(0.0)).row();
    const Row<Real> turned = turns.row();
    const std::int32_t gained = screen_.gained * static_cast<std::int32_t>(screen_.count);
    std::int32_t* const windings = batch_.windings + group().first_ring + offset;
    double* const times = batch_.times + group().first_ring + offset;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      windings[lane] = known[lane] - gained - static_cast<std::int32_t>(turned.lane[lane]);
      times[lane] = entered.lane[lane];
    }
  }

  // Stores the screen's turn for every oscillator. Those of the open ones are overwritten later.
  HWY_NOINLINE void keep_turns(std::uint32_t offset) {
    const std::uint32_t rings = smaller<std::uint32_t>(kLanes<Real>, group().count - offset);
    for (std::uint32_t k = 0; k < screen_.count; ++k) {
      const Row<Real> turns =
          screen_angle(Value(angles_[used_ + k]), Value(screen_.centre)).turn.row();
      for (std::uint32_t lane = 0; lane < rings; ++lane) {
        batch_.keep_turn(group(), offset + lane, oscillator(k),
                         screen_.gained + static_cast<std::int32_t>(turns.lane[lane]));
      }
    }
  }

  // Takes the lowest bit of every lane at once, until none is left.
  HWY_INLINE void list_open(std::uint32_t offset, std::uint32_t stretch, const Row<Bits>& open) {
    const Tag<Bits> tag;
    const auto rings = hn::FirstN(tag, smaller<std::size_t>(kLanes<Real>, group().count - offset));
    const auto lanes = hn::Iota(tag, 0);
    for (auto bits = hn::IfThenElseZero(rings, hn::Load(tag, open.lane));;) {
      const auto any = hn::Ne(bits, hn::Zero(tag));
      if (hn::AllFalse(tag, any)) return;
      const ChosenLanes<Bits> chosen(any);
      const auto list = [&](auto values, typename Open::List& into)
                            HWY_ATTR { chosen.store(values, &into[open_.count]); };
      list(bits, open_.bit);
      list(hn::Add(lanes, hn::Set(tag, offset)), open_.offset);
      list(hn::Add(lanes, hn::Set(tag, used_ * kLanes<Real>)), open_.column);
      hn::StoreU(hn::Set(tag, stretch), tag, &open_.stretch[open_.count]);
      bits = hn::And(bits, hn::Sub(bits, hn::Set(tag, 1)));
      open_.count += chosen.count();
      if (open_.count + kLanes < Real >> kTile) follow_history();
    }
  }

  // Takes the open oscillators to the end of their own delays, in closed form. Those that are still
  // outside the band become the heads of chains.
  HWY_NOINLINE HWY_FLATTEN void follow_history() {
    const std::size_t count = std::exchange(open_.count, 0);
    if (count == 0) return;
    const Screen<Real> screen = screen_;
    const Cell& cell = group().cell;
    const std::uint32_t first_ring = group().first_ring;
    const auto ring_at = [&](std::size_t i) HWY_ATTR {
      return RingStart{group_, first_ring + static_cast<std::uint32_t>(open_.offset[i]),
                       static_cast<std::uint32_t>(open_.column[i])};
    };

    // With equal delays, only the two angles of a chain have to be fetched one by one.
    const HistorySpan<Real> usual = history_span(cell, screen.flow, cell.longest_delay);
    const Segment<Real> usual_segment = segment_of(screen, usual.length, screen.longest);
    NewChains<Real> next;
    std::array<Real, kTile> starts;
    std::array<Real, kTile> periods;
    for (std::size_t i = 0; i < count; i += kLanes<Real>) {
      for (std::size_t lane = i; lane < i + kLanes<Real>; ++lane) {
        next.ring[lane] = static_cast<std::int32_t>(first_ring + open_.offset[lane]);
        next.column[lane] = static_cast<std::int32_t>(open_.column[lane]);
        next.below[lane] = usual.turns;
        next.from[lane] = usual.length;
        next.length[lane] = screen.longest;
        next.step[lane] = usual_segment.step;
        next.count[lane] = usual_segment.count;
        periods[lane] = usual.periods;
        starts[lane] = next.second_angle[lane] = next.head[lane] = 0;
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto k = static_cast<std::uint32_t>(open_.stretch[i] + std::countr_zero(open_.bit[i]));
      const std::uint32_t j = screen.listed ? listed_[screen.first_listed + k] : k;
      starts[i] = batch_.angles[open_.column[i] + k * kLanes<Real>];
      next.head[i] = static_cast<std::int32_t>(j);
      next.second_angle[i] = batch_.angle(screen, ring_at(i), next_site(batch_.work, j));
    }
    for (std::size_t i = 0; i < count && !screen.equal_delays; ++i) {
      const auto j = static_cast<std::uint32_t>(next.head[i]);
      const HistorySpan<Real> span = history_span(cell, screen.flow, batch_.delay(ring_at(i), j));
      next.below[i] = span.turns;
      next.from[i] = span.length;
      periods[i] = span.periods;
      next.length[i] = batch_.length(screen, ring_at(i), next_site(batch_.work, j));
      const Segment<Real> segment = segment_of(screen, span.length, next.length[i]);
      next.step[i] = segment.step;
      next.count[i] = segment.count;
    }
    // The screen has counted Screen::gained for every oscillator.
    for (std::size_t i = 0; i < count && screen.gained != 0; ++i)
      batch_.windings[ring_at(i).index] += screen.gained;

    const Flow<Value> flow = flow_as<Value>(screen.flow);
    for (std::size_t i = 0; i < count; i += kLanes<Real>) {
      const Value start = load_pack(&starts[i]);
      const Value length = load_pack(&next.from[i]);
      const Value end = start + gain_over_history(flow, start, length, load_pack(&periods[i]));
      const Value turn = load_pack(&next.below[i]) + nearest(end);
      store_pack(wrap(end), &next.head_angle[i]);
      store_pack(turn_below(turn, wrap(end)), &next.below[i]);

      const auto inside = hn::And(hn::Lt(absolute(wrap(end)).raw, Value(kBandEdge).raw),
                                  hn::FirstN(Tag<Real>(), smaller(count - i, kLanes<Real>)));
      if (hn::AllFalse(Tag<Real>(), inside)) continue;
      const Row<Real> entered = entry_time(flow, start - nearest(end), length).row();
      const Row<Real> turns = turn.row();
      for (std::uint64_t lanes = mask_bits<Real>(inside); lanes != 0; lanes &= lanes - 1) {
        const std::size_t lane = std::countr_zero(lanes);
        const RingStart ring = ring_at(i + lane);
        batch_.add_turn(ring, static_cast<std::uint32_t>(next.head[i + lane]),
                        static_cast<std::int32_t>(turns.lane[lane]));
        batch_.add_time(ring, entered.lane[lane]);
      }
    }
    chains_.add(group_, next, count);
  }

  const std::size_t capacity_;  // rows
  Row<Real>* const angles_;
  Row<Real>* const spreads_;
  Row<Bits>* const open_bits_;  // of the current pack, by stretch
  const ScreenedBatch<Real> batch_;
  const std::uint32_t* const listed_;
  LaneStarts<Real> starts_;
  LaneChains<Real> chains_;
  std::vector<std::uint32_t> watched_;
  const bool reports_times_;

  std::uint32_t group_ = 0;
  Screen<Real> screen_{};
  std::size_t used_ = 0;  // rows
  Open open_{};
};
