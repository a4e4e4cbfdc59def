/* Tests the import of glTF materials, and the deduplication of their images. */
#include "cli/output/atomic_file.h"
#include "core/import/model/model_import.h"
#include "core/scene/part_material.h"
#include "tests/support/gltf_fixture.h"

static constexpr long MAX_PIXEL_COUNT = 4L * 8192 * 8192;
static constexpr int MAP_COUNT = 5;

/* Texture i is the file i.png. */
#define TEXTURES \
    "'images': [{'uri': '0.png'}, {'uri': '1.png'}, {'uri': '2.png'}, {'uri': '3.png'}, {'uri': '4.png'}], " \
    "'samplers': [{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}, {'wrapS': 33648, 'magFilter': 9729}, " \
    "{'wrapT': 33071, 'minFilter': 9728}, {'magFilter': 9728}], 'textures': [{'source': 0, 'sampler': 0}, " \
    "{'source': 1, 'sampler': 1}, {'source': 2, 'sampler': 2}, {'source': 3, 'sampler': 3}, {'source': 4}]"
#define ALL_MAPS \
    "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}, 'baseColorFactor': [1, 1, 1, 0.75], " \
    "'metallicRoughnessTexture': {'index': 2}, 'roughnessFactor': 0.5, 'metallicFactor': 0.25}, " \
    "'normalTexture': {'index': 1, 'scale': 1.5}, 'occlusionTexture': {'index': 3, 'strength': 0.125}, " \
    "'emissiveTexture': {'index': 4}, 'emissiveFactor': [1, 0.5, 0.25], 'alphaMode': 'MASK', 'alphaCutoff': 0.375"

static mem_arena arena;
static asset_cache cache;

/* Also writes the textures. The one texel of texture i has the red value i. */
static int setup(void **state) {
    if (sandbox_setup(state) != 0) return -1;
    cache = (asset_cache){.arena = &arena};
    for (int i = 0; i < MAP_COUNT; i++)
        write_rgba_png(path_format("%d.png", i).text, 1, 1, &(uint32_t){(uint32_t)i << 24 | 0xffffff});
    return 0;
}

static int teardown(void **state) {
    asset_cache_free(&cache);
    arena_free(&arena);
    arena = (mem_arena){};
    return sandbox_teardown(state);
}

static void write_material(const char *path, const char *material) {
    write_quads_gltf(
        path, &GLTF_UNIT_QUAD, 1,
        path_format("'extensionsUsed': ['KHR_texture_transform'], " TEXTURES ", 'materials': [{%s}]", material).text);
}

static const scene_mesh *load_mesh(const char *path) {
    error_info error = {};
    const scene_mesh *mesh = model_load(&cache, path, &error);
    if (!mesh) fail_msg("%s", error.message);
    return mesh;
}

static const scene_mesh *import_material(const char *material) {
    const file_path path = path_format("model%d.gltf", cache.models.count);
    write_material(path.text, material);
    const scene_mesh *mesh = load_mesh(path.text);
    asset_cache_load_deferred_images(&cache);
    return mesh;
}

static void assert_map(texture_map map, int expected_index, texture_sampler expected_sampler) {
    assert_non_null(map.image);
    assert_int_equal(map.image->pixels[0], expected_index);
    assert_int_equal(map.sampler.wrap_u, expected_sampler.wrap_u);
    assert_int_equal(map.sampler.wrap_v, expected_sampler.wrap_v);
    assert_int_equal(map.sampler.is_nearest, expected_sampler.is_nearest);
}

TEST(all_maps_samplers_and_factors_are_imported) {
    const scene_submesh *submesh = import_material(ALL_MAPS)->submeshes;
    const material_details *details = submesh->details;
    assert_map((texture_map){submesh->image, .sampler = details->base_color_sampler}, 0,
               (texture_sampler){WRAP_CLAMP, WRAP_MIRROR, true});
    assert_map(details->normal_map, 1, (texture_sampler){.wrap_u = WRAP_MIRROR});
    assert_map(details->metallic_roughness_map, 2, (texture_sampler){.wrap_v = WRAP_CLAMP});
    assert_map(details->occlusion_map, 3, (texture_sampler){.is_nearest = true});
    assert_map(details->emissive_map, 4, (texture_sampler){});
    assert_near(submesh->roughness, 0.5, 0);
    assert_near(submesh->metalness, 0.25, 0);
    assert_near(details->normal_scale, 1.5, 0);
    assert_near(details->occlusion_strength, 0.125, 0);
    assert_true(glms_vec3_eqv(details->emissive, vec3_make(1, 0.5, 0.25)));
    assert_int_equal(details->alpha_mode, ALPHA_MASK);
    assert_near(details->alpha, 0.75, 0);
    assert_near(details->alpha_cutoff, 0.375, 0);
}

