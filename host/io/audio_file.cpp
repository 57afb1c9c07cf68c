#include "host/io/audio_file.hpp"

#include <fmt/format.h>
#include <sndfile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <string>

#include "host/io/image_file.hpp"
#include "host/io/packing.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

// The bytes that were hashed are the ones that get decoded.
struct MemoryFile {
  std::string_view bytes;
  sf_count_t padding = 0;  // that the file claims to have after them
  sf_count_t position = 0;

  static MemoryFile& of(void* user) { return *static_cast<MemoryFile*>(user); }
  static sf_count_t length(void* user) {
    return static_cast<sf_count_t>(of(user).bytes.size()) + of(user).padding;
  }
  static sf_count_t tell(void* user) { return of(user).position; }

  static sf_count_t seek(sf_count_t offset, int whence, void* user) {
    const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(user) : length(user);
    sf_count_t target = 0;
    if (__builtin_add_overflow(base, offset, &target) || target < 0) return -1;
    return of(user).position = target;
  }

  static sf_count_t read(void* into, sf_count_t count, void* user) {
    MemoryFile& file = of(user);
    const auto copied = static_cast<sf_count_t>(file.bytes.copy(
        static_cast<char*>(into), count, std::min<std::size_t>(file.position, file.bytes.size())));
    file.position += copied;
    return copied;
  }
};

using SoundFile = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

SoundFile open_sound(MemoryFile& memory, SF_INFO& info) {
  SF_VIRTUAL_IO access{MemoryFile::length, MemoryFile::seek, MemoryFile::read, nullptr,
                       MemoryFile::tell};
  return {sf_open_virtual(&access, SFM_READ, &info, &memory), sf_close};
}

// libsndfile shortens a recording to what its file holds, and does not say so. So the file is also
// opened as if it were longer, by two amounts. A length that is the same for both is the header's.
sf_count_t declared_frames(std::string_view bytes) {
  std::array<SF_INFO, 2> found{};
  for (const std::size_t k : {0, 1}) {
    MemoryFile longer{bytes, sf_count_t{1} << (29 + k)};
    if (!open_sound(longer, found[k])) return 0;
  }
  return found[0].frames == found[1].frames ? found[0].frames : 0;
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

bool is_cut_short(std::string_view bytes, const SF_INFO& info, sf_count_t frames) {
  const int container = info.format & SF_FORMAT_TYPEMASK;
  if (container == SF_FORMAT_OGG) return lacks_last_page(bytes);
  // An MP3 file has its length in a first frame with one of these tags. Otherwise it is estimated.
  if (container == SF_FORMAT_MPEG) {
    return frames < info.frames && (bytes.find("Xing") != std::string_view::npos ||
                                    bytes.find("Info") != std::string_view::npos);
  }
  if (container == SF_FORMAT_FLAC) return info.frames != SF_COUNT_MAX && frames < info.frames;
  // libsndfile does not use the lengths that these two declare.
  if (container == SF_FORMAT_W64) {
    constexpr std::size_t kSizeAt = 16;
    return Unpacker(bytes.substr(kSizeAt)).get<std::uint64_t>() > bytes.size();
  }
  if (container == SF_FORMAT_NIST) {
    constexpr std::string_view kKey = "sample_count -i ";
    const std::string_view value =
        bytes.substr(std::min(bytes.find(kKey), bytes.size() - kKey.size()) + kKey.size());
    sf_count_t declared = 0;
    std::from_chars(value.data(), value.data() + value.size(), declared);
    return frames < declared;
  }
  return frames < declared_frames(bytes);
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

std::vector<double> read_frames(SNDFILE* file, int channels) {
  constexpr sf_count_t kFrames = 4096;
  constexpr int kMostChannelsAtFullLength = 4;
  std::vector<double> block(kFrames * channels);
  std::vector<double> samples;
  while (const sf_count_t frames = sf_readf_double(file, block.data(), kFrames)) {
    samples.insert(samples.end(), block.begin(), block.begin() + frames * channels);
    if (sf_error(file) != SF_ERR_NO_ERROR) {
      throw BadInput(fmt::format("is truncated or damaged ({}). Copy it again", sf_strerror(file)));
    }
    const double most = kMaxSoundSamples * std::min(channels, kMostChannelsAtFullLength);
    if (static_cast<double>(samples.size()) > most) {
      throw BadInput(fmt::format("has over {:.3g} samples. Cut it into shorter recordings", most));
    }
  }
  return samples;
}

// An offset is inaudible, but would pass for a loud, low tone. A channel that was wired the other
// way round would cancel the others, so each takes the sign in which it agrees with the loudest.
std::vector<double> mixed_to_mono(std::vector<double>& samples, int channels) {
  const std::size_t frames = samples.size() / channels;
  const auto at = [&](int channel, std::size_t n) -> double& {
    return samples[n * channels + channel];
  };
  const auto product = [&](int a, int b) {
    double sum = 0;
    for (std::size_t n = 0; n < frames; ++n) sum += at(a, n) * at(b, n);
    return sum;
  };
  int loudest = 0;
  for (int channel = 0; channel < channels; ++channel) {
    double sum = 0;
    for (std::size_t n = 0; n < frames; ++n) sum += at(channel, n);
    for (std::size_t n = 0; n < frames; ++n) at(channel, n) -= sum / static_cast<double>(frames);
    if (channel > 0 && product(channel, channel) > product(loudest, loudest)) loudest = channel;
  }
  std::vector<double> mono(frames);
  for (int channel = 0; channel < channels; ++channel) {
    const double share =
        (channel != loudest && product(channel, loudest) < 0 ? -1.0 : 1.0) / channels;
    for (std::size_t n = 0; n < frames; ++n) mono[n] += share * at(channel, n);
  }
  return mono;
}

}  // namespace

Sound decode_audio(std::string_view bytes) {
  if (bytes.empty()) throw BadInput("is empty. Copy it again, or leave it out");
  if (bytes.starts_with(kPngMagic))
    throw BadInput("is an image. Set model.topology = \"lattice\", or features.kind = \"none\"");
  MemoryFile memory{bytes};
  SF_INFO info{};
  const SoundFile file = open_sound(memory, info);
  if (!file) {
    throw BadInput(fmt::format("is not audio, or is truncated ({}). Give WAV, FLAC, Ogg or MP3",
                               sf_strerror(nullptr)));
  }

  std::vector<double> samples = read_frames(file.get(), info.channels);
  if (is_cut_short(bytes, info, static_cast<sf_count_t>(samples.size()) / info.channels)) {
    throw BadInput("is truncated: it ends before its recording does. Copy it again");
  }
  if (samples.empty()) throw BadInput("is empty: it has no samples. Leave it out");
  if (!std::all_of(samples.begin(), samples.end(), [](double x) { return std::abs(x) < 1e30; })) {
    throw BadInput("has samples that are not finite numbers. Export it again");
  }
  Sound sound{static_cast<double>(info.samplerate), mixed_to_mono(samples, info.channels)};
  const auto [lowest, highest] = std::minmax_element(sound.samples.begin(), sound.samples.end());
  if (*highest - *lowest <= dither_range(info.format)) throw BadInput("is silent. Leave it out");
  return sound;
}

}  // namespace ringsweep
