/* Draws small scenes at high quality, and compares them with geometric optics. */
#include "render/quality/disc_filter.h"
#include "tests/support/gltf_fixture.h"
#include "tests/support/render_fixture.h"
#include "tests/support/rng.h"

static constexpr int SIZE = 64;
static constexpr int CENTER = SIZE / 2;

#define COMMON "'hud': false, 'quality': 'high', 'ground': false, "
#define FLOOR "{'shape': 'box', 'size': [40, 0.1, 40], 'position': [0, -0.1, 0], 'color': '#bcbcbc', 'roughness': 1}"
/* It sees the floor from -1 to 1 in x, with +x to the right. */
#define DOWNWARD_CAMERA "'camera': {'position': [0, 1, 0], 'target': [0, 0, 0], 'fov': 90}"
#define MIRROR_MATERIAL "'color': '#ffffff', 'metalness': 1, 'roughness': 0"
#define MATTE_GRAY "'color': '#bcbcbc', 'roughness': 1"
#define LAMP_LIGHT "'light': {'color': '#ffffff', 'intensity': 3, 'range': 9, 'flicker': 0, 'flame': 0, 'height': "

static image_buffer images[4];
static int image_count;

static void free_images(void) {
    for (; image_count > 0; image_count--) image_free(&images[image_count - 1]);
}

/* The image is valid until a few more have been drawn. */
static const image_buffer *draw_image(void) {
    static int next;
    image_buffer *image = &images[next];
    if (next < image_count) image_free(image);
    image_count = MAX(image_count, next + 1);
    next = (next + 1) % COUNT_OF(images);
    *image = render_fixture_draw_layer(LAYER_COLOR, SIZE, SIZE);
    return image;
}

/* Returns the first frame, in which a white surface gets the radiance `ambient`, and `sun` from straight above. */
static frame_data *seek_lit_frame(double ambient, double sun) {
    frame_data *frame = render_fixture_seek_frame(1);
    const vec3s ambient_color = glms_vec3_broadcast((float)(M_PI * ambient));
    frame->lighting = (frame_lighting){.sun_direction = vec3_make(0, 1, 0),
                                       .sun_color = glms_vec3_broadcast((float)(M_PI * sun)),
                                       .sky_ambient = ambient_color,
                                       .ground_ambient = ambient_color,
                                       .sun_casts_shadows = true};
    return frame;
}

static int get_level(const image_buffer *image, int x, int y) {
    return image_get_pixel(image, x, y)[1];
}

/* Returns the radiance of a gray pixel below the shoulder of Khronos PBR Neutral, and above its toe. */
static double get_radiance(const image_buffer *image, int x, int y) {
    return pow((get_level(image, x, y) / 255.0 + 0.055) / 1.055, 2.4) + 0.04;
}

/* Counts the pixels of the middle row that are neither as bright as its one end nor as dark as the other. */
static int measure_transition_width(const image_buffer *image) {
    const int left = get_level(image, 0, CENTER), right = get_level(image, SIZE - 1, CENTER);
    int count = 0;
    for (int x = 0; x < SIZE; x++)
        count += abs(get_level(image, x, CENTER) - left) > 3 && abs(get_level(image, x, CENTER) - right) > 3;
    return count;
}

TEST(an_open_surface_has_its_color_of_the_default_quality) {
    render_fixture_load_scenario("{" COMMON "'stage': 'outdoors', 'objects': [" FLOOR "], " DOWNWARD_CAMERA "}");
    frame_data *frame = render_fixture_seek_frame(1);
    const image_buffer *high = draw_image();
    frame->quality = QUALITY_DEFAULT;
    assert_int_equal(image_count_differences(high, draw_image(), 0), 0);
}

TEST(an_edge_has_the_coverage_of_its_pixels) {
    render_fixture_load_scenario("{" COMMON "'objects': [{'shape': 'box', 'size': [4, 0.001, 4], 'position': [0, 0], "
                                 "'yaw': 3, " MATTE_GRAY "}], "
                                 "'camera': {'position': [2, 1, 0], 'target': [2, 0, 0], 'fov': 90}}");
    seek_lit_frame(1, 0);
    const image_buffer *image = draw_image();
    bool has_level[UINT8_MAX + 1] = {};
    int level_count = 0;
    for (int i = 0; i < SIZE * SIZE; i++) {
        level_count += !has_level[get_level(image, i % SIZE, i / SIZE)];
        has_level[get_level(image, i % SIZE, i / SIZE)] = true;
    }
    assert_int_equal(level_count, 6 + 1);
}

