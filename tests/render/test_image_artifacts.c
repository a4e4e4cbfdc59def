/* Regression tests for leaks of light, weather and hidden cells, and for other artifacts. They read the executable's
 * PNG output. */
#include "cli/platform/path.h"
#include "core/scene/object_id.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sandbox.h"

/* Draws scene.json with the command line `flags`. */
static image_buffer draw_scene(const char *flags) {
    run_checked("fogsim run scene.json --out scene.png %s", flags);
    return read_png("scene.png");
}

/* Counts the pixels that change when `changed_flags` are appended to `flags`. */
static int count_changed_pixels(const char *flags, const char *changed_flags) {
    image_buffer original = draw_scene(flags), changed = draw_scene(path_format("%s %s", flags, changed_flags).text);
    const int count = image_count_differences(&original, &changed, 0);
    image_free(&original);
    image_free(&changed);
    return count;
}

static int count_pixels_with_color(const char *flags, uint32_t color) {
    image_buffer image = draw_scene(flags);
    int count = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++) count += image_get_color(&image, x, y) == color;
    image_free(&image);
    return count;
}

static int compute_brightness(const image_buffer *image, int x, int y) {
    const uint8_t *pixel = image_get_pixel(image, x, y);
    return pixel[0] + pixel[1] + pixel[2];
}

static double compute_mean_brightness(const char *flags) {
    image_buffer image = draw_scene(flags);
    double sum = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++) sum += compute_brightness(&image, x, y);
    const double mean = sum / (image.width * image.height);
    image_free(&image);
    return mean;
}

TEST(the_ground_of_unknown_cells_changes_no_pixel) {
    write_json("scene.json",
               "{'map': {'rows': ['###########', '#.........#', '#.........#', '#....#,...#', '#....#,,..#',"
               " '#....#,,,,#', '###########'], 'legend': {',': {'ground': 'sand'}}},"
               " 'hero': {'path': [[3, 1]]}, 'fog': {}, 'size': [640, 360]}");
    const char change[] = "--set 'map.legend={\",\": {\"ground\": \"grass\"}}'";
    assert_int_equal(count_changed_pixels("--at 1", change), 0);
    assert_true(count_changed_pixels("--at 1 --set fog.enabled=false", change) > 100);
}

#define OPEN_ROW "'#.......................#', "
#define OPEN_ROWS OPEN_ROW OPEN_ROW OPEN_ROW OPEN_ROW OPEN_ROW

TEST(an_unseen_wall_casts_no_shadow) {
    write_json("scene.json", "{'stage': 'outdoors', 'hero': {'path': [[4, 5]]}, 'fog': {}, 'size': [640, 360],"
                             " 'map': {'wall_height': 2.4, 'rows': ['#########################', " OPEN_ROWS
                             "'#..........#............#', " OPEN_ROWS "'#########################']}}");
    const char change[] = "--set 'map.rows.6=#.......................#'";
    assert_int_equal(count_changed_pixels("--at 1", change), 0);
    assert_true(count_changed_pixels("--at 1 --set fog.enabled=false", change) > 100);
}

TEST(a_torch_above_the_wall_height_does_not_light_the_room_behind_its_wall) {
    constexpr int PIXELS_PER_CELL = 16;
    write_json("scene.json",
               "{'map': {'rows': ['#########', '#.......#', '#.......#', '#########', '#.......#', '#.......#',"
               " '#########']}, 'hero': {'path': [[1, 5]], 'torch': {'intensity': 0}}, 'camera': {'mode': 'top'},"
               " 'size': [144, 112], 'objects': [{'shape': 'torch', 'position': [4, 1.5, 3.58], 'yaw': -90}]}");
    image_buffer lit = draw_scene("--at 1"), unlit = draw_scene("--at 1 --set objects=[]");
    for (int y = 0; y < 3 * PIXELS_PER_CELL; y++)
        for (int x = 0; x < lit.width; x++)
            assert_int_equal(image_get_color(&lit, x, y), image_get_color(&unlit, x, y));
    assert_true(compute_brightness(&lit, 88, 80) > compute_brightness(&unlit, 88, 80) + 60);
    image_free(&lit);
    image_free(&unlit);
}

