/* Loads a JSON scenario, simulates it frame by frame, and reads the snapshots that `fogsim inspect` prints. */
#ifndef FOGSIM_SCENARIO_H
#define FOGSIM_SCENARIO_H

#include "fog.h"

/* An immutable scenario, which simulations on any number of threads may share. */
typedef struct fogsim_scenario fogsim_scenario;
/* The mutable state of one run of a scenario. */
typedef struct fogsim_sim fogsim_sim;

typedef struct fogsim_scenario_source {
    const char *path; /* The JSON file. Files that it names, as in `extends`, are relative to its directory. */
    const char *text; /* NULL, or JSON that replaces the contents of `path`, which then need not exist. */
    const char *const *overrides; /* "PATH=VALUE" strings, as for the --set flag. */
    int override_count;
} fogsim_scenario_source;

typedef struct fogsim_scenario_info {
    double duration; /* In seconds. */
    double dt;       /* The scenario's frame interval, in seconds. */
    int frame_count; /* The number of frames of `dt` that cover `duration`, with any slow motion. */
} fogsim_scenario_info;

/* Fails with FOGSIM_ERROR_INVALID_DATA and the file, line and column of the first error. */
FOGSIM_API fogsim_scenario *fogsim_scenario_load(const fogsim_scenario_source *source, fogsim_error *error);
/* Releases the caller's reference. Simulations of `scenario` stay valid. */
FOGSIM_API void fogsim_scenario_destroy(fogsim_scenario *scenario);
FOGSIM_API fogsim_scenario_info fogsim_scenario_get_info(const fogsim_scenario *scenario);

/* Creates a simulation at frame 0. */
FOGSIM_API fogsim_sim *fogsim_sim_create(fogsim_scenario *scenario, fogsim_error *error);
/* Creates an independent copy of `sim`, for rollback or seeking. */
FOGSIM_API fogsim_sim *fogsim_sim_clone(const fogsim_sim *sim, fogsim_error *error);
FOGSIM_API void fogsim_sim_destroy(fogsim_sim *sim);

/* Advances by one frame of `dt` seconds, from 0.001 to 0.25. Slow motion simulates less than `dt`. A simulation
 * has at most 999,999 frames. */
FOGSIM_API fogsim_result fogsim_sim_step(fogsim_sim *sim, double dt, fogsim_error *error);

FOGSIM_API int fogsim_sim_get_frame(const fogsim_sim *sim);
/* Returns the simulated time in seconds. */
FOGSIM_API double fogsim_sim_get_time(const fogsim_sim *sim);
/* Returns a read-only view of the fog that is valid for the lifetime of `sim`, or NULL if the scenario has no fog. */
FOGSIM_API const fogsim_fog *fogsim_sim_get_fog(const fogsim_sim *sim);

/* Returns the current snapshot as one line of JSON. `include_grids` adds the per-cell arrays, as --full does. The
 * string is valid until the next fogsim_sim_read_snapshot or fogsim_sim_read_value on `sim`. */
FOGSIM_API const char *fogsim_sim_read_snapshot(fogsim_sim *sim, bool include_grids, fogsim_error *error);
/* Returns the JSON of the snapshot's value at a dotted `path`, such as "hero.position". The string has the same
 * lifetime. */
FOGSIM_API const char *fogsim_sim_read_value(fogsim_sim *sim, const char *path, fogsim_error *error);
/* Stores the number at `path`, such as "hero.position.0". Fails with FOGSIM_ERROR_NOT_FOUND for any other type. */
FOGSIM_API fogsim_result fogsim_sim_read_number(const fogsim_sim *sim, const char *path, double *number,
                                                fogsim_error *error);

#endif
