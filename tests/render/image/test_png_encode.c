/* Round trips of seeded images through png_encode() and an independent decoder, libspng. */
#include "core/base/memory.h"
#include "render/image/huffman_code.h"
#include "render/image/png_encode.h"
#include "tests/support/testing.h"

#include <spng.h>

typedef enum {
    PATTERN_BLACK,
    PATTERN_NOISE,
    PATTERN_FEW_LEVELS, /* Causes ties in the Paeth predictor. */
    PATTERN_GRADIENT,
    PATTERN_TILES,
    PATTERN_SPARSE,
    PATTERN_NOISE_STRIPES, /* Alternates between stored and dynamic blocks. */
    PATTERN_COUNT,
} image_pattern;

static constexpr int MAX_DIMENSION = 8192;

static uint8_t generate_sample(image_pattern pattern, rng_state *rng, int x, int y, int channel) {
    switch (pattern) {
    case PATTERN_NOISE: return (uint8_t)rng_next_below(rng, 256);
    case PATTERN_FEW_LEVELS: return (uint8_t)(85 * rng_next_below(rng, 4));
    case PATTERN_GRADIENT: return (uint8_t)(x / 3 + y * channel / 2 + rng_next_below(rng, 3));
    case PATTERN_TILES: return (uint8_t)hash_add((uint64_t)x / 97 * 4 + (uint64_t)channel, (uint64_t)(y / 41));
    case PATTERN_SPARSE: return (uint8_t)(rng_next_below(rng, 150) == 0 ? rng_next_below(rng, 256) : 0);
    case PATTERN_NOISE_STRIPES: return (uint8_t)(y / 32 % 3 == 1 ? rng_next_below(rng, 256) : x + y);
    default: return 0;
    }
}

static image_buffer generate_image(image_pattern pattern, int width, int height, int channel_count) {
    const image_buffer image = image_create(width, height, channel_count);
    rng_state rng = {.seed = hash_add((uint64_t)width, (uint64_t)height)};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < channel_count; channel++)
                image_get_pixel(&image, x, y)[channel] = generate_sample(pattern, &rng, x, y, channel);
    return image;
}

static size_t get_pixel_data_size(const image_buffer *image) {
    return (size_t)image->width * (size_t)image->height * (size_t)image->channels;
}

/* Also asserts that the file is not much larger than the pixel data. Returns the file size. */
static size_t assert_round_trip(const image_buffer *image) {
    const png_buffer png = png_encode(image);
    spng_ctx *decoder = spng_ctx_new(0);
    assert_int_equal(spng_set_png_buffer(decoder, png.bytes, png.size), 0);
    struct spng_ihdr header;
    assert_int_equal(spng_get_ihdr(decoder, &header), 0);
    assert_int_equal(header.width, image->width);
    assert_int_equal(header.height, image->height);
    assert_int_equal(header.color_type,
                     image->channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA);
    const size_t size = get_pixel_data_size(image);
    uint8_t *decoded = MEM_NEW(uint8_t, size);
    assert_int_equal(spng_decode_image(decoder, decoded, size, SPNG_FMT_PNG, 0), 0);
    assert_int_equal(spng_decode_chunks(decoder), 0);
    if (memcmp(decoded, image->pixels, size) != 0)
        fail_msg("decoded pixels differ: %dx%d, %d channels", image->width, image->height, image->channels);
    assert_true(png.size <= size + (size_t)image->height + size / 1000 + 80);
    free(decoded);
    spng_ctx_free(decoder);
    free(png.bytes);
    return png.size;
}

static size_t assert_pattern_round_trip(image_pattern pattern, int width, int height, int channel_count) {
    image_buffer image = generate_image(pattern, width, height, channel_count);
    const size_t file_size = assert_round_trip(&image);
    image_free(&image);
    return file_size;
}

static void assert_all_patterns_round_trip(int width, int height) {
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++)
        for (int channel_count = 3; channel_count <= 4; channel_count++)
            assert_pattern_round_trip((image_pattern)pattern, width, height, channel_count);
}

TEST(small_sizes_round_trip) {
    const int heights[] = {1, 2, 3, 40};
    for (int width = 1; width <= 24; width++)
        for (int i = 0; i < COUNT_OF(heights); i++) assert_all_patterns_round_trip(width, heights[i]);
}

TEST(random_sizes_round_trip) {
    rng_state rng = {.seed = 1};
    for (int i = 0; i < 12; i++) {
        const int width = 1 + rng_next_below(&rng, 700);
        const int height = 1 + rng_next_below(&rng, 300);
        assert_all_patterns_round_trip(width, height);
    }
}

