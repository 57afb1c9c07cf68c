// What this process may use of the machine, which on a cluster is less than the machine has.
#pragma once

namespace ringsweep {

unsigned usable_threads();
double usable_memory_bytes();

}  // namespace ringsweep
