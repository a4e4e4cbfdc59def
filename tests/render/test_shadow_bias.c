/* Shadows that depth biases must not create: on the lit side of a convex solid, and above a buried one. */
#include "tests/support/render_fixture.h"

static constexpr int WIDTH = 240;
static constexpr int HEIGHT = 180;

static void a_sphere_has_no_shadow_on_the_side_that_faces_the_sun(void **) {
    constexpr double RADIUS = 0.5;
    constexpr double HEIGHT_OF_CENTER = 0.5;
    constexpr double MIN_SUN_COSINE = 0.3;
    for (int step = 0; step < 40; step++) {
        const double distance = 0.75 * pow(1.05, step);
        const reference_camera camera = {
            {0.6 * distance, HEIGHT_OF_CENTER + 0.48 * distance, 0.64 * distance}, {0, HEIGHT_OF_CENTER, 0}, 45};
        render_fixture_load_scenario("{'stage': 'outdoors', 'hud': false, 'objects': [{'shape': 'sphere'}],"
                                     " 'camera': {'position': [%g, %g, %g], 'target': [0, 0.5, 0], 'fov': 45}}",
                                     camera.position[0], camera.position[1], camera.position[2]);
        frame_data *frame = render_fixture_seek_frame(1);
        image_buffer shadowed = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
        frame->lighting.sun_casts_shadows = false;
        image_buffer expected = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
        int tested_count = 0, mismatch_count = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            const int x = i % WIDTH, y = i / WIDTH;
            const reference_ray ray = reference_camera_compute_ray(&camera, &expected, x + 0.5, y + 0.5);
            const vec3s origin = vec3_make(ray.origin[0], ray.origin[1] - HEIGHT_OF_CENTER, ray.origin[2]);
            const vec3s direction =
                glms_vec3_normalize(vec3_make(ray.direction[0], ray.direction[1], ray.direction[2]));
            const float closest = -glms_vec3_dot(origin, direction);
            const double squared_half_chord = RADIUS * RADIUS - glms_vec3_norm2(origin) + closest * closest;
            if (squared_half_chord < RADIUS * RADIUS / 4) continue; /* The silhouette is blended with the ground. */
            const vec3s hit = glms_vec3_muladds(direction, closest - (float)sqrt(squared_half_chord), origin);
            if (glms_vec3_dot(hit, frame->lighting.sun_direction) < MIN_SUN_COSINE * RADIUS) continue;
            tested_count++;
            mismatch_count += image_get_color(&shadowed, x, y) != image_get_color(&expected, x, y);
        }
        image_free(&shadowed);
        image_free(&expected);
        assert_true(tested_count > 100);
        if (mismatch_count > 0) fail_msg("%d pixels are shadowed at a distance of %g", mismatch_count, distance);
    }
}

static void a_buried_object_casts_no_shadow_from_the_sun_or_the_torch(void **) {
    static const char *const stages[] = {"'stage': 'outdoors'",
                                         "'stage': 'dungeon', 'hero': {'path': [[0, 0]], 'torch': {}}"};
    for (int i = 0; i < COUNT_OF(stages); i++) {
        image_buffer images[2];
        for (int is_deep = 0; is_deep < 2; is_deep++) {
            render_fixture_load_scenario("{%s, 'hud': false, 'objects': [{'shape': 'box', 'position': [1.5, %g, 0]}],"
                                         " 'camera': {'position': [2, 4, 4], 'target': [0, 0, 0]}}",
                                         stages[i], is_deep ? -5 : -1.005);
            render_fixture_seek_frame(1);
            images[is_deep] = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
        }
        const int difference_count = image_count_differences(&images[0], &images[1], 0);
        image_free(&images[0]);
        image_free(&images[1]);
        assert_int_equal(difference_count, 0);
    }
}

/* The camera looks straight down on a slab 0.1 m high. A 1.1 m box or wall, whose +x face is at x = 0.5, shades it. */
static void a_low_sun_casts_a_shadow_of_the_geometric_length_without_acne(void **) {
    static const char *const casters[] = {
        "'objects': [{'shape': 'box', 'position': [0, 3], 'size': [1, 1.1, 7]},",
        "'map': {'wall_height': 1.1, 'rows': ['#.', '#.', '#.', '#.', '#.', '#.', '#.']}, 'objects': ["};
    for (int i = 0; i < 2 * COUNT_OF(casters); i++) {
        const double elevation = i < 2 ? 6 : 15, azimuth = 172, radians = M_PI / 180;
        const double end_x = 0.5 + fabs(cos(azimuth * radians)) / tan(elevation * radians);
        const reference_camera camera = {{end_x, 5.1, 3.501}, {end_x, 0.1, 3.5}, 30};
        render_fixture_load_scenario(
            "{'hud': false, 'weather': {'presets': {'clear': {'sun_elevation': %g, 'sun_azimuth': %g}}},"
            " 'camera': {'position': [%g, 5.1, 3.501], 'target': [%g, 0.1, 3.5], 'fov': 30},"
            " %s {'shape': 'box', 'position': [8, 3], 'size': [14, 0.1, 7]}]}",
            elevation, azimuth, end_x, end_x, casters[i % 2]);
        frame_data *frame = render_fixture_seek_frame(1);
        image_buffer shadowed = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
        frame->lighting.sun_casts_shadows = false;
        image_buffer lit = render_fixture_draw_layer(LAYER_COLOR, WIDTH, HEIGHT);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            const int x = pixel % WIDTH, y = pixel / WIDTH;
            const reference_ray ray = reference_camera_compute_ray(&camera, &lit, x + 0.5, y + 0.5);
            /* The normal offset lifts the slab by up to 6 cm, which shortens the shadow by as many percent. */
            const double fraction = (ray.origin[0] + 5 * ray.direction[0] - 0.5) / (end_x - 0.5);
            const bool is_lit = image_get_color(&shadowed, x, y) == image_get_color(&lit, x, y);
            if (fraction < 0.92 || fraction > 1.01) assert_int_equal(is_lit, fraction > 1);
        }
        image_free(&shadowed);
        image_free(&lit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_sphere_has_no_shadow_on_the_side_that_faces_the_sun),
                                       cmocka_unit_test(a_buried_object_casts_no_shadow_from_the_sun_or_the_torch),
                                       cmocka_unit_test(a_low_sun_casts_a_shadow_of_the_geometric_length_without_acne)};
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
