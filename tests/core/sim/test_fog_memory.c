/* What frames show of entities that are out of sight. */
#include "cli/digest/frame_hasher.h"
#include "core/sim/frame_builder.h"
#include "tests/support/testing.h"

#include <stdio.h>

/* A simulation whose frames are hashed by content. */
typedef struct {
    sim_state *sim;
    frame_builder builder;
    frame_hasher hasher;
} hashed_run;

static hashed_run start_run(const char *json) {
    sim_state *sim = run_simulation(json, 0);
    return (hashed_run){.sim = sim, .hasher = frame_hasher_create(sim->scenario)};
}

static void finish_run(hashed_run *run) {
    frame_hasher_free(&run->hasher);
    frame_builder_free(&run->builder);
    free_simulation(run->sim);
}

static frame_data advance_to_frame(hashed_run *run, int frame) {
    advance_simulation(run->sim, frame - run->sim->frame);
    return frame_builder_build(run->sim, &run->builder);
}

static bool are_next_frames_equal(hashed_run *first, hashed_run *second) {
    system_hashes hashes[2] = {};
    hashed_run *const runs[] = {first, second};
    for (int i = 0; i < COUNT_OF(runs); i++) {
        const frame_data frame = advance_to_frame(runs[i], runs[i]->sim->frame + 1);
        frame_hasher_compute_hashes(&runs[i]->hasher, &frame, &hashes[i]);
    }
    return memcmp(hashes[0].values, hashes[1].values, sizeof hashes[0].values) == 0;
}

/* Returns the first frame up to `frame_count` in which the scenarios' frame data differ, or 0. */
static int find_first_difference(const char *first_json, const char *second_json, int frame_count) {
    hashed_run first = start_run(first_json), second = start_run(second_json);
    int difference = 0;
    while (difference == 0 && first.sim->frame < frame_count)
        if (!are_next_frames_equal(&first, &second)) difference = first.sim->frame;
    finish_run(&first);
    finish_run(&second);
    return difference;
}

/* The hero leaves the west room within 1 s, stays in the east until 4 s, and is back in the west by 6 s. */
#define TWO_ROOMS(fog, keys, events) \
    "{'map': {'rows': ['###################', '#.......#.........#', '#.......#.........#', '#.................#'," \
    " '#.......#.........#', '###################'], 'doors': [{'id': 'door', 'cell': [8, 3], 'open': true}]," \
    " 'rooms': [[1, 1, 7, 4], [9, 1, 9, 4]]}, 'hero': {'path': [[2, 3], [16, 1]], 'speed': 8, 'loop': true}," \
    " 'fog': " fog ", 'objects': [{'id': 'crate', 'shape': 'crate', 'position': [3, 2], 'blocks_sight': true}]," \
    " " keys " 'events': [{'at': 1.9, 'set': {'hero.speed': 0}}, {'at': 4, 'set': {'hero.speed': 8}}" events "]}"
#define GRID_FOG "{'radius': 3.5}"
#define ROOM_FOG "{'mode': 'rooms', 'memory': true}"
#define HIT_AT(seconds) "'shatter': {'lifetime': 2.5}, 'hits': [{'at': " #seconds ", 'target': 'crate', 'power': 0.3}],"
#define NO_HIT "'shatter': {'lifetime': 2.5},"

static constexpr int RETURN_START_FRAME = 240;
static constexpr int RETURN_END_FRAME = 360;

static void assert_differs_only_on_return(const char *first_json, const char *second_json) {
    assert_in_range(find_first_difference(first_json, second_json, RETURN_END_FRAME), RETURN_START_FRAME + 1,
                    RETURN_END_FRAME);
}

TEST(an_object_that_breaks_out_of_sight_looks_intact_until_it_is_seen_again) {
    assert_differs_only_on_return(TWO_ROOMS(GRID_FOG, NO_HIT, ""), TWO_ROOMS(GRID_FOG, HIT_AT(3), ""));
    assert_differs_only_on_return(TWO_ROOMS(ROOM_FOG, NO_HIT, ""), TWO_ROOMS(ROOM_FOG, HIT_AT(3), ""));
}

