/* The cells of a sheet that compares settings: each selected variant with each combination of the --sweep values. */
#pragma once

#include "cli/options/sweep.h"
#include "cli/run/run_plan.h"
#include "core/scenario/variants.h"

typedef struct {
    const parsed_arguments *args;
    bool is_sheet; /* If false, `args` describes an ordinary run. */
    sweep_set sweeps;
    json_document document; /* The scenario's file, which `variants` refers to. */
    variant_table variants;
    VEC(int) selected_variants; /* Indices into `variants`; empty without --variant. */
    int cell_count;
    int column_count; /* The number of values on the last axis; 0 to wrap a single long axis. */
} sweep_plan;

/* Free `plan` whether this succeeds or not. */
bool sweep_plan_parse_arguments(sweep_plan *plan, const parsed_arguments *args, error_info *error);
void sweep_plan_free(sweep_plan *plan);

/* Loads the run of which `cell` is the image. Free `run` whether this succeeds or not. */
bool sweep_plan_load_cell(const sweep_plan *plan, int cell, run_plan *run, error_info *error);
/* Returns a line of PATH=VALUE for each axis. */
string_buffer sweep_plan_format_caption(const sweep_plan *plan, int cell);
