/* How a scenario selects the walls, obstacles, entities, doors and regions of the levels in tests/fixtures/levels. */
#include "core/base/string_buffer.h"
#include "tests/support/testing.h"

static string_buffer warnings;

static void record_warning(const char *message) {
    string_buffer_append(&warnings, "\n", "%s", message);
}

/* `members` follow the file in `map`, and `sections` follow `map`. */
static loaded_scenario *try_load_level(const char *file, const char *members, const char *sections, error_info *error) {
    char *json = requote_json(string_buffer_format("{'map': {'file': '%s'%s%s}%s%s}", file, *members ? ", " : "",
                                                   members, *sections ? ", " : "", sections)
                                  .text);
    warnings = (string_buffer){};
    const scenario_source source = {.path = "tests/fixtures/levels/test.json", .text = json};
    loaded_scenario *scenario =
        scenario_load_with_options(&source, (scenario_options){.report_warning = record_warning}, error);
    free(json);
    return scenario;
}

static loaded_scenario *load_level(const char *file, const char *members, const char *sections) {
    error_info error = {};
    loaded_scenario *scenario = try_load_level(file, members, sections, &error);
    if (!scenario) fail_msg("%s", error.message);
    return scenario;
}

/* Returns the rows, with ~ for an obstacle; or the error message. */
static string_buffer format_cells(const char *file, const char *members, const char *sections) {
    error_info error = {};
    loaded_scenario *scenario = try_load_level(file, members, sections, &error);
    if (!scenario) return string_buffer_format("%s", error.message);
    const map_grid *map = &scenario->terrain.map;
    string_buffer rows = {};
    for (int i = 0; i < rect_get_area(map->bounds); i++) {
        const char *floor = scenario->walk_grid.walls[i] ? "~" : ".";
        string_buffer_append(&rows, "", "%s%s", map->walls[i] ? "#" : floor, (i + 1) % map->bounds.width ? "" : "/");
    }
    scenario_free(scenario);
    return rows;
}

static void assert_point(ground_point actual, double x, double z) {
    assert_near(actual.x, x, 0);
    assert_near(actual.z, z, 0);
}

#define MANOR(middle_rows) "########/" middle_rows "########/"
#define MANOR_WALLS "'wall_property': 'collides'"

