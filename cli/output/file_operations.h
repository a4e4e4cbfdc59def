/* File operations other than atomic writes: directories, removal, comparison and standard output. */
#pragma once

#include "core/base/error.h"

#include <stddef.h>

/* Sets the error "PATH: cannot ACTION: ..." with the cause in errno and a remedy. Returns false. */
bool file_set_error(const char *action, const char *path, error_info *error);

/* Creates the directory `path` and any missing parents. */
bool file_create_directory(const char *path, error_info *error);
/* Returns true if `path` is readable and contains exactly the `size` bytes at `bytes`. */
bool file_has_contents(const char *path, const void *bytes, size_t size);
/* Removes `path` if output_guard_check_path allows it. A missing file is not an error. */
bool file_remove(const char *path, error_info *error);
/* As file_remove, without the guard. Only for fogsim's own temporary files. */
bool file_remove_unguarded(const char *path, error_info *error);

/* Flushes standard output. Fails if any earlier write to it failed. */
bool file_flush_stdout(error_info *error);
