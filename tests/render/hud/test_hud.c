/* Tests of fonts, label placement and the minimap, none of which needs OpenGL. */
#include "core/sim/frame_builder.h"
#include "render/hud/font_validation.h"
#include "render/hud/hud.h"
#include "render/hud/label_layout.h"
#include "tests/support/testing.h"

typedef VEC(uint8_t) byte_list;

/* Appends `numbers` as big-endian 16-bit words. */
static void append_words(byte_list *bytes, const int *numbers, int count) {
    for (int i = 0; i < 2 * count; i++) VEC_PUSH(*bytes, (uint8_t)(numbers[i / 2] >> (i % 2 ? 0 : 8)));
}
#define NUMBERS(...) (const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__}))
#define TAG(text) (text)[0] << 8 | (text)[1], (text)[2] << 8 | (text)[3]

/* Returns a TrueType font whose only character, U+D55C, is a filled square of one em. */
static byte_list make_square_font(bool is_collection) {
    const struct {
        const char *tag;
        const int *numbers;
        int count;
    } tables[] = {{"cmap", NUMBERS(0, 1, 3, 1, 0, 12, 6, 12, 0, 0xd55c, 1, 1)},
                  {"glyf", NUMBERS(1, 0, 0, 100, 100, 3, 0, 0x101, 0x101, 0, 0, 100, 0, 0, 100, 0, 0x10000 - 100, 0)},
                  {"head", NUMBERS(1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 100, [27] = 0)},
                  {"hhea", NUMBERS(1, 0, 100, [17] = 2)},
                  {"hmtx", NUMBERS(50, 0, 100, 0)},
                  {"loca", NUMBERS(0, 0, 18, 0)},
                  {"maxp", NUMBERS(0, 0x5000, 2, 0)}};
    byte_list font = {};
    if (is_collection) append_words(&font, NUMBERS(TAG("ttcf"), 1, 0, 0, 1, 0, 16));
    append_words(&font, NUMBERS(1, 0, COUNT_OF(tables), 0, 0, 0));
    int start = font.count + 16 * COUNT_OF(tables);
    for (int table_index = 0; table_index < COUNT_OF(tables); table_index++) {
        uint32_t sum = 0;
        for (int i = 0; i < tables[table_index].count; i++)
            sum += (uint32_t)tables[table_index].numbers[i] << (i % 2 ? 0 : 16);
        append_words(&font, NUMBERS(TAG(tables[table_index].tag), (int)(sum >> 16), (int)(sum & 0xffff), 0, start, 0,
                                    2 * tables[table_index].count));
        start += 2 * tables[table_index].count;
    }
    for (int table_index = 0; table_index < COUNT_OF(tables); table_index++)
        append_words(&font, tables[table_index].numbers, tables[table_index].count);
    return font;
}

static int count_color(const image_buffer *image, rgba_color color) {
    int count = 0;
    for (int i = 0; i < image->width * image->height; i++) count += memcmp(image->pixels + 3 * i, &color, 3) == 0;
    return count;
}

TEST(missing_characters_fall_back_to_the_embedded_font) {
    for (int is_collection = 0; is_collection < 2; is_collection++) {
        const byte_list bytes = make_square_font(is_collection);
        const frame_font file = {bytes.items, (size_t)bytes.count};
        assert_null(font_validate_file(file));
        hud_font *font = font_create();
        const float latin_width = font_measure_width(font, "ab", 20);
        image_buffer image = image_create(720, 720, 3);
        hud_draw(&image, font, &(frame_data){.hud = {.font = file, .title = "한"}});
        assert_in_range(count_color(&image, draw2d_text_color), 17 * 17, 19 * 19); /* The title's em is 18.9 pixels. */
        assert_near(font_measure_width(font, "a한b", 20), latin_width + 20, 1e-3);
        image_free(&image);
        font_destroy(font);
        free(bytes.items);
    }
}

TEST(truncated_or_corrupt_font_is_rejected) {
    const byte_list bytes = make_square_font(true);
    const size_t size = (size_t)bytes.count, glyph_offset = 16 + 12 + 7 * 16 + 24;
    for (size_t length = 0; length < size; length++) {
        uint8_t *copy = memcpy(MEM_NEW(uint8_t, length), bytes.items, length);
        assert_non_null(font_validate_file((frame_font){copy, length}));
        free(copy);
    }
    for (size_t offset = glyph_offset; offset < glyph_offset + 36; offset++) {
        bytes.items[offset] ^= 0x40;
        assert_string_equal(font_validate_file((frame_font){bytes.items, size}),
                            "the font is corrupt: a table does not match its checksum");
        bytes.items[offset] ^= 0x40;
    }
    assert_contains(font_validate_file((frame_font){(const uint8_t *)"wOF2", 4}), "web font");
    free(bytes.items);
}

TEST(font_with_an_invalid_head_table_is_rejected) {
    const byte_list bytes = make_square_font(false);
    constexpr size_t UNITS_PER_EM_LOW_BYTE = 12 + 7 * 16 + 24 + 36 + 19;
    assert_int_equal(bytes.items[UNITS_PER_EM_LOW_BYTE], 100);
    bytes.items[UNITS_PER_EM_LOW_BYTE] = 0;
    assert_contains(font_validate_file((frame_font){bytes.items, (size_t)bytes.count}), "the font is corrupt");
    free(bytes.items);
}

