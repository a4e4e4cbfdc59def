/* Builds and summarizes the list of check groups. */
#include "cli/report/test_results.h"

bool test_results_init(test_results *results, const char *command, const char *group_noun, error_info *error) {
    *results = (test_results){.command = command, .group_noun = group_noun};
    return blob_store_open(&results->store, error);
}

void test_results_free(test_results *results) {
    for (int i = 0; i < results->groups.count; i++) free(results->groups.items[i].checks.items);
    free(results->groups.items);
    blob_store_close(results->store);
    arena_free(&results->arena);
}

/* string_buffer_format makes the copy valid UTF-8. */
static const char *copy_name(test_results *results, const char *name) {
    return arena_copy_string(&results->arena, string_buffer_format("%s", name).text);
}

check_group *test_results_add_group(test_results *results, const char *name) {
    const int index = VEC_PUSH(results->groups, (check_group){.name = copy_name(results, name)});
    return &results->groups.items[index];
}

test_check *test_results_add_check(test_results *results, check_group *group, check_kind kind, const char *name) {
    const int index = VEC_PUSH(group->checks, (test_check){.kind = kind, .name = copy_name(results, name)});
    return &group->checks.items[index];
}

int test_results_count_failed_groups(const test_results *results) {
    int count = 0;
    for (int i = 0; i < results->groups.count; i++) count += check_group_count_failures(&results->groups.items[i]) > 0;
    return count;
}

string_buffer test_results_format_summary(const test_results *results) {
    int skipped_count = 0;
    int error_count = 0;
    for (int i = 0; i < results->groups.count; i++) {
        skipped_count += results->groups.items[i].checks.count == 0;
        error_count += check_group_count_errors(&results->groups.items[i]);
    }
    const int failed_count = test_results_count_failed_groups(results);
    const int checked_count = results->groups.count - skipped_count;
    const string_buffer checked = string_buffer_format_count(checked_count, results->group_noun);
    string_buffer summary = string_buffer_format("%s %s", checked.text, failed_count ? "failed" : "passed");
    if (failed_count && checked_count > 1)
        summary = string_buffer_format("%d of %s failed", failed_count, checked.text);
    if (error_count) string_buffer_append(&summary, ", ", "%d with an error", error_count);
    if (skipped_count) string_buffer_append(&summary, "; ", "%d had nothing to check", skipped_count);
    return summary;
}
