/* Reading a file into memory. */
#pragma once

#include "core/base/error.h"

#include <stddef.h>

constexpr int FILE_MAX_MIB = 128;

typedef struct {
    char *bytes; /* Null-terminated. The caller frees it with mem_free. */
    size_t size;
} file_contents;

/* Receives the path of a file that a loader is about to open. */
typedef void (*file_observer)(const char *path);

/* Reads a file or a pipe of at most FILE_MAX_MIB to its end. */
[[nodiscard]] bool file_read(const char *path, file_contents *out, error_info *error);
