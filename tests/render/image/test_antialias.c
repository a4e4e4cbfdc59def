/* Compares antialiased shapes with their supersampled coverage. */
#include "render/image/antialias.h"
#include "render/image/rgb_packing.h"
#include "tests/support/testing.h"

static constexpr int IMAGE_SIZE = 64;

typedef bool (*shape_predicate)(double x, double y, double parameter);

static bool is_in_half_plane(double x, double y, double angle) {
    return (x - 31.7) * sin(angle) + (y - 32.2) * cos(angle) > 0;
}

static bool is_in_square(double x, double y, double half_side) {
    return fmax(fabs(x - 32), fabs(y - 32)) < half_side;
}

/* Returns the sum of squared errors against the exact coverage, excluding an 8-pixel border. */
static double compute_coverage_error(shape_predicate contains, double parameter, bool is_antialiased,
                                     bool has_surface_id) {
    image_buffer framebuffer = image_create(IMAGE_SIZE, IMAGE_SIZE, 4), rgb = image_create(IMAGE_SIZE, IMAGE_SIZE, 3);
    for (int y = 0; y < IMAGE_SIZE; y++)
        for (int x = 0; x < IMAGE_SIZE; x++)
            if (contains(x + 0.5, y + 0.5, parameter))
                memset(image_get_pixel(&framebuffer, x, y), 255, has_surface_id ? 4 : 3);
    (is_antialiased ? antialias_edges : image_drop_alpha)(&framebuffer, &rgb);
    double error = 0;
    for (int y = 8; y < IMAGE_SIZE - 8; y++) {
        for (int x = 8; x < IMAGE_SIZE - 8; x++) {
            int covered_count = 0;
            for (int row = 0; row < 16; row++)
                for (int column = 0; column < 16; column++)
                    covered_count += contains(x + (column + 0.5) / 16, y + (row + 0.5) / 16, parameter);
            error += pow(*image_get_pixel(&rgb, x, y) / 255.0 - covered_count / 256.0, 2);
        }
    }
    image_free(&framebuffer);
    image_free(&rgb);
    return error;
}

TEST(antialiasing_reduces_the_coverage_error_of_slanted_edges) {
    double total_aliased_error = 0, total_antialiased_error = 0;
    for (int degrees = 4; degrees < 360; degrees += 7) {
        const double aliased_error =
            compute_coverage_error(is_in_half_plane, degrees / DEGREES_PER_RADIAN, false, true);
        const double antialiased_error =
            compute_coverage_error(is_in_half_plane, degrees / DEGREES_PER_RADIAN, true, true);
        assert_true(antialiased_error <= aliased_error);
        total_aliased_error += aliased_error;
        total_antialiased_error += antialiased_error;
    }

    assert_true(total_antialiased_error < total_aliased_error / 4);
}

TEST(square_corners_stay_sharp) {
    assert_near(compute_coverage_error(is_in_square, 10, true, true), 0, 0);
}

TEST(color_edges_within_one_surface_are_unchanged) {
    assert_near(compute_coverage_error(is_in_half_plane, 0.3, true, false),
                compute_coverage_error(is_in_half_plane, 0.3, false, false), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(antialiasing_reduces_the_coverage_error_of_slanted_edges),
        cmocka_unit_test(square_corners_stay_sharp),
        cmocka_unit_test(color_edges_within_one_surface_are_unchanged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
