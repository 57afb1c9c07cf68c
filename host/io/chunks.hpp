// How a compressed variable is cut into chunks, and their compression. HDF5 would compress them one
// at a time, and with zlib, which is ten times slower than ISA-L on these data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ringsweep {

// Chunks are whole runs of the row-major order, so that each is compressed once.
class ChunkGrid {
 public:
  // A variable that is small, or not to be compressed, has no chunks.
  ChunkGrid(std::vector<std::uint64_t> shape, bool compressed);

  [[nodiscard]] bool exists() const { return !extent_.empty(); }
  [[nodiscard]] const std::vector<std::uint64_t>& extent() const { return extent_; }
  // Of a whole chunk. One at the edge of the variable is padded to as many.
  [[nodiscard]] std::uint64_t elements() const { return elements_; }

  // The element after the chunk that holds `element`.
  [[nodiscard]] std::uint64_t end_of(std::uint64_t element) const;
  [[nodiscard]] std::vector<std::uint64_t> coordinates_of(std::uint64_t element) const;

 private:
  std::vector<std::uint64_t> shape_;
  std::vector<std::uint64_t> extent_;
  std::uint64_t elements_ = 1;
  std::uint64_t run_ = 1;  // the elements of the chunks that follow each other along one dimension
};

// What HDF5's filters make of a chunk of `elements` 8-byte values, of which the first are given:
// shuffle if asked for, and then deflate.
std::vector<std::uint8_t> compress_chunk(std::span<const std::byte> values, std::size_t elements,
                                         bool shuffle);

}  // namespace ringsweep
