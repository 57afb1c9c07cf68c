#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

// Marks a test that only runs the same code for longer, which a sanitized run can leave out.
#define RINGSWEEP_LONG_TEST() \
  if (std::getenv("RINGSWEEP_SKIP_LONG") != nullptr) GTEST_SKIP() << "RINGSWEEP_SKIP_LONG is set"
