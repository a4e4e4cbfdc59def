/* Tests of maps that are built from a kit, and of models that keep their origin. */
#include "cli/platform/path.h"
#include "core/frame/known_terrain.h"
#include "core/sim/frame_builder.h"
#include "tests/support/glb_reader.h"
#include "tests/support/rng.h"
#include "tests/support/sandbox.h"

#define WALL "'#': {'faces': [{'shape': 'box', 'size': [1, 2, 0.1]}], 'corners': [{'shape': 'cylinder'}]}"
#define FLOOR "'.': {'terrain': 'floor', 'shape': 'box', 'size': [1, 0.1, 1], 'position': [0, -0.1, 0]}"
#define KIT_LEGEND "'legend': {" WALL ", " FLOOR "}"
/* The box from (2, 1, 0) to (3, 2, 1). */
#define OFFSET_BOX \
    "v 2 1 0\nv 3 1 0\nv 2 2 0\nv 3 2 0\nv 2 1 1\nv 3 1 1\nv 2 2 1\nv 3 2 1\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 " \
    "8 7\nf 1 5 7 3\nf 2 4 8 6\n"

static int count_instances(const frame_data *frame, const scene_model *model) {
    int count = 0;
    for (int i = 0; i < frame->instance_count; i++) count += frame->instances[i].model == model;
    return count;
}

TEST(a_model_rotates_and_scales_about_its_own_origin) {
    write_text_file("a.obj", OFFSET_BOX);
    loaded_scenario *scenario = load_scenario("{'objects': [{'model': 'a.obj', 'origin': 'model', 'position': [10, "
                                              "20], 'yaw': 90, 'scale': 2, 'breakable': true}]}");
    const aabb bounds = scenario->objects.items[0].model.bounds;
    assert_near(glms_vec3_distance(bounds.min, vec3_make(10, 2, 14)), 0, 1e-5);
    assert_near(glms_vec3_distance(bounds.max, vec3_make(12, 4, 16)), 0, 1e-5);
    const shatter_object *params = &scenario->breakables.items[0].shatter_params;
    const vec3s center = transform_apply_to_point(&params->transform, vec3d_to_vec3s(params->solid->center));
    assert_near(glms_vec3_distance(center, vec3_make(11, 3, 15)), 0, 1e-5);
    assert_near(scenario->objects.items[0].position.y, 2, 1e-5);
    scenario_free(scenario);
}

TEST(a_model_with_its_own_origin_blocks_sight_and_is_hit_where_it_is_drawn) {
    write_text_file("a.obj", OFFSET_BOX);
    sim_state *sim =
        run_simulation("{'map': {'rows': ['........']}, 'hero': {'path': [[3, 0]], 'facing': 0}, 'fog': {}, 'hits': "
                       "[{'at': 0.5, 'swing': true}], 'objects': [{'model': 'a.obj', 'origin': 'model', 'position': "
                       "[1.5, -1, -0.5], 'blocks_sight': true, 'breakable': true}]}",
                       10);
    for (int x = 0; x < 8; x++) assert_int_equal(sim_is_in_sight(sim, (grid_cell){x, 0}), x <= 4);
    advance_simulation(sim, 90);
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    assert_int_equal(shatter_get_status(sim->shatter, &rules, 0).state, SHATTER_BROKEN);
    free_simulation(sim);
}

