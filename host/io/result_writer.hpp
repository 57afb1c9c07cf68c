// Writes an HDF5 file in the layout of netCDF-4, which xarray opens with named dimensions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ringsweep {

inline constexpr std::int64_t kFormatVersion = 1;

enum class Storage : std::uint8_t { boolean, int8, int32, int64, float32, float64, text };

using Dimensions = std::vector<std::string>;

struct VariableSpec {
  std::string name;
  Storage storage;
  Dimensions dimensions;
  std::string description;
  bool compressed = false;           // for variables that are mostly alike and are written in order
  std::vector<std::string> words{};  // text: an element is pushed as its index among these
  bool checked = true;  // by checksums, which would slow down the scattered writes of instances
};

// Whole chunks of a variable, as the file stores them.
struct EncodedRun {
  struct Chunk {
    std::uint64_t first;  // element
    std::vector<std::uint8_t> bytes;
  };
  std::vector<Chunk> chunks;
  bool shuffled = false;
};

// Takes a variable's elements in row-major order, with jumps, and writes them in large pieces.
class Variable {
 public:
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable();

  template <class Number>
  void push(Number value) {
    push_each(1, [&](std::size_t /*i*/) { return value; });
  }

  // Pushes make(i) for each i below `count`.
  template <class Make>
  void push_each(std::size_t count, const Make& make) {
    switch (storage_) {
      case Storage::boolean:
      case Storage::int8: return push_as<std::int8_t>(count, make);
      case Storage::int32: return push_as<std::int32_t>(count, make);
      case Storage::text:
      case Storage::int64: return push_as<std::int64_t>(count, make);
      case Storage::float32: return push_as<float>(count, make);
      case Storage::float64: return push_as<double>(count, make);
    }
  }

  void seek(std::uint64_t element) {
    if (element == first_ + buffered_) return;
    flush();
    first_ = element;
  }

  // In place of push(), for a large variable of int64 or float64 whose compression should be shared
  // among threads. chunk_end() and encode() may be called by several at once. A run must begin and
  // end where chunks do. Shuffling the bytes pays for reals that vary smoothly.
  [[nodiscard]] std::uint64_t chunk_end(std::uint64_t element) const;
  [[nodiscard]] EncodedRun encode(std::uint64_t first, std::span<const std::byte> values,
                                  bool shuffle) const;
  void write(const EncodedRun& run);

 private:
  friend class ResultWriter;
  struct Dataset;
  static constexpr std::size_t kBuffered = 1U << 15U;

  Variable(std::unique_ptr<Dataset> dataset, Storage storage);
  void flush();

  template <class Stored, class Make>
  void push_as(std::size_t count, const Make& make) {
    for (std::size_t done = 0; done < count;) {
      const std::size_t part = std::min(count - done, kBuffered - buffered_);
      Stored* const into = reinterpret_cast<Stored*>(buffer_.get()) + buffered_;
      for (std::size_t i = 0; i < part; ++i) into[i] = static_cast<Stored>(make(done + i));
      done += part;
      buffered_ += part;
      if (buffered_ == kBuffered) flush();
    }
  }

  std::unique_ptr<Dataset> dataset_;
  Storage storage_;
  std::uint64_t first_ = 0;
  std::size_t buffered_ = 0;
  // Not cleared, so the pages that a short variable never reaches cost nothing.
  std::unique_ptr<std::byte[]> buffer_;  // NOLINT(modernize-avoid-c-arrays)
};

// Not thread-safe.
class ResultWriter {
 public:
  explicit ResultWriter(const std::filesystem::path& path);
  ~ResultWriter();

  // A dimension with its values as the coordinate.
  void add_axis(const std::string& name, Storage storage, std::span<const double> values,
                const std::string& description);
  void add_axis(const std::string& name, const std::vector<std::string>& words,
                const std::string& description);
  // A dimension that is only counted along.
  void add_index(const std::string& name, std::uint64_t length);

  // Every element must be written. The reference lasts as long as the writer.
  Variable& add_variable(const VariableSpec& spec);

  // A whole variable that xarray is to take as a coordinate.
  void add_coordinate(const VariableSpec& spec, std::span<const double> values);

  void set_text(const std::string& name, const std::string& text);
  void set_number(const std::string& name, double value);
  void set_integer(const std::string& name, std::int64_t value);

  // Marks the file as a complete result, and closes it.
  void finish();

 private:
  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace ringsweep
