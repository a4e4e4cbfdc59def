/* Animated objects and actors, from a scenario to the vertices of its frames. */
#include "core/base/string_buffer.h"
#include "core/sim/frame_builder.h"
#include "tests/support/sandbox.h"

#define ROBOT "'model': 'scenarios/assets/robot.gltf'"
#define SLIDER "'model': 'slider.gltf'"

static constexpr int MAX_VERTEX_COUNT = 4096;

typedef struct {
    vec3s positions[MAX_VERTEX_COUNT];
    int count;
} point_cloud;

/* Writes a tetrahedron in the unit cube, whose clip "slide" moves it 4 m along +z in 2 s. Its node has a child. */
static void write_slider(void) {
    const float values[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0, 0, 4};
    write_file("slider.bin", values, sizeof values);
    write_file("indices.bin", (uint8_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}, 12);
    write_json("slider.gltf",
               "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}],"
               " 'nodes': [{'name': 'body', 'mesh': 0, 'children': [1]}, {'name': 'marker'}],"
               " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 3}]}],"
               " 'buffers': [{'uri': 'slider.bin', 'byteLength': 80}, {'uri': 'indices.bin', 'byteLength': 12}],"
               " 'bufferViews': [{'buffer': 0, 'byteLength': 48}, {'buffer': 0, 'byteOffset': 48, 'byteLength': 32},"
               "  {'buffer': 1, 'byteLength': 12}],"
               " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3',"
               "   'min': [0, 0, 0], 'max': [1, 1, 1]},"
               "  {'bufferView': 1, 'componentType': 5126, 'count': 2, 'type': 'SCALAR', 'min': [0], 'max': [2]},"
               "  {'bufferView': 1, 'byteOffset': 8, 'componentType': 5126, 'count': 2, 'type': 'VEC3'},"
               "  {'bufferView': 2, 'componentType': 5121, 'count': 12, 'type': 'SCALAR'}],"
               " 'animations': [{'name': 'slide', 'samplers': [{'input': 1, 'output': 2}],"
               "  'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}");
}

/* Returns the vertices in the world of the first animated part in the current frame. */
static point_cloud get_posed_vertices(const sim_state *sim) {
    frame_builder builder = {};
    const model_instance *instance = frame_builder_build(sim, &builder).instances;
    while (!instance->poses) instance++;
    const scene_part *part = instance->model->parts;
    while (!part->animation) part++;
    point_cloud cloud = {.count = part->animation->mesh->source->vertex_count};
    assert_in_range(cloud.count, 1, MAX_VERTEX_COUNT);
    scene_vertex *vertices = MEM_NEW(scene_vertex, cloud.count);
    skinning_deform_vertices(part->animation->mesh, &model_instance_get_pose(instance, part)->pose, 1, vertices);
    const affine_transform to_world = transform_compose(&instance->transform, &part->transform);
    for (int i = 0; i < cloud.count; i++)
        cloud.positions[i] = transform_apply_to_point(&to_world, vertices[i].position);
    mem_free(vertices);
    frame_builder_free(&builder);
    return cloud;
}

static aabb get_posed_bounds(const sim_state *sim) {
    const point_cloud cloud = get_posed_vertices(sim);
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < cloud.count; i++) aabb_include_point(&bounds, cloud.positions[i]);
    return bounds;
}

TEST(an_object_or_a_part_loops_the_clip_that_it_names_or_indexes) {
    write_slider();
    const char *const scenarios[] = {
        "{'objects': [{" SLIDER ", 'animation': 'slide', 'position': [0, 10], 'scale': 2}]}",
        "{'objects': [{" SLIDER ", 'animation': 0, 'position': [0, 10], 'size': [2, 2, 2]}]}",
        "{'objects': [{'shape': 'toy', 'position': [0, 10], 'scale': 2}],"
        " 'prefabs': {'toy': {'parts': [{'shape': 'box'}, {" SLIDER ", 'animation': 0}]}}}"};
    for (int i = 0; i < COUNT_OF(scenarios); i++) {
        sim_state *sim = run_simulation(scenarios[i], 30);
        assert_near(get_posed_bounds(sim).min.z, 9 + 2 * 1, 1e-5);
        advance_simulation(sim, 150);
        assert_near(get_posed_bounds(sim).min.z, 9 + 2 * 2, 1e-5);
        free_simulation(sim);
    }
}

