/* The overwrite rule. No command replaces or removes a file that it reads, or a non-empty text file that fogsim did
 * not write. atomic_file.h enforces the rule on every write and removal; commands also apply it before they start work.
 *
 * The registries of inputs and outputs belong to the process and outlive every scenario. They are not thread-safe. */
#pragma once

#include "cli/options/command_line.h"
#include "cli/platform/path.h"

/* The `flag` of an output that no flag names. */
constexpr flag_id OUTPUT_NO_FLAG = FLAG_COUNT;

/* Registers the file at `path` as an input, by device and inode. A path that does not exist is ignored.
 * scenario_input_load calls this for a scenario and for every file that the loader opens, even if the
 * load fails. */
void output_guard_add_input(const char *path);
/* Registers every file below `path` as an input, and forbids new files below it. `path` need not exist. */
void output_guard_add_input_tree(const char *path);
bool output_guard_is_input(const char *path);
/* Returns the paths of the input files, in order of registration. The list is valid until the next one is added. */
path_list output_guard_get_inputs(void);

/* Applies the rule to a file that is about to be written or removed. Unless `flag` is OUTPUT_NO_FLAG, it also fails
 * if `path` overlaps an output declared for another flag. The message names `flag`, `path` and the cause. */
bool output_guard_check_path(flag_id flag, const char *path, error_info *error);

/* Checks `path` as output_guard_check_path does, and reserves it for `flag`. A null `path` is an absent flag. */
bool output_guard_declare_file(flag_id flag, const char *path, error_info *error);
/* Reserves the directory `path` and everything below it for `flag`. Its files still need output_guard_check_path. */
bool output_guard_declare_tree(flag_id flag, const char *path, error_info *error);
/* Checks every declared file again, against the inputs that have been registered since. */
bool output_guard_check_declared(error_info *error);
