/* Doors, observers and room fog as a scenario drives them. */
#include "tests/support/testing.h"

static float get_visibility(const sim_state *sim, int x, int z) {
    return fog_get_cell(sim->fog, (grid_cell){x, z}).visible;
}

#define GATED(door) \
    "'map': {'rows': ['...#...', '.......', '.......', '...#...'], 'doors': [{'id': 'gate', 'cell': [3, 1], 'size': " \
    "2" door "}]}, 'fog': {}"

TEST(a_door_changes_what_is_seen_in_the_step_that_it_opens_or_closes) {
    sim_state *sim =
        run_simulation("{" GATED("") ", 'hero': {'path': [[1, 2]]}, 'events': [{'at': 1, 'do': 'open', 'target': "
                                     "'gate'}, {'at': 2, 'do': 'close'}]}",
                       59);
    assert_true(get_visibility(sim, 3, 2) > 0.99F);
    assert_false(fog_get_cell(sim->fog, (grid_cell){5, 2}).was_seen);
    advance_simulation(sim, 1);
    assert_near(get_visibility(sim, 5, 2), 0.15, 1e-6);
    advance_simulation(sim, 60);
    assert_near(get_visibility(sim, 5, 2), 0.85, 1e-3);
    free_simulation(sim);
}

TEST(a_hero_inside_a_closed_door_sees_both_sides) {
    sim_state *sim = run_simulation("{" GATED("") ", 'hero': {'path': [[1, 1], [3, 1]]}}", 200);
    assert_true(get_visibility(sim, 0, 1) > 0.99F && get_visibility(sim, 6, 1) > 0.99F);
    free_simulation(sim);
}

TEST(a_door_opens_as_the_hero_comes_near) {
    sim_state *sim =
        run_simulation("{" GATED(", 'opens_within': 1") ", 'hero': {'path': [[0, 2], [6, 2]], 'speed': 1}}", 119);
    assert_false(sim->doors_open[0]);
    advance_simulation(sim, 1);
    assert_true(sim->doors_open[0] && sim->frame_events.count == 1);
    free_simulation(sim);
}

static int count_fragments_beyond_door(const char *json) {
    sim_state *sim = run_simulation(json, 170);
    int count = 0;
    for (int i = 0; i < 12; i++) count += shatter_get_fragment(sim->shatter, 0, i).position.x > 3;
    free_simulation(sim);
    return count;
}

#define THROWN \
    "'shatter': {'up_min': 0.5, 'up_max': 0.5}, " \
    "'objects': [{'id': 'a', 'shape': 'pot', 'position': [1.8, 1.5]}], 'hits': [{'at': 0, 'target': 'a', 'power': 3}]"

TEST(a_closed_door_stops_debris) {
    assert_int_equal(count_fragments_beyond_door("{" GATED("") ", " THROWN "}"), 0);
    assert_true(count_fragments_beyond_door("{" GATED(", 'open': true") ", " THROWN "}") > 3);
}

TEST(an_observer_sees_and_walks_only_between_its_times) {
    sim_state *sim = run_simulation(
        "{'fog': {}, 'observers': [{'path': [[40, 0], [90, 0]], 'speed': 2, 'radius': 3, 'from': 1, 'until': 2}]}", 59);
    assert_int_equal(fog_get_texture(sim->fog).known_bounds.width, 0);
    advance_simulation(sim, 1);
    assert_near(get_visibility(sim, 40, 0), 0.15, 1e-6);
    assert_near(get_visibility(sim, 44, 0), 0, 0);
    advance_simulation(sim, 30);
    assert_near(sim->observers[0].actor.position.x, 41, 1e-9);
    advance_simulation(sim, 90);
    assert_int_equal(fog_get_counts(sim->fog).visible, 0);
    assert_near(fog_get_cell(sim->fog, (grid_cell){41, 0}).explored, 1, 0);
    free_simulation(sim);
}

