/* Tests of the materials in exported files: their JSON, and their images after an import. */
#include "cli/platform/path.h"
#include "tests/support/glb_reader.h"
#include "tests/support/gltf_fixture.h"
#include "tests/support/render_fixture.h"

static constexpr int IMAGE_SIZE = 320;

#define SCENE_FORMAT \
    "{'hud': false, 'ground': false, 'camera': {'position': [1.1, 1.7, 1.9], 'target': [0, 0.5, 0], 'fov': 35}, " \
    "'objects': [{%s}]}"

static image_buffer draw_object(const char *members) {
    render_fixture_load_scenario(SCENE_FORMAT, members);
    render_fixture_seek_frame(1);
    return render_fixture_draw_layer(LAYER_COLOR, IMAGE_SIZE, IMAGE_SIZE);
}

TEST(an_imported_export_looks_like_the_procedural_pattern) {
    const char *const objects[][2] = {
        {"crate", "'shape': 'box', 'color': '#b07838'"},
        {"pottery", "'shape': 'cylinder', 'sides': 12, 'color': '#c06030'"},
        {"cobble", "'shape': 'box', 'color': '#b0a090', 'roughness': 0.6"},
        {"brick", "'shape': 'cylinder', 'sides': 8, 'size': [0.8, 1, 0.8], 'color': '#a06040'"},
        {"ashlar", "'model': 'scenarios/assets/arch.obj', 'size': [1, 1, 1]"}};
    const char *const modes[] = {"--object a", "--animation --frames 1"};
    for (int i = 0; i < COUNT_OF(objects); i++) {
        const file_path members =
            path_format("'id': 'a', 'breakable': true, 'texture': '%s', %s", objects[i][0], objects[i][1]);
        write_json("a.json", path_format(SCENE_FORMAT, members.text).text);
        image_buffer expected = draw_object(members.text);
        image_buffer plain = draw_object(path_format("'texture': 'none', %s", objects[i][1]).text);
        const int pattern_pixel_count = image_count_differences(&expected, &plain, 16);
        assert_true(pattern_pixel_count > 4000);
        for (int mode = 0; mode < COUNT_OF(modes); mode++) {
            run_checked("fogsim export a.json %s --out a.glb", modes[mode]);
            image_buffer imported = draw_object("'model': 'a.glb'");
            /* Mipmaps blur the joints. An inverted normal map would change over 3/4 of the masonry's count. */
            assert_in_range(image_count_differences(&expected, &imported, 16), 0, pattern_pixel_count / 4);
            image_free(&imported);
        }
        image_free(&expected);
        image_free(&plain);
    }
}

/* Asserts that the member `key` of `owner` is a texture of one texel, `rgba`. Returns its sampler. */
static const cJSON *assert_texture(const glb_file *file, const cJSON *owner, const char *key, uint32_t rgba) {
    const cJSON *texture = glb_get_reference(file, json_get_member(owner, key), "index", "textures");
    const cJSON *view =
        glb_get_reference(file, glb_get_reference(file, texture, "source", "images"), "bufferView", "bufferViews");
    write_file("embedded.png", file->binary + (size_t)json_get_number(view, "byteOffset"),
               (size_t)json_get_number(view, "byteLength"));
    image_buffer image = read_png("embedded.png");
    assert_int_equal(image_get_color(&image, 0, 0) << 8 | image.pixels[3], rgba);
    image_free(&image);
    return glb_get_reference(file, texture, "sampler", "samplers");
}