TEST(the_follow_camera_shows_the_hero_behind_a_wall) {
    write_json("scene.json", "{'map': {'rows': ['#########', '#.......#', '#.......#', '#.......#', '#########'],"
                             " 'wall_height': 2.4}, 'hero': {'path': [[4, 3]]}, 'fog': {}, 'size': [640, 360]}");
    const uint32_t hero_color = object_id_compute_color(OBJECT_ID_INTACT, OBJECT_ID_HERO);
    const int unoccluded_count = count_pixels_with_color("--at 1 --layers ids --set map.wall_height=0.01", hero_color);
    assert_true(unoccluded_count > 500);
    assert_near(count_pixels_with_color("--at 1 --layers ids", hero_color), unoccluded_count, 0.02 * unoccluded_count);
    const int tunic_count = count_changed_pixels("--at 1 --set map.wall_height=0.01", "--set hero.color=#00ff00");
    assert_true(count_changed_pixels("--at 1", "--set hero.color=#00ff00") > 0.8 * tunic_count);
}

TEST(a_sealed_room_stays_dry_in_wind) {
    write_json(
        "scene.json",
        "{'hud': false, 'size': [320, 180], 'camera': {'position': [0, 1.5, 2.8], 'target': [0, 1.5, 0], 'fov': 80},"
        " 'weather': {'presets': {'rain': {'wind': [12, 0], 'lightning': 0}}, 'schedule': [{'preset': 'rain'}]},"
        " 'objects': [{'shape': 'box', 'size': [6.4, 0.2, 6.4], 'position': [0, 3, 0]},"
        " {'shape': 'box', 'size': [0.2, 3, 6.4], 'position': [-3.1, 0, 0]},"
        " {'shape': 'box', 'size': [0.2, 3, 6.4], 'position': [3.1, 0, 0]},"
        " {'shape': 'box', 'size': [6.4, 3, 0.2], 'position': [0, 0, -3.1]},"
        " {'shape': 'box', 'size': [6.4, 3, 0.2], 'position': [0, 0, 3.1]}]}");
    assert_int_equal(count_pixels_with_color("--at 1 --layers wet", 0), 320 * 180);
    assert_int_equal(count_pixels_with_color("--at 1 --layers wet --size 1280x720", 0), 1280 * 720);
    assert_int_equal(count_changed_pixels("--at 1 --set weather.intensity=10", "--set weather.rain_count=0"), 0);
    assert_int_equal(
        count_changed_pixels("--at 2 --set weather.intensity=10 --size 1280x720", "--set weather.rain_count=0"), 0);
    assert_true(count_changed_pixels("--at 1 --set objects.0.position.0=99", "--set weather.rain_count=0") > 100);
}

TEST(the_ground_under_a_sphere_is_a_disc_without_snow) {
    const reference_camera camera = {{0, 0.8, 3}, {0, 0.5, 0}, 40};
    write_json("scene.json",
               "{'ground': 'cobble', 'weather': {'schedule': [{'preset': 'snow'}]}, 'size': [640, 360],"
               " 'objects': [{'shape': 'sphere'}], 'camera': {'position': [0, 0.8, 3], 'target': [0, 0.5, 0]}}");
    image_buffer wet = draw_scene("--at 4 --layers wet"), ids = draw_scene("--at 4 --layers ids");
    int covered_count = 0, max_snow = 0;
    for (int y = 0; y < wet.height; y++) {
        for (int x = 0; x < wet.width; x++) {
            if (image_get_color(&ids, x, y) != object_id_compute_color(OBJECT_ID_INTACT, OBJECT_ID_GROUND)) continue;
            const reference_ray ray = reference_camera_compute_ray(&camera, &wet, x + 0.5, y + 0.5);
            const double depth = -ray.origin[1] / ray.direction[1];
            const double radius =
                hypot(ray.origin[0] + depth * ray.direction[0], ray.origin[2] + depth * ray.direction[2]);
            const int snow = image_get_pixel(&wet, x, y)[1];
            if (radius > 0.6) assert_true(snow > 240);
            if (radius > 0.36) continue; /* The filter and its offset toward the viewer each narrow the disc. */
            max_snow = MAX(max_snow, snow);
            covered_count++;
        }
    }
    assert_true(covered_count > 1000);
    assert_int_equal(max_snow, 0);
    image_free(&wet);
    image_free(&ids);
}

TEST(wet_stone_is_darker_than_dry_stone) {
    write_json("scene.json",
               "{'hud': false, 'size': [320, 180], 'camera': {'position': [0, 5, 2], 'target': [0, 0, 0]},"
               " 'weather': {'schedule': [{'preset': 'rain'}], 'presets': {'rain': {'lightning': 0}}}, 'objects': ["
               "{'shape': 'box', 'size': [30, 0.1, 30], 'position': [0, 0], 'surface': 'stone', 'color': '#808080'}]}");
    assert_true(compute_mean_brightness("--at 1") <
                0.95 * compute_mean_brightness("--at 1 --set weather.presets.rain.rain=0"));
}

