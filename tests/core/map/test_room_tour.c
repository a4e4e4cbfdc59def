/* The order and the length of room tours. */
#include "core/map/dungeon_generator.h"
#include "core/map/room_tour.h"
#include "core/map/route.h"
#include "tests/support/testing.h"

static constexpr int ROOM_COUNT = 8;

static double compute_route_length(const map_grid *map, const ground_point *waypoints, int count) {
    route_path route = {};
    assert_int_equal(route_plan_path(map, ROUTE_GRID, waypoints, count, &route), count);
    const double length = route_get_length(&route);
    mem_free(route.items);
    return length;
}

/* Returns the minimum length over all orders of the waypoints in `unvisited_mask`. */
static double compute_optimal_length(double lengths[ROOM_COUNT][ROOM_COUNT], int from, unsigned unvisited_mask) {
    double min_length = unvisited_mask ? INFINITY : 0;
    for (int to = 0; to < ROOM_COUNT; to++) {
        if (unvisited_mask >> to & 1)
            min_length =
                fmin(min_length, lengths[from][to] + compute_optimal_length(lengths, to, unvisited_mask & ~(1U << to)));
    }
    return min_length;
}

TEST(a_tour_visits_each_room_once_and_is_under_twice_the_shortest) {
    uint8_t walls[70 * 60];
    const map_grid map = {{0, 0, 70, 60}, walls};
    for (uint64_t seed = 0; seed < 30; seed++) {
        cell_rect rooms[ROOM_COUNT];
        ground_point waypoints[ROOM_COUNT];
        double lengths[ROOM_COUNT][ROOM_COUNT];
        assert_true(dungeon_generate_map(seed, ROOM_COUNT, 70, 60, walls, rooms));
        room_tour_plan_waypoints(&map, rooms, ROOM_COUNT, waypoints);
        assert_true(rect_contains_cell(rooms[0], point_to_cell(waypoints[0])));
        for (int i = 0; i < ROOM_COUNT; i++) {
            int visit_count = 0;
            for (int j = 0; j < ROOM_COUNT; j++) {
                visit_count += rect_contains_cell(rooms[i], point_to_cell(waypoints[j]));
                lengths[i][j] = compute_route_length(&map, (ground_point[]){waypoints[i], waypoints[j]}, 2);
            }
            assert_int_equal(visit_count, 1);
        }
        assert_true(compute_route_length(&map, waypoints, ROOM_COUNT) <
                    2 * compute_optimal_length(lengths, 0, (1U << ROOM_COUNT) - 2));
    }
}

/* `rows` is a map whose first cell is (-2, 10), with '#' for a wall. */
static void check_tour(const char *rows, int width, const cell_rect *rooms, const ground_point *expected, int count) {
    uint8_t walls[64];
    ground_point waypoints[ROOM_COUNT];
    const int area = (int)strlen(rows);
    for (int i = 0; i < area; i++) walls[i] = rows[i] == '#';
    room_tour_plan_waypoints(&(map_grid){{-2, 10, width, area / width}, walls}, rooms, count, waypoints);
    for (int i = 0; i < count; i++) assert_near(point_compute_distance(waypoints[i], expected[i]), 0, 0);
}

TEST(the_order_uses_floor_distance_and_not_euclidean_distance) {
    check_tour("......."
               "######."
               ".......",
               7, (cell_rect[]){{-2, 10, 1, 1}, {-2, 12, 1, 1}, {2, 12, 1, 1}, {3, 10, 1, 1}},
               (ground_point[]){{-2, 10}, {3, 10}, {2, 12}, {-2, 12}}, 4);
}

TEST(a_short_dead_end_comes_before_a_long_one) {
    check_tour("..........", 10, (cell_rect[]){{1, 10, 1, 1}, {3, 10, 1, 1}, {7, 10, 1, 1}, {-2, 10, 1, 1}},
               (ground_point[]){{1, 10}, {-2, 10}, {3, 10}, {7, 10}}, 4);
}

TEST(a_waypoint_avoids_a_wall_at_the_center) {
    check_tour("...#..."
               "..####."
               "..###..",
               7, (cell_rect[]){{-2, 10, 7, 3}, {0, 11, 9, 1}}, (ground_point[]){{0, 10}, {4, 11}}, 2);
}

TEST(duplicate_rooms_get_waypoints_and_unreachable_rooms_come_last) {
    check_tour("...#..", 6, (cell_rect[]){{-2, 10, 1, 1}, {2, 10, 1, 1}, {0, 10, 1, 1}, {0, 10, 1, 1}, {3, 10, 1, 1}},
               (ground_point[]){{-2, 10}, {0, 10}, {0, 10}, {2, 10}, {3, 10}}, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tour_visits_each_room_once_and_is_under_twice_the_shortest),
        cmocka_unit_test(the_order_uses_floor_distance_and_not_euclidean_distance),
        cmocka_unit_test(a_short_dead_end_comes_before_a_long_one),
        cmocka_unit_test(a_waypoint_avoids_a_wall_at_the_center),
        cmocka_unit_test(duplicate_rooms_get_waypoints_and_unreachable_rooms_come_last),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
