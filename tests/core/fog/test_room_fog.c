/* Room fog against a closed-form reference, and its phases, occlusion and memory. */
#include "core/fog/room_fog.h"
#include "tests/support/testing.h"

static constexpr int WIDTH = 70;
static constexpr int HEIGHT = 50;
static constexpr int AREA = WIDTH * HEIGHT;
static constexpr double DT = 1.0 / 60;

static const uint8_t no_walls[AREA];
static const map_grid open_map = {{-10, -20, WIDTH, HEIGHT}, no_walls};
/* The first four touch, overlap and share border cells; the last extends outside the map. */
static const cell_rect rooms[] = {{0, 0, 6, 5}, {6, 1, 4, 7},   {8, 5, 6, 6},
                                  {0, 6, 5, 3}, {24, -3, 9, 8}, {-13, -22, 7, 6}};
static constexpr int ROOM_COUNT = COUNT_OF(rooms);

static room_viewer make_viewer(double x, double z, double facing) {
    return (room_viewer){true, {x, z}, facing};
}

static void step_fog(room_fog *fog, const room_rules *rules, room_viewer viewer, int step_count) {
    for (int i = 0; i < step_count; i++) room_fog_step(fog, rules, &FOG_DEFAULT_RULES, viewer, DT);
}

static fog_cell get_cell(const room_fog *fog, int x, int z) {
    return fog_get_cell(room_fog_get_cells(fog), (grid_cell){x, z});
}

static int find_room(grid_cell cell) {
    for (int i = 0; i < ROOM_COUNT; i++) {
        if (rect_contains_cell(rooms[i], cell)) return i;
    }
    return -1;
}

typedef struct {
    double visible, room_visibility, cone_weight;
} expected_cell;

static expected_cell compute_expected_cell(const room_rules *rules, const double *blends, room_viewer viewer,
                                           grid_cell cell) {
    const double near_radius = 5.3125 * rules->range_scale, far_radius = 24.375 * rules->range_scale,
                 half_angle = rules->half_angle * M_PI / 180;
    const double distance = hypot(cell.x - viewer.position.x, cell.z - viewer.position.z);
    const double angle = atan2(viewer.position.z - cell.z, cell.x - viewer.position.x) - viewer.facing * M_PI / 180;
    const double cone = smoothstep(cos(half_angle + M_PI / 15), cos(half_angle), cos(angle)) *
                        (1 - smoothstep(far_radius - 4.0625, far_radius, distance));
    const double corridor =
        viewer.is_present ? fmax(1 - smoothstep(0.62 * near_radius, near_radius, distance), cone) : 0;
    const int owner = find_room(cell);
    double max_blend = 0, room_visibility = 0;
    for (int i = 0; i < ROOM_COUNT; i++) {
        max_blend = fmax(max_blend, smoothstep(0, 1, blends[i]));
        if (owner == i || (owner < 0 && rect_contains_cell(rect_expand(rooms[i], 1), cell)))
            room_visibility += smoothstep(0, 1, blends[i]);
    }
    const double cone_weight = (1 - max_blend) * (owner < 0 ? 1 : fmin(1, 4 * blends[owner]));
    return (expected_cell){fmin(1, corridor * cone_weight + room_visibility), fmin(1, room_visibility), cone_weight};
}

static bool is_near_visible_cell(const room_fog *fog, grid_cell cell) {
    for (int step = 0; step < 8; step++) {
        if (get_cell(fog, cell.x + map_neighbor_offsets[step].x, cell.z + map_neighbor_offsets[step].z).visible > 0)
            return true;
    }
    return get_cell(fog, cell.x, cell.z).visible > 0;
}

static void check_every_cell(const room_fog *fog, const room_rules *rules, const double *blends, room_viewer viewer) {
    const fog_texture texture = fog_get_texture(room_fog_get_cells(fog));
    cell_rect visible_bounds = {};
    int visible_count = 0;
    for (int i = 0; i < AREA; i++) {
        const grid_cell cell = rect_get_cell(open_map.bounds, i);
        const expected_cell expected = compute_expected_cell(rules, blends, viewer, cell);
        const fog_cell actual = get_cell(fog, cell.x, cell.z);
        const int owner = find_room(cell);
        assert_near(actual.visible, expected.visible, owner >= 0 && blends[owner] == 0 ? 0 : 1e-6);
        assert_near(actual.explored, 0, 0);
        assert_near(fog_texture_get_texel(&texture, cell).visible, 255 * expected.visible, 0.501);
        const room_texel texel = room_fog_get_texels(fog)[i];
        assert_near(texel.room_visibility, 255 * expected.room_visibility, 0.501);
        if (texel.cone_weight || is_near_visible_cell(fog, cell))
            assert_near(texel.cone_weight, 255 * expected.cone_weight, 0.501);
        if (actual.visible > 0) visible_bounds = rect_include_cell(visible_bounds, cell);
        visible_count += actual.visible > FOG_COUNT_THRESHOLD;
    }
    assert_int_equal(fog_get_counts(room_fog_get_cells(fog)).visible, visible_count);
    assert_memory_equal(&texture.known_bounds, &visible_bounds, sizeof visible_bounds);
}

