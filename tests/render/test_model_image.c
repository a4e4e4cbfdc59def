/* Tests of rendered models and textures, which call the renderer in-process. */
#include "core/sim/frame_builder.h"
#include "render/renderer.h"
#include "tests/support/sandbox.h"

#include <stdio.h>

static constexpr int IMAGE_SIZE = 96;
#define COMMON_SETTINGS "'hud': false, 'size': [96, 96]"
/* The square from (-0.5, 0) to (0.5, 1) in the plane z = 0 fills the image. */
#define FRONT_VIEW \
    COMMON_SETTINGS ", 'ground': false, 'camera': {'position': [0, 0.5, 20], 'target': [0, 0.5, 0], 'fov': 2.864}"

static frame_renderer *renderer;

/* Renders `layer` after `frame_count` frames. The image is valid until the next call. */
static const image_buffer *render_scenario(const char *json, int frame_count, render_layer layer) {
    sim_state *sim = run_simulation(json, frame_count);
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    error_info error = {};
    const image_buffer *image = renderer_draw_frame(renderer, &frame, layer, IMAGE_SIZE, IMAGE_SIZE, &error);
    if (!image) fail_msg("%s", error.message);
    renderer_invalidate_caches(renderer);
    frame_builder_free(&builder);
    free_simulation(sim);
    return image;
}

/* Writes a texture whose top quadrants are red and green, and whose bottom quadrants are blue and white. */
static void write_quadrant_texture(void) {
    image_buffer image = image_create(16, 16, 4);
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            for (int channel = 0; channel < 3; channel++)
                image_get_pixel(&image, x, y)[channel] = channel == x / 8 + y / 8 * 2 || (x >= 8 && y >= 8) ? 255 : 0;
    /* The alpha channel is 0, and the renderer must ignore it. */
    write_png("quadrants.png", &image);
    image_free(&image);
}

static void assert_quadrant_colors(const image_buffer *image, int left, int top, int size) {
    for (int channel = 0; channel < 3; channel++) {
        const uint8_t *rgb =
            image_get_pixel(image, left + size / 4 + channel % 2 * size / 2, top + size / 4 + channel / 2 * size / 2);
        assert_true(rgb[channel] > 60 && rgb[channel] > 2 * rgb[(channel + 1) % 3] &&
                    rgb[channel] > 2 * rgb[(channel + 2) % 3]);
    }
}

static int count_differences(const uint8_t *first, const uint8_t *second, int tolerance) {
    int count = 0;
    for (int i = 0; i < 3 * IMAGE_SIZE * IMAGE_SIZE; i++) count += abs(first[i] - second[i]) > tolerance;
    return count / 3;
}

TEST(texture_is_upright_on_primitives_and_on_models_with_or_without_uvs) {
    write_quadrant_texture();
    run_checked("printf 'v 0 0 0\\nv 3 0 0\\nv 3 2 0\\nv 0 2 0\\nvt 0 0\\nvt 1 0\\nvt 1 1\\nvt 0 1\\n' >base;"
                "(cat base; echo f 1/1 2/2 3/3 4/4) >uvs.obj; (cat base; echo f 1 2 3 4) >bare.obj;"
                "(cat base; echo f 4/4 3/3 2/2 1/1) >back.obj");
    const char *const objects[] = {"'shape': 'box'", "'model': 'uvs.obj'", "'model': 'bare.obj'",
                                   "'model': 'back.obj'"};
    for (int i = 0; i < COUNT_OF(objects); i++)
        assert_quadrant_colors(
            render_scenario(path_format("{" FRONT_VIEW
                                        ", 'objects': [{%s, 'size': [1, 1, 0.1], 'texture': 'quadrants.png'}]}",
                                        objects[i])
                                .text,
                            1, LAYER_COLOR),
            0, 0, IMAGE_SIZE);
}

TEST(texture_override_tiles_each_meter_of_its_material_only) {
    write_quadrant_texture();
    const char *const scene =
        "{" COMMON_SETTINGS ", 'camera': {'mode': 'top'}, 'map': {'rows': ['.#', ',.'], 'legend': {',': "
        "{'ground': 'sand'}}}, 'textures': {%s}}";
    const size_t sand_offset = 3 * (IMAGE_SIZE * (IMAGE_SIZE - 10) + 10);
    uint8_t before[3];
    memcpy(before, render_scenario(path_format(scene, "").text, 1, LAYER_COLOR)->pixels + sand_offset, 3);
    const image_buffer *image = render_scenario(
        path_format(scene, "'flagstone': 'quadrants.png', 'ashlar': 'quadrants.png'").text, 1, LAYER_COLOR);
    assert_quadrant_colors(image, IMAGE_SIZE / 2, IMAGE_SIZE / 2, IMAGE_SIZE / 2);
    assert_quadrant_colors(image, IMAGE_SIZE / 2, 0, IMAGE_SIZE / 2);
    assert_memory_equal(image->pixels + sand_offset, before, 3);
    assert_quadrant_colors(
        render_scenario("{" COMMON_SETTINGS
                        ", 'map': {'rows': ['#', '.']}, 'textures': {'brick': 'quadrants.png'}, 'camera': "
                        "{'position': [0, 0.5, 20.5], 'target': [0, 0.5, 0], 'fov': 2.864}}",
                        1, LAYER_COLOR),
        0, 0, IMAGE_SIZE);
}

