/* Tests of rendered point lights, which read the executable's PNG output. */
#include "tests/support/sandbox.h"

TEST(forty_point_lights_all_illuminate_one_mesh) {
    write_json(
        "hall.json",
        "{'map': {'rows': ['........................................']}, 'camera': {'mode': 'top'}, 'size': [160, 4],"
        " 'objects': [{'shape': 'box', 'position': [19.5, 0], 'size': [40, 0.01, 1]},"
        " {'light': {'height': 0.5, 'range': 2, 'intensity': 1, 'flicker': 0, 'flame': 0},"
        " 'scatter': {'count': 40, 'path': [[-0.5, 0], [39.5, 0]]}}]}");
    run_checked("fogsim run hall.json --at 0 --out lit.png && fogsim run hall.json --at 0 --set "
                "objects.1.light.intensity=0 --out dark.png");
    image_buffer lit = read_png("lit.png"), dark = read_png("dark.png");
    for (int x = 2; x < lit.width; x += 4)
        assert_true(image_get_pixel(&lit, x, 2)[0] > image_get_pixel(&dark, x, 2)[0] + 30);
    image_free(&lit);
    image_free(&dark);
}

TEST(tone_mapping_is_monotonic_and_saturates_to_white) {
    write_json("spot.json",
               "{'map': {'rows': ['................']}, 'camera': {'mode': 'top'}, 'size': [256, 16],"
               " 'objects': [{'shape': 'box', 'position': [7.5, 0], 'size': [16, 0.01, 1]},"
               " {'position': [15.5, 0], 'light': {'intensity': 5000, 'decay': 4, 'range': 99, 'flame': 0}}]}");
    run_checked("fogsim run spot.json --at 0 --out a.png");
    image_buffer image = read_png("a.png");
    for (int channel = 0; channel < 3; channel++) {
        for (int x = 1; x < image.width; x++)
            assert_true(image_get_pixel(&image, x, 8)[channel] + 1 >= image_get_pixel(&image, x - 1, 8)[channel]);
        assert_true(image_get_pixel(&image, 0, 8)[channel] < 150 && image_get_pixel(&image, 255, 8)[channel] > 250);
    }
    image_free(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(forty_point_lights_all_illuminate_one_mesh),
        sandboxed_test(tone_mapping_is_monotonic_and_saturates_to_white),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