TEST(a_model_keeps_its_maps_samplers_and_alpha_modes) {
    const uint32_t texels[] = {0x10203040, 0x8090f0ff, 0x00c040ff, 0x700000ff, 0xff8000ff};
    for (int i = 0; i < COUNT_OF(texels); i++) write_rgba_png(path_format("%d.png", i).text, 1, 1, &texels[i]);
    write_quads_gltf(
        "m.gltf", (gltf_quad[]){GLTF_UNIT_QUAD, {.z = 1, .right = 1, .bottom = 1}}, 2,
        "'images': [{'uri': '0.png'}, {'uri': '1.png'}, {'uri': '2.png'}, {'uri': '3.png'}, {'uri': '4.png'}], "
        "'samplers': [{'magFilter': 9728, 'wrapS': 33071, 'wrapT': 33648}, {'wrapS': 33648}], 'textures': [{'source': "
        "0, 'sampler': 0}, {'source': 1, 'sampler': 1}, {'source': 2}, {'source': 3}, {'source': 4}], 'materials': "
        "[{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}, 'metallicRoughnessTexture': {'index': 2}, "
        "'metallicFactor': 0.25}, 'normalTexture': {'index': 1, 'scale': 0.5}, 'occlusionTexture': {'index': 3, "
        "'strength': 0.75}, 'emissiveTexture': {'index': 4}, 'emissiveFactor': [1, 0.5, 0], 'alphaMode': 'MASK', "
        "'alphaCutoff': 0.125, 'doubleSided': true}, {'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 0.375]}, "
        "'alphaMode': 'BLEND'}]");
    write_json("a.json", "{'ground': false, 'objects': [{'model': 'm.gltf'}, {'shape': 'box', 'glow': 3}]}");
    run_checked("fogsim export a.json --animation --frames 1 --out a.glb");
    glb_file file = glb_read_file("a.glb");
    assert_int_equal(glb_count_entries(&file, "materials"), 3);
    const cJSON *masked = json_get_member(file.json, "materials")->child, *blended = masked->next;
    const cJSON *pbr = json_get_member(masked, "pbrMetallicRoughness");
    const cJSON *sampler = assert_texture(&file, pbr, "baseColorTexture", texels[0]);
    assert_near(json_get_number(sampler, "magFilter"), 9728, 0);
    assert_near(json_get_number(sampler, "wrapS"), 33071, 0);
    assert_near(json_get_number(sampler, "wrapT"), 33648, 0);
    assert_near(json_get_number(assert_texture(&file, masked, "normalTexture", texels[1]), "wrapS"), 33648, 0);
    assert_texture(&file, pbr, "metallicRoughnessTexture", texels[2]);
    assert_texture(&file, masked, "occlusionTexture", texels[3]);
    assert_texture(&file, masked, "emissiveTexture", texels[4]);
    assert_near(json_get_number(pbr, "metallicFactor"), 0.25, 0);
    assert_near(json_get_number(json_get_member(masked, "normalTexture"), "scale"), 0.5, 0);
    assert_near(json_get_number(json_get_member(masked, "occlusionTexture"), "strength"), 0.75, 0);
    assert_near(glb_get_array_number(masked, "emissiveFactor", 1), 0.5, 0);
    assert_string_equal(json_get_string(masked, "alphaMode"), "MASK");
    assert_near(json_get_number(masked, "alphaCutoff"), 0.125, 0);
    assert_true(cJSON_IsTrue(json_get_member(masked, "doubleSided")));
    assert_string_equal(json_get_string(blended, "alphaMode"), "BLEND");
    assert_near(glb_get_array_number(json_get_member(blended, "pbrMetallicRoughness"), "baseColorFactor", 3), 0.375, 0);
    assert_null(json_get_member(blended, "doubleSided"));
    const cJSON *glow =
        json_get_member(json_get_member(blended->next, "extensions"), "KHR_materials_emissive_strength");
    assert_near(json_get_number(glow, "emissiveStrength"), 3, 0);
    glb_free_file(&file);
}

/* On the front of a box, u grows along +x and the image's top is along +y. */
TEST(tangents_follow_the_texture_coordinates) {
    write_json("a.json", "{'ground': false, 'objects': [{'id': 'a', 'shape': 'box', 'texture': 'tiles'}]}");
    run_checked("fogsim export a.json --animation --frames 1 --out a.glb");
    glb_file file = glb_read_file("a.glb");
    const cJSON *mesh = glb_get_reference(&file, glb_get_node(&file, "a")->json, "mesh", "meshes");
    const cJSON *attributes = json_get_member(json_get_member(mesh, "primitives")->child, "attributes");
    const glb_elements normals = glb_get_elements(&file, attributes, "NORMAL"),
                       tangents = glb_get_elements(&file, attributes, "TANGENT");
    assert_int_equal(normals.count, 24);
    int front_vertex_count = 0;
    for (int i = 0; i < normals.count; i++) {
        if (glb_get_component(&normals, i, 2) < 1) continue;
        assert_near(glb_get_component(&tangents, i, 0), 1, 1e-6);
        assert_near(glb_get_component(&tangents, i, 3), 1, 0);
        front_vertex_count++;
    }
    assert_int_equal(front_vertex_count, 4);
    glb_free_file(&file);
}

/* Writes a tetrahedron whose COLOR_0 has an alpha, and whose two UV sets differ. */
static void write_tetrahedron(const char *material) {
    const gltf_array arrays[] = {GLTF_FLOATS("VEC3", 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1),
                                 GLTF_BYTES("SCALAR", 12, 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3),
                                 GLTF_FLOATS("VEC2", 4, 0, 0, 1, 0, 0, 1, 1, 1),
                                 GLTF_FLOATS("VEC2", 4, 0, 0, 0, 2, 2, 0, 1, 1),
                                 GLTF_FLOATS("VEC4", 4, 1, 1, 1, 1, 1, 1, 1, 0.1F, 1, 1, 1, 1, 1, 1, 1, 0.6F)};
    write_arrays_gltf("m.gltf", arrays, COUNT_OF(arrays),
                      path_format("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, "
                                  "'TEXCOORD_0': 2, 'TEXCOORD_1': 3, 'COLOR_0': 4}, 'indices': 1, 'material': 0}]}], "
                                  "'images': [{'uri': 'map.png'}], 'textures': [{'source': 0}], 'materials': [{%s}]",
                                  material)
                          .text);
}

