/* The path of a file that another file refers to. */
#pragma once

#include <limits.h>

typedef struct {
    char text[PATH_MAX + 1]; /* One byte above the system's limit, so that a truncated path never opens. */
} resolved_path;

/* Returns the path that `name` has in the file `referrer`. A backslash in `name` is a directory separator, as in files
 * that are saved on Windows, unless a file exists whose name contains it. */
resolved_path path_resolve_reference(const char *referrer, const char *name);
