/* Umbrella header for unit tests. */
#pragma once

#include "tests/support/assertions.h"
#include "tests/support/reference_math.h"
#include "tests/support/rng.h"
#include "tests/support/simulation_fixture.h"
