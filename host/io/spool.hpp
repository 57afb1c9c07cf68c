#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <type_traits>

#include "ringsweep/errors.hpp"

namespace ringsweep {

// Records kept on disk rather than in memory, to be read back once in order. The file loses its
// name at once, so nothing is left however the program ends.
class Spool {
 public:
  explicit Spool(const std::filesystem::path& path)
      : file_(path, std::ios::binary | std::ios::in | std::ios::out | std::ios::trunc) {
    check();
    std::filesystem::remove(path);
  }

  template <class Record>
  void write(const Record& record) {
    static_assert(std::is_trivially_copyable_v<Record>);
    file_.write(reinterpret_cast<const char*>(&record), sizeof record);
    check();
  }

  void rewind() {
    file_.seekg(0);
    check();
  }

  template <class Record>
  Record read() {
    Record record;
    file_.read(reinterpret_cast<char*>(&record), sizeof record);
    check();
    return record;
  }

 private:
  void check() const {
    if (file_) return;
    throw RunFailure("cannot keep counts beside the result: " +
                     std::generic_category().message(errno));
  }

  std::fstream file_;
};

}  // namespace ringsweep
