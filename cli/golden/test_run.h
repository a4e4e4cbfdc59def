/* Checks a suite against its goldens, for both `test` and `approve`. It writes no file.
 *
 * A process has one scenario and one manifest in memory at a time. What is needed afterwards is in the blob store. */
#pragma once

#include "cli/golden/orphans.h"
#include "cli/options/option_parsers.h"
#include "cli/report/test_results.h"

/* What remains of a scenario's manifest once it has been checked. */
typedef struct {
    bool needs_upgrade;                /* The manifest is valid, but has an older version or another scenario path. */
    const char *unrecorded_check_name; /* The name of the first check whose state the manifest lacks, or null. */
    const char *conflict_message;      /* Says which other scenario the goldens belong to, or null. */
} manifest_status;

typedef enum {
    IMAGES_NOT_DRAWN,
    IMAGES_COMPARED,
    IMAGES_ACTUAL_STORED, /* The blob store also gets the new image of each failure. */
    IMAGES_ALL_STORED,    /* It gets the expected and difference images too. */
} image_check_mode;

typedef struct {
    scenario_suite suite;
    render_options options; /* During test_run_execute, `job_count` is that of one scenario. */
    image_check_mode image_mode;
    manifest_status *manifest_statuses; /* One for each of the suite's entries. */
    golden_owner *owners;               /* One for each of the suite's entries. */
    test_results results;               /* A group for each entry, whose first checks are its frames. */
    orphan_list orphans;
    error_info scenario_error; /* The error of the first scenario that has one of its own. */
    int scenario_error_index;
} test_run;

/* Finds the scenarios and loads none. Free `run` whether this succeeds or not. */
bool test_run_init(test_run *run, const parsed_arguments *args, error_info *error);
/* Checks every scenario and finds the orphans. An invalid scenario gets a FAILURE_INVALID check and does not set
 * `error`. GL starts only when there is an image to draw. */
bool test_run_execute(test_run *run, image_check_mode mode, error_info *error);
void test_run_free(test_run *run);

/* Records `error` as a FAILURE_INVALID check of the scenario at `index`. */
void test_run_add_error(test_run *run, int index, const error_info *error);
/* Sets `error` to `run->scenario_error`, if there is one. */
void test_run_propagate_error(const test_run *run, error_info *error);
