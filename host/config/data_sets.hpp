// The forms that data.templates, data.queries and data.tuning can take.
#pragma once

#include <filesystem>
#include <string>

#include "host/config/document.hpp"

namespace ringsweep {

struct DataSource {
  Document& document;
  std::string key;
  std::filesystem::path folder;  // that names are relative to
  RecognitionConfig& recognition;
};

// A table of files, or of labels and features.
DataSet read_data_table(const DataSource& source);
// { features, labels, groups }, each in a file or list of its own.
DataSet read_data_arrays(const DataSource& source);
// A name pattern, or { files = pattern } with filters on its fields.
DataSet read_named_files(const DataSource& source);
// The inputs of `classify`, which need no labels.
DataSet read_unlabelled(const RecognitionConfig& recognition,
                        const std::vector<std::string>& files);

// Where two headers name the same features in different orders, the templates' order holds.
void order_features_like(const DataSet& templates, DataSet& set);
// Reads the item's vector if it is in a file of its own, and checks it against the first
// template's.
void read_own_vector(Document& document, const RecognitionConfig& recognition, const DataSet& set,
                     Item& item);

}  // namespace ringsweep
