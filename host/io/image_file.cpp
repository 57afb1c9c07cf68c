#include "host/io/image_file.hpp"

#include <fmt/format.h>
#include <png.h>

#include <csetjmp>
#include <string>
#include <vector>

#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

constexpr std::size_t kChannels = 4;
constexpr double kWhite = 65535;

// libpng's simplified interface would apply gamma, and so make the values depend on a file's depth
// and on its notes about colour.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore)),
        info_(png_create_info_struct(png_)) {
    png_set_read_fn(png_, this, read);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  // A fault jumps back to here, so `action` must own nothing.
  template <class Action>
  void call(const Action& action) {
    if (setjmp(png_jmpbuf(png_)) != 0)
      throw BadInput(fmt::format("the PNG file is damaged ({}). Save it again", fault_));
    action(png_, info_);
  }

 private:
  static void read(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "it ends too early");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(into), count));
  }
  static void fail(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->fault_ = message;
    png_longjmp(png, 1);
  }
  static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}

  std::string_view rest_;
  std::string fault_;
  png_structp png_;
  png_infop info_;
};

double brightness(const png_byte* pixel) {
  const auto channel = [&](std::size_t c) { return 256.0 * pixel[2 * c] + pixel[2 * c + 1]; };
  const double grey = (299 * channel(0) + 587 * channel(1) + 114 * channel(2)) / 1000 / kWhite;
  const double opacity = channel(3) / kWhite;
  return opacity * grey + (1 - opacity);
}

}  // namespace

NumberTable decode_png(std::string_view bytes, std::size_t most_pixels) {
  PngReader reader(bytes);
  std::size_t columns = 0;
  std::size_t rows = 0;
  reader.call([&](png_structp png, png_infop info) {
    png_read_info(png, info);
    columns = png_get_image_width(png, info);
    rows = png_get_image_height(png, info);
  });
  if (rows * columns > most_pixels) {
    throw BadInput(fmt::format("the image has {} × {} pixels. Scale it down to at most {}", rows,
                               columns, most_pixels));
  }

  std::vector<png_byte> pixels(rows * columns * 2 * kChannels);
  std::vector<png_bytep> lines(rows);
  for (std::size_t row = 0; row < rows; ++row) lines[row] = &pixels[row * columns * 2 * kChannels];
  reader.call([&](png_structp png, png_infop info) {
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    png_read_image(png, lines.data());
  });

  NumberTable image{{}, columns, std::vector<double>(rows * columns)};
  for (std::size_t i = 0; i < image.values.size(); ++i)
    image.values[i] = brightness(&pixels[i * 2 * kChannels]);
  return image;
}

}  // namespace ringsweep