TEST(a_penumbra_is_the_segment_of_the_suns_disc_and_has_no_noise) {
    constexpr double ROOF_HEIGHT = 20;
    constexpr double SUN_RADIUS = 0.025;
    render_fixture_load_scenario("{" COMMON "'objects': [" FLOOR ", {'shape': 'box', 'size': [10, 0.01, 10], "
                                 "'position': [-5, %g, 0]}], " DOWNWARD_CAMERA "}",
                                 ROOF_HEIGHT);
    seek_lit_frame(0.3, 0.8);
    const image_buffer *image = draw_image();
    const double shadowed = get_radiance(image, 0, CENTER), lit = get_radiance(image, SIZE - 1, CENTER);
    assert_true(lit > 3 * shadowed);
    for (int x = 0; x < SIZE; x++) {
        const double offset = CLAMP((x + 0.5 - CENTER) / CENTER / (ROOF_HEIGHT * SUN_RADIUS), -1.0, 1.0);
        const double expected = 0.5 + (asin(offset) + offset * sqrt(1 - offset * offset)) / M_PI;
        assert_near((get_radiance(image, x, CENTER) - shadowed) / (lit - shadowed), expected, 0.06);
        for (int y = 1; y < SIZE; y++) assert_int_equal(get_level(image, x, y), get_level(image, x, 0));
    }
}

TEST(ambient_light_falls_smoothly_toward_a_wall) {
    render_fixture_load_scenario("{" COMMON "'objects': [" FLOOR ", {'shape': 'box', 'size': [1, 9, 40], "
                                 "'position': [-1.5, 0]}], " DOWNWARD_CAMERA "}");
    seek_lit_frame(1, 0);
    const image_buffer *image = draw_image();
    for (int x = 2; x < SIZE; x++) assert_true(get_level(image, x, CENTER) >= get_level(image, x - 1, CENTER));
    /* The wall hides nearly half the sky beside its base. Other light is dimmed by up to a fifth as well. */
    const double ratio = get_radiance(image, 1, CENTER) / get_radiance(image, SIZE - 1, CENTER);
    assert_true(ratio > 0.5 * 0.8 && ratio < 0.6);
}

TEST(no_lamplight_passes_a_thin_wall_however_near_the_lamp_is) {
    static const double distances[] = {0.02, 0.08, 0.25, 0.7};
    for (int i = 0; i < COUNT_OF(distances); i++) {
        render_fixture_load_scenario("{" COMMON "'objects': [" FLOOR
                                     ", {'shape': 'box', 'size': [0.01, 0.95, 9], 'position': [0, 0]}, "
                                     "{'position': [%g, 0], " LAMP_LIGHT "0.5}}], " DOWNWARD_CAMERA "}",
                                     -distances[i]);
        seek_lit_frame(0, 0);
        const image_buffer *image = draw_image();
        assert_true(get_level(image, CENTER / 2, CENTER) > 120);
        /* The bounce term leaves 8% of the light in a shadow. */
        for (int x = CENTER + 4; x < SIZE; x++) assert_true(get_level(image, x, CENTER) < 50);
    }
}

TEST(a_lamp_shines_through_its_own_housing) {
    static const char *const housings[] = {
        "{'shape': 'sphere', 'size': [0.3, 0.3, 0.3], 'position': [0, 1.85, 0]}",
        /* It is too large to be taken for a housing by its size. */
        "{'shape': 'lathe', 'profile': [[0.2, 1.8], [0.2, 2.2], [1, 2.21], [1, 2.3]]}"};
#define LAMP_SCENE(housing) \
    "{" COMMON "'objects': [" FLOOR ", {'position': [0, 0], " LAMP_LIGHT "2}}" housing "], " \
    "'camera': {'position': [3, 0.5, 0], 'target': [3, 0, 0], 'fov': 30}}"
    render_fixture_load_scenario(LAMP_SCENE(""));
    seek_lit_frame(0, 0);
    const int expected = get_level(draw_image(), CENTER, CENTER);
    assert_true(expected > 10);
    for (int i = 0; i < COUNT_OF(housings); i++) {
        render_fixture_load_scenario(LAMP_SCENE(", %s"), housings[i]);
        seek_lit_frame(0, 0);
        assert_int_equal(get_level(draw_image(), CENTER, CENTER), expected);
    }
#undef LAMP_SCENE
}

