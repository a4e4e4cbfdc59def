/* Tests the glTF reader's geometry, rig, errors and limits, against values from the specification. */
#include "cli/platform/path.h"
#include "core/base/string_buffer.h"
#include "core/import/model/model_import.h"
#include "tests/support/gltf_fixture.h"

#include <stdio.h>

#define TRIANGLE GLTF_FLOATS("VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0)
#define MESH(attributes, members) \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0" attributes "}" members "}]}]"
#define ONE_NODE "'nodes': [{'mesh': 0}], "
#define ZEROS(type, count) ((gltf_array){.layout = "'componentType': 5126, 'type': '" type "', 'count': " #count})
#define WRITE_MODEL(members, ...) \
    write_arrays_gltf("a.gltf", (gltf_array[]){__VA_ARGS__}, COUNT_OF(((gltf_array[]){__VA_ARGS__})), members)

static mem_arena arena;
static error_info last_error;
static string_buffer warnings;

static void record_warning(const char *message) {
    string_buffer_append(&warnings, "\n", "%s", message);
}

static int teardown(void **state) {
    arena_free(&arena);
    arena = (mem_arena){};
    return sandbox_teardown(state);
}

static const scene_mesh *try_load_mesh(const char *path) {
    asset_cache cache = {.arena = &arena, .report_warning = record_warning};
    last_error = (error_info){};
    warnings = (string_buffer){};
    const scene_mesh *mesh = model_load(&cache, path, &last_error);
    asset_cache_load_deferred_images(&cache);
    asset_cache_free(&cache);
    return mesh;
}

static const scene_mesh *load_mesh(void) {
    const scene_mesh *mesh = try_load_mesh("a.gltf");
    if (!mesh) fail_msg("%s", last_error.message);
    return mesh;
}

static void assert_rejected(const char *message) {
    assert_null(try_load_mesh("a.gltf"));
    assert_int_equal(last_error.kind, ERROR_INPUT);
    assert_contains(last_error.message, message);
}

/* Returns the position in the file's coordinates of the vertex at `offset` in the indices. */
static vec3s get_position(const scene_mesh *mesh, int offset) {
    return glms_vec3_sub(mesh->vertices[mesh->indices[offset]].position, mesh->origin);
}

#define assert_vector(actual, x, y, z) assert_near(glms_vec3_distance(actual, vec3_make(x, y, z)), 0, 1e-5)

TEST(every_component_type_is_decoded_with_and_without_normalization) {
    const struct {
        int type, bit_count;
        bool is_signed;
    } types[] = {{5120, 8, true}, {5121, 8, false}, {5122, 16, true}, {5123, 16, false}};
    rng_state rng = {.seed = 16};
    for (int i = 0; i < 10 * COUNT_OF(types); i++) {
        const typeof(*types) type = types[i / 10];
        const bool is_normalized = i % 2;
        const int range = 1 << type.bit_count, min = type.is_signed ? -range / 2 : 0, max = min + range - 1;
        int values[9] = {min, max};
        uint8_t bytes[2 * COUNT_OF(values)];
        for (int k = 2; k < COUNT_OF(values); k++) values[k] = min + rng_next_below(&rng, range);
        for (int k = 0; k < COUNT_OF(values); k++)
            memcpy(&bytes[k * type.bit_count / 8], &values[k], (size_t)type.bit_count / 8);
        const file_path layout = path_format("'componentType': %d, 'type': 'VEC3', 'count': 3, 'normalized': %s",
                                             type.type, is_normalized ? "true" : "false");
        WRITE_MODEL(ONE_NODE MESH("", ""), {layout.text, bytes, sizeof bytes});
        const scene_mesh *mesh = load_mesh();
        for (int k = 0; k < COUNT_OF(values); k++)
            assert_near(get_position(mesh, k / 3).raw[k % 3],
                        is_normalized ? fmax((double)values[k] / max, -1) : values[k], 1e-6);
    }
}

