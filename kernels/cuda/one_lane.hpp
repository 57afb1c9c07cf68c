// The vocabulary of numerics/cubic-inl.hpp for threads, each of which is a vector of one lane.
#pragma once

#include "kernels/cuda/scalar.hpp"
#include "kernels/cuda/team.hpp"
#include "ringsweep/numerics/time_grid.hpp"

namespace ringsweep::cuda {

template <class Real>
inline constexpr std::size_t kLanes = 1;

template <class Real>
using Pack = Real;

template <class Real>
struct Row {
  Real lane[1];  // NOLINT(modernize-avoid-c-arrays): std::array is not for devices
};

template <class Real>
RINGSWEEP_KERNEL Real fetch(const Row<Real>& row) {
  return row.lane[0];
}

template <class Real>
RINGSWEEP_KERNEL void keep(Real value, Row<Real>& row) {
  row.lane[0] = value;
}

template <class Real>
RINGSWEEP_KERNEL Real greater(Real a, Real b) {
  return larger(a, b);
}

#define RINGSWEEP_KERNEL_APART RINGSWEEP_KERNEL
#include "ringsweep/numerics/cubic-inl.hpp"
#include "ringsweep/numerics/window-inl.hpp"
#undef RINGSWEEP_KERNEL_APART

}  // namespace ringsweep::cuda
