/* Fixtures that load a scenario from inline JSON and simulate it. The JSON has single quotes, which need no escapes in
 * a C string literal. */
#pragma once

#include "core/sim/sim.h"

/* Returns a copy of `json` with each single quote replaced by a double quote. The caller frees it. */
char *requote_json(const char *json);

/* Loads `json` under the file name "test.json". `overrides` is nullptr or a null-terminated array of "key=value". */
loaded_scenario *try_load_scenario(const char *json, const char *const *overrides, error_info *error);
/* Loads `json`, and fails the test on an error. */
loaded_scenario *load_scenario(const char *json);

/* Loads `json` and simulates `frame_count` frames. Release the result with free_simulation. */
sim_state *run_simulation(const char *json, int frame_count);
/* Simulates `frame_count` frames of 1/60 s each. */
void advance_simulation(sim_state *sim, int frame_count);
/* Destroys `sim` and frees its scenario. */
void free_simulation(sim_state *sim);
