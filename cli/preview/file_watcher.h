/* Detects changes to a set of paths by polling. Unlike inotify, that follows a path through renames, symbolic links,
 * directories that do not exist yet and network file systems. */
#pragma once

#include "core/base/memory.h"

#include <stdint.h>

/* Identifies one version of a file's contents. */
typedef uint64_t file_stamp;

typedef struct {
    char *path;
    file_stamp stamp;
} watched_file;

/* A zeroed watcher is empty. */
typedef struct {
    VEC(watched_file) files;
    bool has_unreported_change;
} file_watcher;

/* Returns 0 if `path` does not exist. Call it before the file is read, so that no later write is missed. */
file_stamp file_watcher_read_stamp(const char *path);

/* Does nothing if `path` is already watched. */
void file_watcher_add_file(file_watcher *watcher, const char *path, file_stamp stamp);
/* Returns true if a file had changed by the previous call and none has since, which debounces a save in several
 * writes. `watcher` is then empty. */
bool file_watcher_poll_changes(file_watcher *watcher);
void file_watcher_clear(file_watcher *watcher);
