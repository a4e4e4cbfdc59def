/* Runs the program on the glTF files in tests/fixtures/gltf, each of which depends on one rule of the specification. */
#include "cli/platform/path.h"
#include "core/json/accessors.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sandbox.h"

#include <limits.h>

static constexpr int IMAGE_SIZE = 128;

static file_path get_fixture_path(const char *name) {
    return sandbox_get_project_path(path_format("tests/fixtures/gltf/%s.gltf", name).text);
}

static void write_breakable_scenario(const char *name) {
    write_json("a.json", path_format("{'objects': [{'id': 'm', 'model': '%s', 'breakable': true, 'pieces': 4}]}",
                                     get_fixture_path(name).text)
                             .text);
}

TEST(each_solid_has_the_volume_that_the_specification_gives_it) {
    /* The tetrahedra have edges of 1, 2 and 3 along the axes. gltfpack and draco_encoder compressed them. */
    const struct {
        const char *name;
        double volume;
    } cases[] = {{"buffer-uri-space", 1},     {"buffer-uri-utf8", 1},        {"stride-last-element", 1},
                 {"sparse-strided", 2},       {"mesh-quantization", 2},      {"skin-no-inverse-bind-matrices", 1},
                 {"joint-name-duplicate", 1}, {"joint-unweighted-first", 1}, {"morph-default-weights", 2},
                 {"tetrahedron-meshopt", 1},  {"tetrahedron-draco", 1}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_breakable_scenario(cases[i].name);
        cJSON *snapshot = cJSON_Parse(run_checked("fogsim inspect a.json --at 0 --full"));
        const cJSON *object = json_get_member(json_get_member(snapshot, "objects"), "m");
        assert_near(json_get_number(object, "volume"), cases[i].volume, 1e-3);
        cJSON_Delete(snapshot);
    }
}

TEST(compressed_data_that_is_corrupt_or_has_no_decoder_is_an_error) {
    write_json("a.json", "{'objects': [{'model': 'a.gltf'}]}");
    run_checked("sed 's/\"byteLength\": 156}/\"byteLength\": 60}/' '%s' >a.gltf",
                get_fixture_path("tetrahedron-draco").text);
    assert_output_contains("fogsim validate a.json", 2, "the Draco data is corrupt");
    run_checked("sed 's/\"byteLength\": 74/\"byteLength\": 60/' '%s' >a.gltf",
                get_fixture_path("tetrahedron-meshopt").text);
    assert_output_contains("fogsim validate a.json", 2, "the compressed data is corrupt");
    assert_output_contains("cp \"$(command -v fogsim)\" copy && ./copy validate a.json", 3,
                           "cannot load libfogsim_codecs");
}

static image_buffer draw_model(const char *name) {
    render_fixture_load_scenario("{'stage': 'outdoors', 'ground': false, 'hud': false, 'camera': {'mode': 'fixed', "
                                 "'position': [0, 1, 3], 'target': [0, 1, 0]}, 'objects': [{'model': '%s'}]}",
                                 get_fixture_path(name).text);
    render_fixture_seek_frame(1);
    return render_fixture_draw_layer(LAYER_COLOR, IMAGE_SIZE, IMAGE_SIZE);
}

TEST(equivalent_texture_coordinates_give_the_same_image) {
    const char *const names[] = {"uv-normalized-ushort", "texture-transform-texcoord"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        image_buffer actual = draw_model(names[i]), expected = draw_model(path_format("%s-reference", names[i]).text);
        assert_int_equal(image_count_differences(&actual, &expected, 1), 0);
        image_free(&actual);
        image_free(&expected);
    }
}

TEST(samplers_masks_and_emission_give_the_expected_colors) {
    enum { RED, GREEN };
    const struct {
        const char *name;
        int x, channel;
    } cases[] = {{"sampler-nearest", 60, RED}, {"sampler-nearest", 67, GREEN}, {"alpha-mask", 32, GREEN},
                 {"alpha-mask", 96, RED},      {"emissive-factor", 64, GREEN}, {"sampler-clamp", 20, RED},
                 {"sampler-clamp", 107, GREEN}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        image_buffer image = draw_model(cases[i].name);
        const uint8_t *pixel = image_get_pixel(&image, cases[i].x, IMAGE_SIZE / 2);
        assert_in_range(pixel[cases[i].channel], 100, 255);
        assert_in_range(MAX(pixel[1 - cases[i].channel], pixel[2]), 0, 40);
        image_free(&image);
    }
}

TEST(a_map_that_is_not_drawn_is_a_warning) {
    run_checked("sed 's/\"emissiveFactor\"/\"normalTexture\": {\"index\": 0}, &/; s/\"materials\"/\"textures\": "
                "[{\"source\": 0}], \"images\": [{\"uri\": \"lost.png\"}], &/' '%s' >a.gltf",
                get_fixture_path("emissive-factor").text);
    write_json("a.json", "{'objects': [{'model': 'a.gltf'}]}");
    const char *const expected = "warning: a.gltf: the model is drawn without texture lost.png: cannot read it";
    assert_output_contains("fogsim validate a.json", 0, expected);
    assert_output_contains("fogsim inspect a.json --at 0 >/dev/null", 0, expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(each_solid_has_the_volume_that_the_specification_gives_it),
        sandboxed_test(compressed_data_that_is_corrupt_or_has_no_decoder_is_an_error),
        sandboxed_test(equivalent_texture_coordinates_give_the_same_image),
        sandboxed_test(samplers_masks_and_emission_give_the_expected_colors),
        sandboxed_test(a_map_that_is_not_drawn_is_a_warning),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
