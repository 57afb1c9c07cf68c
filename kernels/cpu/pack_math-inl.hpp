// What the screen and the chains need of SIMD values beyond pack-inl.hpp. Compiled once per
// instruction set by screening.cpp.

template <class Real>
HWY_INLINE Pack<Real> operator/(const Pack<Real>& a, const Pack<Real>& b) {
  return Pack<Real>(hn::Div(a.raw, b.raw));
}

template <class Real>
HWY_INLINE Pack<Real> absolute(const Pack<Real>& x) {
  return Pack<Real>(hn::Abs(x.raw));
}

template <class Real>
HWY_INLINE Pack<Real> minimum(const Pack<Real>& a, const Pack<Real>& b) {
  return Pack<Real>(hn::Min(a.raw, b.raw));
}

template <class Real>
HWY_INLINE Pack<Real> maximum(const Pack<Real>& a, const Pack<Real>& b) {
  return Pack<Real>(hn::Max(a.raw, b.raw));
}

template <class Real>
HWY_INLINE Pack<Real> where_less(const Pack<Real>& a, const Pack<Real>& b, const Pack<Real>& chosen,
                                 const Pack<Real>& other) {
  return Pack<Real>(hn::IfThenElse(hn::Lt(a.raw, b.raw), chosen.raw, other.raw));
}

template <class Real>
HWY_INLINE Pack<Real> exp_minus_one(const Pack<Real>& x) {
  return Pack<Real>(hn::Expm1(Tag<Real>(), x.raw));
}

template <class Real>
HWY_INLINE Pack<Real> log_one_plus(const Pack<Real>& x) {
  return Pack<Real>(hn::Log1p(Tag<Real>(), x.raw));
}

// Highway 1.0 has no Atan2.
template <class Real>
HWY_INLINE Pack<Real> arctangent(const Pack<Real>& y, const Pack<Real>& x) {
  using V = Pack<Real>;
  const V acute(hn::Atan(Tag<Real>(), (absolute(y) / maximum(absolute(x), V(1e-20))).raw));
  return V(hn::CopySignToAbs(where_less(x, V(0.0), V(kTwoPi / 2) - acute, acute).raw, y.raw));
}

template <class Real>
HWY_INLINE Pack<Real> load_pack(const Real* values) {
  return Pack<Real>(hn::LoadU(Tag<Real>(), values));
}

template <class Real>
HWY_INLINE void store_pack(const Pack<Real>& values, Real* into) {
  hn::StoreU(values.raw, Tag<Real>(), into);
}

template <class Real>
HWY_INLINE std::uint64_t mask_bits(hn::Mask<Tag<Real>> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(Tag<Real>(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

// Writes the lanes that a mask chooses side by side, and anything in the rest of a pack's width.
// Highway's CompressStore takes over a hundred cycles on Zen 4, and up to eight lanes its Compress
// builds a table at every call.
template <class T>
class ChosenLanes {
 public:
  HWY_INLINE explicit ChosenLanes(hn::Mask<Tag<T>> mask) : mask_(mask), bits_(mask_bits<T>(mask)) {}

  [[nodiscard]] HWY_INLINE std::size_t count() const { return hn::CountTrue(Tag<T>(), mask_); }

  HWY_INLINE void store(hn::Vec<Tag<T>> values, T* into) const {
    if constexpr (kLanes < T >> 8) {
      values = hn::Compress(values, mask_);
    } else if constexpr (kLanes<T> > 1) {
      static constexpr auto kOrders = orders();
      values = hn::TableLookupLanes(values, hn::SetTableIndices(Tag<T>(), kOrders[bits_].data()));
    }
    hn::StoreU(values, Tag<T>(), into);
  }

 private:
  static constexpr auto orders() {
    std::array<std::array<hwy::MakeSigned<T>, kLanes<T>>, 1U << kLanes<T>> table{};
    for (std::size_t bits = 0; bits < table.size(); ++bits) {
      for (std::size_t lane = 0, count = 0; lane < kLanes<T>; ++lane) {
        if ((bits >> lane & 1U) != 0) table[bits][count++] = static_cast<hwy::MakeSigned<T>>(lane);
      }
    }
    return table;
  }

  hn::Mask<Tag<T>> mask_;
  std::uint64_t bits_;
};

// Several packs as one value. A Runge-Kutta step is one long dependency chain, and this gives the
// processor several to overlap.
template <class Real, std::size_t kPacks>
struct PackBundle {
  static constexpr std::size_t kWidth = kPacks * kLanes<Real>;
  std::array<Pack<Real>, kPacks> packs;

  // From make(k), which gives pack k.
  template <class Make>
  static HWY_INLINE PackBundle of(const Make& make) {
    return of(make, std::make_index_sequence<kPacks>());
  }
  template <class Make, std::size_t... kEach>
  static HWY_INLINE PackBundle of(const Make& make, std::index_sequence<kEach...> /*each*/) {
    return PackBundle(std::array<Pack<Real>, kPacks>{make(kEach)...});
  }
  static HWY_INLINE PackBundle load(const Real* values) {
    return of([&](std::size_t k) HWY_ATTR { return load_pack(values + k * kLanes<Real>); });
  }

  HWY_INLINE explicit PackBundle(const std::array<Pack<Real>, kPacks>& packs) : packs(packs) {}
  HWY_INLINE explicit PackBundle(double value)
      : PackBundle(of([&](std::size_t /*k*/) HWY_ATTR { return Pack<Real>(value); })) {}

  HWY_INLINE void store(Real* into) const {
    for (std::size_t k = 0; k < kPacks; ++k) store_pack(packs[k], into + k * kLanes<Real>);
  }

  HWY_INLINE PackBundle operator+(const PackBundle& other) const {
    return of([&](std::size_t k) HWY_ATTR { return packs[k] + other.packs[k]; });
  }
  HWY_INLINE PackBundle operator-(const PackBundle& other) const {
    return of([&](std::size_t k) HWY_ATTR { return packs[k] - other.packs[k]; });
  }
  HWY_INLINE PackBundle operator*(const PackBundle& other) const {
    return of([&](std::size_t k) HWY_ATTR { return packs[k] * other.packs[k]; });
  }
};

template <std::size_t kPacks>
inline constexpr bool kIsSingle<PackBundle<float, kPacks>> = true;

template <class Real, std::size_t kPacks>
HWY_INLINE PackBundle<Real, kPacks> mul_add(const PackBundle<Real, kPacks>& a,
                                            const PackBundle<Real, kPacks>& b,
                                            const PackBundle<Real, kPacks>& c) {
  return PackBundle<Real, kPacks>::of(
      [&](std::size_t k) HWY_ATTR { return mul_add(a.packs[k], b.packs[k], c.packs[k]); });
}

template <class Real, std::size_t kPacks>
HWY_INLINE PackBundle<Real, kPacks> nearest(const PackBundle<Real, kPacks>& x) {
  return PackBundle<Real, kPacks>::of([&](std::size_t k) HWY_ATTR { return nearest(x.packs[k]); });
}

template <class Real, std::size_t kPacks>
HWY_INLINE PackBundle<Real, kPacks> sine(const PackBundle<Real, kPacks>& turns) {
  return sine_polynomial(turns);
}

#define RINGSWEEP_KERNEL HWY_INLINE
#include "ringsweep/numerics/chain-inl.hpp"
#include "ringsweep/numerics/screen-inl.hpp"
#undef RINGSWEEP_KERNEL
