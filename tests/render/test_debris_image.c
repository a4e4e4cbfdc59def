/* Tests of rendered debris, which read the executable's PNG output. */
#include "core/json/document.h"
#include "core/scene/object_id.h"
#include "tests/support/gltf_fixture.h"

#include <stdio.h>

TEST(pieces_match_the_intact_object_at_impact) {
    const char *const shapes[] = {"\"crate\"",
                                  "\"pillar\"",
                                  "\"wedge\",\"texture\":\"brick\",\"size\":[1,1.5,0.7]",
                                  "\"cone\",\"sides\":24,\"texture\":\"pottery\",\"scale\":1.5",
                                  "\"house\",\"scale\":0.6",
                                  "\"cards\""};
    /* Two crossed quads, each with three quarters masked, on a box. */
    write_rgba_png("mask.png", 2, 2, (uint32_t[]){0xffc040ff, 0xffffff00, 0xffffff00, 0xffffff00});
    write_quads_gltf(
        "card.gltf", &GLTF_UNIT_QUAD, 1,
        "'images': [{'uri': 'mask.png'}], 'samplers': [{'magFilter': 9728}], "
        "'textures': [{'source': 0, 'sampler': 0}], 'materials': [{'alphaMode': 'MASK', 'doubleSided': true, "
        "'pbrMetallicRoughness': {'metallicFactor': 0, 'baseColorTexture': {'index': 0}}}]");
    write_json(
        "one.json",
        "{'size': [200, 200], 'hud': false, 'ground': false, 'hits': [{'at': 1, 'target': 'a'}], 'hero': {'path': [[1, "
        "3]]},"
        " 'shatter': {'piece_scale': 1, 'sparks': 0, 'dust': 0, 'power': 0, 'burst_up': 0, 'gravity': 0.1, "
        "'topple_rate': 0.1, 'physics': 'simple'}, "
        " 'prefabs': {'cards': {'parts': [{'shape': 'box', 'size': [0.8, 0.5, 0.8]},"
        " {'model': 'card.gltf', 'position': [0, 0.5, 0]}, {'model': 'card.gltf', 'position': [0, 0.5, 0], 'yaw': "
        "90}]}},"
        " 'camera': {'position': [2, 2.4, 1.6], 'target': [0, 0.8, 0]}}");
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        run_checked(
            "r='fogsim run one.json --at 1 --set objects=[{\"id\":\"a\",\"breakable\":true,\"yaw\":25,\"shape\":%s}]';"
            "$r --out broken.png && $r --set hits=[] --out intact.png",
            shapes[i]);
        image_buffer intact = read_png("intact.png"), broken = read_png("broken.png");
        int covered_count = 0, changed_count = 0;
        for (int offset = 0; offset < 4 * 200 * 200; offset += 4) {
            covered_count += intact.pixels[offset] > 20;
            changed_count += abs(intact.pixels[offset] - broken.pixels[offset]) > 12;
        }
        assert_true(covered_count > 2000 && changed_count < covered_count / 20);
        image_free(&intact);
        image_free(&broken);
    }
}

TEST(run_json_maps_every_id_color_and_cut_faces_are_brighter) {
    run_checked("fogsim run scenarios/shatter.json --size 320x180 --range 87:87 --layers color,ids --set hud=false"
                " --set objects.crate.hollow=false --set shatter.dust=0 --set shatter.physics=simple --out d");
    image_buffer ids = read_png("d/frame_000087.ids.png"), image = read_png("d/frame_000087.png");
    json_document metadata;
    assert_true(json_load(&metadata, "d/run.json", &(error_info){})); /* json_load rejects duplicate keys. */
    double pixel_counts[2] = {}, green_sums[2] = {};
    for (int offset = 0; offset < 4 * 320 * 180; offset += 4) {
        char color[8];
        snprintf(color, sizeof color, "#%02x%02x%02x", ids.pixels[offset], ids.pixels[offset + 1],
                 ids.pixels[offset + 2]);
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(metadata.root, "ids"), color));
        assert_non_null(name);
        const bool is_cut = strstr(name, "/cut");
        assert_int_equal(is_cut, object_id_get_kind(ids.pixels[offset + 2]) == OBJECT_ID_CUT_FACE);
        pixel_counts[is_cut] += strncmp(name, "crate/", 6) == 0;
        green_sums[is_cut] += strncmp(name, "crate/", 6) == 0 ? image.pixels[offset + 1] : 0;
    }
    assert_true(pixel_counts[0] > 300 && pixel_counts[1] > 300 &&
                green_sums[1] / pixel_counts[1] > 1.5 * green_sums[0] / pixel_counts[0]);
    json_free(&metadata);
    image_free(&ids);
    image_free(&image);
}

TEST(debris_in_a_sealed_room_changes_no_pixel) {
    write_json(
        "two.json",
        "{'map': {'rows': ['...#...', '...#...', '...#...']}, 'hero': {'path': [[2, 1]]}, 'fog': {}, 'size': [112, 63],"
        " 'objects': [{'id': 'a', 'shape': 'crate', 'position': [4, 1]}], 'hits': [{'at': 0.5, 'target': 'a', 'from': "
        "[9, 1], 'power': 3}]}");
    /* Rigid pieces could fly over low walls. */
    const char *const overrides[] = {"map.wall_height=10", "shatter.physics=simple"};
    for (int i = 0; i < COUNT_OF(overrides); i++)
        run_checked("r='fogsim run two.json --frames 90 --every 6 --set %s'; $r --out a && "
                    "$r --set objects=[] --set hits=[] --out b && diff -r -x '*.json*' a b",
                    overrides[i]);
}

TEST(debris_frame_does_not_depend_on_previously_rendered_frames) {
    run_checked(
        "r='fogsim run scenarios/shatter.json --size 160x90'; $r --every 20 --jobs 1 --out d &&"
        " for frame in 100 220 340; do $r --at $frame/60 --out a.png && cmp a.png d/frame_000$frame.png || exit; done");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(pieces_match_the_intact_object_at_impact),
        sandboxed_test(run_json_maps_every_id_color_and_cut_faces_are_brighter),
        sandboxed_test(debris_in_a_sealed_room_changes_no_pixel),
        sandboxed_test(debris_frame_does_not_depend_on_previously_rendered_frames),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