TEST(an_alpha_mask_shapes_the_shadow) {
    write_rgba_png("map.png", 2, 1, (uint32_t[]){0x000000ff, 0x00000000});
    write_quads_gltf("leaf.gltf", &GLTF_UNIT_QUAD, 1,
                     "'images': [{'uri': 'map.png'}], 'textures': [{'source': 0}], 'materials': [{'alphaMode': 'MASK', "
                     "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]");
    render_fixture_load_scenario("{" COMMON "'objects': [" FLOOR ", {'model': 'leaf.gltf', 'scale': 6, "
                                 "'position': [0, 1.5, 4]}], " DOWNWARD_CAMERA "}");
    seek_lit_frame(0, 1)->lighting.sun_direction = glms_vec3_normalize(vec3_make(0, 1, 1));
    const image_buffer *image = draw_image();
    assert_int_equal(get_level(image, CENTER / 2, CENTER), 0);
    assert_true(get_level(image, 3 * CENTER / 2, CENTER) > 120);
}

/* Returns the mean position of the red pixels from row `top` on, and fails if there are none. */
static vec2s find_red_centroid(const image_buffer *image, int top) {
    vec2s sum = {};
    int count = 0;
    for (int y = top; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++) {
            const uint8_t *pixel = image_get_pixel(image, x, y);
            if (pixel[0] < pixel[1] + 40) continue;
            sum = glms_vec2_add(sum, (vec2s){{(float)x + 0.5F, (float)y + 0.5F}});
            count++;
        }
    }
    assert_true(count > 0);
    return glms_vec2_divs(sum, (float)count);
}

/* Asserts that the ray through `pixel` of `camera` passes within `tolerance` meters of `point`. */
static void assert_ray_passes(const reference_camera *camera, const image_buffer *image, vec2s pixel, vec3s point,
                              double tolerance) {
    const reference_ray ray = reference_camera_compute_ray(camera, image, pixel.x, pixel.y);
    const double t = (point.z - ray.origin[2]) / ray.direction[2];
    assert_near(ray.origin[0] + t * ray.direction[0], point.x, tolerance);
    assert_near(ray.origin[1] + t * ray.direction[1], point.y, tolerance);
}

#define RED_BALL "{'shape': 'sphere', 'size': [0.6, 0.6, 0.6], 'color': '#e00000', 'glow': 1, 'position': [%g, %g, %g]}"

TEST(a_mirror_shows_what_is_behind_the_camera_at_its_mirror_image) {
    const reference_camera camera = {{0, 1, 3}, {0, 1, 0}, 40};
    rng_state rng = {.seed = 17};
    for (int i = 0; i < 4; i++) {
        const vec3s ball = vec3_make(3 * rng_next_unit(&rng) - 1.5, 2 * rng_next_unit(&rng), 4 + rng_next_unit(&rng));
        render_fixture_load_scenario(
            "{" COMMON "'objects': [{'shape': 'box', 'size': [9, 9, 1], 'position': [0, -3, -0.5], " MIRROR_MATERIAL
            "}, " RED_BALL "], 'camera': {'position': [0, 1, 3], 'target': [0, 1, 0]}}",
            ball.x, ball.y - 0.3, ball.z);
        seek_lit_frame(0, 0);
        const image_buffer *image = draw_image();
        assert_ray_passes(&camera, image, find_red_centroid(image, 0), vec3_make(ball.x, ball.y, -ball.z), 0.05);
    }
}

