#pragma once

#include "host/sweep/sweep.hpp"

namespace ringsweep {

// The root attributes: what made the result, from what, and how it was checked.
void write_provenance(const Sweep& sweep, const AuditReport& audit, double seconds,
                      ResultWriter& writer);

// As "12 with a negative delay; 3 with no reference state". Empty if all cells are valid.
std::string invalid_cells_text(const SweepConfig& config, const Survey& survey);

}  // namespace ringsweep
