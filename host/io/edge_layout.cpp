#include "host/io/edge_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

using Lines = std::span<const TextLine>;

bool is_number(const std::string& field) { return parse_number(field).has_value(); }

// The words of a line, in lower case.
Fields words_in(std::string_view text) {
  std::string spaced = lower_case(text);
  std::replace_if(
      spaced.begin(), spaced.end(), [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return split_fields(spaced, ' ');
}

bool names_both_ends(const Fields& names) {
  const auto has = [&](EdgeColumn role) {
    return std::any_of(names.begin(), names.end(),
                       [&](const std::string& name) { return edge_column_named(name) == role; });
  };
  return has(kSource) && has(kTarget);
}

// Spaces part the columns where that leaves numbers, which may have decimal commas.
char separator_of(std::string_view row) {
  const Fields spaced = split_fields(row, ' ');
  if (spaced.size() > 1 && row.find(", ") == std::string_view::npos &&
      std::all_of(spaced.begin(), spaced.end(), is_number))
    return ' ';
  return *std::find_if(kSeparators.begin(), kSeparators.end() - 1,
                       [&](char separator) { return has_separator(row, separator); });
}

// The names on this line, if they are a source and a target that fit the row below.
std::optional<TableLayout> header_on(const TextLine& line, const TextLine& below) {
  const bool comment = is_comment(line);
  for (const char between : kSeparators) {
    Fields names = split_names(line.text.substr(comment ? 1 : 0), between);
    // A header in a comment is often spaced otherwise than its rows.
    const char separator = comment ? separator_of(below.text) : between;
    if (!names_both_ends(names) || !has_separator(below.text, separator)) continue;
    const std::size_t fields = split_fields(below.text, separator).size();
    // R's write.table leaves out the name of its row numbers.
    if (names.size() + 1 == fields && line.text.starts_with('"')) names.emplace(names.begin());
    // Any sentence may hold "from" and "to". Between other separators, a row may end in blanks.
    const bool may_be_prose = separator == ' ' || comment;
    if (names.size() == fields || !may_be_prose)
      return TableLayout{separator, std::move(names), {}};
  }
  return std::nullopt;
}

// Words above a list without a header must not tell of other columns than its order implies. Far
// above it, they may come in any order.
void check_remark(const TextLine& line, std::size_t columns, bool is_nearest) {
  const Fields words = words_in(line.text);
  // As "i j t", which is a header for certain.
  const bool is_terse = is_nearest && words.size() == columns && columns > 2 &&
                        words[0].size() <= 2 && words[1].size() <= 2;
  const bool has_order = is_nearest && line.text.find_first_of("_,") != std::string_view::npos;
  std::optional<EdgeColumn> last;
  for (const std::string& word : words) {
    std::optional<EdgeColumn> role = edge_end_named(word);
    if (!role) role = edge_column_named(word);
    if (word == "length" || word == "distance" || word == "latency" || word == "tau" ||
        word == "lag" || (is_terse && &word == &words[kWeight] && !word.starts_with('w')))
      role = kDelay;
    if (is_terse && word == "w") role = kWeight;
    if (!role || *role > kDelay || (!has_order && (word == "from" || word == "to"))) continue;
    if (columns == 2 && *role > kTarget) continue;
    if (*role >= columns || (is_nearest && role < last)) {
      refuse_line(line.number,
                  fmt::format("{} could be a header, but does not name each of the {} columns. "
                              "Write one such as source,target,delay, or remove the line",
                              in_quotes(line.text), columns));
    }
    last = role;
  }
}

// Nodes are whole numbers too, so only a header tells them from pandas' numbering.
void refuse_if_numbered(Lines rows, char separator) {
  if (rows.size() < 2) return;
  const Fields first = split_fields(rows.front().text, separator);
  const bool has_names = counts_from_zero(first) && (separator != ' ' || first.size() > 2);
  bool has_index = true;
  for (std::size_t row = 0; has_index && row < rows.size(); ++row) {
    const Fields fields = split_fields(rows[row].text, separator);
    // R quotes its row numbers, and counts from 1.
    const std::size_t number =
        row + (rows[row].text.starts_with('"') && !rows[row].text.ends_with('"') ? 1 : 0);
    has_index = fields.size() > 2 && fields[0] == std::to_string(number) &&
                fields[2].find_first_of(".,e") == std::string::npos;
  }
  if (!has_names && !has_index) return;
  refuse_line(
      rows.front().number,
      fmt::format(
          "{} that pandas or R writes. Start the file with a header such as source,target,weight",
          has_index ? "the first column could be nodes, or the row numbers"
                    : "this could be an edge, or the column names"));
}

// Some formats start with the numbers of nodes and of edges.
void refuse_if_counted(Lines rows, char separator) {
  const Fields first = split_fields(rows.front().text, separator);
  if (rows.size() < 4 || first.size() < 2 || first.back() != std::to_string(rows.size() - 1))
    return;
  const double nodes = parse_number(first.front()).value_or(0);
  const auto lies_within = [&](const TextLine& row) {
    const Fields fields = split_fields(row.text, separator);
    return fields.size() > 1 && parse_number(fields[0]) <= nodes &&
           parse_number(fields[1]) <= nodes;
  };
  if (!std::all_of(rows.begin() + 1, rows.end(), lies_within)) return;
  refuse_line(rows.front().number,
              "this could be an edge, or count the nodes and edges. Remove it, or start the file "
              "with a header such as source,target");
}

// A name such as a hashtag may start like a comment.
void refuse_commented_edges(Lines lines, char separator, std::size_t columns) {
  for (const TextLine& line : lines) {
    if (!is_comment(line) || line.text.size() < 2 ||
        std::string_view(" \t#%0123456789").find(line.text[1]) != std::string_view::npos ||
        split_fields(line.text, separator).size() != columns)
      continue;
    refuse_line(line.number,
                fmt::format("{} could be a comment or an edge. Put a space after its first mark, "
                            "or its node in quotes",
                            in_quotes(line.text)));
  }
}

// KONECT starts with "% sym unweighted" or the like, and SNAP with "# Undirected graph".
void read_declaration(const TextLine& line, EdgeLayout& layout) {
  const Fields words = words_in(line.text);
  if (words.empty()) return;
  const bool of_konect = line.text.starts_with('%');
  if (of_konect && words[0] == "bip") {
    refuse_line(line.number,
                "the graph is bipartite, and numbers each of its two sets from 1. Give every node "
                "a number of its own, and remove this line");
  }
  layout.is_konect = layout.is_konect || (of_konect && (words[0] == "sym" || words[0] == "asym"));
  layout.is_undirected =
      layout.is_undirected || (of_konect && words[0] == "sym") || words[0] == "undirected";
}

}  // namespace

std::optional<EdgeColumn> edge_column_named(std::string_view name) {
  static const std::map<std::string, EdgeColumn> known{
      {"source", kSource},       {"from", kSource},    {"src", kSource},  {"fromnodeid", kSource},
      {"target", kTarget},       {"to", kTarget},      {"dst", kTarget},  {"tonodeid", kTarget},
      {"weight", kWeight},       {"weights", kWeight}, {"delay", kDelay}, {"delays", kDelay},
      {"pre", kSource},          {"post", kTarget},    {"type", kType},   {"directed", kDirected},
      {"is_directed", kDirected}};
  name = name.substr(0, name.find_first_of("(["));
  const auto found = known.find(lower_case(name.substr(0, name.find_last_not_of(' ') + 1)));
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

std::optional<EdgeColumn> edge_end_named(std::string_view text) {
  const Fields words = words_in(text);
  if (words.empty()) return std::nullopt;
  const std::string& word = words.front();
  if (word.starts_with("source") || word.starts_with("sender")) return kSource;
  if (word.starts_with("target") || word.starts_with("receiver")) return kTarget;
  const std::optional<EdgeColumn> role = edge_column_named(word);
  return role <= kTarget ? role : std::nullopt;
}

EdgeLayout layout_of_edges(std::string_view text) {
  if (text.find(" {'") != std::string_view::npos || text.find(" {}") != std::string_view::npos) {
    throw BadInput(
        "the edges have NetworkX's dictionaries. Write them with data=False, or with "
        "data=[\"weight\", \"delay\"]");
  }
  const std::vector<TextLine> lines = content_lines(text);
  const auto row_from = [&](auto line) { return std::find_if_not(line, lines.end(), is_comment); };
  const auto numbers = std::find_if(lines.begin(), lines.end(), [](const TextLine& line) {
    return !is_comment(line) && !line.text.empty() && line.text[0] >= '0' && line.text[0] <= '9' &&
           line.text.find_first_not_of("0123456789+-.eE,;|\t ") == std::string_view::npos;
  });

  // A header stands above the first row of numbers, and near the top.
  constexpr std::ptrdiff_t kMostLinesAbove = 1000;
  const auto end = lines.begin() + std::min(numbers - lines.begin(), kMostLinesAbove);
  EdgeLayout layout;
  auto first = row_from(lines.begin());
  auto above = first;
  for (auto line = lines.begin(); line != end && row_from(line + 1) != lines.end(); ++line) {
    if (std::optional<TableLayout> header = header_on(*line, *row_from(line + 1))) {
      layout.table = std::move(*header);
      above = line;
      first = line + 1;
    }
    // What a comment says gives way to a header below it.
    if (!layout.table.header.empty() && (!is_comment(*above) || !is_comment(*line))) break;
  }
  if (row_from(first) == lines.end()) throw BadInput("the file has no edges. Give at least one");

  TableLayout& table = layout.table;
  const bool named = !table.header.empty();
  // Without a header, only numbered edges can be told from titles.
  if (!named && numbers != lines.end() &&
      (numbers - 1 < first || (numbers - 1)->number + 1 < numbers->number))
    above = first = numbers;
  if (!named) table.separator = separator_of(first->text);
  table.rows.assign(first, lines.end());
  std::erase_if(table.rows, is_comment);
  const std::size_t columns = split_fields(table.rows.front().text, table.separator).size();
  const Fields top = split_fields(first->text, table.separator);
  if (!named && std::any_of(top.begin(), top.end(), edge_column_named)) {
    refuse_line(first->number,
                fmt::format("{} is like a header, but has no edges below it that it fits. Name the "
                            "columns source and target, and each other one in a single word",
                            in_quotes(first->text)));
  }
  const Lines remarks(lines.begin(), above);
  check_titles(Lines(lines.begin(), above + 1), table.separator,
               named ? table.header.size() : columns);
  for (const TextLine& line : remarks) {
    read_declaration(line, layout);
    if (!named) check_remark(line, columns, !is_comment(line) || &line == &remarks.back());
  }
  if (numbers == lines.end())
    refuse_commented_edges({first, lines.end()}, table.separator, columns);
  if (named || layout.is_konect) return layout;
  refuse_if_numbered(table.rows, table.separator);
  refuse_if_counted(table.rows, table.separator);
  return layout;
}

}  // namespace ringsweep
