/* The project's own goldens pass, and slight changes to them fail by pixels alone, at the default limits. */
#include "core/scene/object_id.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sandbox.h"
#include "tests/support/thaw_scenario.h"

#define DUNGEON_AT(seconds) "fogsim run scenarios/dungeon.json --size 640x360 --out changed.png --at " #seconds
#define AT_4_S "golden/dungeon/frame_000240.png"
#define AT_29_S "golden/dungeon/frame_001740.png"

TEST(the_projects_goldens_pass) {
    assert_output_contains("fogsim test", 0, "ok   dungeon (4 images, ");
}

TEST(the_projects_goldens_pass_without_osmesa) {
    run_checked(WITHOUT_OSMESA "fogsim test --json results.json");
    run_checked("grep -q '\"backend\":.\"egl\"' results.json");
}

TEST(an_unchanged_frame_from_run_matches_its_golden) {
    run_checked(DUNGEON_AT(4) " && fogsim diff " AT_4_S " changed.png");
    run_checked(DUNGEON_AT(29) " && fogsim diff " AT_29_S " changed.png");
}

static void assert_scaling_fails(double color, double alpha, const char *expected_text) {
    path_list goldens = {};
    mem_arena arena = {};
    assert_true(path_list_files_recursive("golden", &arena, &goldens, &(error_info){}) && goldens.count > 0);
    for (int golden_index = 0; golden_index < goldens.count; golden_index++) {
        const file_path path = path_join("golden", goldens.items[golden_index]);
        if (!path_has_extension(path.text, ".png")) continue;
        image_buffer image = read_png(path.text);
        for (int i = 0; i < 4 * image.width * image.height; i++)
            image.pixels[i] = (uint8_t)lround(image.pixels[i] * (i % 4 == 3 ? alpha : color));
        write_png("changed.png", &image);
        assert_output_contains(path_format("fogsim diff '%s' changed.png", path.text).text, 1, expected_text);
        image_free(&image);
    }
    free(goldens.items);
    arena_free(&arena);
}

TEST(every_golden_fails_three_percent_darker) {
    assert_scaling_fails(0.97, 1, "FAIL");
}

TEST(every_golden_fails_with_alpha_at_95_percent) {
    assert_scaling_fails(1, 0.95, "13 levels more transparent");
}

TEST(remembered_cells_ten_percent_dimmer_fail) {
    assert_output_contains(DUNGEON_AT(4) " --set fog.memory_gain=1.035 && fogsim diff " AT_4_S " changed.png", 1,
                           "FAIL");
    assert_output_contains(DUNGEON_AT(29) " --set fog.memory_gain=1.035 && fogsim diff " AT_29_S " changed.png", 1,
                           "darker");
    assert_output_contains("fogsim test scenarios/dungeon.json --set fog.memory_gain=1.035", 1,
                           "frame 1740 (29 s): only the drawing changed: remembered area ");
}

TEST(a_missing_barrel_fails_whether_lit_or_remembered) {
    assert_output_contains(DUNGEON_AT(4) " --set 'map.rows.1=#bb....#.......#..........c#' && fogsim diff " AT_4_S
                                         " changed.png",
                           1, "densest near");
    assert_output_contains(DUNGEON_AT(29) " --set 'map.rows.10=####.###...........#.......#' && fogsim diff " AT_29_S
                                          " changed.png",
                           1, "densest near");
}

typedef struct {
    const char *golden, *seconds, *change;
} slight_change;

static void assert_all_fail(const char *name, const slight_change *changes, int count) {
    for (int i = 0; i < count; i++) {
        const file_path draw = path_format("fogsim run scenarios/%s.json --size 640x360 --out changed.png --at %s",
                                           name, changes[i].seconds);
        const file_path diff = path_format("fogsim diff golden/%s/%s.png changed.png", name, changes[i].golden);
        run_checked("%s && %s && %s %s", draw.text, diff.text, draw.text, changes[i].change);
        assert_output_contains(diff.text, 1, "FAIL");
    }
}

TEST(slight_changes_to_the_weather_fail) {
    const slight_change changes[] = {
        {"frame_000402", "6.7", "--set weather.presets.rain.fog_density=0.04025"},
        {"frame_000930", "15.5", "--set weather.presets.fog.fog_density=0.09775"},
        {"frame_000402", "6.7", "--set weather.rain_count=0"},
        {"frame_000402", "6.7", "--set weather.puddle_alpha=0"},
        {"frame_000690", "11.5", "--set weather.presets.snow.snow=0.9 --set weather.snow_count=1000"},
    };
    assert_all_fail("village", changes, COUNT_OF(changes));
}

TEST(the_sun_moved_by_two_degrees_fails) {
    const slight_change changes[] = {
        {"frame_000060", "1", "--set weather.presets.clear.sun_elevation=56.36"},
        {"frame_000060", "1", "--set weather.presets.clear.sun_azimuth=-37.54"},
    };
    assert_all_fail("village", changes, COUNT_OF(changes));
}

TEST(wetter_ground_fails_without_rain_or_puddles) {
    run_checked(
        "for wet in 0.5 0.7; do fogsim run scenarios/village.json --size 640x360 --at 7.9 --out $wet.png --set "
        "weather.rain_count=0"
        " --set weather.puddle_alpha=0 --set weather.presets.rain.rain=$wet --set objects.3.surface=plain || exit; "
        "done");
    assert_output_contains("fogsim diff 0.5.png 0.7.png", 1, "FAIL");
}

