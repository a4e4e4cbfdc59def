/* Tests of `fogsim export --animation`. An independent reader plays each file, and `inspect --full` has the expected
 * poses. */
#include "cli/export/animation_export.h"
#include "cli/platform/path.h"
#include "tests/support/glb_reader.h"
#include "tests/support/sandbox.h"

#include <stdio.h>

/* Single precision rounds a time of 4 s by 1e-7 s, and a coordinate of 20 m by 1e-6 m. */
static constexpr double POSE_TOLERANCE = 2e-5;
/* A player's clock may be off by this fraction of a frame, and still show that frame's nodes. */
static constexpr double CLOCK_ERROR = 0.4;

/* What a comparison covered. */
typedef struct {
    int frame_count, piece_pose_count, hidden_object_count;
} playback_counts;

static glb_file export_scenario(const char *json, const char *flags) {
    write_json("a.json", json);
    run_checked("fogsim export a.json --animation --out a.glb %s", flags);
    return glb_read_file("a.glb");
}

static bool is_visible(const glb_node *node, double seconds) {
    return node && glb_sample_pose(node, seconds).scale[0] > 0;
}

/* `expected` has a `position` and a `rotation`. */
static bool has_pose(const glb_node *node, double seconds, const cJSON *expected) {
    const glb_pose pose = glb_sample_pose(node, seconds);
    double alignment = 0, error = 0;
    for (int i = 0; i < 4; i++) alignment += pose.rotation[i] * glb_get_array_number(expected, "rotation", i);
    for (int i = 0; i < 4; i++)
        error += fabs(pose.rotation[i] * copysign(1, alignment) - glb_get_array_number(expected, "rotation", i));
    for (int i = 0; i < 3; i++) error += fabs(pose.translation[i] - glb_get_array_number(expected, "position", i));
    return error < POSE_TOLERANCE;
}

/* Asserts that each of `fragments`, which may be null, has the pose of one visible child of `group`, and that no other
 * child is visible. */
static void assert_pieces_match(const glb_file *file, const glb_node *group, const cJSON *fragments, double seconds,
                                double dt) {
    VEC(const glb_node *) unmatched = {};
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get_member(group ? group->json : nullptr, "children")) {
        const glb_node *piece = &file->nodes[item->valueint];
        assert_int_equal(is_visible(piece, seconds - CLOCK_ERROR * dt), is_visible(piece, seconds + CLOCK_ERROR * dt));
        if (is_visible(piece, seconds)) VEC_PUSH(unmatched, piece);
    }
    assert_int_equal(unmatched.count, cJSON_GetArraySize(fragments));
    cJSON_ArrayForEach(item, fragments) {
        int index = 0;
        while (index < unmatched.count && !(unmatched.items[index] && has_pose(unmatched.items[index], seconds, item)))
            index++;
        if (index < unmatched.count) {
            unmatched.items[index] = nullptr;
        } else {
            fail_msg("at %g s, no piece has the pose %s", seconds, cJSON_PrintUnformatted(item));
        }
    }
    mem_free(unmatched.items);
}

static void assert_actor_matches(const glb_node *node, double seconds, const cJSON *actor) {
    const glb_pose pose = glb_sample_pose(node, seconds);
    assert_near(pose.translation[0], glb_get_array_number(actor, "position", 0), POSE_TOLERANCE);
    assert_near(pose.translation[2], glb_get_array_number(actor, "position", 1), POSE_TOLERANCE);
}

