/* Where rain splashes. Each test compares a frame with the same frame without splashes. */
#include "tests/support/render_fixture.h"

#define RAIN "'hud': false, 'weather': {'schedule': [{'preset': 'rain'}], 'lightning_from': 99}"

static constexpr int SIZE = 200;

typedef struct {
    int splash_count; /* Of the pixels that splashes change. */
    int black_count;  /* Of those among them that are black without splashes. */
} splash_pixels;

static splash_pixels count_splash_pixels(int frame_number) {
    frame_data *frame = render_fixture_seek_frame(frame_number);
    image_buffer with = render_fixture_draw_layer(LAYER_COLOR, SIZE, SIZE);
    frame->weather.render_params.splash_density = 0;
    image_buffer without = render_fixture_draw_layer(LAYER_COLOR, SIZE, SIZE);
    splash_pixels pixels = {image_count_differences(&with, &without, 0), 0};
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            pixels.black_count += image_get_color(&without, x, y) == 0 && image_get_color(&with, x, y) != 0;
    image_free(&with);
    image_free(&without);
    return pixels;
}

static int count_under_camera(double height, const char *members) {
    render_fixture_load_scenario("{" RAIN ", 'camera': {'position': [2, %g, 2.5], 'target': [2, %g, 2]}, %s}",
                                 height + 2, height, members);
    return count_splash_pixels(30).splash_count;
}

TEST(rain_splashes_on_the_ground_on_roofs_and_on_walls) {
    assert_true(count_under_camera(0, "'ground': 'cobble'") > 200);
    assert_true(count_under_camera(
                    3, "'objects': [{'shape': 'box', 'position': [2, 3, 2], 'size': [6, 0.1, 6], 'pitch': 20}]") > 200);
    assert_true(count_under_camera(1.25, "'map': {'rows': ['#####', '#####', '#####', '#####', '####.']}") > 200);
}

TEST(rain_does_not_splash_under_a_roof_or_without_ground) {
    assert_int_equal(count_under_camera(0, "'objects': [{'shape': 'box', 'position': [2, 3, 2], 'size': [6, 0.1, 6]}]"),
                     0);
    assert_int_equal(count_under_camera(0, "'ground': false"), 0);
}

TEST(rain_does_not_splash_in_the_fog) {
    render_fixture_load_scenario("{" RAIN ", 'hero': {'path': [[0, 0]]}, 'fog': {'radius': 2},"
                                 " 'camera': {'position': [2.5, 4, 0.5], 'target': [2.5, 0]}}");
    for (int frame = 30; frame < 90; frame += 7) {
        const splash_pixels pixels = count_splash_pixels(frame);
        assert_true(pixels.splash_count > 0);
        assert_int_equal(pixels.black_count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rain_splashes_on_the_ground_on_roofs_and_on_walls),
        cmocka_unit_test(rain_does_not_splash_under_a_roof_or_without_ground),
        cmocka_unit_test(rain_does_not_splash_in_the_fog),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
