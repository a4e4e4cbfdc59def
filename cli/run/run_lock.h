/* The lock file in a run's output directory. It carries two byte-range locks: a mutex, held while a process starts or
 * ends its run, and a usage lock, held for the entire run. The kernel releases both when the process dies, so a file
 * that is left behind blocks nothing. The contents of the file are the journal of run_journal.h. */
#pragma once

#include "cli/platform/path.h"

typedef struct {
    file_path path;
    int descriptor;
} run_lock;

file_path run_lock_get_path(const char *directory);

/* Opens or creates the lock file of `directory`, which must exist, and waits for the mutex. */
[[nodiscard]] bool run_lock_open(run_lock *lock, const char *directory, error_info *error);
void run_lock_acquire_mutex(const run_lock *lock);
void run_lock_release_mutex(const run_lock *lock);

/* Takes the usage lock, or changes its mode, without waiting. Returns false if another process's lock conflicts. */
bool run_lock_try_exclusive(const run_lock *lock);
bool run_lock_try_shared(const run_lock *lock);

/* Releases both locks; the caller holds the mutex. The last user removes the file, unless it contains a journal. */
void run_lock_close(const run_lock *lock);
