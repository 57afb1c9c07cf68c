#include "host/io/hdf5.hpp"

#include <string>

#include "ringsweep/errors.hpp"

namespace ringsweep::hdf5 {
namespace {

// HDF5 buries the system's reason in a long description; the reason is what a user can act on.
herr_t keep_innermost(unsigned depth, const H5E_error2_t* error, void* cause) {
  if (depth > 0) return 0;
  std::string text = error->desc;
  const std::string marker = "error message = '";
  if (const std::size_t at = text.find(marker); at != std::string::npos) {
    text = text.substr(at + marker.size());
    text = text.substr(0, text.find('\''));
  }
  *static_cast<std::string*>(cause) = text;
  return 0;
}

}  // namespace

void initialise() {
  H5dont_atexit();  // its handler crashes after a close that failed
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void fail() {
  std::string cause = "unknown cause";
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  throw RunFailure("HDF5: " + cause);
}

Handle file_access() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access.id(), false, true));
  return access;
}

Handle text_type() {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), H5T_VARIABLE));
  check(H5Tset_cset(type.id(), H5T_CSET_UTF8));
  return type;
}

}  // namespace ringsweep::hdf5