TEST(an_object_out_of_sight_keeps_the_pose_in_which_it_was_last_seen) {
    write_slider();
    sim_state *sim = run_simulation("{'objects': [{" SLIDER ", 'animation': 0, 'scale': 0.1}], 'fog': {'radius': 3},"
                                    " 'hero': {'path': [[0, 0], [20, 0]], 'speed': 4}}",
                                    30);
    assert_near(get_posed_bounds(sim).min.z, -0.05 + 0.1, 1e-5);
    advance_simulation(sim, 50);
    const float last_seen = get_posed_bounds(sim).min.z;
    assert_true(last_seen > 0.05F && last_seen < 0.2F);
    advance_simulation(sim, 25);
    assert_near(get_posed_bounds(sim).min.z, last_seen, 0);
    free_simulation(sim);
}

TEST(an_object_is_cut_in_the_pose_that_it_has_at_its_hit) {
    write_slider();
    sim_state *sim = run_simulation("{'objects': [{'id': 'a', " SLIDER ", 'animation': 0, 'breakable': true}],"
                                    " 'hits': [{'at': 3.5, 'target': 'a', 'power': 0}]}",
                                    212);
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    assert_int_equal(frame.instance_count, 0);
    assert_true(frame.shatter.debris[0].count > 1);
    for (int i = 0; i < frame.shatter.debris[0].count; i++)
        assert_near(frame.shatter.fragments[i].transform.origin.z, 3, 0.6);
    frame_builder_free(&builder);
    free_simulation(sim);
}

/* Returns the mean speed along x of the vertices that are on the ground in consecutive frames, over one second. */
static double measure_foot_speed(sim_state *sim, double scale) {
    double distance = 0;
    int contact_count = 0;
    point_cloud previous = get_posed_vertices(sim);
    for (int frame = 0; frame < 60; frame++) {
        advance_simulation(sim, 1);
        const point_cloud current = get_posed_vertices(sim);
        for (int i = 0; i < current.count; i++) {
            if (fmaxf(previous.positions[i].y, current.positions[i].y) > 0.003 * scale) continue;
            distance += fabsf(current.positions[i].x - previous.positions[i].x);
            contact_count++;
        }
        previous = current;
    }
    assert_true(contact_count > 200);
    return 60 * distance / contact_count;
}

TEST(planted_feet_do_not_slide_at_any_speed_or_scale) {
    const char *const formats[] = {"{'hero': {" ROBOT ", %s}}",
                                   "{'hero': {" ROBOT ", %s}, 'hits': [{'at': 0, 'swing': true}]}",
                                   "{'observers': [{" ROBOT ", %s}]}"};
    rng_state rng = {.seed = 3};
    for (int i = 0; i < 3 * COUNT_OF(formats); i++) {
        const double scale = 0.2 + 2 * rng_next_unit(&rng), speed = scale * (0.5 + 2 * rng_next_unit(&rng));
        const string_buffer keys =
            string_buffer_format("'path': [[0, 0], [40, 0]], 'speed': %.3f, 'scale': %.3f", speed, scale);
        sim_state *sim = run_simulation(string_buffer_format(formats[i % COUNT_OF(formats)], keys.text).text, 1);
        assert_near(measure_foot_speed(sim, scale), 0, 0.04 * speed);
        free_simulation(sim);
    }
}

TEST(a_clip_that_travels_by_itself_stays_with_its_actor) {
    write_slider();
    sim_state *sim = run_simulation(
        "{'hero': {" SLIDER ", 'animations': {'walk': 'slide'}, 'path': [[0, 0], [40, 0]], 'speed': 3}}", 0);
    for (int i = 1; i <= 10; i++) {
        advance_simulation(sim, 20);
        assert_near(get_posed_bounds(sim).min.x, i, 1e-4);
    }
    free_simulation(sim);
}

