/* Tests the Tiled, LDtk and Moving AI readers on in-memory files. */
#include "core/base/string_buffer.h"
#include "core/import/level/level.h"
#include "tests/support/testing.h"

#include <resolv.h>
#include <stdio.h>
#include <zlib.h>
#include <zstd.h>

/* Returns the map as "x,z:row/row/", or the error message. */
static string_buffer read_source(level_source source) {
    mem_arena arena = {};
    error_info error = {};
    imported_level level;

    const bool is_read = level_read(&source, &arena, &level, &error);
    assert_int_equal(is_read, error_is_none(&error));
    const cell_rect bounds = level.map.bounds;
    string_buffer result =
        is_read ? string_buffer_format("%d,%d:", bounds.x, bounds.z) : string_buffer_format("%s", error.message);
    for (int i = 0; is_read && i < MIN(rect_get_area(bounds), 400); i++)
        string_buffer_append(&result, "", "%c%s", level.map.walls[i] ? '#' : '.',
                             (i + 1) % bounds.width == 0 ? "/" : "");
    arena_free(&arena);
    return result;
}

static string_buffer read_text(const char *text, const char *walls) {
    char *json = requote_json(text);
    const string_buffer result = read_source((level_source){
        .name = "m", .file = {json, strlen(json)}, .walls = {walls != nullptr, .layers = {&walls, walls != nullptr}}});
    free(json);
    return result;
}

static level_source load_fixture(const char *name) {
    char path[100];
    snprintf(path, sizeof path, "tests/fixtures/%s", name);
    level_source source = {.name = name};
    assert_true(file_read(path, &source.file, &(error_info){}));
    return source;
}

static void assert_reads(level_source source, const char *expected) {
    const string_buffer result = read_source(source);
    assert_contains(result.text, expected);
}

#define CELLAR "########./#...#..../#......../#...#..../########./"

TEST(every_encoding_that_tiled_writes_gives_the_same_walls) {
    const char *const names[] = {"cellar-array.tmj",         "cellar-base64.tmj", "cellar-zlib.tmj",
                                 "cellar-gzip.tmj",          "cellar-zstd.tmj",   "cellar-infinite-array.tmj",
                                 "cellar-infinite-zlib.tmj", "cellar.tmx"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        level_source source = load_fixture(names[i]);
        assert_reads(source, strstr(names[i], "infinite") ? "-20,-3:" CELLAR : "0,0:" CELLAR);
        source.walls.values = (int[]){7, 2};
        source.walls.value_count = 2;
        assert_reads(source, ":........./........./........./....#..../.......#./");
        mem_free(source.file.bytes);
    }
}

#define TILES(name, data) "{'type': 'tilelayer', 'name': '" name "', 'width': 2, 'height': 1, 'data': " data "}"
#define GROUP(name, layers) "{'type': 'group', 'name': '" name "', 'layers': [" layers "]}"
#define MAP(layers) "{'width': 2, 'height': 1, 'layers': [" layers "]}"
#define FLOORS GROUP("Up", TILES("Stone", "[1, 0]")) "," GROUP("Down", TILES("Stone", "[0, 1]"))
#define WITH_BOX(layer) \
    "{'width': 2, 'height': 1, 'tilewidth': 8, 'tileheight': 8, 'layers': [" TILES( \
        "island", "[0, 1]") ", {'type': 'objectgroup', 'name': '" layer "', 'objects': [{'width': 8, 'height': 8}]}]}"
#define INFINITE_MAP(chunks) "{'infinite': true, 'layers': [{'type': 'tilelayer', 'chunks': [" chunks "]}]}"
#define CHUNK(x, data) "{'x': " #x ", 'y': 0, 'width': 1, 'height': 1, 'data': " data "}"

typedef struct {
    const char *text, *walls, *expected;
} level_case;

static void assert_cases(const level_case *cases, int count) {
    for (int i = 0; i < count; i++) {
        const string_buffer result = read_text(cases[i].text, cases[i].walls);
        assert_contains(result.text, cases[i].expected);
    }
}

