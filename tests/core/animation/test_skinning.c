/* Skinning, morphing and hidden nodes, on one triangle for each of two primitives. */
#include "core/animation/mesh_variant.h"
#include "tests/core/animation/rig_fixture.h"

static constexpr int VERTEX_COUNT = 6;

typedef struct {
    scene_vertex vertices[VERTEX_COUNT];
    mesh_pose pose;
} deformed_mesh;

/* Node 0 is a joint at the origin, and node 1 its child at x = 1. Node 2 has the skinned primitive, and a translation
 * that must have no effect. Node 3, a child of node 1, has a rigid and flat-shaded primitive with one morph target. */
static const scene_mesh *get_mesh(const rig_track *tracks, int track_count) {
    static const vec3s skin_positions[] = {{{0, 0, 0}}, {{2, 0, 0}}, {{1, 1, 0}}},
                       skin_normals[] = {{{0, 1, 0}}, {{0.6F, 0.8F, 0}}, {{0, 1, 0}}},
                       rigid_positions[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}},
                       displacements[] = {{}, {{0, 0, 2}}, {}};
    static const rig_influence influences[] = {{0, 1}, {1, 0}, {0, 0}, {1, 1}, {0, 0.25F}, {1, 0.75F}};
    static const rig_morph_target target = {.positions = displacements};
    static const rig_primitive primitives[] = {{2, 0, 3, skin_positions, skin_normals, 0, 2, .influences = influences},
                                               {3, 3, 3, rigid_positions, .skin = RIG_NONE, .targets = &target}};
    static const int indices[] = {0, 1, 2, 3, 4, 5};
    static const scene_submesh submeshes[] = {{.first = 0, .count = 1}, {.first = 1, .count = 1}};
    static const rig_skin skin = {0, 2};
    static const float weights[1];
    static rig_node nodes[4];
    static rig_joint joints[2];
    static rig_clip clip;
    static scene_vertex vertices[VERTEX_COUNT];
    static const scene_rig rig = {nodes, joints, &skin, primitives, weights, &clip, 4, 2, 2, 1, 1};
    static const scene_mesh mesh = {vertices,           indices,     VERTEX_COUNT,           2, .submeshes = submeshes,
                                    .submesh_count = 2, .rig = &rig, .rig_vertices = indices};
    nodes[0] = make_node(RIG_NONE, 0, 0, 0);
    nodes[1] = make_node(0, 1, 0, 0);
    nodes[2] = make_node(RIG_NONE, 7, 7, 7);
    nodes[3] = make_node(1, 2, 0, 0);
    nodes[3].weight_count = 1;
    joints[0] = (rig_joint){0, TRANSFORM_IDENTITY};
    joints[1] = (rig_joint){1, make_node(0, -1, 0, 0).transform};
    for (int i = 0; i < 3; i++) {
        vertices[i].position = skin_positions[i];
        vertices[3 + i].position = glms_vec3_add(rigid_positions[i], vec3_make(3, 0, 0));
    }
    clip = (rig_clip){"", tracks, track_count, 0};
    return &mesh;
}

static rig_track make_constant_track(int node, rig_property property, const float *value) {
    static const float time = 0;
    return (rig_track){node, property, RIG_STEP, 1, &time, value};
}

/* Only the bounds of the result's pose are valid. */
static deformed_mesh deform_mesh(const scene_mesh *source) {
    mem_arena arena = {};
    const skinned_mesh *mesh = skinning_bind_mesh(source, &arena);
    deformed_mesh result = {.pose = skinning_sample_pose(mesh, 0, 0, &arena)};
    skinning_deform_vertices(mesh, &result.pose, 1, result.vertices);
    arena_free(&arena);
    return result;
}