TEST(a_cell_that_is_only_fading_out_reveals_no_hit) {
#define SLOW_FADE "{'radius': 3.5, 'fade_rate': 0.5}"
    assert_differs_only_on_return(TWO_ROOMS(SLOW_FADE, NO_HIT, ""), TWO_ROOMS(SLOW_FADE, HIT_AT(1.5), ""));
}

TEST(a_door_that_closes_out_of_sight_looks_open_until_it_is_seen_again) {
#define CLOSE ", {'at': 3, 'do': 'close'}"
    assert_differs_only_on_return(TWO_ROOMS(GRID_FOG, "", ""), TWO_ROOMS(GRID_FOG, "", CLOSE));
}

TEST(the_plan_of_room_fog_does_not_show_a_door_close_out_of_sight) {
#define NEAR_SIGHT "{'mode': 'rooms', 'near_radius': 2, 'forward_distance': 2}"
#define CORRIDOR(events) \
    "{'map': {'rows': ['#########', '.........', '#########'], 'doors': [{'cell': [7, 1], 'open': true}]}," \
    " 'hero': {'path': [[0, 1]]}, 'fog': " NEAR_SIGHT ", 'events': [" events "]}"
    assert_int_equal(find_first_difference(CORRIDOR(""), CORRIDOR("{'at': 0.5, 'do': 'close'}"), 60), 0);
}

TEST(debris_stays_as_last_seen_until_its_cells_are_seen_empty) {
    hashed_run run = start_run(TWO_ROOMS(GRID_FOG, HIT_AT(0.1), ""));
    frame_data frame = advance_to_frame(&run, 90);
    assert_int_equal(frame.shatter.debris_count, 1);
    const int seen_count = frame.shatter.debris[0].count;
    const affine_transform seen_pose = frame.shatter.fragments[0].transform;

    frame = advance_to_frame(&run, RETURN_START_FRAME);
    const shatter_rules rules = sim_make_shatter_settings(run.sim).rules;
    assert_int_equal(shatter_get_status(run.sim->shatter, &rules, 0).state, SHATTER_REMOVED);
    assert_int_equal(frame.shatter.debris[0].count, seen_count);
    assert_memory_equal(&frame.shatter.fragments[0].transform, &seen_pose, sizeof seen_pose);

    assert_int_equal(advance_to_frame(&run, RETURN_END_FRAME).shatter.debris_count, 0);
    finish_run(&run);
}

TEST(remembered_debris_outlives_a_hidden_restore_and_a_new_cut) {
#define RECUT ", {'at': 2, 'set': {'shatter.pieces': 40}}"
    assert_differs_only_on_return(TWO_ROOMS(GRID_FOG, HIT_AT(0.1), RECUT),
                                  TWO_ROOMS(GRID_FOG, HIT_AT(0.1), RECUT ", {'at': 3, 'do': 'restore'}"));
}

TEST(what_was_shown_while_the_fog_was_disabled_is_remembered) {
#define REVEAL ", {'at': 2.5, 'set': {'fog.enabled': false}}, {'at': 3, 'set': {'fog.enabled': true}}"
    hashed_run run = start_run(TWO_ROOMS(GRID_FOG, HIT_AT(2), REVEAL));
    assert_int_equal(advance_to_frame(&run, 145).shatter.debris_count, 0);
    assert_int_equal(advance_to_frame(&run, 200).shatter.debris_count, 1);
    finish_run(&run);
}

