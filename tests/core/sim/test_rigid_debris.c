/* Pieces under rigid physics: what they collide with, and the keys that they share with simple physics. */
#include "tests/core/sim/destruction_fixture.h"

#include <stdio.h>

static constexpr double MAX_OVERLAP = 0.01; /* Meters. */

#define KEEP_DEBRIS "'shatter': {'lifetime': null}"
#define SOFT_HIT "'hits': [{'at': 0.1, 'target': 'a', 'power': 0.3}]"
#define BLOCK(keys) "{'id': 'a', 'shape': 'box', 'size': [0.6, 0.6, 0.6], 'breakable': true" keys "}"

static void assert_debris_rests_at(const char *json, double expected_height) {
    sim_state *sim = run_to_time(json, 4);
    assert_near(compute_debris_bounds(sim, "a").min.y, expected_height, MAX_OVERLAP);
    assert_int_equal(get_status(sim, "a").moving_count, 0);
    free_simulation(sim);
}

TEST(pieces_lie_on_a_platform) {
    assert_debris_rests_at("{" KEEP_DEBRIS ", 'objects': [{'shape': 'box', 'size': [6, 1, 6]},"
                           " {'id': 'a', 'shape': 'pot', 'position': [0, 1, 0]}], " SOFT_HIT "}",
                           1);
}

TEST(pieces_lie_on_a_platform_below_zero_without_ground) {
    assert_debris_rests_at("{'ground': false, " KEEP_DEBRIS ", 'objects': [{'shape': 'box', 'size': [8, 1, 8],"
                           " 'position': [0, -4, 0]}, {'id': 'a', 'shape': 'pot', 'position': [0, -3, 0]}], " SOFT_HIT
                           "}",
                           -3);
}

TEST(pieces_lie_inside_a_concave_prop) {
    assert_debris_rests_at("{" KEEP_DEBRIS ", 'objects': [{'shape': 'lathe', 'profile': [[3, 0], [3, 2], [2.8, 2],"
                           " [2.8, 0.5]]}, " BLOCK(", 'position': [0, 2.5, 0]") "], " SOFT_HIT "}",
                           0.5);
}

TEST(pieces_lie_on_top_of_a_wall) {
    assert_debris_rests_at(
        "{'map': {'rows': ['#####.', '#####.', '#####.', '#####.', '#####.'], 'wall_height': 2}, " KEEP_DEBRIS
        ", 'objects': [" BLOCK(", 'position': [2, 2, 2]") "], " SOFT_HIT "}",
        2);
}

TEST(pieces_without_ground_fall_freely_and_then_stop_costing_steps) {
    sim_state *sim = run_to_time("{'ground': false, 'shatter': {'lifetime': null, 'gravity': 20, 'hit_stop': 0},"
                                 " 'objects': [" BLOCK("") "], 'hits': [{'at': 0, 'target': 'a', 'power': 0}]}",
                                 1);
    const double drop = get_status(sim, "a").pieces.items[0].centroid.y - get_fragment(sim, "a", 0).position.y;
    assert_near(drop, 20.0 / 2, 0.2);
    advance_to_time(sim, 3);
    assert_int_equal(get_status(sim, "a").moving_count, 0);
    free_simulation(sim);
}

TEST(pieces_fall_into_a_pit_and_lie_on_the_floor_beside_it) {
    sim_state *sim = run_to_time(
        "{'map': {'rows': ['.....   ', '.....   ', '.....   '], 'legend': {' ': {'ground': false}}}, " KEEP_DEBRIS
        ", 'objects': [" BLOCK(", 'position': [1, 1]") ", {'id': 'b', 'shape': 'crate', 'position': [6, 1]}],"
                                                       " 'hits': [{'at': 0, 'target': 'a', 'power': 0}, {'at': 0, "
                                                       "'target': 'b', 'power': 0}]}",
        2);
    assert_near(compute_debris_bounds(sim, "a").min.y, 0, MAX_OVERLAP);
    assert_true(compute_debris_bounds(sim, "b").max.y < -10);
    free_simulation(sim);
}

#define DOORWAY(events) \
    "{'map': {'rows': ['##########', '#........#', '##########'], 'wall_height': 30, 'doors': [{'cell': [3, 1]}]}," \
    " 'shatter': {'lifetime': null, 'away_min': 5, 'away_max': 5}, 'objects': [" BLOCK( \
        ", 'position': [2, 1]") "]," \
                                " 'hits': [{'at': 0.1, 'target': 'a'}], 'events': [" events "]}"

TEST(a_closed_door_stops_pieces_at_its_leaves_and_an_open_one_does_not) {
    sim_state *closed = run_to_time(DOORWAY(""), 2), *open = run_to_time(DOORWAY("{'at': 0, 'do': 'open'}"), 2);
    assert_true(compute_debris_bounds(closed, "a").max.x < 3);
    assert_true(compute_debris_bounds(open, "a").max.x > 4);
    free_simulation(closed);
    free_simulation(open);
}

