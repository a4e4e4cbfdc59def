/* Invariants of generated dungeons. */
#include "core/map/dungeon_generator.h"
#include "tests/support/testing.h"

typedef struct {
    map_grid map;
    cell_rect *rooms;
    int room_count;
    mem_arena arena;
} test_dungeon;

static test_dungeon generate_dungeon(uint64_t seed, int room_count, int width, int height) {
    test_dungeon dungeon = {.room_count = room_count};
    uint8_t *walls = ARENA_NEW(&dungeon.arena, uint8_t, width *height);
    dungeon.rooms = ARENA_NEW(&dungeon.arena, cell_rect, room_count);
    assert_true(dungeon_generate_map(seed, room_count, width, height, walls, dungeon.rooms));
    dungeon.map = (map_grid){{0, 0, width, height}, walls};
    return dungeon;
}

static int count_floor_cells(const test_dungeon *dungeon, cell_rect rect) {
    int count = 0;
    for (int i = 0; i < rect_get_area(rect); i++) count += !map_is_wall(&dungeon->map, rect_get_cell(rect, i));
    return count;
}

/* Asserts that each side of `room` has at most one doorway, and that the diagonal cells are walls. Returns the doorway
 * count. */
static int check_room_border(const test_dungeon *dungeon, cell_rect room) {
    const cell_rect sides[] = {{room.x, room.z - 1, room.width, 1},
                               {room.x, room.z + room.height, room.width, 1},
                               {room.x - 1, room.z, 1, room.height},
                               {room.x + room.width, room.z, 1, room.height}};
    int floor_count = 0, doorway_count = 0;
    for (int i = 0; i < 4; i++) {
        assert_in_range(count_floor_cells(dungeon, sides[i]), 0, 2);
        floor_count += count_floor_cells(dungeon, sides[i]);
        doorway_count += count_floor_cells(dungeon, sides[i]) > 0;
    }
    assert_int_equal(count_floor_cells(dungeon, rect_expand(room, 1)) - count_floor_cells(dungeon, room), floor_count);
    return doorway_count;
}

static void check_corridors(const test_dungeon *dungeon, const uint8_t *in_room) {
    for (int i = 0; i < rect_get_area(dungeon->map.bounds); i++) {
        if (dungeon->map.walls[i] || in_room[i]) continue;
        const grid_cell cell = rect_get_cell(dungeon->map.bounds, i);
        int neighbor_count = 0;
        for (int step = 0; step < 4; step++)
            neighbor_count += !map_is_wall(&dungeon->map, cell_add(cell, map_neighbor_offsets[step]));
        assert_true(neighbor_count >= 2);
        assert_true(count_floor_cells(dungeon, (cell_rect){cell.x - 1, cell.z - 1, 3, 3}) < 9);
    }
}

static void check_dungeon(test_dungeon *dungeon) {
    const cell_rect bounds = dungeon->map.bounds, inner = rect_expand(bounds, -1);
    uint8_t *in_room = ARENA_NEW(&dungeon->arena, uint8_t, rect_get_area(bounds));
    for (int i = 0; i < dungeon->room_count; i++) {
        const cell_rect room = dungeon->rooms[i];
        assert_true(MIN(room.width, room.height) >= 3 &&
                    rect_get_area(rect_intersect(room, inner)) == rect_get_area(room));
        assert_false(map_is_wall(&dungeon->map, (grid_cell){room.x + room.width / 2, room.z + room.height / 2}));
        for (int j = 0; j < i; j++)
            assert_int_equal(rect_get_area(rect_intersect(rect_expand(room, 3), dungeon->rooms[j])), 0);
        assert_int_equal(check_room_border(dungeon, room) > 0, dungeon->room_count > 1);
        for (int j = 0; j < rect_get_area(room); j++) in_room[rect_get_cell_index(bounds, rect_get_cell(room, j))] = 1;
    }
    check_corridors(dungeon, in_room);
    uint8_t *reachable_mask = ARENA_NEW(&dungeon->arena, uint8_t, rect_get_area(bounds));
    assert_int_equal(
        map_flood_fill(&dungeon->map, (grid_cell){dungeon->rooms[0].x, dungeon->rooms[0].z}, reachable_mask),
        count_floor_cells(dungeon, bounds));
    assert_int_equal(count_floor_cells(dungeon, inner), count_floor_cells(dungeon, bounds));
}

TEST(rooms_are_disjoint_and_connected_at_any_size_and_density) {
    rng_state rng = {3, 0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        const int width = 5 + rng_next_below(&rng, seed % 3 ? 130 : 20), height = 5 + rng_next_below(&rng, 130);
        const int max_room_count = dungeon_get_max_room_count(width, height);
        test_dungeon dungeon = generate_dungeon(
            seed, seed % 8 ? 1 + (int)(max_room_count * pow(rng_next_unit(&rng), 3)) : max_room_count, width, height);
        check_dungeon(&dungeon);
        arena_free(&dungeon.arena);
    }
}

TEST(a_spacious_dungeon_has_small_rooms_and_halls_with_pillars) {
    test_dungeon dungeon = generate_dungeon(1, 60, 200, 150);
    check_dungeon(&dungeon);
    int small_count = 0, pillared_count = 0;
    for (int i = 0; i < dungeon.room_count; i++) {
        small_count += rect_get_area(dungeon.rooms[i]) < 40;
        pillared_count += count_floor_cells(&dungeon, dungeon.rooms[i]) < rect_get_area(dungeon.rooms[i]);
    }
    assert_in_range(small_count, 10, 50);
    assert_in_range(pillared_count, 2, 20);
    arena_free(&dungeon.arena);
}

TEST(the_seed_determines_the_map) {
    test_dungeon dungeons[] = {generate_dungeon(5, 12, 80, 60), generate_dungeon(5, 12, 80, 60),
                               generate_dungeon(6, 12, 80, 60)};
    assert_memory_equal(dungeons[0].map.walls, dungeons[1].map.walls, 80 * 60);
    assert_memory_not_equal(dungeons[0].map.walls, dungeons[2].map.walls, 80 * 60);
    for (int i = 0; i < COUNT_OF(dungeons); i++) arena_free(&dungeons[i].arena);
}

TEST(an_excessive_room_count_is_rejected) {
    uint8_t walls[11 * 10];
    cell_rect rooms[3];
    assert_int_equal(dungeon_get_max_room_count(11, 10),
                     2); /* A border, 3 of floor, 3 between, 3 of floor and a border. */
    assert_false(dungeon_generate_map(1, 3, 11, 10, walls, rooms));
    assert_false(dungeon_generate_map(1, 1, 4, 10, walls, rooms));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rooms_are_disjoint_and_connected_at_any_size_and_density),
        cmocka_unit_test(a_spacious_dungeon_has_small_rooms_and_halls_with_pillars),
        cmocka_unit_test(the_seed_determines_the_map),
        cmocka_unit_test(an_excessive_room_count_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
