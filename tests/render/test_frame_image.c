/* Tests of rendered fog, lighting and shapes, which read the executable's PNG output. */
#include "tests/support/sandbox.h"

/* The scale of images from the top-down camera. */
static constexpr int PIXELS_PER_CELL = 16;

static const uint8_t *get_pixel_at_position(const image_buffer *image, double x, double z) {
    return image_get_pixel(image, (int)((x + 0.5) * PIXELS_PER_CELL), (int)((z + 0.5) * PIXELS_PER_CELL));
}

static int compute_brightness(const uint8_t *pixel) {
    return pixel[0] + pixel[1] + pixel[2];
}

static sim_state *simulate_dungeon(int frame) {
    sim_state *sim = sim_create(scenario_load(&(scenario_source){.path = "scenarios/dungeon.json"}, &(error_info){}));
    advance_simulation(sim, frame);
    return sim;
}

#define RUN_DUNGEON_TOP_DOWN "fogsim run scenarios/dungeon.json --at 20 --size 448x288 --set camera.mode=top"

TEST(fog_layer_encodes_each_cell_state_at_its_center) {
    run_checked(RUN_DUNGEON_TOP_DOWN " --layers fog --out fog.png");
    image_buffer layer = read_png("fog.png");
    sim_state *sim = simulate_dungeon(1200);
    const cell_rect bounds = sim->scenario->terrain.map.bounds;
    for (int i = 0; i < rect_get_area(bounds); i++) {
        const grid_cell cell = rect_get_cell(bounds, i);
        const uint8_t *pixel =
            get_pixel_at_position(&layer, cell.x, cell.z); /* Offset from the center by half a pixel on each axis. */
        assert_near(pixel[0], 255 * fog_get_cell(sim->fog, cell).visible, 32);
        assert_near(pixel[1], 255 * fog_get_cell(sim->fog, cell).explored, 32);
    }
    free_simulation(sim);
    image_free(&layer);
}

static void assert_color_matches_state(const uint8_t *pixel, fog_cell state, int counts[3]) {
    if (state.visible > 0.9F) {
        assert_true(pixel[0] > pixel[2] + 5 && compute_brightness(pixel) > 60);
        counts[CELL_VISIBLE]++;
    } else if (state.visible == 0 && state.explored == 1) {
        assert_true(pixel[2] > pixel[0] + 10 && compute_brightness(pixel) > 40 && compute_brightness(pixel) < 200);
        counts[CELL_EXPLORED]++;
    } else if (!state.was_seen) {
        assert_true(compute_brightness(pixel) < 25);
        counts[CELL_UNKNOWN]++;
    }
}

TEST(view_and_minimap_show_visible_warm_explored_blue_and_unknown_black) {
    run_checked(RUN_DUNGEON_TOP_DOWN " --set hud=false --set fog.rays=false --out view.png"
                                     " --set 'map.legend={\"b\": {}, \"c\": {}}'");
    run_checked("fogsim run scenarios/dungeon.json --at 20 --out hud.png");
    image_buffer view = read_png("view.png"), hud = read_png("hud.png");
    sim_state *sim = simulate_dungeon(1200);
    const map_grid *map = &sim->scenario->terrain.map;
    int counts[3] = {};
    for (int i = 0; i < rect_get_area(map->bounds); i++) {
        const grid_cell cell = rect_get_cell(map->bounds, i);
        if (map->walls[i] || point_compute_distance(cell_get_center(cell), sim->hero.position) < 1.5) continue;
        assert_color_matches_state(get_pixel_at_position(&view, cell.x, cell.z), fog_get_cell(sim->fog, cell), counts);
        assert_color_matches_state(image_get_pixel(&hud, 1039 + 8 * cell.x, 25 + 8 * cell.z),
                                   fog_get_cell(sim->fog, cell), counts);
    }
    for (int i = 0; i < 3; i++) assert_true(counts[i] > 40);
    free_simulation(sim);
    image_free(&view);
    image_free(&hud);
}

/* The hero's room has one sealed room beside it, one below it, and one that touches it only at a corner. */
static const char sealed_rooms[] =
    "{'map': {'rows': ['#########', '#...#...#', '#...#...#', '#...#...#', '####..###', '#..##.###', '#########']},"
    " 'hero': {'path': [[1, 1], [3, 3]]}, 'fog': {'rays': true}, 'size': [144, 112], 'objects': []}";

