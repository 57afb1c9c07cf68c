// Runs rings until the stopping rule labels them. Compiled once per instruction set by lanes.cpp.

// Steps one vector of rings until at most `patience` are unsettled, and adds those to `stragglers`.
template <class Real>
void settle_vector(LaneRings<Real>& lanes, std::span<const RingId> rings, int patience,
                   Labels& labels, std::vector<std::int32_t>& turns,
                   std::vector<RingId>& stragglers) {
  lanes.start(rings);
  std::array<SettleWindow, kLanes<Real>> windows{};
  for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
    windows[lane] = settle_window(lanes.group(lane).cell);
  }

  std::uint32_t running = (1U << rings.size()) - 1;
  Row<Real> widest_before = lanes.widest();
  while (true) {
    const std::int32_t n = lanes.step();
    std::uint32_t stopped = 0;
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      const bool inside = lanes.widest().lane[lane] < static_cast<Real>(kBandEdge);
      stopped |= (windows[lane].stops(n, inside) ? 1U : 0U) << lane;
    }
    stopped &= running;
    running &= ~stopped;
    for (; stopped != 0; stopped &= stopped - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(stopped));
      const Group& group = lanes.group(lane);
      labels.set(group.first_ring + rings[lane].offset,
                 settle_outcome(group.cell, n, widest_before.lane[lane], lanes.widest().lane[lane],
                                lanes.winding(lane)));
      if (!turns.empty()) lanes.copy_turns(lane, turns);
    }
    if (std::popcount(running) <= patience) break;
    widest_before = lanes.widest();
    lanes.template advance<true>();
  }
  for (; running != 0; running &= running - 1) {
    stragglers.push_back(rings[static_cast<std::size_t>(std::countr_zero(running))]);
  }
}

// A few rings take far longer than the rest. Rather than hold a whole vector for them, they start
// again among their like: that is cheaper than moving their history to another lane.
template <class Real>
void settle(const WorkView& work, std::vector<RingId> rings, Scratch& scratch, Labels& labels,
            std::vector<std::int32_t>& turns) {
  LaneRings<Real> lanes(work, scratch);
  std::vector<RingId> stragglers;
  while (!rings.empty()) {
    const int patience = rings.size() >= 4 * kLanes<Real> ? kLanes<Real> / 8 : 0;
    for (std::size_t first = 0; first < rings.size(); first += kLanes<Real>) {
      const std::span<const RingId> some(&rings[first],
                                         smaller(kLanes<Real>, rings.size() - first));
      settle_vector(lanes, some, patience, labels, turns, stragglers);
    }
    rings.swap(stragglers);
    stragglers.clear();
  }
}
