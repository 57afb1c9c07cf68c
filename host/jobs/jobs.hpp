#pragma once

#include <memory>

#include "host/sweep/job.hpp"

namespace ringsweep {

// A job keeps references to both arguments.
std::unique_ptr<Job> make_basins_job(const SweepConfig& config, const Survey& survey);
std::unique_ptr<Job> make_evolve_job(const SweepConfig& config, const Survey& survey);

inline std::unique_ptr<Job> make_job(const SweepConfig& config, const Survey& survey) {
  return config.task == Task::settle ? make_basins_job(config, survey)
                                     : make_evolve_job(config, survey);
}

}  // namespace ringsweep
