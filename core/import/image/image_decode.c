/* Format detection and size checks, with JPEG decoding by stb_image. */
#include "core/import/image/image_decode.h"

#include "core/base/memory.h"
#include "core/import/image/png_decode.h"
#include "core/import/image/png_decode_fast.h"

#include <string.h>

#ifndef __clang_analyzer__ /* The analyzer would otherwise report findings inside stb_image. */
#define STB_IMAGE_STATIC   /* A program that links the library may have its own stb_image. */
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_MALLOC(size) mem_realloc(nullptr, size, 1)
#define STBI_REALLOC(block, size) mem_realloc(block, size, 1)
#define STBI_FREE(block) mem_free(block)
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
/* stb_image declares the functions of disabled formats too. GCC reports those at the end of the file. */
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

#define JPEG_SIGNATURE "\xff\xd8\xff"

static bool has_signature(const void *bytes, size_t size, const char *signature) {
    return size >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0;
}

static bool check_size(const char *name, long width, long height, long decoded_pixel_count, error_info *error) {
    constexpr int MAX_FULL_SIZE_IMAGES = 4;
    if (width > PNG_MAX_DIMENSION || height > PNG_MAX_DIMENSION)
        return error_set(error, ERROR_INPUT, "%s: a texture of %ld x %ld is over the limit of %d x %d", name, width,
                         height, PNG_MAX_DIMENSION, PNG_MAX_DIMENSION);
    const long total = decoded_pixel_count + width * height;
    if (total <= (long)MAX_FULL_SIZE_IMAGES * PNG_MAX_DIMENSION * PNG_MAX_DIMENSION) return true;
    return error_set(error, ERROR_INPUT, "%s: the total texture pixel count %ld is over the limit of %d times %d x %d",
                     name, total, MAX_FULL_SIZE_IMAGES, PNG_MAX_DIMENSION, PNG_MAX_DIMENSION);
}

static bool decode_png(const char *name, const uint8_t *bytes, size_t size, long decoded_pixel_count, image_buffer *out,
                       error_info *error) {
    constexpr int WIDTH_OFFSET = 16;
    constexpr int HEIGHT_OFFSET = 20;
    constexpr int HEADER_SIZE = 24;
    if (size >= HEADER_SIZE && !check_size(name, png_read_be32(bytes + WIDTH_OFFSET),
                                           png_read_be32(bytes + HEIGHT_OFFSET), decoded_pixel_count, error))
        return false;
    const char *message = png_decode(bytes, size, out);
    return !message || error_set(error, ERROR_INPUT, "%s: cannot decode this PNG: %s", name, message);
}

static bool decode_jpeg(const char *name, const uint8_t *bytes, int size, long decoded_pixel_count, image_buffer *out,
                        error_info *error) {
    *out = (image_buffer){.channels = 4};
    if (stbi_info_from_memory(bytes, size, &out->width, &out->height, nullptr) &&
        !check_size(name, out->width, out->height, decoded_pixel_count, error))
        return false;
    out->pixels = stbi_load_from_memory(bytes, size, &out->width, &out->height, nullptr, out->channels);
    return out->pixels || error_set(error, ERROR_INPUT, "%s: cannot decode this JPEG: %s", name, stbi_failure_reason());
}

bool image_decode(const char *name, const void *bytes, size_t size, long decoded_pixel_count, image_buffer *out,
                  error_info *error) {
    if (has_signature(bytes, size, PNG_SIGNATURE))
        return decode_png(name, bytes, size, decoded_pixel_count, out, error);
    if (has_signature(bytes, size, JPEG_SIGNATURE))
        return decode_jpeg(name, bytes, (int)size, decoded_pixel_count, out, error);
    return error_set(error, ERROR_INPUT, "%s: the image is neither a PNG nor a JPEG; convert it to either format",
                     name);
}