TEST(strips_and_fans_keep_their_winding_and_lines_are_omitted) {
    const gltf_array strip = GLTF_FLOATS("VEC3", 5, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0);
    for (int mode = 5; mode <= 6; mode++) {
        WRITE_MODEL(path_format(ONE_NODE "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 3}, "
                                         "{'attributes': {'POSITION': 0}, 'mode': %d%s}]}]",
                                mode, mode == 6 ? ", 'indices': 1" : "")
                        .text,
                    strip, GLTF_BYTES("SCALAR", 5, 1, 3, 4, 2, 0));
        const scene_mesh *mesh = load_mesh();
        assert_int_equal(mesh->triangle_count, 3);
        for (int i = 0; i < mesh->vertex_count; i++) assert_vector(mesh->vertices[i].normal, 0, 0, 1);
    }
    WRITE_MODEL(ONE_NODE MESH("", ", 'mode': 1"), strip);
    assert_rejected("points and lines are not supported");
}

TEST(a_sparse_accessor_without_a_view_starts_from_zeros) {
    WRITE_MODEL(ONE_NODE MESH("", ""),
                {.layout = "'componentType': 5126, 'type': 'VEC3', 'count': 3, 'sparse': {'count': 2, 'indices': "
                           "{'bufferView': 1, 'componentType': 5121}, 'values': {'bufferView': 2}}"},
                GLTF_BYTES("SCALAR", 2, 0, 2), GLTF_FLOATS("VEC3", 2, 4, 0, 0, 0, 5, 0));
    const scene_mesh *mesh = load_mesh();
    assert_vector(get_position(mesh, 0), 4, 0, 0);
    assert_vector(get_position(mesh, 1), 0, 0, 0);
    assert_vector(get_position(mesh, 2), 0, 5, 0);
}

TEST(only_the_visible_nodes_of_the_default_scene_are_drawn) {
    WRITE_MODEL("'scene': 1, 'scenes': [{'nodes': [0]}, {'nodes': [3, 1]}], 'nodes': [{'mesh': 0}, {'children': [2], "
                "'extensions': {'KHR_node_visibility': {'visible': false}}}, {'mesh': 0}, {'mesh': 0, 'name': 'x', "
                "'matrix': [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 7, 0, 0, 1]}], " MESH("", ""),
                TRIANGLE);
    const scene_mesh *mesh = load_mesh();
    assert_int_equal(mesh->triangle_count, 1);
    assert_vector(get_position(mesh, 1), 7, 2, 0);
    const rig_node *node = &mesh->rig->nodes[mesh->rig->primitives[0].node];
    assert_string_equal(node->name, "x");
    assert_vector(node->scale, 2, 2, 2);
    assert_near(node->rotation[2], M_SQRT1_2, 1e-6);
}

TEST(gpu_instances_are_transformed_before_their_node) {
    WRITE_MODEL("'nodes': [{'mesh': 0, 'scale': [2, 2, 2], 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': "
                "{'TRANSLATION': 1, 'ROTATION': 2}}}}], " MESH("", ""),
                TRIANGLE, GLTF_FLOATS("VEC3", 2, 0, 0, 1, 5, 0, 0), GLTF_FLOATS("VEC4", 2, 0, 0, 0, 1, 0, 0, 1, 0));
    const scene_mesh *mesh = load_mesh();
    assert_int_equal(mesh->triangle_count, 2);
    assert_vector(get_position(mesh, 1), 2, 0, 2);
    assert_vector(get_position(mesh, 4), 8, 0, 0);
}

