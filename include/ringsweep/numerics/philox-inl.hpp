// Philox4x32-10, by Salmon, Moraes, Dror and Shaw (2011), for a counter of four words w0 to w3 that
// are scalars or packs. Included like step-inl.hpp. A word needs ^, wide_product, high_word and
// low_word.

template <class Counter>
RINGSWEEP_KERNEL Counter philox(Counter counter, std::uint64_t key) {
  auto key_low = static_cast<std::uint32_t>(key);
  auto key_high = static_cast<std::uint32_t>(key >> 32);
  // Unrolled, the first rounds of a pack are computed once for all its sites.
#ifndef __CUDACC__
#pragma GCC unroll 10
#endif
  for (int round = 0; round < 10; ++round, key_low += 0x9E3779B9, key_high += 0xBB67AE85) {
    const auto first = wide_product(counter.w0, 0xD2511F53);
    const auto second = wide_product(counter.w2, 0xCD9E8D57);
    counter = {high_word(second) ^ counter.w1 ^ key_low, low_word(second),
               high_word(first) ^ counter.w3 ^ key_high, low_word(first)};
  }
  return counter;
}