TEST(different_font_at_a_reused_address_replaces_the_cached_face) {
    const byte_list first = make_square_font(false), second = make_square_font(true);
    const frame_font file = {MEM_NEW(uint8_t, second.count), (size_t)second.count};
    hud_font *font = font_create();
    const float fallback_width = font_measure_width(font, "한", 20);
    const byte_list *contents[] = {&first, &second};
    for (int i = 0; i < COUNT_OF(contents); i++) {
        memcpy((uint8_t *)file.bytes, contents[i]->items, (size_t)contents[i]->count);
        font_set_primary_file(font, file);
        assert_near(font_measure_width(font, "한", 20), 20, 1e-3);
    }
    free((uint8_t *)file.bytes);
    font_set_primary_file(font, (frame_font){});
    assert_near(font_measure_width(font, "한", 20), fallback_width, 0);
    font_destroy(font);
    free(first.items);
    free(second.items);
}

TEST(text_does_not_depend_on_the_contents_of_the_glyph_cache) {
    hud_font *reused_font = font_create();
    for (int i = 0; i < 200; i++) {
        const float size = 8 + (float)(i % 50) / 4, x = (float)(i % 7) / 7;
        hud_font *new_font = font_create();
        image_buffer expected = image_create(256, 32, 3), actual = image_create(256, 32, 3);
        font_draw_text(&expected, new_font, "Visible Explored", size, x, 24, draw2d_text_color);
        font_draw_text(&actual, reused_font, "Visible Explored", size, x, 24, draw2d_text_color);
        assert_memory_equal(actual.pixels, expected.pixels, (size_t)256 * 32 * 3);
        image_free(&expected);
        image_free(&actual);
        font_destroy(new_font);
    }
    font_destroy(reused_font);
}

static bool rects_overlap(draw2d_rect first, draw2d_rect second) {
    return first.x < second.x + second.width && second.x < first.x + first.width &&
           first.y < second.y + second.height && second.y < first.y + first.height;
}

TEST(labels_stay_in_bounds_and_overlap_no_label_or_anchor) {
    constexpr int ANCHOR_COUNT = 14;
    rng_state rng = {.seed = 3};
    int placed_count = 0;
    for (int iteration = 0; iteration < 100; iteration++) {
        label_layout layout =
            label_layout_create((draw2d_rect){50, 20, 200, 120}, (float)(0.7 + 2 * rng_next_unit(&rng)));
        draw2d_rect rects[2 * ANCHOR_COUNT];
        int count = 0;
        for (; count < ANCHOR_COUNT; count++) {
            rects[count] =
                (draw2d_rect){(float)(46 + 200 * rng_next_unit(&rng)), (float)(16 + 120 * rng_next_unit(&rng)), 8, 8};
            label_layout_reserve_rect(&layout, rects[count]);
        }
        for (int anchor = 0; anchor < ANCHOR_COUNT; anchor++) {
            draw2d_rect label = {.width = (float)(10 + 40 * rng_next_unit(&rng)), .height = 14};
            if (!label_layout_position_label(&layout, rects[anchor], &label)) continue;
            assert_true(label.x >= 50 && label.x + label.width <= 250 && label.y >= 20 &&
                        label.y + label.height <= 140);
            for (int i = 0; i < count; i++) assert_false(rects_overlap(label, rects[i]));
            rects[count++] = label;
            placed_count++;
        }
        label_layout_free(&layout);
    }
    assert_true(placed_count > 100 * ANCHOR_COUNT * 3 / 4);
}

static int count_green_pixels(const sim_state *sim) {
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    image_buffer image = image_create(320, 180, 3);
    hud_font *font = font_create();
    hud_draw(&image, font, &frame);
    int count = 0;
    for (const uint8_t *pixel = image.pixels; pixel < image.pixels + 3 * 320 * 180; pixel += 3)
        count += pixel[1] > pixel[0] + 40 && pixel[1] > pixel[2] + 40;
    font_destroy(font);
    image_free(&image);
    frame_builder_free(&builder);
    return count;
}

#define DOOR(fog) \
    "{'map': {'rows': ['...#...', '.......', '...#...'], 'doors': [{'cell': [3, 1]}]}, 'hero': {'path': [[1, 1]]}, " \
    "'events': [{'at': 1, 'do': 'open'}], 'fog': {'minimap': true" fog "}}"

TEST(only_a_closed_door_is_green_on_the_minimap) {
    const char *const scenarios[] = {DOOR(""), DOOR(", 'mode': 'rooms'")};
    for (int i = 0; i < COUNT_OF(scenarios); i++) {
        sim_state *sim = run_simulation(scenarios[i], 59);
        assert_true(count_green_pixels(sim) >= 10 * 10); /* One cell. */
        advance_simulation(sim, 1);
        assert_int_equal(count_green_pixels(sim), 0);
        free_simulation(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_characters_fall_back_to_the_embedded_font),
        cmocka_unit_test(truncated_or_corrupt_font_is_rejected),
        cmocka_unit_test(font_with_an_invalid_head_table_is_rejected),
        cmocka_unit_test(different_font_at_a_reused_address_replaces_the_cached_face),
        cmocka_unit_test(text_does_not_depend_on_the_contents_of_the_glyph_cache),
        cmocka_unit_test(labels_stay_in_bounds_and_overlap_no_label_or_anchor),
        cmocka_unit_test(only_a_closed_door_is_green_on_the_minimap),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
