/* Tests of baked patterns. test_export_materials.c compares them with rendered ones. */
#include "render/shading/pattern_baker.h"
#include "tests/support/testing.h"

static baked_pattern bake_pattern(scene_texture texture, float v_offset) {
    const pattern_request request = {texture, {{0.5F, 0.5F, 0.5F}}, false, v_offset, .frame_seed = 0x12345678};
    return pattern_baker_bake(kernel_select(&(error_info){}), &request);
}

/* Returns the mean difference of the green channel between two columns of `image`. */
static double compare_columns(const image_buffer *image, int first, int second) {
    double sum = 0;
    for (int y = 0; y < image->height; y++)
        sum += abs(image_get_pixel(image, first, y)[1] - image_get_pixel(image, second, y)[1]);
    return sum / image->height;
}

/* Returns the mean of the green channel in `row_count` rows from `first_row`. */
static double compute_mean(const image_buffer *image, int first_row, int row_count) {
    double sum = 0;
    for (int i = 0; i < image->width * row_count; i++) sum += image_get_pixel(image, 0, first_row)[4 * i + 1];
    return sum / (image->width * row_count);
}

TEST(blocks_continue_across_the_side_edges_and_the_other_edges_are_joints) {
    for (scene_texture texture = TEXTURE_BRICK; texture <= TEXTURE_TILES; texture++) {
        baked_pattern baked = bake_pattern(texture, texture % 2 ? OBJECT_PATTERN_V_OFFSET : 0);
        const image_buffer *image = &baked.base_color;
        const int last = image->width - 1;
        assert_true(baked.size.x >= 4 && baked.size.y >= 4);
        assert_int_equal(baked.sampler.wrap_u, WRAP_REPEAT);
        assert_true(compare_columns(image, 0, last) < compare_columns(image, last / 3, last / 2) / 2);
        assert_int_equal(baked.sampler.wrap_v, texture == TEXTURE_STAVES ? WRAP_MIRROR : WRAP_REPEAT);
        const double edge_mean = MAX(compute_mean(image, 0, 1), compute_mean(image, last, 1));
        assert_true(texture == TEXTURE_STAVES || edge_mean < 0.75 * compute_mean(image, 0, image->height));
        pattern_baker_free(&baked);
    }
}

/* Flagstones are squares of 1 m, and the image starts at a joint. */
TEST(bevels_lean_away_from_the_center_of_their_block) {
    baked_pattern baked = bake_pattern(TEXTURE_FLAGSTONE, 0);
    const double texels_per_meter = (double)baked.normal_map.width / baked.size.x;
    const int near = (int)(0.02 * texels_per_meter), center = (int)(0.5 * texels_per_meter),
              far = (int)(0.98 * texels_per_meter);
    assert_true(image_get_pixel(&baked.normal_map, near, center)[0] < 100);
    assert_true(image_get_pixel(&baked.normal_map, far, center)[0] > 156);
    assert_true(image_get_pixel(&baked.normal_map, center, near)[1] > 156); /* The first rows are the top. */
    assert_true(image_get_pixel(&baked.normal_map, center, far)[1] < 100);
    assert_int_equal(image_get_pixel(&baked.normal_map, center, center)[2], 255);
    pattern_baker_free(&baked);
}

TEST(noise_has_the_requested_mean_color_and_no_normal_map) {
    baked_pattern baked = bake_pattern(TEXTURE_GRIT, 0);
    assert_near(compute_mean(&baked.base_color, 0, baked.base_color.height), 255 * (1.055 * pow(0.5, 1 / 2.4) - 0.055),
                2);
    assert_null(baked.normal_map.pixels);
    pattern_baker_free(&baked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_continue_across_the_side_edges_and_the_other_edges_are_joints),
        cmocka_unit_test(bevels_lean_away_from_the_center_of_their_block),
        cmocka_unit_test(noise_has_the_requested_mean_color_and_no_normal_map),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
