#include "host/io/result_writer.hpp"

#include <fmt/format.h>
#include <hdf5_hl.h>

#include <limits>
#include <map>
#include <numeric>

#include "host/io/chunks.hpp"
#include "host/io/hdf5.hpp"

namespace ringsweep {

using hdf5::check;
using hdf5::Handle;

struct Variable::Dataset {
  Handle handle;
  ChunkGrid chunks;
  std::vector<std::string> words;
};

struct ResultWriter::File {
  struct Dimension {
    hid_t scale;
    hsize_t length;
  };

  Handle handle;
  std::map<std::string, Dimension> dimensions;
  std::vector<std::unique_ptr<Variable>> variables;

  std::string coordinates;

  Variable& create(const VariableSpec& spec, const std::vector<hsize_t>& shape);
  void add_scale(const VariableSpec& spec, std::span<const double> values);
};

namespace {

constexpr unsigned kInCreationOrder = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;

Handle type_of(Storage storage) {
  switch (storage) {
    case Storage::boolean:
    case Storage::int8: return Handle(H5Tcopy(H5T_NATIVE_INT8));
    case Storage::int32: return Handle(H5Tcopy(H5T_NATIVE_INT32));
    case Storage::int64: return Handle(H5Tcopy(H5T_NATIVE_INT64));
    case Storage::float32: return Handle(H5Tcopy(H5T_NATIVE_FLOAT));
    case Storage::float64: return Handle(H5Tcopy(H5T_NATIVE_DOUBLE));
    case Storage::text: break;
  }
  return hdf5::text_type();
}

void write_attribute(hid_t object, const std::string& name, hid_t stored, hid_t given,
                     const void* value) {
  const Handle space(H5Screate(H5S_SCALAR));
  Handle attribute(H5Acreate2(object, name.c_str(), stored, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id(), given, value));
  attribute.close();
}

void write_text(hid_t object, const std::string& name, const std::string& text) {
  const Handle type = hdf5::text_type();
  const char* characters = text.c_str();
  write_attribute(object, name, type.id(), type.id(), static_cast<const void*>(&characters));
}

// The bit of the first filter below, in the mask of those that a chunk has skipped.
constexpr std::uint32_t kWithoutShuffle = 1;

void compress(hid_t creation, const ChunkGrid& chunks) {
  const std::vector<hsize_t> extent(chunks.extent().begin(), chunks.extent().end());
  check(H5Pset_chunk(creation, static_cast<int>(extent.size()), extent.data()));
  check(H5Pset_shuffle(creation));
  check(H5Pset_deflate(creation, 1));
}

// HDF5 has checksums only for chunks and for its own headers, where a single value can lie. Deflate
// brings its own.
void add_checksums(hid_t creation, const std::vector<hsize_t>& shape) {
  if (shape.empty()) {
    check(H5Pset_layout(creation, H5D_COMPACT));
    return;
  }
  std::vector<hsize_t> extent = shape;
  const ChunkGrid chunks({shape.begin(), shape.end()}, true);
  if (chunks.exists()) extent.assign(chunks.extent().begin(), chunks.extent().end());
  check(H5Pset_chunk(creation, static_cast<int>(extent.size()), extent.data()));
  check(H5Pset_fletcher32(creation));
}

void write_run(hid_t dataset, Storage storage, std::uint64_t first, std::uint64_t count,
               const void* values) {
  const Handle type = type_of(storage);
  const std::size_t each = H5Tget_size(type.id());
  hdf5::for_each_box(dataset, first, count, [&](hid_t memory, hid_t file, auto done) {
    return H5Dwrite(dataset, type.id(), memory, file, H5P_DEFAULT,
                    static_cast<const std::byte*>(values) + done * each);
  });
}

std::vector<const char*> spelt_out(std::span<const std::int64_t> indices,
                                   const std::vector<std::string>& words) {
  std::vector<const char*> texts;
  texts.reserve(indices.size());
  for (const std::int64_t index : indices) texts.push_back(words[index].c_str());
  return texts;
}

}  // namespace

Variable::Variable(std::unique_ptr<Dataset> dataset, Storage storage)
    : dataset_(std::move(dataset)),
      storage_(storage),
      buffer_(new std::byte[kBuffered * sizeof(double)]) {}
Variable::~Variable() = default;

void Variable::flush() {
  if (buffered_ == 0) return;
  hdf5::initialise();
  const hid_t dataset = dataset_->handle.id();
  if (storage_ == Storage::text) {
    const std::span indices(reinterpret_cast<const std::int64_t*>(buffer_.get()), buffered_);
    write_run(dataset, storage_, first_, buffered_, spelt_out(indices, dataset_->words).data());
  } else {
    write_run(dataset, storage_, first_, buffered_, buffer_.get());
  }
  first_ += std::exchange(buffered_, 0);
}

std::uint64_t Variable::chunk_end(std::uint64_t element) const {
  return dataset_->chunks.end_of(element);
}

EncodedRun Variable::encode(std::uint64_t first, std::span<const std::byte> values,
                            bool shuffle) const {
  const ChunkGrid& grid = dataset_->chunks;
  EncodedRun run{{}, shuffle};
  for (; !values.empty(); first = grid.end_of(first)) {
    const auto own = values.first((grid.end_of(first) - first) * sizeof(double));
    const auto* const plain = reinterpret_cast<const std::uint8_t*>(own.data());
    run.chunks.push_back({first, grid.exists() ? compress_chunk(own, grid.elements(), shuffle)
                                               : std::vector(plain, plain + own.size())});
    values = values.subspan(own.size());
  }
  return run;
}

void Variable::write(const EncodedRun& run) {
  hdf5::initialise();
  const hid_t dataset = dataset_->handle.id();
  for (const auto& [first, bytes] : run.chunks) {
    if (!dataset_->chunks.exists()) {
      write_run(dataset, storage_, first, bytes.size() / sizeof(double), bytes.data());
      continue;
    }
    const std::vector<std::uint64_t> corner = dataset_->chunks.coordinates_of(first);
    check(H5Dwrite_chunk(dataset, H5P_DEFAULT, run.shuffled ? 0 : kWithoutShuffle,
                         std::vector<hsize_t>(corner.begin(), corner.end()).data(), bytes.size(),
                         bytes.data()));
  }
}

Variable& ResultWriter::File::create(const VariableSpec& spec, const std::vector<hsize_t>& shape) {
  constexpr double kFill = std::numeric_limits<double>::quiet_NaN();
  const bool real = spec.storage == Storage::float32 || spec.storage == Storage::float64;
  const Handle stored = type_of(spec.storage);
  const hid_t type = stored.id();

  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_attr_creation_order(creation.id(), kInCreationOrder));
  check(H5Pset_obj_track_times(creation.id(), false));
  // HDF5 must fill text, whose elements point into its heap.
  if (spec.storage != Storage::text) check(H5Pset_fill_time(creation.id(), H5D_FILL_TIME_NEVER));
  if (real) check(H5Pset_fill_value(creation.id(), H5T_NATIVE_DOUBLE, &kFill));
  const ChunkGrid chunks({shape.begin(), shape.end()}, spec.compressed);
  const bool is_empty = std::find(shape.begin(), shape.end(), 0) != shape.end();
  if (chunks.exists()) {
    compress(creation.id(), chunks);
  } else if (spec.checked && spec.storage != Storage::text && !is_empty) {
    add_checksums(creation.id(), shape);
  }

