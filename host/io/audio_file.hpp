#pragma once

#include <string_view>
#include <vector>

namespace ringsweep {

// Mono, with full scale at ±1.
struct Sound {
  double rate = 0;
  std::vector<double> samples;
};

inline constexpr double kMaxSoundSamples = 1 << 26;

// Any format of libsndfile, as the mean of its channels and without a constant offset. Throws
// BadInput, without the file's name, if it is empty, silent, cut short or no audio.
Sound decode_audio(std::string_view bytes);

}  // namespace ringsweep
