#include "host/studies/tolerance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "host/io/packing.hpp"
#include "host/sweep/settling_cost.hpp"
#include "ringsweep/numerics/delay_line.hpp"
#include "ringsweep/numerics/random.hpp"

namespace ringsweep {
namespace {

constexpr int kScannedAtOnce = 32;
constexpr int kSections = 16;  // into which a round cuts a bracket

// φ = -Ωq, so this many radians of phase for each unit of distance.
double radians_per_unit(const SweepConfig& config, const CellPlan& plan) {
  return config.start.in_radians ? 1 : plan.reference->frequency;
}

double reference_angle(const CellPlan& plan) {
  return locked_angle(plan.ring(), plan.reference->branch).value_or(kNaN);
}

// Where a ray is known to stay, and the nearest distance beyond at which it is known to leave.
struct Bracket {
  double stays = 0;
  double leaves = kNaN;
  std::int32_t winding = kNoWinding;  // there

  [[nodiscard]] bool is_closed() const { return !std::isnan(leaves); }

  // In ascending order within a round.
  void see(double distance, bool has_left, std::int32_t reached) {
    if (distance <= stays || distance >= leaves) return;
    if (has_left) winding = reached;
    (has_left ? leaves : stays) = distance;
  }
};

// A unit vector. Most are a single site, and then no work on them grows with the ring.
class RayDirection {
 public:
  RayDirection(const SweepConfig& config, const CellPlan& plan, std::uint64_t ray)
      : size_(plan.size), sign_(ray % kRaysPerDirection == 1 ? -1 : 1) {
    const std::uint64_t direction = ray / kRaysPerDirection;
    if (direction >= config.tolerance.sites) {
      values_ = unit_direction(config, plan.index, direction);
    } else if (direction < size_) {
      site_ = static_cast<std::uint32_t>(direction);
    }
  }

  [[nodiscard]] bool exists() const { return site_ || !values_.empty(); }
  [[nodiscard]] std::optional<std::uint32_t> site() const { return site_; }
  double operator[](std::size_t j) const { return sign_ * (site_ ? j == *site_ : values_[j]); }

  // The θ_j that it moves, in the order of Results::turns.
  [[nodiscard]] std::size_t moved_count() const { return site_ ? 2 : size_; }
  [[nodiscard]] std::size_t moved(std::size_t k) const {
    return !site_ ? k : k == 1 ? *site_ : (*site_ == 0 ? size_ : *site_) - 1;
  }

 private:
  std::uint32_t size_;
  double sign_;
  std::optional<std::uint32_t> site_;
  std::vector<double> values_;
};

// In turns of start phase, for each unit of a direction.
double shift_at(const SweepConfig& config, const CellPlan& plan, double distance) {
  return -radians_per_unit(config, plan) * distance / kTwoPi;
}

// Scans outwards, since the basin need not be an interval, and then cuts each bracket.
class Ray {
 public:
  Ray(const SweepConfig& config, const CellPlan& plan, std::span<const Site> sites,
      std::uint64_t index)
      : config_(config), plan_(plan), sites_(sites), direction_(config, plan, index) {
    if (!direction_.exists()) return;
    // By this ray alone, so that other directions never change its bits.
    chain_depth_ =
        settling_cost(plan.cell, plan.size, static_cast<double>(direction_.moved_count()), plan.tau,
                      config.precision, false)
            .chain_depth;
    const double angle = reference_angle(plan);
    double steepest = 0;
    found_.guaranteed = INFINITY;
    for (std::size_t k = 0; k < direction_.moved_count(); ++k) {
      const std::size_t j = direction_.moved(k);
      const double rate = radians_per_unit(config, plan) * (direction_[j] - direction_[next(j)]);
      steepest = std::max(steepest, std::abs(rate));
      if (rate != 0) {
        found_.guaranteed =
            std::min(found_.guaranteed, (std::copysign(kTwoPi / 4, rate) - angle) / rate);
      }
    }
    const ToleranceConfig& tolerance = config.tolerance;
    step_ = tolerance.scan_step / steepest;
    found_.limit = tolerance.limit.value_or(kTwoPi / steepest);
    scanned_ = slip_.stays = change_.stays = std::min(found_.guaranteed, found_.limit);
    cuts_left_ = static_cast<int>(
        std::ceil(std::log(tolerance.scan_step / tolerance.resolution) / std::log(kSections)));
  }

