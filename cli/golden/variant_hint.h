/* The `fogsim run` command that draws a failed variant. */
#pragma once

#include "cli/golden/test_run.h"

/* Adds that command to the note of each variant that has a failure and no error. */
void variant_hint_add_notes(test_run *run);
