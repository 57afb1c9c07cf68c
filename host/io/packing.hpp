// Values as the bytes that they have in memory. All supported processors are little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ringsweep/errors.hpp"

namespace ringsweep {

static_assert(std::endian::native == std::endian::little);

class Packer {
 public:
  explicit Packer(std::string& bytes) : bytes_(bytes) {}

  template <class T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  // Small numbers take few bytes.
  void put_count(std::uint64_t count) {
    for (; count >= 0x80; count >>= 7U) bytes_.push_back(static_cast<char>(count | 0x80U));
    bytes_.push_back(static_cast<char>(count));
  }

  template <class List>
  void put_list(const List& list) {
    put_count(list.size());
    bytes_.append(reinterpret_cast<const char*>(list.data()), std::span(list).size_bytes());
  }

  // One number of each element, without their count.
  template <class Stored, class List, class Field>
  void put_column(const List& list, Field field) {
    const std::size_t start = bytes_.size();
    bytes_.resize(start + list.size() * sizeof(Stored));
    char* into = &bytes_[start];
    for (const auto& element : list) {
      const auto value = static_cast<Stored>(field(element));
      std::memcpy(into, &value, sizeof value);
      into += sizeof value;
    }
  }

 private:
  std::string& bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] bool is_empty() const { return bytes_.empty(); }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  [[noreturn]] static void refuse() {
    throw RunFailure("a journal is not in this program's format. Delete it, and run again");
  }

  template <class T>
  T get() {
    T value;
    std::memcpy(static_cast<void*>(&value), take(1, sizeof value).data(), sizeof value);
    return value;
  }

  std::uint64_t get_count(std::uint64_t most = UINT64_MAX) {
    std::uint64_t count = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 64; shift += 7) {
      byte = get<std::uint8_t>();
      count |= std::uint64_t{byte & 0x7FU} << shift;
    }
    if (count > most) refuse();
    return count;
  }

  template <class List>
  void get_list(List& list) {
    const std::uint64_t count = get_count();
    const std::string_view bytes = take(count, sizeof(typename List::value_type));
    list.resize(count);
    bytes.copy(reinterpret_cast<char*>(list.data()), bytes.size());
  }

 private:
  std::string_view take(std::uint64_t count, std::size_t each) {
    if (count > bytes_.size() / each) refuse();
    const std::string_view taken = bytes_.substr(0, count * each);
    bytes_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view bytes_;
};

}  // namespace ringsweep
