/* Reads a PNG file, and classifies the ways in which it can be invalid. */
#include "cli/golden/image_file.h"

#include "cli/output/file_format.h"
#include "cli/platform/path.h"
#include "core/base/string_util.h"
#include "core/import/image/png_decode.h"
#include "core/math/scalar.h"

#include <string.h>

/* Returns true if `file` starts with the PNG signature, or a prefix of it, and has no IEND chunk. */
static bool is_truncated(file_contents file) {
    static const char last_chunk[] = "IEND\xae\x42\x60\x82";
    const size_t size = sizeof last_chunk - 1;
    if (memcmp(file.bytes, PNG_SIGNATURE, MIN(file.size, PNG_SIGNATURE_SIZE)) != 0) return false;
    if (file.size >= size && memcmp(file.bytes + file.size - size, last_chunk, size) == 0) return false;
    return !memmem(file.bytes, file.size, last_chunk, size);
}

static failure_reason load_image(image_file *image, const char *path) {
    error_info error = {};
    if (!path_exists(path)) {
        image->error_message = string_buffer_format("%s is missing", path);
        return FAILURE_MISSING;
    }
    if (!file_read(path, &image->contents, &error)) {
        image->error_message = string_buffer_format("%s", error.message);
        return FAILURE_UNREADABLE;
    }
    if (string_starts_with(image->contents.bytes, LFS_POINTER_PREFIX)) {
        image->error_message = string_buffer_format("%s is a Git LFS pointer, not the image; run `git lfs pull`", path);
        return FAILURE_LFS_POINTER;
    }
    if (is_truncated(image->contents)) {
        image->error_message =
            string_buffer_format("%s is truncated: it ends after %zu bytes", path, image->contents.size);
        return FAILURE_TRUNCATED;
    }
    const char *decode_error = png_decode(image->contents.bytes, image->contents.size, &image->pixels);
    if (!decode_error) return FAILURE_NONE;
    image->error_message = string_buffer_format("%s is not a valid PNG of at most %d pixels a side: %s", path,
                                                PNG_MAX_DIMENSION, decode_error);
    return FAILURE_UNREADABLE;
}

image_file image_file_read(const char *path) {
    image_file image = {};
    image.reason = load_image(&image, path);
    return image;
}

bool image_file_has_pixels(const image_file *file, const image_buffer *image) {
    return !file->reason && file->pixels.width == image->width && file->pixels.height == image->height &&
           memcmp(file->pixels.pixels, image->pixels, 4 * (size_t)image->width * (size_t)image->height) == 0;
}

void image_file_free(image_file *file) {
    free(file->contents.bytes);
    image_free(&file->pixels);
}
