/* Tests that a scene built through the public API moves exactly as the same scene in a scenario. */
#include "tests/core/api/shatter_fixture.h"
#include "tests/support/simulation_fixture.h"

#include <stdio.h>

enum { WALL, LEFT_COLUMN, RIGHT_COLUMN, LINTEL, TABLE, CRATE, OBJECT_COUNT };

static constexpr int STEP_COUNT = 120;

/* The times of the hits are within steps 7, 19 and 61. */
#define SCENE_FORMAT \
    "{'seed': %d, %s 'shatter': {'lifetime': null, 'hit_stop': 0, 'physics': '%s'}, 'objects': [" \
    "{'id': 'wall', 'shape': 'box', 'size': [4, 2, 0.5], 'position': [0, -2], 'breakable': true}," \
    "{'id': 'left', 'shape': 'box', 'size': [0.5, 2, 0.5], 'position': [-1.5, 1], 'breakable': true}," \
    "{'id': 'right', 'shape': 'box', 'size': [0.5, 2, 0.5], 'position': [1.5, 1], 'breakable': true}," \
    "{'id': 'lintel', 'shape': 'box', 'size': [4, 0.25, 0.75], 'position': [0, 2, 1]}," \
    "{'id': 'table', 'shape': 'box', 'size': [1, 0.5, 1], 'position': [0, -0.5], 'dynamic': false}," \
    "{'id': 'crate', 'shape': 'box', 'size': [0.5, 0.5, 0.5], 'position': [0.25, 3, -0.5], 'breakable': true," \
    " 'dynamic': true, 'strength': 3}], 'hits': [" \
    "{'at': 0.11, 'target': 'left', 'from': [-3, 1]}," \
    "{'at': 0.31, 'target': 'wall', 'point': [0.5, 1, -1.75], 'radius': 0.5}," \
    "{'at': 1.01, 'point': [0, 0.5, -1], 'radius': 1.25, 'from': [0, 3], 'power': 0.5}]}"

static const fogsim_expected_hit LOCAL_HITS[] = {{{0.5, 1, -1.75}, 0.5}, {{0, 0.5, -1}, 1.25}};

/* Only the seeds and the impact directions, which a scenario derives itself, are read from `scenario`. */
static fogsim_shatter *create_scene(const loaded_scenario *scenario, fogsim_physics physics, fogsim_ground ground) {
    fogsim_shatter_object objects[OBJECT_COUNT] = {
        create_box((fogsim_vec3){4, 2, 0.5F}, (fogsim_vec3){0, 0, -2}),
        create_box((fogsim_vec3){0.5F, 2, 0.5F}, (fogsim_vec3){-1.5F, 0, 1}),
        create_box((fogsim_vec3){0.5F, 2, 0.5F}, (fogsim_vec3){1.5F, 0, 1}),
        create_unbreakable_box((fogsim_vec3){4, 0.25F, 0.75F}, (fogsim_vec3){0, 2, 1}, FOGSIM_MOBILITY_AUTOMATIC),
        create_unbreakable_box((fogsim_vec3){1, 0.5F, 1}, (fogsim_vec3){0, 0, -0.5F}, FOGSIM_MOBILITY_FIXED),
        create_box((fogsim_vec3){0.5F, 0.5F, 0.5F}, (fogsim_vec3){0.25F, 3, -0.5F})};
    objects[WALL].expected_hits = LOCAL_HITS;
    objects[WALL].expected_hit_count = COUNT_OF(LOCAL_HITS);
    objects[CRATE].mobility = FOGSIM_MOBILITY_DYNAMIC;
    objects[CRATE].strength = 3;
    for (int i = 0; i < scenario->breakables.count; i++) {
        const scenario_breakable *breakable = &scenario->breakables.items[i];
        const vec3d direction = breakable->shatter_params.impact_direction;
        objects[breakable->object].seed = breakable->shatter_params.seed;
        objects[breakable->object].impact_direction = (fogsim_vec3d){direction.x, direction.y, direction.z};
    }
    fogsim_shatter_params params = make_params();
    params.hit_stop = 0;
    params.physics = physics;
    return create_world(objects, OBJECT_COUNT, &(fogsim_shatter_environment){.ground = ground}, params);
}

