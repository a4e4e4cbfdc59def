/* Draws the tile art of the levels in tests/fixtures/levels, and of generated ones. */
#include "core/base/string_buffer.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sandbox.h"

#include <stdio.h>

#define LEVELS "tests/fixtures/levels/"
#define PLAN(file) "{'map': {'file': '" LEVELS file "', 'walls': []}, 'camera': {'mode': 'top'}}"

/* The approximations of the sRGB curve in the kernel account for it. */
static constexpr int TOLERANCE = 4;

static void assert_pixel(const image_buffer *image, int x, int y, const uint8_t expected[static 3]) {
    const uint8_t *actual = image_get_pixel(image, x, y);
    for (int channel = 0; channel < 3; channel++)
        if (abs(actual[channel] - expected[channel]) > TOLERANCE)
            fail_msg("channel %d of pixel (%d, %d) is %d, expected %d", channel, x, y, actual[channel],
                     expected[channel]);
}

static image_buffer draw_plan(const char *json, int width, int height) {
    render_fixture_load_scenario("%s", json);
    render_fixture_seek_frame(1);
    return render_fixture_draw_layer(LAYER_COLOR, width, height);
}

TEST(a_plan_matches_the_image_that_tiled_draws_and_stays_sharp_when_magnified) {
    constexpr int TOP_MARGIN = 2; /* Tiled extends its image by the offsets of the layers. */
    image_buffer expected = read_png(LEVELS "gallery.png");
    const char *const scenarios[] = {PLAN("gallery.tmx"), PLAN("gallery.tmj")};
    for (int i = 0; i < COUNT_OF(scenarios); i++) {
        for (int scale = 1; scale <= 5; scale += 4) {
            image_buffer image = draw_plan(scenarios[i], 48 * scale, 36 * scale);
            for (int y = 0; y < image.height; y++)
                for (int x = 0; x < image.width; x++)
                    assert_pixel(&image, x, y, image_get_pixel(&expected, x / scale, y / scale + TOP_MARGIN));
            image_free(&image);
        }
    }
    image_free(&expected);
}

TEST(ldtk_tiles_are_flipped_and_blended_from_the_last_layer_to_the_first) {
    image_buffer atlas = read_png(LEVELS "atlas.png"), image = draw_plan(PLAN("marsh.ldtk"), 24, 12);
    for (int y = 0; y < 6; y++) {
        for (int x = 0; x < 6; x++) {
            assert_pixel(&image, x, y, image_get_pixel(&atlas, 6 - x, 1 + y));
            const uint8_t *below = image_get_pixel(&atlas, 1 + x, 9 + y),
                          *above = image_get_pixel(&atlas, 9 + x, 6 - y);
            uint8_t blended[3];
            for (int channel = 0; channel < 3; channel++)
                blended[channel] = (uint8_t)((3 * below[channel] + above[channel]) / 4);
            assert_pixel(&image, 6 + x, y, blended);
            assert_pixel(&image, x, 6 + y, (uint8_t[]){0x20, 0x40, 0x60});
        }
    }
    image_free(&atlas);
    image_free(&image);
}

/* Writes a map whose cells all have the first tile of atlas.png, except the one at `index`, which has `tile`. Column
 * `wall_column` is a wall. */
static void write_level(int size, int wall_column, int index, int tile) {
    FILE *out = fopen("level.tmx", "w");
    if (!out) abort();
    fprintf(out,
            "<map width='%d' height='%d' tilewidth='6' tileheight='6'><tileset firstgid='1' tilewidth='6' "
            "tileheight='6' margin='1' spacing='2'><image source='atlas.png'/></tileset>"
            "<objectgroup name='Walls'><object x='%d' width='6' height='%d'/></objectgroup>"
            "<layer width='%d' height='%d'><data encoding='csv'>",
            size, size, 6 * wall_column, 6 * size, size, size);
    for (int i = 0; i < size * size; i++) fprintf(out, "%d,", i == index ? tile : 1);
    fputs("</data></layer></map>", out);
    fclose(out);
}

static string_buffer atlas_path;