TEST(faces_point_at_each_open_side_and_corners_join_them) {
    sim_state *sim = run_simulation("{'map': {'rows': ['#####', '#..##', '#...#', '#####'], " KIT_LEGEND "}}", 1);
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    const kit_tile *wall = &frame.terrain->kit.tiles[0], *floor_tile = wall + 1;
    /* The room is an L of 5 cells, with a perimeter of 10 and 6 corners. */
    assert_int_equal(count_instances(&frame, &floor_tile->center), 5);
    assert_int_equal(count_instances(&frame, &wall->face), 10);
    assert_int_equal(count_instances(&frame, &wall->corner), 6);
    vec3s corner_sum = {};
    for (int i = 0; i < frame.instance_count; i++) {
        const affine_transform *transform = &frame.instances[i].transform;
        if (frame.instances[i].model == &wall->corner) corner_sum = glms_vec3_add(corner_sum, transform->origin);
        if (frame.instances[i].model != &wall->face) continue;
        assert_true(glms_vec3_eqv(glms_vec3_cross(transform->x, transform->y), transform->z));
        for (int side = -1; side <= 1; side += 2) {
            const vec3s point = transform_apply_to_point(transform, vec3_make(0, 0, 0.01 * side));
            assert_int_equal(map_is_wall(&frame.terrain->map, point_to_cell(vec3_to_ground_point(point))), side < 0);
        }
    }
    assert_true(glms_vec3_eqv(corner_sum, vec3_make(2 * (0.5 + 2.5 + 3.5), 0, 2 * (0.5 + 1.5 + 2.5))));
    assert_near(frame.terrain->wall_height, 2, 0);
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(the_floor_lies_under_objects_and_yields_to_a_ground) {
    write_text_file("a.obj", OFFSET_BOX);
    sim_state *sim = run_simulation(
        "{'map': {'rows': ['#.b,W'], 'wall_height': 3, 'legend': {'.': {'model': 'a.obj'}, '#': {'model': 'a.obj'}, "
        "'b': {'shape': 'barrel'}, ',': {'ground': 'grass'}, 'W': {'terrain': 'wall'}}}}",
        1);
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    assert_int_equal(sim->scenario->objects.count, 1);
    assert_int_equal(count_instances(&frame, &frame.terrain->kit.tiles[0].center), 3);
    assert_int_equal(count_instances(&frame, &frame.terrain->kit.tiles[1].center), 1);
    assert_memory_equal(frame.terrain->map.walls, ((uint8_t[]){1, 0, 0, 0, 1}), 5);
    assert_memory_equal(frame.terrain->cell_grounds, ((uint8_t[]){GROUND_NONE, GROUND_NONE, GROUND_NONE, GROUND_GRASS}),
                        4);
    assert_int_equal(known_terrain_get_builtin_wall_level(&frame, (grid_cell){0, 0}), 0);
    assert_int_equal(known_terrain_get_builtin_wall_level(&frame, (grid_cell){4, 0}), WALL_LEVEL_COUNT);
    assert_near(frame.terrain->wall_height, 3, 0);
    frame_builder_free(&builder);
    free_simulation(sim);

    loaded_scenario *scenario =
        load_scenario("{'map': {'rows': ['..'], 'legend': {'.': {'model': 'a.obj', 'ground': true}}}}");
    assert_int_equal(scenario->objects.count, 2);
    assert_int_equal(scenario->terrain.kit.tile_count, 0);
    scenario_free(scenario);
}

/* The rows are separated by quotes and a comma. */
static constexpr int MAP_SIZE = 9;
static constexpr int ROW_STRIDE = MAP_SIZE + 3;

static sim_state *simulate_rows(const char *rows) {
    return run_simulation(
        path_format("{'hero': {'path': [[4, 4]]}, 'fog': {'radius': 4}, 'map': {'rows': ['%s'], 'legend': {" WALL
                    ", " FLOOR ", ',': {'ground': 'sand'}}}}",
                    rows)
            .text,
        20);
}

TEST(unseen_cells_do_not_affect_the_pieces) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        rng_state rng = {.seed = seed};
        char rows[MAP_SIZE * ROW_STRIDE - 2] = {};
        for (int i = 0; i < COUNT_OF(rows) - 1; i++)
            rows[i] = i % ROW_STRIDE < MAP_SIZE ? "#..,"[rng_next_below(&rng, 4)] : "','"[i % ROW_STRIDE - MAP_SIZE];
        rows[4 * ROW_STRIDE + 4] = '.';
        frame_builder builders[2] = {};
        sim_state *first_sim = simulate_rows(rows);
        const frame_data first = frame_builder_build(first_sim, &builders[0]);
        for (int i = 0; i < MAP_SIZE * MAP_SIZE; i++) {
            const grid_cell cell = {i % MAP_SIZE, i / MAP_SIZE};
            /* An unseen floor may carry a line of sight, and an unseen wall may stop one. */
            char *character = &rows[cell.z * ROW_STRIDE + cell.x];
            const bool is_beyond_sight = abs(cell.x - 4) == 4 && abs(cell.z - 4) >= 3;
            if (fog_texture_get_opacity(&first.fog.texture, cell) > 0) continue;
            if (is_beyond_sight || *character != '#') *character = *character == '.' ? ',' : '.';
        }
        sim_state *second_sim = simulate_rows(rows);
        const frame_data second = frame_builder_build(second_sim, &builders[1]);
        assert_int_equal(first.instance_count, second.instance_count);
        for (int i = 0; i < first.instance_count; i++)
            assert_memory_equal(&first.instances[i].transform, &second.instances[i].transform,
                                sizeof(affine_transform));
        for (int i = 0; i < 2; i++) frame_builder_free(&builders[i]);
        free_simulation(first_sim);
        free_simulation(second_sim);
    }
}

