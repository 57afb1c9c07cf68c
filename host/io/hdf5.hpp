// Checked use of HDF5's C interface. Only this folder includes it.
#pragma once

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace ringsweep::hdf5 {

// Call before any other use of the library on a thread: its error settings are per thread.
void initialise();

// Throws RunFailure with the innermost cause on HDF5's error stack.
[[noreturn]] void fail();

template <class Status>
Status check(Status status) {
  if (status < 0) fail();
  return status;
}

class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  // For objects that were only read, and after a failure. Written ones need close().
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }
  [[nodiscard]] hid_t id() const { return id_; }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

// File access without locks, which fail on some cluster file systems and guard nothing here.
Handle file_access();
Handle text_type();

// Calls transfer(memory space, file space, elements before it) for the few boxes that make up a run
// of a data set's elements in row-major order.
template <class Transfer>
void for_each_box(hid_t dataset, std::uint64_t first, std::uint64_t count,
                  const Transfer& transfer) {
  const Handle space(H5Dget_space(dataset));
  std::array<hsize_t, H5S_MAX_RANK> shape{};
  const int rank = check(H5Sget_simple_extent_dims(space.id(), shape.data(), nullptr));
  for (std::uint64_t done = 0; done < count;) {
    std::array<hsize_t, H5S_MAX_RANK> start{};
    std::array<hsize_t, H5S_MAX_RANK> extent{};
    hsize_t elements = 1;
    hsize_t position = first + done;
    bool growing = true;  // while the box spans all of every later dimension
    for (int d = rank - 1; d >= 0; --d) {
      start[d] = position % shape[d];
      position /= shape[d];
      extent[d] = growing ? std::min<hsize_t>(shape[d] - start[d], (count - done) / elements) : 1;
      growing = growing && extent[d] == shape[d];
      elements *= extent[d];
    }
    // Of the box's own shape: HDF5 maps differing shapes to chunks one element at a time.
    const Handle memory(rank == 0 ? H5Screate(H5S_SCALAR)
                                  : H5Screate_simple(rank, extent.data(), nullptr));
    if (rank > 0) {
      check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, start.data(), nullptr, extent.data(),
                                nullptr));
    }
    check(transfer(memory.id(), space.id(), done));
    done += elements;
  }
}

}  // namespace ringsweep::hdf5
