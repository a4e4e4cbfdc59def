/* The images of dust, and the mapping of inner textures. */
#include "render/geometry/fragment_mesher.h"
#include "render/geometry/uv_mapping.h"
#include "tests/support/render_fixture.h"

static constexpr int IMAGE_SIZE = 64;
static constexpr int CENTER = IMAGE_SIZE / 2;

/* The camera looks along -z at (0, 1, 0), before a black background. */
static frame_data *load_scene(const char *objects) {
    render_fixture_load_scenario("{'hud': false, 'ground': false, 'objects': [%s], 'camera': {'position': [0, 1, 6], "
                                 "'target': [0, 1, 0]}}",
                                 objects);
    return render_fixture_seek_frame(1);
}

/* Returns the change that `puff` makes to the red channel at (`x`, CENTER). */
static int measure_puff(frame_data *frame, frame_dust_puff puff, render_layer layer, int x) {
    int reds[2];
    for (int count = 0; count < 2; count++) {
        frame->shatter.dust_puffs = &puff;
        frame->shatter.dust_puff_count = count;
        image_buffer image = render_fixture_draw_layer(layer, IMAGE_SIZE, IMAGE_SIZE);
        reds[count] = (int)(image_get_color(&image, x, CENTER) >> 16);
        image_free(&image);
    }
    frame->shatter.dust_puffs = nullptr;
    frame->shatter.dust_puff_count = 0;
    return reds[1] - reds[0];
}

static frame_dust_puff make_puff(double z) {
    return (frame_dust_puff){vec3_make(0, 1, z), glms_vec3_one(), 1, 1, 0.5F};
}

TEST(a_puff_is_soft_and_takes_the_light_of_the_scene) {
    frame_data *frame = load_scene("");
    const int center = measure_puff(frame, make_puff(0), LAYER_COLOR, CENTER);
    assert_true(center > 20);
    assert_in_range(measure_puff(frame, make_puff(0), LAYER_COLOR, CENTER + 14), 0, center / 2);
    assert_int_equal(measure_puff(frame, make_puff(0), LAYER_COLOR, CENTER + 18), 0);
    assert_int_equal(measure_puff(frame, make_puff(0), LAYER_IDS, CENTER), 0);
    frame = load_scene("{'position': [0, 2], 'light': {'flame': 0, 'flicker': 0, 'intensity': 20}}");
    assert_true(measure_puff(frame, make_puff(0), LAYER_COLOR, CENTER) > center + 20);
}

TEST(a_puff_fades_into_a_surface_and_is_hidden_behind_it) {
    frame_data *frame = load_scene("{'shape': 'box', 'size': [4, 4, 0.1], 'position': [0, -1, 0], 'color': '#000000'}");
    const int in_front = measure_puff(frame, make_puff(1), LAYER_COLOR, CENTER);
    assert_in_range(measure_puff(frame, make_puff(-0.2), LAYER_COLOR, CENTER), 1, in_front / 2);
    assert_int_equal(measure_puff(frame, make_puff(-1.5), LAYER_COLOR, CENTER), 0);
}

static void assert_mapping_is_isometric(const fragment_mesher *mesher, const frame_fragment *fragment, int face_index) {
    const scene_face *face = &fragment->faces[face_index];
    const fragment_submesh *submesh = &mesher->submeshes[fragment_mesher_add_face(mesher, fragment, face_index)];
    const mesh_vertex *vertices = &submesh->mesh.vertices.items[submesh->mesh.vertices.count - face->count];
    const int *indices = &fragment->indices[face->first];
    const vec2s first_uv = uv_mapping_compute_uv(&vertices[0], &submesh->surface.part, submesh->surface.solid);
    for (int i = 1; i < face->count; i++) {
        const vec2s uv = uv_mapping_compute_uv(&vertices[i], &submesh->surface.part, submesh->surface.solid);
        assert_near(glms_vec2_distance(uv, first_uv),
                    glms_vec3_distance(fragment->vertices[indices[i]], fragment->vertices[indices[0]]), 1e-4);
    }
}

TEST(an_inner_texture_repeats_every_meter_on_an_object_of_any_proportions) {
    const char *const keys[] = {"'shape': 'box', 'size': [5, 0.5, 2], 'inner_texture': 'scenarios/assets/glaze.png'",
                                "'shape': 'cone', 'size': [1, 4, 3], 'inner_texture': 'crate', 'grain': [1, 2, 3]",
                                "'model': 'scenarios/assets/arch.obj', 'scale': [2, 1, 4], 'inner_texture': 'brick'"};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        render_fixture_load_scenario(
            "{'objects': [{'id': 'a', 'breakable': true, %s}], 'hits': [{'at': 0, 'target': 'a'}]}", keys[i]);
        const frame_data *frame = render_fixture_seek_frame(2);
        const frame_debris *debris = &frame->shatter.debris[0];
        assert_int_equal(debris->inner_material.image != nullptr, i == 0);
        mesh_cache meshes = {};
        mesh_cache_reset(&meshes, frame->solid_count);
        fragment_mesher mesher = fragment_mesher_create(&meshes, frame->solids, debris);
        for (int piece = 0; piece < debris->count; piece++) {
            const frame_fragment *fragment = &frame->shatter.fragments[piece];
            for (int face = 0; face < fragment->face_count; face++)
                if (fragment->faces[face].source_face == FACE_CUT) assert_mapping_is_isometric(&mesher, fragment, face);
        }
        assert_true(mesher.submeshes[mesher.cut_submesh_index].mesh.vertices.count > 50);
        fragment_mesher_free(&mesher);
        mesh_cache_free(&meshes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_puff_is_soft_and_takes_the_light_of_the_scene),
        cmocka_unit_test(a_puff_fades_into_a_surface_and_is_hidden_behind_it),
        cmocka_unit_test(an_inner_texture_repeats_every_meter_on_an_object_of_any_proportions),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