TEST(the_rest_pose_morphs_and_then_blends_all_joints) {
    WRITE_MODEL("'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'skin': 0, 'weights': [0.5], 'scale': [9, 9, 9]}, "
                "{'translation': [0, 0, 4]}, {'scale': [3, 3, 3]}], 'skins': [{'joints': [1, 2]}], "
                "'meshes': [{'weights': [1], 'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': "
                "2, 'JOINTS_1': 3, 'WEIGHTS_1': 4}, 'targets': [{'POSITION': 0}]}]}]",
                TRIANGLE, GLTF_BYTES("VEC4", 3, 0, 9, 9, 9, 0, 9, 9, 9, 0, 9, 9, 9),
                GLTF_BYTES("VEC4", 3, 255, 0, 0, 0, 50, 0, 0, 0, 0, 0, 0, 0),
                GLTF_BYTES("VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
                GLTF_BYTES("VEC4", 3, 0, 0, 0, 0, 150, 0, 0, 0, 255, 0, 0, 0));
    const scene_mesh *mesh = load_mesh();
    assert_vector(get_position(mesh, 0), 0, 0, 4);
    assert_vector(get_position(mesh, 1), 0.25 * 1.5 + 0.75 * 4.5, 0, 0.25 * 4);
    assert_vector(get_position(mesh, 2), 0, 4.5, 0);
}

#define ANIMATION(path, sampler_members) \
    "'animations': [{'name': 'run', 'channels': [{'sampler': 0, 'target': {'path': 'pointer'}}, {'sampler': 0, " \
    "'target': {'node': 0, 'path': '" path "'}}], 'samplers': [{'input': 1, 'output': 2" sampler_members "}]}], "

TEST(a_clip_has_the_tracks_of_its_nodes) {
    WRITE_MODEL(
        ANIMATION("rotation", ", 'interpolation': 'STEP'") "'nodes': [{'mesh': 0}, {'children': [0]}], " MESH("", ""),
        TRIANGLE, GLTF_FLOATS("SCALAR", 2, 0.5F, 2),
        GLTF_ARRAY(int16_t, "'componentType': 5122, 'normalized': true, 'type': 'VEC4', 'count': 2", 0, 0, 0, 32767, 0,
                   -23170, 0, 23170));
    const scene_rig *rig = load_mesh()->rig;
    assert_int_equal(rig->clip_count, 1);
    assert_string_equal(rig->clips->name, "run");
    assert_near(rig->clips->duration, 2, 0);
    assert_int_equal(rig->clips->track_count, 1);
    const rig_track *track = rig->clips->tracks;
    assert_int_equal(rig->nodes[track->node].parent, 0);
    assert_int_equal(track->property, RIG_ROTATION);
    assert_int_equal(track->interpolation, RIG_STEP);
    assert_near(track->times[0], 0.5, 0);
    assert_near(track->values[5], -M_SQRT1_2, 1e-6);
}

TEST(vertices_that_a_morph_separates_are_neither_welded_nor_dropped) {
    WRITE_MODEL(ANIMATION("weights", "") ONE_NODE MESH(", 'NORMAL': 4", ", 'targets': [{'POSITION': 3}]"),
                ZEROS("VEC3", 3), GLTF_FLOATS("SCALAR", 2, 0, 1), GLTF_FLOATS("SCALAR", 2, 0, 1), TRIANGLE,
                GLTF_FLOATS("VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1));
    const scene_mesh *mesh = load_mesh();
    assert_int_equal(mesh->vertex_count, 3);
    assert_vector(mesh->rig->primitives->targets->positions[mesh->rig_vertices[mesh->indices[2]]], 0, 1, 0);
}

TEST(a_triangle_with_an_index_out_of_range_is_omitted_with_a_warning) {
    WRITE_MODEL(ONE_NODE MESH("", ", 'indices': 1"), TRIANGLE, GLTF_BYTES("SCALAR", 6, 0, 1, 3, 0, 1, 2));
    assert_int_equal(load_mesh()->triangle_count, 1);
    assert_contains(warnings.text, "a.gltf: the model is drawn without 1 triangle with a vertex index out of range");
}

TEST(a_map_that_cannot_be_loaded_is_reported_once_with_its_cause) {
    WRITE_MODEL("'images': [{'uri': 'lost.png'}], 'textures': [{'source': 0}, {}], 'materials': [{'normalTexture': "
                "{'index': 0}, 'occlusionTexture': {'index': 0}, 'pbrMetallicRoughness': {'baseColorTexture': "
                "{'index': 1}}}], " ONE_NODE MESH("", ", 'material': 0"),
                TRIANGLE);
    load_mesh();
    assert_string_equal(warnings.text, "a.gltf: texture 1 has no PNG or JPEG source; the model is drawn without it\n"
                                       "a.gltf: the model is drawn without texture lost.png: cannot read it: No such "
                                       "file or directory");
}

TEST(uris_and_json_are_read_as_exporters_write_them) {
    const char *const commands[] = {
        "mv a.gltf.bin 'a%20b.bin' && sed -i 's/a.gltf.bin/a%20b.bin/' a.gltf",
        "mv a.gltf.bin 'a+#b.bin' && sed -i 's/a.gltf.bin/a+%23b.bin/' a.gltf",
        "mkdir -p d && mv a.gltf.bin d/a && sed -i 's/a.gltf.bin/d\\\\\\\\a/' a.gltf",
        "sed -i \"s|a.gltf.bin|data:;base64,$( (cat a.gltf.bin; echo) | base64 -w0 | tr -d =)|\" a.gltf",
        "sed -i '1s/^{/\\xef\\xbb\\xbf{\"x\": 1, \"x\": \"\\xe9\", \"skins\": null,\\r\\n/' a.gltf"};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        WRITE_MODEL(ONE_NODE MESH("", ""), TRIANGLE);
        run_checked("%s", commands[i]);
        assert_vector(get_position(load_mesh(), 2), 0, 1, 0);
    }
}

TEST(an_invalid_file_is_rejected_with_the_path_of_its_error) {
    const char *const cases[][2] = {
        {"'extensionsRequired': ['KHR_materials_sheen']", "the required extension KHR_materials_sheen is not"},
        {"'nodes': [{'children': [1]}, {'children': [0]}]", "nodes.1.children.0: node 0 is its own ancestor"},
        {"'nodes': [{'children': [2]}, {'children': [2]}, {}]", "node 2 has two parents"},
        {"'nodes': [{'mesh': 1}], " MESH("", ""), "nodes.0.mesh: index 1 is out of range (\"meshes\" has 1)"},
        {"'nodes': [{'mesh': 0, 'scale': [1, 1]}], " MESH("", ""), "scale: expected a list of 3, found a list of 2"},
        {"'nodes': [{'mesh': 0.5}], " MESH("", ""), "expected an integer"},
        {ONE_NODE MESH(", 'NORMAL': 1", ""), "accessors.1: expected a type with 3 components, found one with 1"},
        {ONE_NODE MESH(", 'NORMAL': 2", ""), "accessors.2: expected a count of 3, found 2"},
        {ONE_NODE MESH(", 'NORMAL': 3", ""), "the elements end at byte 36, but the buffer view has 4 bytes"},
        {ONE_NODE MESH("", ", 'indices': 0"), "expected unsigned integers"},
        {ONE_NODE MESH(", 'JOINTS_0': 4", ""), "JOINTS_0 needs WEIGHTS_0"},
        {"'nodes': [{'mesh': 0, 'skin': 0}], 'skins': [{'joints': [0]}], " MESH(", 'JOINTS_0': 4, 'WEIGHTS_0': 4", ""),
         "joint 1 is out of range (the skin has 1)"},
        {"'materials': [{'alphaMode': 'ADD'}], " ONE_NODE MESH("", ", 'material': 0"),
         "expected OPAQUE, MASK or BLEND, found \"ADD\""},
        {ANIMATION("scale", "") ONE_NODE MESH("", ""), "the time of key 1 is less than that of key 0"},
        {ANIMATION("scale", ", 'interpolation': 'CUBICSPLINE'") ONE_NODE MESH("", ""), "expected a count of 6"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        WRITE_MODEL(cases[i][0], TRIANGLE, GLTF_FLOATS("SCALAR", 2, 1, 0), ZEROS("VEC3", 2), GLTF_FLOATS("VEC3", 3, 0),
                    GLTF_BYTES("VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
        assert_rejected(cases[i][1]);
    }
}

TEST(a_glb_file_that_is_cut_anywhere_is_rejected) {
    char json[] = "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": "
                  "[{\"attributes\": {\"POSITION\": 0}}]}], \"buffers\": [{\"byteLength\": 36}], \"bufferViews\": "
                  "[{\"buffer\": 0, \"byteLength\": 36}], \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, "
                  "\"type\": \"VEC3\", \"count\": 3}]}";
    constexpr uint32_t JSON_SIZE = 320;
    struct {
        uint32_t header[5];
        char json[JSON_SIZE];
        uint32_t binary_header[2];
        float positions[9];
    } glb = {{0x46546c67, 2, sizeof glb, JSON_SIZE, 0x4e4f534a}, "", {36, 0x004e4942}, {0, 0, 0, 1, 0, 0, 0, 1, 0}};
    memcpy(glb.json, json, sizeof json);
    for (size_t size = sizeof glb; size >= 4; size -= 4) {
        write_file("a.glb", &glb, size);
        assert_int_equal(try_load_mesh("a.glb") != nullptr, size == sizeof glb);
    }
}

/* Returns `count` copies of `item`, separated by commas. */
static const char *repeat_item(const char *item, int count) {
    char *text = ARENA_NEW(&arena, char, (strlen(item) + 1) * (size_t)count + 1), *cursor = text;
    for (int i = 0; i < count; i++) cursor = stpcpy(stpcpy(cursor, i ? "," : ""), item);
    return text;
}

static void write_repeated_items(const char *prefix, const char *item, int count, const char *suffix) {
    char *members;
    assert_true(asprintf(&members, "%s%s%s", prefix, repeat_item(item, count), suffix) > 0);
    WRITE_MODEL(members, TRIANGLE, ZEROS("SCALAR", 4000001), ZEROS("VEC3", 3000003), ZEROS("VEC3", 20000001));
    free(members);
}

TEST(counts_past_a_limit_are_rejected_before_they_are_decoded) {
    const char *const skin = "'nodes': [{'mesh': 0, 'skin': 0}], " MESH("", "") ", 'skins': [{'joints': [";
    write_repeated_items(skin, "0", RIG_MAX_JOINTS, "]}]");
    assert_int_equal(load_mesh()->rig->joint_count, RIG_MAX_JOINTS);
    write_repeated_items(skin, "0", RIG_MAX_JOINTS + 1, "]}]");
    assert_rejected("the total joint count of 4097 is over the limit of 4096");
    write_repeated_items(ONE_NODE "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'targets': [", "{}",
                         RIG_MAX_MORPH_WEIGHTS + 1, "]}]}]");
    assert_rejected("the total morph target count is over the limit of 4096");
    write_repeated_items(ANIMATION("scale", "") MESH("", "") ", 'nodes': [", "{'mesh': 0}", 1, "]");
    assert_rejected("the total keyframe count of at least 4000001 is over the limit of 4000000");
    write_repeated_items("'meshes': [{'primitives': [{'attributes': {'POSITION': 2}}]}], 'nodes': [", "{'mesh': 0}", 2,
                         "]");
    assert_rejected("the total triangle count of at least 2000002 is over the limit of 2,000,000");
    write_repeated_items("'meshes': [{'primitives': [{'attributes': {'POSITION': 3}}]}], 'nodes': [", "{'mesh': 0}", 1,
                         "]");
    assert_rejected("the count 20000001 is over the limit of 20 million");
}

#define reader_test(test) cmocka_unit_test_setup_teardown(test, sandbox_setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        reader_test(every_component_type_is_decoded_with_and_without_normalization),
        reader_test(strips_and_fans_keep_their_winding_and_lines_are_omitted),
        reader_test(a_sparse_accessor_without_a_view_starts_from_zeros),
        reader_test(only_the_visible_nodes_of_the_default_scene_are_drawn),
        reader_test(gpu_instances_are_transformed_before_their_node),
        reader_test(the_rest_pose_morphs_and_then_blends_all_joints),
        reader_test(a_clip_has_the_tracks_of_its_nodes),
        reader_test(vertices_that_a_morph_separates_are_neither_welded_nor_dropped),
        reader_test(a_triangle_with_an_index_out_of_range_is_omitted_with_a_warning),
        reader_test(a_map_that_cannot_be_loaded_is_reported_once_with_its_cause),
        reader_test(uris_and_json_are_read_as_exporters_write_them),
        reader_test(an_invalid_file_is_rejected_with_the_path_of_its_error),
        reader_test(a_glb_file_that_is_cut_anywhere_is_rejected),
        reader_test(counts_past_a_limit_are_rejected_before_they_are_decoded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
