/* Tests of `fogsim inspect MODEL`. */
#include "core/json/accessors.h"
#include "tests/support/sandbox.h"

/* Asserts that `summary` has each member of `expected_json`. */
static void assert_members(const cJSON *summary, const char *expected_json) {
    char *text = requote_json(expected_json);
    cJSON *expected = cJSON_Parse(text);
    assert_non_null(expected);
    const cJSON *member;
    cJSON_ArrayForEach(member, expected) {
        if (!cJSON_Compare(member, json_get_member(summary, member->string), true))
            fail_msg("%s differs", member->string);
    }
    cJSON_Delete(expected);
    free(text);
}

TEST(an_obj_file_lists_its_size_volume_and_materials) {
    write_text_file("a.mtl", "newmtl glass\xff\nKd 0.1 0.2 0.3\nd 0.5\n");
    write_text_file("a.OBJ",
                    "mtllib a.mtl\nv 5 5 5\nv 7 5 5\nv 5 8 5\nv 5 5 9\nvt 0\nf 1 3 2\nusemtl glass\xff\nf 1 2 4\nf "
                    "1/1 4/1 3/1\nf 2 3 4\n");
    cJSON *summary = cJSON_Parse(run_checked("fogsim inspect a.OBJ"));
    assert_members(summary, "{'version': 1, 'size': [2, 3, 4], 'min': [5, 5, 5], 'max': [7, 8, 9], 'triangles': 4, "
                            "'closed': true, 'breakable': true, 'volume': 4, 'nodes': [], 'clips': []}");
    const cJSON *materials = json_get_member(summary, "materials");
    assert_int_equal(cJSON_GetArraySize(materials), 2);
    assert_members(materials->child, "{'name': null, 'triangles': 1, 'alpha_mode': 'opaque'}");
    assert_members(materials->child->next,
                   "{'name': 'glass?', 'triangles': 3, 'color': [0.1, 0.2, 0.3], 'alpha_mode': 'blend', 'alpha': 0.5}");
    cJSON_Delete(summary);
}

TEST(a_gltf_file_lists_its_nodes_and_clips) {
    const float buffer[11] = {[3] = 1, [7] = 1, [10] = 1.5F};
    write_file("a.bin", buffer, sizeof buffer);
    write_json(
        "a.gltf",
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'root', 'children': [1]}, "
        "{'name': 'flag', 'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}], "
        "'materials': [{'name': 'cloth'}], 'buffers': [{'uri': 'a.bin', 'byteLength': 44}], 'bufferViews': [{'buffer': "
        "0, 'byteLength': 44}], 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}, "
        "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'}, {'bufferView': 0, "
        "'componentType': 5126, 'count': 2, 'type': 'VEC3'}], 'animations': [{'name': 'wave', 'samplers': [{'input': "
        "1, 'output': 2}], 'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]}]}");
    cJSON *summary = cJSON_Parse(run_checked("fogsim inspect a.gltf"));
    assert_members(summary, "{'size': [1, 1, 0], 'closed': false, 'breakable': true, 'clips': [{'name': 'wave', "
                            "'duration': 1.5, 'tracks': 1}]}");
    const cJSON *nodes = json_get_member(summary, "nodes");
    assert_members(nodes->child, "{'name': 'root', 'parent': null, 'triangles': 0}");
    assert_members(nodes->child->next, "{'name': 'flag', 'parent': 0, 'triangles': 1, 'joint': false}");
    assert_members(json_get_member(summary, "materials")->child, "{'name': 'cloth', 'metalness': 1, 'maps': {}}");
    cJSON_Delete(summary);
}

TEST(a_model_without_area_cannot_break) {
    write_text_file("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    assert_contains(run_checked("fogsim inspect a.obj"), "\"breakable\":\tfalse");
}

TEST(a_missing_file_and_a_flag_for_scenarios_are_errors) {
    assert_output_contains("fogsim inspect lost.glb", 2, "lost.glb: cannot read it");
    assert_output_contains("fogsim inspect scenarios/assets/urn.obj --full", 2, "--full applies to a scenario");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(an_obj_file_lists_its_size_volume_and_materials),
        sandboxed_test(a_gltf_file_lists_its_nodes_and_clips),
        sandboxed_test(a_model_without_area_cannot_break),
        sandboxed_test(a_missing_file_and_a_flag_for_scenarios_are_errors),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
