/* Tests of reflections in water and of streaks on wet ground, against rays from a reference camera. */
#include "tests/support/render_fixture.h"
#include "tests/support/rng.h"

static constexpr int WIDTH = 160;
static constexpr int HEIGHT = 120;
#define RAIN \
    "'hud': false, 'weather': {'schedule': [{'preset': 'rain'}], 'rain_count': 0, 'lightning_from': 99," \
    " 'presets': {'rain': {'fog_density': 0}}}"
#define CAMERA_FORMAT "'camera': {'position': [%f, %f, %f], 'target': [%f, %f, %f], 'fov': %f}"
#define CAMERA_VALUES(camera) \
    (camera).position[0], (camera).position[1], (camera).position[2], (camera).target[0], (camera).target[1], \
        (camera).target[2], (camera).fov

/* Draws wet ground and calm water, once the fog has faded in. */
static image_buffer draw_after_rain(void) {
    render_fixture_seek_frame(60)->weather.rain = 0;
    return render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
}

static bool is_red(const image_buffer *image, int x, int y) {
    const uint8_t *pixel = image_get_pixel(image, x, y);
    return pixel[0] > pixel[2] + 15 && pixel[0] > pixel[1] + 15;
}

static int count_red_pixels(image_buffer image) {
    int count = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++) count += is_red(&image, x, y);
    image_free(&image);
    return count;
}

static double compute_ray_distance(reference_ray ray, const double point[3]) {
    double along = 0, squared_offset = 0, squared_length = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = point[axis] - ray.origin[axis];
        along += offset * ray.direction[axis];
        squared_offset += offset * offset;
        squared_length += ray.direction[axis] * ray.direction[axis];
    }
    return sqrt(MAX(0.0, squared_offset - along * along / squared_length));
}

/* Asserts that the red pixels are those whose ray hits the sphere at `center`, or its image under `water_height`. */
static void assert_sphere_is_mirrored(const image_buffer *image, const reference_camera *camera, const double center[3],
                                      double radius, double water_height) {
    constexpr double TOLERANCE = 0.05; /* Meters: about one pixel. */
    const double mirrored_center[] = {center[0], 2 * water_height - center[1], center[2]};
    int reflected_count = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const reference_ray ray = reference_camera_compute_ray(camera, image, x + 0.5, y + 0.5);
            const double mirrored_distance = compute_ray_distance(ray, mirrored_center);
            if (compute_ray_distance(ray, center) < radius + 3 * TOLERANCE) continue;
            if (fabs(mirrored_distance - radius) < TOLERANCE) continue;
            if (is_red(image, x, y) != (mirrored_distance < radius))
                fail_msg("pixel (%d, %d) is %.3f m from the reflection's edge", x, y, mirrored_distance - radius);
            reflected_count += mirrored_distance < radius;
        }
    }
    assert_in_range(reflected_count, 50, WIDTH * HEIGHT);
}

TEST(a_reflection_in_a_flat_puddle_lies_where_a_mirrored_camera_puts_it) {
    constexpr double RADIUS = 0.4;
    constexpr double PUDDLE_THICKNESS = 0.012;
    rng_state rng = {.seed = 7};
    for (int i = 0; i < 8; i++) {
        const double floor = i % 2 ? 0 : 3 * rng_next_unit(&rng), angle = TAU * rng_next_unit(&rng);
        const double center[] = {rng_next_unit(&rng) - 0.5, floor + 0.9 + 0.6 * rng_next_unit(&rng), 0};
        /* The last cameras look down, so that the sphere itself is off screen. */
        const reference_camera camera = {
            {4 * cos(angle), floor + 1 + rng_next_unit(&rng), 4 * sin(angle)}, {0, floor - (i < 4 ? 0 : 1.6), 0}, 50};
        render_fixture_load_scenario(
            "{" RAIN ", " CAMERA_FORMAT ", 'ground': 'flagstone', 'objects': ["
            "{'shape': 'box', 'position': [0, %f, 0], 'size': [30, 0.5, 30], 'color': '#404040'},"
            "{'shape': 'puddle', 'position': [0, %f, 0], 'size': [20, 0, 20]},"
            "{'shape': 'sphere', 'position': [%f, %f, 0], 'scale': %f, 'color': '#ff0000', 'glow': 0.5}]}",
            CAMERA_VALUES(camera), floor - 0.5, floor, center[0], center[1] - RADIUS, 2 * RADIUS);
        image_buffer image = draw_after_rain();
        assert_sphere_is_mirrored(&image, &camera, center, RADIUS, floor + PUDDLE_THICKNESS);
        image_free(&image);
    }
}

