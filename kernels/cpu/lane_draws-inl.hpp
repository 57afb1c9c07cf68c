// Philox for consecutive samples, one in each lane. Compiled once per instruction set by
// screening.cpp.

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE void draw_lanes(std::uint64_t seed, Stream stream, std::uint64_t sample,
                           std::uint32_t count, Row<std::uint32_t>* words) {
  for (std::uint32_t k = 0; k < count; ++k) {
    const Draw bits = draw(seed, stream, sample, k * kSitesPerDraw);
    for (std::uint32_t w = 0; w < kSitesPerDraw; ++w)
      words[k * kSitesPerDraw + w] = {{bits.word(w)}};
  }
}

#else

// One word of two draws of each sample. A word stays in the low half of the 64 bits in which it is
// multiplied, and the high half is ignored, so the rounds need no shuffles between lanes.
struct Words {
  using Wide = hn::Vec<Tag<std::uint64_t> >;
  Wide first_even, first_odd, second_even, second_odd;

  template <class Change>
  HWY_INLINE Words map(const Change& change) const {
    return {change(first_even), change(first_odd), change(second_even), change(second_odd)};
  }
  HWY_INLINE Words operator^(const Words& other) const {
    return {hn::Xor(first_even, other.first_even), hn::Xor(first_odd, other.first_odd),
            hn::Xor(second_even, other.second_even), hn::Xor(second_odd, other.second_odd)};
  }
  HWY_INLINE Words operator^(std::uint32_t key) const {
    const Wide keys = hn::BitCast(Tag<std::uint64_t>(), hn::Set(Tag<std::uint32_t>(), key));
    return *this ^ Words { keys, keys, keys, keys };
  }
};

HWY_INLINE Words wide_product(const Words& words, std::uint32_t factor) {
  const Tag<std::uint32_t> narrow;
  return words.map([&](Words::Wide word) HWY_ATTR {
    return hn::MulEven(hn::BitCast(narrow, word), hn::Set(narrow, factor));
  });
}

HWY_INLINE Words high_word(const Words& products) {
  return products.map([](Words::Wide product) HWY_ATTR { return hn::ShiftRight<32>(product); });
}

HWY_INLINE Words low_word(const Words& products) { return products; }

#define RINGSWEEP_KERNEL HWY_INLINE
#include "ringsweep/numerics/philox-inl.hpp"
#undef RINGSWEEP_KERNEL

// The first `count` draws of the samples from `sample` on, and one more if that number is odd,
// as a row of words for each site.
inline HWY_FLATTEN void draw_lanes(std::uint64_t seed, Stream stream, std::uint64_t sample,
                                   std::uint32_t count, Row<std::uint32_t>* words) {
  struct Counter {
    Words w0, w1, w2, w3;
  };
  const Tag<std::uint64_t> wide;
  const Tag<std::uint32_t> narrow;
  const auto even = hn::Add(hn::Set(wide, sample), hn::ShiftLeft<1>(hn::Iota(wide, 0)));
  const auto odd = hn::Add(even, hn::Set(wide, 1));
  const auto purpose = hn::Set(wide, static_cast<std::uint64_t>(stream));
  const Words samples{even, odd, even, odd};
  const auto merge = [&](Words::Wide evens, Words::Wide odds, Row<std::uint32_t>& row) HWY_ATTR {
    hn::Store(hn::OddEven(hn::BitCast(narrow, hn::ShiftLeft<32>(odds)), hn::BitCast(narrow, evens)),
              narrow, row.lane);
  };
  for (std::size_t k = 0; k < count; k += 2) {
    const auto first = hn::Set(wide, k);
    const auto second = hn::Set(wide, k + 1);
    const Counter bits = philox<Counter>({{first, first, second, second},
                                          {purpose, purpose, purpose, purpose},
                                          samples,
                                          high_word(samples)},
                                         seed);
    const auto store = [&](const Words& word, std::size_t w) HWY_ATTR {
      merge(word.first_even, word.first_odd, words[k * kSitesPerDraw + w]);
      merge(word.second_even, word.second_odd, words[(k + 1) * kSitesPerDraw + w]);
    };
    store(bits.w0, 0), store(bits.w1, 1), store(bits.w2, 2), store(bits.w3, 3);
  }
}

#endif
