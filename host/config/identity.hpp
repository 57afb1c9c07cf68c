// What decides a sweep's numbers, as lines of `name = value`. Only work of one identity is ever
// put together. Comments, spelling and the places of files are no part of it.
#pragma once

#include <cstdint>
#include <string>

#include "host/config/sweep_config.hpp"

namespace ringsweep {

// A recognition's features must have been computed, since that hashes the recordings.
std::string identity_of(const SweepConfig& config);

// Short enough for the name of a file.
std::string tag_of(const std::string& identity);

// As "model.kappa is 2 here and 1 there", for the first few that differ.
std::string differences(const std::string& here, const std::string& there);

bool differ_only_in_samples(const std::string& a, const std::string& b);
bool differ_only_in_numerics(const std::string& a, const std::string& b);

}  // namespace ringsweep