static void assert_frame_matches(const glb_file *file, const cJSON *snapshot, playback_counts *counts) {
    const double seconds = json_get_number(snapshot, "t"), dt = json_get_number(snapshot, "dt");
    const cJSON *entity;
    cJSON_ArrayForEach(entity, json_get_member(snapshot, "objects")) {
        const char *state = json_get_string(entity, "state");
        const bool is_intact = *state == '\0' || strcmp(state, "intact") == 0;
        const glb_node *node = glb_find_node(file, entity->string);
        assert_int_equal(is_visible(node, seconds - CLOCK_ERROR * dt), is_intact);
        assert_int_equal(is_visible(node, seconds + CLOCK_ERROR * dt), is_intact);
        if (is_intact && json_get_member(entity, "position")) assert_true(has_pose(node, seconds, entity));
        const cJSON *fragments =
            is_intact || strcmp(state, "gone") == 0 ? nullptr : json_get_member(entity, "fragments");
        assert_pieces_match(file, glb_find_node(file, path_format("%s_pieces", entity->string).text), fragments,
                            seconds, dt);
        counts->piece_pose_count += cJSON_GetArraySize(fragments);
        counts->hidden_object_count += !is_intact;
    }
    cJSON_ArrayForEach(entity, json_get_member(snapshot, "observers")) {
        const glb_node *node = glb_find_node(file, entity->string);
        assert_int_equal(is_visible(node, seconds), cJSON_IsTrue(json_get_member(entity, "active")));
        if (is_visible(node, seconds)) assert_actor_matches(node, seconds, entity);
    }
    const cJSON *hero = json_get_member(snapshot, "hero");
    if (hero) assert_actor_matches(glb_get_node(file, "hero_body"), seconds, hero);
    counts->frame_count++;
}

/* `arguments` are a scenario and flags, for both `export` and `inspect`. */
static playback_counts assert_playback_matches(const char *arguments) {
    run_checked("fogsim export %s --animation --out a.glb && fogsim inspect %s --full >a.jsonl", arguments, arguments);
    glb_file file = glb_read_file("a.glb");
    FILE *snapshots = fopen("a.jsonl", "r");
    if (!snapshots) abort();
    playback_counts counts = {};
    char *line = nullptr;
    for (size_t capacity = 0; getline(&line, &capacity, snapshots) > 0;) {
        cJSON *snapshot = cJSON_Parse(line);
        assert_frame_matches(&file, snapshot, &counts);
        cJSON_Delete(snapshot);
    }
    free(line);
    fclose(snapshots);
    glb_free_file(&file);
    return counts;
}

TEST(a_swing_plays_with_the_poses_of_inspect) {
    const playback_counts counts = assert_playback_matches("scenarios/shatter.json --dt 1/30 --set shatter.pieces=5");
    assert_int_equal(counts.frame_count, 180);
    assert_true(counts.piece_pose_count > 1000);
}

TEST(random_breaks_and_restores_play_with_the_poses_of_inspect) {
    for (int seed = 1; seed <= 4; seed++) {
        rng_state rng = {.seed = (uint64_t)seed};
        const double hit_interval = 0.5 + rng_next_unit(&rng), restore_interval = 0.4 + rng_next_unit(&rng);
        const double lifetime = 0.5 * rng_next_unit(&rng), yaw = 360 * rng_next_unit(&rng);
        write_json("a.json",
                   path_format("{'seed': %d, 'ground': false, 'shatter': {'pieces': 4, 'lifetime': %g, 'sink_seconds': "
                               "0.2}, 'objects': [{'id': 'a', 'shape': 'box', 'breakable': true, 'yaw': %g}], 'hits': "
                               "[{'at': 0.1, 'every': %g, 'target': 'a'}], 'events': [{'at': 0.7, 'every': %g, 'do': "
                               "'restore'}, {'at': 1.5, 'set': {'shatter.pieces': 6}}]}",
                               seed, lifetime, yaw, hit_interval, restore_interval)
                       .text);
        const playback_counts counts =
            assert_playback_matches(path_format("a.json --frames 90 --dt 0.0%d", 2 + seed).text);
        assert_int_equal(counts.frame_count, 90);
        assert_true(counts.piece_pose_count > 50);
        assert_in_range(counts.hidden_object_count, 10, 85);
    }
}

