/* Property tests of the image comparison with ignored rectangles, against a brute-force implementation. */
#include "render/image/compare.h"
#include "render/image/difference_image.h"
#include "tests/support/testing.h"

static constexpr int MAX_RECT_COUNT = 5;
static constexpr int CASE_COUNT = 150;

typedef struct {
    image_buffer expected, actual;
    pixel_rect rects[MAX_RECT_COUNT];
    compare_options options;
} test_case;

/* The sums over the compared pixels of an area. */
typedef struct {
    int pixel_count, ignored_count, changed_count, outlier_count, max_difference;
    int sums[4], inlier_sums[4];
} area_sums;

static bool is_ignored(const test_case *input, int x, int y) {
    for (int i = 0; i < input->options.ignored_rects.count; i++) {
        const pixel_rect rect = input->rects[i];
        if (x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height) return true;
    }
    return false;
}

static bool is_any_pixel(const uint8_t *) {
    return true;
}

static bool is_in_test_region(const uint8_t *pixel) {
    return pixel[0] >= 64;
}

static area_sums sum_area(const test_case *input, pixel_rect area, region_predicate contains) {
    area_sums result = {};
    for (int y = area.y; y < MIN(area.y + area.height, input->expected.height); y++) {
        for (int x = area.x; x < MIN(area.x + area.width, input->expected.width); x++) {
            const uint8_t *expected = image_get_pixel(&input->expected, x, y);
            const uint8_t *actual = image_get_pixel(&input->actual, x, y);
            result.ignored_count += is_ignored(input, x, y);
            if (is_ignored(input, x, y) || !contains(expected)) continue;
            int difference = 0;
            for (int channel = 0; channel < 4; channel++)
                difference = MAX(difference, abs(actual[channel] - expected[channel]));
            result.pixel_count++;
            result.changed_count += difference > 0;
            result.outlier_count += difference > 3;
            result.max_difference = MAX(result.max_difference, difference);
            for (int channel = 0; channel < 4; channel++) {
                result.sums[channel] += actual[channel] - expected[channel];
                if (difference <= 3) result.inlier_sums[channel] += actual[channel] - expected[channel];
            }
        }
    }
    return result;
}

/* Makes two images, with faint and strong differences, and rectangles that leave the last pixel uncovered. */
static void init_case(test_case *input, rng_state *rng) {
    const int width = 2 + rng_next_below(rng, 80), height = 1 + rng_next_below(rng, 80);
    *input = (test_case){image_create(width, height, 4), image_create(width, height, 4), {}, COMPARE_DEFAULT_OPTIONS};
    const double outlier_probability = pow(rng_next_unit(rng), 5);
    for (int i = 0; i < 4 * width * height; i++) {
        input->expected.pixels[i] = (uint8_t)(8 + rng_next_below(rng, 240));
        const int inlier = input->expected.pixels[i] - 1 + rng_next_below(rng, 4);
        input->actual.pixels[i] =
            (uint8_t)(rng_next_unit(rng) < outlier_probability ? rng_next_below(rng, 256) : inlier);
    }
    input->options.ignored_rects = (pixel_rect_list){input->rects, rng_next_below(rng, MAX_RECT_COUNT + 1)};
    for (int i = 0; i < input->options.ignored_rects.count; i++) {
        pixel_rect *rect = &input->rects[i];
        rect->x = rng_next_below(rng, width - 1);
        rect->y = rng_next_below(rng, height);
        rect->height = 1 + rng_next_below(rng, height - rect->y);
        const bool has_last_row = rect->y + rect->height == height;
        rect->width = 1 + rng_next_below(rng, width - rect->x - has_last_row);
    }
}

static void free_case(test_case *input) {
    image_free(&input->expected);
    image_free(&input->actual);
}

static void assert_region_equal(const region_statistics *region, area_sums expected) {
    assert_int_equal(region->pixel_count, expected.pixel_count);
    assert_int_equal(region->outlier_count, expected.outlier_count);
    for (int channel = 0; channel < 4; channel++)
        assert_near(region->shift.rgba[channel], (double)expected.sums[channel] / expected.pixel_count, 1e-12);
}

