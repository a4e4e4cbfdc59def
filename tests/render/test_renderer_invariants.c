/* Properties that hold for any frame: independence of caches and of the origin, additive lights, and any camera. */
#include "tests/support/render_fixture.h"

#include <glob.h>

static constexpr int WIDTH = 200;
static constexpr int HEIGHT = 113;

/* Draws pairs of consecutive frames, whose shadow pages are mostly cached, and then each frame without caches. */
static void assert_sequence_matches_single_frames(const char *path) {
    static const int frames[] = {1, 2, 20, 21, 60, 61, 75, 76, 130, 131, 200, 201, 300, 301, 480, 481};
    render_fixture_set_scenario(scenario_load(&(scenario_source){.path = path}, &(error_info){}));
    image_buffer sequence[COUNT_OF(frames)];
    for (int i = 0; i < COUNT_OF(frames); i++) {
        render_fixture_seek_frame(frames[i]);
        sequence[i] = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
    }
    for (int i = 0; i < COUNT_OF(frames); i++) {
        render_fixture_seek_frame(frames[i]);
        render_fixture_invalidate_caches();
        image_buffer single = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
        const int count = image_count_differences(&sequence[i], &single, 0);
        if (count > 0) fail_msg("%s: %d pixels of frame %d depend on earlier frames", path, count, frames[i]);
        image_free(&single);
        image_free(&sequence[i]);
    }
}

TEST(a_frame_drawn_alone_equals_that_frame_in_a_sequence) {
    glob_t examples;
    assert_int_equal(glob("scenarios/*.json", 0, nullptr, &examples), 0);
    for (size_t i = 0; i < examples.gl_pathc; i++) assert_sequence_matches_single_frames(examples.gl_pathv[i]);
    globfree(&examples);
}

/* The robot is above the camera, and its instance has a constant transform. */
TEST(the_cached_shadow_of_an_object_out_of_view_follows_its_pose) {
    render_fixture_load_scenario(
        "{'stage': 'outdoors', 'camera': {'position': [0, 3, 0.1], 'target': [0, 0], 'fov': 140}, 'objects':"
        " [{'model': 'scenarios/assets/robot.gltf', 'animation': 'swing', 'position': [0, 3.5, 0], 'scale': 2}]}");
    render_fixture_seek_frame(27);
    image_buffer windup = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
    render_fixture_seek_frame(40);
    image_buffer cached = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
    render_fixture_invalidate_caches();
    image_buffer uncached = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
    assert_true(image_count_differences(&windup, &cached, 10) > 20);
    assert_int_equal(image_count_differences(&cached, &uncached, 0), 0);
    image_free(&windup);
    image_free(&cached);
    image_free(&uncached);
}

#define STEADY_LIGHT "'color': '#ffffff', 'flicker': 0, 'flame': 0"

TEST(each_of_600_lights_illuminates_its_own_cell) {
    constexpr int LIGHT_COUNT = 600;
    constexpr int PIXELS_PER_CELL = 4;
    char row[LIGHT_COUNT + 1] = {};
    memset(row, 'L', LIGHT_COUNT);
    render_fixture_load_scenario(
        "{'camera': {'mode': 'top'}, 'map': {'rows': ['%s'], 'legend': {'L': {'light': {" STEADY_LIGHT
        ", 'height': 0.3, 'range': 0.7}}}}}",
        row);
    frame_data *frame = render_fixture_seek_frame(1);
    image_buffer lit = render_fixture_draw_layer(LAYER_COLOR, LIGHT_COUNT * PIXELS_PER_CELL, PIXELS_PER_CELL);
    frame->point_light_count = 0;
    image_buffer unlit = render_fixture_draw_layer(LAYER_COLOR, lit.width, lit.height);
    for (int x = PIXELS_PER_CELL / 2; x < lit.width; x += PIXELS_PER_CELL)
        assert_true(image_get_pixel(&lit, x, 2)[0] > image_get_pixel(&unlit, x, 2)[0] + 30);
    image_free(&lit);
    image_free(&unlit);
}

/* Divides an intensity of 6 among `light_count` lights at one position. */
static image_buffer draw_coincident_lights(int light_count) {
    render_fixture_load_scenario(
        "{'stage': 'dungeon', 'camera': {'position': [0, 4, 4], 'target': [0, 0]}, 'objects': ["
        "{'light': {" STEADY_LIGHT ", 'intensity': %.9g}, 'scatter': {'count': %d, 'radius': [0, 0]}}]}",
        6.0 / light_count, light_count);
    assert_int_equal(render_fixture_seek_frame(1)->point_light_count, light_count);
    return render_fixture_draw_layer(LAYER_COLOR, 64, 36);
}