/* A cut between two clips would move a foot or a hand by tens of centimeters in one frame. */
TEST(stopping_and_swinging_are_continuous) {
    sim_state *sim = run_simulation("{'hero': {" ROBOT ", 'path': [[0, 0], [1.3, 0]], 'speed': 1},"
                                    " 'hits': [{'at': 2, 'swing': true}]}",
                                    0);
    point_cloud previous = get_posed_vertices(sim);
    for (int frame = 1; frame < 270; frame++) {
        advance_simulation(sim, 1);
        const point_cloud current = get_posed_vertices(sim);
        const bool is_slashing = frame > 145 && frame < 160;
        for (int i = 0; i < current.count && !is_slashing; i++)
            assert_near(glms_vec3_distance(current.positions[i], previous.positions[i]), 0, 0.12);
        previous = current;
    }
    free_simulation(sim);
}

/* The built-in sword is the second instance, with its tip at x = 1.6. */
TEST(the_blade_passes_the_front_at_the_hit_and_the_trail_follows_its_tip) {
    const char *const slow_swing =
        "'speed': 0}, 'shatter': {'windup_time': 1, 'slash_time': 1.2, 'sharp_from': 1, 'sharp_until': 1.2}";
    const char *const cases[] = {"'speed': 0}", "'speed': 1}", slow_swing};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const string_buffer json = string_buffer_format(
            "{'objects': [{'id': 'a', 'shape': 'pot', 'position': [%g, 0.1], 'breakable': true, 'hit_radius': 0.05}],"
            " 'hits': [{'at': 0, 'swing': true}], 'hero': {" ROBOT ", 'path': [[0, 0], [40, 0]], %s}",
            i == 1 ? 1.8 : 1.3, cases[i]);
        sim_state *sim = run_simulation(json.text, 0);
        while (sim->frame < 120 && sim->frame_events.count == 0) advance_simulation(sim, 1);
        frame_builder builder = {};
        const frame_data frame = frame_builder_build(sim, &builder);
        const vec3s tip = transform_apply_to_point(&frame.instances[1].transform, vec3_make(1.6, 0, 0));
        assert_near(atan2(tip.z, tip.x - frame.hero.position.x), 0, 0.6);
        assert_true(frame.shatter.trail.strength > 0);
        assert_near(glms_vec3_distance(frame.shatter.trail.tip_positions[TRAIL_EDGE_COUNT - 1], tip), 0, 1e-4);
        frame_builder_free(&builder);
        free_simulation(sim);
    }
}

/* The slider is its own sword, and thrusts 4 m. The rules reach 1.6 m. */
TEST(a_swing_reaches_as_far_as_the_drawn_blade_unless_blade_end_is_given) {
    write_slider();
    for (int has_key = 0; has_key <= 1; has_key++) {
        const string_buffer json = string_buffer_format(
            "{'objects': [{'shape': 'pot', 'position': [3.5, 0], 'breakable': true, 'hit_radius': 0.001}],"
            " 'hits': [{'at': 0, 'swing': true}], 'hero': {" SLIDER ", 'animations': {'swing': 0},"
            " 'joints': {'sword': 'body'}}, 'shatter': {%s}}",
            has_key ? "'blade_end': 1.6" : "");
        sim_state *sim = run_simulation(json.text, 50);
        frame_builder builder = {};
        assert_int_equal(frame_builder_build(sim, &builder).shatter.debris_count, !has_key);
        frame_builder_free(&builder);
        free_simulation(sim);
    }
}

