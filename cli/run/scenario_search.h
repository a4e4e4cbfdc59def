/* Expands FILE|DIR operands into the sorted list of named cases for `test`, `approve` and `bench`. A case is a scenario
 * file, or one variant of it. */
#pragma once

#include "cli/options/command_line.h"
#include "cli/platform/path.h"

#define DEFAULT_SCENARIO_DIRECTORY "scenarios"
#define DEFAULT_GOLDEN_DIRECTORY "golden"

typedef struct {
    /* Such as "caves/flooded" or "caves/flooded/seed=2". It is the first member, for string_compare_indirect. */
    const char *name;
    const char *path;
    const char *operand; /* The narrowest operand that gives the file this name. */
    const char *variant; /* The last component of `name` for a variant, and otherwise null. */
} scenario_search_match;

typedef VEC(scenario_search_match) scenario_match_list;

typedef struct {
    const char *golden_directory; /* The value of --golden, or its default. The search skips it. */
    scenario_match_list matches;  /* The cases that --variant selects, sorted by name, without duplicates. */
    /* The files of which `matches` has every case, sorted by name. An abstract file has none. */
    scenario_match_list complete_files;
    path_list directories;   /* The operands that are directories, if `matches` has every case in them. */
    path_list name_prefixes; /* For each of `directories`, the prefix of its names: "" or "caves/". */
    mem_arena arena;
} scenario_search;

/* Searches the operands of `args`, or DEFAULT_SCENARIO_DIRECTORY if there are none, and registers each match as an
 * input. Fails if an operand has no scenario. Free `search` whether this succeeds or not. */
bool scenario_search_run(scenario_search *search, const parsed_arguments *args, error_info *error);
/* Returns the element of `complete_files` called `name`, or null. */
const scenario_search_match *scenario_search_find_complete_file(const scenario_search *search, const char *name);
/* Removes the file of the case called `name` from `complete_files`. `is_variant` is true if that case is a variant. */
void scenario_search_mark_file_incomplete(scenario_search *search, const char *name, bool is_variant);
/* Empties the lists that show that a name has no case: `complete_files`, `directories` and `name_prefixes`. */
void scenario_search_clear_coverage(scenario_search *search);
void scenario_search_free(scenario_search *search);

/* Returns the name of the scenario of which `name` would be a variant, or an empty path if it cannot be one. */
file_path scenario_search_get_variant_parent(const char *name);
