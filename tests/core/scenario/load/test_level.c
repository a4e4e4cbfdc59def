/* Scenarios on the maps in tests/fixtures, and what they take from them by name. */
#include "core/base/time_step.h"
#include "tests/support/testing.h"

#define CELLAR(kind, extra_members) "'map': {'file': 'tests/fixtures/cellar-" kind ".tmj'" extra_members "}"
#define WITH_OBJECT_LAYERS(kind) \
    "{" CELLAR( \
        kind, ", 'rooms': 'Rooms', 'doors': 'Things/Doors', 'markers': 'Markers'") ", 'hero': {'path': 'patrol'}, " \
                                                                                   "'fog': {}, 'expect': [{'region': " \
                                                                                   "'nook', 'is': 'unknown'}]}"
#define KEEP(extra_members) "'map': {'file': 'tests/fixtures/keep.ldtk'" extra_members "}"

static void assert_rect(cell_rect actual, grid_cell origin, cell_rect expected) {
    expected.x += origin.x;
    expected.z += origin.z;
    assert_memory_equal(&actual, &expected, sizeof actual);
}

static void assert_point(ground_point actual, grid_cell origin, double x, double z) {
    assert_near(point_compute_distance(actual, (ground_point){origin.x + x, origin.z + z}), 0, 0);
}

static void assert_object_layers(const char *file_override, grid_cell origin) {
    loaded_scenario *scenario =
        try_load_scenario(WITH_OBJECT_LAYERS("zlib"), (const char *[]){file_override, nullptr}, &(error_info){});
    assert_non_null(scenario);
    assert_int_equal(scenario->wall_cell_count, 21);
    assert_int_equal(scenario->spec.map.rooms.count, 2);
    assert_rect(scenario->spec.map.rooms.items[0], origin, (cell_rect){1, 1, 3, 3});
    assert_rect(scenario->spec.map.rooms.items[1], origin, (cell_rect){5, 1, 4, 3});
    assert_string_equal(scenario->doors.items[0].id, "gate");
    assert_rect(scenario->doors.items[0].cells, origin, (cell_rect){4, 2, 1, 1});
    assert_near(scenario->doors.items[0].spec->opens_within, 1.5, 0);
    assert_int_equal(scenario->terrain.marker_count, 2);
    assert_point(scenario->terrain.markers[0].position, origin, 1, 1);
    assert_point(scenario->terrain.markers[1].position, origin, 7, 3);
    assert_point(scenario->route.items[0].position, origin, 1, 1);
    assert_near(route_get_length(&scenario->route), 7, 0);
    assert_rect(scenario->expectations[0].cells, origin, (cell_rect){5, 1, 3, 3});
    assert_memory_equal(scenario->expectations[0].mask, "\1\1\1\1\0\0\1\0\0", 9);
    scenario_free(scenario);
}

TEST(rooms_doors_markers_paths_and_regions_come_from_object_layers) {
    assert_object_layers("map.file=tests/fixtures/cellar-zlib.tmj", (grid_cell){0, 0});
    assert_object_layers("map.file=tests/fixtures/cellar.tmx", (grid_cell){0, 0});
    assert_object_layers("map.file=tests/fixtures/cellar-infinite-zlib.tmj", (grid_cell){-20, -3});
}

TEST(fog_is_independent_of_the_map_origin) {
    for (int rooms = 0; rooms < 2; rooms++) {
        const char *const mode[] = {rooms ? "fog.mode=rooms" : "fog.mode=grid", nullptr};
        sim_state *here = sim_create(try_load_scenario(WITH_OBJECT_LAYERS("array"), mode, &(error_info){}));
        sim_state *moved = sim_create(try_load_scenario(WITH_OBJECT_LAYERS("infinite-array"), mode, &(error_info){}));
        for (int frame = 0; frame < 200; frame++) {
            advance_simulation(here, 1);
            advance_simulation(moved, 1);
            for (int i = 0; i < rect_get_area(here->collision_grid.map.bounds); i++)
                assert_near(fog_get_cell(moved->fog, rect_get_cell(moved->collision_grid.map.bounds, i)).visible,
                            fog_get_cell(here->fog, rect_get_cell(here->collision_grid.map.bounds, i)).visible, 1e-6);
        }
        assert_true(fog_get_cell(moved->fog, (grid_cell){-13, -1}).visible > 0.99F);
        free_simulation(here);
        free_simulation(moved);
    }
}

