/* Tests the version, time-step splitting, the allocator hook, transforms and line of sight of the public API. */
#include "tests/core/api/api_assertions.h"

#include <stdio.h>
#include <stdlib.h>

TEST(the_run_time_version_matches_the_version_string) {
    const fogsim_version version = fogsim_get_version();
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", version.major, version.minor, version.patch);
    assert_string_equal(text, FOGSIM_VERSION);
    assert_string_equal(fogsim_get_result_name(FOGSIM_ERROR_NOT_FOUND), "FOGSIM_ERROR_NOT_FOUND");
}

TEST(a_frame_splits_into_the_fewest_equal_substeps) {
    fogsim_substeps substeps;
    assert_ok(fogsim_split_time_step(1.0 / 20, &substeps, &error));
    assert_true(substeps.count == 3 && substeps.duration == FOGSIM_MAX_SUBSTEP);
    assert_ok(fogsim_split_time_step(0.02, &substeps, &error));
    assert_true(substeps.count == 2 && substeps.duration == 0.01);
    assert_rejects("dt is nan", fogsim_split_time_step(NAN, &substeps, &error));
    assert_rejects("substeps is NULL", fogsim_split_time_step(1, nullptr, &error));
    assert_int_equal(fogsim_split_time_step(-1, &substeps, nullptr), FOGSIM_ERROR_INVALID_ARGUMENT);
}

/* An allocator that offsets each block, so that passing a block to the wrong allocator crashes. */
static constexpr size_t BLOCK_OFFSET = 64;

typedef struct {
    int live_count, total_count;
} allocation_counts;

static void *allocate_block(size_t size, void *context) {
    allocation_counts *counts = context;
    counts->live_count++;
    counts->total_count++;
    return (char *)memset(malloc(size + BLOCK_OFFSET), 0xa5, size + BLOCK_OFFSET) + BLOCK_OFFSET;
}

static void *reallocate_block(void *block, size_t size, [[maybe_unused]] void *context) {
    char *base = realloc((char *)block - BLOCK_OFFSET, size + BLOCK_OFFSET);
    return base + BLOCK_OFFSET;
}

static void deallocate_block(void *block, void *context) {
    allocation_counts *counts = context;
    counts->live_count--;
    free((char *)block - BLOCK_OFFSET);
}

TEST(every_block_of_a_custom_allocator_is_returned_to_it) {
    static allocation_counts counts;
    assert_ok(
        fogsim_set_allocator(&(fogsim_allocator){allocate_block, reallocate_block, deallocate_block, &counts}, &error));
    const char *const paths[] = {"scenarios/ruins.json", "scenarios/rooms.json", "scenarios/vault.json",
                                 "scenarios/props.json"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        fogsim_scenario *scenario = fogsim_scenario_load(&(fogsim_scenario_source){.path = paths[i]}, nullptr);
        fogsim_sim *sim = fogsim_sim_create(scenario, nullptr);
        for (int frame = 0; frame < 20; frame++) assert_ok(fogsim_sim_step(sim, 0.25, &error));
        assert_non_null(fogsim_sim_read_snapshot(sim, true, nullptr));
        fogsim_sim_destroy(fogsim_sim_clone(sim, nullptr));
        fogsim_scenario_destroy(scenario);
        assert_fails(FOGSIM_ERROR_INVALID_STATE, "handle count 2", fogsim_set_allocator(nullptr, &error));
        fogsim_sim_destroy(sim);
        assert_int_equal(counts.live_count, 0);
    }
    assert_true(counts.total_count > 100);
    assert_ok(fogsim_set_allocator(nullptr, &error));
    assert_rejects("is NULL", fogsim_set_allocator(&(fogsim_allocator){.allocate = allocate_block}, &error));
}

