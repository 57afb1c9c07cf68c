#include "ringsweep/result_reader.hpp"

#include <fmt/format.h>
#include <hdf5_hl.h>

#include <algorithm>

#include "host/io/hdf5.hpp"
#include "host/io/result_writer.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {

using hdf5::check;
using hdf5::Handle;

struct ResultReader::File {
  Handle handle;
  std::string path;

  // What HDF5 cannot read in a file that it could open has been damaged since.
  template <class Read>
  auto guard(const Read& read) const {
    try {
      return read();
    } catch (const RunFailure& failure) {
      throw BadInput(
          fmt::format("{} is damaged or has been edited ({}). Copy it again, or run its "
                      "sweep again",
                      path, failure.what()));
    }
  }

  [[nodiscard]] Handle dataset(const std::string& variable) const {
    return Handle(H5Dopen2(handle.id(), variable.c_str(), H5P_DEFAULT));
  }

  void read_attribute(const std::string& name, hid_t type, void* value) const {
    const Handle attribute(H5Aopen(handle.id(), name.c_str(), H5P_DEFAULT));
    const Handle space(H5Aget_space(attribute.id()));
    if (H5Sget_simple_extent_npoints(space.id()) != 1) {
      throw RunFailure("the attribute " + name + " is not a single value");
    }
    check(H5Aread(attribute.id(), type, value));
  }
};

namespace {

herr_t add_scale_name(hid_t /*dataset*/, unsigned /*dimension*/, hid_t scale, void* names) {
  std::array<char, 256> path{};
  if (H5Iget_name(scale, path.data(), path.size()) < 1) return -1;
  static_cast<std::vector<std::string>*>(names)->emplace_back(&path[1]);  // after the root's slash
  return 1;
}

herr_t add_link_name(hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

}  // namespace

bool is_hdf5(const std::filesystem::path& path) {
  hdf5::initialise();
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) && H5Fis_hdf5(path.c_str()) > 0;
}

ResultReader::ResultReader(const std::filesystem::path& path) : file_(std::make_unique<File>()) {
  hdf5::initialise();
  if (path.empty()) throw BadInput("the result's name is empty. Give one");
  file_->path = path.string();
  try {
    file_->handle = Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::file_access().id()));
  } catch (const RunFailure& failure) {
    throw BadInput(fmt::format("cannot open {} ({}). Name a file that `ringsweep run` has written",
                               path.string(), failure.what()));
  }
  if (!has_attribute("format_version") || !has_attribute("ringsweep_version")) {
    throw BadInput(fmt::format("{} is not a finished ringsweep result", path.string()));
  }
  if (number("format_version") > kFormatVersion) {
    throw BadInput(
        fmt::format("{} has format {}, and this program reads up to {}. Update ringsweep",
                    path.string(), number("format_version"), kFormatVersion));
  }
}

ResultReader::~ResultReader() = default;

bool ResultReader::has_attribute(const std::string& name) const {
  return file_->guard([&] { return check(H5Aexists(file_->handle.id(), name.c_str())) > 0; });
}

std::string ResultReader::text(const std::string& name) const {
  return file_->guard([&] {
    char* characters = nullptr;
    file_->read_attribute(name, hdf5::text_type().id(), static_cast<void*>(&characters));
    std::string copy = characters == nullptr ? "" : characters;
    H5free_memory(characters);
    return copy;
  });
}

double ResultReader::number(const std::string& name) const {
  return file_->guard([&] {
    double value = 0;
    file_->read_attribute(name, H5T_NATIVE_DOUBLE, &value);
    return value;
  });
}

bool ResultReader::has_variable(const std::string& name) const {
  return file_->guard(
      [&] { return check(H5Lexists(file_->handle.id(), name.c_str(), H5P_DEFAULT)) > 0; });
}

std::vector<std::string> ResultReader::variables() const {
  return file_->guard([&] {
    std::vector<std::string> names;
    check(H5Literate(file_->handle.id(), H5_INDEX_CRT_ORDER, H5_ITER_INC, nullptr, add_link_name,
                     &names));
    std::erase_if(names, [&](const std::string& name) {
      return check(H5DSis_scale(file_->dataset(name).id())) > 0;
    });
    return names;
  });
}

std::vector<std::string> ResultReader::dimensions(const std::string& variable) const {
  return file_->guard([&] {
    const Handle dataset = file_->dataset(variable);
    const Handle space(H5Dget_space(dataset.id()));
    const auto rank = static_cast<unsigned>(check(H5Sget_simple_extent_ndims(space.id())));
    std::vector<std::string> names;
    for (unsigned d = 0; d < rank; ++d) {
      check(H5DSiterate_scales(dataset.id(), d, nullptr, add_scale_name, &names));
    }
    return names;
  });
}

std::uint64_t ResultReader::element_count(const std::string& variable) const {
  return file_->guard([&] {
    const Handle space(H5Dget_space(file_->dataset(variable).id()));
    return static_cast<std::uint64_t>(check(H5Sget_simple_extent_npoints(space.id())));
  });
}

std::vector<double> ResultReader::read(const std::string& variable, std::uint64_t first,
                                       std::uint64_t count) const {
  return file_->guard([&] {
    if (first + count > element_count(variable)) {
      throw RunFailure("the variable " + variable + " is shorter than its dimensions");
    }
    const Handle dataset = file_->dataset(variable);
    std::vector<double> values(count);
    hdf5::for_each_box(dataset.id(), first, count, [&](hid_t memory, hid_t file, auto done) {
      return H5Dread(dataset.id(), H5T_NATIVE_DOUBLE, memory, file, H5P_DEFAULT, &values[done]);
    });
    return values;
  });
}

void ResultReader::verify() const {
  constexpr std::uint64_t kAtOnce = 1 << 16;
  for (const std::string& variable : variables()) {
    const bool has_checksums = file_->guard([&] {
      const Handle creation(H5Dget_create_plist(file_->dataset(variable).id()));
      return check(H5Pget_nfilters(creation.id())) > 0;
    });
    const std::uint64_t count = has_checksums ? element_count(variable) : 0;
    for (std::uint64_t first = 0; first < count; first += kAtOnce)
      static_cast<void>(read(variable, first, std::min(kAtOnce, count - first)));
  }
}

bool ResultReader::is_text(const std::string& variable) const {
  return file_->guard([&] {
    return H5Tget_class(Handle(H5Dget_type(file_->dataset(variable).id())).id()) == H5T_STRING;
  });
}

std::vector<std::string> ResultReader::words(const std::string& variable) const {
  return file_->guard([&] {
    std::vector<char*> texts(element_count(variable));
    check(H5Dread(file_->dataset(variable).id(), hdf5::text_type().id(), H5S_ALL, H5S_ALL,
                  H5P_DEFAULT, static_cast<void*>(texts.data())));
    std::vector<std::string> words;
    for (char* text : texts) {
      words.emplace_back(text == nullptr ? "" : text);
      H5free_memory(text);
    }
    return words;
  });
}

}  // namespace ringsweep
