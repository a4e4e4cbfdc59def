/* The cells in which an object with `blocks_sight` is a wall. */
#include "core/base/string_buffer.h"
#include "core/map/raycast.h"
#include "tests/support/sandbox.h"

#include <stdio.h>

/* Runs open ground with one blocker, whose keys are `format`, for one frame. */
PRINTF_LIKE(1) static sim_state *simulate_blocker(const char *format, ...) {
    string_buffer keys = {};
    va_list values;
    va_start(values, format);
    string_buffer_append_va_list(&keys, "", format, values);
    va_end(values);
    const string_buffer json = string_buffer_format(
        "{'fog': {'radius': 24}, 'hero': {'path': [[-12, 0]]}, 'objects': [{%s, 'blocks_sight': true}]}", keys.text);
    return run_simulation(json.text, 1);
}

static int count_walls(const sim_state *sim) {
    const map_grid *walls = fog_get_walls(sim->fog);
    int count = 0;
    for (int i = 0; i < rect_get_area(walls->bounds); i++) count += walls->walls[i];
    return count;
}

TEST(a_box_that_spans_a_room_hides_what_is_behind_it) {
    sim_state *sim = run_simulation(
        "{'map': {'rows': ['#######', '#.....#', '#.....#', '#.....#', '#######']}, 'hero': {'path': [[1, 1]]},"
        " 'fog': {}, 'objects': [{'shape': 'box', 'size': [1, 3, 3], 'position': [3, 2], 'blocks_sight': true}]}",
        60);
    for (int z = 1; z <= 3; z++) {
        assert_true(fog_get_cell(sim->fog, (grid_cell){3, z}).visible > 0.9F);
        assert_false(fog_get_cell(sim->fog, (grid_cell){4, z}).was_seen);
        assert_false(fog_get_cell(sim->fog, (grid_cell){5, z}).was_seen);
    }
    free_simulation(sim);
}

TEST(an_object_a_little_wider_than_a_cell_blocks_only_that_cell) {
    sim_state *sim = simulate_blocker("'shape': 'box', 'size': [1.3, 1, 1.3], 'yaw': 20");
    assert_int_equal(count_walls(sim), 1);
    free_simulation(sim);
}

TEST(a_cylinder_blocks_the_cells_inside_its_circle) {
    sim_state *sim = simulate_blocker("'shape': 'cylinder', 'size': [9.4, 1, 9.4]");
    for (int z = -8; z <= 8; z++)
        for (int x = -8; x <= 8; x++)
            assert_int_equal(map_is_wall(fog_get_walls(sim->fog), (grid_cell){x, z}), hypot(x, z) < 4.7);
    free_simulation(sim);
}

TEST(a_random_box_blocks_every_center_that_it_covers_and_no_cell_that_it_misses) {
    rng_state rng = {3, 0};
    for (int trial = 0; trial < 100; trial++) {
        const double width = 0.1 + 8 * rng_next_unit(&rng), depth = 0.1 + 4 * rng_next_unit(&rng),
                     yaw = TAU * rng_next_unit(&rng);
        const ground_point center = {rng_next_unit(&rng), rng_next_unit(&rng)};
        sim_state *sim = simulate_blocker("'shape': 'box', 'size': [%f, 1, %f], 'yaw': %f, 'position': [%f, %f]", width,
                                          depth, yaw * DEGREES_PER_RADIAN, center.x, center.z);
        for (int i = 0; i < 17 * 17; i++) {
            const grid_cell position = rect_get_cell((cell_rect){-8, -8, 17, 17}, i);
            const double dx = position.x - center.x, dz = position.z - center.z;
            const double outside_x = fabs(dx * cos(yaw) - dz * sin(yaw)) - width / 2;
            const double outside_z = fabs(dx * sin(yaw) + dz * cos(yaw)) - depth / 2;
            const bool is_wall = map_is_wall(fog_get_walls(sim->fog), position);
            if (MAX(outside_x, outside_z) < 0) assert_true(is_wall);
            if (hypot(MAX(outside_x, 0), MAX(outside_z, 0)) > M_SQRT1_2) assert_false(is_wall);
        }
        free_simulation(sim);
    }
}

