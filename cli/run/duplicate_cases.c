/* Compares fingerprints and not paths, because an id and an index, or a key and its section, can name one value. */
#include "cli/run/duplicate_cases.h"

#include "cli/jobs/scenario_input.h"
#include "core/base/string_buffer.h"

#include <string.h>

static int compare_cases(const void *first, const void *second) {
    const case_identity *left = first, *right = second;
    int order = strcmp(left->path, right->path);
    if (order == 0) order = THREE_WAY_COMPARE(left->fingerprint, right->fingerprint);
    return order ? order : strcmp(left->label, right->label);
}

void duplicate_cases_print_warnings(case_identity_list *cases) {
    VEC_SORT(*cases, compare_cases);
    const char *reported_path = "";
    for (int i = 1; i < cases->count; i++) {
        const case_identity *previous = &cases->items[i - 1], *current = &cases->items[i];
        const bool is_duplicate =
            previous->fingerprint == current->fingerprint && strcmp(previous->path, current->path) == 0;
        if (!is_duplicate || strcmp(current->path, reported_path) == 0) continue;
        reported_path = current->path;
        scenario_input_print_warning(
            string_buffer_format("%s: \"%s\" and \"%s\" are the same scenario; check whether a flag or another path "
                                 "overrides the value in which they differ",
                                 current->path, previous->label, current->label)
                .text);
    }
}