TEST(a_light_out_of_sight_neither_flickers_nor_follows_the_weather) {
    hashed_run run = start_run(
        "{'map': {'rows': ['#############', '#.....#.....#', '#.....#.....#', '#...........#', '#############']},"
        " 'hero': {'path': [[8, 2], [5, 1]], 'speed': 5}, 'fog': {},"
        " 'weather': {'schedule': [{'at': 0, 'preset': 'fog'}, {'at': 3, 'preset': 'clear'}]},"
        " 'objects': [{'shape': 'torch', 'position': [8, 0.8, 0.58]}, {'shape': 'lamp', 'position': [9, 1]}]}");
    const float first_brightness = advance_to_frame(&run, 10).point_lights[0].light.color.x;
    assert_true(advance_to_frame(&run, 15).point_lights[0].light.color.x != first_brightness);

    const frame_light *lights = advance_to_frame(&run, 150).point_lights;
    const vec3s expected[] = {lights[0].light.color, lights[1].light.color};
    while (run.sim->frame < 400) {
        const frame_data frame = advance_to_frame(&run, run.sim->frame + 7);
        assert_int_equal(frame.point_light_count, COUNT_OF(expected));
        for (int i = 0; i < COUNT_OF(expected); i++)
            assert_true(glms_vec3_eqv(frame.point_lights[i].light.color, expected[i]));
    }
    finish_run(&run);
}

#define SEALED_ROOM(hidden_objects, keys) \
    "{'map': {'rows': ['###########', '#....#....#', '#....#....#', '#....#....#', '###########']}," \
    " 'hero': {'path': [[1, 2]]}, 'fog': {}, 'shatter': {}, 'objects': [" hidden_objects \
    " {'id': 'near', 'shape': 'crate', 'position': [3, 2]}], " keys "}"
#define HIDDEN_CRATE(keys) "{'id': 'hidden', 'shape': 'crate', 'position': [8, 2]" keys "},"
#define NEAR_HIT "{'at': 0.4, 'target': 'near'}"

TEST(a_hit_out_of_sight_does_not_freeze_visible_debris) {
    assert_int_equal(find_first_difference(
                         SEALED_ROOM(HIDDEN_CRATE(""), "'hits': [" NEAR_HIT "]"),
                         SEALED_ROOM(HIDDEN_CRATE(""), "'hits': [" NEAR_HIT ", {'at': 0.6, 'target': 'hidden'}]"), 90),
                     0);
}

TEST(hidden_falls_and_breaches_change_nothing_about_visible_ones) {
#define STRUCTURE(id, x) \
    "{'id': '" id "', 'shape': 'box', 'size': [0.3, 1, 2], 'position': [" x ", 2], 'breakable': true}," \
    " {'shape': 'pot', 'scale': 0.3, 'position': [" x ", 1, 2], 'strength': 1, 'light': true},"
#define BREACH(id, x, seconds) \
    "{'at': " seconds ", 'every': 0.5, 'target': '" id "', 'point': [" x ", 0.6, 2], 'radius': 0.6, 'power': 0.4}"
#define STRUCTURES STRUCTURE("far", "7.5") STRUCTURE("wall", "2")
    assert_int_equal(
        find_first_difference(
            SEALED_ROOM(STRUCTURES, "'hits': [" BREACH("wall", "2", "0.4") "]"),
            SEALED_ROOM(STRUCTURES, "'hits': [" BREACH("far", "7.5", "0.1") "," BREACH("wall", "2", "0.4") "]"), 120),
        0);
}

TEST(a_hit_in_sight_still_freezes_debris) {
    sim_state *sim = run_simulation(SEALED_ROOM("", "'hits': [" NEAR_HIT "]"), 24);
    const double height = shatter_get_fragment(sim->shatter, 0, 0).position.y;
    advance_simulation(sim, 3); /* The default hit_stop is 3/60 s. */
    assert_near(shatter_get_fragment(sim->shatter, 0, 0).position.y, height, 0);
    advance_simulation(sim, 1);
    assert_true(shatter_get_fragment(sim->shatter, 0, 0).position.y != height);
    free_simulation(sim);
}

TEST(a_hidden_object_changes_neither_the_hud_nor_the_id_colors) {
#define HITS "'hits': [" NEAR_HIT "]"
    assert_int_equal(
        find_first_difference(SEALED_ROOM("", HITS), SEALED_ROOM(HIDDEN_CRATE(", 'pieces': 30"), HITS), 60), 0);
}

