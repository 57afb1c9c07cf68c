// Chains of any rings and cells, one in each lane. Compiled once per instruction set by
// screening.cpp.
//
// All chains of one depth are stepped together, and after each step those that go on close ranks.
// Those that reach the end of their segment gain a member, and wait for the next depth.

// Whole numbers are kept as Real here, so that one mask moves all fields of a chain. A float holds
// them exactly: kMaxBatchOutcomes bounds the rings, and the host refuses a delay of 2^24 steps.

// Chains of one group, when their heads have heard all of the history.
template <class Real>
struct NewChains {
  static constexpr std::size_t kMost = 128;
  using Field = std::array<Real, kMost>;
  Field ring, column;               // see RingStart
  Field head, below;                // its oscillator, and the turn under it
  Field from, length, step, count;  // the first Segment
  Field head_angle, second_angle;
};

template <class Real>
class LaneChains {
 public:
  using Value = Pack<Real>;

  LaneChains(const ScreenedBatch<Real>& batch, std::uint32_t most_members, Scratch& scratch)
      : batch_(batch) {
    const std::size_t fields = kAngles + most_members;
    Real* const values = scratch.queues.reserve<Real>((kAngles + 2 + 2 * fields) * kStride);
    Real* const records = scratch.chains.reserve<Real>(2 * kRecordFields * kStride);
    pairs_ = {values, records};
    deep_ = {pairs_.field(kAngles + 2), pairs_.record(kRecordFields)};
    stopped_ = {deep_.field(fields), nullptr};
  }

  // Starts those of the first `count` whose heads are outside the band.
  HWY_INLINE void add(std::uint32_t group, const NewChains<Real>& next, std::size_t count) {
    const Tag<Real> tag;
    const Value drift(batch_.screens[group].flow.drift);
    Queue pairs = pairs_;
    for (std::size_t i = 0; i < count; i += kLanes<Real>, recorded_ += kLanes<Real>) {
      const auto own = [&](const auto& field) HWY_ATTR { return load_pack(&field[i]); };
      const auto record = [&, id = recorded_](Record field, const Value& values)
                              HWY_ATTR { store_pack(values, pairs.record(field) + id); };
      record(kGroup, Value(group));
      record(kRing, own(next.ring)), record(kColumn, own(next.column));
      record(kHead, own(next.head)), record(kBelow, own(next.below));
      record(kFrom, own(next.from)), record(kUntil, own(next.from) + own(next.length));
      record(kStep, own(next.step)), record(kCount, own(next.count));

      const auto outside = hn::And(hn::Ge(absolute(own(next.head_angle)).raw, Value(kBandEdge).raw),
                                   hn::FirstN(tag, smaller(count - i, kLanes<Real>)));
      const ChosenLanes<Real> chosen(outside);
      const auto queue = [&](std::size_t field, const Value& values) HWY_ATTR {
        chosen.store(values.raw, pairs.field(field) + pairs.count);
      };
      queue(kId, Value(hn::Iota(tag, 0)) + Value(recorded_));
      queue(kStepsLeft, own(next.count)), queue(kGain, own(next.step) * Value(1 / kTwoPi));
      queue(kDrift, drift);
      queue(kAngles, own(next.head_angle)), queue(kAngles + 1, wrap(own(next.second_angle)));
      pairs.count += chosen.count();
    }
    pairs_ = pairs;
    if (recorded_ + NewChains<Real>::kMost > kMostPairs) run_pairs();
  }

  // Runs all chains to their ends. Until then, their rings' starts must stay in memory.
  void finish() {
    run_pairs();
    run_deep();
  }

 private:
  static constexpr std::size_t kPacksAtOnce = 6;
  static constexpr std::size_t kMostPairs = 768;  // which fit the first cache
  static constexpr std::size_t kCapacity = 3 * kMostPairs;
  // With room for a bundle past the end. An odd number of cache lines keeps the fields apart in the
  // cache.
  static constexpr std::size_t kStride =
      kCapacity + kPacksAtOnce * kLanes<Real> + 64 / sizeof(Real);

