/* Route planning, and an actor's motion along a route. */
#include "tests/support/testing.h"

#define ROOM_SCENARIO "'map': {'rows': ['.....', '.....', '..#..', '.....']}"

static void assert_hero_position(const sim_state *sim, double x, double z) {
    assert_near(sim->hero.position.x, x, 1e-9);
    assert_near(sim->hero.position.z, z, 1e-9);
}

TEST(dungeon_route_is_96_meters) {
    loaded_scenario *scenario = scenario_load(&(scenario_source){.path = "scenarios/dungeon.json"}, &(error_info){});
    assert_near(route_get_length(&scenario->route), 96, 0);
    scenario_free(scenario);
}

TEST(a_grid_route_goes_along_x_first) {
    sim_state *sim = run_simulation("{" ROOM_SCENARIO ", 'hero': {'path': [[0, 0], [3, 1]], 'speed': 1}}", 180);
    assert_hero_position(sim, 3, 0);
    advance_simulation(sim, 600);
    assert_hero_position(sim, 3, 1);
    free_simulation(sim);
}

TEST(a_fractional_waypoint_joins_through_the_center_of_its_cell) {
    loaded_scenario *scenario = load_scenario("{" ROOM_SCENARIO ", 'hero': {'path': [[0.3, 0.4], [3.5, 0]]}}");
    assert_near(route_get_length(&scenario->route), 0.5 + 4 + 0.5, 1e-9);
    scenario_free(scenario);
}

static constexpr int SIDE = 12;

/* Returns the shortest distance by the Bellman-Ford algorithm. */
static double compute_reference_distance(const map_grid *map, int direction_count, grid_cell from, grid_cell to) {
    double distance[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) distance[i] = i == rect_get_cell_index(map->bounds, from) ? 0 : INFINITY;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < SIDE * SIDE * direction_count; i++) {
            const grid_cell cell = rect_get_cell(map->bounds, i / direction_count),
                            step = map_neighbor_offsets[i % direction_count], neighbor = cell_add(cell, step);
            if (map_is_wall(map, neighbor) || map_is_wall(map, (grid_cell){cell.x, neighbor.z}) ||
                map_is_wall(map, (grid_cell){neighbor.x, cell.z}))
                continue;
            const double candidate = distance[i / direction_count] + hypot(step.x, step.z);
            if (candidate >= distance[rect_get_cell_index(map->bounds, neighbor)] - 1e-9) continue;
            distance[rect_get_cell_index(map->bounds, neighbor)] = candidate;
            has_changed = true;
        }
    }
    return distance[rect_get_cell_index(map->bounds, to)];
}

TEST(routes_on_random_maps_are_optimal_and_avoid_walls) {
    rng_state rng = {6, 0};
    for (int trial = 0; trial < 400; trial++) {
        uint8_t walls[SIDE * SIDE], reachable_mask[SIDE * SIDE] = {};
        for (int i = 0; i < SIDE * SIDE; i++) walls[i] = rng_next_unit(&rng) < 0.3;
        const map_grid map = {{-3, 5, SIDE, SIDE}, walls};
        const int first = rng_next_below(&rng, SIDE * SIDE), last = rng_next_below(&rng, SIDE * SIDE);
        walls[first] = walls[last] = 0;
        const grid_cell from = rect_get_cell(map.bounds, first), to = rect_get_cell(map.bounds, last);
        const double expected_length = compute_reference_distance(&map, trial % 2 ? 8 : 4, from, to);
        route_path route = {};
        const int joined_count =
            route_plan_path(&map, trial % 2 ? ROUTE_SHORTEST : ROUTE_GRID,
                            (ground_point[]){cell_get_center(from), cell_get_center(to)}, 2, &route);
        map_flood_fill(&map, from, reachable_mask);
        assert_int_equal(joined_count == 2, isfinite(expected_length) != 0);
        assert_int_equal(reachable_mask[last], joined_count == 2);
        if (joined_count == 2) assert_near(route_get_length(&route), expected_length, 1e-7);
        for (int i = 1; i < route.count; i++)
            for (int part = 0; part < 64; part++)
                assert_false(map_is_wall(&map, point_to_cell(point_lerp(route.items[i - 1].position,
                                                                        route.items[i].position, part / 64.0))));
        mem_free(route.items);
    }
}

TEST(a_looping_route_closes_and_repeats) {
    sim_state *sim = run_simulation("{'hero': {'path': [[0, 0], [3, 0], [3, 4]], 'speed': 1, 'loop': true}}", 570);
    assert_near(route_get_length(&sim->scenario->route), 12, 0);
    assert_hero_position(sim, 1.5, 2);
    advance_simulation(sim, 210);
    assert_hero_position(sim, 1, 0);
    free_simulation(sim);
}

TEST(initial_facing_follows_the_first_segment_unless_stationary) {
    sim_state *walking = run_simulation("{'hero': {'path': [[0, 0], [0, -5]], 'facing': 10}}", 1);
    sim_state *standing = run_simulation("{'hero': {'path': [[2, 2]], 'facing': 270}}", 60);
    assert_near(walking->hero.facing, 90, 0);
    assert_near(standing->hero.facing, -90, 0);
    free_simulation(walking);
    free_simulation(standing);
}

TEST(facing_is_smoothed_along_the_shorter_arc) {
    /* The shorter arc from 135 to -135 degrees passes through 180. The vertex is reached in the tenth step. */
    sim_state *sim = run_simulation("{'hero': {'path': [[0, 0], [-1, -1], [-9, 7]], 'speed': 8.7}}", 9);
    assert_near(sim->hero.facing, 135, 1e-9);
    advance_simulation(sim, 5);
    assert_near(sim->hero.facing + 360, 225 - 90 * pow(1 - 10.0 / 60, 5), 1e-7);
    free_simulation(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dungeon_route_is_96_meters),
        cmocka_unit_test(a_grid_route_goes_along_x_first),
        cmocka_unit_test(a_fractional_waypoint_joins_through_the_center_of_its_cell),
        cmocka_unit_test(routes_on_random_maps_are_optimal_and_avoid_walls),
        cmocka_unit_test(a_looping_route_closes_and_repeats),
        cmocka_unit_test(initial_facing_follows_the_first_segment_unless_stationary),
        cmocka_unit_test(facing_is_smoothed_along_the_shorter_arc),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
