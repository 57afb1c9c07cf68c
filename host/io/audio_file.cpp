#include "host/io/audio_file.hpp"

#include <fmt/format.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <string>

#include "host/io/image_file.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

// The bytes that were hashed are the ones that get decoded.
struct MemoryFile {
  std::string_view bytes;
  sf_count_t position = 0;
  bool read_past_end = false;

  static MemoryFile& of(void* user) { return *static_cast<MemoryFile*>(user); }
  static sf_count_t length(void* user) { return static_cast<sf_count_t>(of(user).bytes.size()); }
  static sf_count_t tell(void* user) { return of(user).position; }

  static sf_count_t seek(sf_count_t offset, int whence, void* user) {
    const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(user) : length(user);
    sf_count_t target = 0;
    if (__builtin_add_overflow(base, offset, &target) || target < 0) return -1;
    return of(user).position = target;
  }

  static sf_count_t read(void* into, sf_count_t count, void* user) {
    MemoryFile& file = of(user);
    const auto copied = static_cast<sf_count_t>(
        file.bytes.copy(static_cast<char*>(into), count, std::min(file.position, length(user))));
    file.position += copied;
    file.read_past_end = file.read_past_end || copied < count;
    return copied;
  }
};

// libsndfile reads a WAV or AIFF that was cut short as a shorter one, so the size that its header
// declares is checked here.
bool lacks_declared_samples(SNDFILE* file, MemoryFile& memory) {
  // What programs declare when they write to a pipe, and cannot go back to give the size.
  constexpr unsigned kUnknownSize = 0x7F000000;
  for (SF_CHUNK_INFO chunk : {SF_CHUNK_INFO{"data", 4, 0, nullptr}, {"SSND", 4, 0, nullptr}}) {
    const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file, &chunk);
    if (found == nullptr || sf_get_chunk_size(found, &chunk) != SF_ERR_NO_ERROR) continue;
    if (chunk.datalen == 0 || chunk.datalen >= kUnknownSize) return false;
    if (chunk.datalen > memory.bytes.size()) return true;
    std::string contents(chunk.datalen, '\0');
    chunk.data = contents.data();
    memory.read_past_end = false;
    sf_get_chunk_data(found, &chunk);
    return memory.read_past_end;
  }
  return false;
}

// An Ogg file declares no length, but marks its last page (RFC 3533, section 6).
bool lacks_last_page(std::string_view bytes) {
  constexpr std::size_t kFlagsAt = 5;
  constexpr std::size_t kHeaderBytes = 27;
  constexpr unsigned kEndOfStream = 4;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  bool ended = false;
  while (bytes.starts_with("OggS") && bytes.size() >= kHeaderBytes) {
    const std::size_t table_end = kHeaderBytes + byte(kHeaderBytes - 1);
    std::size_t page = table_end;
    for (std::size_t at = kHeaderBytes; at < std::min(table_end, bytes.size()); ++at)
      page += byte(at);
    if (page > bytes.size()) return true;
    ended = (byte(kFlagsAt) & kEndOfStream) != 0;
    bytes.remove_prefix(page);
  }
  return !ended;
}

// libsndfile reads many more, but a file of those that was cut short would pass for a whole one.
void refuse_unchecked_container(int container) {
  for (const int checked :
       {SF_FORMAT_WAV, SF_FORMAT_WAVEX, SF_FORMAT_AIFF, SF_FORMAT_FLAC, SF_FORMAT_OGG}) {
    if (container == checked) return;
  }
  SF_FORMAT_INFO format{container, "another", nullptr};
  sf_command(nullptr, SFC_GET_FORMAT_INFO, &format, sizeof format);
  throw BadInput(
      fmt::format("has the format {}. Convert it to WAV, FLAC, Ogg or AIFF", format.name));
}

// Editors dither even silence, by one step of the format either way.
double dither_range(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8: return 2 * 0x1p-7;
    case SF_FORMAT_PCM_16: return 2 * 0x1p-15;
    case SF_FORMAT_PCM_24: return 2 * 0x1p-23;
    default: return 0;
  }
}

std::vector<double> read_mono(SNDFILE* file, int channels) {
  constexpr sf_count_t kFrames = 4096;
  std::vector<double> block(kFrames * channels);
  std::vector<double> samples;
  while (const sf_count_t frames = sf_readf_double(file, block.data(), kFrames)) {
    for (auto frame = block.begin(); frame != block.begin() + frames * channels;
         frame += channels) {
      samples.push_back(std::accumulate(frame, frame + channels, 0.0) / channels);
    }
    if (sf_error(file) != SF_ERR_NO_ERROR) {
      throw BadInput(fmt::format("is truncated or damaged ({}). Copy it again", sf_strerror(file)));
    }
    if (static_cast<double>(samples.size()) > kMaxSoundSamples) {
      throw BadInput(
          fmt::format("has over {:.3g} samples. Cut it into shorter recordings", kMaxSoundSamples));
    }
  }
  return samples;
}

}  // namespace

Sound decode_audio(std::string_view bytes) {
  if (bytes.empty()) throw BadInput("is empty. Copy it again, or leave it out");
  if (bytes.starts_with(kPngMagic))
    throw BadInput("is an image. Set model.topology = \"lattice\", or features.kind = \"none\"");
  MemoryFile memory{bytes};
  SF_VIRTUAL_IO access{MemoryFile::length, MemoryFile::seek, MemoryFile::read, nullptr,
                       MemoryFile::tell};
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
      sf_open_virtual(&access, SFM_READ, &info, &memory), sf_close);
  if (!file) {
    throw BadInput(fmt::format("is not audio, or is truncated ({}). Give WAV, FLAC or Ogg",
                               sf_strerror(nullptr)));
  }

  const int container = info.format & SF_FORMAT_TYPEMASK;
  refuse_unchecked_container(container);
  Sound sound{static_cast<double>(info.samplerate), read_mono(file.get(), info.channels)};
  const bool lacks_frames = container == SF_FORMAT_FLAC && info.frames != SF_COUNT_MAX &&
                            static_cast<sf_count_t>(sound.samples.size()) < info.frames;
  if (lacks_frames || (container == SF_FORMAT_OGG ? lacks_last_page(bytes)
                                                  : lacks_declared_samples(file.get(), memory))) {
    throw BadInput("is truncated: it ends before its recording does. Copy it again");
  }
  if (sound.samples.empty()) throw BadInput("is empty: it has no samples. Leave it out");
  if (!std::all_of(sound.samples.begin(), sound.samples.end(),
                   [](double x) { return std::abs(x) < 1e30; })) {
    throw BadInput("has samples that are not finite numbers. Export it again");
  }
  const auto [lowest, highest] = std::minmax_element(sound.samples.begin(), sound.samples.end());
  if (*highest - *lowest <= dither_range(info.format)) {
    throw BadInput(fmt::format("is silent{}. Leave it out",
                               info.channels > 1 ? " in the mean of its channels" : ""));
  }
  return sound;
}

}  // namespace ringsweep