#define MATTE_PBR "'pbrMetallicRoughness': {'metallicFactor': 0, 'baseColorTexture': {'index': 0}}"

static const char *const EXTENDED_MATERIALS[] = {
    MATTE_PBR ", 'alphaMode': 'BLEND'",
    MATTE_PBR ", 'emissiveFactor': [0.5, 0, 0.1], 'emissiveTexture': {'index': 0, 'texCoord': 1}, 'normalTexture': "
              "{'index': 0, 'extensions': {'KHR_texture_transform': {'rotation': 1, 'scale': [2, 3]}}}, 'extensions': "
              "{'KHR_materials_emissive_strength': {'emissiveStrength': 3}}",
    MATTE_PBR ", 'extensions': {'KHR_materials_unlit': {}}",
    MATTE_PBR ", 'extensions': {'KHR_materials_transmission': {'transmissionFactor': 0.9, 'transmissionTexture': "
              "{'index': 0, 'texCoord': 1}}}",
    "'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseTexture': {'index': 0}, 'specularFactor': [1, 0.5, "
    "0], 'glossinessFactor': 0.7, 'specularGlossinessTexture': {'index': 0, 'texCoord': 1}}}",
    MATTE_PBR ", 'alphaMode': 'MASK', 'alphaCutoff': 0.7"};

TEST(an_imported_export_has_the_complete_material_model) {
    write_rgba_png("map.png", 2, 2, (uint32_t[]){0xff8040ff, 0x2040e0ff, 0x40e0c0ff, 0xe0e0e0c0});
    write_json("a.json", path_format(SCENE_FORMAT, "'model': 'm.gltf'").text);
    for (int i = 0; i < COUNT_OF(EXTENDED_MATERIALS); i++) {
        write_tetrahedron(MATTE_PBR);
        image_buffer plain = draw_object("'model': 'm.gltf'");
        write_tetrahedron(EXTENDED_MATERIALS[i]);
        image_buffer expected = draw_object("'model': 'm.gltf'");
        run_checked("fogsim export a.json --animation --frames 1 --out a.glb");
        image_buffer imported = draw_object("'model': 'a.glb'");
        assert_true(image_count_differences(&expected, &plain, 8) > 2000);
        assert_in_range(image_count_differences(&expected, &imported, 3), 0, 100);
        image_free(&imported);
        image_free(&expected);
        image_free(&plain);
    }
}

/* At the moment of the hit the pieces are still in place. Cut faces show through a material with alpha. */
TEST(pieces_keep_the_complete_material_model) {
    write_rgba_png("map.png", 2, 2, (uint32_t[]){0xff8040ff, 0x2040e0ff, 0x40e0c0ff, 0xe0e0e0c0});
    for (int i = 0; i < COUNT_OF(EXTENDED_MATERIALS); i++) {
        write_tetrahedron(EXTENDED_MATERIALS[i]);
        image_buffer intact = draw_object("'model': 'm.gltf'");
        /* The cut is parallel to the view, so that it covers few pixels. */
        render_fixture_load_scenario(
            SCENE_FORMAT,
            "'model': 'm.gltf', 'id': 'a', 'breakable': true, 'sites': [[-0.2715, 0.25, -0.2365], [-0.2285, 0.25, "
            "-0.2635]], "
            "'fracture': 'chunks'}], "
            "'shatter': {'piece_scale': 1, 'sparks': 0, 'dust': 0, 'power': 0, 'burst_up': 0, 'gravity': 0.1, "
            "'topple_rate': 0.1, 'physics': 'simple'}, 'hits': [{'at': 0.05, 'target': 'a', 'from': [0, 3]");
        assert_true(render_fixture_seek_frame(3)->shatter.debris_count > 0);
        image_buffer broken = render_fixture_draw_layer(LAYER_COLOR, IMAGE_SIZE, IMAGE_SIZE);
        assert_in_range(image_count_differences(&intact, &broken, 12), 0, 1000);
        image_free(&broken);
        image_free(&intact);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(an_imported_export_looks_like_the_procedural_pattern),
        sandboxed_test(a_model_keeps_its_maps_samplers_and_alpha_modes),
        sandboxed_test(tangents_follow_the_texture_coordinates),
        sandboxed_test(an_imported_export_has_the_complete_material_model),
        sandboxed_test(pieces_keep_the_complete_material_model),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
