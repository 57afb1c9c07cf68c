// The one reader of tables in text, whatever they hold.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/table_layout.hpp"

namespace ringsweep {

struct Record {
  std::size_t line;
  Fields fields;
};

// Every member throws BadInput with the cause and its line, but without the file's name.
class TextTable {
 public:
  // The layout's text must outlive the table.
  explicit TextTable(TableLayout layout);

  // As written; empty if there is none.
  [[nodiscard]] const Fields& header() const { return layout_.header; }
  [[nodiscard]] const std::string& corner() const { return layout_.corner; }
  [[nodiscard]] char separator() const { return layout_.separator; }
  // In any letter case.
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;

  [[nodiscard]] std::size_t rows() const { return layout_.rows.size(); }
  [[nodiscard]] std::size_t columns() const { return written_columns_ - index_columns_; }
  // How a user counts a column: from 1, with the index.
  [[nodiscard]] std::size_t column_number(std::size_t column) const {
    return index_columns_ + column + 1;
  }

  [[nodiscard]] Record row(std::size_t index) const;
  [[nodiscard]] std::vector<Record> records() const;
  // What the index calls each row; empty if there is none.
  [[nodiscard]] Fields row_names() const;

 private:
  TableLayout layout_;
  std::size_t written_columns_ = 0;
  std::size_t index_columns_ = 0;
};

// One name in each row: an NPY array, a single column, or the column `name` of a table.
std::vector<std::string> parse_names(std::string_view bytes, std::string_view name);
// numpy.savetxt writes the label 3 as 3.000000000000000000e+00. Anything else stays as it is.
std::string label_from(const std::string& field);

}  // namespace ringsweep
