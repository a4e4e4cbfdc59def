/* Tests the import of generated model and texture files into a scenario's meshes and materials. */
#include "core/import/model/model_import.h"
#include "core/scene/part_material.h"
#include "core/sim/hero_rig.h"
#include "tests/core/import/model/model_fixture.h"

/* The tetrahedron at one corner of the unit cube. */
#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
#define FACES "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

/* The same tetrahedron as glTF, in which a vertex's UV is its x and y. */
#define GLTF(nodes, primitive, more) \
    "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': " nodes ", 'meshes': " \
    "[{'primitives': [{'indices': 1, 'attributes': {'POSITION': 0" primitive "}]}], 'buffers': [{'uri': 'a.bin', " \
    "'byteLength': 160}], 'bufferViews': [{'buffer': 0, 'byteLength': 48, 'byteStride': 12}, {'buffer': 0, " \
    "'byteOffset': 48, 'byteLength': 112}], 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, " \
    "'type': 'VEC3'}, {'bufferView': 1, 'componentType': 5121, 'count': 12, 'type': 'SCALAR'}, {'bufferView': 0, " \
    "'componentType': 5126, 'count': 4, 'type': 'VEC2'}, {'bufferView': 1, 'byteOffset': 16, 'componentType': 5121, " \
    "'count': 4, 'type': 'VEC4'}, {'bufferView': 1, 'byteOffset': 32, 'componentType': 5126, 'count': 4, 'type': " \
    "'VEC4'}, {'bufferView': 1, 'byteOffset': 32, 'componentType': 5126, 'count': 1, 'type': 'MAT4'}]" more "}"
#define ONE_NODE "[{'mesh': 0}]"

