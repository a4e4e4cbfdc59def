/* Tests of `fogsim export`. Each export is read with an independent reader and compared with the simulation's pieces.
 */
#include "cli/platform/path.h"
#include "tests/support/glb_reader.h"
#include "tests/support/sandbox.h"

/* Returns the position of the vertex that element `offset` of `indices` refers to. */
static vec3d get_position(const glb_elements *positions, const glb_elements *indices, int offset) {
    const int vertex = (int)glb_get_component(indices, offset, 0);
    return (vec3d){glb_get_component(positions, vertex, 0), glb_get_component(positions, vertex, 1),
                   glb_get_component(positions, vertex, 2)};
}

static uint64_t hash_edge(vec3d from, vec3d to) {
    return hash_add_numbers(0, (double[]){from.x, from.y, from.z, to.x, to.y, to.z}, 6);
}

/* Asserts that the mesh of `node` is closed, has the volume of `piece`, and has its centroid at its pivot. */
static void assert_node_matches_piece(const glb_file *file, const glb_node *node, const shatter_piece *piece) {
    double volume = 0;
    vec3d moment = {};
    uint64_t edge_hash_sum = 0;
    const cJSON *primitives = json_get_member(glb_get_reference(file, node->json, "mesh", "meshes"), "primitives"),
                *primitive;
    cJSON_ArrayForEach(primitive, primitives) {
        const glb_elements vertices = glb_get_elements(file, json_get_member(primitive, "attributes"), "POSITION");
        const glb_elements indices = glb_get_elements(file, primitive, "indices");
        for (int i = 0; i < indices.count; i += 3) {
            const vec3d positions[3] = {get_position(&vertices, &indices, i), get_position(&vertices, &indices, i + 1),
                                        get_position(&vertices, &indices, i + 2)};
            const double tetrahedron_volume = vec3d_dot(positions[0], vec3d_cross(positions[1], positions[2])) / 6;
            volume += tetrahedron_volume;
            for (int k = 0; k < 3; k++) {
                moment = vec3d_add_scaled(moment, positions[k], tetrahedron_volume / 4);
                edge_hash_sum +=
                    hash_edge(positions[k], positions[(k + 1) % 3]) - hash_edge(positions[(k + 1) % 3], positions[k]);
            }
        }
    }
    const glb_pose pose = glb_sample_pose(node, 0);
    assert_int_equal(edge_hash_sum, 0);
    assert_near(volume / piece->volume, 1, 1e-4);
    assert_near(sqrt(vec3d_length_squared(moment)) / volume, 0, 1e-4);
    assert_near(vec3d_length_squared(
                    vec3d_sub((vec3d){pose.translation[0], pose.translation[1], pose.translation[2]}, piece->centroid)),
                0, 1e-12);
}

/* `json` must have a breakable with the id "a" that breaks into `count` pieces by frame 60. */
static void assert_export_matches_simulation(const char *json, int count) {
    write_json("a.json", json);
    assert_contains(run_checked("fogsim export a.json --object a --out new/a.glb"), "pieces to new/a.glb");
    sim_state *sim = run_simulation(json, 60);
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    const shatter_status status = shatter_get_status(sim->shatter, &rules, 0);
    glb_file file = glb_read_file("new/a.glb");
    assert_int_equal(status.state, SHATTER_BROKEN);
    assert_int_equal(file.node_count, 1 + count); /* The pieces have one parent. */
    for (int i = 0; i < count; i++)
        assert_node_matches_piece(&file, glb_get_node(&file, path_format("a_%d", i).text), &status.pieces.items[i]);
    glb_free_file(&file);
    free_simulation(sim);
}

TEST(an_export_loads_back_as_the_pieces_of_the_run) {
    const char *const objects[] = {"'shape': 'pot'", "'shape': 'pillar'", "'shape': 'wedge', 'size': [2, 1, 0.5]",
                                   "'model': 'scenarios/assets/urn.obj'", "'model': 'scenarios/assets/arch.obj'"};
    for (int i = 0; i < COUNT_OF(objects); i++)
        assert_export_matches_simulation(
            path_format(
                "{'seed': %d, 'hits': [{'at': 0.5, 'target': 'a', 'from': [9, 2]}], 'objects': [{'id': 'a', %s, "
                "'breakable': true, 'position': [3, 4], 'yaw': 40, 'scale': 1.5}]}",
                i, objects[i])
                .text,
            12);
}

TEST(export_uses_the_piece_count_at_the_first_hit) {
    assert_export_matches_simulation(
        "{'objects': [{'id': 'a', 'shape': 'crate'}], 'hits': [{'at': 0.5, 'target': 'a'}], "
        "'events': [{'at': 0.1, 'set': {'shatter.pieces': 5}}, {'at': 2, 'set': "
        "{'shatter.pieces': 7}}, {'at': 3, 'do': 'restore'}]}",
        5);
}

TEST(export_preserves_materials_texture_and_uvs) {
    write_json("a.json", "{'objects': [{'id': 'a', 'shape': 'box', 'size': [2, 1, 1], 'breakable': true, 'texture': "
                         "'scenarios/assets/glaze.png', 'inner_color': '#ff0000', 'roughness': 0.5}]}");
    image_buffer texture = read_png("scenarios/assets/glaze.png");
    run_checked("fogsim export a.json --object a --out a.glb && rm -r scenarios");
    loaded_scenario *scenario = load_scenario("{'objects': [{'model': 'a.glb'}]}");
    const scene_mesh *mesh = scenario->solids.items[0].mesh;
    const scene_submesh *outer = &mesh->submeshes[0], *inner = &mesh->submeshes[1];
    assert_int_equal(mesh->submesh_count, 2);
    assert_memory_equal(outer->image->pixels, texture.pixels, 4 * (size_t)(texture.width * texture.height));
    assert_near(outer->roughness, 0.5, 0);
    assert_true(inner->image && inner->color.x > 0.999F && inner->color.y == 0);
    int front_vertex_count = 0;
    for (int i = 0; i < 3 * outer->count; i++) {
        const scene_vertex *vertex = &mesh->vertices[mesh->indices[i]];
        if (vertex->normal.z < 0.99F) continue;
        assert_near(vertex->uv.x, vertex->position.x / 2 + 0.5, 1e-5);
        assert_near(vertex->uv.y, vertex->position.y, 1e-5);
        front_vertex_count++;
    }
    assert_true(front_vertex_count > 6);
    scenario_free(scenario);
    image_free(&texture);
}

TEST(invalid_arguments_are_reported_and_write_no_file) {
    const char *const cases[][2] = {{"--object pto --out a.glb", "did you mean \"pot\"?"},
                                    {"--object torch#3 --out a.glb", "the object is not breakable"},
                                    {"--object pot --out a.obj", "expected a .glb file"},
                                    {"--out a.glb", "needs --object and --out"},
                                    {"--object pot --out ./own.glb --set 'hero.model=../own.glb'",
                                     "--out ./own.glb: this command reads that file"}};
    run_checked("fogsim export scenarios/shatter.json --object crate --out own.glb && cp own.glb expected.glb");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const command_result result = run_shell_command("fogsim export scenarios/shatter.json %s", cases[i][0]);
        assert_command_error(result, 2, cases[i][1]);
    }
    run_checked("test ! -e a.glb && test ! -e a.obj && cmp own.glb expected.glb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(an_export_loads_back_as_the_pieces_of_the_run),
        sandboxed_test(export_uses_the_piece_count_at_the_first_hit),
        sandboxed_test(export_preserves_materials_texture_and_uvs),
        sandboxed_test(invalid_arguments_are_reported_and_write_no_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