/* Returns the red channel at the center of cell `x` of a map of one row, seen from above. */
static int read_red(const char *path, int x, int width) {
    image_buffer image = read_png(path);
    const int red = *image_get_pixel(&image, image.width / 2 + (2 * x + 1 - width) * image.width / (2 * width + 1),
                                     image.height / 2);
    image_free(&image);
    return red;
}

TEST(a_wall_without_a_block_still_stops_the_torch) {
    write_json(
        "a.json",
        "{'hud': false, 'camera': {'mode': 'top'}, 'hero': {'path': [[3, 0]], 'torch': {'color': '#ff0000'}}, 'map': "
        "{'wall_height': 3, 'rows': ['....#..'], 'legend': {'#': {'shape': 'box', 'size': [0.01, 0.01, 0.01]}}}}");
    run_checked("fogsim run a.json --at 0 --size 280x40 --out kit.png && fogsim run a.json --at 0 --size 280x40 --set "
                "'map.legend={}' --out builtin.png");
    assert_near(read_red("kit.png", 5, 7), read_red("builtin.png", 5, 7), 2);
    assert_true(read_red("kit.png", 1, 7) > 2 * read_red("kit.png", 5, 7));
    assert_output_contains("fogsim diff kit.png builtin.png", 1, "FAIL builtin.png");
}

TEST(a_generated_map_takes_a_kit_and_exports_its_pieces) {
    write_json("a.json", "{'duration': 0.1, 'map': {'generate': {'rooms': 2, 'size': [30, 20]}, " KIT_LEGEND "}}");
    run_checked("fogsim export a.json --animation --out a.glb");
    glb_file file = glb_read_file("a.glb");
    assert_non_null(glb_find_node(&file, "wall_face_20"));
    assert_non_null(glb_find_node(&file, "floor_20"));
    assert_null(glb_find_node(&file, "walls"));
    assert_null(glb_find_node(&file, "ground"));
    glb_free_file(&file);
}

TEST(an_invalid_kit_is_rejected_with_its_cause) {
    const char *const cases[][2] = {
        {"'rows': ['#'], 'legend': {'#': {'shape': 'crate', 'breakable': true}}",
         "breakable: a wall or a floor cannot"},
        {"'rows': ['#'], 'legend': {'#': {'faces': [{'shape': 'torch'}]}}", "cannot have a light"},
        {"'rows': ['#'], 'legend': {'#': {'faces': [{'model': 'lost.obj'}]}}", "faces.0.model: lost.obj"},
        {"'rows': ['#'], 'legend': {'#': {'terrain': 'floor'}}", "# is always a wall"},
        {"'rows': ['.'], 'legend': {'.': {'terrain': 'wall'}}", ". is always floor"},
        {"'rows': ['a'], 'legend': {'a': {'faces': []}}", "only a wall has this key"},
        {"'rows': ['a'], 'legend': {'a': {'shape': 'box', 'origin': 'model'}}", "only a \"model\" has an origin"},
        {"'generate': {}, 'legend': {'a': {'shape': 'box'}}", "a legend can only give # and ."},
        {"'generate': {'size': [400, 400]}, 'legend': {'#': {'shape': 'box'}}", "than the limit of 100,000"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        error_info error = {};
        assert_null(try_load_scenario(path_format("{'map': {%s}}", cases[i][0]).text, nullptr, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(a_model_rotates_and_scales_about_its_own_origin),
        sandboxed_test(a_model_with_its_own_origin_blocks_sight_and_is_hit_where_it_is_drawn),
        sandboxed_test(faces_point_at_each_open_side_and_corners_join_them),
        sandboxed_test(the_floor_lies_under_objects_and_yields_to_a_ground),
        sandboxed_test(unseen_cells_do_not_affect_the_pieces),
        sandboxed_test(a_wall_without_a_block_still_stops_the_torch),
        sandboxed_test(a_generated_map_takes_a_kit_and_exports_its_pieces),
        sandboxed_test(an_invalid_kit_is_rejected_with_its_cause),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
