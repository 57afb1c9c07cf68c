// The user's own feature vectors, made to agree with the templates'.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/config/data_sets.hpp"
#include "host/io/image_file.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {

void read_own_vector(Document& document, const RecognitionConfig& recognition, const DataSet& set,
                     Item& item) {
  const Item& first = recognition.templates.items.front();
  if (!item.file.empty()) {
    document.parse_input(set.key, item.file, [&](std::string_view bytes) {
      const bool png = bytes.starts_with(kPngMagic);
      if (recognition.of_images && !png && !bytes.starts_with(kNpyMagic) &&
          bytes.find('\0') != std::string_view::npos)
        throw BadInput(
            "the file is not PNG, NPY or UTF-8 text (JPEG, TIFF or BMP?). Save it as PNG");
      NumberTable rows = png ? decode_png(bytes, kMaxRingSize) : as_vectors(parse_table(bytes));
      if (rows.rows() > 1 && !png && !recognition.of_images)
        throw BadInput("the file has several rows and columns. Give one vector in a file");
      if (png || rows.rows() > 1) item.width = static_cast<std::uint32_t>(rows.columns);
      item.features = std::move(rows.values);
    });
  }
  const std::size_t size = item.features.size();
  if (size != first.features.size()) {
    document.refuse(
        set.key,
        fmt::format(
            "has {} features in {}, but the first template, {}, has {}. Make them equally long",
            size, item.name, first.name, first.features.size()));
  }
  if (item.width != 0 && first.width != 0 && item.width != first.width) {
    document.refuse(
        set.key,
        fmt::format("has {}, which is {} pixels wide, but {} is {}. Give all images one shape",
                    item.name, item.width, first.name, first.width));
  }
  if (size < kMinRingSize || size > kMaxRingSize) {
    document.refuse(set.key, fmt::format("has {} features in {}. Give {} to {}", size, item.name,
                                         kMinRingSize, count_text(kMaxRingSize)));
  }
  const double largest =
      std::abs(*std::max_element(item.features.begin(), item.features.end(),
                                 [](double a, double b) { return std::abs(a) < std::abs(b); }));
  if (largest > kLargestNumber) document.check_range(set.key, largest, {}, " in " + item.name);
}

void order_features_like(const DataSet& templates, DataSet& set) {
  const std::vector<std::string>& wanted = templates.feature_names;
  const std::vector<std::string>& own = set.feature_names;
  if (own == wanted || own.size() != wanted.size()) return;
  const NameMatch match = match_names(wanted, own);
  const std::vector<std::size_t>& order = match.places;
  if (match.is_doubtful()) {
    throw BadInput(
        fmt::format("{} has some of the templates' features in other columns, and none "
                    "named {}. Name the columns alike",
                    set.key, in_quotes(*match.unmatched)));
  }
  for (Item& item : set.items) {
    const std::vector<double> given = item.features;
    for (std::size_t j = 0; j < order.size(); ++j) item.features[j] = given[order[j]];
  }
}

}  // namespace ringsweep