static void apply_due_hits(fogsim_shatter *shatter, int step) {
    const fogsim_hit blast = {FOGSIM_ALL_OBJECTS, LOCAL_HITS[1].point, LOCAL_HITS[1].radius, 0.5, true, {0, 3}};
    if (step == 7)
        assert_ok(fogsim_shatter_hit_object(shatter, LEFT_COLUMN, (fogsim_point){-3, 1}, FOGSIM_DEFAULT_POWER, &error));
    if (step == 19) apply_hit(shatter, WALL, LOCAL_HITS[0].point, LOCAL_HITS[0].radius);
    if (step == 61) assert_ok(fogsim_shatter_apply_hit(shatter, &blast, &error));
}

static void assert_same_pose(fogsim_vec3d position, const double rotation[4], physics_pose expected) {
    assert_memory_equal(&position, &expected.position, sizeof position);
    assert_memory_equal(rotation, &expected.rotation, sizeof expected.rotation);
}

static void assert_same_object(const fogsim_shatter *shatter, const sim_state *sim, int object) {
    const fogsim_object_pose pose = get_pose(shatter, object);
    assert_same_pose(pose.position, pose.rotation, shatter_get_prop_status(sim->shatter, object).pose);
    const int breakable = sim->scenario->objects.items[object].breakable;
    if (breakable < 0) return;
    const shatter_status status = shatter_get_status(sim->shatter, &SHATTER_DEFAULT_RULES, breakable);
    assert_int_equal(get_status(shatter, object).state, status.state);
    assert_int_equal(get_status(shatter, object).piece_count, status.pieces.count);
    for (int i = 0; i < status.pieces.count; i++) {
        const fogsim_fragment fragment = get_fragment(shatter, object, i);
        const shatter_fragment expected = shatter_get_fragment(sim->shatter, breakable, i);
        assert_int_equal(fragment.state, expected.state);
        assert_same_pose(fragment.position, fragment.rotation, (physics_pose){expected.position, expected.rotation});
    }
}

static void assert_same_motion(int seed, fogsim_physics physics, fogsim_ground ground) {
    const bool is_rigid = physics == FOGSIM_PHYSICS_RIGID;
    char json[2048];
    snprintf(json, sizeof json, SCENE_FORMAT, seed, ground == FOGSIM_GROUND_NONE ? "'ground': false," : "",
             is_rigid ? "rigid" : "simple");
    loaded_scenario *scenario = load_scenario(json);
    /* The keys order the contacts. A scenario hashes them from positions, and the API uses the objects' indices. */
    for (int i = 0; i < OBJECT_COUNT; i++) scenario->props.list.items[i].key = (uint32_t)i;
    sim_state *sim = sim_create(scenario);
    fogsim_shatter *shatter = create_scene(scenario, physics, ground);
    for (int step = 1; step <= STEP_COUNT; step++) {
        apply_due_hits(shatter, step);
        advance_world(shatter, 1);
        advance_simulation(sim, 1);
        for (int object = 0; object < OBJECT_COUNT; object++) assert_same_object(shatter, sim, object);
    }
    assert_int_equal(get_status(shatter, WALL).state, FOGSIM_SHATTER_DAMAGED);
    assert_int_equal(get_status(shatter, CRATE).state == FOGSIM_SHATTER_BROKEN, is_rigid);
    assert_int_equal(get_pose(shatter, LINTEL).is_released, is_rigid);
    fogsim_shatter_destroy(shatter);
    free_simulation(sim);
}

TEST(rigid_physics_gives_the_poses_of_a_scenario) {
    assert_same_motion(1, FOGSIM_PHYSICS_RIGID, FOGSIM_GROUND_PLANE);
}

TEST(rigid_physics_without_ground_gives_the_poses_of_a_scenario) {
    assert_same_motion(2, FOGSIM_PHYSICS_RIGID, FOGSIM_GROUND_NONE);
}

TEST(simple_physics_gives_the_poses_of_a_scenario) {
    assert_same_motion(3, FOGSIM_PHYSICS_SIMPLE, FOGSIM_GROUND_PLANE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rigid_physics_gives_the_poses_of_a_scenario),
        cmocka_unit_test(rigid_physics_without_ground_gives_the_poses_of_a_scenario),
        cmocka_unit_test(simple_physics_gives_the_poses_of_a_scenario),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