TEST(floor_behind_a_wall_is_unlit) {
    write_json("rooms.json", sealed_rooms);
    run_checked("fogsim run rooms.json --at 3 --set camera.mode=top --set hud=false --set hero.torch.flame=0"
                " --layers color,fog --out top.png");
    image_buffer image = read_png("top.png"), layer = read_png("top.fog.png");
    const cell_rect dark_areas[] = {{5, 1, 3, 3}, {4, 4, 2, 1}, {1, 5, 2, 1}};
    for (int i = 0; i < COUNT_OF(dark_areas); i++) {
        for (int y = dark_areas[i].z * PIXELS_PER_CELL; y < (dark_areas[i].z + dark_areas[i].height) * PIXELS_PER_CELL;
             y++)
            for (int x = dark_areas[i].x * PIXELS_PER_CELL;
                 x < (dark_areas[i].x + dark_areas[i].width) * PIXELS_PER_CELL; x++)
                assert_int_equal(compute_brightness(image_get_pixel(&image, x, y)) +
                                     compute_brightness(image_get_pixel(&layer, x, y)),
                                 0);
    }
    assert_true(get_pixel_at_position(&layer, 3.45, 2)[0] > 250);
    image_free(&image);
    image_free(&layer);
}

TEST(objects_in_a_sealed_room_change_no_pixel_from_any_camera) {
    const char *const views[] = {"camera.mode=follow", "camera.mode=top",         "camera.mode=orbit",
                                 "camera.mode=fixed",  "camera.position=[8,2,2]", "camera.position=[0,1.6,2]",
                                 "stage=outdoors",     "hero.torch=false"};
    write_json("rooms.json", sealed_rooms);
    write_json("objects.txt",
               "objects=[{'shape': 'box', 'position': [5, 2], 'size': [1.6, 9, 1], 'glow': 3}, {'shape': "
               "'torch', 'position': [5, 2, 1]},"
               " {'shape': 'crate', 'position': [4, 4], 'yaw': 45, 'scale': 1.3}, {'shape': 'tree', "
               "'position': [2, 5], 'scale': 2}]");
    for (int i = 0; i < COUNT_OF(views); i++) {
        run_checked("r='fogsim run rooms.json --frames 120 --every 60 --layers color,fog --set %s --jobs 1';"
                    "$r --out empty && $r --set \"$(cat objects.txt)\" --out full && diff -r -x '*.json*' empty full",
                    views[i]);
    }
    run_checked(
        "r='fogsim run rooms.json --at 2 --set fog.enabled=false'; $r --out a.png && $r --set \"$(cat objects.txt)\" "
        "--out b.png && ! cmp a.png b.png");
}

TEST(an_object_that_overhangs_a_wall_stays_hidden_until_its_own_room_is_seen) {
    write_json("next.json",
               "{'map': {'rows': ['...#...', '...#...', '...#...', '.#####.', '.......']}, 'hero': {'path': [[2, 0]]},"
               " 'fog': {}, 'size': [112, 80], 'objects': [{'shape': 'tree', 'scale': 3, 'position': [4, 1], 'light': "
               "true}]}");
    run_checked(
        "fogsim run next.json --at 1 --out a.png && fogsim run next.json --at 1 --set objects=[] --out b.png && "
        "cmp a.png b.png");
}

TEST(occluded_lights_do_not_evict_visible_lights) {
    write_json("two.json", "{'map': {'rows': ['............', '############', '############', 'LLLLLLLLLLLL'], "
                           "'legend': {'L': {'light': {'flame': 0}}}},"
                           " 'camera': {'mode': 'top'}, 'size': [192, 64], 'objects': [{'position': [0, 0], 'light': "
                           "{'color': '#00ff00'}}]}");
    run_checked(
        "fogsim run two.json --at 1 --out a.png && fogsim run two.json --at 1 --set map.legend.L={} --out b.png");
    image_buffer with_occluded_lights = read_png("a.png"), without_occluded_lights = read_png("b.png");
    for (int x = 0; x < 12; x++)
        assert_near(get_pixel_at_position(&with_occluded_lights, x, 0)[1],
                    get_pixel_at_position(&without_occluded_lights, x, 0)[1], 1);
    image_free(&with_occluded_lights);
    image_free(&without_occluded_lights);
}

TEST(every_feature_fits_in_one_shader) {
    run_checked(
        "fogsim run scenarios/storm.json --at 3 --size 64x64 --out a.png --set 'objects.1.scatter={\"count\": 9, "
        "\"radius\": [0, 2]}'"
        " --set objects.3.position=[7,4] --set objects.4.surface=water");
}

#define HALL \
    "'map': {'rows': ['.........', '.........', '.........', '.........', '.........', '.........', '.........']"