TEST(a_puddle_shows_an_object_where_a_mirrored_camera_does) {
    const reference_camera camera = {{0, 1, 4}, {0, 0, 0}, 40};
    render_fixture_load_scenario(
        "{'hud': false, 'quality': 'high', 'ground': 'cobble', 'weather': {'schedule': [{'preset': "
        "'rain'}], 'presets': {'rain': {'lightning': 0}}}, 'objects': [{'shape': 'puddle', 'position': [0, 1], "
        "'scale': [9, 1, 9]}, " RED_BALL "], 'camera': {'position': [0, 1, 4], 'target': [0, 0, 0]}}",
        0.5, 0.5, -1.0);
    render_fixture_seek_frame(180)->weather.rain = 0;
    const image_buffer *image = draw_image();
    assert_ray_passes(&camera, image, find_red_centroid(image, CENTER), vec3_make(0.5, 2 * 0.012 - 0.8, -1), 0.05);
}

TEST(a_mirror_shows_nothing_that_the_fog_hides) {
    for (int has_fog = 0; has_fog < 2; has_fog++) {
        /* The middle row of the mirror shows the ground and the far end of a long beam, 12 m behind the camera. */
        render_fixture_load_scenario(
            "{'hud': false, 'quality': 'high', 'hero': {'path': [[1, 0]], 'torch': false}, 'fog': {'radius': 3, "
            "'enabled': %s}, "
            "'objects': [{'shape': 'box', 'size': [0.8, 2, 0.1], 'position': [0, -1], " MIRROR_MATERIAL "}, "
            "{'shape': 'box', 'size': [0.2, 0.2, 40], 'position': [0, 0], 'color': '#ff0000', 'glow': 1}], "
            "'camera': {'mode': 'fixed', 'position': [0, 1, 0], 'target': [0, 0.93, -1], 'fov': 3}}",
            has_fog ? "true" : "false");
        frame_data *frame = render_fixture_seek_frame(60);
        frame->lighting.sun_color = glms_vec3_zero();
        const image_buffer *image = draw_image();
        const uint32_t beam = image_get_color(image, CENTER, CENTER), ground = image_get_color(image, 2, CENTER);
        assert_true(has_fog ? beam == 0 && ground == 0 : beam >> 16 > 200 && ground > 0);
    }
}

TEST(the_plan_style_changes_no_reflection_under_a_perspective_camera) {
    const image_buffer *results[2];
    for (int has_plan = 0; has_plan < COUNT_OF(results); has_plan++) {
        /* The mirror fills the image, and shows the floor and the wall behind the camera. */
        render_fixture_load_scenario(
            "{'hud': false, 'quality': 'high', 'fog': {'enabled': false}, 'hero': {'path': [[1, 1]], 'torch': false}, "
            "'map': {'rows': ['#####', '#...#', '#...#', '#...#', '#...#', '#####'], 'plan': %s}, "
            "'objects': [{'shape': 'box', 'size': [2, 2, 0.1], 'position': [2, 2], " MIRROR_MATERIAL "}], "
            "'camera': {'mode': 'fixed', 'position': [2, 1, 3], 'target': [2, 0.7, 2], 'fov': 40}}",
            has_plan ? "true" : "false");
        seek_lit_frame(0.5, 0);
        results[has_plan] = draw_image();
    }
    assert_true(get_level(results[0], CENTER, 0) > 0 && get_level(results[0], CENTER, SIZE - 1) > 0);
    assert_memory_equal(results[1]->pixels, results[0]->pixels, (size_t)(SIZE * SIZE * results[0]->channels));
}

#define GRAY_AND_BLACK_WALL \
    "'objects': [{'shape': 'box', 'size': [20, 20, 0.001], 'position': [-10, -10, -2], " MATTE_GRAY "}, " \
    "{'shape': 'box', 'size': [20, 20, 0.001], 'position': [10, -10, -2], 'color': '#000000', 'roughness': 1}], "

TEST(a_lens_blurs_an_edge_by_its_circle_of_confusion) {
    /* At this size, the greatest radius is 5 pixels. The focal length is 32 pixels. */
    static const struct {
        double focus, expected_width;
    } cases[] = {{2, 0}, {1, 0.5 * 32 * (1 - 0.5)}, {8, 0.5 * 32 * (0.5 - 0.125)}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        render_fixture_load_scenario("{" COMMON GRAY_AND_BLACK_WALL
                                     "'camera': {'position': [0, 0, 0], 'target': [0, 0, -1], "
                                     "'fov': 90, 'aperture': 0.5, 'focus': %g}}",
                                     cases[i].focus);
        seek_lit_frame(1, 0);
        assert_near(measure_transition_width(draw_image()), cases[i].expected_width, 1.5);
    }
}

