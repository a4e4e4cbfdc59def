/* Teams: their separate fogs, the sight between actors, and what a frame shows of another team. */
#include "core/sim/actor_sight.h"
#include "core/sim/frame_builder.h"
#include "tests/support/testing.h"

#include <stdio.h>

/* Two halls with a closed door between them. The hero is in the west one. */
#define HALLS \
    "'map': {'rows': ['.....#.....', '...........', '.....#.....'], 'doors': [{'id': 'gate', 'cell': [5, 1]}]}," \
    " 'hero': {'path': [[1, 1]]}, 'events': [{'at': 1, 'do': 'open'}, {'at': 2, 'do': 'close'}]"
#define GUARD \
    "'observers': [{'id': 'guard', 'team': 'guards', 'path': [[8, 1]], 'facing': 180, 'half_angle': 30, 'radius': 9}]"

static bool is_in_team_sight(const sim_state *sim, int team, int x, int z) {
    return fog_of_war_is_in_sight(sim->team_fogs[team], (grid_cell){x, z});
}

TEST(each_team_has_its_own_fog_and_a_stationary_observer_follows_a_door) {
    sim_state *sim = run_simulation("{" HALLS ", " GUARD ", 'fog': {'radius': 9}}", 50);
    assert_true(is_in_team_sight(sim, 0, 2, 1) && !is_in_team_sight(sim, 0, 7, 1));
    assert_true(is_in_team_sight(sim, 1, 7, 1) && !is_in_team_sight(sim, 1, 2, 1) && !is_in_team_sight(sim, 1, 9, 1));
    assert_false(actor_sight_sees_actor(sim, 0, ACTOR_HERO));
    sim_state *clone = sim_clone(sim);
    advance_simulation(clone, 10);
    assert_true(is_in_team_sight(clone, 1, 2, 1) && actor_sight_sees_actor(clone, 0, ACTOR_HERO));
    assert_false(is_in_team_sight(sim, 1, 2, 1));
    advance_simulation(clone, 60);
    assert_false(is_in_team_sight(clone, 1, 2, 1));
    sim_destroy(clone);
    free_simulation(sim);
}

/* Asserts which of the hero and the guard a frame has, by their instances, lights, cones and marks. */
static void assert_drawn_actors(const sim_state *sim, bool has_hero, bool has_guard) {
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    int hero_part_count = 0, guard_count = 0;
    for (int i = 0; i < frame.instance_count; i++) {
        hero_part_count += frame.instances[i].is_hero;
        guard_count += frame.instances[i].model == &sim->scenario->observers.items[0].model;
    }
    assert_int_equal(hero_part_count > 0, has_hero);
    assert_int_equal(frame.hero.is_present, has_hero);
    assert_int_equal(frame.hero.has_torch, has_hero);
    assert_int_equal(guard_count, has_guard);
    assert_int_equal(frame.point_light_count, has_guard);
    assert_int_equal(frame.guides.tint_count, has_guard);
    assert_int_equal(frame.guides.mark_count, has_guard);
    frame_builder_free(&builder);
}

TEST(an_actor_of_another_team_is_drawn_only_while_it_is_in_sight) {
    const char *const scenarios[] = {"{" HALLS ", " GUARD ", 'fog': {'radius': 9}}",
                                     "{" HALLS ", " GUARD ", 'fog': {'mode': 'rooms'}}",
                                     "{" HALLS ", " GUARD ", 'fog': {'team': 'guards'}}",
                                     "{" HALLS ", " GUARD ", 'fog': {'team': 'guards', 'mode': 'rooms'}}"};
    for (int i = 0; i < COUNT_OF(scenarios); i++) {
        const bool is_guard_view = i >= 2;
        sim_state *sim = run_simulation(scenarios[i], 59);
        assert_drawn_actors(sim, !is_guard_view, is_guard_view);
        advance_simulation(sim, 60);
        assert_drawn_actors(sim, true, true);
        advance_simulation(sim, 1);
        assert_drawn_actors(sim, !is_guard_view, is_guard_view);
        free_simulation(sim);
    }
}

