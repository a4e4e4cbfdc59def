/* Atomic file replacement by rename. Every destination is subject to output_guard_check_path. */
#pragma once

#include "cli/platform/path.h"
#include "core/base/image_buffer.h"

#include <cjson/cJSON.h>
#include <stdio.h>

/* Removes the temporary files that killed processes left in `directory`. */
void atomic_file_remove_stale_temps(const char *directory, error_info *error);

/* `stream` writes to `temp_path`, a hidden file in the directory of `path`. */
typedef struct {
    FILE *stream;
    file_path path, temp_path;
} atomic_file;

/* Creates the directory of `path` if necessary, removes its stale temporary files, and defers signals. */
[[nodiscard]] bool atomic_file_open(atomic_file *file, const char *path, error_info *error);
/* Fails if a write to `file->stream` failed. Call it directly after the write, while errno has the cause. */
bool atomic_file_check_stream(const atomic_file *file, error_info *error);
/* Renames the temporary file to `file->path`, or removes it if `error` is set. */
bool atomic_file_close(atomic_file *file, error_info *error);

bool atomic_file_write_bytes(const char *path, const void *bytes, size_t size, error_info *error);
bool atomic_file_write_png(const char *path, const image_buffer *image, error_info *error);
bool atomic_file_write_json(const char *path, const cJSON *json, error_info *error);