TEST(the_wall_layer_is_never_guessed_among_several) {
    const level_case cases[] = {
        {MAP(TILES("Any", "[0, 9]")), nullptr, "0,0:.#/"},
        {MAP(TILES("Floor", "[1, 1]") "," TILES("WALLS", "[1, 0]")), nullptr, "0,0:#./"},
        {MAP(FLOORS), "Down/Stone", "0,0:.#/"},
        {MAP(FLOORS "," TILES("Stone", "[1, 1]")), "Stone", "0,0:##/"},
        {MAP(FLOORS), nullptr,
         "set \"map.walls\" to the layers of the walls, or to [] for none. The map has: \"Up/Stone\", \"Down/Stone\""},
        {MAP(FLOORS), "Stone", "more than one layer is named \"Stone\""},
        {MAP(FLOORS), "stone", "no layer \"stone\"; did you mean \"Stone\"? It has: \"Up\", \"Up/Stone\", \"Down\""},
        {MAP(FLOORS), "p/Stone", "no layer"},
        {MAP(""), nullptr, "The map has: none"},
        {MAP(FLOORS), "Up", "0,0:#./"},
        {MAP(TILES("Ground", "[0, 1]")), nullptr, "set \"map.walls\""},
        {MAP(TILES("Any", "[1, 1]")), nullptr, "every cell of the layer \"Any\" has a tile"},
        {MAP(TILES("Any", "[1, 1]")), "Any", "0,0:##/"},
        {WITH_BOX("Collision"), nullptr, "The map has: \"island\", \"Collision\""},
        {WITH_BOX("walls"), nullptr, "0,0:#./"},
        {WITH_BOX("Paths"), nullptr, "0,0:.#/"},
    };
    assert_cases(cases, COUNT_OF(cases));
}

TEST(an_invalid_map_is_rejected_with_its_cause) {
    const level_case cases[] = {
        {"", nullptr, "m:1: expected a map"},
        {"{'tilewidth': 16, 'tilecount': 2}", nullptr, "found a Tiled tileset"},
        {"{'orientation': 'hexagonal', 'layers': []}", nullptr, "this one is \"hexagonal\""},
        {"<map orientation='staggered'/>", nullptr, "this one is \"staggered\""},
        {MAP(TILES("A", "[1]")), nullptr, "layers.0.data: expected a list of 2"},
        {MAP(TILES("A", "[1, -1]")), nullptr, "layers.0.data.1: expected an integer"},
        {MAP(TILES("A", "'AQAAAA=='")), nullptr, "fewer tiles"},
        {MAP(TILES("A", "'AQAAAAEAAAABAAAA'")), nullptr, "more tiles"},
        {MAP(TILES("A", "'AQ*AAAEAAAA='")), nullptr, "not valid base64"},
        {MAP(TILES("A", "'AQAAAAEAAAA=', 'compression': 'zlib'")), nullptr, "not valid zlib"},
        {MAP(TILES("A", "'AQAAAAEAAAA=', 'compression': 'zstd'")), nullptr, "not valid zstd"},
        {MAP(TILES("A", "'', 'compression': 'lzma'")), nullptr, "expected zlib, gzip, zstd or none"},
        {"{'width': 3, 'height': 1, 'layers': [" TILES("A", "[]") "]}", nullptr,
         "this layer is 2 x 1, and the map 3 x 1"},
        {"{'width': 4097, 'height': 1, 'layers': [" TILES("A", "[]") "]}", nullptr, "4097 x 1 is over the limit"},
        {INFINITE_MAP(CHUNK(-2048, "[1]") "," CHUNK(2048, "[1]")), nullptr, "4097 x 1 is over the limit"},
        {INFINITE_MAP(CHUNK(-2, "[1]") "," CHUNK(0, "[1]") "," CHUNK(9000, "[0]")), nullptr, "-2,0:#.#/"},
        {INFINITE_MAP(CHUNK(0, "[0]")), nullptr, "has no tiles"},
        {INFINITE_MAP(CHUNK(0.5, "[1]")), nullptr, "x: expected an integer"},
    };
    assert_cases(cases, COUNT_OF(cases));
}