TEST(a_pond_does_not_reflect_what_is_under_it) {
    static const char format[] =
        "{'hud': false, 'stage': 'outdoors', 'ground': false, 'camera': {'position': [0, 2, 5], 'target': [0, -1.5, 0],"
        " 'fov': 20}, 'objects': [{'shape': 'box', 'position': [0, -0.1, 0], 'size': [20, 0.1, 20], 'color': '#102030',"
        " 'surface': 'water'}, {'shape': 'box', 'position': [0, -3, 0], 'size': [2, %f, 2], 'color': '#ff0000'}]}";
    render_fixture_load_scenario(format, 2.95);
    assert_int_equal(count_red_pixels(draw_after_rain()), 0);
    render_fixture_load_scenario(format, 6.0);
    assert_in_range(count_red_pixels(draw_after_rain()), WIDTH * HEIGHT / 2, WIDTH * HEIGHT);
}

TEST(a_reflection_omits_what_the_fog_hides) {
    static const char format[] =
        "{" RAIN ", 'map': {'rows': ['.........', '.........', '.........']}, 'fog': {'radius': %d, 'minimap': false},"
        " 'hero': {'path': [[0, 1]], 'torch': false}, 'camera': {'position': [1, 1, 1], 'target': [2, 0, 1], 'mode': "
        "'fixed'},"
        " 'objects': [{'shape': 'puddle', 'position': [2, 1], 'size': [3, 0, 3]},"
        " {'shape': 'box', 'position': [7, 1], 'size': [1, 9, 1], 'color': '#ff0000', 'glow': 1}]}";
    render_fixture_load_scenario(format, 12);
    assert_in_range(count_red_pixels(draw_after_rain()), 500, WIDTH * HEIGHT);
    render_fixture_load_scenario(format, 4);
    assert_int_equal(count_red_pixels(draw_after_rain()), 0);
}

/* Draws a red light with a range of 1.5 m, 8 m from the camera, and `obstacle` between them. */
static image_buffer draw_distant_lamp(const reference_camera *camera, const char *obstacle) {
    render_fixture_load_scenario(
        "{" RAIN ", " CAMERA_FORMAT ", 'objects': [%s"
        "{'shape': 'box', 'position': [0, -0.5, 0], 'size': [30, 0.52, 30], 'color': '#404040',"
        " 'surface': 'stone'}, {'position': [0, -4], 'light': {'color': '#ff0000', 'range': 1.5,"
        " 'height': 1.5, 'flame': 0, 'flicker': 0}}]}",
        CAMERA_VALUES(*camera), obstacle);
    return draw_after_rain();
}

TEST(a_streak_runs_toward_the_viewer_beyond_the_range_of_its_light) {
    /* It looks at the point halfway to the light, where a mirror would show that. */
    const reference_camera camera = {{0, 1.5, 4}, {0, 0, 0}, 40};
    image_buffer image = draw_distant_lamp(&camera, "");
    int length = 0, width = 0;
    for (int y = 0; y < HEIGHT; y++) length += is_red(&image, WIDTH / 2, y);
    for (int x = 0; x < WIDTH; x++) width += is_red(&image, x, HEIGHT / 2);
    assert_true(is_red(&image, WIDTH / 2, HEIGHT / 2));
    assert_in_range(width, 4, length / 3);
    image_free(&image);
}

TEST(a_wall_stops_a_streak) {
    const reference_camera camera = {{0, 1.5, 4}, {0, 0, 0}, 40};
    assert_int_equal(count_red_pixels(draw_distant_lamp(
                         &camera, "{'shape': 'box', 'position': [0, -2.2], 'size': [9, 3, 0.1], 'color': '#404040'},")),
                     0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reflection_in_a_flat_puddle_lies_where_a_mirrored_camera_puts_it),
        cmocka_unit_test(a_pond_does_not_reflect_what_is_under_it),
        cmocka_unit_test(a_reflection_omits_what_the_fog_hides),
        cmocka_unit_test(a_streak_runs_toward_the_viewer_beyond_the_range_of_its_light),
        cmocka_unit_test(a_wall_stops_a_streak),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
