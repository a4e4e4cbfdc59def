/* Goldens and manifests that no scenario asks for. Those of another suite are not orphans of this one. */
#pragma once

#include "cli/golden/ownership.h"

typedef enum {
    ORPHAN_PRUNABLE,      /* fogsim wrote it, or it is an exact copy of such a file, and it belongs to this suite. */
    ORPHAN_UNLISTED,      /* No manifest lists it. */
    ORPHAN_OWNER_UNKNOWN, /* Its manifest does not show which suite it belongs to. */
} orphan_status;

typedef struct {
    const char *path;
    const char *owner; /* The name of the scenario whose directory it is in, which may not exist. */
    int frame;         /* 0 for a manifest. */
    orphan_status status;
} orphan_file;

typedef VEC(orphan_file) orphan_list;

/* `owners` has an element for each entry of `suite`. The result is sorted by owner and then by path, so a manifest
 * follows its images. Its strings belong to the suite. */
bool orphans_find(scenario_suite *suite, const golden_owner *owners, orphan_list *orphans, error_info *error);
/* Returns how many orphans, from index `first` on, have the owner of that one. */
int orphans_count_siblings(const orphan_list *orphans, int first_index);
/* Returns why an orphan with `status`, which is not ORPHAN_PRUNABLE, is never pruned. */
const char *orphans_describe_status(orphan_status status);
