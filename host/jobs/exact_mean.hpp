#pragma once

#include <cmath>

#include "host/jobs/layout.hpp"

namespace ringsweep {

// Adds up the batches of a cell exactly, so the mean is the same however the cell was cut.
class ExactMean {
 public:
  void add(const FixedSum& sum) { total_ += (Wide{sum.high} << FixedSum::kLimbBits) + sum.low; }

  [[nodiscard]] double over(std::uint64_t count) const {
    if (count == 0) return kNaN;
    return std::ldexp(static_cast<double>(total_), -2 * FixedSum::kLimbBits) /
           static_cast<double>(count);
  }

  // In a file the total is a few digits, each of which a double holds exactly.
  static constexpr unsigned kDigits = 3;

  void push_digits(Variable& digits) const {
    for (unsigned d = 0; d < kDigits; ++d)
      digits.push(static_cast<std::uint64_t>(total_ >> d * kDigitBits) % (1ULL << kDigitBits));
  }

  void add_digits(EarlierVariable& digits, std::uint64_t first) {
    for (unsigned d = 0; d < kDigits; ++d)
      total_ += Wide{static_cast<std::uint64_t>(digits[first + d])} << d * kDigitBits;
  }

 private:
  static constexpr unsigned kDigitBits = 43;
  __extension__ using Wide = unsigned __int128;
  static_assert(kMaxInstances < std::uint64_t{1} << (128 - 2 * FixedSum::kLimbBits));

  Wide total_ = 0;
};

}  // namespace ringsweep
