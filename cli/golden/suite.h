/* The sorted list of scenarios that `test` or `approve` checks, with the frames and paths of their goldens. */
#pragma once

#include "cli/run/scenario_search.h"
#include "core/scenario/scenario.h"

typedef struct {
    const char *name; /* Such as "caves/flooded". It is the first member, for string_compare_indirect. */
    const char *path;
    const char *operand; /* The narrowest operand that gives the scenario this name. */
    const char *variant; /* The name of its variant, or null. */
    bool is_pipe;        /* `path` is not a regular file. */
    bool has_error;      /* The scenario could not be checked, so its goldens are not modified. */
    /* Set by suite_set_golden_info. */
    VEC(int) golden_frames; /* The frame numbers of the golden images, sorted. */
    image_size size;        /* The size of those images. */
    render_quality quality; /* And their quality. */
    bool has_digest;        /* The scenario has a manifest, with or without images. */
} suite_entry;

typedef struct {
    const parsed_arguments *args;
    const char *golden_directory;
    scenario_search search;               /* It owns the strings of the entries. */
    VEC(suite_entry) entries;             /* Sorted by name. */
    VEC(suite_entry) other_shard_entries; /* The entries that --shard leaves to other shards, in order. */
    mem_arena arena;
} scenario_suite;

/* Finds the scenarios of `args` and selects those of its --shard. Free `suite` whether this succeeds or not. */
bool suite_discover_shard(scenario_suite *suite, const parsed_arguments *args, error_info *error);
void suite_free(scenario_suite *suite);

/* Loads `entry` with the --set flags. Returns null on an error. The caller frees the result. */
[[nodiscard]] loaded_scenario *suite_load_scenario(const scenario_suite *suite, const suite_entry *entry,
                                                   error_info *error);
/* Sets the `golden_frames`, `size`, `quality` and `has_digest` of `entry` from its scenario. */
void suite_set_golden_info(suite_entry *entry, const loaded_scenario *scenario);
/* Loads the scenarios of the other shards until one has a check or an error. */
bool suite_other_shards_have_checks(const scenario_suite *suite);
bool suite_is_in_other_shard(const scenario_suite *suite, const char *name);

/* Returns the index of the entry called `name`, or -1. */
int suite_find_entry(const scenario_suite *suite, const char *name);
/* Returns true if the search would have found a scenario called `name`, had it existed. */
bool suite_covers_name(const scenario_suite *suite, const char *name);
/* Returns the index of `frame` in `entry->golden_frames`, or -1. */
int suite_find_frame_index(const suite_entry *entry, int frame);

file_path suite_get_golden_directory(const scenario_suite *suite, const char *name);
file_path suite_get_golden_path(const scenario_suite *suite, const char *name, int frame);
