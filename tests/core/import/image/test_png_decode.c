/* Tests the fast decoder on images that libspng encodes with each PNG filter. */
#include "core/import/image/png_decode.h"
#include "core/import/image/png_decode_fast.h"
#include "render/image/png_encode.h"
#include "tests/support/testing.h"

#include <spng.h>

static image_buffer make_random_image(rng_state *rng, int width, int height, int channels) {
    const image_buffer image = image_create(width, height, channels);
    const int step = rng_next_below(rng, 2) ? 1 : 85; /* Few levels give ties in Paeth's predictor. */
    for (int i = 0; i < width * height * channels; i++)
        image.pixels[i] = (uint8_t)(rng_next_below(rng, 255 / step + 1) * step);
    return image;
}

static png_buffer encode_with_spng(const image_buffer *image, int filters, struct spng_trns *transparent) {
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(encoder, SPNG_FILTER_CHOICE, filters);
    spng_set_ihdr(encoder, &(struct spng_ihdr){.width = (uint32_t)image->width,
                                               .height = (uint32_t)image->height,
                                               .bit_depth = 8,
                                               .color_type = image->channels == 3 ? 2 : 6});
    if (transparent) spng_set_trns(encoder, transparent);
    int status =
        spng_encode_image(encoder, image->pixels, (size_t)(image_get_pixel(image, 0, image->height) - image->pixels),
                          SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert_int_equal(status, 0);
    png_buffer png = {};
    png.bytes = spng_get_png_buffer(encoder, &png.size, &status);
    spng_ctx_free(encoder);
    return png;
}

static void assert_decodes_fast(const image_buffer *image, png_buffer png) {
    image_buffer decoded;
    assert_true(png_decode_fast(png.bytes, png.size, &decoded));
    assert_true(decoded.width == image->width && decoded.height == image->height);
    for (int i = 0; i < 4 * image->width * image->height; i++)
        assert_int_equal(decoded.pixels[i],
                         i % 4 < image->channels ? image->pixels[i / 4 * image->channels + i % 4] : 255);
    image_free(&decoded);
    free(png.bytes);
}

TEST(every_filter_decodes_to_the_pixels_that_were_encoded) {
    const int filters[] = {SPNG_FILTER_CHOICE_NONE, SPNG_FILTER_CHOICE_SUB,   SPNG_FILTER_CHOICE_UP,
                           SPNG_FILTER_CHOICE_AVG,  SPNG_FILTER_CHOICE_PAETH, SPNG_FILTER_CHOICE_ALL};
    const image_size sizes[] = {{1, 1}, {37, 21}, {401, 250}}; /* The last has many chunks, and two bands. */
    rng_state rng = {3, 0};
    for (int i = 0; i < 2 * COUNT_OF(sizes); i++) {
        image_buffer image = make_random_image(&rng, sizes[i / 2].width, sizes[i / 2].height, 3 + i % 2);
        for (int filter_index = 0; filter_index < COUNT_OF(filters); filter_index++)
            assert_decodes_fast(&image, encode_with_spng(&image, filters[filter_index], nullptr));
        assert_decodes_fast(&image, png_encode(&image));
        image_free(&image);
    }
}

TEST(narrow_images_with_repeated_rows_decode) {
    constexpr int HEIGHT = 27;
    const int filters[] = {SPNG_FILTER_CHOICE_UP, SPNG_FILTER_CHOICE_PAETH,
                           SPNG_FILTER_CHOICE_ALL & ~SPNG_FILTER_CHOICE_AVG};
    rng_state rng = {.seed = 5};
    for (int i = 0; i < 40; i++) {
        image_buffer image = make_random_image(&rng, 1 + i / 2, HEIGHT, 3 + i % 2);
        const size_t row_size = (size_t)image.width * (size_t)image.channels;
        memset(image.pixels, 0, row_size);
        for (int y = 5; y < HEIGHT; y += 5)
            memcpy(image_get_pixel(&image, 0, y), image_get_pixel(&image, 0, y - 1), row_size);
        for (int filter_index = 0; filter_index < COUNT_OF(filters); filter_index++)
            assert_decodes_fast(&image, encode_with_spng(&image, filters[filter_index], nullptr));
        assert_decodes_fast(&image, png_encode(&image));
        image_free(&image);
    }
}

TEST(a_transparent_color_is_applied) {
    const image_buffer image = {2, 1, 3, (uint8_t[]){1, 2, 3, 1, 2, 4}};
    const png_buffer png =
        encode_with_spng(&image, SPNG_FILTER_CHOICE_ALL, &(struct spng_trns){.red = 1, .green = 2, .blue = 3});
    image_buffer decoded;
    assert_null(png_decode(png.bytes, png.size, &decoded));
    assert_memory_equal(decoded.pixels, ((uint8_t[]){1, 2, 3, 0, 1, 2, 4, 255}), 8);
    image_free(&decoded);
    free(png.bytes);
}

TEST(corruption_or_truncation_before_the_last_chunk_is_rejected) {
    image_buffer image = make_random_image(&(rng_state){4, 0}, 9, 7, 3), decoded;
    const png_buffer png = png_encode(&image);
    for (size_t offset = 0; offset < png.size - 12; offset++) {
        assert_false(png_decode_fast(png.bytes, offset, &decoded));
        png.bytes[offset] ^= 0x10;
        assert_non_null(png_decode(png.bytes, png.size, &decoded));
        png.bytes[offset] ^= 0x10;
    }
    image_free(&image);
    free(png.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_decodes_to_the_pixels_that_were_encoded),
        cmocka_unit_test(narrow_images_with_repeated_rows_decode),
        cmocka_unit_test(a_transparent_color_is_applied),
        cmocka_unit_test(corruption_or_truncation_before_the_last_chunk_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
