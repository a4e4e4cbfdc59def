/* The halos of emissive surfaces, and the camera's exposure. */
#include "tests/support/render_fixture.h"

static constexpr int WIDTH = 320;
static constexpr int HEIGHT = 180;

/* A black stage, in which a 1 m cube of `glow` has a front face that is 40 pixels wide, around (160, 90). */
static image_buffer draw_cube(double glow, double x, const char *other_objects) {
    render_fixture_load_scenario(
        "{'ground': false, 'hud': false, 'camera': {'position': [0, 0.5, 6.68], 'target': [0, 0.5, 0]},"
        " 'objects': [{'shape': 'box', 'position': [%g, 0], 'color': '#ff8000', 'glow': %g}%s]}",
        x, glow, other_objects);
    render_fixture_seek_frame(1);
    return render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
}

static int get_red(const image_buffer *image, int x, int y) {
    return image_get_pixel(image, x, y)[0];
}

TEST(an_emitter_has_a_halo_that_fades_with_distance) {
    image_buffer lit = draw_cube(2, 0, ""), unlit = draw_cube(0, 0, "");
    assert_true(get_red(&lit, 183, 90) > get_red(&unlit, 183, 90) + 40);
    for (int x = 182; x < 210; x++) {
        assert_true(get_red(&lit, x + 1, 90) <= get_red(&lit, x, 90));
        assert_near(get_red(&lit, x, 90), get_red(&lit, WIDTH - 1 - x, 90), 1);
    }
    assert_int_equal(image_get_color(&lit, 210, 90), image_get_color(&unlit, 210, 90));
    assert_int_equal(image_get_color(&unlit, 183, 90), image_get_color(&unlit, 0, 0));
    image_free(&lit);
    image_free(&unlit);
}

TEST(a_halo_is_steady_as_its_emitter_crosses_the_blocks) {
    int min = 255, max = 0;
    for (int shift = 0; shift < 4; shift++) {
        image_buffer image = draw_cube(2, shift / 40.0, "");
        min = MIN(min, get_red(&image, 184 + shift, 90));
        max = MAX(max, get_red(&image, 184 + shift, 90));
        image_free(&image);
    }
    assert_true(min > 60 && max - min <= 5);
}

TEST(a_hidden_emitter_has_no_halo) {
    const char *screen = ", {'shape': 'box', 'position': [0, -0.1, 1], 'size': [1.1, 1.2, 0.1]}";
    image_buffer lit = draw_cube(9, 0, screen), unlit = draw_cube(0, 0, screen);
    assert_int_equal(image_count_differences(&lit, &unlit, 0), 0);
    image_free(&lit);
    image_free(&unlit);
}

TEST(an_emitter_in_the_fog_has_no_halo) {
    image_buffer images[2];
    for (int i = 0; i < 2; i++) {
        /* Only the first meters of the beam are in sight, so the frame has it. Its emissive end is not. */
        render_fixture_load_scenario(
            "{'hero': {'path': [[0, 0]]}, 'fog': {'radius': 3}, 'hud': false, 'camera':"
            " {'position': [4, 9, 6], 'target': [4, 0]}, 'objects': [{'shape': 'beam', 'position': [1, 1]}],"
            " 'prefabs': {'beam': {'parts': [{'shape': 'box', 'size': [0.5, 0.5, 0.5]},"
            " {'shape': 'box', 'position': [6, 0], 'glow': %d}]}}}",
            9 * i);
        render_fixture_seek_frame(60);
        images[i] = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
    }
    assert_int_equal(image_count_differences(&images[0], &images[1], 0), 0);
    image_free(&images[0]);
    image_free(&images[1]);
}

TEST(twice_the_exposure_matches_twice_the_light) {
    image_buffer images[3];
    for (int i = 0; i < 3; i++) {
        const double light = i == 1 ? 1 : 0.5;
        render_fixture_load_scenario(
            "{'hud': false, 'weather': {'presets': {'clear': {'sun': %g, 'ambient': %g, 'fog_density': 0}}},"
            " 'objects': [{'shape': 'sphere'}], 'camera': {'position': [0, 4, 2], 'target': [0, 0], 'exposure': %d}}",
            2 * light, light, i == 0 ? 2 : 1);
        render_fixture_seek_frame(1);
        images[i] = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
    }
    assert_int_equal(image_count_differences(&images[0], &images[1], 1), 0);
    assert_int_equal(image_count_differences(&images[0], &images[2], 5), WIDTH * HEIGHT);
    for (int i = 0; i < 3; i++) image_free(&images[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_emitter_has_a_halo_that_fades_with_distance),
        cmocka_unit_test(a_halo_is_steady_as_its_emitter_crosses_the_blocks),
        cmocka_unit_test(a_hidden_emitter_has_no_halo),
        cmocka_unit_test(an_emitter_in_the_fog_has_no_halo),
        cmocka_unit_test(twice_the_exposure_matches_twice_the_light),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