TEST(the_hero_pushes_sleeping_pieces_out_of_the_path) {
    sim_state *sim = run_to_time("{'hero': {'path': [[-9, 0], [5, 0]], 'speed': 2}, " KEEP_DEBRIS
                                 ", 'objects': [" BLOCK("") "], 'hits': [{'at': 0, 'target': 'a', 'power': 0}]}",
                                 4);
    assert_int_equal(get_status(sim, "a").moving_count, 0);
    advance_to_time(sim, 7);
    for (int i = 0; i < get_status(sim, "a").pieces.count; i++) {
        const vec3d position = get_fragment(sim, "a", i).position;
        assert_true(fabs(position.z) > 0.25 || position.x > 1);
    }
    free_simulation(sim);
}

TEST(power_zero_raises_no_piece_in_either_mode) {
    const char *const modes[] = {"rigid", "simple"};
    for (int mode = 0; mode < COUNT_OF(modes); mode++) {
        char json[512];
        snprintf(json, sizeof json,
                 "{'shatter': {'physics': '%s'}, 'objects': [{'id': 'a', 'shape': 'box', 'size': [2, 10, 2],"
                 " 'breakable': true}], 'hits': [{'at': 0.1, 'target': 'a', 'power': 0}]}",
                 modes[mode]);
        sim_state *sim = run_simulation(json, 0);
        const piece_list pieces = get_status(sim, "a").pieces;
        while (sim->frame < 90) {
            advance_simulation(sim, 1);
            for (int i = 0; i < pieces.count; i++)
                assert_true(get_fragment(sim, "a", i).position.y <= pieces.items[i].centroid.y + MAX_OVERLAP);
        }
        free_simulation(sim);
    }
}

/* Returns the height that a flat piece regains after a fall of 2 m. */
static double measure_rebound(const char *keys) {
    char json[512];
    snprintf(json, sizeof json,
             "{'objects': [{'id': 'a', 'shape': 'box', 'size': [2, 0.2, 1], 'position': [0, 2, 0], 'breakable': true,"
             " 'sites': [[-0.5, 0.1, 0], [0.5, 0.1, 0]]}], 'hits': [{'at': 0, 'target': 'a', 'power': 0}], %s}",
             keys);
    sim_state *sim = run_to_time(json, 0.75);
    double max_height = 0;
    for (; sim->frame < 100; advance_simulation(sim, 1))
        max_height = fmax(max_height, get_fragment(sim, "a", 0).position.y - 0.1);
    free_simulation(sim);
    return max_height;
}

TEST(bounce_and_its_cutoff_apply_and_may_change_in_flight) {
    assert_near(measure_rebound("'shatter': {'bounce': 0.5}"), 0.5 * 0.5 * 2, 0.03);
    assert_near(measure_rebound("'shatter': {'bounce': 0.5, 'bounce_cutoff': 7}"), 0, MAX_OVERLAP);
    assert_near(measure_rebound("'events': [{'at': 0.3, 'set': {'shatter.bounce': 0.6}}]"), 0.6 * 0.6 * 2, 0.03);
    assert_near(measure_rebound("'events': [{'at': 0.3, 'set': {'shatter.bounce': 0}}]"), 0, MAX_OVERLAP);
}

TEST(debris_sinks_after_its_lifetime_and_a_restore_removes_its_bodies) {
    sim_state *sim = run_to_time("{'shatter': {'hit_stop': 0}, 'objects': [" BLOCK(
                                     "") "], 'events': [{'at': 5, 'do': 'restore'}],"
                                         " 'hits': [{'at': 0, 'every': 6, 'target': 'a', 'power': 0.3}]}",
                                 3.5);
    assert_int_equal(get_status(sim, "a").state, SHATTER_SINKING);
    assert_near(compute_debris_bounds(sim, "a").min.y, -0.35 / 2, MAX_OVERLAP);
    advance_to_time(sim, 4.1);
    assert_int_equal(get_status(sim, "a").state, SHATTER_REMOVED);
    advance_to_time(sim, 5.5);
    assert_int_equal(get_status(sim, "a").state, SHATTER_INTACT);
    advance_to_time(sim, 8.9);
    assert_near(compute_debris_bounds(sim, "a").min.y, 0, MAX_OVERLAP);
    free_simulation(sim);
}

