#include "host/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <random>
#include <system_error>

#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinished_file{nullptr};

std::string system_reason() { return std::generic_category().message(errno); }

std::string unfinished_prefix(const fs::path& output, const std::string& tag) {
  return fmt::format("{}.unfinished-{:.8}", resolved(output).string(), tag);
}

// A link fails if the name is taken, on network file systems too; a rename would replace it.
bool rename_unless_taken(const fs::path& from, const fs::path& to) {
  if (link(from.c_str(), to.c_str()) == 0) {
    unlink(from.c_str());
    return true;
  }
  const bool has_no_links = errno == EPERM || errno == ENOTSUP || errno == ENOSYS;
  return has_no_links && access(to.c_str(), F_OK) != 0 && rename(from.c_str(), to.c_str()) == 0;
}

}  // namespace

fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) {
    throw BadInput(fmt::format("-o: cannot use \"{}\": {}. Choose another name", path.string(),
                               error.message()));
  }
  return target;
}

bool sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = descriptor >= 0 && fsync(descriptor) == 0;
  return (descriptor < 0 || close(descriptor) == 0) && synced;
}

void remove_unfinished_files(const fs::path& output, const std::string& tag, bool spare_busy) {
  const auto recently = fs::file_time_type::clock::now() - std::chrono::seconds(30);
  const std::string prefix = unfinished_prefix(output, tag);
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(fs::path(prefix).parent_path(), error)) {
    if (!entry.path().string().starts_with(prefix)) continue;
    if (!spare_busy || entry.last_write_time(error) < recently) unlink(entry.path().c_str());
  }
}

void remove_own_unfinished_file() {
  if (const char* path = unfinished_file.load()) unlink(path);
}

void check_output(const OutputRequest& request) {
  if (request.path.empty()) throw BadInput("-o is empty. Name a file, such as out.h5");
  const fs::path path = resolved(request.path);
  const std::string name = request.path.string();
  std::error_code error;
  if (!path.has_filename() || (fs::exists(path, error) && !fs::is_regular_file(path, error))) {
    throw BadInput(
        fmt::format("-o: {} is a folder or a device. Name a file, such as out.h5", name));
  }
  for (const fs::path& input : request.inputs) {
    if (fs::equivalent(path, input, error)) {
      throw BadInput(fmt::format("-o: {} is an input of this sweep. Choose another name", name));
    }
  }
  if (path.extension() == ".log" && path.parent_path().extension() == ".journal")
    throw BadInput(fmt::format("-o: {} is named like a journal. Choose another name", name));
  if (fs::exists(fs::symlink_status(path, error)) && !request.may_replace()) {
    throw BadInput(
        fmt::format("-o: {} exists. Choose another name, or add --overwrite to replace it", name));
  }
  const fs::path folder = path.parent_path();
  if (access((folder / ".").c_str(), W_OK | X_OK) != 0) {
    throw BadInput(fmt::format("-o: cannot write in {}: {}. Create the folder or choose another",
                               folder.string(), system_reason()));
  }
  fs::space_info space{};
  const auto lacks_room = [&] {
    space = fs::space(folder, error);
    return space.capacity > 0 && request.bytes + request.journal_bytes - request.freed_bytes >
                                     static_cast<double>(space.available);
  };
  if (lacks_room() && !request.tag.empty()) remove_unfinished_files(path, request.tag, false);
  if (lacks_room()) {
    throw BadInput(
        fmt::format("-o: the result needs about {}{}, and {} has {} free. Set output.instances = "
                    "false, ask for "
                    "fewer start.samples or axis values, or write to a larger disk",
                    bytes_text(request.bytes),
                    request.journal_bytes > request.bytes / 100
                        ? " and its journal " + bytes_text(request.journal_bytes)
                        : "",
                    folder.string(), bytes_text(static_cast<double>(space.available))));
  }
}

OutputFile::OutputFile(const OutputRequest& request)
    : final_(resolved(request.path)),
      private_(
          fmt::format("{}{:08x}", unfinished_prefix(final_, request.tag), std::random_device()())),
      request_(request) {
  check_output(request);
  constexpr mode_t kAsUmaskAllows = 0666;
  const int descriptor =
      open(private_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kAsUmaskAllows);
  if (descriptor < 0) {
    if (errno == ENOSPC || errno == EDQUOT)
      throw RunFailure(fmt::format("cannot write {}: {}", final_.string(), system_reason()));
    throw BadInput(fmt::format("-o: cannot create a file in {}: {}. Choose another folder or name",
                               final_.parent_path().string(), system_reason()));
  }
  close(descriptor);
  unfinished_file = private_.c_str();
}

OutputFile::~OutputFile() {
  unfinished_file = nullptr;
  if (!keep_) unlink(private_.c_str());
}

bool OutputFile::publish() {
  if (!sync_to_disk(private_)) {
    if (errno == ENOENT) return false;
    throw RunFailure(fmt::format("cannot write {}: {}", final_.string(), system_reason()));
  }
  keep_ = true;
  unfinished_file = nullptr;
  const bool named = request_.may_replace() ? rename(private_.c_str(), final_.c_str()) == 0
                                            : rename_unless_taken(private_, final_);
  if (!named) {
    if (errno == ENOENT) return false;
    throw RunFailure(fmt::format("cannot name the result {}: {}. It is complete, and kept as {}",
                                 final_.string(), system_reason(), private_.string()));
  }
  sync_to_disk(final_.parent_path());
  return true;
}

}  // namespace ringsweep
