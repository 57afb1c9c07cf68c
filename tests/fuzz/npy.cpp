#include "host/io/spelling.hpp"
#include "host/io/table.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ringsweep::fuzz {

void parse(std::string_view bytes) {
  attempt([&] { require(parse_npy(bytes, true).rows() > 0); });
  attempt([&] {
    const NumberStack stack = parse_npy_stack(bytes);
    require(stack.table.rows() % stack.layers == 0);
  });
  attempt([&] {
    for (const std::string& name : parse_npy_names(bytes)) require(is_utf8(name));
  });
}

}  // namespace ringsweep::fuzz
