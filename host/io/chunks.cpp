#include "host/io/chunks.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

constexpr std::uint64_t kChunkElements = 1U << 15U;
constexpr std::size_t kValueBytes = 8;

std::uint64_t divide_up(std::uint64_t count, std::uint64_t unit) {
  return (count + unit - 1) / unit;
}

void shuffle_bytes(std::span<const std::byte> values, std::span<std::uint8_t> planes) {
  const std::size_t elements = planes.size() / kValueBytes;
  const auto* __restrict const from = reinterpret_cast<const std::uint8_t*>(values.data());
  std::uint8_t* __restrict const to = planes.data();
  for (std::size_t i = 0; i < values.size() / kValueBytes; ++i) {
    for (std::size_t b = 0; b < kValueBytes; ++b) to[b * elements + i] = from[i * kValueBytes + b];
  }
}

}  // namespace

ChunkGrid::ChunkGrid(std::vector<std::uint64_t> shape, bool compressed) : shape_(std::move(shape)) {
  std::uint64_t total = 1;
  for (const std::uint64_t length : shape_) total *= length;
  elements_ = run_ = total;
  if (!compressed || total <= kChunkElements) return;

  extent_.assign(shape_.size(), 1);
  elements_ = 1;
  std::size_t d = shape_.size() - 1;
  for (; elements_ * shape_[d] <= kChunkElements; --d) elements_ *= extent_[d] = shape_[d];
  // Equal parts leave the least padding.
  extent_[d] = divide_up(shape_[d], divide_up(shape_[d], kChunkElements / elements_));
  run_ = elements_ * shape_[d];
  elements_ *= extent_[d];
}

std::uint64_t ChunkGrid::end_of(std::uint64_t element) const {
  const std::uint64_t along = element % run_;
  return element - along + std::min((along / elements_ + 1) * elements_, run_);
}

std::vector<std::uint64_t> ChunkGrid::coordinates_of(std::uint64_t element) const {
  std::vector<std::uint64_t> coordinates(shape_.size());
  for (std::size_t d = shape_.size(); d-- > 0; element /= shape_[d])
    coordinates[d] = element % shape_[d];
  return coordinates;
}

std::vector<std::uint8_t> compress_chunk(std::span<const std::byte> values, std::size_t elements,
                                         bool shuffle) {
  // Fresh memory of this size would cost as much in page faults as the compression does.
  thread_local std::vector<std::uint8_t> plain;
  thread_local std::vector<std::uint8_t> packed;
  thread_local std::vector<std::uint8_t> tables(ISAL_DEF_LVL1_DEFAULT);
  plain.resize(elements * kValueBytes);
  packed.resize(plain.size() + plain.size() / 8 + ISAL_DEF_MAX_HDR_SIZE);
  if (values.size() < plain.size()) std::fill(plain.begin(), plain.end(), 0);
  if (shuffle) {
    shuffle_bytes(values, plain);
  } else {
    std::memcpy(plain.data(), values.data(), values.size());
  }

  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.gzip_flag = IGZIP_ZLIB;
  stream.end_of_stream = 1;
  stream.level = 1;
  stream.level_buf = tables.data();
  stream.level_buf_size = tables.size();
  stream.next_in = plain.data();
  stream.avail_in = plain.size();
  stream.next_out = packed.data();
  stream.avail_out = packed.size();
  if (isal_deflate_stateless(&stream) != COMP_OK) throw RunFailure("cannot compress the result");
  return {packed.begin(), packed.begin() + stream.total_out};
}

}  // namespace ringsweep
