/* The check for every route against the simulation itself, on seeded random maps under both kinds of fog. */
#include "core/base/string_buffer.h"
#include "core/scenario/route_sight.h"
#include "tests/support/testing.h"

static constexpr int WIDTH = 12;
static constexpr int HEIGHT = 7;
static constexpr int DOOR_X = 5;

typedef struct {
    char cells[HEIGHT][WIDTH + 1];
    string_buffer map_and_fog;
    cell_rect region;
} test_level;

/* The hero starts at [0, 0], west of a column of walls and obstacles with a closed door in it. */
static test_level generate_level(rng_state *rng, const char *fog) {
    test_level level = {
        .region = {DOOR_X + 1 + rng_next_below(rng, 5), rng_next_below(rng, HEIGHT), 1 + rng_next_below(rng, 2), 1}};
    string_buffer rows = {};
    for (int z = 0; z < HEIGHT; z++) {
        for (int x = 0; x < WIDTH; x++) {
            const char *choices = x == DOOR_X ? "##=" : "..........##=o";
            level.cells[z][x] = choices[rng_next_below(rng, (int)strlen(choices))];
        }
        if (z == 0) level.cells[z][0] = '.';
        if (z >= 2 && z <= 4) level.cells[z][DOOR_X] = z == 3 ? 'd' : '#';
        string_buffer_append(&rows, ",", "'%s'", level.cells[z]);
    }
    level.map_and_fog =
        string_buffer_format("'map': {'rows': [%s], 'doors': [{'cell': [%d, 3]}], 'rooms': [[2, %d, 2, 2], [8, %d, 2, "
                             "2]], 'legend': {'d': {},"
                             " '=': {'obstacle': true}, 'o': {'shape': 'barrel', 'blocks_sight': true}}}, 'fog': {%s}",
                             rows.text, DOOR_X, rng_next_below(rng, HEIGHT - 1), rng_next_below(rng, HEIGHT - 1), fog);
    return level;
}

static bool was_region_seen(const sim_state *sim, cell_rect region) {
    for (int i = 0; i < rect_get_area(region); i++)
        if (fog_get_cell(sim->fog, rect_get_cell(region, i)).was_seen) return true;
    return false;
}

static void assert_path_reproduces(const test_level *level, const route_sighting *sighting, const char *route) {
    string_buffer path = {};
    for (int i = 0; i < sighting->path.count; i++)
        string_buffer_append(&path, ",", "[%.12g, %.12g]", sighting->path.items[i].position.x,
                             sighting->path.items[i].position.z);
    sim_state *sim = run_simulation(string_buffer_format("{%s, 'hero': {'path': [%s], 'route': '%s', 'speed': 100}}",
                                                         level->map_and_fog.text, path.text, route)
                                        .text,
                                    60);
    if (!was_region_seen(sim, (cell_rect){sighting->cell.x, sighting->cell.z, 1, 1}))
        fail_msg("[%s] does not see [%d, %d] in %s", path.text, sighting->cell.x, sighting->cell.z,
                 level->map_and_fog.text);
    free_simulation(sim);
}

/* Moves a viewer in small random steps, wherever the characters of the level allow it. */
static bool does_random_walk_see_region(const test_level *level, const loaded_scenario *scenario, rng_state *rng) {
    constexpr int SUBDIVISION = 4;
    sim_state *sim = sim_create(scenario);
    fog_of_war_input input = {.rules = FOG_DEFAULT_RULES, .viewer_count = 1, .room_rules = ROOM_DEFAULT_RULES};
    input.room_rules.forward_distance = scenario->spec.fog.forward_distance;
    input.room_rules.near_radius = scenario->spec.fog.near_radius;
    input.room_rules.occlusion = scenario->spec.fog.occlusion;
    ground_point position = {};
    for (int step = 0; step < 1200; step++) {
        const grid_cell direction = map_neighbor_offsets[rng_next_below(rng, 4)];
        const double length = (1.0 + rng_next_below(rng, SUBDIVISION)) / SUBDIVISION;
        const ground_point next = {position.x + direction.x * length, position.z + direction.z * length};
        const grid_cell cell = point_to_cell(next);
        if (rect_contains_cell((cell_rect){0, 0, WIDTH, HEIGHT}, cell) && strchr(".o", level->cells[cell.z][cell.x]))
            position = next;
        input.viewers = &(fog_viewer){position, .radius = scenario->spec.fog.radius};
        input.room_viewer = (room_viewer){true, position, 360 * rng_next_unit(rng)};
        fog_of_war_step(sim->fog_of_war, &input, 1.0 / 60);
    }
    const bool was_seen = was_region_seen(sim, level->region);
    sim_destroy(sim);
    return was_seen;
}

static void run_trials(const char *fog, int trial_count) {
    static const char *const routes[] = {"grid", "shortest", "straight"};
    rng_state rng = {7, 0};
    int pass_count = 0, failure_count = 0;
    for (int trial = 0; trial < trial_count; trial++) {
        const test_level level = generate_level(&rng, fog);
        loaded_scenario *scenario =
            load_scenario(string_buffer_format("{%s, 'hero': {'path': [[0, 0]]}}", level.map_and_fog.text).text);
        const route_sighting sighting = route_sight_find_sighting(scenario, level.region, nullptr);
        if (sighting.kind == SIGHTING_NONE) assert_false(does_random_walk_see_region(&level, scenario, &rng));
        if (sighting.kind == SIGHTING_CERTAIN)
            assert_path_reproduces(&level, &sighting,
                                   sighting.needs_facing ? "straight" : routes[trial % COUNT_OF(routes)]);
        pass_count += sighting.kind == SIGHTING_NONE;
        failure_count += sighting.kind == SIGHTING_CERTAIN;
        mem_free(sighting.path.items);
        scenario_free(scenario);
    }
    assert_true(pass_count > trial_count / 10 && failure_count > trial_count / 10);
}

TEST(under_grid_fog_a_pass_holds_on_random_walks_and_a_failure_reproduces) {
    run_trials("'radius': 5", 60);
}

TEST(under_room_fog_a_pass_holds_on_random_walks_and_a_failure_reproduces) {
    run_trials("'mode': 'rooms', 'near_radius': 2, 'forward_distance': 7", 60);
    run_trials("'mode': 'rooms', 'near_radius': 2, 'forward_distance': 4, 'occlusion': false", 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_grid_fog_a_pass_holds_on_random_walks_and_a_failure_reproduces),
        cmocka_unit_test(under_room_fog_a_pass_holds_on_random_walks_and_a_failure_reproduces),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
