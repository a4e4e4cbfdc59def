/* Tests of rendered room fog, doors and combined systems, which read the executable's PNG output. */
#include "cli/platform/path.h"
#include "tests/support/sandbox.h"

TEST(each_pixel_of_a_corridor_follows_the_formula_of_the_cone) {
    constexpr int PIXELS_PER_CELL = 7;
    constexpr int IMAGE_SIZE = 53 * PIXELS_PER_CELL; /* On open ground the fog spans 26 cells in each direction. */
    write_json("open.json", "{'hero': {'path': [[0, 0]], 'facing': 30, 'scale': 0.1}, 'fog': {'mode': 'rooms'}, "
                            "'camera': {'mode': 'top'}, 'size': [371, 371]}");
    run_checked("fogsim run open.json --at 1 --layers fog --out a.png");
    image_buffer layer = read_png("a.png");
    for (int i = 0; i < IMAGE_SIZE * IMAGE_SIZE; i++) {
        const int column = i % IMAGE_SIZE, row = i / IMAGE_SIZE;
        const double x = (column + 0.5) / PIXELS_PER_CELL - 26.5, z = (row + 0.5) / PIXELS_PER_CELL - 26.5,
                     distance = hypot(x, z) + 1e-9;
        const double cosine = (x * cos(TAU / 12) - z * sin(TAU / 12)) / distance;
        const double cone = smoothstep(cos(74 / DEGREES_PER_RADIAN), cos(62 / DEGREES_PER_RADIAN), cosine) *
                            (1 - smoothstep(20.3125, 24.375, distance));
        assert_near(image_get_pixel(&layer, column, row)[0],
                    255 * fmax(1 - smoothstep(0.62 * 5.3125, 5.3125, distance), cone), 2);
    }
    image_free(&layer);
}

static bool is_area_black(const image_buffer *image, cell_rect cells, int pixels_per_cell) {
    for (int y = cells.z * pixels_per_cell; y < (cells.z + cells.height) * pixels_per_cell; y++)
        for (int x = cells.x * pixels_per_cell; x < (cells.x + cells.width) * pixels_per_cell; x++)
            if (memcmp(image_get_pixel(image, x, y), "\0\0\0", 3) != 0) return false;
    return true;
}

TEST(other_rooms_are_black_in_every_phase) {
    write_json("three.json", "{'map': {'rows': ['#################', '#...#########...#', '#...............#', "
                             "'#...###...###...#', '#######...#######', '#################'],"
                             " 'rooms': [[1, 1, 3, 3], [7, 3, 3, 2], [13, 1, 3, 3]]}, 'hero': {'path': [[2, 2], [14, "
                             "2]], 'speed': 3, 'scale': 0.3, 'torch': {'flame': 0}},"
                             " 'fog': {'mode': 'rooms'}, 'camera': {'mode': 'top'}, 'size': [136, 48], 'hud': false, "
                             "'objects': [{'shape': 'flare', 'position': [8, 3]}]}");
    run_checked("fogsim run three.json --every 5 --out d");
    for (int frame = 5; frame <= 300; frame += 5) {
        image_buffer image = read_png(path_format("d/frame_%06d.png", frame).text);
        assert_true(is_area_black(&image, (cell_rect){7, 3, 3, 2}, 8));
        assert_int_equal(is_area_black(&image, (cell_rect){1, 1, 3, 3}, 8), frame >= 30 + 20); /* Left at x = 3.5. */
        assert_int_equal(is_area_black(&image, (cell_rect){13, 1, 3, 3}, 8), frame < 210); /* Entered at x = 12.5. */
        image_free(&image);
    }
}

TEST(room_fog_minimap_does_not_depend_on_visibility) {
    run_checked(
        "r='fogsim run scenarios/rooms.json --size 640x360 --at 3'; $r --out a.png && $r --set fog.range_scale=0 "
        "--out b.png");
    image_buffer default_range = read_png("a.png"), zero_range = read_png("b.png");
    int floor_pixel_count = 0;
    for (int y = 16; y < 112; y++) {
        assert_memory_equal(image_get_pixel(&default_range, 492, y), image_get_pixel(&zero_range, 492, y),
                            4 * (size_t)130);
        for (int x = 492; x < 622; x++) floor_pixel_count += image_get_pixel(&zero_range, x, y)[2] > 60;
    }
    assert_true(floor_pixel_count > 1500);
    image_free(&default_range);
    image_free(&zero_range);
}

