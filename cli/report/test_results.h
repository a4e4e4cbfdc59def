/* The results of `test` or `diff`: a list of check groups, with the storage for their names and images. */
#pragma once

#include "cli/report/check_group.h"
#include "render/gl/backend.h"

typedef struct {
    const char *command;         /* "test" or "diff". */
    const char *group_noun;      /* The singular noun for a group in the summary, such as "scenario". */
    const char *approve_command; /* The shell command that accepts every change from the report, or null. */
    gl_driver_info driver_info;  /* Zeroed if nothing was drawn. */
    int renderer_version;        /* The RENDERER_VERSION that drew the images; 0 if nothing was drawn. */
    bool is_incomplete;          /* The run has not finished, so it has not passed. */
    VEC(check_group) groups;
    blob_store store;
    mem_arena arena;
} test_results;

/* Free `results` whether this succeeds or not. */
[[nodiscard]] bool test_results_init(test_results *results, const char *command, const char *group_noun,
                                     error_info *error);
void test_results_free(test_results *results);

/* Both copy `name`. The returned pointer is valid until the next element is added to the same list. */
check_group *test_results_add_group(test_results *results, const char *name);
test_check *test_results_add_check(test_results *results, check_group *group, check_kind kind, const char *name);

int test_results_count_failed_groups(const test_results *results);
/* Returns a line such as "1 of 3 scenarios failed". */
string_buffer test_results_format_summary(const test_results *results);
