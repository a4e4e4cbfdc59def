/* Tests of --video, --sheet and --versus. */
#include "cli/platform/path.h"
#include "render/hud/split_layout.h"
#include "tests/support/room_fixture.h"

TEST(ffmpeg_receives_every_frame_in_order_from_parallel_workers) {
    /* The mock ffmpeg copies its standard input to the path in its last argument. */
    run_checked("mkdir bin && echo 'for last; do :; done; cat >\"${last#file:}\"' >bin/ffmpeg && chmod +x bin/ffmpeg");
    run_checked("PATH=bin:$PATH " RUN_ROOM "--size 48x32 --frames 40 --every 2 --jobs 2 --out d --video raw.mp4");
    file_contents raw;
    assert_true(file_read("raw.mp4", &raw, &(error_info){}));
    assert_int_equal(raw.size, 20 * 48 * 32 * 3);
    for (int i = 0; i < 20; i++) {
        image_buffer image = read_png(path_format("d/frame_%06d.png", 2 * i + 2).text);
        for (int pixel_index = 0; pixel_index < 48 * 32; pixel_index++)
            assert_memory_equal(raw.bytes + 3 * (i * 48 * 32 + pixel_index), image.pixels + 4 * pixel_index, 3);
        image_free(&image);
    }
    free(raw.bytes);
}

static double probe_video_duration(const char *path, const char *codec_and_size) {
    const char *output = run_checked(
        "ffprobe -v error -show_entries stream=codec_name,width,height:format=duration -of csv=p=0 %s", path);
    assert_contains(output, codec_and_size);
    return strtod(strchr(output, '\n'), nullptr);
}

TEST(each_format_plays_in_real_time_at_an_odd_size) {
    const struct {
        const char *file, *flags, *expected_stream;
        double seconds;
    } cases[] = {{"a.mp4", "--replay uneven.jsonl", "h264,50,34", 0.4},
                 {"a.webm", "--range 31:60 --every 10", "vp9,49,33", 0.5},
                 {"a.gif", "--frames 12", "gif,49,33", 0.2}};
    run_checked("printf '{\"dt\": %%s}\\n' 0.25 0.001 0.002 0.1 0.047 >uneven.jsonl");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run_checked(RUN_ROOM "--size 49x33 --layers none --jobs 1 --out d --video %s %s", cases[i].file,
                    cases[i].flags);
        assert_near(probe_video_duration(cases[i].file, cases[i].expected_stream), cases[i].seconds, 0.011);
        assert_string_equal(run_checked("ls -A d | xargs"), "run.json trace.jsonl\n");
    }
}

/* Returns the index of the pixel of `image` at which `subimage` starts, or -1 if it does not occur. */
static int find_subimage(const image_buffer *image, const image_buffer *subimage) {
    for (int y = 0; y + subimage->height <= image->height; y++) {
        for (int x = 0; x + subimage->width <= image->width; x++) {
            int row = 0;
            while (row < subimage->height && !memcmp(image_get_pixel(image, x, y + row),
                                                     image_get_pixel(subimage, 0, row), 4 * (size_t)subimage->width))
                row++;
            if (row == subimage->height) return y * image->width + x;
        }
    }
    return -1;
}

TEST(a_sheet_has_twelve_evenly_spaced_frames_in_order) {
    assert_contains(run_checked(RUN_ROOM "--size 48x32 --frames 48 --every 2 --jobs 1 --out d --sheet a.png"),
                    "Sheet: a.png (12 frames)");
    assert_contains(run_checked(RUN_ROOM "--size 48x32 --frames 48 --layers none --jobs 1 --sheet b.png"),
                    "Drew 12 frames");
    run_checked("cmp a.png b.png");
    image_buffer sheet = read_png("a.png");
    for (int frame = 4, previous_offset = -1; frame <= 48; frame += 4) {
        image_buffer image = read_png(path_format("d/frame_%06d.png", frame).text);
        const int offset = find_subimage(&sheet, &image);
        assert_true(offset > previous_offset);
        previous_offset = offset;
        image_free(&image);
    }
    image_free(&sheet);
}

TEST(each_side_of_a_split_screen_is_its_own_scenario) {
    const char *const overrides[SPLIT_SIDE_COUNT] = {"", "--set fog.radius=2 --set map.wall_height=1"};
    run_checked(RUN_ROOM "--set camera.mode=top --size 161x60 --frames 40 --every 20 --jobs 1 --out d --versus "
                         "fog.radius=2 --versus map.wall_height=1");
    image_buffer screen = read_png("d/frame_000040.png");
    assert_true(screen.width == 161 && screen.height == 60);
    for (split_side side = 0; side < SPLIT_SIDE_COUNT; side++) {
        const pixel_rect viewport = split_layout_get_viewport(&screen, side);
        run_checked(RUN_ROOM "--set camera.mode=top --size %dx%d --at 2/3 --out a.png %s", viewport.width,
                    viewport.height, overrides[side]);
        image_buffer expected = read_png("a.png");
        assert_int_equal(find_subimage(&screen, &expected), viewport.y * screen.width + viewport.x);
        int label_pixel_count = 0;
        for (int i = 0; i < viewport.y * viewport.width; i++)
            label_pixel_count += image_get_pixel(&screen, viewport.x + i % viewport.width, i / viewport.width)[0] > 100;
        assert_true(label_pixel_count > 20);
        image_free(&expected);
    }
    image_free(&screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        room_test(ffmpeg_receives_every_frame_in_order_from_parallel_workers),
        room_test(each_format_plays_in_real_time_at_an_odd_size),
        room_test(a_sheet_has_twelve_evenly_spaced_frames_in_order),
        room_test(each_side_of_a_split_screen_is_its_own_scenario),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