TEST(a_thousand_coincident_lights_equal_one_of_their_total_intensity) {
    image_buffer single = draw_coincident_lights(1), divided = draw_coincident_lights(1000);
    assert_true(image_get_pixel(&single, 32, 18)[0] > 80);
    assert_int_equal(image_count_differences(&single, &divided, 1), 0);
    image_free(&single);
    image_free(&divided);
}

TEST(the_lights_of_one_frame_do_not_illuminate_the_next) {
    image_buffer lit = draw_coincident_lights(1);
    render_fixture_seek_frame(2)->point_light_count = 0;
    image_buffer unlit = render_fixture_draw_layer(LAYER_COLOR, lit.width, lit.height);
    assert_true(image_get_pixel(&unlit, 32, 18)[0] < image_get_pixel(&lit, 32, 18)[0] - 30);
    image_free(&lit);
    image_free(&unlit);
}

/* Draws the current frame, and returns the sum of its green channel. */
static int compute_image_brightness(void) {
    image_buffer image = render_fixture_draw_layer(LAYER_COLOR, 64, 64);
    int sum = 0;
    for (int i = 0; i < image.width * image.height; i++) sum += image.pixels[3 * i + 1];
    image_free(&image);
    return sum;
}

TEST(the_shadow_of_a_large_object_fades_in_with_its_opacity) {
    constexpr int STEP_COUNT = 5;
    /* The slab is above the camera, and its shadow covers the whole image. */
    render_fixture_load_scenario("{'stage': 'outdoors', 'camera': {'position': [0, 3, 1], 'target': [0, 0]},"
                                 " 'objects': [{'shape': 'box', 'position': [-2, 5, 3], 'size': [20, 0.5, 20]}]}");
    frame_data *frame = render_fixture_seek_frame(1);
    model_instance slab = frame->instances[0];
    const int shadowed = compute_image_brightness();
    frame->instance_count = 0;
    const int unshadowed = compute_image_brightness();
    assert_true(shadowed < 0.85 * unshadowed);
    frame->instances = &slab;
    frame->instance_count = 1;
    int previous = unshadowed;
    for (int step = 1; step <= STEP_COUNT; step++) {
        slab.opacity = (float)step / STEP_COUNT;
        const int brightness = compute_image_brightness();
        assert_in_range(previous - brightness, 1, 2 * (unshadowed - shadowed) / STEP_COUNT);
        previous = brightness;
    }
    assert_int_equal(previous, shadowed);
}

/* The scene has no procedural pattern, and each coordinate is exact in a float at any offset. */
static image_buffer draw_translated_scene(int x, int z, const char *stage) {
    render_fixture_load_scenario(
        "{'stage': '%s', 'ground': false, 'hud': false, 'hero': {'path': [[%d, %d]]}, 'objects': ["
        "{'shape': 'box', 'size': [40, 0.0625, 40], 'position': [%d, %d]}, {'shape': 'sphere', 'position': [%d, %d]},"
        " {'shape': 'box', 'yaw': 30, 'position': [%d, %d]}, {'position': [%d, %d], 'light': {" STEADY_LIGHT "}}],"
        " 'camera': {'position': [%d, 5, %d], 'target': [%d, %d]}}",
        stage, x, z, x, z, x - 2, z, x + 2, z - 1, x + 1, z + 2, x + 1, z + 6, x, z);
    render_fixture_seek_frame(1);
    return render_fixture_draw_layer(LAYER_COLOR, 320, 180);
}

TEST(a_scene_far_from_the_origin_looks_like_the_same_scene_at_the_origin) {
    /* At 99,000 m a float resolves 8 mm, which is a quarter of a pixel, so only pixels on edges may change. */
    constexpr int MAX_CHANGED_COUNT = 320 * 180 / 100;
    const int offsets[][2] = {{1000, -1000}, {-99000, 99000}, {99000, 99000}};
    const char *const stages[] = {"outdoors", "dungeon"};
    for (int i = 0; i < COUNT_OF(stages); i++) {
        image_buffer expected = draw_translated_scene(0, 0, stages[i]);
        for (int k = 0; k < COUNT_OF(offsets); k++) {
            image_buffer actual = draw_translated_scene(offsets[k][0], offsets[k][1], stages[i]);
            assert_in_range(image_count_differences(&expected, &actual, 16), 0, MAX_CHANGED_COUNT);
            image_free(&actual);
        }
        image_free(&expected);
    }
}