TEST(the_cone_of_another_team_ends_at_unknown_ground) {
    sim_state *sim =
        run_simulation("{'hero': {}, 'fog': {'radius': 4}, 'observers': [{'team': 'guards', 'path': [[2, 0]],"
                       " 'half_angle': 20, 'radius': 12}]}",
                       120);
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    double max_x = 0;
    for (int i = 0; i < frame.guides.vertex_count; i++) max_x = fmax(max_x, frame.guides.vertices[i].x);
    assert_near(max_x, 4.5, 1e-6);
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(an_observer_sees_a_position_within_its_radius_and_cone) {
    const struct {
        const char *hero_path;
        bool is_seen;
    } cases[] = {{"hero.path=[[0,-5]]", true},     {"hero.path=[[0,-5.01]]", false}, {"hero.path=[[2,-2]]", true},
                 {"hero.path=[[2.01,-2]]", false}, {"hero.path=[[0,1]]", false},     {"hero.path=[[0,0]]", true}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        sim_state *sim = sim_create(try_load_scenario("{'fog': {}, 'observers': [{'team': 'guards', 'path': [[0, 0]], "
                                                      "'facing': 90, 'half_angle': 45, 'radius': 5}]}",
                                                      (const char *[]){cases[i].hero_path, nullptr}, &(error_info){}));
        advance_simulation(sim, 1);
        assert_int_equal(actor_sight_sees_actor(sim, 0, ACTOR_HERO), cases[i].is_seen);
        free_simulation(sim);
    }
}

TEST(invalid_teams_and_sight_checks_name_the_cause) {
    const char *const invalid_cases[][2] = {
        {"fog.team=gaurds", "did you mean \"guards\""},
        {"expect.0.observer=gard", "unknown observer \"gard\""},
        {"expect.0.never_sees=guards", "is a team"},
        {"expect.0.never_sees=guard", "itself"},
        {"expect.0.sees=hero", "takes one of"},
        {"expect.0.route=any", "needs a \"cell\" or a \"region\""},
        {"observers.1={\"id\": \"hero\", \"path\": [[0, 0]]}", "both the hero and an observer"},
        {"observers.1={\"team\": \"guard\", \"path\": [[0, 0]]}", "both a team and an observer"},
        {"expect.0={\"cell\": [0, 0], \"is\": \"hidden\", \"route\": \"any\"}", "needs \"is\": \"unknown\""},
        {"expect.0={\"cell\": [0, 0], \"is\": \"hidden\", \"team\": \"cats\"}", "unknown team"},
        {"expect.0={\"cell\": [0, 0], \"is\": \"hidden\", \"sees\": \"hero\"}", "needs an \"observer\""}};
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        error_info error = {};
        assert_null(try_load_scenario("{" HALLS ", " GUARD
                                      ", 'fog': {}, 'expect': [{'observer': 'guard', 'never_sees': 'hero'}]}",
                                      (const char *[]){invalid_cases[i][0], nullptr}, &error));
        assert_contains(error.message, invalid_cases[i][1]);
    }
}

static void assert_team_limit(int team_count, int spread, const char *expected_message) {
    char *json = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&json, &size);
    fputs("{'fog': {}, 'observers': [", stream);
    for (int i = 0; i < team_count; i++)
        fprintf(stream, "%s{'team': 't%d', 'path': [[%d, %d]]}", i ? "," : "", i, i % 2 * spread, i % 2 * spread);
    fputs("]}", stream);
    fclose(stream);
    error_info error = {};
    assert_null(try_load_scenario(json, nullptr, &error));
    assert_contains(error.message, expected_message);
    free(json);
}

TEST(the_number_of_teams_and_the_area_of_their_fogs_are_limited) {
    assert_team_limit(257, 1, "\"t256\" is over the limit of 256 teams");
    assert_team_limit(65, 1024, "over the limit of 67,108,864 cells");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_team_has_its_own_fog_and_a_stationary_observer_follows_a_door),
        cmocka_unit_test(an_actor_of_another_team_is_drawn_only_while_it_is_in_sight),
        cmocka_unit_test(the_cone_of_another_team_ends_at_unknown_ground),
        cmocka_unit_test(an_observer_sees_a_position_within_its_radius_and_cone),
        cmocka_unit_test(invalid_teams_and_sight_checks_name_the_cause),
        cmocka_unit_test(the_number_of_teams_and_the_area_of_their_fogs_are_limited),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
