/* The frame files that belong to the run in progress, stored in its lock file as the bytes of a frame_set. An entry is
 * written before its frame gets its name, so the journal of a killed run lists every frame that the run wrote. */
#pragma once

#include "cli/run/frame_set.h"
#include "cli/run/run_lock.h"

/* Reads the journal into `entries`, which must be empty. */
bool run_journal_read(const run_lock *lock, frame_set *entries, error_info *error);
/* Replaces the journal with `entries`. The caller holds the exclusive usage lock. */
bool run_journal_reset(const run_lock *lock, const frame_set *entries, error_info *error);

/* These two open the file themselves, so that a worker process can call them. */
bool run_journal_contains_frame(const char *directory, int frame, render_layer layer);
bool run_journal_add_frame(const char *directory, int frame, render_layer layer, error_info *error);
