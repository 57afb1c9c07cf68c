#include "host/io/other_formats.hpp"

#include <fmt/format.h>

#include <array>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

struct Format {
  std::string_view name;
  std::string_view extension;
  std::string_view mark;    // near the start, in lower case
  std::string_view reader;  // NetworkX's, of a graph
  std::string_view remedy;  // of any other
};

constexpr std::string_view kAsCsv = "Save the table as CSV UTF-8";
constexpr std::string_view kAsNpy = "Load the array, and save it with numpy.save";

constexpr std::array<Format, 14> kFormats{{
    {"GraphML", ".graphml", "<graphml", "read_graphml", ""},
    {"GEXF", ".gexf", "<gexf", "read_gexf", ""},
    {"GML", ".gml", "graph [", "read_gml", ""},
    {"Pajek's format", ".net", "*vertices", "read_pajek", ""},
    {"Graphviz's DOT", ".dot", "digraph ", "nx_pydot.read_dot", ""},
    {"the .ts format of the UCR archive", ".ts", "@problemname", "",
     "Load it with aeon.datasets.load_from_ts_file, save the series as rows and their labels with "
     "numpy.save, and give { features = \"x.npy\", labels = \"y.npy\" }"},
    {"ARFF", ".arff", "@relation", "",
     "Load it with scipy.io.arff.loadarff, and save it as CSV with a column `label`"},
    {"an Excel workbook", ".xlsx", "[content_types].xml", "", kAsCsv},
    {"an Excel workbook", ".xls", "", "", kAsCsv},
    {"an OpenDocument spreadsheet", ".ods", "opendocument.spreadsheet", "", kAsCsv},
    {"Parquet", ".parquet", "", "", kAsCsv},
    {"JSON", ".json", "", "", kAsCsv},
    {"a pickle", ".pkl", "", "", kAsNpy},
    {"HDF5", ".h5", "\x89hdf", "", kAsNpy},
}};

}  // namespace

void refuse_other_format(const std::filesystem::path& path, std::string_view bytes) {
  constexpr std::size_t kLookedAt = 4096;
  const std::string start =
      bytes.starts_with("MATLAB") ? "" : lower_case(bytes.substr(0, kLookedAt));
  const std::filesystem::path name = path.extension() == ".gz" ? path.stem() : path;
  const std::string extension = lower_case(name.extension().string());
  for (const Format& format : kFormats) {
    const bool marked = !format.mark.empty() && start.find(format.mark) != std::string::npos;
    if (extension != format.extension && !marked) continue;
    throw BadInput(fmt::format(
        "this is {}, which ringsweep does not read. {}", format.name,
        format.reader.empty()
            ? std::string(format.remedy)
            : fmt::format(
                  "Convert it with networkx.to_pandas_edgelist(networkx.{}(FILE))"
                  ".to_csv(\"edges.csv\"), and set model.directed = false if it is undirected",
                  format.reader)));
  }
}

}  // namespace ringsweep
