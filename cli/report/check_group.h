/* The list of checks of one scenario (`test`) or one image pair (`diff`). */
#pragma once

#include "cli/report/check_result.h"
#include "core/base/memory.h"

typedef enum { CHECK_IMAGE, CHECK_EXPECTATION, CHECK_DIGEST, CHECK_FILE, CHECK_SCENARIO } check_kind;

typedef struct {
    check_kind kind;
    const char *name;
    int frame;                       /* The frame number of a golden; 0 for any other check. */
    blob_ref snapshot;               /* The snapshot at `frame`, as JSON. */
    const char *approved_gl_version; /* The OpenGL version string that drew the golden, or "". */
    int approved_renderer_version;   /* The RENDERER_VERSION that drew the golden; 0 if no manifest lists it. */
    int divergence_range[2];         /* The frames that contain a digest's first difference; zeros if it has none. */
    bool needs_manual_fix;           /* `approve` cannot clear the failure. */
    check_result result;
} test_check;

typedef struct {
    const char *name;
    const char *approve_command; /* The shell command that accepts the change, or null. */
    uint64_t fingerprint;        /* The scenario's fingerprint; 0 if the group is not a scenario. */
    blob_ref digest;             /* The digest of the run, as JSON; empty if the scenario has no goldens. */
    const char *note;            /* Advice that is not a failure, or null. */
    VEC(test_check) checks;
} check_group;

/* Counts the failed checks, including errors. */
int check_group_count_failures(const check_group *group);
/* Counts the FAILURE_INVALID checks. */
int check_group_count_errors(const check_group *group);
/* Returns the first check of `kind`, or null. */
const test_check *check_group_find_check(const check_group *group, check_kind kind);
bool check_group_has_failure(const check_group *group, failure_reason reason);
/* Returns the number of checks of each kind, such as "4 images, 3 expectations". */
string_buffer check_group_format_counts(const check_group *group);

double check_group_sum_seconds(const check_group *group);
/* Divides the part of `total_seconds` that no check accounts for, such as loading and simulating, equally between the
 * checks that are not images, or between all checks if there are only images. */
void check_group_distribute_seconds(check_group *group, double total_seconds);