static room_rules make_unoccluded_rules(void) {
    room_rules rules = ROOM_DEFAULT_RULES;
    rules.occlusion = false;
    return rules;
}

TEST(cells_and_texels_match_the_formula_as_the_viewer_teleports) {
    rng_state rng = {11, 0};
    room_rules rules = make_unoccluded_rules();
    room_viewer viewer = make_viewer(2, 2, 0);
    double blends[ROOM_COUNT] = {1};
    room_fog *fog = room_fog_create(&open_map, rooms, ROOM_COUNT, nullptr, &rules, viewer);
    check_every_cell(fog, &rules, blends, viewer);
    for (int step = 0; step < 700; step++) {
        if (rng_next_unit(&rng) < 0.12) {
            const cell_rect rect =
                rect_intersect(rect_expand(rooms[rng_next_below(&rng, ROOM_COUNT)], 2), open_map.bounds);
            viewer = (room_viewer){
                rng_next_unit(&rng) < 0.9,
                {rect.x + (rect.width - 1) * rng_next_unit(&rng), rect.z + (rect.height - 1) * rng_next_unit(&rng)},
                0};
        }
        if (rng_next_unit(&rng) < 0.05) rules.range_scale = 0.1 + 1.4 * rng_next_unit(&rng);
        if (rng_next_unit(&rng) < 0.05) rules.half_angle = 160 * rng_next_unit(&rng);
        if (rng_next_unit(&rng) < 0.02) room_fog_clear(fog);
        viewer.facing = 720 * rng_next_unit(&rng) - 360;
        const double dt = 0.05 * rng_next_unit(&rng);
        const int current_room = viewer.is_present ? find_room(point_to_cell(viewer.position)) : -1;
        for (int i = 0; i < ROOM_COUNT; i++)
            blends[i] = i == current_room ? fmin(1, blends[i] + dt / 0.22) : fmax(0, blends[i] - dt / 0.32);
        room_fog_step(fog, &rules, &FOG_DEFAULT_RULES, viewer, dt);
        assert_int_equal(room_fog_get_status(fog).room, current_room);
        check_every_cell(fog, &rules, blends, viewer);
    }
    room_fog_destroy(fog);
}

/* Returns the number of steps until the phase is `end`. Every earlier step must end in the phase `during`. */
static int count_steps_until(room_fog *fog, room_viewer viewer, double dt, room_phase during, room_phase end) {
    for (int step_count = 1; step_count < 1000; step_count++) {
        room_fog_step(fog, &ROOM_DEFAULT_RULES, &FOG_DEFAULT_RULES, viewer, dt);
        if (room_fog_get_status(fog).phase == end) return step_count;
        assert_int_equal(room_fog_get_status(fog).phase, during);
    }
    return -1;
}

TEST(phase_durations_are_exact) {
    const struct {
        double dt;
        int leaving, entering;
    } cases[] = {{DT, 20, 14}, {0.01, 32, 22}, {0.005, 64, 44}, {0.002, 160, 110}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        room_fog *fog =
            room_fog_create(&open_map, rooms, ROOM_COUNT, nullptr, &ROOM_DEFAULT_RULES, make_viewer(2, 2, 0));
        assert_int_equal(room_fog_get_status(fog).phase, ROOM_PHASE_INSIDE);
        const double dt = cases[i].dt;
        assert_int_equal(count_steps_until(fog, make_viewer(18, 0, 0), dt, ROOM_PHASE_LEAVING, ROOM_PHASE_CORRIDOR),
                         cases[i].leaving);
        assert_near(room_fog_get_status(fog).blend, 0, 0);
        assert_int_equal(count_steps_until(fog, make_viewer(25, 0, 0), dt, ROOM_PHASE_ENTERING, ROOM_PHASE_INSIDE),
                         cases[i].entering);
        assert_near(room_fog_get_status(fog).blend, 1, 0);
        room_fog_destroy(fog);
    }
}

TEST(without_rooms_zero_width_edges_are_step_functions) {
    room_rules rules = make_unoccluded_rules();
    rules.cone_edge = rules.forward_fade = 0;
    rules.near_core = 1;
    room_fog *fog = room_fog_create(&open_map, nullptr, 0, nullptr, &rules, make_viewer(20, 5, 0));
    assert_int_equal(room_fog_get_status(fog).phase, ROOM_PHASE_CORRIDOR);
    for (int i = 0; i < AREA; i++) {
        const grid_cell cell = rect_get_cell(open_map.bounds, i);
        const double distance = hypot(cell.x - 20, cell.z - 5),
                     degrees = fabs(atan2(cell.z - 5, cell.x - 20)) * 180 / M_PI;
        assert_near(get_cell(fog, cell.x, cell.z).visible, distance < 5.3125 || (distance < 24.375 && degrees < 62), 0);
    }
    room_fog_destroy(fog);
}

