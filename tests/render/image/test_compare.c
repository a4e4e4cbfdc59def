/* Tests of the image comparison's statistics, limits and difference image. */
#include "render/image/compare.h"
#include "render/image/difference_image.h"
#include "tests/support/testing.h"

static constexpr int WIDTH = 640;
static constexpr int HEIGHT = 360;
static constexpr int GRAY = 100;

static image_buffer expected, actual;

static int setup_gray_images([[maybe_unused]] void **state) {
    expected = image_create(WIDTH, HEIGHT, 4);
    actual = image_create(WIDTH, HEIGHT, 4);
    memset(expected.pixels, GRAY, 4 * (size_t)WIDTH * HEIGHT);
    memset(actual.pixels, GRAY, 4 * (size_t)WIDTH * HEIGHT);
    return 0;
}

static int teardown_images([[maybe_unused]] void **state) {
    image_free(&expected);
    image_free(&actual);
    return 0;
}

static void shift_channel(cell_rect area, int channel, int levels) {
    for (int i = 0; i < rect_get_area(area); i++)
        image_get_pixel(&actual, rect_get_cell(area, i).x, rect_get_cell(area, i).z)[channel] =
            (uint8_t)(GRAY + levels);
}

static image_comparison compare_pair(void) {
    return compare_images(&expected, &actual, &COMPARE_DEFAULT_OPTIONS);
}

static bool pair_passes(void) {
    const image_comparison comparison = compare_pair();
    return compare_passes(&comparison, &COMPARE_DEFAULT_OPTIONS);
}

TEST(zero_mean_noise_of_three_levels_passes) {
    rng_state rng = {1, 0};
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++) actual.pixels[i] = (uint8_t)(GRAY - 3 + rng_next_below(&rng, 7));
    assert_int_equal(compare_pair().max_difference, 3);
    assert_true(pair_passes());
}

TEST(one_pixel_in_ten_thousand_may_be_an_outlier) {
    for (int i = 0; i < 23; i++) shift_channel((cell_rect){20 * i, 10 * i, 1, 1}, i % 4, i % 2 ? 4 : -100);
    assert_true(pair_passes());
    shift_channel((cell_rect){WIDTH - 1, HEIGHT - 1, 1, 1}, 3, 4);
    assert_int_equal(compare_pair().overall.outlier_count, 24);
    assert_false(pair_passes());
}

TEST(cluster_of_nine_outliers_fails_across_tile_boundaries) {
    shift_channel((cell_rect){30, 31, 4, 2}, 0, 150);
    assert_true(pair_passes());
    shift_channel((cell_rect){46, 32, 1, 1}, 0, 150);
    assert_true(pair_passes());
    shift_channel((cell_rect){45, 46, 1, 1}, 0, 150);
    assert_false(pair_passes());
}

TEST(a_tile_may_be_off_by_one_level_but_not_by_two) {
    shift_channel((cell_rect){64, 96, 64, 64}, 2, -1);
    assert_true(pair_passes());
    shift_channel((cell_rect){96, 128, 32, 32}, 2, -2);
    assert_false(pair_passes());
    assert_int_equal(compare_pair().tile_center.x, 112);
    assert_int_equal(compare_pair().tile_center.y, 144);
}

TEST(global_shift_of_one_level_fails) {
    shift_channel((cell_rect){0, 0, WIDTH, HEIGHT}, 3, -1);
    assert_near(compare_pair().overall.shift.rgba[3], -1, 0);
    assert_false(pair_passes());
}

static bool is_dimmed(const uint8_t *pixel) {
    return pixel[1] < GRAY;
}

