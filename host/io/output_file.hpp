// A result is written under a private name and takes its own only when it is whole.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace ringsweep {

struct OutputRequest {
  std::filesystem::path path;
  bool overwrite = false;
  double bytes = 0;                             // about what will be written
  double journal_bytes = 0;                     // and what will lie beside it until then
  std::vector<std::filesystem::path> inputs{};  // never replaced
  std::string tag{};                            // marks the unfinished files of one sweep
  // Whether the file that stands there now may be replaced even without `overwrite`.
  std::function<bool()> gives_way{};
  double freed_bytes = 0;  // by what will be deleted before it is written

  [[nodiscard]] bool may_replace() const { return overwrite || (gives_way && gives_way()); }
};

// Through links, so that the file they point to is what gets replaced.
std::filesystem::path resolved(const std::filesystem::path& path);

// A file or a folder. Some file systems cannot sync a folder.
bool sync_to_disk(const std::filesystem::path& path);

// Throws BadInput if the result could not be written there. Where room is short, it first
// removes the unfinished files with the request's tag, if that has one.
void check_output(const OutputRequest& request);

// Those of any process, living or killed. One that is being written can be spared.
void remove_unfinished_files(const std::filesystem::path& output, const std::string& tag,
                             bool spare_busy);
// Safe in a signal handler.
void remove_own_unfinished_file();

// Only one may exist at a time.
class OutputFile {
 public:
  explicit OutputFile(const OutputRequest& request);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& private_path() const { return private_; }

  // Syncs the closed file and gives it its name. False if another process has removed it.
  bool publish();

 private:
  std::filesystem::path final_;
  std::filesystem::path private_;
  OutputRequest request_;
  bool keep_ = false;
};

}  // namespace ringsweep