TEST(a_wall_cuts_corridor_sight_only_under_occlusion) {
    room_rules rules = make_unoccluded_rules();
    const room_viewer viewer = make_viewer(0, 0, 0);
    room_fog *fog = room_fog_create(&open_map, nullptr, 0, nullptr, &rules, viewer);
    room_fog_set_wall(fog, (grid_cell){4, 0}, true);
    step_fog(fog, &rules, viewer, 1);
    assert_near(get_cell(fog, 9, 0).visible, 1, 0);
    rules.occlusion = true;
    step_fog(fog, &rules, viewer, 120);
    assert_near(get_cell(fog, 4, 0).visible, 1, 1e-6);
    assert_near(get_cell(fog, 9, 0).visible, 0, 0);
    room_fog_set_wall(fog, (grid_cell){4, 0}, false);
    step_fog(fog, &rules, viewer, 3);
    assert_near(get_cell(fog, 9, 0).visible, 1 - pow(1 - 9 * DT, 3), 1e-6);
    assert_near(room_fog_get_texels(fog)[rect_get_cell_index(open_map.bounds, (grid_cell){9, 0})].cone_weight,
                255 * (1 - pow(0.85, 3)), 0.501);
    step_fog(fog, &rules, make_viewer(0, 0, 180), 1);
    assert_near(get_cell(fog, -9, 0).visible, 1, 1e-6);
    room_fog_destroy(fog);
}

TEST(explored_cells_persist_while_memory_is_enabled) {
    room_rules rules = ROOM_DEFAULT_RULES;
    uint8_t target_mask[AREA] = {};
    target_mask[rect_get_cell_index(open_map.bounds, (grid_cell){30, 2})] = 1;
    const room_viewer indoor_viewer = make_viewer(25, 0, 0), distant_viewer = make_viewer(50, 20, 0);
    room_fog *fog = room_fog_create(&open_map, rooms, ROOM_COUNT, target_mask, &rules, indoor_viewer);
    step_fog(fog, &rules, indoor_viewer, 30);
    rules.memory = true;
    step_fog(fog, &rules, indoor_viewer, 7);
    assert_near(get_cell(fog, 30, 2).explored, 7 * 3 * DT, 1e-6);
    step_fog(fog, &rules, indoor_viewer, 30);
    assert_int_equal(fog_get_counts(room_fog_get_cells(fog)).explored, 11 * 10);
    assert_int_equal(fog_get_counts(room_fog_get_cells(fog)).explored_targets, 1);
    step_fog(fog, &rules, distant_viewer, 30);
    const fog_texture texture = fog_get_texture(room_fog_get_cells(fog));
    assert_memory_equal(&(fog_texel[]){fog_texture_get_texel(&texture, (grid_cell){30, 2})}, &((fog_texel){0, 255}), 2);
    rules.memory = false;
    step_fog(fog, &rules, distant_viewer, 1);
    assert_near(get_cell(fog, 30, 2).explored, 0, 0);
    room_fog_destroy(fog);
}

TEST(without_memory_an_exited_room_was_seen_but_is_not_hashed) {
    const room_rules rules = make_unoccluded_rules();
    const room_viewer end = make_viewer(25, 0, 0);
    room_fog *moved_fog = room_fog_create(&open_map, rooms, ROOM_COUNT, nullptr, &rules, make_viewer(2, 2, 0));
    room_fog *fresh_fog = room_fog_create(&open_map, rooms, ROOM_COUNT, nullptr, &rules, end);
    step_fog(moved_fog, &rules, end, 19);
    assert_true(room_fog_compute_hash(moved_fog) != room_fog_compute_hash(fresh_fog));
    step_fog(moved_fog, &rules, end, 1);
    assert_true(room_fog_compute_hash(moved_fog) == room_fog_compute_hash(fresh_fog));
    assert_true(get_cell(moved_fog, 2, 2).was_seen && !get_cell(fresh_fog, 2, 2).was_seen &&
                !get_cell(moved_fog, 12, 9).was_seen);
    room_fog_destroy(moved_fog);
    room_fog_destroy(fresh_fog);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_and_texels_match_the_formula_as_the_viewer_teleports),
        cmocka_unit_test(phase_durations_are_exact),
        cmocka_unit_test(without_rooms_zero_width_edges_are_step_functions),
        cmocka_unit_test(a_wall_cuts_corridor_sight_only_under_occlusion),
        cmocka_unit_test(explored_cells_persist_while_memory_is_enabled),
        cmocka_unit_test(without_memory_an_exited_room_was_seen_but_is_not_hashed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