TEST(a_hidden_object_does_not_delay_the_new_cut_of_a_visible_one) {
#define RECUT_AND_HIT HITS ", 'events': [{'at': 0.35, 'set': {'shatter.pieces': 400}}]"
    assert_int_equal(
        find_first_difference(SEALED_ROOM("", RECUT_AND_HIT), SEALED_ROOM(HIDDEN_CRATE(""), RECUT_AND_HIT), 30), 0);
}

TEST(an_observer_with_radius_zero_sees_nothing_and_is_drawn_only_in_sight) {
    hashed_run run = start_run("{'fog': {'radius': 3}, 'hero': {'path': [[0, 0], [20, 0]], 'speed': 10},"
                               " 'observers': [{'path': [[1, 1]], 'radius': 0}, {'path': [[9, 9]], 'radius': 0}]}");
    const int instance_count_in_sight = advance_to_frame(&run, 10).instance_count;
    assert_int_equal(advance_to_frame(&run, 120).instance_count, instance_count_in_sight - 1);
    assert_true(fog_get_cell(run.sim->fog, (grid_cell){1, 1}).explored > 0);
    assert_false(fog_get_cell(run.sim->fog, (grid_cell){9, 9}).was_seen);
    finish_run(&run);
}

static constexpr int ENTITY_COUNT = 14;
static constexpr int PROPERTY_FRAME_COUNT = 360;
static constexpr int MAP_WIDTH = 30;
static constexpr int MAP_HEIGHT = 20;

/* A random level. Entity i is door i if i is even, and otherwise a crate. */
typedef struct {
    uint64_t seed;
    bool is_wall[MAP_HEIGHT][MAP_WIDTH];
    grid_cell entities[ENTITY_COUNT];
    grid_cell waypoints[3];
    /* For each cell, the last frame of the unchanged run in which it was visible at all; 0 for never. */
    int last_visible_frame[MAP_HEIGHT][MAP_WIDTH];
} random_level;

/* Walls stand only in odd columns of odd rows and, in odd rows, between those, so the even rows stay connected. */
static random_level generate_level(uint64_t seed) {
    rng_state rng = {seed, 0};
    random_level level = {.seed = seed};
    for (int z = 1; z < MAP_HEIGHT; z += 2)
        for (int x = 1; x < MAP_WIDTH; x++) level.is_wall[z][x] = x % 2 == 1 || rng_next_unit(&rng) < 0.7;
    for (int i = 0; i < ENTITY_COUNT; i++) {
        const int row = 2 * rng_next_below(&rng, MAP_HEIGHT / 4) + (i % 2 == 0 ? 1 : 2);
        level.entities[i] = (grid_cell){2 + 2 * i, row};
        level.is_wall[row][2 + 2 * i] = false;
    }
    for (int i = 0; i < COUNT_OF(level.waypoints); i++)
        level.waypoints[i] = (grid_cell){rng_next_below(&rng, MAP_WIDTH), 2 * rng_next_below(&rng, MAP_HEIGHT / 4)};
    return level;
}

/* Returns the first time after which no cell within `margin` of `center` is ever visible. */
static double get_hidden_seconds(const random_level *level, grid_cell center, int margin) {
    const cell_rect map = {0, 0, MAP_WIDTH, MAP_HEIGHT};
    const cell_rect cells = rect_intersect(rect_expand((cell_rect){center.x, center.z, 1, 1}, margin), map);
    int last_frame = 0;
    for (int i = 0; i < rect_get_area(cells); i++) {
        const grid_cell position = rect_get_cell(cells, i);
        last_frame = MAX(last_frame, level->last_visible_frame[position.z][position.x]);
    }
    return last_frame == 0 ? 0 : (last_frame + 1) / 60.0;
}

