/* Compares the box filter with a brute-force mean. */
#include "render/image/downsample.h"
#include "tests/support/assertions.h"
#include "tests/support/rng.h"

TEST(output_pixel_is_the_mean_of_the_area_that_it_covers) {
    rng_state rng = {.seed = 9};
    for (int iteration = 0; iteration < 40; iteration++) {
        image_buffer input = image_create(1 + rng_next_below(&rng, 12), 1 + rng_next_below(&rng, 12), 3);
        for (int i = 0; i < 3 * input.width * input.height; i++) input.pixels[i] = (uint8_t)rng_next_below(&rng, 256);
        image_buffer output =
            downsample_image(&input, 1 + rng_next_below(&rng, input.width), 1 + rng_next_below(&rng, input.height));
        for (int i = 0; i < output.width * output.height; i++) {
            int sum = 0; /* Over `input` upscaled by the size of `output`, where every pixel boundary is an integer. */
            for (int y = i / output.width * input.height; y < (i / output.width + 1) * input.height; y++)
                for (int x = i % output.width * input.width; x < (i % output.width + 1) * input.width; x++)
                    sum += image_get_pixel(&input, x / output.width, y / output.height)[1];
            assert_near(output.pixels[3 * i + 1], (double)sum / (input.width * input.height), 0.5);
        }
        image_free(&input);
        image_free(&output);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(output_pixel_is_the_mean_of_the_area_that_it_covers)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
