/* Tests of rendered weather, which read the executable's PNG output. */
#include "tests/support/sandbox.h"
#include "tests/support/thaw_scenario.h"

/* Stone paving seen from above at 16 pixels per cell, with a roof over cells 1 to 3 and a puddle at [7, 2]. */
static const char yard[] =
    "{'map': {'rows': ['.........', '.........', '.........', '.........', '.........']}, 'ground': 'flagstone',"
    " 'weather': {'schedule': [{'preset': 'rain'}], 'lightning_from': 99}, 'camera': {'mode': 'top'}, 'size': [144, "
    "80], 'hud': false,"
    " 'objects': [{'shape': 'box', 'position': [2, 3, 2], 'size': [3, 0.1, 3]}, {'shape': 'puddle', 'position': [7, "
    "2], 'size': [2, 0, 2]}]}";
/* Options for a camera below the roof that looks at the floor. */
#define UNDER_THE_ROOF " --set 'camera={\"position\": [2, 2.5, 2], \"target\": [2, 2], \"fov\": 45}' --size 64x64"

static int count_differing_pixels(const char *first_path, const char *second_path) {
    image_buffer first = read_png(first_path), second = read_png(second_path);
    int count = 0;
    for (int y = 0; y < first.height; y++)
        for (int x = 0; x < first.width; x++)
            count += memcmp(image_get_pixel(&first, x, y), image_get_pixel(&second, x, y), 3) != 0;
    image_free(&first);
    image_free(&second);
    return count;
}

static void assert_pixel(const char *path, int x, int y, const int expected[3], int tolerance) {
    image_buffer image = read_png(path);
    for (int channel = 0; channel < 3; channel++)
        assert_near(image_get_pixel(&image, x, y)[channel], expected[channel], tolerance);
    image_free(&image);
}

TEST(wet_layer_encodes_wetness_snow_and_puddles) {
    write_json("yard.json", yard);
    run_checked("fogsim run yard.json --at 1 --set weather.intensity=0.6 --layers wet --out rain.png");
    run_checked("fogsim run yard.json --at 3 --set weather.schedule.0.preset=snow --layers wet --out snow.png");
    assert_pixel("rain.png", 80, 8, (int[]){153, 0, 0}, 1);
    assert_pixel("rain.png", 120, 40, (int[]){153, 0, (int)(0.92 * 153)}, 1);
    assert_pixel("snow.png", 80, 8, (int[]){0, 255, 0}, 0);
}

TEST(roof_occludes_precipitation_wetness_and_snow_cover) {
    write_json("yard.json", yard);
    run_checked("r='fogsim run yard.json --at 3 --set weather.presets.rain.snow=1 --set weather.intensity=10';"
                "$r" UNDER_THE_ROOF " --layers color,wet --out a.png &&"
                "$r" UNDER_THE_ROOF " --set weather.presets.rain.rain=0 --out dry.png &&"
                "$r" UNDER_THE_ROOF " --set weather.rain_count=0 --set weather.snow_count=0 --out still.png");
    assert_pixel("a.wet.png", 32, 32, (int[]){0, 0, 0}, 0);
    assert_int_equal(count_differing_pixels("a.png", "still.png"), 0);
    assert_int_equal(count_differing_pixels("a.png", "dry.png"), 0);
}

TEST(snow_cover_is_white_and_only_on_upward_faces) {
    write_json("box.json",
               "{'weather': {'schedule': [{'preset': 'snow'}], 'snow_count': 0}, 'size': [64, 64], 'hud': false,"
               " 'objects': [{'shape': 'box', 'color': '#c02020'}], 'camera': {'position': [0, 3, 3], 'target': [0, "
               "0.6, 0]}}");
    run_checked("fogsim run box.json --at 5 --out a.png");
    image_buffer image = read_png("a.png");
    for (int channel = 0; channel < 3; channel++)
        assert_true(image_get_pixel(&image, 58, 40)[channel] > 215 && image_get_pixel(&image, 32, 25)[channel] > 200);
    assert_true(image_get_pixel(&image, 32, 42)[0] > 2 * image_get_pixel(&image, 32, 42)[1]);
    image_free(&image);
}

TEST(twice_the_intensity_is_twice_the_particles) {
    write_json(
        "air.json",
        "{'ground': false, 'size': [480, 270], 'camera': {'position': [0, 6, 14], 'target': [0, 6, 0]},"
        " 'weather': {'schedule': [{'preset': 'snow'}], 'presets': {'snow': {'fog_density': 0}}, 'settle_rate': 0}}");
    run_checked("for i in 0 1 2; do fogsim run air.json --at 1 --set weather.intensity=$i --out $i.png || exit; done");
    const int single_count = count_differing_pixels("0.png", "1.png"),
              double_count = count_differing_pixels("0.png", "2.png");
    assert_true(single_count > 1000);
    assert_near((double)double_count / single_count, 2, 0.25);
}

