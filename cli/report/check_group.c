/* Counts, searches and times the checks of a group. */
#include "cli/report/check_group.h"

#include "core/math/scalar.h"

static int count_checks_of_kind(const check_group *group, check_kind kind) {
    int count = 0;
    for (int i = 0; i < group->checks.count; i++) count += group->checks.items[i].kind == kind;
    return count;
}

static int count_checks_with_reason(const check_group *group, failure_reason reason) {
    int count = 0;
    for (int i = 0; i < group->checks.count; i++) count += group->checks.items[i].result.reason == reason;
    return count;
}

int check_group_count_failures(const check_group *group) {
    return group->checks.count - count_checks_with_reason(group, FAILURE_NONE);
}

int check_group_count_errors(const check_group *group) {
    return count_checks_with_reason(group, FAILURE_INVALID);
}

const test_check *check_group_find_check(const check_group *group, check_kind kind) {
    for (int i = 0; i < group->checks.count; i++)
        if (group->checks.items[i].kind == kind) return &group->checks.items[i];
    return nullptr;
}

bool check_group_has_failure(const check_group *group, failure_reason reason) {
    return count_checks_with_reason(group, reason) > 0;
}

string_buffer check_group_format_counts(const check_group *group) {
    static const char *const nouns[] = {[CHECK_IMAGE] = "image",
                                        [CHECK_EXPECTATION] = "expectation",
                                        [CHECK_DIGEST] = "digest",
                                        [CHECK_FILE] = "file",
                                        [CHECK_SCENARIO] = "error"};
    string_buffer text = {};
    for (int kind = 0; kind < COUNT_OF(nouns); kind++) {
        const int count = count_checks_of_kind(group, (check_kind)kind);
        if (count) string_buffer_append(&text, ", ", "%s", string_buffer_format_count(count, nouns[kind]).text);
    }
    return group->checks.count ? text : string_buffer_format("nothing to check");
}

double check_group_sum_seconds(const check_group *group) {
    double seconds = 0;
    for (int i = 0; i < group->checks.count; i++) seconds += group->checks.items[i].result.seconds;
    return seconds;
}

void check_group_distribute_seconds(check_group *group, double total_seconds) {
    /* Images that are drawn in parallel may take longer in sum than the group does. */
    const double remainder = MAX(0, total_seconds - check_group_sum_seconds(group));
    const int non_image_count = group->checks.count - count_checks_of_kind(group, CHECK_IMAGE);
    for (int i = 0; i < group->checks.count; i++) {
        test_check *check = &group->checks.items[i];
        if (non_image_count == 0) {
            check->result.seconds += remainder / group->checks.count;
        } else if (check->kind != CHECK_IMAGE) {
            check->result.seconds += remainder / non_image_count;
        }
    }
}