/* The export is read back as a model. The last frame is during a blink, which is a morph target. */
TEST(the_animated_export_plays_the_same_vertices) {
    const char *json =
        "{'duration': 2, 'ground': false, 'stage': 'outdoors', 'objects': [{" ROBOT ", 'animation': 'idle',"
        " 'position': [3, 1], 'yaw': 30, 'scale': [1, 2, 1.5], 'hide_nodes': ['left hip']}]}";
    write_json("a.json", json);
    run_checked("fogsim export a.json --animation --out a.glb");
    sim_state *original = run_simulation(json, 1);
    sim_state *exported = run_simulation("{'objects': [{'model': 'a.glb', 'animation': 0}]}", 1);
    const vec3s origin = exported->scenario->solids.items[0].mesh->origin;
    for (int step = 0; step < 4; step++) {
        advance_simulation(original, 25);
        advance_simulation(exported, 25);
        const point_cloud expected = get_posed_vertices(original), actual = get_posed_vertices(exported);
        for (int i = 0; i < expected.count; i++) {
            const vec3s position = glms_vec3_add(expected.positions[i], origin);
            float distance = INFINITY;
            for (int k = 0; k < actual.count; k++)
                distance = fminf(distance, glms_vec3_distance(actual.positions[k], position));
            assert_near(distance, 0, 1e-4);
        }
    }
    free_simulation(original);
    free_simulation(exported);
}