/* Returns the row, with a fraction, at which column `x` falls halfway from its value at `lit_row` to that at
 * `shadowed_row`, which is above it. */
static double find_shadow_edge(const image_buffer *image, int x, int lit_row, int shadowed_row) {
    const int lit = compute_brightness(image, x, lit_row), shadowed = compute_brightness(image, x, shadowed_row);
    assert_true(lit > shadowed + 30);
    const double threshold = (lit + shadowed) / 2.0;
    int y = lit_row;
    while (compute_brightness(image, x, y) > threshold) y--;
    const int above = compute_brightness(image, x, y), below = compute_brightness(image, x, y + 1);
    return y + (threshold - above) / (below - above);
}

/* Returns the maximum distance of `values` from their least-squares line. */
static double compute_max_residual(const double *values, int count) {
    const double center = (count - 1) / 2.0;
    double mean = 0, covariance = 0, variance = 0, max_residual = 0;
    for (int i = 0; i < count; i++) {
        mean += values[i] / count;
        covariance += (i - center) * values[i];
        variance += (i - center) * (i - center);
    }
    for (int i = 0; i < count; i++)
        max_residual = MAX(max_residual, fabs(values[i] - mean - (i - center) * covariance / variance));
    return max_residual;
}

TEST(the_shadow_of_a_straight_eave_has_a_straight_edge) {
    /* The edge crosses the left half of the gable. It stays within MARGIN rows of a line that rises at 45 degrees. */
    enum { FIRST_COLUMN = 440, COLUMN_COUNT = 60, FIRST_ROW = 280, MARGIN = 20 };
    write_json("scene.json", "{'stage': 'outdoors', 'objects': [{'shape': 'house'}], 'size': [1280, 720],"
                             " 'camera': {'position': [1, 1.8, 4.5]}}");
    image_buffer image = draw_scene("--at 1");
    double edge_rows[COLUMN_COUNT];
    for (int i = 0; i < COLUMN_COUNT; i++)
        edge_rows[i] = find_shadow_edge(&image, FIRST_COLUMN + i, FIRST_ROW - i + MARGIN, FIRST_ROW - i - MARGIN);
    assert_near(compute_max_residual(edge_rows, COLUMN_COUNT), 0, 1);
    image_free(&image);
}

TEST(no_snow_passes_through_a_steep_thin_roof) {
    /* The roof rises from z = 0 toward -z, over the camera, and fills the upper part of the image. */
    write_json("scene.json",
               "{'hud': false, 'size': [320, 180], 'weather': {'schedule': [{'preset': 'snow'}], 'intensity': 10},"
               " 'objects': [{'shape': 'box', 'size': [30, 0.02, 60], 'roll': 75}],"
               " 'camera': {'position': [0, 1.5, -4.5], 'target': [0, 1.5, 0], 'fov': 60}}");
    const int rolls[] = {60, 75, 80};
    for (int i = 0; i < COUNT_OF(rolls); i++) {
        const file_path flags = path_format("--at %d --set objects.0.roll=%d", 3 + i, rolls[i]);
        assert_int_equal(count_changed_pixels(flags.text, "--set weather.snow_count=0"), 0);
        image_buffer wet = draw_scene(path_format("%s --layers wet", flags.text).text);
        for (int y = 0; y < wet.height; y++)
            for (int x = 0; x < wet.width; x++) assert_int_equal(image_get_color(&wet, x, y), 0);
        image_free(&wet);
    }
    assert_true(count_changed_pixels("--at 3 --set objects.0.roll=-75", "--set weather.snow_count=0") > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(the_ground_of_unknown_cells_changes_no_pixel),
        sandboxed_test(an_unseen_wall_casts_no_shadow),
        sandboxed_test(a_torch_above_the_wall_height_does_not_light_the_room_behind_its_wall),
        sandboxed_test(the_follow_camera_shows_the_hero_behind_a_wall),
        sandboxed_test(a_sealed_room_stays_dry_in_wind),
        sandboxed_test(the_ground_under_a_sphere_is_a_disc_without_snow),
        sandboxed_test(wet_stone_is_darker_than_dry_stone),
        sandboxed_test(the_shadow_of_a_straight_eave_has_a_straight_edge),
        sandboxed_test(no_snow_passes_through_a_steep_thin_roof),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