static void write_gltf(const char *json) {
    const struct {
        float positions[12];
        uint8_t indices[16], joints[16];
        float identity[16], spare[4];
    } buffer = {{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1},
                {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                .identity = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    write_file("art/a.bin", &buffer, sizeof buffer);
    write_json("art/a.gltf", json);
}

static loaded_scenario *load_model(const char *path) {
    return load_scenario(path_format("{'objects': [{'model': '%s'}]}", path).text);
}

static const scene_part *get_first_part(const loaded_scenario *scenario, int object) {
    return scenario->objects.items[object].model.parts;
}

static const scene_mesh *get_mesh(const loaded_scenario *scenario, int object) {
    return scenario->solids.items[get_first_part(scenario, object)->solid].mesh;
}

static double compute_volume(const scene_mesh *mesh) {
    double volume = 0;
    for (const int *i = mesh->indices; i < mesh->indices + 3 * mesh->triangle_count; i += 3)
        volume += glms_vec3_dot(mesh->vertices[i[0]].position,
                                glms_vec3_cross(mesh->vertices[i[1]].position, mesh->vertices[i[2]].position));
    return volume / 6;
}

static void assert_rejected(const char *json, const char *message) {
    error_info error = {};
    assert_null(try_load_scenario(json, nullptr, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, "test.json:1:");
    assert_contains(error.message, message);
}

TEST(obj_formatting_variants_give_the_same_mesh) {
    const char *const texts[] = {
        VERTICES FACES,
        "\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nv 0 0 1\r\n" FACES,
        "  v .0 0 0 # first\n\tv 1 0 0\rv 0 1,0 0\nv 0 0 1e0\n f 1 3 2 # base\nf 1 2 \\\r\n4\nf 1 4 3\nf -3 -2 -1",
        VERTICES "# From C:\\art\\\n" FACES,
        "mtllib lost.mtl\nusemtl lost\n" VERTICES FACES "l 1 2\np 3\nf 1 1 2\n",
        "v 0 0 0 1 1 1 1\nv 1 0 0 1 1 1 1\nv 0 1 0 1 1 1 1\nv 0 0 1 1 1 1 1\n" FACES};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        write_text("a.OBJ", texts[i]);
        loaded_scenario *scenario = load_model("a.OBJ");
        assert_int_equal(get_mesh(scenario, 0)->triangle_count, 4);
        assert_true(get_mesh(scenario, 0)->is_closed);
        assert_near(compute_volume(get_mesh(scenario, 0)), 1.0 / 6, 1e-7);
        scenario_free(scenario);
    }
}

TEST(every_use_of_a_model_shares_the_mesh_and_applies_its_transform) {
    write_text("a.obj", "v 5 5 5\nv 7 5 5\nv 5 8 5\nv 5 5 9\n" FACES);
    loaded_scenario *scenario = load_scenario(
        "{'objects': [{'model': 'a.obj', 'position': [10, 1, 20]}, {'model': './a.obj', 'size': [1, 1, 2], "
        "'scale': 2, 'yaw': 90}, {'shape': 'two'}], 'prefabs': {'two': {'parts': [{'model': 'a.obj'}, {'model': "
        "'a.obj', 'position': [0, 3, 0]}]}}, 'map': {'rows': ['.m'], 'legend': {'m': {'model': 'a.obj'}}}}");
    const scenario_object *objects = scenario->objects.items;
    assert_int_equal(scenario->objects.count, 4);
    assert_vector(objects[0].model.bounds.min, 9, 1, 18);
    assert_vector(objects[0].model.bounds.max, 11, 4, 22);
    assert_vector(objects[1].model.bounds.max, 2, 2, 1);
    assert_vector(objects[2].model.bounds.max, 1, 6, 2);
    assert_vector(objects[3].model.bounds.max, 2, 3, 2);
    assert_string_equal(objects[3].id, "model#3");
    for (int i = 1; i < 4; i++) assert_ptr_equal(get_mesh(scenario, i), get_mesh(scenario, 0));
    scenario_free(scenario);
}

TEST(nodes_transform_their_meshes_and_joints_transform_skinned_ones) {
    write_gltf(GLTF("[{'children': [1, 2], 'scale': [2, 2, 2]}, {'mesh': 0, 'translation': [3, 0, 0]}, {'mesh': 0, "
                    "'scale': [-1, 3, 1]}]",
                    "}", ""));
    loaded_scenario *scenario = load_model("art/a.gltf");
    const scene_mesh *mesh = get_mesh(scenario, 0);
    assert_vector(mesh->bounds.max, 5, 6, 1);
    assert_near(compute_volume(mesh), 8 * (1 + 3) / 6.0, 1e-5);
    for (const int *i = mesh->indices; i < mesh->indices + 3 * mesh->triangle_count; i += 3) {
        const vec3s edge = glms_vec3_sub(mesh->vertices[i[1]].position, mesh->vertices[i[0]].position);
        assert_near(glms_vec3_dot(edge, mesh->vertices[i[0]].normal), 0, 1e-5);
    }
    scenario_free(scenario);
    write_gltf(GLTF("[{'children': [1, 2]}, {'mesh': 0, 'skin': 0, 'scale': [9, 9, 9]}, {'scale': [1, 2, 1]}]",
                    ", 'JOINTS_0': 3, 'WEIGHTS_0': 4}", ", 'skins': [{'joints': [2], 'inverseBindMatrices': 5}]"));
    scenario = load_model("art/a.gltf");
    assert_vector(get_mesh(scenario, 0)->bounds.max, 0.5, 2, 0.5);
    scenario_free(scenario);
}

TEST(a_texture_transform_is_as_its_extension_defines_it) {
    write_solid_png("art/my wood.png", 0x804020);
    write_gltf(GLTF(ONE_NODE, ", 'TEXCOORD_0': 2}, 'material': 0",
                    ", 'extensionsUsed': ['KHR_texture_transform'], 'images': [{'uri': 'my%20wood.png'}], 'textures': "
                    "[{'source': 0}], 'materials': [{'pbrMetallicRoughness': {'roughnessFactor': 0.25, "
                    "'baseColorFactor': [1, 0.5, 0.25, 1], 'baseColorTexture': {'index': 0, 'extensions': "
                    "{'KHR_texture_transform': {'offset': [0.1, 0.2], 'rotation': 0.5, 'scale': [2, 3]}}}}}]"));
    loaded_scenario *scenario = load_model("art/a.gltf");
    const scene_mesh *mesh = get_mesh(scenario, 0);
    for (const scene_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        const double across = 2 * (vertex->position.x + 0.5), down = 3 * vertex->position.y;
        assert_near(vertex->uv.x, 0.1 + cos(0.5) * across + sin(0.5) * down, 1e-5);
        assert_near(1 - vertex->uv.y, 0.2 - sin(0.5) * across + cos(0.5) * down, 1e-5);
    }
    assert_vector(mesh->submeshes[0].color, 1, 0.5, 0.25);
    assert_near(mesh->submeshes[0].roughness, 0.25, 0);
    assert_int_equal(mesh->submeshes[0].image->pixels[0], 0x80);
    scenario_free(scenario);
}

TEST(missing_normals_are_smooth_on_a_curve_and_sharp_at_a_crease) {
    loaded_scenario *scenario = load_model("scenarios/assets/arch.obj");
    const scene_mesh *mesh = get_mesh(scenario, 0);
    int on_curve = 0;
    for (const scene_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        if (fabsf(vertex->normal.z) > 0.99999F || vertex->position.y < 1.2) continue;
        const vec3s outward = glms_vec3_normalize(vec3_make(vertex->position.x, vertex->position.y - 1.15, 0));
        assert_near(fabsf(glms_vec3_dot(vertex->normal, outward)), 1, 1e-5);
        on_curve++;
    }
    assert_int_equal(on_curve, 4 * 9);
    scenario_free(scenario);
}

TEST(scenario_material_keys_override_the_model) {
    write_solid_png("art/maps/own.png", 0xff0000);
    write_solid_png("other.png", 0x00ff00);
    write_text("art/a.mtl", "newmtl Material #1\nKd 0.5 0.25 0\nnewmtl Material #2\nmap_Kd maps\\own.png \n");
    write_text("art/a.obj", "mtllib a.mtl\n" VERTICES "usemtl Material #1\nf 1 3 2\nusemtl Material #2\nf 1 2 4\n");
    loaded_scenario *scenario = load_scenario(
        "{'objects': [{'model': 'art/a.obj'}, {'model': 'art/a.obj', 'color': '#0000ff', 'roughness': "
        "0}, {'model': 'art/a.obj', 'texture': 'other.png'}, {'model': 'art/a.obj', 'texture': 'brick'}]}");
    const scene_submesh *plain = &get_mesh(scenario, 0)->submeshes[0], *mapped = plain + 1;
    assert_int_equal(get_mesh(scenario, 0)->submesh_count, 2);
    assert_false(get_mesh(scenario, 0)->is_closed);
    assert_vector(part_material_resolve_submesh(get_first_part(scenario, 0), plain).color, 0.5, 0.25, 0);
    assert_vector(part_material_compute_mean_color(get_first_part(scenario, 0), scenario->solids.items), 0.75, 0.125,
                  0);
    assert_vector(part_material_resolve_submesh(get_first_part(scenario, 1), plain).color, 0, 0, 1);
    assert_near(part_material_resolve_submesh(get_first_part(scenario, 1), plain).roughness, 0, 0);
    assert_int_equal(part_material_resolve_submesh(get_first_part(scenario, 1), mapped).image->pixels[0], 0xff);
    assert_vector(part_material_resolve_submesh(get_first_part(scenario, 2), plain).color, 1, 1, 1);
    assert_int_equal(part_material_resolve_submesh(get_first_part(scenario, 2), mapped).image->pixels[1], 0xff);
    assert_vector(part_material_resolve_submesh(get_first_part(scenario, 3), plain).color, 0.5, 0.25, 0);
    assert_null(part_material_resolve_submesh(get_first_part(scenario, 3), mapped).image);
    scenario_free(scenario);
}

TEST(a_texture_is_tinted_only_by_an_explicit_color) {
    write_solid_png("a.png", 0xff0000);
    loaded_scenario *scenario =
        load_scenario("{'textures': {'Crate': 'a.png'}, 'objects': [{'shape': 'crate'}, {'shape': 'crate', 'color': "
                      "'#00ff00'}, {'shape': 'pot', 'texture': 'a.png'}, {'shape': 'own'}, {'shape': 'box', 'texture': "
                      "'a.png', 'breakable': true}], 'prefabs': {'own': {'color': '#0000ff', 'texture': 'a.png', "
                      "'parts': [{'shape': 'box'}]}}}");
    for (int i = 0; i < 5; i++) {
        assert_ptr_equal(get_first_part(scenario, i)->material.image, scenario->terrain.texture_images[TEXTURE_CRATE]);
        assert_vector(get_first_part(scenario, i)->material.color, i % 2 == 0, i != 3, i != 1);
    }
    assert_vector(scenario->breakables.items[3].inner_material.color, 1, 0.3, 0.3);
    scenario_free(scenario);
}

TEST(the_heros_model_has_its_front_toward_the_facing_and_the_torch_on_its_left) {
    write_text("a.obj", "v -0.2 0 0\nv 0.2 0 0\nv 0 1 0\nv 0 0 2\n" FACES);
    sim_state *sim = run_simulation("{'hero': {'model': 'a.obj', 'path': [[4, 4]], 'facing': 90, 'scale': 0.5}}", 1);
    const hero_rig_pose hero = hero_rig_compute_pose(sim, &(frame_builder){});
    const model_instance *body = &hero.instances[0];
    assert_int_equal(hero.count, 2);
    assert_vector(transform_apply_to_point(
                      &body->transform, transform_apply_to_point(&body->model->parts->transform, vec3_make(0, 0, 1))),
                  4, 0, 3.5);
    assert_near(hero.torch_position.x, 3.9, 1e-5);
    assert_near(hero.torch_position.y, 1.1, 1e-5);
    free_simulation(sim);
}

TEST(every_file_that_a_model_reads_is_in_the_fingerprint) {
    const char *const changes[] = {"true", "echo 'Kd 1 1 1' >>props.mtl", "cp mosaic.png glaze.png",
                                   "echo '#' >>urn.obj"};
    uint64_t previous = 0;
    for (int i = 0; i < COUNT_OF(changes); i++) {
        run_checked("cd scenarios/assets && %s", changes[i]);
        loaded_scenario *scenario = load_model("scenarios/assets/urn.obj");
        assert_true(scenario->fingerprint != previous);
        previous = scenario->fingerprint;
        scenario_free(scenario);
    }
}

TEST(a_jpeg_is_decoded_and_a_corrupt_or_oversized_image_is_rejected) {
    image_buffer wide = image_create(8193, 1, 3);
    write_png("wide.png", &wide);
    image_free(&wide);
    write_solid_png("a.png", 0x2878c8);
    run_checked("ffmpeg -v error -i a.png -i wide.png -map 0 -s 16x16 -q:v 1 a.jpg -map 1 wide.jpg");
    loaded_scenario *scenario = load_scenario("{'objects': [{'shape': 'box', 'texture': 'a.jpg'}]}");
    for (int i = 0; i < 3; i++)
        assert_near(image_get_pixel(get_first_part(scenario, 0)->material.image, 15, 15)[i], 0x28 + 0x50 * i, 2);
    scenario_free(scenario);
    run_checked("head -c -4 a.jpg >cut.jpg; head -c 200 scenarios/assets/glaze.png >cut.png; echo GIF89a >a.gif");
    const char *const cases[][2] = {
        {"wide.jpg", "8193 x 1 is over the limit"}, {"wide.png", "8193 x 1 is over the limit"},
        {"cut.jpg", "cannot decode this JPEG"},     {"cut.png", "cannot decode this PNG"},
        {"a.gif", "neither a PNG nor a JPEG"},      {"lost.png", "lost.png: cannot read it"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_rejected(path_format("{'textures': {'brick': '%s'}}", cases[i][0]).text, cases[i][1]);
    assert_rejected("{'textures': {'bricks': 'a.jpg'}}", "textures.bricks: unknown pattern; did you mean \"brick\"?");
}

TEST(an_invalid_model_is_rejected_with_its_cause) {
    const char *const texts[][2] = {{VERTICES, "a.obj: this model has no triangles"},
                                    {"", "a.obj: this model has no triangles"},
                                    {"v 0 0 0\r\nv 1 0\r\n" VERTICES FACES, "a.obj:2: expected a vertex"},
                                    {"v 0 0 1e30\n" VERTICES FACES, "is not in the range -1e6 to 1e6"},
                                    {VERTICES "f 1 2 9\n", "a.obj:5: vertex index 9 is out of range (vertex count 4)"},
                                    {"mtllib a.mtl\nusemtl a\n" VERTICES FACES, "texture lost.png: cannot read it"}};
    write_text("a.mtl", "newmtl a\nmap_Kd lost.png\n");
    for (int i = 0; i < COUNT_OF(texts); i++) {
        write_text("a.obj", texts[i][0]);
        assert_rejected("{'objects': [{'model': 'a.obj'}]}", texts[i][1]);
    }
    const char *const gltfs[][2] = {
        {"{'asset': {'version': '1.0'}}", "not a glTF 2 file"},
        {GLTF(ONE_NODE, "}", ", 'extensionsRequired': ['KHR_texture_basisu']"),
         "required extension KHR_texture_basisu"},
        {GLTF(ONE_NODE, ", 'TEXCOORD_0': 3}", ""), "accessors.3: expected a type with 2 components, found one with 4"}};
    for (int i = 0; i < COUNT_OF(gltfs); i++) {
        write_gltf(gltfs[i][0]);
        assert_rejected("{'hero': {'model': 'art/a.gltf'}}", gltfs[i][1]);
    }
    write_gltf(GLTF(ONE_NODE, "}", ""));
    run_checked("rm art/a.bin");
    assert_rejected("{'objects': [{'model': 'art/a.gltf'}]}", "a.bin");
    assert_rejected("{'objects': [{'model': 'lost.glb'}]}", "objects.0.model: lost.glb: cannot read it");
    assert_rejected("{'objects': [{'model': 'a.fbx'}]}", "expected a .glb, .gltf or .obj file");
    assert_rejected("{'objects': [{'model': 'a.obj', 'shape': 'box'}]}", "give either");
    assert_rejected("{'objects': [{'shape': 'a.obj'}]}", "use \"model\" for a file");
}

TEST(the_triangles_of_all_models_together_have_a_limit) {
    write_text("a.obj", VERTICES FACES);
    write_text("b.obj", VERTICES FACES);
    mem_arena arena = {};
    asset_cache cache = {.arena = &arena, .triangle_count = ASSET_MAX_TRIANGLES - 4};
    error_info error = {};
    assert_non_null(model_load(&cache, "a.obj", &error));
    assert_non_null(model_load(&cache, "./a.obj", &error));
    assert_null(model_load(&cache, "b.obj", &error));
    assert_contains(error.message, "over the limit of 2,000,000");
    asset_cache_free(&cache);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(obj_formatting_variants_give_the_same_mesh),
        sandboxed_test(every_use_of_a_model_shares_the_mesh_and_applies_its_transform),
        sandboxed_test(nodes_transform_their_meshes_and_joints_transform_skinned_ones),
        sandboxed_test(a_texture_transform_is_as_its_extension_defines_it),
        sandboxed_test(missing_normals_are_smooth_on_a_curve_and_sharp_at_a_crease),
        sandboxed_test(scenario_material_keys_override_the_model),
        sandboxed_test(a_texture_is_tinted_only_by_an_explicit_color),
        sandboxed_test(the_heros_model_has_its_front_toward_the_facing_and_the_torch_on_its_left),
        sandboxed_test(every_file_that_a_model_reads_is_in_the_fingerprint),
        sandboxed_test(a_jpeg_is_decoded_and_a_corrupt_or_oversized_image_is_rejected),
        sandboxed_test(an_invalid_model_is_rejected_with_its_cause),
        sandboxed_test(the_triangles_of_all_models_together_have_a_limit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