TEST(a_yaw_of_90_degrees_rotates_x_to_negative_z) {
    const fogsim_transform transform =
        fogsim_scale_transform(fogsim_make_transform((fogsim_vec3){10, 20, 30}, 90, 0, 0), (fogsim_vec3){2, 3, 1});
    const fogsim_vec3 point = fogsim_transform_point(transform, (fogsim_vec3){1, 1, 0});
    assert_true(point.x == 10 && point.y == 23 && point.z == 28);
}

/* The walls at (1, 0) and (0, 1) touch diagonally. */
static const uint8_t WALLS[] = {0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0};
static const fogsim_map MAP = {{0, 0, 4, 3}, WALLS};

static void assert_hit_fraction(fogsim_point from, fogsim_point to, double expected_fraction) {
    fogsim_line_of_sight line;
    assert_ok(fogsim_map_test_line_of_sight(&MAP, from, to, &line, &error));
    assert_near(line.hit_fraction, expected_fraction, 1e-12);
    assert_int_equal(line.is_clear, expected_fraction == 1);
}

TEST(line_of_sight_ends_at_the_first_wall) {
    assert_hit_fraction((fogsim_point){0, 2}, (fogsim_point){3, 2}, 1);
    assert_hit_fraction((fogsim_point){3, 0}, (fogsim_point){0, 0}, 0.5);   /* The face at x = 1.5. */
    assert_hit_fraction((fogsim_point){0, 0}, (fogsim_point){2, 2}, 0.25);  /* Between the two walls. */
    assert_hit_fraction((fogsim_point){1, 1}, (fogsim_point){2, 0}, 1);     /* It grazes the wall at (1, 0). */
    assert_hit_fraction((fogsim_point){3, 2}, (fogsim_point){13, 2}, 0.05); /* The edge of the map. */
}

TEST(line_of_sight_rejects_invalid_arguments) {
    fogsim_line_of_sight line;
    const fogsim_point origin = {};
    assert_rejects("map is NULL", fogsim_map_test_line_of_sight(nullptr, origin, origin, &line, &error));
    assert_rejects("to.z is inf",
                   fogsim_map_test_line_of_sight(&MAP, origin, (fogsim_point){0, INFINITY}, &line, &error));
    assert_rejects("line is NULL", fogsim_map_test_line_of_sight(&MAP, origin, origin, nullptr, &error));
}

TEST(the_visibility_polygon_of_an_empty_room_has_its_area) {
    const fogsim_map room = {{0, 0, 5, 3}, (const uint8_t[15]){}};
    const fogsim_point viewer = {1.2, 0.7};
    fogsim_point vertices[64];
    size_t count;
    assert_ok(fogsim_map_compute_visibility_polygon(&room, viewer, 10, nullptr, 0, &count, &error));
    assert_in_range(count, 4, 64);
    assert_fails(FOGSIM_ERROR_BUFFER_TOO_SMALL, "capacity is 3",
                 fogsim_map_compute_visibility_polygon(&room, viewer, 10, vertices, 3, &count, &error));
    assert_ok(fogsim_map_compute_visibility_polygon(&room, viewer, 10, vertices, count, &count, &error));
    double area = 0;
    for (size_t i = 0; i < count; i++)
        area += (vertices[i].x * vertices[(i + 1) % count].z - vertices[i].z * vertices[(i + 1) % count].x) / 2;
    assert_near(area, 15, 0.01);
    assert_rejects("radius is 257",
                   fogsim_map_compute_visibility_polygon(&room, viewer, 257, nullptr, 0, &count, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_run_time_version_matches_the_version_string),
        cmocka_unit_test(a_frame_splits_into_the_fewest_equal_substeps),
        cmocka_unit_test(every_block_of_a_custom_allocator_is_returned_to_it),
        cmocka_unit_test(a_yaw_of_90_degrees_rotates_x_to_negative_z),
        cmocka_unit_test(line_of_sight_ends_at_the_first_wall),
        cmocka_unit_test(line_of_sight_rejects_invalid_arguments),
        cmocka_unit_test(the_visibility_polygon_of_an_empty_room_has_its_area),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
