/* Decides which scenario a directory of goldens belongs to. A name is no proof: two suites may share --golden. */
#pragma once

#include "cli/golden/manifest.h"
#include "cli/golden/suite.h"

typedef enum {
    OWNER_UNKNOWN,
    OWNER_THIS_SCENARIO,
    OWNER_OTHER_SCENARIO, /* Another file, which exists. */
} golden_owner;

/* Returns the `scenario_path` for the manifest of `entry`. It is empty for a scenario that was read from a pipe. */
file_path ownership_make_scenario_path(const scenario_suite *suite, const suite_entry *entry);

/* Returns the scenario file that `manifest`, the manifest of the goldens called `name`, names. If it names none,
 * returns the file that `name` has in the default layout, or else an empty path. The file may not exist. */
file_path ownership_get_owner_path(const scenario_suite *suite, const char *name, const golden_manifest *manifest);

/* `manifest` is the manifest of `entry`. */
golden_owner ownership_find_owner(const scenario_suite *suite, const suite_entry *entry,
                                  const golden_manifest *manifest);

/* Returns true if `manifest`, whose `name` no scenario of the suite has, names a file of the suite that no longer has
 * that case; or a scenario in a searched directory that has been removed or has its goldens under another name. */
bool ownership_is_orphaned(const scenario_suite *suite, const char *name, const golden_manifest *manifest);
