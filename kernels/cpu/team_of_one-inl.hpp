// The vocabulary of numerics/cubic-inl.hpp for vectors, where one thread has all oscillators.

template <class Real>
HWY_INLINE Pack<Real> fetch(const Row<Real>& row) {
  return Pack<Real>(row);
}

template <class Real>
HWY_INLINE void keep(const Pack<Real>& value, Row<Real>& row) {
  value.store(row);
}

template <class Real>
HWY_INLINE Pack<Real> greater(const Pack<Real>& a, const Pack<Real>& b) {
  return Pack<Real>(hn::Max(a.raw, b.raw));
}

struct Sum {};
struct Largest {};

struct TeamOfOne {
  static constexpr std::uint32_t rank() { return 0; }
  static constexpr std::uint32_t width() { return 1; }
  static HWY_INLINE void sync() {}
  template <class T, class Combine>
  static HWY_INLINE T reduce(T value, Combine /*combine*/) {
    return value;
  }
};

#define RINGSWEEP_KERNEL HWY_INLINE
#define RINGSWEEP_KERNEL_APART HWY_NOINLINE
#include "ringsweep/numerics/cubic-inl.hpp"
#include "ringsweep/numerics/window-inl.hpp"
#undef RINGSWEEP_KERNEL_APART
#undef RINGSWEEP_KERNEL
