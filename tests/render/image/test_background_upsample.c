/* Compares background compositing with a floating-point reference. */
#include "render/image/background_upsample.h"
#include "tests/support/testing.h"

static double sample_bilinear(const image_buffer *image, double x, double y, int channel) {
    double sum = 0;
    for (int tap = 0; tap < 4; tap++) {
        const int column = (int)x + tap % 2, row = (int)y + tap / 2;
        sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * image_get_pixel(image, column, row)[channel];
    }
    return sum;
}

static image_buffer make_random_image(rng_state *rng, int width, int height, int alpha_bound) {
    const image_buffer image = image_create(width, height, 4);
    for (int i = 0; i < 4 * width * height; i++)
        image.pixels[i] = (uint8_t)rng_next_below(rng, i % 4 == 3 ? alpha_bound : 256);
    return image;
}

TEST(background_is_upsampled_and_blended_only_over_its_surface_id) {
    rng_state rng = {.seed = 4};
    for (int iteration = 0; iteration < 40; iteration++) {
        const int width = 1 + rng_next_below(&rng, 150), height = 1 + rng_next_below(&rng, 12);
        rng_state rng_copy = rng;
        image_buffer before = make_random_image(&rng_copy, width, height, 3),
                     after = make_random_image(&rng, width, height, 3);
        image_buffer background =
            make_random_image(&rng, background_compute_dimension(width), background_compute_dimension(height), 1);
        background_composite(&after, (pixel_rect){0, 0, after.width, after.height}, &background, 2);
        for (int i = 0; i < 4 * width * height; i++) {
            const int x = i / 4 % width, y = i / 4 / width, foreground = before.pixels[i];
            const double background_value =
                sample_bilinear(&background, (double)x / BACKGROUND_SCALE, (double)y / BACKGROUND_SCALE, i % 4);
            const bool is_blended = image_get_pixel(&before, x, y)[3] == 2 && i % 4 < 3;
            assert_near(after.pixels[i],
                        is_blended ? foreground + background_value * (255 - foreground) / 255 : foreground,
                        is_blended ? 1.5 : 0);
        }
        image_free(&before);
        image_free(&after);
        image_free(&background);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(background_is_upsampled_and_blended_only_over_its_surface_id)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