TEST(particle_positions_do_not_depend_on_the_camera) {
    /* Moving the target along the view direction moves only the particle volume. */
    write_json("air.json",
               "{'ground': false, 'size': [240, 135], 'camera': {'position': [0, 6, 0], 'target': [0, 6, -2]},"
               " 'weather': {'schedule': [{'preset': 'snow'}]}, 'objects': [{'shape': 'box', 'position': [0, -7], "
               "'size': [30, 30, 0.1]}]}");
    run_checked("r='fogsim run air.json --at 1 --set weather.presets.snow.sun=0'; $r --out a.png && $r --set "
                "camera.target.2=-1 --out b.png && $r --set weather.snow_count=0 --out none.png");
    assert_true(count_differing_pixels("a.png", "none.png") > 100);
    assert_true(count_differing_pixels("a.png", "b.png") < count_differing_pixels("a.png", "none.png") / 5);
}

TEST(weather_shows_nothing_in_cells_that_the_fog_of_war_hides) {
    write_json("yard.json", yard);
    run_checked("fogsim run yard.json --at 3 --set "
                "'map.rows=[\"....#....\",\"....#....\",\"....#....\",\"....#....\",\"....#....\"]'"
                " --set hero={} --set fog={} --set weather.presets.rain.snow=1 --set weather.intensity=5 --out a.png");
    image_buffer image = read_png("a.png");
    for (int y = 0; y < image.height; y++)
        for (int x = 5 * 16; x < image.width; x++) assert_memory_equal(image_get_pixel(&image, x, y), "\0\0\0", 3);
    assert_true(image_get_pixel(&image, 40, 72)[0] > 50);
    image_free(&image);
}

TEST(weather_frame_does_not_depend_on_previously_rendered_frames) {
    run_checked(
        "for s in village storm; do r=\"fogsim run scenarios/$s.json --size 160x90\";"
        " $r --frames 540 --every 90 --jobs 1 --out $s && $r --at 9 --out a.png && cmp a.png $s/frame_000540.png "
        "|| exit; done");
}

TEST(distance_fog_does_not_hide_a_large_map_from_a_fitted_camera) {
    write_json("wide.json", "{'map': {'generate': {'rooms': 4, 'size': [90, 60]}}, 'size': [64, 36], 'hud': false,"
                            " 'weather': {'schedule': [{'preset': 'fog'}]}}");
    run_checked("fogsim run wide.json --at 0 --out a.png && fogsim run wide.json --at 0 --set "
                "weather.presets.fog.fog_density=9 --out b.png");
    assert_true(count_differing_pixels("a.png", "b.png") > 64 * 36 / 4);
}

TEST(workers_draw_the_same_footprints_and_shelters_as_one_process) {
    write_json("thaw.json", THAW_SCENARIO);
    run_checked("for jobs in 1 2; do fogsim run thaw.json --frames 200 --every 20 --size 96x54 --jobs $jobs"
                " --out $jobs || exit; done; diff -r -x '*.json*' 1 2");
}

TEST(expectations_check_puddles_footprints_and_the_ground_under_an_object) {
    write_json("thaw.json", THAW_SCENARIO);
    assert_output_contains("fogsim test thaw.json --set golden=false --set 'expect=["
                           "{\"at\": 2, \"value\": \"weather.footprints\", \"min\": 8, \"max\": 8},"
                           "{\"at\": 0.9, \"value\": \"objects.roof.ground_snow_cover\", \"max\": 0},"
                           "{\"at\": 4, \"value\": \"objects.roof.ground_wetness\", \"min\": 0.5},"
                           "{\"at\": 5, \"value\": \"weather.puddle_level\", \"min\": 0.5}]'",
                           0, "4 expectations");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(wet_layer_encodes_wetness_snow_and_puddles),
        sandboxed_test(roof_occludes_precipitation_wetness_and_snow_cover),
        sandboxed_test(snow_cover_is_white_and_only_on_upward_faces),
        sandboxed_test(twice_the_intensity_is_twice_the_particles),
        sandboxed_test(particle_positions_do_not_depend_on_the_camera),
        sandboxed_test(weather_shows_nothing_in_cells_that_the_fog_of_war_hides),
        sandboxed_test(weather_frame_does_not_depend_on_previously_rendered_frames),
        sandboxed_test(distance_fog_does_not_hide_a_large_map_from_a_fitted_camera),
        sandboxed_test(workers_draw_the_same_footprints_and_shelters_as_one_process),
        sandboxed_test(expectations_check_puddles_footprints_and_the_ground_under_an_object),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