TEST(the_hero_props_and_walls_cast_shadows_from_the_torch) {
    /* The torch is at about (4.3, 2.5): ahead of the hero and on its left. */
    write_json("hall.json", "{" HALL "}, 'hero': {'path': [[4, 3]]}, 'camera': {'mode': 'top'}, 'size': [144, 112]}");
    run_checked("fogsim run hall.json --at 0 --out open.png");
    run_checked("fogsim run hall.json --at 0 --set map.rows.1=.....#... --set "
                "'objects.0={\"shape\":\"barrel\",\"position\":[6,2.5]}' --out blocked.png");
    image_buffer unblocked = read_png("open.png"), blocked = read_png("blocked.png");
    assert_true(get_pixel_at_position(&blocked, 6.8, 2.5)[0] < 0.8 * get_pixel_at_position(&unblocked, 6.8, 2.5)[0]);
    assert_true(get_pixel_at_position(&blocked, 5.3, 0.2)[0] < 0.8 * get_pixel_at_position(&unblocked, 5.3, 0.2)[0]);
    assert_int_equal(get_pixel_at_position(&blocked, 2, 2)[0], get_pixel_at_position(&unblocked, 2, 2)[0]);
    /* The hero's shadow is continuous: each point is darker than its reflection through the torch's position. */
    for (int step = 0; step < 8; step++) {
        const double distance = 1.15 + 0.1 * step, x = 0.55 * distance, z = 0.83 * distance;
        assert_true(get_pixel_at_position(&unblocked, 4.33 - x, 2.47 + z)[0] <
                    0.8 * get_pixel_at_position(&unblocked, 4.33 + x, 2.47 - z)[0]);
    }
    image_free(&unblocked);
    image_free(&blocked);
}

TEST(wall_occludes_a_point_light) {
    write_json("lamp.json",
               "{'map': {'rows': ['...#...', '...#...', '...#...']}, 'camera': {'mode': 'top'}, 'size': [112, 48],"
               " 'objects': [{'position': [2, 1], 'light': {'height': 1}}]}");
    run_checked(
        "fogsim run lamp.json --at 1 --out on.png && fogsim run lamp.json --at 1 --set objects.0.light=false --out "
        "off.png");
    image_buffer lit = read_png("on.png"), unlit = read_png("off.png");
    assert_true(get_pixel_at_position(&lit, 0, 1)[0] > get_pixel_at_position(&unlit, 0, 1)[0] + 10);
    assert_memory_equal(get_pixel_at_position(&lit, 4, 1), get_pixel_at_position(&unlit, 4, 1), 3);
    image_free(&lit);
    image_free(&unlit);
}

TEST(every_shape_covers_its_origin_from_above) {
    const char *const shapes[] = {"box",   "wedge",  "cylinder", "cone",  "sphere", "crate",
                                  "pot",   "pillar", "barrel",   "chest", "torch",  "lamp",
                                  "house", "tree",   "conifer",  "bush",  "rock",   "flower"};
    write_json("one.json", "{'ground': false, 'size': [64, 64], 'objects': [{'shape': 'box'}], 'camera': {'position': "
                           "[0, 20, 0.1], 'target': [0, 0], 'fov': 8}}");
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        run_checked("fogsim run one.json --at 0 --layers fog --set objects.0.shape=%s --out one.png", shapes[i]);
        image_buffer layer = read_png("one.png");
        assert_int_equal(image_get_pixel(&layer, 32, 32)[0], 255);
        assert_int_equal(image_get_pixel(&layer, 0, 0)[0], 0);
        image_free(&layer);
    }
}

TEST(any_size_can_be_drawn) {
    const int sizes[][2] = {{1, 1}, {390, 844}, {3, 500}, {500, 3}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        run_checked("fogsim run scenarios/dungeon.json --at 1 --size %dx%d --set hud.title=Title --out a.png",
                    sizes[i][0], sizes[i][1]);
        image_buffer image = read_png("a.png");
        assert_int_equal(image.width, sizes[i][0]);
        assert_int_equal(image.height, sizes[i][1]);
        image_free(&image);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(fog_layer_encodes_each_cell_state_at_its_center),
        sandboxed_test(view_and_minimap_show_visible_warm_explored_blue_and_unknown_black),
        sandboxed_test(floor_behind_a_wall_is_unlit),
        sandboxed_test(objects_in_a_sealed_room_change_no_pixel_from_any_camera),
        sandboxed_test(an_object_that_overhangs_a_wall_stays_hidden_until_its_own_room_is_seen),
        sandboxed_test(occluded_lights_do_not_evict_visible_lights),
        sandboxed_test(every_feature_fits_in_one_shader),
        sandboxed_test(the_hero_props_and_walls_cast_shadows_from_the_torch),
        sandboxed_test(wall_occludes_a_point_light),
        sandboxed_test(every_shape_covers_its_origin_from_above),
        sandboxed_test(any_size_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