TEST(omitted_factors_have_the_gltf_defaults) {
    const scene_submesh *submesh =
        import_material("'pbrMetallicRoughness': {'metallicRoughnessTexture': {'index': 2}}, 'normalTexture': "
                        "{'index': 1}, 'occlusionTexture': {'index': 3}, 'alphaMode': 'MASK'")
            ->submeshes;
    assert_near(submesh->roughness, 1, 0);
    assert_near(submesh->metalness, 1, 0);
    assert_near(submesh->details->normal_scale, 1, 0);
    assert_near(submesh->details->occlusion_strength, 1, 0);
    assert_near(submesh->details->alpha, 1, 0);
    assert_near(submesh->details->alpha_cutoff, 0.5, 0);
    assert_near(glms_vec3_norm(submesh->details->emissive), 0, 0);
}

TEST(details_are_null_only_for_default_values) {
    const char *const defaults[] = {"", "'pbrMetallicRoughness': {'baseColorTexture': {'index': 4}}",
                                    "'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 0.5]}, 'alphaCutoff': 0.9",
                                    "'emissiveTexture': {'index': 4}", "'alphaMode': 'MASK', 'alphaCutoff': 0"};
    for (int i = 0; i < COUNT_OF(defaults); i++) assert_null(import_material(defaults[i])->submeshes->details);
    const char *const others[] = {"'pbrMetallicRoughness': {'baseColorTexture': {'index': 1}}",
                                  "'pbrMetallicRoughness': {'baseColorTexture': {'index': 2}}",
                                  "'pbrMetallicRoughness': {'baseColorTexture': {'index': 3}}",
                                  "'pbrMetallicRoughness': {'metallicRoughnessTexture': {'index': 4}}",
                                  "'normalTexture': {'index': 4}",
                                  "'occlusionTexture': {'index': 4}",
                                  "'emissiveFactor': [0, 0, 1]",
                                  "'alphaMode': 'BLEND'"};
    for (int i = 0; i < COUNT_OF(others); i++) assert_non_null(import_material(others[i])->submeshes->details);
}

TEST(each_map_has_its_own_coordinates_and_transform) {
    const scene_mesh *mesh = import_material(
        "'normalTexture': {'index': 1, 'texCoord': 1}, 'occlusionTexture': {'index': 3, 'extensions': "
        "{'KHR_texture_transform': {'scale': [3, 1]}}}, 'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 4, "
        "'extensions': {'KHR_texture_transform': {'texCoord': 1}}}, 'pbrMetallicRoughness': {'baseColorTexture': "
        "{'index': 0}, 'metallicRoughnessTexture': {'index': 2}}");
    const material_details *details = mesh->submeshes->details;
    assert_int_equal(details->metallic_roughness_map.uv_set, 0);
    assert_int_equal(details->emissive_map.uv_set, details->normal_map.uv_set);
    for (int i = 0; i < mesh->vertex_count; i++) {
        const double u = mesh->vertices[i].position.x + 0.5;
        assert_near(mesh->vertices[i].uv.x, u, 1e-5);
        assert_near(mesh->extras[i].uvs[details->normal_map.uv_set - 1].x, 2 * u, 1e-5);
        assert_near(mesh->extras[i].uvs[details->occlusion_map.uv_set - 1].x, 3 * u, 1e-5);
    }
    assert_null(import_material("'normalTexture': {'index': 1, 'texCoord': 1}")->extras);
}