TEST(opened_door_transmits_light_in_the_same_frame) {
    const char *const lights[] = {"hero={\"path\":[[1,1]]}", "observers=[{\"path\":[[1,1]]}]"};
    write_json("door.json", "{'map': {'rows': ['...#...', '.......', '...#...'], 'doors': [{'cell': [3, 1]}]}, "
                            "'camera': {'mode': 'top'}, 'size': [112, 48],"
                            " 'events': [{'at': 1, 'do': 'open'}]}");
    for (int i = 0; i < COUNT_OF(lights); i++) {
        run_checked("fogsim run door.json --range 59:60 --set '%s' --out d", lights[i]);
        image_buffer closed = read_png("d/frame_000059.png"), open = read_png("d/frame_000060.png");
        assert_true(image_get_pixel(&open, 72, 24)[0] > image_get_pixel(&closed, 72, 24)[0] + 8);
        assert_near(image_get_pixel(&open, 72, 2)[0], image_get_pixel(&closed, 72, 2)[0], 3);
        image_free(&closed);
        image_free(&open);
    }
}

TEST(ruins_cells_without_a_seen_neighbor_are_black) {
    run_checked("fogsim run scenarios/ruins.json --frames 480 --every 30 --size 208x88 --set hud=false --set "
                "camera.mode=top --set fog.radius=3 --set shatter.power=4 --out d");
    loaded_scenario *scenario = scenario_load(
        &(scenario_source){"scenarios/ruins.json", nullptr, (const char *[]){"fog.radius=3"}, 1}, &(error_info){});
    sim_state *sim = sim_create(scenario);
    while (sim->frame < 480) {
        advance_simulation(sim, 30);
        image_buffer image = read_png(path_format("d/frame_%06d.png", sim->frame).text);
        for (int i = 0; i < rect_get_area(scenario->terrain.map.bounds); i++) {
            const grid_cell cell = rect_get_cell(scenario->terrain.map.bounds, i);
            bool is_near = false; /* The fog's edge is soft over one cell. */
            for (int neighbor = 0; neighbor < 9; neighbor++)
                is_near =
                    is_near ||
                    fog_get_cell(sim->fog, (grid_cell){cell.x + neighbor % 3 - 1, cell.z + neighbor / 3 - 1}).was_seen;
            assert_true(is_near || is_area_black(&image, (cell_rect){cell.x, cell.z, 1, 1}, 8));
        }
        image_free(&image);
    }
    free_simulation(sim);
}

TEST(hidden_object_that_intersects_a_closed_door_changes_no_pixel) {
    write_json("door.json",
               "{'map': {'rows': ['...#...', '.......', '...#...'], 'doors': [{'cell': [3, 1]}]}, 'fog': {},"
               " 'hero': {'path': [[0, 1]]}, 'camera': {'mode': 'top'}, 'size': [112, 48], 'hud': false}");
    run_checked(
        "r='fogsim run door.json --at 1'; $r --out a.png && $r --out b.png"
        " --set 'objects=[{\"shape\": \"box\", \"position\": [4, 1], \"size\": [4, 2, 0.5]}]' && cmp a.png b.png");
}

TEST(every_feature_at_once_draws_the_room_lit_and_the_next_black) {
    write_json(
        "all.json",
        "{'stage': 'outdoors', 'map': {'rows': ['...#ttt.', '....tt.c', '...#...p'], 'rooms': [[0, 0, 3, 3]],"
        " 'legend': {'t': {'shape': 'torch'}, 'c': {'shape': 'crate'}, 'p': {'shape': 'pot'}}},"
        " 'hero': {'path': [[5, 2]], 'torch': true}, 'fog': {'mode': 'rooms', 'memory': true},"
        " 'weather': {'schedule': [{'preset': 'rain'}]}, 'camera': {'mode': 'top'}, 'size': [64, 24], 'hud': false}");
    run_checked("fogsim run all.json --at 0.5 --out a.png");
    image_buffer image = read_png("a.png");
    assert_true(is_area_black(&image, (cell_rect){0, 0, 3, 3}, 8));
    assert_true(image_get_pixel(&image, 52, 12)[0] > 100);
    image_free(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(each_pixel_of_a_corridor_follows_the_formula_of_the_cone),
        sandboxed_test(other_rooms_are_black_in_every_phase),
        sandboxed_test(room_fog_minimap_does_not_depend_on_visibility),
        sandboxed_test(opened_door_transmits_light_in_the_same_frame),
        sandboxed_test(ruins_cells_without_a_seen_neighbor_are_black),
        sandboxed_test(hidden_object_that_intersects_a_closed_door_changes_no_pixel),
        sandboxed_test(every_feature_at_once_draws_the_room_lit_and_the_next_black),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