TEST(falling_objects_attached_pieces_and_second_breaks_play_with_the_poses_of_inspect) {
    write_json(
        "a.json",
        "{'duration': 2, 'shatter': {'pieces': 8, 'lifetime': null}, 'objects': [{'id': 'post', 'shape': 'box', "
        "'breakable': true}, {'id': 'load', 'shape': 'box', 'size': [0.5, 0.5, 0.5], 'position': [0, 1, 0], "
        "'yaw': 30}, {'id': 'wall', 'shape': 'box', 'size': [4, 2, 0.3], 'position': [0, -6], 'breakable': true, "
        "'pieces': 16}], 'hits': [{'at': 0.2, 'target': 'post', 'power': 0.3}, {'at': 0.3, 'target': 'wall', "
        "'point': [1.5, 1.7, -6], 'radius': 0.6}, {'at': 1.2, 'target': 'post', 'point': [0, 0.2, 0], 'radius': "
        "2}]}");
    assert_true(assert_playback_matches("a.json --dt 1/30").piece_pose_count > 1000);
    glb_file file = glb_read_file("a.glb");
    assert_true(glb_get_node(&file, "load")->curves[POSE_TRANSLATION].times.count > 5);
    int attached_count = 0, replaced_count = 0;
    for (int i = 0; i < 8; i++) {
        attached_count += glb_get_node(&file, path_format("wall_%d", i).text)->curves[POSE_ROTATION].times.count == 0;
        replaced_count += !is_visible(glb_get_node(&file, path_format("post_%d", i).text), 2);
    }
    assert_true(attached_count > 0 && replaced_count > 0);
    assert_false(is_visible(glb_get_node(&file, "post_8"), 1.1));
    glb_free_file(&file);
}

TEST(fog_hides_no_object_observer_or_door) {
    write_json("a.json", "{'duration': 1, 'map': {'rows': ['#########', '#...#...#', '#.......#', '#...#...#', "
                         "'#########'], 'doors': [{'id': 'gate', 'cell': [4, 2]}]}, 'fog': {'radius': 1}, "
                         "'hero': {'path': [[1, 1], [1, 3]]}, 'observers': [{'id': 'scout', 'path': [[3, 1], [3, 3]], "
                         "'radius': 0.5, 'from': 0.3, 'until': 0.6}], 'objects': [{'id': 'a', 'shape': 'box', "
                         "'breakable': true, 'size': [0.5, 0.5, 0.5], 'position': [6, 2]}], 'hits': [{'at': 0.2, "
                         "'target': 'a'}], 'events': [{'at': 0.5, 'do': 'open', 'target': 'gate'}]}");
    assert_true(assert_playback_matches("a.json --dt 0.05").piece_pose_count > 100);
    glb_file file = glb_read_file("a.glb");
    const char *const leaves[] = {"gate_left_leaf", "gate_right_leaf"};
    for (int i = 0; i < COUNT_OF(leaves); i++) {
        const glb_pose closed = glb_sample_pose(glb_get_node(&file, leaves[i]), 0.45),
                       open = glb_sample_pose(glb_get_node(&file, leaves[i]), 0.5);
        const double cosine = closed.rotation[1] * open.rotation[1] + closed.rotation[3] * open.rotation[3];
        assert_near(2 * acos(cosine) * 180 / M_PI, 84, 1e-3);
    }
    assert_true(glb_get_node(&file, "hero_left_leg")->curves[POSE_ROTATION].times.count > 10);
    glb_free_file(&file);
}

/* Asserts that no three consecutive values of `curve` are equal, and that quaternions stay in one hemisphere. */
static void assert_curve_is_minimal(const glb_curve *curve) {
    int repeat_count = 0;
    for (int i = 1; i < curve->values.count; i++) {
        double product = 0, change = 0;
        for (int k = 0; k < curve->values.component_count; k++) {
            const double value = glb_get_component(&curve->values, i, k),
                         previous = glb_get_component(&curve->values, i - 1, k);
            product += value * previous;
            change += fabs(value - previous);
        }
        repeat_count = change == 0 ? repeat_count + 1 : 0;
        assert_true(repeat_count < 2);
        if (curve->values.component_count == 4) assert_true(product >= 0);
    }
}

