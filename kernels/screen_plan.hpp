// Sets the screen up for each group of a batch, on the host, for every back end.
#pragma once

#include <cstdint>
#include <vector>

#include "ringsweep/numerics/screen.hpp"

namespace ringsweep {

template <class Real>
struct ScreenPlan {
  std::vector<Screen<Real>> screens;  // by group
  std::vector<std::uint32_t> listed;  // see Screen::first_listed
  std::uint32_t most_looked_at = 0;   // 0 if no group is screened
  std::uint32_t most_members = 0;
};

// `work` must settle rings. Curved histories and nudged rings are never screened.
template <class Real>
ScreenPlan<Real> plan_screens(const Work& work);

}  // namespace ringsweep
