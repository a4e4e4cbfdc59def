/* PNG chunk layout by stb_image_write, with png_compress.c as its zlib hook and ISA-L's CRC-32.
 *
 * stb has no hook for its filter loop, which copies every row twice and touches a buffer as large as the image. It is
 * therefore given only the first row: the zlib hook compresses the complete image, and the CRC hook sets the height. */
#include "render/image/png_encode.h"

#include "core/base/memory.h"
#include "render/image/png_compress.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <string.h>

static constexpr int FILTER_NONE = 0;
static constexpr size_t CHUNK_TYPE_SIZE = 4;
static constexpr size_t IHDR_HEIGHT_OFFSET = 8; /* From the chunk type. */

/* The argument of the current png_encode() call. stb's hooks have no context parameter. */
static thread_local const image_buffer *current_image;

static uint8_t *compress_current_image(int *compressed_size) {
    size_t size;
    uint8_t *stream = png_compress_image(current_image, &size);
    *compressed_size = (int)size;
    return stream;
}

/* Sets the height if `chunk` is IHDR, and returns the CRC. `chunk` starts at the chunk type. */
static uint32_t finalize_chunk(uint8_t *chunk, int size) {
    if (memcmp(chunk, "IHDR", CHUNK_TYPE_SIZE) == 0) {
        const uint32_t big_endian_height = htobe32((uint32_t)current_image->height);
        memcpy(chunk + IHDR_HEIGHT_OFFSET, &big_endian_height, sizeof big_endian_height);
    }
    return crc32_gzip_refl(0, chunk, (uint64_t)size);
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ZLIB_COMPRESS(rows, size, compressed_size, quality) \
    ((void)(rows), (void)(size), (void)(quality), compress_current_image(compressed_size))
#define STBIW_CRC32 finalize_chunk
#include <stb/stb_image_write.h>

png_buffer png_encode(const image_buffer *image) {
    current_image = image;
    stbi_write_force_png_filter = FILTER_NONE;
    int size = 0;
    uint8_t *bytes = stbi_write_png_to_mem(image->pixels, 0, image->width, 1, image->channels, &size);
    current_image = nullptr;
    if (!bytes) mem_fail();
    return (png_buffer){bytes, (size_t)size};
}
