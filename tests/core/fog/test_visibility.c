/* Visibility against a brute-force reference, in fixed-point units of 1/20 of a cell. */
#include "core/fog/visibility_polygon.h"
#include "core/map/raycast.h"
#include "tests/core/fog/visibility_query.h"
#include "tests/support/testing.h"

static constexpr int SIDE = 13;
static constexpr int UNIT = 20;
static constexpr int HALF = UNIT / 2;

typedef struct {
    uint8_t walls[SIDE * SIDE];
    map_grid map;
    grid_cell viewer; /* In fixed-point units. */
    grid_cell viewer_cell;
} test_world;

static bool is_wall(const test_world *world, int x, int z) {
    return !(x == world->viewer_cell.x && z == world->viewer_cell.z) && map_is_wall(&world->map, (grid_cell){x, z});
}

static ground_point convert_to_meters(grid_cell fixed_point) {
    return (ground_point){fixed_point.x / (double)UNIT, fixed_point.z / (double)UNIT};
}

/* Half of the viewers are on cell centers, edges and vertices, where ties occur. */
static void generate_world(test_world *world, rng_state *rng) {
    const double density = 0.05 + 0.4 * rng_next_unit(rng);
    const grid_cell origin = {rng_next_below(rng, 40) - 20, rng_next_below(rng, 40) - 20};
    world->map = (map_grid){{origin.x, origin.z, SIDE, SIDE}, world->walls};
    for (int i = 0; i < SIDE * SIDE; i++) world->walls[i] = rng_next_unit(rng) < density;
    const int granularity = (int[]){HALF, HALF, 5, 1}[rng_next_below(rng, 4)];
    world->viewer_cell = (grid_cell){origin.x + rng_next_below(rng, SIDE), origin.z + rng_next_below(rng, SIDE)};
    world->viewer =
        (grid_cell){world->viewer_cell.x * UNIT - HALF + granularity * rng_next_below(rng, UNIT / granularity),
                    world->viewer_cell.z * UNIT - HALF + granularity * rng_next_below(rng, UNIT / granularity)};
}

static int compute_orientation(grid_cell from, grid_cell to, int x, int z) {
    return THREE_WAY_COMPARE((to.x - from.x) * (z - from.z), (to.z - from.z) * (x - from.x));
}

/* Returns true if the segment intersects the interior of the cell, by the separating axis test. */
static bool intersects_cell(grid_cell from, grid_cell to, int x, int z) {
    const int left = x * UNIT - HALF, top = z * UNIT - HALF;
    if (MAX(from.x, to.x) <= left || MIN(from.x, to.x) >= left + UNIT) return false;
    if (MAX(from.z, to.z) <= top || MIN(from.z, to.z) >= top + UNIT) return false;
    bool sides[3] = {false};
    for (int i = 0; i < 4; i++)
        sides[1 + compute_orientation(from, to, left + i % 2 * UNIT, top + i / 2 * UNIT)] = true;
    return sides[0] && sides[2];
}

/* Returns true if the segment passes between two walls through the vertex at the cell's maximum x and z. */
static bool passes_between_walls(const test_world *world, grid_cell to, int x, int z) {
    const grid_cell from = world->viewer, vertex = {x * UNIT + HALF, z * UNIT + HALF};
    const int dx = to.x - from.x, dz = to.z - from.z;
    if (dx == 0 || dz == 0 || compute_orientation(from, to, vertex.x, vertex.z) != 0) return false;
    if ((vertex.x - from.x) * dx < 0 || (to.x - vertex.x) * dx <= 0) return false;
    if (vertex.x == from.x && dx > 0 && dz > 0)
        return false; /* The segment starts at a vertex and enters the viewer's cell. */
    return dx * dz > 0 ? is_wall(world, x + 1, z) && is_wall(world, x, z + 1)
                       : is_wall(world, x, z) && is_wall(world, x + 1, z + 1);
}

static bool is_point_visible(const test_world *world, grid_cell to) {
    const cell_rect bounds = rect_expand(world->map.bounds, 1);
    for (int i = 0; i < rect_get_area(bounds); i++) {
        const grid_cell cell = rect_get_cell(bounds, i);
        if ((is_wall(world, cell.x, cell.z) && intersects_cell(world->viewer, to, cell.x, cell.z)) ||
            passes_between_walls(world, to, cell.x, cell.z))
            return false;
    }
    return true;
}

static bool is_floor_visible(const test_world *world, int x, int z) {
    return !is_wall(world, x, z) && is_point_visible(world, (grid_cell){x * UNIT, z * UNIT});
}

static bool is_face_visible(const test_world *world, int x, int z) {
    for (int i = 0; i < 4 && is_wall(world, x, z); i++) {
        const grid_cell normal = map_neighbor_offsets[i],
                        face_center = {x * UNIT + normal.x * HALF, z * UNIT + normal.z * HALF};
        const bool faces_viewer =
            (world->viewer.x - face_center.x) * normal.x + (world->viewer.z - face_center.z) * normal.z > 0;
        if (faces_viewer && !is_wall(world, x + normal.x, z + normal.z) && is_point_visible(world, face_center))
            return true;
    }
    return false;
}

