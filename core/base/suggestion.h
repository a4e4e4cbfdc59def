/* Spelling suggestions: the candidate with the minimum edit distance from an unknown name. */
#pragma once

#include <stddef.h>

/* Initialize only `input`. */
typedef struct {
    const char *input;
    const char *best_match; /* nullptr until a candidate is similar enough. */
    size_t edit_distance;
} name_suggestion;

void suggestion_add_candidate(name_suggestion *suggestion, const char *name);