  const Handle space(shape.empty()
                         ? H5Screate(H5S_SCALAR)
                         : H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  Handle dataset(H5Dcreate2(handle.id(), spec.name.c_str(), type, space.id(), H5P_DEFAULT,
                            creation.id(), H5P_DEFAULT));
  if (real) write_attribute(dataset.id(), "_FillValue", type, H5T_NATIVE_DOUBLE, &kFill);
  if (spec.storage == Storage::boolean) write_text(dataset.id(), "dtype", "bool");
  if (!spec.description.empty()) write_text(dataset.id(), "long_name", spec.description);

  return *variables.emplace_back(new Variable(std::make_unique<Variable::Dataset>(Variable::Dataset{
                                                  std::move(dataset), chunks, spec.words}),
                                              spec.storage));
}

void ResultWriter::File::add_scale(const VariableSpec& spec, std::span<const double> values) {
  Variable& coordinate = create(spec, {values.size()});
  for (const double value : values) coordinate.push(value);
  const hid_t scale = coordinate.dataset_->handle.id();
  check(H5DSset_scale(scale, spec.name.c_str()));
  dimensions[spec.name] = {scale, values.size()};
}

ResultWriter::ResultWriter(const std::filesystem::path& path) : file_(std::make_unique<File>()) {
  hdf5::initialise();
  const Handle creation(H5Pcreate(H5P_FILE_CREATE));
  check(H5Pset_link_creation_order(creation.id(), kInCreationOrder));
  check(H5Pset_attr_creation_order(creation.id(), kInCreationOrder));
  check(H5Pset_obj_track_times(creation.id(), false));
  const Handle access = hdf5::file_access();
  check(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18));
  // Variable buffers already. The sieve would read 64 KB back for every short piece.
  check(H5Pset_sieve_buf_size(access.id(), 0));
  // Chunks are written in order, so each variable needs room for only one, of up to 256 kB.
  constexpr std::size_t kChunkSlots = 7;
  check(H5Pset_cache(access.id(), 0, kChunkSlots, 257 << 10, 1));
  file_->handle = Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation.id(), access.id()));
}

