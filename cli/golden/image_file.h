/* A decoded PNG file, or the reason why it could not be decoded. */
#pragma once

#include "cli/report/check_result.h"

typedef struct {
    file_contents contents;
    image_buffer pixels; /* RGBA; empty after a failure. */
    failure_reason reason;
    string_buffer error_message; /* It includes the path. */
} image_file;

image_file image_file_read(const char *path);
/* Returns true if `file` was decoded, and has exactly the size and the pixels of the RGBA `image`. */
bool image_file_has_pixels(const image_file *file, const image_buffer *image);
void image_file_free(image_file *file);