  // What stays in place while a chain runs, by its id.
  enum Record : std::size_t {
    kGroup,
    kRing,
    kColumn,
    kHead,
    kBelow,
    kFrom,
    kUntil,
    kStep,
    kCount,
    kRecordFields
  };
  // What moves with it. In a chain that has stopped, kGain holds the head's angle a step earlier.
  enum Field : std::size_t { kId, kStepsLeft, kGain, kDrift, kAngles };

  struct Queue {
    Real* values;
    Real* records;
    std::size_t count = 0;

    [[nodiscard]] HWY_INLINE Real* field(std::size_t index) const {
      return values + index * kStride;
    }
    [[nodiscard]] HWY_INLINE Real* record(std::size_t index) const {
      return records + index * kStride;
    }
    [[nodiscard]] HWY_INLINE std::int32_t whole(Record index, std::size_t id) const {
      return static_cast<std::int32_t>(record(index)[id]);
    }
    [[nodiscard]] HWY_INLINE RingStart ring(std::size_t id) const {
      return {static_cast<std::uint32_t>(whole(kGroup, id)),
              static_cast<std::uint32_t>(whole(kRing, id)),
              static_cast<std::uint32_t>(whole(kColumn, id))};
    }
  };

  // Most chains end as pairs. The others gather in a queue of their own, to fill its vectors.
  HWY_NOINLINE void run_pairs() {
    run_depth<2>(pairs_, 2);
    recorded_ = 0;
    if (deep_.count + kMostPairs > kCapacity) run_deep();
  }

  HWY_NOINLINE void run_deep() {
    for (std::uint32_t depth = 3; deep_.count > 0; ++depth) run_depth<0>(deep_, depth);
  }

  // kDepth is 0 if it is known only at run time.
  template <std::uint32_t kDepth>
  HWY_INLINE void run_depth(Queue& queue, std::uint32_t depth) {
    stopped_.count = 0;
    while (queue.count > 2 * kLanes<Real>) step_all<kDepth, kPacksAtOnce>(queue, depth);
    while (queue.count > 0) step_all<kDepth, 1>(queue, depth);

    const Queue stopped = stopped_;
    const Queue own = queue;
    const ScreenedBatch<Real> batch = batch_;
    for (std::size_t k = 0; k < stopped.count; ++k) {
      const auto id = static_cast<std::int32_t>(stopped.field(kId)[k]);
      const Real angle = stopped.field(kAngles)[k];
      if (HWY_UNLIKELY(!(std::fabs(angle) < static_cast<Real>(kBandEdge)))) {
        grow(own, id, kDepth == 2 ? deep_.count : id, k, depth);
        continue;
      }
      const Segment<Real> segment{own.record(kStep)[id], own.record(kCount)[id]};
      batch.add_turn(own.ring(id), own.whole(kHead, id),
                     entered_turn(own.whole(kBelow, id), angle));
      batch.add_time(own.ring(id),
                     segment.entry(own.record(kFrom)[id], stopped.field(kStepsLeft)[k],
                                   stopped.field(kGain)[k], angle));
    }
  }

  // Gives the stopped chain k its next member and a place in the deep queue, unless it may go no
  // further.
  HWY_INLINE void grow(const Queue& queue, std::size_t id, std::size_t deep_id, std::size_t k,
                       std::uint32_t depth) {
    const RingStart ring = queue.ring(id);
    const Screen<Real>& screen = batch_.screens[ring.group];
    const Real from = queue.record(kUntil)[id];
    if (from > screen.horizon) return batch_.add_time(ring, kPastHorizon<Real>);
    if (depth >= screen.most_members) return batch_.add_time(ring, kTooDeep<Real>);

    const std::uint32_t j = (queue.whole(kHead, id) + depth) % batch_.work.size;
    const Real length = batch_.length(screen, ring, j);
    const Segment<Real> segment = segment_of(screen, from, length);
    for (const Record field : {kGroup, kRing, kColumn, kHead, kBelow})
      deep_.record(field)[deep_id] = queue.record(field)[id];
    deep_.record(kFrom)[deep_id] = from;
    deep_.record(kUntil)[deep_id] = from + length;
    deep_.record(kStep)[deep_id] = segment.step;
    deep_.record(kCount)[deep_id] = segment.count;

    const std::size_t place = deep_.count++;
    deep_.field(kId)[place] = static_cast<Real>(static_cast<std::int32_t>(deep_id));
    deep_.field(kStepsLeft)[place] = segment.count;
    deep_.field(kGain)[place] = segment.step * static_cast<Real>(1 / kTwoPi);
    deep_.field(kDrift)[place] = screen.flow.drift;
    for (std::size_t m = kAngles; m < kAngles + depth; ++m)
      deep_.field(m)[place] = stopped_.field(m)[k];
    const Real angle = batch_.angle(screen, ring, j);
    deep_.field(kAngles + depth)[place] = angle - std::rint(angle);
  }

