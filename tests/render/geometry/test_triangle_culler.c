/* Compares the combined output of OpenGL and the micro rasterizer with barycentric coordinates in double precision. */
#include "render/geometry/triangle_culler.h"
#include "tests/support/testing.h"

static constexpr int MAX_SIZE = 260;
static constexpr int ELEMENT_COUNT = MAX_SIZE * MAX_SIZE + MICRO_SPAN_WIDTH;
static constexpr int MAX_TRIANGLE_COUNT = 10;
static constexpr float FAR_DEPTH = 100;

/* The positions are in pixels. Each triangle has one depth, which increases with its index. */
typedef struct {
    vec3s vertices[MAX_TRIANGLE_COUNT][3];
    int count, width, height;
} test_scene;

/* The triangles are from 3 to 768 pixels across, and many extend beyond the image. */
static test_scene generate_scene(rng_state *rng) {
    test_scene scene = {.count = rng_next_below(rng, MAX_TRIANGLE_COUNT + 1)};
    scene.width = 1 + rng_next_below(rng, MAX_SIZE);
    scene.height = 1 + rng_next_below(rng, MAX_SIZE);
    for (int i = 0; i < scene.count; i++) {
        const int width = 3 << rng_next_below(rng, 9), height = 3 << rng_next_below(rng, 9);
        const int left = rng_next_below(rng, scene.width) - width / 2;
        const int top = rng_next_below(rng, scene.height) - height / 2;
        for (int k = 0; k < 3; k++) {
            const double x = left + rng_next_below(rng, 16 * width) / 16.0;
            scene.vertices[i][k] = vec3_make(x, top + rng_next_below(rng, 16 * height) / 16.0, 1 + i);
        }
    }
    return scene;
}

/* Returns 1 + the index of the nearest triangle at pixel (`x`, `y`), 0 for none, or -1 if the center is on an edge. */
static int find_expected_id(const test_scene *scene, int x, int y) {
    for (int i = 0; i < scene->count; i++) {
        double min = INFINITY, max = -INFINITY;
        for (int k = 0; k < 3; k++) {
            const vec3s from = scene->vertices[i][k], to = scene->vertices[i][(k + 1) % 3];
            const double area = (to.x - from.x) * (y + 0.5 - from.y) - (to.y - from.y) * (x + 0.5 - from.x);
            min = fmin(min, area);
            max = fmax(max, area);
        }
        if (min > 0 || max < 0) return 1 + i;
        if (min == 0 || max == 0) return -1;
    }
    return 0;
}

static void draw_scene(triangle_culler *culler, const test_scene *scene, const micro_target *target) {
    const view_frustum view = {.right = {{1, 0, 0}},
                               .up = {{0, -1, 0}},
                               .forward = {{0, 0, 1}},
                               .is_orthographic = true,
                               .focal_length = 1,
                               .width = scene->width,
                               .height = scene->height,
                               .far = FAR_DEPTH};
    const int indices[] = {0, 1, 2};
    rasterizer_begin(culler->rasterizer, target->ids ? RASTER_IMAGE : RASTER_SHADOW_PAGE, view.width, view.height);
    triangle_culler_begin(culler, &view);
    for (int i = 0; i < scene->count; i++) {
        triangle_culler_set_mesh(culler, (vertex_stream){scene->vertices[i], nullptr, sizeof(vec3s), 3},
                                 &TRANSFORM_IDENTITY);
        if (triangle_culler_test(culler, indices, CULL_NONE)) triangle_culler_draw(culler, indices, 1 + (uint32_t)i);
    }
    triangle_culler_end(culler, target);
}

TEST(each_pass_has_its_nearest_triangles_and_nothing_of_earlier_passes) {
    static uint32_t ids[ELEMENT_COUNT];
    static float depths[ELEMENT_COUNT];
    static triangle_culler culler;
    error_info error = {};
    gl_driver_info driver_info;
    culler.rasterizer = rasterizer_create(BACKEND_AUTO, 1, &driver_info, &error);
    assert_non_null(culler.rasterizer);
    rng_state rng = {1, 0};
    for (int trial = 0; trial < 120; trial++) {
        const test_scene scene = generate_scene(&rng);
        draw_scene(&culler, &scene, &(micro_target){ids, depths, MAX_SIZE});
        draw_scene(&culler, &scene, &(micro_target){nullptr, depths, MAX_SIZE});
        assert_true(rasterizer_check(culler.rasterizer, &error));
        for (int y = 0; y < scene.height; y++) {
            for (int x = 0; x < scene.width; x++) {
                const int id = find_expected_id(&scene, x, y);
                if (id < 0) continue;
                assert_int_equal(ids[y * MAX_SIZE + x], id);
                assert_near(depths[y * MAX_SIZE + x], id == 0 ? 1 : (float)id / FAR_DEPTH, 1e-5);
            }
        }
    }
    rasterizer_destroy(culler.rasterizer);
    triangle_culler_free(&culler);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pass_has_its_nearest_triangles_and_nothing_of_earlier_passes)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