static void write_map(FILE *json, const random_level *level) {
    fputs("'map': {'rows': [", json);
    for (int z = 0; z < MAP_HEIGHT; z++) {
        fputs(z ? ", '" : "'", json);
        for (int x = 0; x < MAP_WIDTH; x++) fputc(level->is_wall[z][x] ? '#' : '.', json);
        fputc('\'', json);
    }
    fputs("], 'doors': [", json);
    for (int i = 0; i < ENTITY_COUNT; i += 2)
        fprintf(json, "%s{'id': 'e%d', 'cell': [%d, %d], 'open': %s}", i ? ", " : "", i, level->entities[i].x,
                level->entities[i].z, i % 4 ? "true" : "false");
    fputs("]}", json);
}

static void write_objects(FILE *json, const random_level *level, rng_state *hidden) {
    fputs(", 'objects': [", json);
    for (int i = 0; hidden && i < 10; i++) {
        const grid_cell position = {rng_next_below(hidden, MAP_WIDTH), rng_next_below(hidden, MAP_HEIGHT)};
        if (get_hidden_seconds(level, position, 1) == 0)
            fprintf(json, "{'shape': 'pot', 'position': [%d, %d], 'pieces': 5, 'light': true, 'blocks_sight': true}, ",
                    position.x, position.z);
    }
    for (int i = 1; i < ENTITY_COUNT; i += 2)
        fprintf(json, "{'id': 'e%d', 'shape': 'crate', 'scale': 0.6, 'position': [%d, %d], 'light': %s, %s}, ", i,
                level->entities[i].x, level->entities[i].z, i % 4 == 1 ? "{'flicker': 1}" : "false",
                i % 3 ? "'yaw': 20" : "'blocks_sight': true");
    fputs("{'shape': 'rock'}]", json);
}

/* Each entity gets one scheduled action that both runs share. With `hidden`, it gets more once it is permanently out of
 * sight; `hidden_count` counts those on entities that were seen before. */
static void write_schedule(FILE *json, const random_level *level, rng_state *hidden, int *hidden_count) {
    constexpr int DOOR_RANGE = 1;
    constexpr int DEBRIS_RANGE = 2; /* Cells around an entity in which a change to it may be seen. */
    for (int is_crate = 0; is_crate < 2; is_crate++) {
        rng_state shared = {level->seed, 1000 + 100 * (uint64_t)is_crate};
        fputs(is_crate ? "], 'hits': [" : ", 'events': [", json);
        for (int i = is_crate; i < ENTITY_COUNT; i += 2) {
            const char *const actions[] = {"'do': 'open'", "'do': 'close'", "'power': 0.1", "'power': 0.2"};
            const char *action = actions[2 * is_crate + rng_next_below(&shared, 2)];
            fprintf(json, "%s{'at': %f, 'target': 'e%d', %s}", i > 1 ? ", " : "", 12 * rng_next_unit(&shared), i,
                    action);
            const double earliest = get_hidden_seconds(level, level->entities[i], is_crate ? DEBRIS_RANGE : DOOR_RANGE);
            if (!hidden || earliest > 5) continue;
            action = actions[2 * is_crate + rng_next_below(hidden, 2)];
            fprintf(json, ", {'at': %f, 'target': 'e%d', %s}", earliest + 0.5 * rng_next_unit(hidden), i, action);
            *hidden_count += earliest > 0;
        }
        for (int i = 1; hidden && !is_crate && i < ENTITY_COUNT; i += 2)
            fprintf(json, ", {'at': %f, 'target': 'e%d', 'do': 'restore'}",
                    get_hidden_seconds(level, level->entities[i], DEBRIS_RANGE) + rng_next_unit(hidden), i);
    }
    fputs("]", json);
}

