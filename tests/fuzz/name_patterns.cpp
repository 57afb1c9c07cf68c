// Patterns are searched for in a small folder of the target's own.
#include <unistd.h>

#include <fstream>

#include "host/io/name_pattern.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ringsweep::fuzz {
namespace {

namespace fs = std::filesystem;

struct Folder {
  Folder() {
    fs::create_directories(path / "yes/ann");
    for (const std::string& name : {std::string("yes_ann_1.wav"), std::string("é_b_o_22.WAV"),
                                    std::string("yes/ann/1.wav"), std::string(60, 'a')})
      std::ofstream(path / name).close();
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path = fs::temp_directory_path() / ("ringsweep-fuzz-" + std::to_string(getpid()));
};

}  // namespace

void parse(std::string_view bytes) {
  static const Folder folder;
  attempt([&] {
    const NamePattern pattern{std::string(bytes)};
    if (bytes.starts_with('/') || bytes.find("..") != std::string_view::npos) return;
    for (const NamedFile& file : pattern.search(folder.path).files) {
      require(!file.readings.empty());
      for (const NameReading& reading : file.readings)
        require(reading.size() == pattern.fields().size());
    }
  });
}

}  // namespace ringsweep::fuzz
