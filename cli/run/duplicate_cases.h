/* Finds variants, or combinations of sweeps, that have different labels and load as the same scenario. */
#pragma once

#include "core/base/memory.h"

#include <stdint.h>

typedef struct {
    const char *path; /* Of the scenario file. */
    const char *label;
    uint64_t fingerprint;
} case_identity;

typedef VEC(case_identity) case_identity_list;

/* Sorts `cases`, and prints one warning for each file of which two cases have the same fingerprint. */
void duplicate_cases_print_warnings(case_identity_list *cases);