/* Writes an OBJ file with a square grid of `size` by `size` quads. */
static void write_grid_obj(const char *path, int size) {
    FILE *file = fopen(path, "w");
    if (!file) {
        fail_msg("cannot open %s for writing", path);
        return;
    }
    for (int i = 0; i < (size + 1) * (size + 1); i++) fprintf(file, "v %d %d 0\n", i % (size + 1), i / (size + 1));
    for (int i = 1; i < size * (size + 1); i++)
        if (i % (size + 1)) fprintf(file, "f %d %d %d %d\n", i, i + 1, i + size + 2, i + size + 1);
    fclose(file);
}

TEST(subpixel_triangles_cover_the_same_pixels_as_one_quad) {
    write_grid_obj("coarse.obj", 1);
    write_grid_obj("fine.obj", 60);
    rng_state rng = {.seed = 5};
    for (int iteration = 0; iteration < 4; iteration++) {
        const file_path transform_json = path_format(
            "'size': [0.5, 0.4, 1], 'position': [%f, %f, 0], 'yaw': %f, 'pitch': %f}]}", rng_next_unit(&rng) - 0.5,
            0.1 + 0.6 * rng_next_unit(&rng), 60 * rng_next_unit(&rng), 90 * rng_next_unit(&rng));
        uint8_t coarse[3 * IMAGE_SIZE * IMAGE_SIZE], black[3 * IMAGE_SIZE * IMAGE_SIZE] = {};
        memcpy(coarse,
               render_scenario(
                   path_format("{" FRONT_VIEW ", 'objects': [{'model': 'coarse.obj', %s", transform_json.text).text, 1,
                   LAYER_IDS)
                   ->pixels,
               sizeof coarse);
        const image_buffer *fine = render_scenario(
            path_format("{" FRONT_VIEW ", 'objects': [{'model': 'fine.obj', %s", transform_json.text).text, 1,
            LAYER_IDS);
        assert_true(count_differences(coarse, black, 0) > 50);
        /* OpenGL snaps vertices to a subpixel grid, which can change one edge pixel. */
        assert_in_range(count_differences(coarse, fine->pixels, 0), 0, 1);
    }
}

TEST(textured_pieces_match_the_intact_object_at_impact) {
    const char *const lathe = "'shape': 'lathe', 'sides': 9, 'texture': 'scenarios/assets/glaze.png', 'profile': "
                              "[[0.7, 0], [0.8, 0.9], [0.7, 0.9], [0.6, 0], [0.7, 0]]";
    const char *const objects[] = {"'shape': 'box', 'texture': 'scenarios/assets/glaze.png'",
                                   "'model': 'scenarios/assets/urn.obj', 'scale': [1.5, 1.2, 1.3]",
                                   "'model': 'scenarios/assets/arch.obj', 'scale': 0.7, 'texture': 'brick'",
                                   "'model': 'inside-out.obj', 'scale': 0.7, 'texture': 'scenarios/assets/glaze.png'",
                                   lathe};
    run_checked("awk '/^f/ {print $1, $5, $4, $3, $2; next} 1' scenarios/assets/arch.obj >inside-out.obj");
    const char *const scene =
        "{" COMMON_SETTINGS ", 'ground': false, 'hits': [{'at': 0.03, 'target': 'a'}], 'shatter': {'piece_scale': 1, "
        "'sparks': 0, 'dust': 0,"
        " 'power': 0, 'burst_up': 0, 'gravity': 0.1, 'topple_rate': 0.1}, 'camera': {'position': [1.5, 2, 1.6], "
        "'target': [0, 0.6, 0]}, 'objects': [{'id': 'a', 'breakable': true, 'yaw': 25, %s}]}";
    for (int i = 0; i < COUNT_OF(objects); i++) {
        uint8_t intact[3 * IMAGE_SIZE * IMAGE_SIZE], black[3 * IMAGE_SIZE * IMAGE_SIZE] = {};
        memcpy(intact, render_scenario(path_format(scene, objects[i]).text, 1, LAYER_COLOR)->pixels, sizeof intact);
        const int covered_count = count_differences(intact, black, 20);
        const int changed_count =
            count_differences(intact, render_scenario(path_format(scene, objects[i]).text, 2, LAYER_COLOR)->pixels, 12);
        assert_true(covered_count > 1500);
        assert_in_range(changed_count, 0, covered_count / 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(texture_is_upright_on_primitives_and_on_models_with_or_without_uvs),
        sandboxed_test(texture_override_tiles_each_meter_of_its_material_only),
        sandboxed_test(subpixel_triangles_cover_the_same_pixels_as_one_quad),
        sandboxed_test(textured_pieces_match_the_intact_object_at_impact),
    };
    renderer = renderer_create(BACKEND_AUTO, 1, &(error_info){});
    const int failed = renderer ? cmocka_run_group_tests(tests, nullptr, nullptr) : 1;
    renderer_destroy(renderer);
    return failed;
}