TEST(still_nodes_have_no_keyframes_and_rotations_take_the_short_arc) {
    glb_file file = export_scenario(
        "{'duration': 12, 'ground': false, 'shatter': {'pieces': 6, 'lifetime': null}, 'camera': {'mode': 'orbit', "
        "'speed': 90}, 'objects': [{'id': 'a', 'shape': 'box', 'breakable': true}, {'id': 'far', 'shape': 'box', "
        "'position': [40, 0]}], 'hits': [{'at': 1, 'target': 'a'}]}",
        "--dt 1/30");
    for (int i = 0; i < file.node_count; i++)
        for (int k = 0; k < POSE_PROPERTY_COUNT; k++) assert_curve_is_minimal(&file.nodes[i].curves[k]);
    for (int k = 0; k < POSE_PROPERTY_COUNT; k++)
        assert_int_equal(glb_get_node(&file, "far")->curves[k].times.count, 0);
    assert_int_equal(glb_get_node(&file, "a")->curves[POSE_SCALE].times.count, 2);
    const glb_elements *times = &glb_get_node(&file, "a_0")->curves[POSE_TRANSLATION].times;
    assert_near(glb_get_component(times, 0, 0), 1, 0.1);
    assert_true(glb_get_component(times, times->count - 1, 0) < 8);
    assert_int_equal(glb_get_node(&file, "camera")->curves[POSE_ROTATION].times.count, 360);
    glb_free_file(&file);
}

/* Asserts that the -z axis of `pose` is the unit vector (`x`, `y`, `z`). */
static void assert_direction(const glb_pose *pose, double x, double y, double z) {
    const double *q = pose->rotation;
    assert_near(-2 * (q[0] * q[2] + q[1] * q[3]), x, 1e-5);
    assert_near(-2 * (q[1] * q[2] - q[0] * q[3]), y, 1e-5);
    assert_near(2 * (q[0] * q[0] + q[1] * q[1]) - 1, z, 1e-5);
}

TEST(the_camera_has_the_view_of_the_run_and_a_new_projection_starts_another) {
    glb_file file = export_scenario("{'duration': 2, 'ground': false, 'camera': {'position': [3, 5, 13], 'target': "
                                    "[0, 1, 1], 'fov': 90}, 'events': [{'at': 1, 'set': {'camera.fov': 30}}]}",
                                    "--size 100x200 --dt 0.1");
    const glb_node *first = glb_get_node(&file, "camera"), *second = glb_get_node(&file, "camera_1");
    const glb_pose pose = glb_sample_pose(first, 0.5);
    assert_near(pose.translation[2], 13, 0);
    assert_direction(&pose, -3.0 / 13, -4.0 / 13, -12.0 / 13);
    const cJSON *projection =
        json_get_member(glb_get_reference(&file, first->json, "camera", "cameras"), "perspective");
    assert_near(json_get_number(projection, "aspectRatio"), 0.5, 0);
    assert_near(json_get_number(projection, "yfov"), 2 * atan(2), 1e-6); /* `fov` is across the shorter side. */
    assert_near(json_get_number(json_get_member(first->json, "extras"), "last_frame"), 9, 0);
    assert_near(json_get_number(json_get_member(second->json, "extras"), "first_frame"), 10, 0);
    /* Nothing moves, and the animation still lasts until the last frame. */
    const glb_elements *times = &second->curves[POSE_TRANSLATION].times;
    assert_near(glb_get_component(times, times->count - 1, 0), 2, 1e-6);
    assert_true(is_visible(first, 2) && is_visible(second, 0));
    glb_free_file(&file);
}

TEST(a_light_has_its_color_and_range_and_leaves_with_its_object) {
    glb_file file = export_scenario(
        "{'duration': 1, 'stage': 'outdoors', 'ground': false, 'objects': [{'id': 'lamp', 'shape': 'box', 'breakable': "
        "true, 'position': [4, 5], 'light': {'color': '#ff0000', 'intensity': 7, 'range': 6, 'decay': 2, 'height': 2}}]"
        ", 'hits': [{'at': 0.5, 'target': 'lamp'}]}",
        "");
    const glb_node *node = glb_get_node(&file, "lamp_light");
    const cJSON *lights =
        json_get_member(json_get_member(json_get_member(file.json, "extensions"), "KHR_lights_punctual"), "lights");
    const cJSON *reference = json_get_member(json_get_member(node->json, "extensions"), "KHR_lights_punctual");
    const cJSON *light = cJSON_GetArrayItem(lights, (int)json_get_number(reference, "light"));
    assert_string_equal(json_get_string(light, "type"), "point");
    assert_near(json_get_number(light, "intensity"), 7, 1e-5);
    assert_near(json_get_number(light, "range"), 6, 0);
    assert_near(glb_get_array_number(light, "color", 0) - glb_get_array_number(light, "color", 1), 1, 1e-6);
    const glb_pose lit = glb_sample_pose(node, 0.4);
    assert_true(lit.translation[0] == 4 && lit.translation[1] == 2 && lit.translation[2] == 5);
    assert_true(glb_sample_pose(node, 0.6).translation[1] < -1000);
    const glb_pose sun = glb_sample_pose(glb_get_node(&file, "sun"), 0);
    assert_direction(&sun, -7 / sqrt(218), -12 / sqrt(218), -5 / sqrt(218));
    glb_free_file(&file);
}

