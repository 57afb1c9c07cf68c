// A journal's frames, and what they hold. The contents are also unpacked without a frame, since a
// fuzzer cannot guess checksums.
#include <sys/mman.h>
#include <unistd.h>

#include "host/journal/batch_codec.hpp"
#include "host/journal/journal_file.hpp"
#include "host/recognition/features.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ringsweep::fuzz {
namespace {

std::vector<SweepConfig> make_configs() {
  std::vector<SweepConfig> configs;
  for (const char* toml :
       {"job = 'basins'\nmodel = { size = 3, tau = { values = [-1, 2] } }\nstart.samples = 9",
        "job = 'evolve'\nmodel.size = 3\nstart.samples = 9\noutput.window_from = 1",
        "job = 'tolerance'\nmodel.size = 3",
        "job = 'recognition'\ndata = { templates.tones = [5, 9], queries.tones = [5, 9] }\n"
        "features = { kind = 'spectrum', rate = 64, pad = 0, size = 8 }"}) {
    SweepConfig& config = configs.emplace_back(read_config({"fuzz", toml, {}, {}}));
    if (config.recognition) compute_features(config);
  }
  return configs;
}

// A sound record must be found after any damage, unless that is itself a sound frame.
void read_frames(std::string_view damage) {
  static const int file = memfd_create("journal", 0);
  const std::string_view record = "finished work";
  const Frame last = frame_of({1, 2}, 0, record);
  std::string bytes(damage);
  Packer(bytes).put(last);
  bytes += record;
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) > 0);

  const JournalReader reader("/proc/self/fd/" + std::to_string(file));
  std::string contents;
  std::uint64_t offset = 0;
  while (const std::optional<Frame> frame = reader.find_frame(offset)) {
    reader.read_contents(*frame, offset, contents);
    offset += frame->bytes;
  }
  const std::string_view mark(reinterpret_cast<const char*>(&Frame::kMark), sizeof Frame::kMark);
  require(contents == record || damage.find(mark) != std::string_view::npos);
}

}  // namespace

void parse(std::string_view bytes) {
  static const std::vector<SweepConfig> configs = make_configs();
  read_frames(bytes);
  attempt<RunFailure>([&] { unpack_header(bytes); });
  for (const SweepConfig& config : configs) {
    attempt<RunFailure>([&] {
      CellPlanner planner(config);
      for (Unpacker unpacker(bytes); !unpacker.is_empty();) unpack_batch(config, planner, unpacker);
    });
  }
}

}  // namespace ringsweep::fuzz