TEST(slight_changes_to_the_shattering_fail) {
    const slight_change changes[] = {
        {"frame_000087", "1.45", "--set shatter.power=1.05"},
        {"frame_000210", "3.5", "--set shatter.power=1.05"},
        {"frame_000087", "1.45", "--set objects.pot.inner_color=#b45f34"},
    };
    assert_all_fail("shatter", changes, COUNT_OF(changes));
}

static void draw_to_file(const char *path) {
    image_buffer image = render_fixture_draw_layer(LAYER_COLOR, 640, 360);
    write_png(path, &image);
    image_free(&image);
}

/* Draws a frame without its HUD into expected.png, and returns its data for the caller to modify. */
static frame_data *draw_expected_frame(const char *path, int frame_number) {
    static const char *const no_hud[] = {"hud=false"};
    render_fixture_set_scenario(scenario_load(&(scenario_source){path, nullptr, no_hud, 1}, &(error_info){}));
    frame_data *frame = render_fixture_seek_frame(frame_number);
    draw_to_file("expected.png");
    return frame;
}

TEST(one_wrong_fog_cell_fails_without_the_minimap) {
    static const struct {
        grid_cell cell;
        fog_texel texel;
    } invalid_cases[] = {{{2, 8}, {0, 255}}, {{9, 9}, {0, 0}}, {{9, 9}, {255, 255}}, {{5, 11}, {0, 255}}};
    frame_data *frame = draw_expected_frame("scenarios/dungeon.json", 1740);
    const fog_texture original = frame->fog.texture;
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        mem_arena arena = {};
        fog_texel *texels = arena_copy(&arena, original.texels, (size_t)rect_get_area(original.bounds), sizeof *texels);
        texels[rect_get_cell_index(original.bounds, invalid_cases[i].cell)] = invalid_cases[i].texel;
        frame->fog.texture.texels = texels;
        draw_to_file("actual.png");
        assert_output_contains("fogsim diff expected.png actual.png", 1, "densest near");
        arena_free(&arena);
    }
}

static int count_pixels(const image_buffer *ids, uint32_t color) {
    const uint8_t bytes[3] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color};
    int count = 0;
    for (int i = 0; i < ids->width * ids->height; i++) count += memcmp(&ids->pixels[4 * i], bytes, 3) == 0;
    return count;
}

TEST(a_missing_fragment_fails_if_it_covers_twenty_pixels) {
    run_checked("fogsim run scenarios/shatter.json --size 640x360 --at 1.45 --layers ids --out ids.png");
    image_buffer ids = read_png("ids.png");
    frame_data *frame = draw_expected_frame("scenarios/shatter.json", 87);
    int tested_count = 0;
    int fragment_count = 0;
    for (int i = 0; i < frame->shatter.debris_count; i++) fragment_count += frame->shatter.debris[i].count;
    for (int i = 0; i < fragment_count; i++) {
        frame_fragment *piece = (frame_fragment *)&frame->shatter.fragments[i];
        const int face_count = piece->face_count;
        if (count_pixels(&ids, object_id_compute_color(OBJECT_ID_FRAGMENT, piece->id_number)) +
                count_pixels(&ids, object_id_compute_color(OBJECT_ID_CUT_FACE, piece->id_number)) <
            20)
            continue;
        piece->face_count = 0;
        draw_to_file("actual.png");
        piece->face_count = face_count;
        assert_output_contains("fogsim diff expected.png actual.png", 1, "densest near");
        tested_count++;
    }
    assert_true(tested_count > 25);
    image_free(&ids);
}

/* Draws thaw.json with `flags` twice, and then with `change` as well, which alone must fail the comparison. */
static void assert_surface_change_fails(const char *flags, const char *change) {
    write_json("thaw.json", THAW_SCENARIO);
    const file_path draw = path_format("fogsim run thaw.json --size 640x360 --jobs 1 %s", flags);
    run_checked("%s --out golden.png && %s --out changed.png && fogsim diff golden.png changed.png", draw.text,
                draw.text);
    run_checked("%s %s --out changed.png", draw.text, change);
    assert_output_contains("fogsim diff golden.png changed.png", 1, "FAIL");
}

TEST(puddles_ten_percent_smaller_fail) {
    assert_surface_change_fails("--at 0.5 --set weather.schedule.0.preset=rain", "--set weather.puddles=0.225");
}

TEST(missing_footprints_fail) {
    assert_surface_change_fails("--at 2.9", "--set weather.footprints=false");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(the_projects_goldens_pass),
        sandboxed_test(the_projects_goldens_pass_without_osmesa),
        sandboxed_test(an_unchanged_frame_from_run_matches_its_golden),
        sandboxed_test(every_golden_fails_three_percent_darker),
        sandboxed_test(every_golden_fails_with_alpha_at_95_percent),
        sandboxed_test(remembered_cells_ten_percent_dimmer_fail),
        sandboxed_test(a_missing_barrel_fails_whether_lit_or_remembered),
        sandboxed_test(slight_changes_to_the_weather_fail),
        sandboxed_test(the_sun_moved_by_two_degrees_fails),
        sandboxed_test(wetter_ground_fails_without_rain_or_puddles),
        sandboxed_test(slight_changes_to_the_shattering_fail),
        sandboxed_test(one_wrong_fog_cell_fails_without_the_minimap),
        sandboxed_test(a_missing_fragment_fails_if_it_covers_twenty_pixels),
        sandboxed_test(puddles_ten_percent_smaller_fail),
        sandboxed_test(missing_footprints_fail),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
