/* The state machine that checks one entry of a scenario's `expect` list, frame by frame. */
#pragma once

#include "core/base/string_buffer.h"
#include "core/snapshot/snapshot.h"

typedef struct {
    const expect_spec *spec;
    const scenario_expectation *check;
    snapshot_filter filter;        /* For `spec->value`. */
    int first_frame, last_frame;   /* The inclusive range of frames to check. */
    bool has_started;              /* At least one frame or step has been checked. */
    bool has_door_opened;          /* The door of `until` has opened, in `last_frame`. */
    string_buffer failure_message; /* The first failure; empty while the expectation passes. */
    bool has_seen;                 /* The actor of `sees` has been seen. */
    bool has_value;                /* `spec->value` has resolved to a checkable value in some frame. */
    cJSON *equals, *sequence;      /* Parsed from `spec`; null if it has none. */
    const cJSON *sequence_item;    /* The last item of `sequence` that has been matched, or null. */
} expectation_state;

expectation_state expectation_create(const loaded_scenario *scenario, const scenario_expectation *check);
void expectation_free(expectation_state *expectation);
/* Returns text such as "fog.visible_cells is at least 10 at 2 s". */
string_buffer expectation_format_title(const expectation_state *expectation);

/* Call it after every step: a cell may be seen, or a door may open and close, within one frame. */
void expectation_observe_step(expectation_state *expectation, const sim_state *sim);

/* Call it for every frame up to `last_frame`. Fails if `spec->value` is in none of the snapshots, which is an error in
 * the scenario. */
bool expectation_check_frame(expectation_state *expectation, const sim_state *sim, error_info *error);