static hashed_run start_level(const random_level *level, rng_state *hidden, int *hidden_count) {
    const char *const fogs[] = {"{'radius': 4}", "{'radius': 9}",
                                "{'mode': 'rooms', 'memory': true, 'half_angle': 180}"};
    char *text = nullptr;
    size_t size = 0;
    FILE *json = open_memstream(&text, &size);
    const grid_cell *path = level->waypoints;
    fprintf(json, "{'hero': {'path': [[%d, %d], [%d, %d], [%d, %d]], 'speed': 9}, 'fog': %s, ", path[0].x, path[0].z,
            path[1].x, path[1].z, path[2].x, path[2].z, fogs[level->seed % COUNT_OF(fogs)]);
    fprintf(json, "'shatter': {'lifetime': 1.5, 'burst_up': 0, 'physics': '%s'}, ",
            level->seed % 2 ? "simple" : "rigid");
    write_map(json, level);
    write_objects(json, level, hidden);
    write_schedule(json, level, hidden, hidden_count);
    fputc('}', json);
    fclose(json);
    const hashed_run run = start_run(text);
    free(text);
    return run;
}

static void record_visibility(random_level *level) {
    hashed_run run = start_level(level, nullptr, nullptr);
    while (run.sim->frame < PROPERTY_FRAME_COUNT) {
        advance_simulation(run.sim, 1);
        for (int z = 0; z < MAP_HEIGHT; z++)
            for (int x = 0; x < MAP_WIDTH; x++)
                if (fog_get_cell(run.sim->fog, (grid_cell){x, z}).visible > 0)
                    level->last_visible_frame[z][x] = MAX(run.sim->frame, level->last_visible_frame[z][x]);
        /* The hero can push a crate's debris along, so such a crate is never out of sight. */
        for (int i = 1; i < ENTITY_COUNT; i += 2)
            if (point_compute_distance(run.sim->hero.position, cell_get_center(level->entities[i])) < 1)
                level->last_visible_frame[level->entities[i].z][level->entities[i].x] = PROPERTY_FRAME_COUNT;
    }
    finish_run(&run);
}

TEST(changes_out_of_sight_change_no_frame_data_on_random_levels) {
    constexpr int SEED_COUNT = 60;
    int hidden_count = 0;
    for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
        random_level level = generate_level(seed);
        record_visibility(&level);
        hashed_run unchanged = start_level(&level, nullptr, nullptr);
        hashed_run changed = start_level(&level, &(rng_state){seed, 5000}, &hidden_count);
        while (unchanged.sim->frame < PROPERTY_FRAME_COUNT)
            if (!are_next_frames_equal(&unchanged, &changed))
                fail_msg("seed %d differs in frame %d", (int)seed, changed.sim->frame);
        finish_run(&unchanged);
        finish_run(&changed);
    }
    assert_true(hidden_count > SEED_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_that_breaks_out_of_sight_looks_intact_until_it_is_seen_again),
        cmocka_unit_test(a_cell_that_is_only_fading_out_reveals_no_hit),
        cmocka_unit_test(a_door_that_closes_out_of_sight_looks_open_until_it_is_seen_again),
        cmocka_unit_test(the_plan_of_room_fog_does_not_show_a_door_close_out_of_sight),
        cmocka_unit_test(debris_stays_as_last_seen_until_its_cells_are_seen_empty),
        cmocka_unit_test(remembered_debris_outlives_a_hidden_restore_and_a_new_cut),
        cmocka_unit_test(what_was_shown_while_the_fog_was_disabled_is_remembered),
        cmocka_unit_test(a_light_out_of_sight_neither_flickers_nor_follows_the_weather),
        cmocka_unit_test(a_hit_out_of_sight_does_not_freeze_visible_debris),
        cmocka_unit_test(hidden_falls_and_breaches_change_nothing_about_visible_ones),
        cmocka_unit_test(a_hit_in_sight_still_freezes_debris),
        cmocka_unit_test(a_hidden_object_changes_neither_the_hud_nor_the_id_colors),
        cmocka_unit_test(a_hidden_object_does_not_delay_the_new_cut_of_a_visible_one),
        cmocka_unit_test(an_observer_with_radius_zero_sees_nothing_and_is_drawn_only_in_sight),
        cmocka_unit_test(changes_out_of_sight_change_no_frame_data_on_random_levels),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