TEST(equal_objects_share_a_mesh_and_every_name_is_unique) {
    glb_file file =
        export_scenario("{'ground': false, 'objects': [{'id': 'crate', 'shape': 'crate', 'position': [100, 50], "
                        "'scatter': {'count': 20,"
                        " 'area': [30, 30], 'scale': [0.5, 2]}}, {'id': 'camera', 'shape': 'box', 'texture': 'grit', "
                        "'color': '#802020'}"
                        ", {'id': 'sun', 'shape': 'box', 'texture': 'grit', 'color': '#206020', 'position': [3, 0]}]}",
                        "--frames 1");
    assert_int_equal(glb_count_entries(&file, "meshes"), 3);
    assert_int_equal(glb_count_entries(&file, "materials"), 3);
    assert_int_equal(glb_count_entries(&file, "images"), 3); /* The crate's color and normals, and grit's color. */
    assert_int_equal(file.node_count, 24);
    for (int i = 0; i < file.node_count; i++)
        assert_ptr_equal(glb_find_node(&file, json_get_string(file.nodes[i].json, "name")), &file.nodes[i]);
    const cJSON *mesh;
    cJSON_ArrayForEach(mesh, json_get_member(file.json, "meshes"))
        assert_null(glb_find_node(&file, json_get_string(mesh, "name")));
    assert_non_null(json_get_member(glb_get_node(&file, "camera")->json, "mesh"));
    glb_free_file(&file);
}

TEST(models_of_different_sizes_do_not_share_a_mesh_whatever_their_unit) {
    run_checked("printf 'v 0 0 0\\nv 50000 0 0\\nv 0 50000 50000\\nf 1 2 3\\n' >huge.obj");
    glb_file file = export_scenario("{'ground': false, 'objects': [{'model': 'huge.obj', 'size': [1, 1, 1]}, "
                                    "{'model': 'huge.obj', 'size': [1, 1.01, 1]}]}",
                                    "--frames 1");
    assert_int_equal(glb_count_entries(&file, "meshes"), 2);
    glb_free_file(&file);
}

/* Returns the volume that the vertical triangles of the node `name` enclose. Sets `top_area` to their upward area. */
static double measure_terrain(const glb_file *file, const char *name, double *top_area) {
    double volume = 0;
    *top_area = 0;
    const cJSON *primitive, *mesh = glb_get_reference(file, glb_get_node(file, name)->json, "mesh", "meshes");
    cJSON_ArrayForEach(primitive, json_get_member(mesh, "primitives")) {
        const glb_elements indices = glb_get_elements(file, primitive, "indices"),
                           positions = glb_get_elements(file, json_get_member(primitive, "attributes"), "POSITION");
        for (int first = 0; first < indices.count; first += 3) {
            double p[3][3];
            for (int i = 0; i < 9; i++)
                p[i / 3][i % 3] =
                    glb_get_component(&positions, (int)glb_get_component(&indices, first + i / 3, 0), i % 3);
            *top_area += ((p[1][2] - p[0][2]) * (p[2][0] - p[0][0]) - (p[1][0] - p[0][0]) * (p[2][2] - p[0][2])) / 2;
            /* The divergence theorem with the field (x, 0, 0), which only the sides contribute to. */
            volume +=
                p[0][0] * ((p[1][1] - p[0][1]) * (p[2][2] - p[0][2]) - (p[1][2] - p[0][2]) * (p[2][1] - p[0][1])) / 2;
        }
    }
    return volume;
}