static bool is_cell_visible(const test_world *world, int x, int z) {
    if (is_floor_visible(world, x, z) || is_face_visible(world, x, z)) return true;
    for (int i = 4; i < 8 && is_wall(world, x, z); i++) {
        const grid_cell offset = map_neighbor_offsets[i];
        if (is_face_visible(world, x + offset.x, z) && is_face_visible(world, x, z + offset.z) &&
            is_floor_visible(world, x + offset.x, z + offset.z))
            return true;
    }
    return false;
}

TEST(sight_equals_brute_force_on_random_maps_with_ties) {
    rng_state rng = {2, 0};
    visibility_scratch *scratch = visibility_create_scratch();
    int total_visible_count = 0;
    for (int trial = 0; trial < 3000; trial++) {
        test_world world;
        generate_world(&world, &rng);
        const double range = 14 * rng_next_unit(&rng);
        const visibility_mask seen =
            visibility_compute_mask(scratch, &world.map, convert_to_meters(world.viewer), range);
        for (int i = 0; i < SIDE * SIDE; i++) {
            const grid_cell cell = rect_get_cell(world.map.bounds, i);
            if (point_compute_distance(convert_to_meters(world.viewer), cell_get_center(cell)) > range) continue;
            const bool is_seen = visibility_mask_contains_cell(&seen, cell);
            if (is_seen != is_cell_visible(&world, cell.x, cell.z))
                fail_msg("trial %d, cell [%d, %d]", trial, cell.x, cell.z);
            total_visible_count += is_seen;
        }
    }
    assert_true(total_visible_count > 50000);
    visibility_destroy_scratch(scratch);
}

TEST(raycast_matches_brute_force) {
    rng_state rng = {3, 0};
    for (int trial = 0; trial < 20000; trial++) {
        test_world world;
        generate_world(&world, &rng);
        const grid_cell to = {(world.viewer_cell.x + rng_next_below(&rng, 9) - 4) * UNIT,
                              (world.viewer_cell.z + rng_next_below(&rng, 9) - 4) * UNIT};
        assert_int_equal(
            raycast_compute_hit_fraction(&world.map, convert_to_meters(world.viewer), convert_to_meters(to)) == 1,
            is_point_visible(&world, to));
    }
}

TEST(a_ray_along_a_grid_line_grazes_one_wall_but_cannot_pass_between_two) {
    const map_grid one_side = {{0, 0, 4, 2}, (uint8_t[]){0, 1, 1, 0, 0, 0, 0, 0}};
    const map_grid both_sides = {{0, 0, 4, 2}, (uint8_t[]){0, 1, 0, 0, 0, 1, 0, 0}};
    const map_grid staggered = {{0, 0, 4, 2}, (uint8_t[]){0, 1, 0, 0, 0, 0, 1, 0}};
    assert_near(raycast_compute_hit_fraction(&one_side, (ground_point){0, 0.5}, (ground_point){3, 0.5}), 1, 0);
    assert_near(raycast_compute_hit_fraction(&both_sides, (ground_point){0, 0.5}, (ground_point){3, 0.5}), 0.5 / 3,
                1e-12);
    assert_near(raycast_compute_hit_fraction(&staggered, (ground_point){0, 0.5}, (ground_point){3, 0.5}), 1.5 / 3,
                1e-12);
}

static bool is_inside(const visibility_polygon *polygon, ground_point point) {
    bool is_enclosed = false;
    for (int i = 0; i < polygon->count; i++) {
        const ground_point start = polygon->items[i], end = polygon->items[(i + 1) % polygon->count];
        if ((start.z > point.z) != (end.z > point.z) &&
            point.x < start.x + (point.z - start.z) / (end.z - start.z) * (end.x - start.x))
            is_enclosed = !is_enclosed;
    }
    return is_enclosed;
}

TEST(the_visibility_polygon_matches_brute_force) {
    rng_state rng = {4, 0};
    visibility_polygon polygon = {};
    for (int trial = 0; trial < 200; trial++) {
        test_world world;
        generate_world(&world, &rng);
        world.viewer = (grid_cell){world.viewer_cell.x * UNIT + 3, world.viewer_cell.z * UNIT - 7};
        visibility_polygon_compute(&world.map, (fog_viewer){convert_to_meters(world.viewer), .radius = 5}, &polygon);
        for (int sample = 0; sample < 100; sample++) {
            const grid_cell position = {world.viewer.x + rng_next_below(&rng, 240) - 120,
                                        world.viewer.z + rng_next_below(&rng, 240) - 120};
            int visible_count = 0; /* Counts over nine points around the sample, to skip samples near the boundary. */
            for (int i = 0; i < 9; i++)
                visible_count += is_point_visible(&world, (grid_cell){position.x + i % 3 - 1, position.z + i / 3 - 1});
            const double distance =
                point_compute_distance(convert_to_meters(world.viewer), convert_to_meters(position));
            if (visible_count == 0 || distance > 5.01) assert_false(is_inside(&polygon, convert_to_meters(position)));
            if (visible_count == 9 && distance < 4.8) assert_true(is_inside(&polygon, convert_to_meters(position)));
        }
    }
    mem_free(polygon.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_equals_brute_force_on_random_maps_with_ties),
        cmocka_unit_test(raycast_matches_brute_force),
        cmocka_unit_test(a_ray_along_a_grid_line_grazes_one_wall_but_cannot_pass_between_two),
        cmocka_unit_test(the_visibility_polygon_matches_brute_force),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
