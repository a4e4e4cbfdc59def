/* The check of each kind of expectation, for expectation.c. Each examines the current state of `sim`. */
#pragma once

#include "cli/golden/expectation.h"

constexpr int EXPECTATION_DIGITS = 12; /* The significant digits of the numbers in messages. */

/* Sets the failure message to `cause`, the time and the hero's position, unless `expectation` has already failed. */
void expectation_record_failure(expectation_state *expectation, const sim_state *sim, string_buffer cause);

void expectation_check_cells(expectation_state *expectation, const sim_state *sim);
void expectation_check_sight(expectation_state *expectation, const sim_state *sim);
/* Call it in the last frame. It records the failure of a `sees` whose target has not been seen. */
void expectation_finish_sight_check(expectation_state *expectation, const sim_state *sim);
/* Fails in the last frame if `spec->value` has been in none of the snapshots. */
bool expectation_check_value(expectation_state *expectation, const sim_state *sim, error_info *error);
