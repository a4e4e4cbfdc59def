/* The libspng path of the PNG decoder. */
#include "core/import/image/png_decode.h"

#include "core/import/image/png_decode_fast.h"

#include <spng.h>

const char *png_decode(const void *bytes, size_t size, image_buffer *out) {
    if (png_decode_fast(bytes, size, out)) return nullptr;
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_image_limits(decoder, PNG_MAX_DIMENSION, PNG_MAX_DIMENSION);
    struct spng_ihdr header;
    int status = spng_set_png_buffer(decoder, bytes, size);
    if (!status) status = spng_get_ihdr(decoder, &header);
    *out = status ? (image_buffer){} : image_create((int)header.width, (int)header.height, 4);
    if (!status)
        status = spng_decode_image(decoder, out->pixels, 4 * (size_t)header.width * header.height, SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS);
    if (!status) status = spng_decode_chunks(decoder); /* Only this call verifies the CRC of the last IDAT chunk. */
    spng_ctx_free(decoder);
    if (status) image_free(out);
    return status ? spng_strerror(status) : nullptr;
}
