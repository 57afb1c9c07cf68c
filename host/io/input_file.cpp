#include "host/io/input_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

std::string read_stream(std::istream& stream, std::size_t most) {
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (stream && bytes.size() <= most)
    bytes.append(block.data(), stream.read(block.data(), block.size()).gcount());
  return bytes;
}

}  // namespace

std::filesystem::path locate(const std::filesystem::path& folder, const std::string& name) {
  std::error_code error;
  if (std::filesystem::exists(folder / name, error)) return folder / name;
  std::string slashed = name;
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  for (const std::string& spelling : {slashed, composed(slashed), decomposed(slashed)}) {
    if (std::filesystem::exists(folder / spelling, error)) return folder / spelling;
  }
  return folder / name;
}

std::string read_file(const std::filesystem::path& path, std::size_t most) {
  if (path.empty()) throw BadInput("a file's name is empty. Give one");
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw BadInput(fmt::format("cannot read {}: {}. Check the name and its folder", path.string(),
                               std::generic_category().message(errno)));
  }
  if (std::filesystem::is_directory(path)) {
    throw BadInput(fmt::format("{} is a folder. Name a file", path.string()));
  }
  std::string bytes = read_stream(file, most);
  if (file.bad())
    throw BadInput(fmt::format("cannot read all of {}. Check its disk", path.string()));
  return bytes;
}

std::string read_standard_input(std::size_t most) { return read_stream(std::cin, most); }

std::string file_identity(const std::filesystem::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? fmt::format("{}:{}", status.st_dev, status.st_ino) : "";
}

std::string sha256_hex(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace ringsweep
