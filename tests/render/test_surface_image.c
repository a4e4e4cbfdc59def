/* Puddles, patches of snow, footprints and the ground under broken roofs, as the wet layer shows them. */
#include "core/scene/object_id.h"
#include "tests/support/render_fixture.h"

enum { WETNESS, SNOW, PUDDLE };

#define RAIN "'schedule': [{'preset': 'rain'}]"
#define DEEP_SNOW "'settle_rate': 1000, 'footprint_fill_rate': 0, 'schedule': [{'preset': 'snow'}]"
/* Looks straight down on a square of 4 m about the origin. */
#define OVERHEAD "'camera': {'position': [0, 2, 0], 'target': [0, 0, 0], 'fov': 90}"
/* The same for a square of 60 m. */
#define HIGH_OVERHEAD "'camera': {'position': [0, 30, 0], 'target': [0, 0, 0], 'fov': 90}"

/* The mean of a channel, and the fractions of the pixels in which it is 0 and 255. */
typedef struct {
    double mean, empty, full;
} channel_summary;

static channel_summary summarize_channel(const image_buffer *image, int channel) {
    const int count = image->width * image->height;
    channel_summary summary = {};
    for (int i = 0; i < count; i++) {
        const int value = image_get_pixel(image, i % image->width, i / image->width)[channel];
        summary.mean += value / (255.0 * count);
        summary.empty += (double)(value == 0) / count;
        summary.full += (double)(value == 255) / count;
    }
    return summary;
}

static channel_summary draw_channel(int channel, int size) {
    image_buffer image = render_fixture_draw_layer(LAYER_WET, size, size);
    const channel_summary summary = summarize_channel(&image, channel);
    image_free(&image);
    return summary;
}

TEST(puddles_cover_the_given_fraction_of_the_ground) {
    const double fractions[] = {0, 0.1, 0.25, 0.6};
    for (int i = 0; i < COUNT_OF(fractions); i++) {
        render_fixture_load_scenario("{'seed': %d, 'weather': {" RAIN ", 'puddles': %g}, " HIGH_OVERHEAD "}", i,
                                     fractions[i]);
        render_fixture_seek_frame(0);
        assert_near(draw_channel(PUDDLE, 400).mean, fractions[i], 0.25 * fractions[i]);
    }
}

TEST(a_puddle_only_grows_as_its_level_rises) {
    render_fixture_load_scenario("{'weather': {" RAIN ", 'puddles': 0.5}, 'camera': {'position': [0, 5, 9]}}");
    frame_data *frame = render_fixture_seek_frame(0);
    image_buffer previous = image_create(128, 128, 3);
    for (int step = 1; step <= 10; step++) {
        frame->weather.puddle_level = 0.1F * (float)step;
        image_buffer image = render_fixture_draw_layer(LAYER_WET, 128, 128);
        for (int i = PUDDLE; i < 3 * 128 * 128; i += 3) assert_true(image.pixels[i] >= previous.pixels[i]);
        assert_true(summarize_channel(&image, PUDDLE).mean > summarize_channel(&previous, PUDDLE).mean + 0.02);
        image_free(&previous);
        previous = image;
    }
    image_free(&previous);
}

TEST(puddles_form_on_level_floors_but_not_on_slopes_props_or_under_roofs) {
    static const struct {
        const char *scene;
        double coverage;
    } cases[] = {
        {"'ground': false, 'objects': [{'shape': 'box', 'size': [9, 0.5, 9]}]", 1},
        {"'map': {'rows': ['.'], 'legend': {'.': {'shape': 'box', 'size': [1, 0.3, 1], 'terrain': 'floor'}}}", 1},
        {"'ground': false, 'objects': [{'shape': 'box', 'size': [9, 0.5, 9], 'pitch': 12}]", 0},
        {"'objects': [{'shape': 'box'}]", 0},
        {"'objects': [{'shape': 'box', 'size': [9, 0.1, 9], 'position': [0, 3, 0]}]", 0},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        render_fixture_load_scenario("{'weather': {" RAIN ", 'puddles': 1}, %s,"
                                     " 'camera': {'position': [0, 2, 0], 'target': [0, 0, 0], 'fov': 15}}",
                                     cases[i].scene);
        render_fixture_seek_frame(0);
        assert_near(draw_channel(PUDDLE, 32).mean, cases[i].coverage, 0.001);
    }
}

