/* Simulates one scenario, and checks the state and the image at each golden, the expectations and the digest. */
#pragma once

#include "cli/golden/test_run.h"

/* Fills in the group, the status and the owner at `index` of `run`. An error in the
 * scenario or its manifest goes to `scenario_error`, and one that ends the whole run to `error`. */
void state_check_run(test_run *run, int index, const loaded_scenario *scenario, error_info *scenario_error,
                     error_info *error);