static double decode_channel(uint8_t byte) {
    const double value = byte / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

/* The margins of the atlas are pure green, so any bleeding or aliasing changes a pixel. */
TEST(distant_art_is_the_average_of_its_tile) {
    run_checked("cp '%s' .", atlas_path.text);
    image_buffer atlas = read_png("atlas.png");
    uint8_t average[3];
    for (int channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (int i = 0; i < 36; i++) sum += decode_channel(image_get_pixel(&atlas, 1 + i % 6, 1 + i / 6)[channel]);
        average[channel] = (uint8_t)lround(255 * (1.055 * pow(sum / 36, 1 / 2.4) - 0.055));
    }
    write_level(101, -1, 0, 1);
    const int sizes[] = {97, 43, 7};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        image_buffer image = draw_plan("{'map': {'file': 'level.tmx'}, 'camera': {'mode': 'top'}}", sizes[i], sizes[i]);
        for (int k = 0; k < sizes[i] * sizes[i]; k++) assert_pixel(&image, k % sizes[i], k / sizes[i], average);
        image_free(&image);
    }
    image_free(&atlas);
}

static image_buffer draw_fogged_level(const char *camera, int index, int tile) {
    write_level(7, 4, index, tile);
    render_fixture_load_scenario("{'map': {'file': 'level.tmx'}, 'fog': {'radius': 2.5}, 'hero': {'path': [[3, 1]]},"
                                 " 'camera': {'mode': '%s'}, 'hud': false}",
                                 camera);
    render_fixture_seek_frame(30);
    return render_fixture_draw_layer(LAYER_COLOR, 60, 60);
}

TEST(the_art_of_a_cell_shows_only_once_it_has_been_seen) {
    run_checked("cp '%s' .", atlas_path.text);
    const char *const cameras[] = {"top", "fixed"};
    for (int camera = 0; camera < COUNT_OF(cameras); camera++) {
        image_buffer original = draw_fogged_level(cameras[camera], 0, 1);
        int seen_count = 0;
        for (int index = 14; index < 35; index++) {
            image_buffer changed = draw_fogged_level(cameras[camera], index, 2);
            const int difference_count = image_count_differences(&original, &changed, 0);
            const bool was_seen =
                fog_get_cell(render_fixture_get_simulation()->fog, (grid_cell){index % 7, index / 7}).was_seen;
            if (!was_seen) assert_int_equal(difference_count, 0);
            seen_count += difference_count > 0;
            image_free(&changed);
        }
        assert_true(seen_count >= 4);
        image_free(&original);
    }
}

TEST(a_plan_tells_walls_from_floor_with_and_without_art) {
    image_buffer plain = draw_plan("{'map': {'rows': ['.#.'], 'plan': true}, 'camera': {'mode': 'top'}}", 60, 20);
    assert_true(image_get_pixel(&plain, 10, 10)[1] > 2 * image_get_pixel(&plain, 30, 10)[1]);
    image_free(&plain);
    image_buffer outlined =
        draw_plan("{'map': {'file': '" LEVELS "marsh.ldtk', 'walls': 'Crate'}, 'camera': {'mode': 'top'}}", 96, 48);
    assert_true(image_get_pixel(&outlined, 72, 36)[2] < 0x20);
    assert_pixel(&outlined, 70, 36, (uint8_t[]){0x20, 0x40, 0x60});
    assert_pixel(&outlined, 84, 36, (uint8_t[]){0x20, 0x40, 0x60});
    image_free(&outlined);
}

int main(void) {
    char *path = realpath(LEVELS "atlas.png", nullptr);
    atlas_path = string_buffer_format("%s", path ? path : "");
    free(path);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_matches_the_image_that_tiled_draws_and_stays_sharp_when_magnified),
        cmocka_unit_test(ldtk_tiles_are_flipped_and_blended_from_the_last_layer_to_the_first),
        sandboxed_test(distant_art_is_the_average_of_its_tile),
        sandboxed_test(the_art_of_a_cell_shows_only_once_it_has_been_seen),
        cmocka_unit_test(a_plan_tells_walls_from_floor_with_and_without_art),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