TEST(extreme_aspect_ratios_round_trip) {
    assert_all_patterns_round_trip(MAX_DIMENSION, 1);
    assert_all_patterns_round_trip(1, MAX_DIMENSION);
    assert_all_patterns_round_trip(MAX_DIMENSION, 9);
    assert_all_patterns_round_trip(7, MAX_DIMENSION);
    assert_all_patterns_round_trip(3 * MAX_DIMENSION, 2); /* A row exceeds one stored block. */
}

TEST(maximum_size_round_trips) {
    image_buffer image = image_create(MAX_DIMENSION, MAX_DIMENSION, 4);
    for (int y = 0; y < MAX_DIMENSION; y += 2) memset(image_get_pixel(&image, y, y), y + 1, 4);
    assert_round_trip(&image);
    image_free(&image);
}

TEST(every_run_length_round_trips) {
    constexpr int WIDTH = 400;
    for (int length = 1; length < 800; length++) {
        image_buffer image = image_create(WIDTH, 1, 3);
        image.pixels[length] = 1;
        assert_round_trip(&image);
        image_free(&image);
    }
}

TEST(symbols_missing_from_the_sample_round_trip) {
    image_buffer noise = generate_image(PATTERN_NOISE, 1280, 1, 3);
    for (int y = 0; y < 720; y += 103) {
        image_buffer image = image_create(1280, 720, 3);
        memcpy(image_get_pixel(&image, 0, y), noise.pixels, get_pixel_data_size(&noise));
        assert_round_trip(&image);
        image_free(&image);
    }
    image_free(&noise);
}

TEST(compressible_images_have_small_files) {
    assert_true(assert_pattern_round_trip(PATTERN_BLACK, 1280, 720, 3) < 9000);
    assert_true(assert_pattern_round_trip(PATTERN_TILES, 1280, 720, 3) < 14000);
    assert_true(assert_pattern_round_trip(PATTERN_GRADIENT, 1280, 720, 3) < 1280 * 720 * 3 / 3);
}

static uint64_t hash_encoded_image(uint64_t hash, const image_buffer *image) {
    const png_buffer png = png_encode(image);
    const uint64_t result = hash_add_bytes(hash, png.bytes, png.size);
    free(png.bytes);
    return result;
}

TEST(output_is_independent_of_alignment_and_earlier_calls) {
    image_buffer image = generate_image(PATTERN_SPARSE, 211, 90, 3);
    const uint64_t expected = hash_encoded_image(0, &image);
    const size_t size = get_pixel_data_size(&image);
    for (int offset = 1; offset <= 32; offset++) {
        assert_pattern_round_trip((image_pattern)(offset % PATTERN_COUNT), 10 * offset, 50, 4);
        uint8_t *buffer = MEM_NEW(uint8_t, size + (size_t)offset);
        image_buffer copy = image;
        copy.pixels = memcpy(buffer + offset, image.pixels, size);
        assert_int_equal(hash_encoded_image(0, &copy), expected);
        free(buffer);
    }
    image_free(&image);
}

/* The hash must be the same for every CPU, compiler and optimization level. */
TEST(output_matches_the_pinned_hash) {
    uint64_t hash = 0;
    for (int i = 0; i < 2 * PATTERN_COUNT; i++) {
        image_buffer image = generate_image((image_pattern)(i / 2), 333, 200, 3 + i % 2);
        hash = hash_encoded_image(hash, &image);
        image_free(&image);
    }
    assert_int_equal(hash, UINT64_C(0x3217c6e0ce085c31));
}

TEST(huffman_code_is_complete_and_length_limited) {
    constexpr int MAX_LENGTH = 15;
    uint32_t frequencies[HUFFMAN_MAX_SYMBOL_COUNT] = {1, 1};
    for (int i = 2; i < 40; i++) frequencies[i] = frequencies[i - 1] + frequencies[i - 2]; /* Maximizes the depth. */
    const huffman_code code = huffman_build_code(frequencies, HUFFMAN_MAX_SYMBOL_COUNT, MAX_LENGTH);
    int kraft_sum = 0;
    for (int symbol = 0; symbol < HUFFMAN_MAX_SYMBOL_COUNT; symbol++) {
        assert_in_range(code.lengths[symbol], 1, MAX_LENGTH);
        kraft_sum += 1 << (MAX_LENGTH - code.lengths[symbol]);
    }
    assert_int_equal(kraft_sum, 1 << MAX_LENGTH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_sizes_round_trip),
        cmocka_unit_test(random_sizes_round_trip),
        cmocka_unit_test(extreme_aspect_ratios_round_trip),
        cmocka_unit_test(maximum_size_round_trips),
        cmocka_unit_test(every_run_length_round_trips),
        cmocka_unit_test(symbols_missing_from_the_sample_round_trip),
        cmocka_unit_test(compressible_images_have_small_files),
        cmocka_unit_test(output_is_independent_of_alignment_and_earlier_calls),
        cmocka_unit_test(output_matches_the_pinned_hash),
        cmocka_unit_test(huffman_code_is_complete_and_length_limited),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
