/* The --sweep PATH=A,B,C flags of a command, and the combinations of their values. */
#pragma once

#include "cli/options/command_line.h"

typedef struct {
    VEC(argument_list) axes;  /* For each flag: PATH=A, PATH=B and PATH=C. */
    double combination_count; /* 1 without a flag. It may exceed INT_MAX. */
    mem_arena arena;
} sweep_set;

/* A comma inside brackets, braces or quotes belongs to its value. Fails if another flag would make the values of a
 * sweep equivalent. Free `sweeps` whether this succeeds or not. */
bool sweep_parse_flags(sweep_set *sweeps, const parsed_arguments *args, error_info *error);
void sweep_free(sweep_set *sweeps);

/* Returns the override on `axis` of the combination at `index`. The last axis changes fastest. */
const char *sweep_get_override(const sweep_set *sweeps, int index, int axis);
/* Returns the --set values of `args` and then the overrides of the combination at `index`. The caller frees its items.
 */
[[nodiscard]] argument_list sweep_make_overrides(const sweep_set *sweeps, int index, const parsed_arguments *args);
/* Fails if a flag of `args` replaces the values of `path`, a path of `variants` whose values are being compared. */
bool sweep_check_variant_path(const parsed_arguments *args, const char *path, error_info *error);
/* Rewrites `error`, from loading the combination at `index`, to name --sweep instead of --set. */
void sweep_relocate_error(const sweep_set *sweeps, int index, error_info *error);

/* Returns the index of the first PATH=VALUE in `overrides` whose path is that of `override` or lies below it, or
 * `overrides->count`. */
int sweep_find_replaced_override(const argument_list *overrides, const char *override);
