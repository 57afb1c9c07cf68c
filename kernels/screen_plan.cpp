#include "kernels/screen_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace ringsweep {
namespace {

// The shared numerics, in plain double precision.
template <class V>
[[maybe_unused]] constexpr bool kIsSingle = false;
using unfused::mul_add, unfused::sine_polynomial;
[[maybe_unused]] double mul_sub(double a, double b, double c) { return c - a * b; }
double nearest(double x) { return std::rint(x); }
[[maybe_unused]] double positive_part(double x) { return std::max(x, 0.0); }
[[maybe_unused]] double sine(double turns) { return sine_polynomial(turns); }

#define RINGSWEEP_KERNEL inline
#include "ringsweep/numerics/scalar_math-inl.hpp"
#include "ringsweep/numerics/step-inl.hpp"
// step-inl.hpp must come first.
#include "ringsweep/numerics/screen-inl.hpp"
#undef RINGSWEEP_KERNEL

template <class Real>
Flow<double> flow_of(const Cell& cell) {
  double drift = history_drift(cell);
  // A drift that only rounding takes past the edge is on it.
  const bool steep = cell.rule_from > 0 && std::abs(static_cast<Real>(drift)) > 1;
  if (!steep) drift = std::clamp(drift, -1.0, 1.0);
  const double rate = drift_rate(drift);
  if (steep) return {drift, rate, -1, 1};
  const double stable = std::asin(drift) / kTwoPi;
  return {drift, rate, 2 * stable - 0.5, 2 * stable + 0.5};
}

// The start from which θ reaches `angle` after a delay. θ → π - θ reverses the flow's time.
double carried_back(const Cell& cell, const Flow<double>& flow, double angle, double delay) {
  const HistorySpan<double> span = history_span(cell, flow, delay);
  return angle - span.turns - gain_over_history(flow, 0.5 - angle, span.length, span.periods);
}

template <class Real>
Screen<Real> screen_of(const Cell& cell, std::uint32_t size) {
  const Flow<double> flow = flow_of<Real>(cell);
  const double shortest = cell.shortest_delay - cell.delay_spread;
  const double longest = cell.longest_delay + cell.delay_spread;
  Screen<Real> screen{};
  screen.flow = flow_as<Real>(flow);
  screen.step = static_cast<Real>(cell.kappa * cell.step);
  screen.horizon = static_cast<Real>(cell.kappa * (cell.end_time + cell.step));
  screen.longest = static_cast<Real>(cell.kappa * longest);
  screen.equal_delays = shortest == longest;
  screen.lag = history_lag<Real>(cell, longest);
  screen.segment = divide_segment(screen.longest, screen.step);
  screen.count = size;

  // What is inside the band by the shortest delay stays there, unless a steep history drives it on.
  if (std::abs(flow.drift) > 1 && !screen.equal_delays) return screen;
  const double low = carried_back(cell, flow, -kBandEdge, shortest);
  const double high = carried_back(cell, flow, kBandEdge, shortest);
  screen.centre = static_cast<Real>(wrap_turns((low + high) / 2));
  screen.radius = static_cast<Real>((high - low) / 2);
  screen.gained = -static_cast<std::int32_t>(std::rint((low + high) / 2));
  return screen;
}

bool share_screen(const Cell& a, const Cell& b) {
  const auto inputs = [](const Cell& cell) {
    return std::array{cell.omega,          cell.kappa,         cell.history_frequency,
                      cell.shortest_delay, cell.longest_delay, cell.delay_spread,
                      cell.step,           cell.end_time,      cell.rule_from};
  };
  return inputs(a) == inputs(b);
}

// The ring at the stored pattern. Groups that share their sites share it too, so that a start that
// moves one site costs nothing for the others.
class RestingRing {
 public:
  explicit RestingRing(const WorkView& work) : work_(work) {}