TEST(no_physics_world_exists_until_something_breaks) {
    sim_state *sim = run_to_time(
        "{'hero': {'path': [[0, 3], [9, 3]]}, 'objects': [" BLOCK("") "], 'hits': [{'at': 1, 'target': 'a'}]}", 0.9);
    assert_int_equal(shatter_compute_physics_hash(sim->shatter), 0);
    advance_to_time(sim, 1);
    assert_int_not_equal(shatter_compute_physics_hash(sim->shatter), 0);
    free_simulation(sim);
}

static constexpr int ROOM_SIZE = 7;
static constexpr int OBJECT_COUNT = 3;

/* A room with pillars in random cells, and three objects that are hit at random powers up to 30. */
static sim_state *start_random_room(uint64_t seed) {
    static const char *const shapes[] = {"crate", "pot", "pillar"};
    rng_state rng = {seed, 0};
    char *text = nullptr;
    size_t size = 0;
    FILE *json = open_memstream(&text, &size);
    fprintf(json, "{'seed': %d, " KEEP_DEBRIS ", 'map': {'wall_height': %g, 'rows': [", (int)seed,
            seed % 2 ? 1.25 : 50);
    for (int z = 0; z < ROOM_SIZE; z++) {
        fputs(z ? ", '" : "'", json);
        for (int x = 0; x < ROOM_SIZE; x++) {
            const bool is_border = x % (ROOM_SIZE - 1) == 0 || z % (ROOM_SIZE - 1) == 0;
            fputc(is_border || (z % 2 == 0 && rng_next_unit(&rng) < 0.4) ? '#' : '.', json);
        }
        fputc('\'', json);
    }
    fputs("]}, 'hero': {'path': [[1, 1], [5, 1]], 'loop': true}, 'objects': [", json);
    for (int i = 0; i < OBJECT_COUNT; i++)
        fprintf(json, "%s{'id': '%d', 'shape': '%s', 'position': [%d, %d]}", i ? ", " : "", i,
                shapes[rng_next_below(&rng, COUNT_OF(shapes))], 1 + rng_next_below(&rng, ROOM_SIZE - 2), 1 + 2 * i);
    fputs("], 'hits': [", json);
    for (int i = 0; i < OBJECT_COUNT; i++) {
        const double unit = rng_next_unit(&rng);
        fprintf(json, "%s{'at': %f, 'target': '%d', 'power': %f}", i ? ", " : "", rng_next_unit(&rng), i,
                30 * pow(unit, 4));
    }
    fputs("]}", json);
    fclose(json);
    sim_state *sim = run_simulation(text, 0);
    free(text);
    return sim;
}

static void check_centroids(const sim_state *sim, int seed) {
    const scene_terrain *terrain = &sim->scenario->terrain;
    for (int object = 0; object < OBJECT_COUNT; object++) {
        for (int i = 0; i < shatter_get_original_pieces(sim->shatter, object).count; i++) {
            const vec3d position = shatter_get_fragment(sim->shatter, object, i).position;
            const grid_cell cell = point_to_cell(vec3d_to_ground_point(position));
            const double floor_height = map_is_wall(&terrain->map, cell) ? terrain->wall_height : 0;
            if (rect_contains_cell(terrain->map.bounds, cell) && position.y > floor_height) continue;
            fail_msg("seed %d, frame %d: piece %d of object %d is at %g, %g, %g", seed, sim->frame, i, object,
                     position.x, position.y, position.z);
        }
    }
}

TEST(no_piece_is_ever_under_the_ground_in_a_wall_or_off_the_map) {
    constexpr int SEED_COUNT = 16;
    for (int seed = 0; seed < SEED_COUNT; seed++) {
        sim_state *sim = start_random_room((uint64_t)seed);
        for (; sim->frame < 240; advance_simulation(sim, 1)) check_centroids(sim, seed);
        free_simulation(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_lie_on_a_platform),
        cmocka_unit_test(pieces_lie_on_a_platform_below_zero_without_ground),
        cmocka_unit_test(pieces_lie_inside_a_concave_prop),
        cmocka_unit_test(pieces_lie_on_top_of_a_wall),
        cmocka_unit_test(pieces_without_ground_fall_freely_and_then_stop_costing_steps),
        cmocka_unit_test(pieces_fall_into_a_pit_and_lie_on_the_floor_beside_it),
        cmocka_unit_test(a_closed_door_stops_pieces_at_its_leaves_and_an_open_one_does_not),
        cmocka_unit_test(the_hero_pushes_sleeping_pieces_out_of_the_path),
        cmocka_unit_test(power_zero_raises_no_piece_in_either_mode),
        cmocka_unit_test(bounce_and_its_cutoff_apply_and_may_change_in_flight),
        cmocka_unit_test(debris_sinks_after_its_lifetime_and_a_restore_removes_its_bodies),
        cmocka_unit_test(no_physics_world_exists_until_something_breaks),
        cmocka_unit_test(no_piece_is_ever_under_the_ground_in_a_wall_or_off_the_map),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
