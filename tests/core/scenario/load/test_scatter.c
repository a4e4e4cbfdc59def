/* Scatter placement, and the quadtree of objects that it queries. */
#include "core/scenario/load/object_quadtree.h"
#include "tests/support/testing.h"

static ground_point get_object_position(const loaded_scenario *scenario, int index) {
    return vec3_to_ground_point(scenario->objects.items[index].model.parts[0].transform.origin);
}

#define RING \
    "'objects': [{'shape': 'cylinder', 'position': [15, 0], 'size': [4, 1, 4]}, {'id': 'post', 'shape': 'cylinder', " \
    "'position': [10, 0]," \
    " 'size': [0.2, 1, 0.2], 'scatter': {'count': 150, 'radius': [3, 8], 'gap': 0.4}}]"

TEST(instances_stay_in_their_ring_and_avoid_earlier_objects) {
    loaded_scenario *scenario = load_scenario("{" RING "}");
    assert_int_equal(scenario->objects.count, 151);
    assert_string_equal(scenario->objects.items[150].id, "post#149");
    const double tolerance = 8.0 / 128; /* One cell of the occupancy grid. */
    for (int i = 1; i < scenario->objects.count; i++) {
        assert_near(point_compute_distance(get_object_position(scenario, i), (ground_point){10, 0}), 5.5, 2.5001);
        assert_true(point_compute_distance(get_object_position(scenario, i), get_object_position(scenario, 0)) >
                    2.4 - tolerance);
        for (int j = 1; j < i; j++)
            assert_true(point_compute_distance(get_object_position(scenario, i), get_object_position(scenario, j)) >
                        0.5 - tolerance);
    }
    scenario_free(scenario);
}

TEST(the_seed_determines_the_positions) {
    loaded_scenario *first = load_scenario("{" RING "}"), *repeated = load_scenario("{" RING "}"),
                    *other = load_scenario("{'seed': 2, " RING "}");
    assert_near(point_compute_distance(get_object_position(first, 77), get_object_position(repeated, 77)), 0, 0);
    assert_true(point_compute_distance(get_object_position(first, 77), get_object_position(other, 77)) > 0);
    scenario_free(first);
    scenario_free(repeated);
    scenario_free(other);
}

TEST(instances_along_a_path_are_evenly_spaced_and_skip_walls) {
    loaded_scenario *scenario =
        load_scenario("{'map': {'rows': ['..#.', '....', '....']}, 'objects': [{'shape': 'box', 'position': [-0.5, 0],"
                      " 'scatter': {'count': 6, 'path': [[0, 0], [3, 0], [3, 3]], 'colors': ['#ff0000']}}]}");
    const ground_point expected[] = {{0, 0}, {1, 0}, {2.5, 0.5}, {2.5, 1.5}};
    assert_int_equal(scenario->objects.count, COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_near(point_compute_distance(get_object_position(scenario, i), expected[i]), 0, 1e-6);
    assert_near(scenario->objects.items[0].model.parts[0].material.color.y, 0, 0);
    scenario_free(scenario);
}

static bool contains_point(const aabb *bounds, const void *context) {
    const ground_point *position = context;
    return position->x >= bounds->min.x && position->x <= bounds->max.x && position->z >= bounds->min.z &&
           position->z <= bounds->max.z;
}

TEST(the_quadtree_agrees_with_a_linear_search) {
    loaded_scenario *scenario =
        load_scenario("{'objects': [{'shape': 'box', 'scatter': {'count': 200, 'radius': [0, 0]}},"
                      " {'shape': 'box', 'scatter': {'count': 300, 'area': [40, 40], 'scale': [0.2, 3]}}]}");
    object_quadtree index = {};
    object_quadtree_update(&index, &scenario->objects);
    rng_state rng = {1, 0};
    constexpr int QUERY_COUNT = 2000;
    int match_count = 0;
    for (int i = 0; i < QUERY_COUNT; i++) {
        const double x = 50 * rng_next_unit(&rng) - 25;
        const double z = 50 * rng_next_unit(&rng) - 25;
        const ground_point position = {x, z};
        bool expected = false;
        for (int j = 0; j < scenario->objects.count; j++)
            expected |= contains_point(&scenario->objects.items[j].model.bounds, &position);
        const object_query query = {.position = position, .matches = contains_point, .context = &position};
        assert_int_equal(object_quadtree_find_match(&index, &scenario->objects, &query) != nullptr, expected);
        match_count += expected;
    }
    assert_in_range(match_count, QUERY_COUNT / 10, QUERY_COUNT / 2);
    object_quadtree_free(&index);
    scenario_free(scenario);
}

/* Goldens depend on these positions. The expected values are those of version 0.1.0. */
TEST(overlapping_scatters_keep_their_positions) {
    loaded_scenario *scenario = load_scenario(
        "{'objects': [{'shape': 'box', 'size': [30, 1, 30]}, {'light': {}},"
        " {'shape': 'box', 'position': [2, 1, 0], 'size': [9, 1, 2], 'yaw': 30},"
        " {'shape': 'box', 'position': [0, 1, 0], 'scatter': {'count': 80, 'area': [20, 12], 'gap': 0.7}},"
        " {'shape': 'cylinder', 'position': [6, 1, 3], 'scatter': {'count': 90, 'radius': [1, 9], 'gap': 0}},"
        " {'shape': 'box', 'position': [-9, 1, 0], 'scatter': {'count': 40, 'path': [[0, 0], [30, 9]], 'gap': 0.2}},"
        " {'shape': 'box', 'scatter': {'count': 50, 'area': [45, 45], 'gap': 3, 'scale': [0.5, 2]}}]}");
    uint64_t hash = 0;
    for (int i = 0; i < scenario->objects.count; i++) {
        const aabb *bounds = &scenario->objects.items[i].model.bounds;
        hash = hash_add_number(hash_add_number(hash, bounds->min.x), bounds->min.z);
    }
    assert_int_equal(hash, UINT64_C(0xdba52adee01182e1));
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_stay_in_their_ring_and_avoid_earlier_objects),
        cmocka_unit_test(the_seed_determines_the_positions),
        cmocka_unit_test(instances_along_a_path_are_evenly_spaced_and_skip_walls),
        cmocka_unit_test(the_quadtree_agrees_with_a_linear_search),
        cmocka_unit_test(overlapping_scatters_keep_their_positions),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