TEST(a_vertex_is_the_weighted_mean_of_its_images_under_its_joints) {
    const rig_track quarter_turn = make_constant_track(1, RIG_ROTATION, (float[]){0, 0, 0.70710678F, 0.70710678F});
    const deformed_mesh mesh = deform_mesh(get_mesh(&quarter_turn, 1));
    assert_vector_near(mesh.vertices[0].position, 0, 0, 0);
    assert_vector_near(mesh.vertices[1].position, 1, 1, 0);
    assert_vector_near(mesh.vertices[1].normal, -0.8, 0.6, 0);
    assert_vector_near(mesh.vertices[2].position, 0.25, 0.25, 0);
    assert_vector_near(mesh.vertices[2].normal, -3 / sqrt(10), 1 / sqrt(10), 0);
    assert_vector_near(mesh.vertices[4].position, 1, 3, 0);
}

TEST(normals_stay_perpendicular_and_outward_under_scale_and_reflection) {
    const rig_track scale = make_constant_track(1, RIG_SCALE, (float[]){-3, 4, 1});
    assert_vector_near(deform_mesh(get_mesh(&scale, 1)).vertices[1].normal, -sqrt(0.5), sqrt(0.5), 0);
}

TEST(a_morph_target_applies_before_the_node_and_changes_a_flat_normal) {
    const rig_track tracks[] = {make_constant_track(3, RIG_WEIGHTS, (float[]){0.25F}),
                                make_constant_track(3, RIG_SCALE, (float[]){1, 1, 2})};
    const deformed_mesh mesh = deform_mesh(get_mesh(tracks, 2));
    assert_vector_near(mesh.vertices[4].position, 4, 0, 1);
    assert_vector_near(mesh.vertices[3].normal, -sqrt(0.5), 0, sqrt(0.5));
}

TEST(the_bounds_of_any_pose_are_finite_and_contain_its_vertices) {
    rng_state rng = {.seed = 2};
    for (int trial = 0; trial < 2000; trial++) {
        float values[4][4];
        for (int i = 0; i < 16; i++)
            values[i / 4][i % 4] = (float)(6 * rng_next_unit(&rng) - 3) * (rng_next_below(&rng, 20) ? 1 : 1e38F);
        const rig_track tracks[] = {
            make_constant_track(0, RIG_SCALE, values[0]), make_constant_track(1, RIG_ROTATION, values[1]),
            make_constant_track(1, RIG_TRANSLATION, values[2]), make_constant_track(3, RIG_WEIGHTS, values[3])};
        const deformed_mesh mesh = deform_mesh(get_mesh(tracks, COUNT_OF(tracks)));
        const float radius = aabb_get_radius(&mesh.pose.bounds);
        assert_true(radius < 2e6F);
        for (int i = 0; i < VERTEX_COUNT; i++) {
            const vec3s position = mesh.vertices[i].position;
            assert_near(glms_vec3_distance(aabb_get_closest_point(&mesh.pose.bounds, position), position), 0,
                        1e-5 * (1 + radius));
            assert_near(glms_vec3_norm(mesh.vertices[i].normal), 1, 1e-5);
        }
    }
}

TEST(hiding_a_node_removes_its_triangles_and_centers_the_others_in_every_pose) {
    mem_arena arena = {};
    const rig_track lift = make_constant_track(0, RIG_TRANSLATION, (float[]){0, 5, 0});
    const scene_mesh *mesh = mesh_variant_hide_nodes(get_mesh(&lift, 1), (bool[4]){[2] = true}, &arena);
    assert_int_equal(mesh->vertex_count, 3);
    assert_int_equal(mesh->submesh_count, 1);
    assert_int_equal(mesh->submeshes[0].first, 0);
    assert_vector_near(mesh->vertices[mesh->indices[1]].position, 0.5, 0, 0);
    assert_vector_near(deform_mesh(mesh).vertices[1].position, 0.5, 5, 0);
    assert_null(mesh_variant_hide_nodes(get_mesh(&lift, 1), (bool[4]){[2] = true, [3] = true}, &arena));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_is_the_weighted_mean_of_its_images_under_its_joints),
        cmocka_unit_test(normals_stay_perpendicular_and_outward_under_scale_and_reflection),
        cmocka_unit_test(a_morph_target_applies_before_the_node_and_changes_a_flat_normal),
        cmocka_unit_test(the_bounds_of_any_pose_are_finite_and_contain_its_vertices),
        cmocka_unit_test(hiding_a_node_removes_its_triangles_and_centers_the_others_in_every_pose),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