static void assert_neighborhoods_equal(const test_case *input, const image_comparison *comparison) {
    int max_window_outliers = 0;
    double max_tile_shift = 0;
    /* A window that crosses the boundary is a subset of one that does not. */
    for (int y = 0; y <= MAX(0, input->expected.height - 16); y++) {
        for (int x = 0; x <= MAX(0, input->expected.width - 16); x++) {
            const area_sums window = sum_area(input, (pixel_rect){x, y, 16, 16}, is_any_pixel);
            max_window_outliers = MAX(max_window_outliers, window.outlier_count);
        }
    }
    for (int y = 0; y < input->expected.height; y += 32) {
        for (int x = 0; x < input->expected.width; x += 32) {
            const area_sums tile = sum_area(input, (pixel_rect){x, y, 32, 32}, is_any_pixel);
            for (int channel = 0; channel < 4; channel++)
                max_tile_shift =
                    fmax(max_tile_shift, abs(tile.inlier_sums[channel]) / fmax(1024 - tile.ignored_count, 256));
        }
    }
    assert_int_equal(comparison->max_window_outliers, max_window_outliers);
    assert_near(mean_shift_get_magnitude(comparison->tile_shift), max_tile_shift, 1e-12);
}

TEST(every_statistic_matches_brute_force) {
    rng_state rng = {1, 0};
    int region_count = 0;
    for (int i = 0; i < CASE_COUNT; i++) {
        test_case input;
        init_case(&input, &rng);
        image_comparison comparison = compare_images(&input.expected, &input.actual, &input.options);
        compare_add_region(&comparison, &input.expected, &input.actual, &input.options, "test", &input.expected,
                           is_in_test_region);
        const pixel_rect bounds = {0, 0, input.expected.width, input.expected.height};
        const area_sums overall = sum_area(&input, bounds, is_any_pixel);
        assert_region_equal(&comparison.overall, overall);
        assert_int_equal(comparison.ignored_pixel_count, overall.ignored_count);
        assert_int_equal(comparison.changed_pixel_count, overall.changed_count);
        assert_int_equal(comparison.max_difference, overall.max_difference);
        assert_neighborhoods_equal(&input, &comparison);
        const area_sums region = sum_area(&input, bounds, is_in_test_region);
        assert_int_equal(comparison.region_count, region.pixel_count >= 1024);
        if (comparison.region_count) assert_region_equal(&comparison.regions[0], region);
        region_count += comparison.region_count;
        free_case(&input);
    }
    assert_true(region_count > CASE_COUNT / 10);
}

TEST(difference_image_is_purple_exactly_in_the_ignored_area) {
    rng_state rng = {2, 0};
    for (int i = 0; i < CASE_COUNT; i++) {
        test_case input;
        init_case(&input, &rng);
        image_buffer difference = difference_image_draw(&input.expected, &input.actual, &input.options);
        for (int y = 0; y < difference.height; y++) {
            for (int x = 0; x < difference.width; x++) {
                const uint8_t *pixel = image_get_pixel(&difference, x, y);
                assert_int_equal(pixel[2] > pixel[0] && pixel[0] > pixel[1], is_ignored(&input, x, y));
            }
        }
        image_free(&difference);
        free_case(&input);
    }
}

TEST(coverage_of_the_image_matches_brute_force) {
    rng_state rng = {3, 0};
    int covered_count = 0;
    for (int i = 0; i < 10 * CASE_COUNT; i++) {
        test_case input = {.options.ignored_rects = {input.rects, MAX_RECT_COUNT}};
        for (int j = 0; j < MAX_RECT_COUNT; j++) {
            input.rects[j].x = rng_next_below(&rng, 2);
            input.rects[j].y = rng_next_below(&rng, 2);
            input.rects[j].width = rng_next_below(&rng, 5);
            input.rects[j].height = rng_next_below(&rng, 4);
        }
        bool is_covered = true;
        for (int pixel = 0; pixel < 3 * 2; pixel++) is_covered &= is_ignored(&input, pixel % 3, pixel / 3);
        assert_int_equal(pixel_rect_list_covers_image(input.options.ignored_rects, 3, 2), is_covered);
        covered_count += is_covered;
    }
    assert_in_range(covered_count, CASE_COUNT, 9 * CASE_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_statistic_matches_brute_force),
        cmocka_unit_test(difference_image_is_purple_exactly_in_the_ignored_area),
        cmocka_unit_test(coverage_of_the_image_matches_brute_force),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
