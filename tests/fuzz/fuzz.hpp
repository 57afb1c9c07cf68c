// libFuzzer's entry point. A parser may refuse its input, and do nothing worse.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "ringsweep/errors.hpp"

namespace ringsweep::fuzz {

void parse(std::string_view bytes);

template <class Refusal = BadInput, class Parse>
void attempt(const Parse& action) {
  try {
    action();
  } catch (const Refusal&) {
    return;
  }
}

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace ringsweep::fuzz