TEST(the_terrain_covers_the_cells_of_the_map) {
    glb_file file = export_scenario("{'map': {'wall_height': 1.5, 'rows': ['####################', "
                                    "'#...##.........#...#', '#...##..#......###.#', '####################']}}",
                                    "--frames 1");
    constexpr int WALL_CELL_COUNT = 20 + 5 + 8 + 20;
    double top_area;
    assert_near(measure_terrain(&file, "walls", &top_area), 1.5 * WALL_CELL_COUNT, 1e-9);
    assert_near(top_area, WALL_CELL_COUNT, 1e-9);
    measure_terrain(&file, "ground", &top_area);
    assert_true(top_area >= 20 * 4 - WALL_CELL_COUNT && top_area <= 20 * 4);
    glb_free_file(&file);
}

TEST(a_file_over_the_size_limit_is_an_error_that_stops_the_simulation) {
    loaded_scenario *scenario = load_scenario("{'ground': false, 'camera': {'mode': 'orbit'}}");
    error_info error = {};
    const animation_request request = {scenario, kernel_select(&error), {16, 9}, "a.glb", .max_file_size = 10'000};
    frame_timeline timeline = {.dt = 0.01, .frame_count = 100'000};
    const animation_summary summary = animation_export_write_file(&request, &timeline, &error);
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, "over the limit of a GLB file");
    assert_in_range(summary.frame_count, 100, 1000); /* A frame has 28 bytes of keyframes. */
    assert_false(path_exists("a.glb"));
    scenario_free(scenario);
}

TEST(invalid_flags_are_reported_and_write_no_file) {
    const char *const cases[][2] = {{"--animation", "--animation and --out"},
                                    {"--animation --object pot --out a.glb", "--object"},
                                    {"--object pot --size 9x9 --out a.glb", "--size"},
                                    {"--animation --size 9 --out a.glb", "--size 9: expected"},
                                    {"--animation --dt 1 --out a.glb", "--dt 1: expected"},
                                    {"--animation --out a.gltf", "expected a .glb file"},
                                    {"--animation --out own.glb --set hero.model=../own.glb", "reads that file"}};
    run_checked("fogsim export scenarios/shatter.json --object pot --out own.glb && cp own.glb expected.glb");
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_output_contains(path_format("fogsim export scenarios/shatter.json %s", cases[i][0]).text, 2,
                               cases[i][1]);
    run_checked("test ! -e a.glb && test ! -e a.gltf && cmp own.glb expected.glb");
}

TEST(the_file_is_the_same_without_gl_and_with_the_baseline_kernel) {
#ifdef __x86_64__
#define BASELINE_KERNEL "sse2"
#else
#define BASELINE_KERNEL "neon"
#endif
    run_checked("fogsim export scenarios/shatter.json --animation --frames 80 --out a.glb && " WITHOUT_GL
                "FOGSIM_SIMD=" BASELINE_KERNEL
                " fogsim export scenarios/shatter.json --animation --frames 80 --out b.glb"
                " && cmp a.glb b.glb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(a_swing_plays_with_the_poses_of_inspect),
        sandboxed_test(random_breaks_and_restores_play_with_the_poses_of_inspect),
        sandboxed_test(falling_objects_attached_pieces_and_second_breaks_play_with_the_poses_of_inspect),
        sandboxed_test(fog_hides_no_object_observer_or_door),
        sandboxed_test(still_nodes_have_no_keyframes_and_rotations_take_the_short_arc),
        sandboxed_test(the_camera_has_the_view_of_the_run_and_a_new_projection_starts_another),
        sandboxed_test(a_light_has_its_color_and_range_and_leaves_with_its_object),
        sandboxed_test(equal_objects_share_a_mesh_and_every_name_is_unique),
        sandboxed_test(models_of_different_sizes_do_not_share_a_mesh_whatever_their_unit),
        sandboxed_test(the_terrain_covers_the_cells_of_the_map),
        sandboxed_test(a_file_over_the_size_limit_is_an_error_that_stops_the_simulation),
        sandboxed_test(invalid_flags_are_reported_and_write_no_file),
        sandboxed_test(the_file_is_the_same_without_gl_and_with_the_baseline_kernel),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