TEST(ldtk_entities_are_found_by_name_or_class) {
    const grid_cell origin = {0, 0};
    loaded_scenario *scenario =
        load_scenario("{" KEEP(", 'level': 'Hall', 'doors': 'Door', 'rooms': 'Store'") ", 'hero': {'path': 'Guard'}}");
    assert_int_equal(scenario->doors.count, 1);
    assert_string_equal(scenario->doors.items[0].id, "gate");
    assert_true(scenario->doors.items[0].spec->open && !scenario->doors.items[0].spec->has.opens_within);
    assert_rect(scenario->doors.items[0].cells, origin, (cell_rect){2, 1, 1, 1});
    assert_rect(scenario->spec.map.rooms.items[0], origin, (cell_rect){3, 1, 2, 2});
    assert_point(scenario->route.items[0].position, origin, 0, 1);
    assert_point(scenario->route.items[scenario->route.count - 1].position, origin, 3.75, 1.25);
    scenario_free(scenario);
}

TEST(an_ldtk_level_may_be_in_an_external_file) {
    loaded_scenario *scenario = load_scenario("{" KEEP(", 'level': 'Keep/Tower'") "}");
    assert_memory_equal(scenario->terrain.map.walls, "\0\1\0\0", 4);
    scenario_free(scenario);
}

TEST(the_duration_route_ends_with_the_frame_in_which_the_hero_arrives) {
    const char *const repeated_pauses = "events=[{\"at\": 0.1, \"every\": 0.5, \"set\": {\"hero.speed\": 0}}, "
                                        "{\"at\": 0.33, \"every\": 0.5, \"set\": {\"hero\": {\"speed\": 3}}}]";
    const char *const changes[] = {"hero.speed=2.4", "hero.speed=1.7",
                                   "events=[{\"at\": 1.01, \"set\": {\"hero.speed\": 9}}]", repeated_pauses};
    for (int i = 0; i < COUNT_OF(changes); i++) {
        sim_state *sim = sim_create(try_load_scenario("{'duration': 'Route', 'hero': {'path': [[0, 0], [6, 0]]}}",
                                                      (const char *[]){changes[i], nullptr}, &(error_info){}));
        while (!sim->hero.has_arrived) advance_simulation(sim, 1);
        assert_int_equal(time_step_compute_frame(sim->scenario->spec.duration, 1.0 / 60), sim->frame);
        free_simulation(sim);
    }
}

TEST(adjacent_doors_support_each_other) {
    loaded_scenario *scenario =
        load_scenario("{'map': {'rows': ['.....', '#...#', '.....'], 'doors': [{'cell': [1, 1]}, {'cell': [2, 1]}, "
                      "{'cell': [3, 1]}]}}");
    for (int i = 0; i < 3; i++) assert_true(scenario->doors.items[i].is_along_x);
    scenario_free(scenario);
}

TEST(a_viewer_that_grazes_a_wall_vertex_does_not_see_through_the_wall) {
    sim_state *sim =
        run_simulation("{'map': {'rows': ['..#.', '.#..', '#...']}, 'fog': {},"
                       " 'hero': {'path': [[0, 1], [1, 0]], 'route': 'straight', 'speed': 1.4142135623730951}}",
                       60);
    assert_false(fog_get_cell(sim->fog, (grid_cell){2, 2}).was_seen);
    free_simulation(sim);
}

#define WITH_EXPECTATION(check) \
    "{" CELLAR("zlib", ", 'doors': 'door'") ", 'fog': {}, 'expect': [{'is': 'unknown', " check "}]}"