TEST(region_shift_of_one_level_fails_above_the_minimum_area) {
    for (int side = 40; side <= 50; side += 10) { /* Under and over 1% of the image. */
        shift_channel((cell_rect){10, 10, side, side}, 1, -1);
        image_comparison comparison = compare_pair();
        assert_true(compare_passes(&comparison, &COMPARE_DEFAULT_OPTIONS));
        compare_add_region(&comparison, &expected, &actual, &COMPARE_DEFAULT_OPTIONS, "dimmed", &actual, is_dimmed);
        assert_int_equal(compare_passes(&comparison, &COMPARE_DEFAULT_OPTIONS), side == 40);
    }
}

static bool are_both_transparent(const image_buffer *reference, const image_buffer *candidate, grid_cell position) {
    return image_get_pixel(reference, position.x, position.z)[3] == 0 &&
           image_get_pixel(candidate, position.x, position.z)[3] == 0;
}

static bool is_outlier(const image_buffer *reference, const image_buffer *candidate, grid_cell position) {
    bool outlier = false;
    for (int channel = 0; channel < 4 && position.x < reference->width && position.z < reference->height; channel++)
        outlier |= abs(image_get_pixel(reference, position.x, position.z)[channel] -
                       image_get_pixel(candidate, position.x, position.z)[channel]) > 3;
    return outlier && !are_both_transparent(reference, candidate, position);
}

static void assert_matches_brute_force(const image_buffer *reference, const image_buffer *candidate) {
    int outlier_count = 0, max_window_outliers = 0, red_sum = 0;
    const cell_rect bounds = {0, 0, reference->width, reference->height};
    for (int i = 0; i < rect_get_area(bounds); i++) {
        const cell_rect window = {rect_get_cell(bounds, i).x, rect_get_cell(bounds, i).z, COMPARE_WINDOW_SIZE,
                                  COMPARE_WINDOW_SIZE};
        int count = 0;
        for (int j = 0; j < rect_get_area(window); j++)
            count += is_outlier(reference, candidate, rect_get_cell(window, j));
        max_window_outliers = MAX(max_window_outliers, count);
        outlier_count += is_outlier(reference, candidate, rect_get_cell(bounds, i));
        if (!are_both_transparent(reference, candidate, rect_get_cell(bounds, i)))
            red_sum += candidate->pixels[4 * i] - reference->pixels[4 * i];
    }
    const image_comparison comparison = compare_images(reference, candidate, &COMPARE_DEFAULT_OPTIONS);
    assert_int_equal(comparison.overall.outlier_count, outlier_count);
    assert_int_equal(comparison.max_window_outliers, max_window_outliers);
    assert_near(comparison.overall.shift.rgba[0], (double)red_sum / rect_get_area(bounds), 1e-12);
}

TEST(statistics_match_brute_force_at_any_size) {
    rng_state rng = {2, 0};
    for (int iteration = 0; iteration < 40; iteration++) {
        const int width = 1 + rng_next_below(&rng, 70), height = 1 + rng_next_below(&rng, 70);
        image_buffer reference = image_create(width, height, 4), candidate = image_create(width, height, 4);
        const double change_probability = pow(rng_next_unit(&rng), 5);
        for (int i = 0; i < 4 * width * height; i++) {
            reference.pixels[i] = (uint8_t)rng_next_below(&rng, 256);
            candidate.pixels[i] =
                rng_next_unit(&rng) < change_probability ? (uint8_t)rng_next_below(&rng, 256) : reference.pixels[i];
        }
        assert_matches_brute_force(&reference, &candidate);
        image_free(&reference);
        image_free(&candidate);
    }
}

TEST(difference_image_is_gray_for_equal_blue_for_inlier_and_red_for_outlier) {
    shift_channel((cell_rect){1, 0, 1, 1}, 0, 1);
    shift_channel((cell_rect){2, 0, 1, 1}, 3, 4);
    image_buffer difference = difference_image_draw(&expected, &actual, &COMPARE_DEFAULT_OPTIONS);
    const uint8_t *equal = image_get_pixel(&difference, 0, 0), *inlier = equal + 3, *outlier = equal + 6;
    assert_true(equal[0] == equal[2] && equal[0] < GRAY);
    assert_true(inlier[2] > inlier[0] + 100);
    assert_true(outlier[0] > outlier[2] + 100);
    image_free(&difference);
}