TEST(walls_and_obstacles_come_from_layers_properties_names_and_objects) {
    const char *const cases[][3] = {
        {"manor.tmx", "'walls': 'World'", MANOR("..#...../..#...../......../")},
        {"manor.tmx", MANOR_WALLS, MANOR("......../......../......../")},
        {"manor.tmx", "'walls': ['World', 'Decor']", MANOR("..#...../..#...../.#....../")},
        {"manor.tmx", "'walls': ['World', 'Fences'], " MANOR_WALLS, MANOR("....#.##/....#..#/......../")},
        {"manor.tmx", "'walls': 'World', 'wall_values': ['Water']", "......../..#...../..#...../......../......../"},
        {"manor.tmx", "'walls': 'Hatch'", "......../......../......../...#..../......../"},
        {"manor.tmx", "'walls': []", "......../......../......../......../......../"},
        {"manor.tmx", MANOR_WALLS ", 'obstacles': 'Fences'", MANOR("....~.~~/....~..~/......../")},
        {"manor.tmx", "'walls': 'World', 'obstacle_property': 'wet'", MANOR("..~...../..~...../......../")},
        {"manor.tmx", "'walls': 'World', 'obstacle_values': [2]", MANOR("..~...../..~...../......../")},
        {"marsh.ldtk", "'wall_values': ['rock']", "#.../..../"},
        {"marsh.ldtk", "'wall_values': ['solid'], 'obstacle_values': ['water']", "#~#./..../"},
        {"marsh.ldtk", "'walls': ['Terrain', 'Crate'], 'wall_values': [3, 'water']", ".##./...#/"},
        {"marsh.ldtk", "'walls': 'Terrain', 'obstacles': ['Coarse', 'Boss']", "###~/..~~/"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(format_cells(cases[i][0], cases[i][1], "").text, cases[i][2]);
        assert_string_equal(warnings.text, "");
    }
}

TEST(a_selection_that_matches_nothing_is_reported) {
    const char *const cases[][3] = {
        {"manor.tmx", "", "or \"map.wall_property\" to \"collides\". The map has: \"World\", \"Decor\", \"Fences\""},
        {"manor.tmx", "'walls': 'World', 'wall_values': [3, 4]", "map.wall_values: this matches no tile"},
        {"manor.tmx", "'walls': 'Decor', " MANOR_WALLS, "map.wall_property: this matches no tile"},
        {"manor.tmx", "'wall_property': 'colides'", "unknown tile property \"colides\"; did you mean \"collides\"?"},
        {"manor.tmx", "'wall_values': ['Lava']", "map.wall_values: unknown tile class \"Lava\""},
        {"manor.tmx", MANOR_WALLS ", 'obstacles': ['Fence']", "map.obstacles: the map has no layer \"Fence\"; did you"},
        {"manor.tmx", MANOR_WALLS ", 'entities': {'Chests': {'shape': 'chest'}}", "did you mean \"Chest\"?"},
        {"manor.tmx", MANOR_WALLS ", 'entities': {'Chest': {'terrain': 'wall'}}", "this key is for \"map.legend\""},
        {"manor.tmx", MANOR_WALLS ", 'entities': {'Chest': {'shape': 'chst'}}", "unknown shape"},
        {"manor.tmx", MANOR_WALLS ", 'doors': ['Door', 3]", "map.doors.1: expected a string"},
        {"marsh.ldtk", "'wall_values': ['rok']", "unknown IntGrid value \"rok\"; did you mean \"rock\"?"},
        {"marsh.ldtk", "'wall_property': 'solid'", "map.wall_property: this key is for Tiled"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const string_buffer message = format_cells(cases[i][0], cases[i][1], "");
        assert_contains(message.text, cases[i][2]);
    }
    format_cells("manor.tmx", "'walls': 'World', 'wall_values': [1, 77]", "");
    assert_contains(warnings.text, "has these \"map.wall_values\": 77");
}

TEST(a_selection_that_has_no_effect_is_reported) {
    const char *const error_cases[][3] = {
        {"manor.tmx", "'walls': 'World', 'wall_values': [1, 2], 'obstacle_values': [2]", "in one key only: 2"},
        {"marsh.ldtk", "'wall_values': ['rock', 'water'], 'obstacle_values': ['water']", "one key only: \"water\""},
        {"marsh.ldtk", "'walls': 'Overlay'", "map.walls: the layer \"Overlay\" has only art"},
        {"manor.tmx", "'walls': 'World', 'wall_values': ['1']", "\"1\" is a string"},
        {"marsh.ldtk", "'wall_values': ['1']", "remove the quotes"},
    };
    for (int i = 0; i < COUNT_OF(error_cases); i++)
        assert_contains(format_cells(error_cases[i][0], error_cases[i][1], "").text, error_cases[i][2]);
    const char *const warning_cases[][2] = {
        {"'walls': ['World', 'Decor'], " MANOR_WALLS, "the layer \"Decor\" adds no cell to \"map.walls\""},
        {"'walls': 'Fences', 'obstacles': 'Fences'", "the obstacles have no effect"},
    };
    for (int i = 0; i < COUNT_OF(warning_cases); i++) {
        scenario_free(load_level("manor.tmx", warning_cases[i][0], ""));
        assert_contains(warnings.text, warning_cases[i][1]);
    }
}

TEST(obstacles_that_are_picked_from_the_walls_are_not_walls) {
    assert_string_equal(format_cells("marsh.ldtk", "'wall_values': ['solid'], 'obstacle_values': ['brick']", "").text,
                        "#.~./..../");
    assert_string_equal(format_cells("marsh.ldtk", "'walls': ['Terrain', 'Entities'], 'obstacles': 'Crate'", "").text,
                        "###./...~/");
}

TEST(an_obstacle_blocks_walking_but_not_sight) {
    const char *const members = "'walls': 'World', 'obstacle_values': ['Water']";
    sim_state *sim =
        sim_create(load_level("manor.tmx", members, "'fog': {}, 'hero': {'path': [[1, 1], [3, 1]], 'speed': 0}"));
    advance_simulation(sim, 60);
    assert_near(route_get_length(&sim->scenario->route), 6, 0);
    assert_int_equal(sim->scenario->reachable_cell_count, 22);
    assert_true(fog_get_cell(sim->fog, (grid_cell){3, 1}).visible > 0.9F);
    free_simulation(sim);
    const string_buffer message = format_cells("manor.tmx", members, "'hero': {'path': [[2, 1]]}");
    assert_contains(message.text, "is in an obstacle");
}

TEST(entities_are_placed_at_the_objects_and_tiles_of_their_class) {
    loaded_scenario *scenario = load_level(
        "manor.tmx",
        MANOR_WALLS ", 'entities': {'Chest': {'shape': 'chest'}, 'Lamp': {'light': {}}, 'Torch': {'shape': 'barrel'}}",
        "");
    const struct {
        const char *id;
        double x, z;
    } expected[] = {{"loot:10", 0, 1},  {"loot:11", 3, 2}, {"safe", 5, 2},
                    {"Chest:13", 6, 3}, {"lamp", 1, 1.5},  {"barrel#5", 1, 3}};
    assert_int_equal(scenario->objects.count, COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const scenario_object *object = &scenario->objects.items[i];
        assert_string_equal(object->id, expected[i].id);
        assert_point((ground_point){object->position.x, object->position.z}, expected[i].x, expected[i].z);
    }
    /* A quarter turn clockwise in the editor points +x down the map. */
    const vec3s turned = transform_apply_to_point(&scenario->objects.items[1].base_transform, vec3_make(1, 0, 0));
    assert_near(turned.z, 3, 1e-6);
    scenario_free(scenario);

    scenario = load_level(
        "marsh.ldtk", "'walls': 'Terrain', 'entities': {'Crate': {'shape': 'crate'}, 'Boss': {'shape': 'box'}}", "");
    assert_int_equal(scenario->objects.count, 1);
    scenario_free(scenario);
}

TEST(doors_take_several_classes_and_a_repeated_name_gets_the_id) {
    loaded_scenario *scenario = load_level("manor.tmx", MANOR_WALLS ", 'doors': ['Hatch', 'Door']", "");
    assert_int_equal(scenario->doors.count, 2);
    assert_string_equal(scenario->doors.items[0].id, "gate:15");
    assert_string_equal(scenario->doors.items[1].id, "gate:16");
    scenario_free(scenario);
}

/* Returns the cells of `region` as "x,z x,z". */
static string_buffer format_region(const char *file, const char *members, const char *region) {
    loaded_scenario *scenario = load_level(
        file, members, string_buffer_format("'fog': {}, 'expect': [{'region': '%s', 'is': 'unknown'}]", region).text);
    const scenario_expectation *expectation = scenario->expectations;
    string_buffer cells = {};
    for (int i = 0; i < rect_get_area(expectation->cells); i++) {
        const grid_cell cell = rect_get_cell(expectation->cells, i);
        if (!expectation->mask || expectation->mask[i]) string_buffer_append(&cells, " ", "%d,%d", cell.x, cell.z);
    }
    scenario_free(scenario);
    return cells;
}

TEST(a_repeated_name_means_all_and_an_id_picks_one) {
    const char *const cases[][2] = {
        {"loot", "0,1 3,2"}, {"Chest", "0,1 3,2 5,2 6,3"}, {"#11", "3,2"}, {"10", "0,1"}, {"loot:11", "3,2"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(format_region("manor.tmx", MANOR_WALLS, cases[i][0]).text, cases[i][1]);
    assert_string_equal(format_region("marsh.ldtk", "'walls': 'Terrain'", "c0ffee").text, "3,1");
    const string_buffer message = format_cells("manor.tmx", MANOR_WALLS, "'hero': {'path': 'loot'}");
    assert_contains(message.text, "pick one by its id: \"#10\" in \"Things\" at [0, 1], \"#11\"");
}

TEST(isometric_objects_are_on_the_grid_of_the_tiles) {
    assert_string_equal(format_region("diamond.tmx", "", "room").text, "1,0 2,0 3,0 1,1 2,1 3,1");
    assert_string_equal(format_region("diamond.tmx", "", "lamp").text, "2,2");
    assert_string_equal(format_region("diamond.tmx", "", "spot").text, "1,1");
}

TEST(an_object_inherits_from_its_template_and_its_tile) {
    const char *const files[] = {"tiled-tile-class.tmj", "tiled-template-class.tmj"};
    for (int i = 0; i < COUNT_OF(files); i++) {
        loaded_scenario *scenario = load_level(files[i], "'doors': 'Door'", "");
        assert_int_equal(scenario->doors.count, 2);
        assert_string_equal(scenario->doors.items[0].id, "gate");
        assert_memory_equal(&scenario->doors.items[0].cells, (&(cell_rect){3, 2, 1, 1}), sizeof(cell_rect));
        scenario_free(scenario);
    }
    loaded_scenario *scenario = load_level("tiled-tile-property.tmj", "'doors': 'Doors'", "");
    assert_true(scenario->doors.items[0].spec->open);
    scenario_free(scenario);
}

TEST(a_path_starts_and_ends_where_the_editor_draws_it) {
    const struct {
        const char *file, *name;
        double x, z, length;
    } cases[] = {{"tiled-tileoffset.tmj", "start", 4, 3, 0},
                 {"tiled-tile-object-zero-size.tmj", "start", 3, 2, 0},
                 {"ldtk-path-pivot-cell.ldtk", "Guard", 2, 4, 4},
                 {"ldtk-path-loop.ldtk", "Guard", 1, 1, 14}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        loaded_scenario *scenario = load_level(
            cases[i].file, "", string_buffer_format("'hero': {'path': '%s', 'route': 'straight'}", cases[i].name).text);
        assert_point(scenario->route.items[0].position, cases[i].x, cases[i].z);
        assert_near(route_get_length(&scenario->route), cases[i].length, 0);
        scenario_free(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_and_obstacles_come_from_layers_properties_names_and_objects),
        cmocka_unit_test(a_selection_that_matches_nothing_is_reported),
        cmocka_unit_test(a_selection_that_has_no_effect_is_reported),
        cmocka_unit_test(obstacles_that_are_picked_from_the_walls_are_not_walls),
        cmocka_unit_test(an_obstacle_blocks_walking_but_not_sight),
        cmocka_unit_test(entities_are_placed_at_the_objects_and_tiles_of_their_class),
        cmocka_unit_test(doors_take_several_classes_and_a_repeated_name_gets_the_id),
        cmocka_unit_test(a_repeated_name_means_all_and_an_id_picks_one),
        cmocka_unit_test(isometric_objects_are_on_the_grid_of_the_tiles),
        cmocka_unit_test(an_object_inherits_from_its_template_and_its_tile),
        cmocka_unit_test(a_path_starts_and_ends_where_the_editor_draws_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
