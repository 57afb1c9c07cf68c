// The measures of a plane, on shapes whose answers are known.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "host/theory/basin_geometry.hpp"
#include "ringsweep/results.hpp"

namespace ringsweep::test {
namespace {

struct Shape {
  template <class Label>
  Shape(std::size_t side, Label label) : side(side) {
    for (std::size_t row = 0; row < side; ++row) {
      for (std::size_t column = 0; column < side; ++column) labels.push_back(label(row, column));
    }
  }
  [[nodiscard]] LabelGrid grid() const { return {labels, side, side}; }

  std::size_t side;
  std::vector<std::int32_t> labels;
};

TEST(Geometry, OneBasinHasNoBoundary) {
  const Shape shape(64, [](auto row, auto /*column*/) { return row < 9 ? kNoWinding : 3; });
  EXPECT_EQ(basin_entropies(shape.grid(), 4).basin, 0);
  EXPECT_TRUE(std::isnan(basin_entropies(shape.grid(), 4).boundary));
  EXPECT_TRUE(std::isnan(uncertainty_of(shape.grid(), 0).fit.exponent));
}

TEST(Geometry, AStraightBoundaryHasTheExponentOne) {
  // It halves one of the hundred columns of boxes.
  const Shape upright(1000, [](auto /*row*/, auto column) { return column < 505; });
  EXPECT_NEAR(basin_entropies(upright.grid(), 10).boundary, std::numbers::ln2, 1e-12);
  EXPECT_NEAR(basin_entropies(upright.grid(), 10).basin, std::numbers::ln2 / 100, 1e-12);
  EXPECT_NEAR(uncertainty_of(upright.grid(), 0).fit.exponent, 1, 0.01);

  const Shape slanted(1000, [](double row, double column) { return column < 300 + 0.37 * row; });
  EXPECT_NEAR(uncertainty_of(slanted.grid(), 0).fit.exponent, 1, 0.01);
}

TEST(Geometry, RandomLabelsHaveNoExponentAndTheLargestEntropy) {
  for (const int colours : {2, 3, 7}) {
    std::mt19937 random(colours);
    const Shape shape(1000, [&](auto /*row*/, auto /*column*/) {
      return static_cast<std::int32_t>(random() % colours);
    });
    // Less the bias of 400 points in a box, after Miller and Madow.
    const double expected = std::log(colours) - (colours - 1) / 800.0;
    EXPECT_NEAR(basin_entropies(shape.grid(), 20).basin, expected, 4e-4);
    EXPECT_NEAR(basin_entropies(shape.grid(), 20).boundary, expected, 4e-4);
    const Uncertainty found = uncertainty_of(shape.grid(), 0);
    const double certain = std::pow(colours, -4);
    EXPECT_EQ(found.status, FitStatus::unresolved);
    EXPECT_TRUE(std::isnan(found.fit.exponent));
    EXPECT_NEAR(found.shares.front(), 1 - certain, 1e-3);
  }
}

// The steps of the devil's staircase meet in a Cantor set, of dimension log 2/log 3.
TEST(Geometry, CantorStripesHaveTheExponentOfTheirDimension) {
  constexpr std::size_t kSide = 2187;
  const Shape stripes(kSide, [](auto /*row*/, auto column) {
    double x = std::clamp((static_cast<double>(column) + 0.5) / kSide * 1.25 - 0.125, 0.0, 1.0);
    std::int32_t height = 0;
    for (std::int32_t bit = 1 << 20; bit > 0; bit /= 2) {
      x *= 3;
      if (x > 1) height += bit;
      if (x > 1 && x < 2) break;
      if (x >= 2) x -= 2;
    }
    return height;
  });
  EXPECT_NEAR(uncertainty_of(stripes.grid(), 0).fit.exponent, 1 - std::log(2) / std::log(3), 0.02);
}

// The graph of the sum of 2^(-kH)·cos(2^k·x) has the dimension 2 - H.
TEST(Geometry, WeierstrassBoundariesHaveTheExponentOfTheirDimension) {
  constexpr std::size_t kSide = 2048;
  for (const double roughness : {0.4, 0.6}) {
    std::vector<double> heights(kSide);
    for (std::size_t column = 0; column < kSide; ++column) {
      for (int k = 0; k < 30; ++k) {
        heights[column] += 0.09 * kSide * std::pow(2, -roughness * k) *
                           std::cos(std::ldexp(0.00311 * static_cast<double>(column), k) + k * k);
      }
    }
    const Shape shape(kSide, [&](double row, auto column) { return row < 1024 + heights[column]; });
    EXPECT_NEAR(uncertainty_of(shape.grid(), 0).fit.exponent, roughness, 0.06);
  }
}

}  // namespace
}  // namespace ringsweep::test