/* Gives the pixels of `area` alpha 0 and a different random color in each image. */
static void make_transparent(cell_rect area) {
    rng_state rng = {3, 0};
    for (int i = 0; i < rect_get_area(area); i++) {
        const grid_cell position = rect_get_cell(area, i);
        for (int channel = 0; channel < 4; channel++) {
            const int limit = channel == 3 ? 1 : 256;
            image_get_pixel(&expected, position.x, position.z)[channel] = (uint8_t)rng_next_below(&rng, limit);
            image_get_pixel(&actual, position.x, position.z)[channel] = (uint8_t)rng_next_below(&rng, limit);
        }
    }
}

static bool is_transparent(const uint8_t *pixel) {
    return pixel[3] == 0;
}

TEST(fully_transparent_pixels_are_equal_in_every_statistic) {
    make_transparent((cell_rect){5, 7, 101, 103});
    image_comparison result = compare_pair();
    compare_add_region(&result, &expected, &actual, &COMPARE_DEFAULT_OPTIONS, "transparent", &actual, is_transparent);
    assert_int_equal(result.changed_pixel_count, 0);
    assert_int_equal(result.max_difference, 0);
    assert_int_equal(result.overall.outlier_count, 0);
    assert_int_equal(result.max_window_outliers, 0);
    assert_near(mean_shift_get_magnitude(result.overall.shift), 0, 0);
    assert_near(mean_shift_get_magnitude(result.tile_shift), 0, 0);
    assert_int_equal(result.regions[0].pixel_count, 101 * 103);
    assert_int_equal(result.regions[0].outlier_count, 0);
    assert_near(mean_shift_get_magnitude(result.regions[0].shift), 0, 0);
}

TEST(a_visible_change_beside_transparent_pixels_is_measured_alone) {
    make_transparent((cell_rect){0, 0, 100, 1});
    shift_channel((cell_rect){100, 0, 1, 1}, 0, 9);
    shift_channel((cell_rect){101, 0, 1, 1}, 3, -GRAY); /* Transparent in only one image. */
    const image_comparison result = compare_pair();
    assert_int_equal(result.changed_pixel_count, 2);
    assert_int_equal(result.max_difference, GRAY);
    assert_near(result.overall.shift.rgba[0], 9.0 / (WIDTH * HEIGHT), 1e-15);
}

TEST(fully_transparent_pixels_are_black_in_the_difference_image) {
    make_transparent((cell_rect){0, 0, WIDTH, 1});
    image_buffer difference = difference_image_draw(&expected, &actual, &COMPARE_DEFAULT_OPTIONS);
    const uint8_t black_row[3 * WIDTH] = {};
    assert_memory_equal(difference.pixels, black_row, sizeof black_row);
    image_free(&difference);
}

#define pair_test(test) cmocka_unit_test_setup_teardown(test, setup_gray_images, teardown_images)

int main(void) {
    const struct CMUnitTest tests[] = {
        pair_test(zero_mean_noise_of_three_levels_passes),
        pair_test(one_pixel_in_ten_thousand_may_be_an_outlier),
        pair_test(cluster_of_nine_outliers_fails_across_tile_boundaries),
        pair_test(a_tile_may_be_off_by_one_level_but_not_by_two),
        pair_test(global_shift_of_one_level_fails),
        pair_test(region_shift_of_one_level_fails_above_the_minimum_area),
        pair_test(statistics_match_brute_force_at_any_size),
        pair_test(difference_image_is_gray_for_equal_blue_for_inlier_and_red_for_outlier),
        pair_test(fully_transparent_pixels_are_equal_in_every_statistic),
        pair_test(a_visible_change_beside_transparent_pixels_is_measured_alone),
        pair_test(fully_transparent_pixels_are_black_in_the_difference_image),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