TEST(decompression_is_bounded_by_the_map_size) {
    static const Bytef zeros[1 << 16];
    Bytef compressed[200];
    char text[400], json[600];
    for (int is_zstd = 0; is_zstd < 2; is_zstd++) {
        uLongf size =
            is_zstd ? ZSTD_compress(compressed, sizeof compressed, zeros, sizeof zeros, 1) : sizeof compressed;
        assert_true(is_zstd || compress(compressed, &size, zeros, sizeof zeros) == Z_OK);
        assert_true(b64_ntop(compressed, size, text, sizeof text) > 0);
        snprintf(json, sizeof json, MAP(TILES("A", "'%s', 'compression': '%s'")), text, is_zstd ? "zstd" : "zlib");
        assert_cases(&(level_case){json, nullptr, "more tiles than the 2 cells"}, 1);
    }
#define HUGE_CHUNK "{'x': 0, 'y': 0, 'width': 4096, 'height': 4096, 'data': ''},"
#define FOUR(text) text text text text
    assert_cases(
        &(level_case){INFINITE_MAP(FOUR(FOUR(HUGE_CHUNK)) CHUNK(0, "[1]")), nullptr, "over the limit of 16 layers"}, 1);
}

TEST(ldtk_gives_the_int_grid_of_the_level_that_is_named) {
    level_source source = load_fixture("keep.ldtk");
    assert_reads(source, "set \"map.level\" to the level to use: \"Keep/Hall\", \"Keep/Tower\"");
    source.level_name = "Hall";
    assert_reads(source, "0,0:#####/...../#.#../");
    source.walls.values = (int[]){1};
    source.walls.value_count = 1;
    assert_reads(source, "0,0:#####/...../..#../");
    source.walls = (level_cell_query){true, .layers = {(const char *[]){"Rock"}, 1}};
    assert_reads(source, "no layer \"Rock\". It has: \"Entities\", \"Collisions\"");
    mem_free(source.file.bytes);
}

#define HEADER "type octile\nheight 2\nwidth 4\nmap\n"

TEST(a_moving_ai_map_tolerates_formatting_and_reports_errors) {
    const level_case cases[] = {
        {HEADER ".GS@\nOTW.\n", nullptr, "0,0:...#/###./"},
        {"\xef\xbb\xbfType octile\r\nWIDTH  4 \r\nheight\t2\r\n\r\nmap\r\n.GS@ \r\nOTW.", nullptr, "0,0:...#/###./"},
        {HEADER "....\n...\n", nullptr, "m:6: this row has 3 cells, and the width is 4"},
        {HEADER "..#.\n....\n", nullptr, "m:5: unknown character in column 3"},
        {HEADER "....\n", nullptr, "ends after 1 rows"},
        {HEADER "....\n....\n....", nullptr, "m:7: this row exceeds the map's height"},
        {"type octile\nheight 2\nmap\n", nullptr, "m:3: expected lines with"},
        {"type octile\nheight 2.5\n", nullptr, "m:2: expected a positive integer"},
        {"height 5000\nwidth 1\nmap\n", nullptr, "1 x 5000 is over the limit"},
        {HEADER "....\n....\n", "Walls", "only one grid"},
    };
    assert_cases(cases, COUNT_OF(cases));
}

/* By the crossing number of a ray toward -x. */
static bool is_inside(const ground_point *vertices, int count, ground_point point) {
    bool inside = false;
    for (int i = 0; i < count; i++) {
        const ground_point start = vertices[i], end = vertices[(i + 1) % count];
        const double side = (end.x - start.x) * (point.z - start.z) - (end.z - start.z) * (point.x - start.x);
        if ((start.z > point.z) != (end.z > point.z) && (side < 0) == (end.z > start.z)) inside = !inside;
    }
    return inside;
}

