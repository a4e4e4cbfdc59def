/* Runs the ffmpeg command in docs/farms.md. */
#include "tests/support/sandbox.h"

#include <unistd.h>

TEST(the_ffmpeg_recipe_encodes_an_odd_size_as_tagged_bt709) {
    const uint8_t color[] = {40, 200, 60}; /* With the BT.601 matrix, green would be off by over 20 levels. */
    constexpr int TOLERANCE = 3;
    image_buffer frame = image_create(65, 37, 3);
    for (int i = 0; i < frame.width * frame.height; i++) memcpy(frame.pixels + 3 * i, color, sizeof color);
    write_png("out/dungeon/frame_000001.png", &frame);
    image_free(&frame);

    run_checked("sed -n '/^ffmpeg /,/dungeon.mp4/p' \"$PROJECT\"/docs/farms.md >recipe && sh -e recipe </dev/null");
    assert_string_equal(
        run_checked("ffprobe -v error -of csv=p=0 -show_entries "
                    "stream=width,height,color_range,color_space,color_transfer,color_primaries dungeon.mp4"),
        "66,38,tv,bt709,iec61966-2-1,bt709\n");
    run_checked("ffmpeg -nostdin -i dungeon.mp4 -vf scale=in_color_matrix=bt709:flags=accurate_rnd+full_chroma_int "
                "decoded.png");
    image_buffer decoded = read_png("decoded.png");
    for (int channel = 0; channel < 3; channel++)
        assert_near(image_get_pixel(&decoded, 20, 10)[channel], color[channel], TOLERANCE);
    image_free(&decoded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(the_ffmpeg_recipe_encodes_an_odd_size_as_tagged_bt709),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
