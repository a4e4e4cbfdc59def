/* Compares the micro rasterizer with barycentric coordinates computed for each pixel in double precision. */
#include "render/geometry/micro_rasterizer.h"
#include "render/gl/rasterizer.h"
#include "tests/support/testing.h"

static constexpr int IMAGE_SIZE = 96;
static constexpr int ELEMENT_COUNT = IMAGE_SIZE * IMAGE_SIZE + MICRO_SPAN_WIDTH;
static constexpr int MAX_OVERHANG = 1390; /* Near the largest box that the rasterizer accepts. */
static constexpr float STORED_DEPTH = 0.5F;
static constexpr double DEPTH_TOLERANCE = 1e-5;

static double compute_doubled_area(snapped_vertex a, snapped_vertex b, double x, double y) {
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

/* Half of the triangles have their vertices on pixel centers, so that many centers lie on their edges. They extend up
 * to `overhang` pixels beyond their box. */
static micro_triangle generate_triangle(rng_state *rng, int overhang) {
    const int size = 2 + rng_next_below(rng, IMAGE_SIZE - 1), step = rng_next_below(rng, 2) ? RASTER_SUBPIXELS : 1;
    const int origin = overhang > 0 ? 0 : IMAGE_SIZE - size, box_size = IMAGE_SIZE - origin;
    const int min = (origin - overhang) * RASTER_SUBPIXELS, range = (box_size + 2 * overhang - 1) * RASTER_SUBPIXELS;
    micro_triangle triangle = {.id = 7, (uint16_t)origin, (uint16_t)origin, (uint16_t)box_size, (uint16_t)box_size};
    snapped_vertex *vertices = triangle.vertices;
    do {
        for (int i = 0; i < 3; i++) {
            vertices[i].x = min + step * rng_next_below(rng, range / step + 1);
            vertices[i].y = min + step * rng_next_below(rng, range / step + 1);
            vertices[i].z = (float)rng_next_below(rng, 1000) / 500 - 1;
        }
    } while (compute_doubled_area(vertices[0], vertices[1], vertices[2].x, vertices[2].y) <= 0);
    return triangle;
}

/* Returns the window depth at the center of pixel (`x`, `y`), or infinity outside the triangle. */
static double interpolate_depth(const snapped_vertex vertices[3], int x, int y) {
    double weighted_sum = 0, total_weight = 0;
    for (int i = 0; i < 3; i++) {
        const double weight = compute_doubled_area(vertices[(i + 1) % 3], vertices[(i + 2) % 3], x * RASTER_SUBPIXELS,
                                                   y * RASTER_SUBPIXELS);
        if (weight < 0) return INFINITY;
        weighted_sum += weight * vertices[i].z;
        total_weight += weight;
    }
    return (weighted_sum / total_weight + 1) / 2;
}

static void covered_pixels_that_are_nearer_get_the_id_and_the_depth(void **) {
    static uint32_t ids[ELEMENT_COUNT];
    static float depths[ELEMENT_COUNT];
    rng_state rng = {1, 0};
    for (int trial = 0; trial < 450; trial++) {
        micro_triangle triangle = generate_triangle(&rng, trial < 300 ? 0 : MAX_OVERHANG);
        for (int i = 0; i < ELEMENT_COUNT; i++) {
            ids[i] = 0;
            depths[i] = STORED_DEPTH;
        }
        micro_rasterizer_draw(&(micro_triangle_list){&triangle, 1, 1}, &(micro_target){ids, depths, IMAGE_SIZE});
        for (int i = 0; i < ELEMENT_COUNT; i++) {
            const int x = i % IMAGE_SIZE, y = i / IMAGE_SIZE;
            const double depth = y < IMAGE_SIZE ? interpolate_depth(triangle.vertices, x, y) : INFINITY;
            assert_near(depths[i], fmin(depth, STORED_DEPTH), DEPTH_TOLERANCE);
            if (fabs(depth - STORED_DEPTH) > DEPTH_TOLERANCE)
                assert_int_equal(ids[i], depth < STORED_DEPTH ? triangle.id : 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(covered_pixels_that_are_nearer_get_the_id_and_the_depth)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
