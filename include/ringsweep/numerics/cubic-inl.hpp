// What the code that serves both vectors and threads is written in.
//
// This file is included after step-inl.hpp. Its namespace must also declare Pack<Real>, the value
// of all lanes; Row<Real>, the same in memory; kLanes<Real>; fetch(row) and keep(value, row); and
// the macro RINGSWEEP_KERNEL_APART, for what is better not inlined. A Team has rank(), width(),
// sync() and reduce(), and its members take turns over the oscillators.

template <class T, class Real>
struct PerLane {
  T lane[kLanes<Real>];  // NOLINT(modernize-avoid-c-arrays): std::array is not for devices
};

// An oscillator's phase during one step, in turns.
template <class Real>
struct alignas(16) alignas(Row<Real>) Cubic {
  Row<Real> start;
  Row<Real> linear;
  Row<Real> square;
  Row<Real> cube;

  [[nodiscard]] RINGSWEEP_KERNEL Pack<Real> gain_by(const Pack<Real>& s) const {
    return s * mul_add(mul_add(fetch(cube), s, fetch(square)), s, fetch(linear));
  }
  [[nodiscard]] RINGSWEEP_KERNEL Pack<Real> at(const Pack<Real>& s) const {
    return mul_add(mul_add(mul_add(fetch(cube), s, fetch(square)), s, fetch(linear)), s,
                   fetch(start));
  }
};
