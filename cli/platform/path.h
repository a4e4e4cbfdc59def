/* A fixed-size path value, its components, and read-only file system queries. */
#pragma once

#include "core/base/error.h"
#include "core/base/file_status.h"
#include "core/base/memory.h"
#include "core/base/string_util.h"

#include <limits.h>

typedef struct {
    char text[PATH_MAX + 1]; /* Exceeds the system limit by one, so that a truncated path never opens. */
} file_path;

PRINTF_LIKE(1) file_path path_format(const char *format, ...);
const char *path_get_basename(const char *path);
/* Returns the text before the basename: empty, or ending with a slash. */
file_path path_get_directory(const char *path);
file_path path_join(const char *directory, const char *name);
/* Returns the basename without its extension. */
file_path path_get_stem(const char *path);
bool path_exists(const char *path);
bool path_is_directory(const char *path);
/* Returns the absolute path, without symbolic links, that `path` names once its missing directories are created. */
file_path path_canonicalize(const char *path);
/* Returns true if `path` is `ancestor` or is below it, after canonicalization. Neither need exist. */
bool path_is_within(const char *path, const char *ancestor);

typedef VEC(const char *) path_list;
/* Appends the files below `directory` as relative paths, and sorts `files`. It skips hidden entries and symbolic links
 * to directories. */
bool path_list_files_recursive(const char *directory, mem_arena *arena, path_list *files, error_info *error);