TEST(melting_snow_lies_in_patches_whose_area_is_the_snow_cover) {
    render_fixture_load_scenario("{'weather': {}, 'camera': {'position': [0, 12, 0], 'target': [0, 0, 0], 'fov': 90}}");
    frame_data *frame = render_fixture_seek_frame(0);
    const float covers[] = {0.2F, 0.5F, 0.8F};
    for (int i = 0; i < COUNT_OF(covers); i++) {
        frame->weather.snow_cover = covers[i];
        const channel_summary snow = draw_channel(SNOW, 400);
        assert_near(snow.mean, covers[i], 0.05);
        assert_true(snow.empty + snow.full > 0.75);
    }
}

/* Returns a channel of an OVERHEAD image at the ground point (`x`, `z`), from 0 to 1. */
static double read_ground(const image_buffer *image, double x, double z, int channel) {
    return image_get_pixel(image, (int)((x + 2) / 4 * image->width), (int)((z + 2) / 4 * image->height))[channel] /
           255.0;
}

TEST(a_footprint_has_a_wide_sole_and_a_narrow_heel) {
    render_fixture_load_scenario("{'weather': {" DEEP_SNOW "}, " OVERHEAD "}");
    frame_data *frame = render_fixture_seek_frame(5);
    const frame_footprint footprint = {{{0.5F, 0}}, {{0, -1}}, .length = 2, .depth = 1};
    frame->weather.footprints = &footprint;
    frame->weather.footprint_count = 1;
    image_buffer image = render_fixture_draw_layer(LAYER_WET, 200, 200);
    int widths[2] = {};
    for (int x = 0; x < 200; x++) {
        widths[0] += read_ground(&image, x / 50.0 - 2, -0.35, SNOW) < 0.5;
        widths[1] += read_ground(&image, x / 50.0 - 2, 0.65, SNOW) < 0.5;
    }
    assert_in_range(widths[1], 25, widths[0] - 5);
    assert_true(read_ground(&image, 0.5, 0, SNOW) < 0.2);
    assert_true(read_ground(&image, 0.5, -1.3, SNOW) == 1 && read_ground(&image, 0.5, 1.3, SNOW) == 1);
    image_free(&image);
}

TEST(every_footprint_of_a_long_trail_is_drawn) {
    render_fixture_load_scenario("{'weather': {" DEEP_SNOW "}, " OVERHEAD ", 'hero': {'route': 'straight', 'speed': 6,"
                                 " 'scale': 0.2, 'path': [[-1.7, -1], [1.7, -1], [1.7, 1], [-1.7, 1], [-9, 1]]}}");
    const frame_weather *weather = &render_fixture_seek_frame(120)->weather;
    image_buffer image = render_fixture_draw_layer(LAYER_WET, 400, 400);
    int drawn_count = 0;
    for (int i = 1; i < weather->footprint_count; i++) {
        const vec2s position = weather->footprints[i].position;
        if (position.x < -1.9F) continue;
        assert_true(read_ground(&image, position.x, position.y, SNOW) < 0.4);
        drawn_count++;
    }
    assert_true(drawn_count > 55);
    assert_near(read_ground(&image, 0, 0, SNOW), 1, 0);
    image_free(&image);
}

/* Returns the wetness of the ground at (`x`, 0) in `frame_number`, with any loose pieces out of the way. */
static double draw_ground_wetness(int frame_number, double x) {
    frame_data *frame = render_fixture_seek_frame(frame_number);
    for (int i = 0; frame->shatter.debris_count > 0 && i < frame->shatter.debris[0].count; i++) {
        frame_fragment *fragment = (frame_fragment *)&frame->shatter.fragments[i];
        if (!fragment->is_attached) fragment->face_count = 0;
    }
    image_buffer image = render_fixture_draw_layer(LAYER_WET, 200, 200);
    const double wetness = read_ground(&image, x, 0, WETNESS);
    image_free(&image);
    return wetness;
}