TEST(a_level_error_has_a_source_location) {
    const char *const invalid_cases[][2] = {
        {"{'map': {'file': 'none.tmj'}}", "1:10: map.file: none.tmj: cannot read it"},
        {"{" CELLAR("zlib", ", 'rows': ['.']") "}", "either this or \"file\""},
        {"{'map': {'rows': ['.'], 'walls': 'Walls'}}", "map.walls: this needs \"map.file\""},
        {"{" CELLAR("zlib", ", 'walls': 'Rock'") "}",
         "map.walls: the map has no layer \"Rock\". It has: \"Cellar\", \"Cellar/Walls\", \"Cellar/Floor\""},
        {"{" CELLAR("zlib", ", 'level': 'One'") "}", "map.level: this key is for LDtk"},
        {"{" CELLAR("zlib", ", 'rooms': 'Room'") "}",
         "map.rooms: the map has no object layer \"Room\"; did you mean \"Rooms\"?"},
        {"{" CELLAR("zlib", ", 'rooms': 'Plans'") "}",
         "object 7 (\"patrol\") of the layer \"Plans\" is not an axis-aligned rectangle"},
        {"{" CELLAR("zlib", ", 'rooms': 'Markers'") "}", "is a point"},
        {"{" CELLAR("zlib", ", 'rooms': 3") "}", "or one or more names of object layers or classes, found 3"},
        {"{" CELLAR("zlib", "") ", 'hero': {'path': 'patol'}}",
         "hero.path: the map has no object \"patol\"; did you mean \"patrol\"?"},
        {"{" CELLAR("zlib", ", 'walls': 'Floor'") ", 'hero': {'path': 'patrol'}}",
         "hero.path: the waypoint [1, 1] is in a wall"},
        {"{" CELLAR("infinite-zlib", "") ", 'hero': {'path': [[1, 1]]}}", "outside the map of 9 x 5 from [-20, -3]"},
        {"{'hero': {'path': 'patrol'}}", "there is no such file"},
        {WITH_EXPECTATION("'region': 'patrol'"), "is a polyline"},
        {WITH_EXPECTATION("'region': 'east', 'until': {'opened': 'gaet'}"),
         "until.opened: unknown door \"gaet\"; did you mean \"gate\"?"},
        {WITH_EXPECTATION("'region': 'east', 'until': 'gate'"), "or {\"opened\": DOOR}, found \"gate\""},
        {WITH_EXPECTATION("'region': 'east', 'until': {}"), "\"opened\" is missing"},
        {"{'duration': 'route'}", "needs a \"hero\""},
        {"{'duration': 'path'}", "or \"route\", found \"path\""},
        {"{'duration': 'route', 'hero': {'loop': true}}", "never arrives"},
        {"{'duration': 'route', 'hero': {'path': [[0, 0], [1, 0]], 'speed': 0}}", "does not arrive"},
        {"{'duration': 'route', 'hero': {'path': [[0, 0], [1, 0]], 'speed': 2}, 'golden': {'at': [1]}}",
         "duration of 0.5 s"},
        {"{'map': {'rows': ['...', '...', '...'], 'doors': [{'cell': [1, 1]}]}}", "a wall at neither end"},
        {"{'fog': {'near_radius': 3}}", "fog.near_radius: this is for the mode \"rooms\""},
        {"{'fog': {'mode': 'rooms', 'rays': true}}", "fog.rays: this is for the mode \"grid\""},
        {"{'fog': {}, 'events': [{'at': 1, 'set': {'fog': {'memory': true}}}]}",
         "set.fog.memory: this is for the mode"},
        {"{'fog': {'mode': 'rooms'}, 'events': [{'at': 1, 'set': {'fog.radius': 2}}]}", "this is for the mode"},
        {"{'tilewidth': 16, 'layers': [], 'version': '1.8'}", "this is a Tiled map, not a scenario"},
        {"{'tilewidth': '16', 'layers': {}}", "this is a Tiled map, not a scenario"},
        {"{'width': 2, 'height': 1, 'layers': []}", "this is a Tiled map, not a scenario"},
        {"{'tilewidth': '16', 'tilecount': '2'}", "this is a Tiled tileset, not a scenario"},
    };
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        error_info error = {};
        assert_null(try_load_scenario(invalid_cases[i][0], nullptr, &error));
        assert_contains(error.message, invalid_cases[i][1]);
    }
}

TEST(overriding_the_fog_mode_tolerates_keys_of_the_other_mode) {
    const char *const json = "{'fog': {'radius': 3, 'explore_rate': 1, 'fade_rate': 2}}";
    loaded_scenario *scenario = try_load_scenario(json, (const char *[]){"fog.mode=rooms", nullptr}, &(error_info){});
    assert_int_equal(scenario->spec.fog.mode, FOG_MODE_ROOMS);
    scenario_free(scenario);
    assert_null(try_load_scenario(json, (const char *[]){"fog.mode=rooms", "fog.radius=4", nullptr}, &(error_info){}));
    scenario_free(load_scenario("{'fog': {'mode': 'rooms', 'explore_rate': 1, 'fade_rate': 2, 'memory_gain': 1}}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rooms_doors_markers_paths_and_regions_come_from_object_layers),
        cmocka_unit_test(fog_is_independent_of_the_map_origin),
        cmocka_unit_test(ldtk_entities_are_found_by_name_or_class),
        cmocka_unit_test(an_ldtk_level_may_be_in_an_external_file),
        cmocka_unit_test(the_duration_route_ends_with_the_frame_in_which_the_hero_arrives),
        cmocka_unit_test(adjacent_doors_support_each_other),
        cmocka_unit_test(a_viewer_that_grazes_a_wall_vertex_does_not_see_through_the_wall),
        cmocka_unit_test(a_level_error_has_a_source_location),
        cmocka_unit_test(overriding_the_fog_mode_tolerates_keys_of_the_other_mode),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