static void draw_all_layers(int frame, int width, int height) {
    render_fixture_seek_frame(frame);
    for (render_layer layer = 0; layer < LAYER_COUNT; layer++) {
        image_buffer image = render_fixture_draw_layer(layer, width, height);
        image_free(&image);
    }
}

#define ALL_WEATHER "'weather': {'schedule': [{'preset': 'rain'}], 'presets': {'rain': {'snow': 1}}}"

TEST(fog_weather_and_debris_can_be_drawn_far_from_the_origin) {
    render_fixture_load_scenario(
        "{" ALL_WEATHER ", 'fog': {'rays': true}, 'hero': {'path': [[99990, -99990], [99994, -99990]], 'torch': true},"
        " 'objects': [{'id': 'pot', 'shape': 'pot', 'position': [99993, -99991]}, {'shape': 'puddle', 'position': "
        "[99991, -99989]}],"
        " 'hits': [{'at': 0.5, 'target': 'pot'}]}");
    draw_all_layers(45, WIDTH, HEIGHT);
}

TEST(degenerate_and_extreme_cameras_can_be_drawn) {
    static const char *const cameras[] = {
        "'position': [0, 0.5, 1], 'target': [3, 0.5, 1]",         /* Inside a wall. */
        "'position': [0.5, 1.25, 0.5], 'target': [3, 1.25, 0.5]", /* On a vertex of a wall, in the plane of its top. */
        "'position': [3, 0.5, 1], 'target': [1, 0.5, 2]",         /* Inside an object. */
        "'position': [1, 1, 2], 'target': [3, 1, 2]",             /* Inside the hero. */
        "'position': [4, 1.1, 2], 'target': [1, 2]",              /* At a light. */
        "'position': [2, -3, 2], 'target': [2, 0, 2]",            /* Under the ground, straight up. */
        "'position': [2, -3, 2], 'target': [3, -9, 2]",           /* Under the ground, downward. */
        "'position': [2, 0, 2], 'target': [5, 0, 2]",             /* In the plane of the ground. */
        "'position': [2, 1e-30, 2], 'target': [5, 0, 2]",
        "'position': [2, 5, 2], 'target': [2, 0, 2]",
        "'position': [2, 1, 2], 'target': [2, 1, 2.000001]",
        "'position': [100000, 100000, -100000], 'target': [2, 2]",
        "'position': [2, 1, 2], 'target': [-100000, 0, 100000]",
        "'offset': [0, 0.001, 0.001]",
        "'offset': [0, -2, 1]",
        "'mode': 'fixed'"};
    const int fovs[] = {1, 40, 150};
    const int sizes[][2] = {{47, 33}, {300, 1}, {2, 200}};
    const char *const settings[] = {"'stage': 'outdoors', " ALL_WEATHER, "'fog': {'rays': true}, " ALL_WEATHER};
    for (int i = 0; i < COUNT_OF(cameras) * COUNT_OF(fovs) * COUNT_OF(settings); i++) {
        const int variant = i / COUNT_OF(cameras);
        render_fixture_load_scenario(
            "{%s, 'camera': {%s, 'fov': %d}, 'map': {'rows': ['######', '#..c.#', '#.p.L#', '######'], 'legend': {"
            "'c': {'shape': 'crate'}, 'p': {'shape': 'puddle'}, 'L': {'light': true}}}, 'hero': {'path': [[1, 2]], "
            "'torch': true}}",
            settings[variant % COUNT_OF(settings)], cameras[i % COUNT_OF(cameras)], fovs[variant / COUNT_OF(settings)]);
        for (int k = 0; k < COUNT_OF(sizes); k++) draw_all_layers(10, sizes[k][0], sizes[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_drawn_alone_equals_that_frame_in_a_sequence),
        cmocka_unit_test(the_cached_shadow_of_an_object_out_of_view_follows_its_pose),
        cmocka_unit_test(each_of_600_lights_illuminates_its_own_cell),
        cmocka_unit_test(a_thousand_coincident_lights_equal_one_of_their_total_intensity),
        cmocka_unit_test(the_lights_of_one_frame_do_not_illuminate_the_next),
        cmocka_unit_test(the_shadow_of_a_large_object_fades_in_with_its_opacity),
        cmocka_unit_test(a_scene_far_from_the_origin_looks_like_the_same_scene_at_the_origin),
        cmocka_unit_test(fog_weather_and_debris_can_be_drawn_far_from_the_origin),
        cmocka_unit_test(degenerate_and_extreme_cameras_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