TEST(the_tour_of_generated_rooms_shows_each_of_them_and_never_another) {
    sim_state *sim =
        run_simulation("{'seed': 3, 'map': {'generate': {'rooms': 8, 'size': [70, 50]}}, 'hero': {'path': 'Tour', "
                       "'speed': 9}, 'fog': {'mode': 'rooms'}}",
                       0);
    const rect_list rooms = sim->scenario->spec.map.rooms;
    int last_frame_inside[8] = {};
    while (!sim->hero.has_arrived) {
        advance_simulation(sim, 1);
        for (int i = 0; i < rooms.count; i++) {
            if (rect_contains_cell(rooms.items[i], point_to_cell(sim->hero.position)))
                last_frame_inside[i] = sim->frame;
            if (last_frame_inside[i] > 0 && sim->frame - last_frame_inside[i] < 20) continue;
            for (int j = 0; j < rect_get_area(rooms.items[i]); j++)
                assert_near(fog_get_cell(sim->fog, rect_get_cell(rooms.items[i], j)).visible, 0, 0);
        }
    }
    for (int i = 0; i < rooms.count; i++) assert_true(last_frame_inside[i] > 0);
    free_simulation(sim);
}

TEST(room_fog_does_not_see_through_walls_by_default) {
    sim_state *sim =
        run_simulation("{'map': {'rows': ['..#..']}, 'hero': {'path': [[0, 0]]}, 'fog': {'mode': 'rooms'}}", 60);
    assert_true(get_visibility(sim, 2, 0) > 0.99F);
    assert_false(fog_get_cell(sim->fog, (grid_cell){3, 0}).was_seen);
    free_simulation(sim);
}

TEST(corridor_sight_does_not_cross_a_dark_room_before_or_after_a_visit) {
    sim_state *sim =
        run_simulation("{'map': {'rows': ['##########', '.........#', '##########'], 'rooms': [[5, 1, 4, 1]]},"
                       " 'hero': {'path': [[0, 1], [6, 1]], 'speed': 2, 'loop': true},"
                       " 'fog': {'mode': 'rooms', 'half_angle': 180}}",
                       60);
    assert_true(get_visibility(sim, 4, 1) > 0.99F);
    assert_false(fog_get_cell(sim->fog, (grid_cell){9, 1}).was_seen);
    advance_simulation(sim, 120);
    assert_near(get_visibility(sim, 9, 1), 1, 0);
    advance_simulation(sim, 150);
    assert_near(get_visibility(sim, 9, 1), 0, 0);
    free_simulation(sim);
}

typedef struct {
    uint64_t hero, fog, weather, shatter;
} state_hashes;

/* Accumulates the hashes over every frame of ruins.json, with `override` applied. */
static state_hashes compute_hashes(const char *override) {
    loaded_scenario *scenario =
        scenario_load(&(scenario_source){"scenarios/ruins.json", nullptr, &override, 1}, &(error_info){});
    sim_state *sim = sim_create(scenario);
    state_hashes sum = {};
    for (int frame = 0; frame < 840; frame++) {
        advance_simulation(sim, 1);
        sum = (state_hashes){hash_add(sum.hero, actor_compute_hash(&sim->hero)),
                             hash_add(sum.fog, fog_compute_hash(sim->fog)),
                             hash_add(sum.weather, weather_compute_hash(&sim->weather)),
                             hash_add(sum.shatter, shatter_compute_hash(sim->shatter))};
    }
    free_simulation(sim);
    return sum;
}

TEST(disabling_a_system_changes_only_its_dependents) {
    const state_hashes all = compute_hashes("hud=true"), no_fog = compute_hashes("fog.enabled=false");
    const state_hashes no_weather = compute_hashes("weather.enabled=false"),
                       no_shatter = compute_hashes("shatter.enabled=false");
    assert_true(no_fog.hero == all.hero && no_fog.weather == all.weather && no_fog.shatter == all.shatter &&
                no_fog.fog != all.fog);
    assert_true(no_weather.hero == all.hero && no_weather.fog == all.fog && no_weather.shatter == all.shatter &&
                no_weather.weather != all.weather);
    assert_true(no_shatter.hero == all.hero && no_shatter.weather == all.weather &&
                no_shatter.fog != all.fog); /* The intact pillar blocks sight. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_changes_what_is_seen_in_the_step_that_it_opens_or_closes),
        cmocka_unit_test(a_hero_inside_a_closed_door_sees_both_sides),
        cmocka_unit_test(a_door_opens_as_the_hero_comes_near),
        cmocka_unit_test(a_closed_door_stops_debris),
        cmocka_unit_test(an_observer_sees_and_walks_only_between_its_times),
        cmocka_unit_test(the_tour_of_generated_rooms_shows_each_of_them_and_never_another),
        cmocka_unit_test(room_fog_does_not_see_through_walls_by_default),
        cmocka_unit_test(corridor_sight_does_not_cross_a_dark_room_before_or_after_a_visit),
        cmocka_unit_test(disabling_a_system_changes_only_its_dependents),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