  // The distances of the next round, ascending. None at the end.
  std::vector<double> next_round() {
    std::vector<double> distances;
    if (!direction_.exists()) return distances;
    if (!change_.is_closed() && scanned_ < found_.limit) {
      for (int k = 0; k < kScannedAtOnce && scanned_ < found_.limit; ++k) {
        scanned_ =
            std::min(found_.guaranteed + static_cast<double>(++steps_) * step_, found_.limit);
        distances.push_back(scanned_);
      }
    } else if (cuts_left_-- > 0) {
      for (const Bracket* bracket : {&slip_, &change_}) {
        if (!bracket->is_closed() || (bracket == &change_ && change_.leaves == slip_.leaves))
          continue;
        for (int k = 1; k < kSections; ++k)
          distances.push_back(std::lerp(bracket->stays, bracket->leaves, 1.0 * k / kSections));
      }
    }
    rings_ += distances.size();
    return distances;
  }

  [[nodiscard]] StartKind start_kind() const {
    return direction_.site() ? StartKind::ray : StartKind::phases;
  }

  // Adds a group, for probes that come next. The work's last sites must be this ray's.
  void add_group(Work& work) const {
    Cell& cell = Workbench::add_given_group(plan_, work).cell;
    cell.site = direction_.site().value_or(0);
    cell.chain_depth = chain_depth_;
  }

  void add_probe(double distance, Work& work) const {
    ++work.groups.back().count;
    const double shift = shift_at(config_, plan_, distance);
    if (const auto site = direction_.site()) return work.given.push_back(shift * direction_[*site]);
    for (std::size_t j = 0; j < plan_.size; ++j) work.given.push_back(wrap_turns(phase(j, shift)));
  }

  // `turns` as Results has them.
  void see(double distance, const Outcome& outcome, std::span<const std::int32_t> turns) {
    // It is not known to stay, and a threshold beyond it might be too large.
    const bool undecided = outcome.winding == kNoWinding;
    if (undecided) ++found_.undecided;
    const double shift = shift_at(config_, plan_, distance);
    bool slipped = undecided;
    for (std::size_t k = 0; k < direction_.moved_count() && !slipped; ++k) {
      const std::size_t j = direction_.moved(k);
      const double at_rest = std::rint(sites_[j].pattern_phase - sites_[next(j)].pattern_phase +
                                       history_lag<double>(plan_.cell, sites_[j].delay).offset);
      const double wrapped_away = std::rint(phase(next(j), shift)) - std::rint(phase(j, shift));
      slipped = wrapped_away - turns[k] != at_rest;
    }
    slip_.see(distance, slipped, outcome.winding);
    change_.see(distance, outcome.winding != plan_.reference->label, outcome.winding);
  }

  [[nodiscard]] const CellPlan& plan() const { return plan_; }
  [[nodiscard]] std::span<const Site> sites() const { return sites_; }

  [[nodiscard]] Finding finding() const {
    RayFinding found = found_;
    found.first_slip = slip_.leaves;
    found.first_change = change_.leaves;
    found.next_winding = change_.winding;
    Finding finding{rings_, {}};
    Packer(finding.bytes).put(found);
    return finding;
  }

 private:
  [[nodiscard]] std::size_t next(std::size_t j) const { return j + 1 == plan_.size ? 0 : j + 1; }
  [[nodiscard]] double phase(std::size_t j, double shift) const {
    return shift * direction_[j] - sites_[j].pattern_phase;
  }