#define FLAME_SCENE \
    "{" COMMON "'objects': [{'position': [0, -2], 'light': {'height': 1, 'flame': 0.8, 'flicker': 0}}], " \
    "'camera': {'position': [0, 1.2, 0], 'target': [0, 1.2, -1], 'fov': 60, 'aperture': %g, 'focus': %g}}"

TEST(a_flame_is_blurred_by_its_own_depth_and_not_by_that_of_the_background) {
    render_fixture_load_scenario(FLAME_SCENE, 0.0, 2.0);
    seek_lit_frame(0, 0);
    const image_buffer *sharp = draw_image();
    assert_true(get_level(sharp, CENTER, CENTER) > 200);
    render_fixture_load_scenario(FLAME_SCENE, 0.3, 2.0);
    seek_lit_frame(0, 0);
    /* In focus it has one sample in each pixel instead of six, which differs along its outline. */
    assert_int_equal(image_count_differences(sharp, draw_image(), 60), 0);
    render_fixture_load_scenario(FLAME_SCENE, 0.3, 1.0);
    seek_lit_frame(0, 0);
    assert_true(image_count_differences(sharp, draw_image(), 60) > 40);
}

TEST(an_edge_in_focus_shows_no_detail_of_a_blurred_background) {
    /* The edge covers half of column CENTER, and a black line of one pixel crosses the wall behind it. */
    render_fixture_load_scenario(
        "{" COMMON "'objects': [{'shape': 'box', 'size': [4, 8, 0.001], 'position': [-1.984375, -4, -1], "
        "'color': '#000000', 'roughness': 1}, {'shape': 'box', 'size': [40, 40, 0.001], 'position': [0, -20, "
        "-8], " MATTE_GRAY "}, {'shape': 'box', 'size': [40, 0.25, 0.001], 'position': [0, -0.25, -7.99], "
        "'color': '#000000', 'roughness': 1}], "
        "'camera': {'position': [0, 0, 0], 'target': [0, 0, -1], 'fov': 90, 'aperture': 0.35, 'focus': 1}}");
    seek_lit_frame(1, 0);
    const image_buffer *image = draw_image();
    for (int y = 0; y < SIZE; y++)
        assert_near(get_level(image, CENTER, y), sqrt(0.5) * get_level(image, CENTER + 1, y), 6);
}

TEST(the_disc_filter_spreads_an_impulse_evenly_over_its_area) {
    rng_state rng = {.seed = 5};
    float_plane input = {}, output = {};
    *float_plane_resize(&input, (pixel_rect){0, 0, 1, 1}) = 1;
    for (int i = 0; i < 20; i++) {
        const float radius = (float)(2 + 20 * rng_next_unit(&rng));
        const pixel_rect rect = disc_filter_expand_rect(input.rect, radius);
        disc_filter_apply(&input, radius, rect, &output);
        double sum = 0;
        for (int index = 0; index < pixel_rect_get_area(rect); index++) {
            const int x = rect.x + index % rect.width, y = rect.y + index / rect.width;
            const double value = output.values.items[index], distance = hypot(x, y);
            if (distance < radius - 1) assert_near(value * M_PI * radius * radius, 1, 0.02);
            if (distance > radius + 1) assert_near(value, 0, 1e-9);
            sum += value;
        }
        assert_near(sum, 1, 1e-4);
    }
    mem_free(input.values.items);
    mem_free(output.values.items);
}

TEST(a_shutter_blurs_an_edge_by_the_distance_that_it_moves) {
    /* The camera moves 3 m/s, which is 48 pixels a second. */
    for (int i = 0; i < 3; i++) {
        render_fixture_load_scenario(
            "{" COMMON GRAY_AND_BLACK_WALL "'camera': {'fov': 90, 'shutter': %g, 'keyframes': ["
            "{'at': 0, 'position': [-0.05, 0, 0], 'target': [-0.05, 0, -1], 'ease': 'linear'}, "
            "{'at': 1, 'position': [2.95, 0, 0], 'target': [2.95, 0, -1], 'ease': 'linear'}]}}",
            i / 8.0);
        seek_lit_frame(1, 0);
        assert_near(measure_transition_width(draw_image()), 48 * i / 8.0, 1.5);
    }
}

