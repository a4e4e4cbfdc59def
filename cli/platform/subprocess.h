/* Child processes that never outlive fogsim, however it ends. */
#pragma once

#include <signal.h>
#include <sys/types.h>

/* As fork. The child gets `parent_death_signal` if this process exits first. */
pid_t subprocess_fork(int parent_death_signal);
/* Waits for `pid`. Returns null if it exited with status 0, and otherwise a description of the failure. */
const char *subprocess_wait(pid_t pid);
/* The result of subprocess_wait for a child whose allocation failed. */
#define SUBPROCESS_OUT_OF_MEMORY "out of memory"