  const SweepConfig& config_;
  const CellPlan& plan_;
  std::span<const Site> sites_;
  RayDirection direction_;
  std::uint32_t chain_depth_ = 0;
  RayFinding found_;
  Bracket slip_;
  Bracket change_;
  double step_ = 0;
  double scanned_ = 0;
  std::uint64_t steps_ = 0;
  int cuts_left_ = 0;
  std::uint64_t rings_ = 0;
};

struct Probe {
  Ray* ray;
  double distance;
};

// Their rays must have one kind of start.
void run_probes(const Workbench& bench, std::span<const Probe> probes) {
  while (!probes.empty()) {
    const Ray& first = *probes.front().ray;
    Work work = bench.work_for_given_turns(first.start_kind(), first.plan().size);
    work.keep_turns = true;
    const std::size_t count =
        std::min<std::size_t>(bench.rings_at_once(work, first.plan()), probes.size());
    const Ray* last = nullptr;
    for (const auto& [ray, distance] : probes.first(count)) {
      const bool new_cell = last == nullptr || &ray->plan() != &last->plan();
      if (new_cell) work.sites.insert(work.sites.end(), ray->sites().begin(), ray->sites().end());
      if (new_cell || (ray != last && work.start == StartKind::ray)) ray->add_group(work);
      ray->add_probe(distance, work);
      last = ray;
    }
    const Results results = bench.run(work);
    const std::size_t turns = results.turns.size() / count;
    for (std::size_t i = 0; i < count; ++i) {
      probes[i].ray->see(probes[i].distance, results.outcomes[i],
                         std::span(results.turns).subspan(i * turns, turns));
    }
    probes = probes.subspan(count);
  }
}

// All rays take their rounds together, which is what fills a GPU.
void search(const Workbench& bench, std::vector<Ray>& rays, StartKind kind) {
  for (std::vector<Probe> probes;; probes.clear()) {
    for (Ray& ray : rays) {
      if (ray.start_kind() != kind) continue;
      for (const double distance : ray.next_round()) probes.push_back({&ray, distance});
    }
    if (probes.empty()) return;
    run_probes(bench, probes);
  }
}

}  // namespace

std::vector<double> unit_direction(const SweepConfig& config, std::uint64_t cell,
                                   std::uint64_t direction) {
  const ToleranceConfig& tolerance = config.tolerance;
  std::vector<double> values(static_cast<std::size_t>(config[Parameter::size].in(cell)));
  if (direction < tolerance.sites) {
    if (direction >= values.size()) return {};
    values[direction] = 1;
    return values;
  }
  direction -= tolerance.sites;
  if (direction < tolerance.given.rows()) {
    std::copy_n(tolerance.given.row(direction).begin(), values.size(), values.begin());
  } else {
    const auto seed = static_cast<std::uint64_t>(config[Parameter::seed].in(cell));
    for (std::uint32_t j = 0; j < values.size(); ++j) {
      values[j] =
          draw(seed, Stream::tolerance_direction, direction - tolerance.given.rows(), j).normal(j);
    }
  }
  const double length = std::accumulate(values.begin(), values.end(), 0.0,
                                        [](double sum, double x) { return std::hypot(sum, x); });
  for (double& value : values) value /= length;
  return values;
}

// A unit vector differs by at most √2 between two sites.
double guaranteed_radius(const SweepConfig& config, const CellPlan& plan) {
  return (kTwoPi / 4 - std::abs(reference_angle(plan))) /
         (std::numbers::sqrt2 * std::abs(radians_per_unit(config, plan)));
}

std::vector<double> displaced_start(const SweepConfig& config, const CellPlan& plan,
                                    std::span<const Site> sites, std::span<const double> direction,
                                    double distance) {
  const double shift = shift_at(config, plan, distance);
  std::vector<double> phases(plan.size);
  for (std::size_t j = 0; j < plan.size; ++j)
    phases[j] = shift * direction[j] - sites[j].pattern_phase;
  return phases;
}

std::vector<Finding> search_rays(const Workbench& bench, const Batch& batch) {
  std::vector<std::vector<Site>> sites(batch.size());
  std::vector<Ray> rays;
  for (std::size_t p = 0; p < batch.size(); ++p) {
    const Piece& piece = batch[p];
    bench.planner.append_sites(piece.plan, sites[p]);
    for (std::uint32_t i = 0; i < piece.count; ++i)
      rays.emplace_back(bench.config, piece.plan, sites[p], piece.first_sample + i);
  }
  for (const StartKind kind : {StartKind::ray, StartKind::phases}) search(bench, rays, kind);
  std::vector<Finding> findings;
  findings.reserve(rays.size());
  for (const Ray& ray : rays) findings.push_back(ray.finding());
  return findings;
}

RayFinding read_ray(const Finding& finding) { return Unpacker(finding.bytes).get<RayFinding>(); }

}  // namespace ringsweep