TEST(a_shutter_blurs_the_hero_who_walks_and_not_the_floor) {
    image_buffer drawn[2];
    for (int i = 0; i < COUNT_OF(drawn); i++) {
        render_fixture_load_scenario(
            "{'hud': false, 'quality': 'high', 'hero': {'path': [[0, 0], [9, 0]]}, 'camera': "
            "{'mode': 'fixed', 'position': [1, 0.6, 4], 'target': [1, 0.6, 0], 'shutter': %g}}",
            0.1 * i);
        render_fixture_seek_frame(30);
        drawn[i] = *draw_image();
    }
    assert_true(image_count_differences(&drawn[0], &drawn[1], 8) > 100);
    for (int x = 0; x < SIZE; x++)
        assert_int_equal(image_get_color(&drawn[0], x, SIZE - 1), image_get_color(&drawn[1], x, SIZE - 1));
}

TEST(only_what_is_nearly_white_blooms) {
    for (int is_bright = 0; is_bright < 2; is_bright++) {
        render_fixture_load_scenario("{" COMMON
                                     "'objects': [{'shape': 'box', 'size': [1, 0.001, 4], 'position': [-0.5, 0], "
                                     "'color': '#ffffff'}], " DOWNWARD_CAMERA "}");
        seek_lit_frame(0, is_bright ? 4 : 0.9);
        const image_buffer *image = draw_image();
        const int gain = get_level(image, CENTER + 1, CENTER) - get_level(image, SIZE - 1, CENTER);
        assert_true(is_bright ? gain > 10 : gain == 0);
    }
}

TEST(an_image_does_not_depend_on_those_drawn_before_it) {
    static const char *const paths[] = {"scenarios/shatter.json", "scenarios/storm.json"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        const scenario_source source = {paths[i], nullptr, (const char *[]){"quality=high"}, 1};
        render_fixture_set_scenario(scenario_load_with_options(&source, (scenario_options){}, &(error_info){}));
        for (int frame = 60; frame <= 62; frame++) {
            render_fixture_seek_frame(frame);
            draw_image();
        }
        const image_buffer *cached = draw_image();
        render_fixture_invalidate_caches();
        image_buffer other_size = render_fixture_draw_layer(LAYER_COLOR, 33, 70);
        image_free(&other_size);
        assert_int_equal(image_count_differences(cached, draw_image(), 0), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_open_surface_has_its_color_of_the_default_quality),
        cmocka_unit_test(an_edge_has_the_coverage_of_its_pixels),
        cmocka_unit_test(a_penumbra_is_the_segment_of_the_suns_disc_and_has_no_noise),
        cmocka_unit_test(ambient_light_falls_smoothly_toward_a_wall),
        cmocka_unit_test(no_lamplight_passes_a_thin_wall_however_near_the_lamp_is),
        cmocka_unit_test(a_lamp_shines_through_its_own_housing),
        sandboxed_test(an_alpha_mask_shapes_the_shadow),
        cmocka_unit_test(a_mirror_shows_what_is_behind_the_camera_at_its_mirror_image),
        cmocka_unit_test(a_puddle_shows_an_object_where_a_mirrored_camera_does),
        cmocka_unit_test(a_mirror_shows_nothing_that_the_fog_hides),
        cmocka_unit_test(the_plan_style_changes_no_reflection_under_a_perspective_camera),
        cmocka_unit_test(a_lens_blurs_an_edge_by_its_circle_of_confusion),
        cmocka_unit_test(a_flame_is_blurred_by_its_own_depth_and_not_by_that_of_the_background),
        cmocka_unit_test(an_edge_in_focus_shows_no_detail_of_a_blurred_background),
        cmocka_unit_test(the_disc_filter_spreads_an_impulse_evenly_over_its_area),
        cmocka_unit_test(a_shutter_blurs_an_edge_by_the_distance_that_it_moves),
        cmocka_unit_test(a_shutter_blurs_the_hero_who_walks_and_not_the_floor),
        cmocka_unit_test(only_what_is_nearly_white_blooms),
        cmocka_unit_test(an_image_does_not_depend_on_those_drawn_before_it),
    };
    const int failure_count = cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
    free_images();
    return failure_count;
}
