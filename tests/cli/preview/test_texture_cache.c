/* The caches that let a reload reuse textures and their mipmaps. */
#include "cli/preview/texture_cache.h"
#include "core/import/image/png_decode.h"
#include "render/image/mipmap.h"
#include "render/image/png_encode.h"
#include "tests/support/testing.h"

/* Encodes one pixel of `value`, and checks that it is decoded whatever the cache contains. */
static bool decode_pixel(uint8_t value, long decoded_pixel_count) {
    uint8_t pixel[] = {value, value, value};
    const png_buffer png = png_encode(&(image_buffer){1, 1, 3, pixel});
    image_buffer image = {};
    const bool is_decoded =
        texture_cache_decode_image("a.png", png.bytes, png.size, decoded_pixel_count, &image, &(error_info){});
    if (is_decoded) assert_memory_equal(image.pixels, ((uint8_t[]){value, value, value, UINT8_MAX}), 4);
    image_free(&image);
    mem_free(png.bytes);
    return is_decoded;
}

TEST(a_cached_texture_has_the_pixels_and_the_limit_of_a_decoded_one) {
    constexpr long PIXEL_LIMIT = 4L * PNG_MAX_DIMENSION * PNG_MAX_DIMENSION;
    for (uint8_t value = 0; value < 4; value++) {
        for (uint8_t offset = 0; offset < 3; offset++) assert_true(decode_pixel(value + offset, 0));
        assert_true(decode_pixel(value, PIXEL_LIMIT - 1));
        assert_false(decode_pixel(value, PIXEL_LIMIT));
        texture_cache_evict_unused_entries();
    }
}

TEST(a_mipmap_is_reused_only_for_equal_pixels_size_and_encoding) {
    uint8_t pixels[] = {0, 0, 0, 255, 200, 200, 200, 255};
    const image_buffer row = {2, 1, 4, pixels}, row_copy = row, column = {1, 2, 4, pixels};
    mipmap_cache cache = {};
    mipmap_get_level(mipmap_cache_get(&cache, &row, TEXELS_LINEAR), 1).pixels[0] = 7; /* It marks this mipmap. */
    mipmap_cache_invalidate(&cache);
    assert_int_equal(mipmap_get_level(mipmap_cache_get(&cache, &row_copy, TEXELS_LINEAR), 1).pixels[0], 7);
    mipmap_cache_invalidate(&cache);
    pixels[4] = 100;
    assert_int_equal(mipmap_get_level(mipmap_cache_get(&cache, &row_copy, TEXELS_LINEAR), 1).pixels[0], 50);
    mipmap_cache_invalidate(&cache);
    assert_int_equal(mipmap_cache_get(&cache, &column, TEXELS_LINEAR)->levels[0].height, 2);
    mipmap_cache_invalidate(&cache);
    assert_int_equal(mipmap_cache_get(&cache, &column, TEXELS_SRGB)->encoding, TEXELS_SRGB);
    mipmap_cache_free(&cache);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cached_texture_has_the_pixels_and_the_limit_of_a_decoded_one),
        cmocka_unit_test(a_mipmap_is_reused_only_for_equal_pixels_size_and_encoding),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