ResultWriter::~ResultWriter() = default;

void ResultWriter::add_axis(const std::string& name, Storage storage,
                            std::span<const double> values, const std::string& description) {
  file_->add_scale({name, storage, {}, description}, values);
}

void ResultWriter::add_axis(const std::string& name, const std::vector<std::string>& words,
                            const std::string& description) {
  std::vector<double> indices(words.size());
  std::iota(indices.begin(), indices.end(), 0.0);
  file_->add_scale({name, Storage::text, {}, description, false, words}, indices);
}

void ResultWriter::add_index(const std::string& name, std::uint64_t length) {
  // netCDF's mark for a dimension without a coordinate. The data set is never given any space.
  const std::string mark =
      fmt::format("This is a netCDF dimension but not a netCDF variable.{:10}", length);
  const hid_t scale = file_->create({name, Storage::int8, {}, {}, false, {}, false}, {length})
                          .dataset_->handle.id();
  check(H5DSset_scale(scale, mark.c_str()));
  file_->dimensions[name] = {scale, length};
}

Variable& ResultWriter::add_variable(const VariableSpec& spec) {
  std::vector<hsize_t> shape;
  for (const std::string& name : spec.dimensions)
    shape.push_back(file_->dimensions.at(name).length);
  Variable& variable = file_->create(spec, shape);
  for (unsigned d = 0; d < shape.size(); ++d) {
    check(H5DSattach_scale(variable.dataset_->handle.id(),
                           file_->dimensions.at(spec.dimensions[d]).scale, d));
  }
  return variable;
}

void ResultWriter::add_coordinate(const VariableSpec& spec, std::span<const double> values) {
  Variable& variable = add_variable(spec);
  for (const double value : values) variable.push(value);
  file_->coordinates += (file_->coordinates.empty() ? "" : " ") + spec.name;
}

void ResultWriter::set_text(const std::string& name, const std::string& text) {
  write_text(file_->handle.id(), name, text);
}

void ResultWriter::set_number(const std::string& name, double value) {
  write_attribute(file_->handle.id(), name, H5T_NATIVE_DOUBLE, H5T_NATIVE_DOUBLE, &value);
}

void ResultWriter::set_integer(const std::string& name, std::int64_t value) {
  write_attribute(file_->handle.id(), name, H5T_NATIVE_INT64, H5T_NATIVE_INT64, &value);
}

void ResultWriter::finish() {
  if (!file_->coordinates.empty()) set_text("coordinates", file_->coordinates);
  for (const auto& variable : file_->variables) {
    variable->flush();
    variable->dataset_->handle.close();
  }
  check(H5Fflush(file_->handle.id(), H5F_SCOPE_LOCAL));
  set_integer("format_version", kFormatVersion);
  file_->handle.close();
}

}  // namespace ringsweep