TEST(no_line_of_sight_passes_through_a_thin_wall_at_any_angle) {
    rng_state rng = {5, 0};
    for (int trial = 0; trial < 100; trial++) {
        const double yaw = trial < 8 ? trial * TAU / 8 : TAU * rng_next_unit(&rng),
                     offset = trial < 8 ? 0.5 : rng_next_unit(&rng);
        sim_state *sim = simulate_blocker("'shape': 'box', 'size': [12, 2, 0], 'yaw': %f, 'position': [%f, 0]",
                                          yaw * DEGREES_PER_RADIAN, offset);
        const ground_point along = {cos(yaw), -sin(yaw)}, across = {3 * sin(yaw), 3 * cos(yaw)};
        for (int ray = 0; ray < 100; ray++) {
            const double start = 8 * rng_next_unit(&rng) - 4, end = 8 * rng_next_unit(&rng) - 4;
            const ground_point from = {offset + start * along.x + across.x, start * along.z + across.z};
            const ground_point to = {offset + end * along.x - across.x, end * along.z - across.z};
            assert_true(raycast_compute_hit_fraction(fog_get_walls(sim->fog), from, to) < 1);
        }
        free_simulation(sim);
    }
}

TEST(a_model_blocks_the_cells_under_its_triangles_and_not_its_bounding_box) {
    run_checked("printf 'v -3 0 -3\\nv 3 0 -3\\nv 3 2 -3\\nv -3 2 -3\\nv -3 0 3\\nv -3 2 3\\nf 1 2 3 4\\nf 1 4 6 5\\n' "
                ">corner.obj");
    sim_state *sim = simulate_blocker("'model': 'corner.obj'");
    for (int z = -4; z <= 4; z++) {
        for (int x = -4; x <= 4; x++) {
            const bool is_under_wall = MAX(abs(x), abs(z)) == 3 && (x == -3 || z == -3);
            assert_int_equal(map_is_wall(fog_get_walls(sim->fog), (grid_cell){x, z}),
                             is_under_wall || (x == 0 && z == 0));
        }
    }
    free_simulation(sim);
}

TEST(breaking_a_blocker_clears_its_cells_except_those_of_another_and_restoring_it_blocks_them) {
    sim_state *sim = run_simulation(
        "{'fog': {}, 'hero': {'path': [[-3, 0]]}, 'objects': [{'id': 'wall', 'shape': 'box', 'size': [1, 2, 5],"
        " 'breakable': true, 'blocks_sight': true}, {'shape': 'box', 'position': [0, 2], 'blocks_sight': true}],"
        " 'hits': [{'at': 0.5, 'target': 'wall'}], 'events': [{'at': 1, 'do': 'restore'}]}",
        1);
    assert_int_equal(count_walls(sim), 5);
    advance_simulation(sim, 40);
    assert_int_equal(count_walls(sim), 1);
    advance_simulation(sim, 30);
    assert_int_equal(count_walls(sim), 5);
    free_simulation(sim);
}

#define WIDE_BLOCKER \
    "{'shape': 'box', 'size': [900, 1, 900], 'scale': 4, 'position': [2048, 2048], 'blocks_sight': true}"

TEST(too_large_an_area_of_blockers_is_rejected) {
    error_info error = {};
    assert_null(try_load_scenario("{'map': {'generate': {'size': [4096, 4096]}}, 'objects': [" WIDE_BLOCKER
                                  ", " WIDE_BLOCKER ", " WIDE_BLOCKER ", " WIDE_BLOCKER "]}",
                                  nullptr, &error));
    assert_contains(error.message, "over the limit of 50,000,000 cells");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_that_spans_a_room_hides_what_is_behind_it),
        cmocka_unit_test(an_object_a_little_wider_than_a_cell_blocks_only_that_cell),
        cmocka_unit_test(a_cylinder_blocks_the_cells_inside_its_circle),
        cmocka_unit_test(a_random_box_blocks_every_center_that_it_covers_and_no_cell_that_it_misses),
        cmocka_unit_test(no_line_of_sight_passes_through_a_thin_wall_at_any_angle),
        sandboxed_test(a_model_blocks_the_cells_under_its_triangles_and_not_its_bounding_box),
        cmocka_unit_test(breaking_a_blocker_clears_its_cells_except_those_of_another_and_restoring_it_blocks_them),
        cmocka_unit_test(too_large_an_area_of_blockers_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