  // One step of every chain in the queue. Those that enter the band or end their segment move to
  // stopped_.
  template <std::uint32_t kDepth, std::size_t kPacks>
  HWY_NOINLINE HWY_FLATTEN void step_all(Queue& queue, std::uint32_t any_depth) {
    using Bundle = PackBundle<Real, kPacks>;
    const std::size_t depth = kDepth != 0 ? kDepth : any_depth;
    const Tag<Real> tag;
    const Queue from = queue;
    Queue going{from.values, from.records};
    Queue stopped = stopped_;
    for (std::size_t f = 0; f < kAngles + depth; ++f) Bundle(0.0).store(from.field(f) + from.count);

    for (std::size_t first = 0; first < from.count; first += Bundle::kWidth) {
      const Gains<Bundle> gain = gains_of(Bundle::load(from.field(kGain) + first));
      const Bundle drift = Bundle::load(from.field(kDrift) + first);
      StagePulls<Bundle> heard{drift, drift, drift, drift};
      std::array<Real, Bundle::kWidth> heads;
      for (std::size_t m = depth; m-- > 0;) {
        Real* const angles = from.field(kAngles + m) + first;
        step_member(Bundle::load(angles), gain, heard).store(m == 0 ? heads.data() : angles);
      }

      for (std::size_t at = first; at < smaller(first + Bundle::kWidth, from.count);
           at += kLanes<Real>) {
        const Value head = load_pack(&heads[at - first]);
        const Value left = load_pack(from.field(kStepsLeft) + at) - Value(1.0);
        const auto outside = hn::Ge(absolute(head).raw, Value(kBandEdge).raw);
        const auto goes = hn::And(outside, hn::Gt(left.raw, hn::Zero(tag)));
        const auto stops =
            hn::AndNot(goes, hn::FirstN(tag, smaller(from.count - at, kLanes<Real>)));
        const ChosenLanes<Real> going_lanes(goes);
        const ChosenLanes<Real> stopped_lanes(stops);
        const auto stop = [&](std::size_t f, const Value& values) HWY_ATTR {
          stopped_lanes.store(values.raw, stopped.field(f) + stopped.count);
        };
        const auto go = [&](std::size_t f, const Value& values) HWY_ATTR {
          going_lanes.store(values.raw, going.field(f) + going.count);
        };
        const auto own = [&](std::size_t f) HWY_ATTR { return load_pack(from.field(f) + at); };

        stop(kId, own(kId)), stop(kStepsLeft, left), stop(kGain, own(kAngles)), stop(kAngles, head);
        if (!hn::AllFalse(tag, hn::And(stops, outside))) {
          for (std::size_t m = kAngles + 1; m < kAngles + depth; ++m) stop(m, own(m));
        }
        go(kId, own(kId)), go(kStepsLeft, left), go(kGain, own(kGain)), go(kDrift, own(kDrift));
        go(kAngles, head);
        for (std::size_t m = kAngles + 1; m < kAngles + depth; ++m) go(m, own(m));
        going.count += going_lanes.count();
        stopped.count += stopped_lanes.count();
      }
    }
    queue.count = going.count;
    stopped_.count = stopped.count;
  }

  const ScreenedBatch<Real> batch_;
  Queue pairs_{};
  std::size_t recorded_ = 0;  // ids given to pairs
  Queue deep_{};
  Queue stopped_{};
};
