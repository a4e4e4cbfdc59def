/* Previews of level files, and levels whose other files are missing. */
#include "core/base/string_buffer.h"
#include "tests/support/sandbox.h"

#include <stdlib.h>

static void copy_fixtures(void) {
    run_checked("cp -R \"$PROJECT\"/tests/fixtures/levels/* \"$PROJECT\"/tests/fixtures/keep* .");
}

TEST(a_level_file_is_previewed_without_a_scenario) {
    copy_fixtures();
    write_text_file("Stadt ü/a.map", "type octile\nheight 1\nwidth 2\nmap\n.@\n");
    assert_output_contains("fogsim run manor.tmx --size 64x40 --jobs 1 --out preview", 0,
                           "takes its walls from the tile property \"collides\"");
    assert_string_equal(run_checked("ls preview | grep png"), "frame_000001.png\n");
    const char *const cases[][2] = {
        {"manor.tmx", "\"wall_cells\":16"},          {"manor.tmx --set map.walls=World", "\"wall_cells\":18"},
        {"gallery.tmj", "the preview has no walls"}, {"keep.ldtk", "the preview shows the first level"},
        {"keep/Tower.ldtkl", "\"wall_cells\":1"},    {"'Stadt ü/a.map'", "\"wall_cells\":1"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_output_contains(string_buffer_format("fogsim inspect %s --at 0", cases[i][0]).text, 0, cases[i][1]);
    assert_output_contains("fogsim run gallery.tsx", 2, "gallery.tsx:2:1: expected a Tiled map");
    assert_output_contains("fogsim test gallery.tmj", 2, "this is a Tiled map, not a scenario");
    write_json("quoted.tmj", "{'tilewidth': '16', 'tileheight': '16', 'width': '1', 'height': '1', 'layers': []}");
    assert_output_contains("fogsim run quoted.tmj", 2, "quoted.tmj:1:2: tilewidth: expected a number");
    write_json("unsized.tmj", "{'width': '1', 'height': '1', 'layers': []}");
    assert_output_contains("fogsim run unsized.tmj", 2, "unsized.tmj:1:2: width: expected a number");
}

TEST(missing_or_invalid_art_is_a_warning) {
    copy_fixtures();
    write_json("a.json", "{'map': {'file': 'gallery.tmx', 'walls': 'Props'}}");
    assert_output_contains("rm tall.png && fogsim run a.json --at 0 --size 48x36 --out a.png", 0,
                           "the art is drawn without 1 file: tall.png: cannot read it");
    assert_output_contains("sed -i 's/^2,2,2,2,/x/' gallery.tmx && fogsim run a.json --at 0 --size 48x36 --out a.png",
                           0, "the level is drawn without its art: gallery.tmx:8:3");
    assert_string_equal(
        run_checked("fogsim run a.json --at 0 --size 8x6 --out a.png --set map.art=false 2>&1 >/dev/null"), "");
}

/* A door that is silently left out would let an expectation pass. */
TEST(a_class_cannot_be_selected_while_a_template_or_tileset_is_missing) {
    copy_fixtures();
    write_json("a.json", "{'map': {'file': 'manor.tmx', 'walls': 'World'}, 'hero': {'path': 'safe'}}");
    run_checked("rm gallery.tsx && fogsim inspect a.json --at 0");
    assert_output_contains(
        "fogsim inspect a.json --at 0 --set map.doors=Door", 2,
        "object 14 (\"lamp\") of the layer \"Things\" is a tile, and needs its tileset: gallery.tsx");
    assert_output_contains("fogsim inspect a.json --at 0 --set map.wall_property=collides", 2,
                           "needs the map's tilesets");
    assert_output_contains("rm lamp.tx && fogsim inspect a.json --at 0 --set map.doors=Door", 2,
                           "needs its template: lamp.tx");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(a_level_file_is_previewed_without_a_scenario),
        sandboxed_test(missing_or_invalid_art_is_a_warning),
        sandboxed_test(a_class_cannot_be_selected_while_a_template_or_tileset_is_missing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