#define ROOF \
    "'objects': [{'id': 'roof', 'shape': 'box', 'size': [3, 0.1, 3], 'position': [0, 3, 0], 'breakable': true," \
    " 'pieces': 60, 'dynamic': false}]"

TEST(ground_under_a_roof_gets_wet_after_a_break_and_dries_after_a_restore) {
    render_fixture_load_scenario("{'weather': {" RAIN "}, " OVERHEAD ", " ROOF ", 'shatter': {'physics': 'simple'},"
                                 " 'hits': [{'at': 0.5, 'target': 'roof'}], 'events': [{'at': 2.5, 'do': 'restore'}]}");
    assert_near(draw_ground_wetness(29, 0), 0, 0);
    assert_near(draw_ground_wetness(31, 0), 1 - exp(-1.0 / 60), 0.005);
    assert_near(draw_ground_wetness(90, 0), 1 - exp(-1), 0.005);
    assert_near(draw_ground_wetness(91, 1.9), 1, 0);
    assert_near(draw_ground_wetness(151, 0), 1 - exp(-2), 0.02);
    assert_near(draw_ground_wetness(210, 0), (1 - exp(-2)) * exp(-1), 0.005);
    assert_near(draw_ground_wetness(211, 1.9), 1, 0);
}

TEST(each_hole_in_a_roof_wets_the_ground_below_it_from_its_own_time) {
    render_fixture_load_scenario("{'weather': {" RAIN "}, " OVERHEAD ", " ROOF ", 'hits': ["
                                 "{'at': 0.5, 'point': [-1.1, 3.1, 0], 'radius': 0.45},"
                                 " {'at': 1, 'point': [1.1, 3.1, 0], 'radius': 0.45}]}");
    assert_near(draw_ground_wetness(90, -1.1), 1 - exp(-1), 0.005);
    assert_near(draw_ground_wetness(91, 1.1), 1 - exp(-31.0 / 60), 0.005);
    assert_near(draw_ground_wetness(92, 0), 0, 0);
}

/* The roof is 3 m high, and the camera is below it. At the hit, the open ground is covered entirely. */
TEST(uncovered_ground_whitens_evenly_and_gradually) {
    render_fixture_load_scenario("{'weather': {'schedule': [{'preset': 'snow'}], 'snow_count': 0}, " ROOF ","
                                 " 'camera': {'position': [0, 1, 0], 'target': [0, 0, 0], 'fov': 90},"
                                 " 'shatter': {'dust': 0}, 'hits': [{'at': 5, 'target': 'roof'}]}");
    const int frame_offsets[] = {3, 15, 60, 180};
    for (int i = 0; i < COUNT_OF(frame_offsets); i++) {
        render_fixture_seek_frame(300 + frame_offsets[i])->shatter.debris_count = 0;
        image_buffer image = render_fixture_draw_layer(LAYER_WET, 40, 40);
        const double expected = 1 - exp(-0.45 * frame_offsets[i] / 60);
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                assert_near(image_get_pixel(&image, x, y)[SNOW] / 255.0, expected, 0.01);
        image_free(&image);
    }
}

/* A red slab high above no ground, which is seen from above after the weather has ended. */
#define SLAB_SCENARIO(preset, objects, hit) \
    "{'ground': false, 'camera': {'position': [0, 30, 0], 'target': [0, 0, 0], 'fov': 12}, 'shatter': {'dust': 0}," \
    " 'weather': {'settle_rate': 1000, 'melt_rate': 0, 'dry_rate': 0, 'blend_rate': 1000," \
    "  'schedule': [{'preset': '" preset "'}, {'at': 0.1, 'preset': 'clear'}]}," \
    " 'objects': [{'id': 'slab', 'shape': 'box', 'size': [2, 0.5, 2], 'position': [0, 3, 0], 'color': " \
    "'#c00000', " objects "}], 'hits': [{'at': 0.5, " hit "}]}"
