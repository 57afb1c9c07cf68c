// The parts of the table over cells and states: its frequencies, and its chunks.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <numeric>

#include "host/io/result_writer.hpp"
#include "host/theory/locked_states.hpp"
#include "ringsweep/result_reader.hpp"

namespace ringsweep {
namespace {

TEST(LockedFrequencies, AreThoseOfEachStateAlone) {
  for (const RingParameters& ring : {RingParameters{1, 1, 3},
                                     {0, 2, 0},
                                     {-4, 0.01, 2},
                                     {2, 3, 25},
                                     {0.3, 40, 90},
                                     {2764.6, 1, 3}}) {
    for (const unsigned size : {2U, 33U}) {
      const WindingRange range = stable_windings(ring, size);
      std::vector<double> windings(static_cast<std::size_t>(range.count()) + 6);
      std::iota(windings.begin(), windings.end(), range.lowest - 3);
      std::vector<double> found(windings.size());
      locked_frequencies(ring, size, windings, found);
      for (std::size_t s = 0; s < windings.size(); ++s) {
        const std::optional<double> alone = locked_frequency(ring, windings[s] / size);
        ASSERT_EQ(!std::isnan(found[s]), alone.has_value()) << "W = " << windings[s];
        if (!alone) continue;
        ASSERT_NEAR(found[s], *alone, 4e-15 * (std::abs(ring.omega) + ring.kappa));
        double single = 0;
        locked_frequencies(ring, size, {&windings[s], 1}, {&single, 1});
        ASSERT_EQ(single, found[s]);
      }
    }
  }
}

// No chunks, a padded one at each edge, and several within a row.
TEST(EncodedChunks, AreReadBackByHdf5) {
  const auto path = std::filesystem::path(testing::TempDir()) / (std::to_string(getpid()) + ".h5");
  for (const auto& shape : {std::vector<std::uint64_t>{3, 5}, {3, 301, 140}, {2, 70'001}}) {
    for (const bool shuffle : {false, true}) {
      ResultWriter writer(path);
      Dimensions dimensions;
      std::vector<double> values(std::reduce(shape.begin(), shape.end(), 1U, std::multiplies()));
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % 7 == 0 ? std::sin(i) : 0;
      for (const std::uint64_t length : shape)
        writer.add_index(dimensions.emplace_back("d" + std::to_string(length)), length);
      Variable& variable = writer.add_variable({"x", Storage::float64, dimensions, "", true});
      for (std::uint64_t first = 0, end = 0; first < values.size(); first = end) {
        end = variable.chunk_end(first);
        if (end < values.size()) end = variable.chunk_end(end);
        const auto bytes = std::as_bytes(std::span(values).subspan(first, end - first));
        variable.write(variable.encode(first, bytes, shuffle));
      }
      writer.set_text("ringsweep_version", "test");
      writer.finish();
      EXPECT_EQ(ResultReader(path).read("x", 0, values.size()), values);
    }
  }
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace ringsweep