TEST(unloadable_optional_maps_give_a_matte_dielectric_without_emission) {
    constexpr int OVERSIZED_WIDTH = 8193;
    static const uint32_t texels[OVERSIZED_WIDTH] = {};
    write_rgba_png("3.png", OVERSIZED_WIDTH, 1, texels);
    run_checked("rm 1.png 4.png; echo GIF89a >2.png");
    const material_details *details = import_material(ALL_MAPS)->submeshes->details;
    assert_null(details->normal_map.image);
    assert_null(details->occlusion_map.image);
    assert_near(details->metallic_roughness_map.image->pixels[1], 0.8 * 255, 1);
    assert_int_equal(details->metallic_roughness_map.image->pixels[2], 0);
    assert_memory_equal(details->emissive_map.image->pixels, "\0\0\0", 3);
}

TEST(base_color_maps_have_priority_under_the_pixel_limit) {
    write_material("a.gltf", ALL_MAPS);
    write_material("b.gltf", "'pbrMetallicRoughness': {'baseColorTexture': {'index': 4}}");
    cache.pixel_count = MAX_PIXEL_COUNT - 3;
    const material_details *details = load_mesh("a.gltf")->submeshes->details;
    const image_buffer *image = load_mesh("b.gltf")->submeshes->image;
    asset_cache_load_deferred_images(&cache);
    assert_int_equal(cache.pixel_count, MAX_PIXEL_COUNT);
    assert_non_null(details->normal_map.image);
    assert_null(details->occlusion_map.image);
    assert_ptr_equal(details->emissive_map.image, image);
}

TEST(equal_images_are_decoded_once_whether_embedded_or_external) {
    run_checked("cp 0.png copy.png");
    const file_path data_uri = path_format("data:image/png;base64,%s", run_checked("base64 -w0 0.png"));
    const char *const uris[] = {data_uri.text, data_uri.text, "0.png", "copy.png", "1.png"};
    const scene_submesh *submeshes[COUNT_OF(uris)];
    for (int i = 0; i < COUNT_OF(uris); i++) {
        const file_path path = path_format("%d.gltf", i);
        write_quads_gltf(path.text, &GLTF_UNIT_QUAD, 1,
                         path_format("'images': [{'uri': '%s'}], 'textures': [{'source': 0}], 'materials': "
                                     "[{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}, 'normalTexture': "
                                     "{'index': 0}}]",
                                     uris[i])
                             .text);
        submeshes[i] = load_mesh(path.text)->submeshes;
    }
    asset_cache_load_deferred_images(&cache);
    assert_int_equal(cache.pixel_count, 2);
    for (int i = 0; i < COUNT_OF(uris); i++) {
        assert_int_equal(submeshes[i]->image == submeshes[0]->image, i + 1 < COUNT_OF(uris));
        assert_ptr_equal(submeshes[i]->details->normal_map.image, submeshes[i]->image);
    }
}

TEST(optional_maps_are_in_the_fingerprint) {
    write_material("a.gltf", ALL_MAPS);
    loaded_scenario *before = load_scenario("{'objects': [{'model': 'a.gltf'}]}");
    run_checked("cp 2.png 1.png");
    loaded_scenario *after = load_scenario("{'objects': [{'model': 'a.gltf'}]}");
    assert_true(before->fingerprint != after->fingerprint);
    scenario_free(before);
    scenario_free(after);
}

TEST(texture_override_discards_the_factors_of_a_metallic_roughness_map) {
    write_material("a.gltf", ALL_MAPS);
    loaded_scenario *scenario = load_scenario("{'objects': [{'model': 'a.gltf', 'texture': 'brick'}]}");
    const scene_part *part = scenario->objects.items[0].model.parts;
    const scene_material material =
        part_material_resolve_submesh(part, scenario->solids.items[part->solid].mesh->submeshes);
    assert_null(material.details);
    assert_near(material.roughness, 0.8, 1e-6);
    assert_near(material.metalness, 0, 0);
    scenario_free(scenario);
}

#define material_test(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        material_test(all_maps_samplers_and_factors_are_imported),
        material_test(omitted_factors_have_the_gltf_defaults),
        material_test(details_are_null_only_for_default_values),
        material_test(each_map_has_its_own_coordinates_and_transform),
        material_test(unloadable_optional_maps_give_a_matte_dielectric_without_emission),
        material_test(base_color_maps_have_priority_under_the_pixel_limit),
        material_test(equal_images_are_decoded_once_whether_embedded_or_external),
        material_test(optional_maps_are_in_the_fingerprint),
        material_test(texture_override_discards_the_factors_of_a_metallic_roughness_map),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