TEST(a_polygon_covers_the_cells_whose_centers_are_in_it) {
    rng_state rng = {21, 0};
    for (int trial = 0; trial < 300; trial++) {
        ground_point vertices[8];
        const level_object polygon = {.shape = LEVEL_SHAPE_POLYGON, .points = vertices, .point_count = 3 + trial % 6};
        for (int i = 0; i < COUNT_OF(vertices); i++)
            vertices[i] = (ground_point){12 * rng_next_unit(&rng) - 6, 12 * rng_next_unit(&rng) - 6};
        const cell_rect bounds = trial % 2 ? (cell_rect){-7, -7, 15, 15} : (cell_rect){-2, -3, 5, 4};
        uint8_t mask[15 * 15] = {};
        const bool has_cells = level_object_rasterize(&polygon, bounds, mask);
        for (int i = 0; i < rect_get_area(bounds); i++)
            assert_int_equal(mask[i],
                             is_inside(vertices, polygon.point_count, cell_get_center(rect_get_cell(bounds, i))));
        assert_int_equal(has_cells, memchr(mask, 1, sizeof mask) != nullptr);
    }
}

TEST(a_polyline_covers_a_connected_chain_of_the_cells_that_it_crosses) {
    rng_state rng = {23, 0};
    const cell_rect bounds = {-7, -7, 15, 15};
    for (int trial = 0; trial < 300; trial++) {
        ground_point ends[2];
        for (int i = 0; i < COUNT_OF(ends); i++)
            ends[i] = (ground_point){12 * rng_next_unit(&rng) - 6, 12 * rng_next_unit(&rng) - 6};
        uint8_t mask[15 * 15] = {};
        level_object_rasterize(&(level_object){.shape = LEVEL_SHAPE_POLYLINE, .points = ends, .point_count = 2}, bounds,
                               mask);
        for (int step = 0; step <= 200; step++)
            assert_true(mask[rect_get_cell_index(bounds, point_to_cell(point_lerp(ends[0], ends[1], step / 200.0)))]);
        int count = 0;
        for (int i = 0; i < COUNT_OF(mask); i++) count += mask[i];
        const grid_cell first = point_to_cell(ends[0]), last = point_to_cell(ends[1]);
        assert_int_equal(count, 1 + abs(last.x - first.x) + abs(last.z - first.z));
    }
}

#define XML_MAP(content) "<map width='2' height='1' tilewidth='8' tileheight='8'>" content "</map>"
#define XML_LAYER(data) XML_MAP("<layer name='Walls' width='2' height='1'>" data "</layer>")
#define XML_CSV(values) XML_LAYER("<data encoding='csv'>" values "</data>")

TEST(xml_is_read_in_every_form_that_tiled_has_written) {
    const level_case cases[] = {
        {XML_CSV("\r\n0,\r\n 3221225473,\r\n"), nullptr, "0,0:.#/"},
        {XML_LAYER("<data><tile gid='4'/><tile/></data>"), nullptr, "0,0:#./"},
        {XML_LAYER("<data encoding='base64'>\n   AAAAAAEA\n   AAA=\n  </data>"), nullptr, "0,0:.#/"},
        {XML_LAYER("<data encoding='csv'/>"), nullptr, "0,0:../"},
        {XML_LAYER("<future><data>9,9</data></future><data encoding='csv'><![CDATA[1,]]><!-- -->0</data>"), nullptr,
         "0,0:#./"},
        {"\xef\xbb\xbf<?xml version='1.0'?><!DOCTYPE map SYSTEM 'map.dtd'>" XML_CSV("1,0"), nullptr, "0,0:#./"},
        {"<?xml version='1.0' encoding='ISO-8859-1'?>" XML_MAP(
             "<layer name='W\xe4nde &amp; T\xfcren' width='2' height='1'><data encoding='csv'>1,0</data></layer>"),
         "Wände & Türen", "0,0:#./"},
        {"<map infinite='1'><layer><data encoding='csv'><chunk x='-3' y='2' width='3' "
         "height='1'>1,0,1</chunk></data></layer></map>",
         nullptr, "-3,2:#.#/"},
    };
    assert_cases(cases, COUNT_OF(cases));
}

