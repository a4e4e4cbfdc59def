/* The kernel takes shortcuts in the tiles that one plane fills. A wider image of the same view moves the tiles, so that
 * other pixels take them, and must have the same pixels. */
#include "tests/support/render_fixture.h"

static constexpr int WIDTH = 480;
static constexpr int HEIGHT = 272;
static constexpr int SHIFT = 6; /* Not a multiple of the size of a block. */
static constexpr int BORDER = 8;

/* Returns the fraction of the channels that differ by more than `tolerance` levels. */
static double compute_changed_fraction(int frame, int tolerance) {
    render_fixture_seek_frame(frame);
    image_buffer narrow = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT),
                 wide = render_fixture_draw_layer(LAYER_COLOR, WIDTH + 2 * SHIFT, HEIGHT);
    int changed_count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int i = 3 * BORDER; i < 3 * (WIDTH - BORDER); i++)
            changed_count += abs(image_get_pixel(&narrow, 0, y)[i] - image_get_pixel(&wide, SHIFT, y)[i]) > tolerance;
    image_free(&narrow);
    image_free(&wide);
    return changed_count / (3.0 * WIDTH * HEIGHT);
}

static void load_yard(rng_state *rng, const char *camera_keys, const char *preset_keys, const char *weather_keys) {
    const double angle = TAU * rng_next_unit(rng), elevation = 8 + 60 * rng_next_unit(rng);
    render_fixture_load_scenario(
        "{'hud': false, 'ground': 'cobble', 'camera': {'mode': 'fixed', 'position': [%g, 2.5, %g], %s},"
        " 'weather': {'presets': {'p': {'like': 'clear', 'sun_elevation': %g, 'sun_azimuth': %d, %s}}, %s"
        "  'schedule': [{'preset': 'p'}]},"
        " 'objects': [{'shape': 'box', 'size': [2, 2.5, 2], 'yaw': 20},"
        "  {'shape': 'wedge', 'size': [3.5, 1, 3], 'position': [0, 2.5, 0]},"
        "  {'shape': 'box', 'size': [0.03, 3, 0.03], 'position': [1.8, 1.2]},"
        "  {'shape': 'box', 'size': [2.06, 0.05, 2.06], 'position': [0, 1, 0], 'yaw': 20}]}",
        4.5 * cos(angle), 4.5 * sin(angle), camera_keys, elevation, rng_next_below(rng, 360), preset_keys,
        weather_keys);
}

TEST(shadows_and_dry_ground_do_not_depend_on_the_alignment_of_tiles) {
    rng_state rng = {.seed = 3};
    for (int i = 0; i < 8; i++) {
        load_yard(&rng, "'target': [0, 1, 0]", "'rain': 0.6", "");
        assert_near(compute_changed_fraction(300, 2), 0, 2e-4);
    }
}

TEST(puddles_and_snow_do_not_depend_on_the_alignment_of_tiles) {
    rng_state rng = {.seed = 4};
    for (int i = 0; i < 4; i++) {
        load_yard(&rng, "'target': [2, 0, -2], 'fov': 20", i % 2 ? "'rain': 1" : "'snow': 0.5", "'puddles': 0.4,");
        assert_near(compute_changed_fraction(200, 8), 0, 2e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shadows_and_dry_ground_do_not_depend_on_the_alignment_of_tiles),
        cmocka_unit_test(puddles_and_snow_do_not_depend_on_the_alignment_of_tiles),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
