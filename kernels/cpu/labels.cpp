#include "kernels/cpu/labels.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "ringsweep/numerics/settling.hpp"

namespace ringsweep::cpu {
namespace {

template <class Real>
class Counter {
 public:
  Counter(const Work& work, const Labels& labels) : work_(work.view()), labels_(labels) {}

  std::vector<Tally> count() && {
    for (std::uint32_t g = 0; g < work_.group_count; ++g) {
      const Group& group = work_.groups[g];
      const auto [lowest, highest] = range_of(group);
      const std::int64_t width = std::int64_t{highest} - lowest + 1;
      if (width * work_.time_count <= kMostBinsPerRing * group.count) {
        count_in_bins(g, lowest, static_cast<std::uint32_t>(width));
      } else {
        count_in_map(g);
      }
    }
    return std::move(tallies_);
  }

 private:
  static constexpr std::int64_t kMostBinsPerRing = 8;

  struct Bin {
    std::uint32_t count;
    std::uint32_t first;
  };

  // Of the settled rings. With none, it is kNoWinding alone.
  [[nodiscard]] std::pair<std::int32_t, std::int32_t> range_of(const Group& group) const {
    // Less one, kNoWinding wraps around to be the largest.
    const auto shifted = [](std::int32_t winding, std::uint32_t by) {
      return static_cast<std::int32_t>(static_cast<std::uint32_t>(winding) + by);
    };
    std::int32_t below = shifted(kNoWinding, ~0U);
    std::int32_t highest = kNoWinding;
    for (const std::int32_t winding :
         std::span(labels_.windings).subspan(group.first_ring, group.count)) {
      below = std::min(below, shifted(winding, ~0U));
      highest = std::max(highest, winding);
    }
    return {shifted(below, 1), highest};
  }

  // A ring's winding numbers lie close together. The last bin is for the undecided.
  void count_in_bins(std::uint32_t g, std::int32_t lowest, std::uint32_t width) {
    const WorkView work = work_;
    const std::uint32_t first = work.groups[g].first_ring;
    const std::uint32_t last_bin = width * work.time_count;
    bins_.assign(last_bin + 1, {});
    for (std::uint32_t offset = work.groups[g].count; offset-- > 0;) {
      const Outcome outcome = labels_[first + offset];
      Bin& bin = bins_[outcome.winding == kNoWinding
                           ? last_bin
                           : settled_by<Real>(work, outcome) * width + (outcome.winding - lowest)];
      bin = {bin.count + 1, offset};
    }
    for (std::uint32_t b = 0; b <= last_bin; ++b) {
      if (bins_[b].count == 0) continue;
      const std::int32_t winding =
          b == last_bin ? kNoWinding : lowest + static_cast<std::int32_t>(b % width);
      tallies_.push_back({g, b / width, winding, bins_[b].count, bins_[b].first});
    }
  }

  // For few rings, many times, or the scattered labels of a network.
  void count_in_map(std::uint32_t g) {
    std::map<std::pair<std::uint32_t, std::int32_t>, Tally> found;
    for (std::uint32_t offset = 0; offset < work_.groups[g].count; ++offset) {
      const Outcome outcome = labels_[work_.groups[g].first_ring + offset];
      const Tally first{g, settled_by<Real>(work_, outcome), outcome.winding, 0, offset};
      ++found.try_emplace({first.time_index, first.winding}, first).first->second.count;
    }
    for (const auto& entry : found) tallies_.push_back(entry.second);
  }

  const WorkView work_;
  const Labels& labels_;
  std::vector<Bin> bins_;
  std::vector<Tally> tallies_;
};

}  // namespace

std::vector<Tally> tally(const Work& work, const Labels& labels) {
  return work.precision == Precision::float32 ? Counter<float>(work, labels).count()
                                              : Counter<double>(work, labels).count();
}

}  // namespace ringsweep::cpu