TEST(invalid_xml_is_rejected_with_its_location) {
    const level_case cases[] = {
        {"<map>\n <layer>\n</map>", nullptr, "m:3:3: this is not valid XML: mismatched tag"},
        {"<html/>", nullptr, "found <html>"},
        {"<tileset tilewidth='8'/>", nullptr, "found a Tiled tileset"},
        {"<template><object/></template>", nullptr, "found a Tiled template"},
        {XML_CSV("1"), nullptr, "m:1:97: layers.0.data: the tile data has fewer tiles"},
        {XML_CSV("1,0,1"), nullptr, "more tiles"},
        {XML_CSV("1;0"), nullptr, "after 1 tiles, expected a comma"},
        {XML_CSV("1,4294967296"), nullptr, "after 1 tiles, expected a comma"},
        {XML_LAYER("<data encoding='hex'>01</data>"), nullptr, "expected csv or base64"},
        {XML_MAP("<objectgroup name='Walls'><object x='1,5'/></objectgroup>"), nullptr,
         "objects.0.x: expected a number"},
        {XML_MAP("<objectgroup name='Walls'><object><polygon points='0,0 8'/></object></objectgroup>"), nullptr,
         "polygon.1.y: expected a number"},
        {FOUR(FOUR(FOUR("<map>"))) "<map>", nullptr, "nesting depth is over the limit of 64"},
        {"<!DOCTYPE map [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>" XML_CSV("&b;"), nullptr, "may not declare entities"},
        {"<!DOCTYPE map [<!ENTITY a SYSTEM 'tiles.csv'>]>" XML_CSV("&a;"), nullptr, "may not declare entities"},
        {"<!DOCTYPE map SYSTEM 'map.dtd'>" XML_CSV("1,0&a;"), nullptr, "the entity &a; is undefined"},
    };
    assert_cases(cases, COUNT_OF(cases));
}

TEST(a_corrupted_map_is_read_or_rejected_with_a_message) {
    const char *const names[] = {"cellar-zstd.tmj", "cellar-infinite-zlib.tmj", "cellar-array.tmj", "keep.ldtk",
                                 "cellar.tmx"};
    rng_state rng = {22, 0};
    for (int i = 0; i < COUNT_OF(names); i++) {
        level_source source = load_fixture(names[i]);
        source.level_name = strstr(names[i], "ldtk") ? "Hall" : nullptr;
        for (int trial = 0; trial < 300; trial++) {
            char *byte = &source.file.bytes[rng_next_below(&rng, (int)source.file.size)];
            const char original = *byte;
            *byte = "-019e.Aa\"\0"[rng_next_below(&rng, 10)];
            assert_true(strlen(read_source(source).text) > 10);
            *byte = original;
        }
        mem_free(source.file.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_that_tiled_writes_gives_the_same_walls),
        cmocka_unit_test(the_wall_layer_is_never_guessed_among_several),
        cmocka_unit_test(an_invalid_map_is_rejected_with_its_cause),
        cmocka_unit_test(decompression_is_bounded_by_the_map_size),
        cmocka_unit_test(ldtk_gives_the_int_grid_of_the_level_that_is_named),
        cmocka_unit_test(a_moving_ai_map_tolerates_formatting_and_reports_errors),
        cmocka_unit_test(a_polygon_covers_the_cells_whose_centers_are_in_it),
        cmocka_unit_test(a_polyline_covers_a_connected_chain_of_the_cells_that_it_crosses),
        cmocka_unit_test(xml_is_read_in_every_form_that_tiled_has_written),
        cmocka_unit_test(invalid_xml_is_rejected_with_its_location),
        cmocka_unit_test(a_corrupted_map_is_read_or_rejected_with_a_message),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
