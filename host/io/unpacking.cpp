#include "host/io/unpacking.hpp"

#include <bzlib.h>
#include <fmt/format.h>
#include <zip.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

using Block = std::array<char, 1 << 16>;

[[noreturn]] void refuse_damaged() {
  throw BadInput("the compressed file is cut short or damaged. Copy it again");
}

void check_size(std::size_t bytes) {
  if (bytes <= kMaxUnpackedBytes) return;
  throw BadInput(fmt::format("the file unpacks to over {}, which is the limit. Unpack it first",
                             bytes_text(kMaxUnpackedBytes)));
}

// zlib and libbz2 have streams of the same shape. Either file may hold several, one after another.
template <class Stream, class Begin>
std::string unpack_streams(std::string_view bytes, Begin begin, int (*advance)(Stream*),
                           int (*end)(Stream*), int finished) {
  check_size(bytes.size());
  std::string contents;
  Block block;
  while (!bytes.empty()) {
    Stream stream{};
    if (begin(&stream) != 0) refuse_damaged();
    const std::unique_ptr<Stream, int (*)(Stream*)> owner(&stream, end);
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(bytes.data()));
    stream.avail_in = bytes.size();
    for (int status = 0; status != finished;) {
      stream.next_out = reinterpret_cast<decltype(stream.next_out)>(block.data());
      stream.avail_out = block.size();
      status = advance(&stream);
      if (status != finished && (status != 0 || stream.avail_out > 0)) refuse_damaged();
      contents.append(block.data(), block.size() - stream.avail_out);
      check_size(contents.size());
    }
    bytes.remove_prefix(bytes.size() - stream.avail_in);
  }
  return contents;
}

}  // namespace

std::string inflated(std::string_view bytes) {
  constexpr int kWithEitherHeader = 32 + MAX_WBITS;
  return unpack_streams<z_stream>(
      bytes, [](z_stream* stream) { return inflateInit2(stream, kWithEitherHeader); },
      [](z_stream* stream) { return inflate(stream, Z_NO_FLUSH); }, inflateEnd, Z_STREAM_END);
}

std::optional<std::string> decompressed(std::string_view bytes) {
  if (bytes.starts_with("\x1F\x8B")) return inflated(bytes);
  if (bytes.starts_with("BZh") && bytes.find("1AY&SY") == 4) {
    return unpack_streams<bz_stream>(
        bytes, [](bz_stream* stream) { return BZ2_bzDecompressInit(stream, 0, 0); },
        BZ2_bzDecompress, BZ2_bzDecompressEnd, BZ_STREAM_END);
  }
  return std::nullopt;
}

std::string_view bare_name(std::string_view member) {
  member.remove_prefix(member.rfind('/') + 1);
  return member.substr(0, member.find('.'));
}

ZipArchive::ZipArchive(std::string_view bytes) : archive_(nullptr, zip_discard) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!archive_) {
    zip_source_free(source);
    refuse_damaged();
  }
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    const char* const name = zip_get_name(archive_.get(), i, 0);
    if (name != nullptr && !bare_name(name).empty()) members_.emplace_back(name);
  }
}

std::vector<std::string> ZipArchive::find(std::string_view name) const {
  if (std::find(members_.begin(), members_.end(), name) != members_.end())
    return {std::string(name)};
  std::vector<std::string> found;
  for (const std::string& member : members_) {
    const std::string file = member.substr(member.rfind('/') + 1) + ".";
    if (file.starts_with(std::string(name) + ".")) found.push_back(member);
  }
  return found;
}

std::string ZipArchive::read(const std::string& member) const {
  zip_stat_t status;
  if (zip_stat(archive_.get(), member.c_str(), 0, &status) == 0) check_size(status.size);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), member.c_str(), 0), zip_fclose);
  if (!file) {
    throw BadInput(
        fmt::format("cannot unpack it ({}). Unpack it first", zip_strerror(archive_.get())));
  }
  std::string contents;
  Block block;
  // The checksum is compared when the end has been read.
  while (const zip_int64_t count = zip_fread(file.get(), block.data(), block.size())) {
    if (count < 0) refuse_damaged();
    contents.append(block.data(), count);
    check_size(contents.size());
  }
  return decompressed(contents).value_or(std::move(contents));
}

}  // namespace ringsweep