#define BREAKING_SLAB(preset) \
    SLAB_SCENARIO(preset, "'breakable': true, 'pieces': 12, 'dynamic': false", "'target': 'slab', 'power': 0")
#define FALLING_SLAB(preset) \
    SLAB_SCENARIO(preset, "'dynamic': true}, {'id': 'post', 'shape': 'box', 'size': [0.4, 3, 0.4], 'breakable': true", \
                  "'target': 'post', 'power': 8")

/* Returns the fraction of the image in which the green of the color layer is that of snow. */
static double draw_white_fraction(void) {
    image_buffer image = render_fixture_draw_layer(LAYER_COLOR, 64, 64);
    int count = 0;
    for (int y = 24; y < 40; y++)
        for (int x = 24; x < 40; x++) count += image_get_pixel(&image, x, y)[1] > 150;
    image_free(&image);
    return count / 256.0;
}

TEST(falling_pieces_and_objects_keep_their_snow_and_wetness) {
    const struct {
        const char *scenario;
        int channel;
    } cases[] = {{BREAKING_SLAB("snow"), SNOW},
                 {BREAKING_SLAB("rain"), WETNESS},
                 {FALLING_SLAB("snow"), SNOW},
                 {FALLING_SLAB("rain"), WETNESS}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        render_fixture_load_scenario("%s", cases[i].scenario);
        render_fixture_seek_frame(29);
        const double initial = draw_channel(cases[i].channel, 64).mean;
        assert_true(initial > 0.1);
        assert_true(render_fixture_seek_frame(58)->weather.shelter_count > 0);
        assert_near(draw_channel(cases[i].channel, 64).mean, initial, 0.2 * initial);
        if (cases[i].channel == SNOW) assert_true(draw_white_fraction() > 0.7);
    }
}

TEST(cut_faces_have_no_snow_until_it_falls_on_them) {
    render_fixture_load_scenario(SLAB_SCENARIO("snow", "'breakable': true, 'pieces': 60, 'dynamic': false",
                                               "'point': [0, 3.5, 0], 'radius': 0.5, 'power': 8"));
    const frame_data *frame = render_fixture_seek_frame(45);
    image_buffer ids = render_fixture_draw_layer(LAYER_IDS, 128, 128),
                 wet = render_fixture_draw_layer(LAYER_WET, 128, 128);
    int cut_pixel_count = 0;
    for (int i = 0; i < frame->shatter.debris[0].count; i++) {
        const uint32_t color = object_id_compute_color(OBJECT_ID_CUT_FACE, frame->shatter.fragments[i].id_number);
        for (int pixel = 0; pixel < 128 * 128; pixel++) {
            const uint8_t *id = image_get_pixel(&ids, pixel % 128, pixel / 128);
            if ((uint32_t)(id[0] << 16 | id[1] << 8 | id[2]) != color) continue;
            assert_int_equal(image_get_pixel(&wet, pixel % 128, pixel / 128)[SNOW], 0);
            cut_pixel_count++;
        }
    }
    assert_true(cut_pixel_count > 50);
    image_free(&ids);
    image_free(&wet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(puddles_cover_the_given_fraction_of_the_ground),
        cmocka_unit_test(a_puddle_only_grows_as_its_level_rises),
        cmocka_unit_test(puddles_form_on_level_floors_but_not_on_slopes_props_or_under_roofs),
        cmocka_unit_test(melting_snow_lies_in_patches_whose_area_is_the_snow_cover),
        cmocka_unit_test(a_footprint_has_a_wide_sole_and_a_narrow_heel),
        cmocka_unit_test(every_footprint_of_a_long_trail_is_drawn),
        cmocka_unit_test(ground_under_a_roof_gets_wet_after_a_break_and_dries_after_a_restore),
        cmocka_unit_test(each_hole_in_a_roof_wets_the_ground_below_it_from_its_own_time),
        cmocka_unit_test(uncovered_ground_whitens_evenly_and_gradually),
        cmocka_unit_test(falling_pieces_and_objects_keep_their_snow_and_wetness),
        cmocka_unit_test(cut_faces_have_no_snow_until_it_falls_on_them),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