TEST(the_torch_moves_with_the_joint_that_carries_it) {
    write_slider();
    sim_state *sim =
        run_simulation("{'hero': {" SLIDER ", 'animations': {'idle': 0}, 'joints': {'torch': 'marker'}}}", 30);
    frame_builder builder = {};
    const vec3s before = frame_builder_build(sim, &builder).hero.torch.light.position;
    advance_simulation(sim, 60);
    const vec3s after = frame_builder_build(sim, &builder).hero.torch.light.position;
    assert_near(glms_vec3_distance(after, glms_vec3_add(before, vec3_make(2, 0, 0))), 0, 1e-5);
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(hiding_a_node_hides_its_descendants_and_no_other_instance) {
    loaded_scenario *scenario =
        load_scenario("{'objects': [{" ROBOT ", 'hide_nodes': ['chest', 'aerial']}, {" ROBOT "},"
                      " {" ROBOT ", 'hide_nodes': ['aerial', 'head', 'chest']}]}");
    const scenario_object *objects = scenario->objects.items;
    assert_near(objects[0].model.bounds.max.y, 0.8, 1e-5);
    assert_near(objects[1].model.bounds.max.y, 1.815, 1e-5);
    assert_int_equal(objects[2].model.parts->solid, objects[0].model.parts->solid);
    scenario_free(scenario);
}

TEST(invalid_animation_keys_are_errors_that_give_the_choices) {
    write_slider();
    const struct {
        const char *json, *message;
    } cases[] = {
        {"{'objects': [{" ROBOT ", 'animation': 'dance'}]}", "\"dance\"; expected one of: idle, walk, swing"},
        {"{'objects': [{" ROBOT ", 'animation': 'Walk'}]}", "did you mean \"walk\"?"},
        {"{'objects': [{" ROBOT ", 'animation': 3}]}", "expected a clip index from 0 to 2, found 3"},
        {"{'objects': [{" ROBOT ", 'animation': -1}]}", "or the name of a clip"},
        {"{'objects': [{'model': 'scenarios/assets/urn.obj', 'animation': 0}]}", "the model has no animation clips"},
        {"{'objects': [{'shape': 'box', 'animation': 0}]}", "animation: this key needs a \"model\""},
        {"{'objects': [{" SLIDER ", 'hide_nodes': ['sword']}]}", "\"sword\"; expected one of: body, marker"},
        {"{'objects': [{" SLIDER ", 'hide_nodes': ['body']}]}", "leaves nothing to draw"},
        {"{'objects': [{" ROBOT ", 'animation': 0, 'scatter': {'count': 30000, 'area': [9000, 9000]}}]}",
         "animated instances over the limit"},
        {"{'hero': {" ROBOT ", 'animations': {'swing': 'dance'}}}", "hero.animations.swing: unknown clip"},
        {"{'hero': {" ROBOT ", 'joints': {'torch': 'left hnad'}}}", "did you mean \"left hand\"?"},
        {"{'hero': {" SLIDER ", 'joints': {'torch': 'marker'}}}", "only an animated hero has joints"},
        {"{'hero': {'hide_nodes': ['head']}}", "hide_nodes: this key needs a \"model\""},
        {"{'observers': [{'path': [[0, 0]], 'animations': {'idle': 0}}]}", "animations: this key needs a \"model\""},
        {"{'observers': [{'path': [[0, 0]], " ROBOT ", 'shape': 'scout'}]}", "give either \"shape\" or \"model\""}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        error_info error = {};
        assert_null(try_load_scenario(cases[i].json, nullptr, &error));
        assert_contains(error.message, cases[i].message);
    }
}

TEST(the_footprints_of_an_animated_hero_lie_under_its_planted_feet) {
    sim_state *sim = run_simulation("{'weather': {'settle_rate': 1000, 'schedule': [{'preset': 'snow'}]},"
                                    " 'hero': {" ROBOT ", 'path': [[0, 0], [6, 6]], 'route': 'straight', 'speed': 1}}",
                                    120);
    for (int frame = 0; frame < 120; frame += 5) {
        advance_simulation(sim, 5);
        const point_cloud cloud = get_posed_vertices(sim);
        vec3s lowest = cloud.positions[0];
        for (int i = 1; i < cloud.count; i++)
            if (cloud.positions[i].y < lowest.y) lowest = cloud.positions[i];
        double min_distance = INFINITY;
        for (int i = 0; i < sim->snow_trail.count; i++)
            min_distance = MIN(min_distance,
                               point_compute_distance(sim->snow_trail.items[i].position, vec3_to_ground_point(lowest)));
        assert_near(min_distance, 0, 0.6 * sim->snow_trail.items[0].length);
    }
    free_simulation(sim);
}

/* A part on one side moves the center of the model's bounds away from the middle of its feet. */
TEST(footprints_alternate_under_the_feet_of_an_asymmetric_model) {
    constexpr double HIP_OFFSET = 0.14; /* From the robot's nodes. */
    const double part_offsets[] = {0, 0.55, -0.7, 2};
    for (int i = 0; i < COUNT_OF(part_offsets); i++) {
        run_checked("sed '/\"plate\"/s/\\[0,/[%g,/' scenarios/assets/robot.gltf > asymmetric.gltf", part_offsets[i]);
        sim_state *sim = run_simulation("{'weather': {'settle_rate': 1000, 'schedule': [{'preset': 'snow'}]},"
                                        " 'hero': {'model': 'asymmetric.gltf', 'path': [[0, 0], [9, 0]], 'speed': 2}}",
                                        180);
        const snow_footprint *footprints = sim->snow_trail.items;
        assert_true(sim->snow_trail.count > 5);
        const double step_length = (footprints[2].position.x - footprints[0].position.x) / 2;
        for (int step = 1; step < sim->snow_trail.count; step++) {
            assert_true(footprints[step].is_left != footprints[step - 1].is_left);
            assert_near(footprints[step].position.z, footprints[step].is_left ? -HIP_OFFSET : HIP_OFFSET, 0.01);
            assert_near(footprints[step].position.x - footprints[step - 1].position.x, step_length, 0.02);
        }
        free_simulation(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(an_object_or_a_part_loops_the_clip_that_it_names_or_indexes),
        sandboxed_test(an_object_out_of_sight_keeps_the_pose_in_which_it_was_last_seen),
        sandboxed_test(an_object_is_cut_in_the_pose_that_it_has_at_its_hit),
        sandboxed_test(planted_feet_do_not_slide_at_any_speed_or_scale),
        sandboxed_test(a_clip_that_travels_by_itself_stays_with_its_actor),
        sandboxed_test(stopping_and_swinging_are_continuous),
        sandboxed_test(the_blade_passes_the_front_at_the_hit_and_the_trail_follows_its_tip),
        sandboxed_test(a_swing_reaches_as_far_as_the_drawn_blade_unless_blade_end_is_given),
        sandboxed_test(the_animated_export_plays_the_same_vertices),
        sandboxed_test(the_torch_moves_with_the_joint_that_carries_it),
        sandboxed_test(hiding_a_node_hides_its_descendants_and_no_other_instance),
        sandboxed_test(invalid_animation_keys_are_errors_that_give_the_choices),
        sandboxed_test(the_footprints_of_an_animated_hero_lie_under_its_planted_feet),
        sandboxed_test(footprints_alternate_under_the_feet_of_an_asymmetric_model),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