  // Lists the oscillators that the group's starts move, or that begin outside the band. Returns the
  // others' part of W, or nothing if too few rest for a list to pay.
  std::optional<std::int32_t> list_restless(const Group& group,
                                            std::vector<std::uint32_t>& listed) {
    if (group_ == nullptr || group.first_site != group_->first_site ||
        group.cell.history_frequency != group_->cell.history_frequency)
      load(group);
    if (restless_.size() > kMostListed || restless_.size() == work_.size) return std::nullopt;
    if (work_.start == StartKind::plane && restless_.empty()) return std::nullopt;
    listed.insert(listed.end(), restless_.begin(), restless_.end());
    std::int32_t winding = winding_;
    if (work_.start == StartKind::plane) return winding;
    const std::uint32_t site = group.cell.site;
    for (const std::uint32_t j : {site == 0 ? work_.size - 1 : site - 1, site}) {
      if (std::binary_search(restless_.begin(), restless_.end(), j)) continue;
      listed.push_back(j);
      winding -= at(j).winding;
    }
    return winding;
  }

 private:
  struct Angle {
    std::int32_t winding;
    bool rests;
  };

  [[nodiscard]] Angle at(std::uint32_t j) const {
    const Site& own = work_.sites[group_->first_site + j];
    const Site& sender = work_.sites[group_->first_site + next_site(work_, j)];
    const HistoryLag<double> lag = history_lag<double>(group_->cell, own.delay);
    const double angle =
        wrap_turns(-sender.pattern_phase) + lag.offset - wrap_turns(-own.pattern_phase);
    const bool moved = own.u != 0 || own.v != 0 || sender.u != 0 || sender.v != 0;
    return {lag.turns - static_cast<std::int32_t>(std::rint(angle)),
            !moved && std::abs(wrap_turns(angle)) < kBandEdge};
  }

  void load(const Group& group) {
    group_ = &group;
    restless_.clear();
    winding_ = 0;
    for (std::uint32_t j = 0; j < work_.size && restless_.size() <= kMostListed; ++j) {
      if (const Angle angle = at(j); angle.rests) {
        winding_ += angle.winding;
      } else {
        restless_.push_back(j);
      }
    }
  }

  const WorkView work_;
  const Group* group_ = nullptr;
  std::vector<std::uint32_t> restless_;
  std::int32_t winding_ = 0;
};

}  // namespace

template <class Real>
ScreenPlan<Real> plan_screens(const Work& work) {
  ScreenPlan<Real> plan;
  plan.screens.resize(work.groups.size());
  const bool moves_few =
      work.start == StartKind::ray ||
      (!work.keep_turns && (work.start == StartKind::site || work.start == StartKind::plane));
  RestingRing resting(work.view());
  const Cell* last = nullptr;
  Screen<Real> last_screen{};
  for (std::size_t g = 0; g < work.groups.size(); ++g) {
    const Group& group = work.groups[g];
    const Cell& cell = group.cell;
    if (cell.chain_depth == 0 || group.nudge.radians != 0 || work.start == StartKind::history)
      continue;
    if (last == nullptr || !share_screen(cell, *last))
      last_screen = screen_of<Real>(cell, work.size);
    last = &cell;

    Screen<Real>& screen = plan.screens[g] = last_screen;
    screen.most_members = cell.chain_depth;
    if (moves_few && cell.delay_spread == 0 && std::abs(screen.flow.drift) <= 1) {
      const auto first = static_cast<std::uint32_t>(plan.listed.size());
      if (const auto winding = resting.list_restless(group, plan.listed)) {
        screen.listed = true;
        screen.count = static_cast<std::uint32_t>(plan.listed.size()) - first;
        screen.first_listed = first;
        screen.resting_winding = *winding;
      }
    }
    plan.most_looked_at = std::max(plan.most_looked_at, screen.count);
    plan.most_members = std::max(plan.most_members, cell.chain_depth);
  }
  return plan;
}

template ScreenPlan<float> plan_screens(const Work& work);
template ScreenPlan<double> plan_screens(const Work& work);

}  // namespace ringsweep
