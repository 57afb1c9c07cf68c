#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/cli/commands.hpp"
#include "host/cli/text_layout.hpp"
#include "host/config/parameters.hpp"
#include "host/features/front_ends.hpp"
#include "host/features/signal.hpp"
#include "host/io/array_file.hpp"
#include "host/io/input_file.hpp"
#include "host/io/table.hpp"
#include "host/theory/encoding.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep::cli {
namespace {

NumberTable features_of(std::string_view recording, const std::string& kind) {
  const FrontEnd& front_end = **std::find_if(
      kFrontEnds.begin(), kFrontEnds.end(), [&](const FrontEnd* one) { return one->name == kind; });
  const Sampling sampling;
  const FeatureShape shape{front_end.default_size, front_end.default_cut_off(sampling.rate)};
  return {
      {},
      shape.size,
      front_end.extract(resampled(decode_audio(recording), sampling.rate), sampling, {&shape, 1})
          .front()};
}

// A file, or the numbers themselves.
NumberTable read_patterns(const EncodeOptions& options) {
  const std::string& given = options.pattern;
  std::error_code error;
  const bool written_out = !given.empty() && options.features.empty() &&
                           !std::filesystem::exists(given, error) &&
                           given.find_first_not_of("0123456789+-.eE,; []") == std::string::npos;
  std::string bytes = written_out ? given : read_file(given);
  if (written_out) std::erase_if(bytes, [](char c) { return c == '[' || c == ']'; });
  if (options.features.empty() && (bytes.starts_with("RIFF") || bytes.starts_with("fLaC") ||
                                   bytes.starts_with("OggS") || bytes.starts_with("ID3"))) {
    throw BadInput(
        fmt::format("{} is a recording. Choose its front end, as in --features spectrum", given));
  }
  try {
    if (!options.features.empty()) return features_of(bytes, options.features);
    NumberTable table;
    parse_contents(given, bytes, [&](std::string_view contents) {
      table = as_vectors(dense(read_array({given, contents}, Expected::anything)));
    });
    return table;
  } catch (const BadInput& fault) {
    throw BadInput(
        fmt::format("{}{} {}", given, options.features.empty() ? ":" : "", fault.what()));
  }
}

void check_patterns(const NumberTable& patterns, const EncodeOptions& options) {
  if (patterns.columns < kMinRingSize || patterns.columns > kMaxRingSize) {
    throw BadInput(fmt::format("{} has {} values in a row. Give one per oscillator, {} to {}",
                               options.pattern, patterns.columns, kMinRingSize,
                               count_text(kMaxRingSize)));
  }
  double largest = 0;
  for (const double value : patterns.values) largest = std::max(largest, std::abs(value));
  if (largest > kLargestNumber)
    throw BadInput(fmt::format("{} has the value {}. Give at most {}", options.pattern, largest,
                               kLargestNumber));
  double rise = 0;
  for (std::size_t row = 0; row < patterns.rows(); ++row)
    rise = std::max(rise, steepest_rise(patterns.row(row)));
  if (has_room(options.tau, options.scale * rise, std::max(options.tau, options.scale * largest)))
    return;
  throw BadInput(fmt::format(
      "the pattern rises by {:g} from one site to the next, which needs a negative delay. {}",
      options.scale * rise,
      shortfall_remedy({rise, options.scale, options.tau}, "--scale", "--tau")));
}

}  // namespace

void encode(const EncodeOptions& options) {
  if (!(options.tau >= 0 && options.tau <= kLargestNumber))
    throw BadInput("--tau must be a finite number of at least 0");
  if (!(options.scale > 0 && options.scale <= kLargestNumber))
    throw BadInput("--scale must be a finite number above 0");
  const NumberTable patterns = read_patterns(options);
  check_patterns(patterns, options);

  Json all{{"tau", options.tau}, {"patterns", Json::array()}, {"delays", Json::array()}};
  for (std::size_t row = 0; row < patterns.rows(); ++row) {
    std::vector<double> pattern(patterns.row(row).begin(), patterns.row(row).end());
    for (double& value : pattern) value *= options.scale;
    std::vector<double> delays(pattern.size());
    for (std::size_t j = 0; j < pattern.size(); ++j) {
      delays[j] = std::max(options.tau - (pattern[(j + 1) % pattern.size()] - pattern[j]), 0.0);
    }
    if (options.json) {
      all["patterns"].push_back(pattern);
      all["delays"].push_back(delays);
    } else {
      // Always with a point, so that a row of two is never read as one number with a decimal comma.
      fmt::print("{:#}\n", fmt::join(delays, ","));
    }
  }
  if (options.json) fmt::print("{}", json_text(all));
}

}  // namespace ringsweep::cli
