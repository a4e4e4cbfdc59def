/* Removes the orphaned files of one golden directory. */
#pragma once

#include "cli/golden/orphans.h"

/* Removes the ORPHAN_PRUNABLE files among `orphans`, which share a directory, and prints each. It then updates the
 * manifest, or removes the directory if that is empty. Returns the number of files removed. */
int prune_directory(const scenario_suite *suite, const orphan_file *orphans, int orphan_count, error_info *error);
