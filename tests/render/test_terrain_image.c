/* Property tests on random maps: walls against a brute-force ray cast, and independence of cells that were never seen.
 */
#include "core/scene/object_id.h"
#include "render/geometry/wall_raycast.h"
#include "tests/support/render_fixture.h"

static constexpr int MAX_MAP_SIZE = 160;
static constexpr double WALL_HEIGHT = 1.25;

typedef struct {
    int width, height;
    char symbols[MAX_MAP_SIZE][MAX_MAP_SIZE];
} symbol_map;

/* Each cell is a uniformly chosen character of `symbols`. */
static void generate_map(symbol_map *map, rng_state *rng, int width, int height, const char *symbols) {
    *map = (symbol_map){.width = width, .height = height};
    for (int z = 0; z < height; z++)
        for (int x = 0; x < width; x++) map->symbols[z][x] = symbols[rng_next_below(rng, (int)strlen(symbols))];
}

/* Returns the items of `map.rows`, which are valid until the next call. */
static const char *format_rows(const symbol_map *map) {
    static char text[MAX_MAP_SIZE * (MAX_MAP_SIZE + 3)];
    char *end = text;
    for (int z = 0; z < map->height; z++)
        end = stpcpy(mempcpy(stpcpy(end, z > 0 ? ",'" : "'"), map->symbols[z], (size_t)map->width), "'");
    return text;
}

/* The faces of a wall are in the order of map_neighbor_offsets. */
typedef enum { HIT_EAST, HIT_WEST, HIT_SOUTH, HIT_NORTH, HIT_TOP, HIT_GROUND, HIT_NOTHING } hit_surface;

typedef struct {
    hit_surface surface;
    double depth;
} ray_hit;

/* Slab test. It replaces `nearest` if `ray` enters the wall in cell (`x`, `z`) before it. */
static void intersect_wall(const reference_ray *ray, int x, int z, ray_hit *nearest) {
    static const hit_surface entry_surfaces[3][2] = {
        {HIT_EAST, HIT_WEST}, {HIT_TOP, HIT_GROUND}, {HIT_SOUTH, HIT_NORTH}};
    const double min[] = {x - 0.5, 0, z - 0.5}, max[] = {x + 0.5, WALL_HEIGHT, z + 0.5};
    ray_hit entry = {HIT_NOTHING, 0};
    double exit_depth = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double first = (min[axis] - ray->origin[axis]) / ray->direction[axis];
        const double second = (max[axis] - ray->origin[axis]) / ray->direction[axis];
        if (MIN(first, second) > entry.depth)
            entry = (ray_hit){entry_surfaces[axis][ray->direction[axis] > 0], MIN(first, second)};
        exit_depth = MIN(exit_depth, MAX(first, second));
    }
    if (entry.depth <= exit_depth && entry.depth < nearest->depth) *nearest = entry;
}

/* Tests every wall in the bounding rectangle of the part of `ray` that is between the wall tops and the ground. The
 * origin of `ray` is above the walls. */
static ray_hit cast_ray(const symbol_map *map, reference_ray ray) {
    if (ray.direction[1] >= 0) return (ray_hit){HIT_NOTHING, INFINITY};
    const double top_depth = (WALL_HEIGHT - ray.origin[1]) / ray.direction[1],
                 ground_depth = -ray.origin[1] / ray.direction[1];
    const double top_x = ray.origin[0] + top_depth * ray.direction[0],
                 top_z = ray.origin[2] + top_depth * ray.direction[2];
    const double ground_x = ray.origin[0] + ground_depth * ray.direction[0],
                 ground_z = ray.origin[2] + ground_depth * ray.direction[2];
    const bool has_ground =
        ground_x > -0.5 && ground_x < map->width - 0.5 && ground_z > -0.5 && ground_z < map->height - 0.5;
    ray_hit nearest = {has_ground ? HIT_GROUND : HIT_NOTHING, ground_depth};
    const int first_x = (int)CLAMP(MIN(top_x, ground_x), 0, map->width),
              first_z = (int)CLAMP(MIN(top_z, ground_z), 0, map->height);
    for (int z = first_z; z < map->height && z < MAX(top_z, ground_z) + 1; z++)
        for (int x = first_x; x < map->width && x < MAX(top_x, ground_x) + 1; x++)
            if (map->symbols[z][x] == '#') intersect_wall(&ray, x, z, &nearest);
    return nearest;
}

static uint32_t get_id_color(hit_surface surface) {
    if (surface == HIT_NOTHING) return 0;
    return object_id_compute_color(OBJECT_ID_INTACT, surface == HIT_GROUND ? OBJECT_ID_GROUND : OBJECT_ID_WALL);
}

/* Returns true if a ray within MAX_OFFSET of the center of pixel (`x`, `y`) hits what `ids` shows there. */
static bool matches_ray_cast(const symbol_map *map, const reference_camera *camera, const image_buffer *ids, int x,
                             int y) {
    /* Pixels. The rasterizer snaps vertices, and wall quads overlap by 0.03 pixels. */
    constexpr double MAX_OFFSET = 0.06;
    static const int offsets[][2] = {{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    for (int i = 0; i < COUNT_OF(offsets); i++) {
        const reference_ray ray = reference_camera_compute_ray(camera, ids, x + 0.5 + MAX_OFFSET * offsets[i][0],
                                                               y + 0.5 + MAX_OFFSET * offsets[i][1]);
        if (get_id_color(cast_ray(map, ray).surface) == image_get_color(ids, x, y)) return true;
    }
    return false;
}

TEST(near_and_distant_walls_match_a_brute_force_ray_cast) {
    /* A wall is ray cast where a cell covers under 5 pixels: everywhere, beyond about 30 m, and nowhere. */
    static const reference_camera cameras[] = {{{-40, 120, 210}, {80, 0, 60}, 50},
                                               {{20.3, 6, 30.2}, {60, 0, 55}, 40},
                                               {{150.4, 9, 110.1}, {110, 0, 95}, 40},
                                               {{80.2, 12, 60.4}, {82, 0, 55}, 40}};
    static symbol_map map;
    generate_map(&map, &(rng_state){.seed = 3}, MAX_MAP_SIZE, 120, "#.........");
    for (const reference_camera *camera = cameras; camera < cameras + COUNT_OF(cameras); camera++) {
        render_fixture_load_scenario(
            "{'map': {'rows': [%s]}, 'camera': {'position': [%g, %g, %g], 'target': [%g, %g], 'fov': %g}}",
            format_rows(&map), camera->position[0], camera->position[1], camera->position[2], camera->target[0],
            camera->target[2], camera->fov);
        render_fixture_seek_frame(1);
        image_buffer ids = render_fixture_draw_layer(LAYER_IDS, 200, 113);
        int wall_count = 0;
        for (int y = 0; y < ids.height; y++) {
            for (int x = 0; x < ids.width; x++) {
                if (!matches_ray_cast(&map, camera, &ids, x, y))
                    fail_msg("camera %td: pixel (%d, %d) has the id color %06x", camera - cameras, x, y,
                             image_get_color(&ids, x, y));
                wall_count += image_get_color(&ids, x, y) == get_id_color(HIT_TOP);
            }
        }
        assert_true(wall_count > 500);
        image_free(&ids);
    }
}

TEST(the_wall_ray_cast_finds_the_face_and_the_plane_of_a_brute_force_ray_cast) {
    static symbol_map map;
    rng_state rng = {.seed = 4};
    generate_map(&map, &rng, 40, 30, "#....");
    render_fixture_load_scenario("{'map': {'rows': [%s]}}", format_rows(&map));
    const frame_data *frame = render_fixture_seek_frame(1);
    draw_list draws = {};
    draw_list_reset(&draws, frame->terrain->map.bounds);
    for (int i = 0; i < 2000; i++) {
        const vec3s origin = vec3_make(rng_next_below(&rng, 60) - 10, 3, rng_next_below(&rng, 50) - 10);
        vec3s direction = {{0, -0.25F, 0}};
        direction.x = (float)(2 * rng_next_unit(&rng) - 1);
        direction.z = (float)(2 * rng_next_unit(&rng) - 1);
        const ray_hit hit =
            cast_ray(&map, (reference_ray){{origin.x, origin.y, origin.z}, {direction.x, direction.y, direction.z}});
        /* The ray is at the wall height at a depth of 7, and on the ground at 12. */
        const uint32_t id = wall_raycast_find_id(frame, &draws, frame->terrain->map.bounds, origin, direction, 7, 12);
        if (hit.surface >= HIT_TOP) {
            assert_int_equal(id, hit.surface == HIT_TOP ? draw_list_get_wall_top_id(WALL_LEVEL_COUNT) : 0);
            continue;
        }
        const int axis = hit.surface <= HIT_WEST ? 0 : 2;
        assert_int_equal(draws.primitives.items[id].source, DRAW_SOURCE_FIRST_WALL_FACE + (int)hit.surface);
        assert_int_equal(draws.primitives.items[id].index,
                         lround(origin.raw[axis] + (hit.depth + 1e-6) * direction.raw[axis]));
    }
    draw_list_free(&draws);
}

static constexpr int FOG_MAP_WIDTH = 22;
static constexpr int FOG_MAP_HEIGHT = 16;
static constexpr int HERO_ROW = 8;

/* `seed` selects the stage, the camera, the weather and the frame. The hero walks along HERO_ROW. */
static frame_data *simulate_fog_scene(const symbol_map *map, int seed) {
    static const char *const cameras[] = {"", "'mode': 'top'", "'offset': [3, 2.5, 6], 'fov': 70", "'mode': 'fixed'",
                                          "'offset': [0, 60, 40]"};
    static const char *const presets[] = {"clear", "rain", "snow"};
    render_fixture_load_scenario(
        "{'stage': '%s', 'camera': {%s}, 'weather': {'schedule': [{'preset': '%s'}]}, 'fog': {'radius': 5.5},"
        " 'hero': {'path': [[6, %d], [14, %d]], 'torch': true}, 'map': {'rows': [%s], 'wall_height': 2, 'legend': {"
        "'s': {'ground': 'sand'}, 'p': {'ground': 'planks'}, 'v': {'ground': false}, 'b': {'shape': 'barrel'}, 'L': "
        "{'light': true}}}}",
        seed % 2 ? "outdoors" : "dungeon", cameras[seed % COUNT_OF(cameras)], presets[seed % COUNT_OF(presets)],
        HERO_ROW, HERO_ROW, format_rows(map));
    return render_fixture_seek_frame(5 + 30 * (seed % 7));
}

typedef struct {
    uint8_t walls[FOG_MAP_WIDTH * FOG_MAP_HEIGHT], grounds[FOG_MAP_WIDTH * FOG_MAP_HEIGHT];
    scene_terrain terrain;
} terrain_copy;

/* Points `frame` at `copy`, in which each cell that was never seen has a random wall and ground. The fog itself stays
 * the same, which it would not if the scenario were changed: an unseen wall can block a line of sight. */
static void randomize_unseen_cells(frame_data *frame, terrain_copy *copy, rng_state *rng) {
    const scene_terrain *terrain = frame->terrain;
    int unseen_count = 0;
    for (int i = 0; i < COUNT_OF(copy->walls); i++) {
        const bool was_seen =
            fog_get_cell(render_fixture_get_simulation()->fog, rect_get_cell(terrain->map.bounds, i)).was_seen;
        copy->walls[i] = was_seen ? terrain->map.walls[i] : (uint8_t)rng_next_below(rng, 2);
        copy->grounds[i] = was_seen ? terrain->cell_grounds[i] : (uint8_t)rng_next_below(rng, GROUND_COUNT);
        unseen_count += !was_seen;
    }
    assert_in_range(unseen_count, 50, COUNT_OF(copy->walls) - 10);
    copy->terrain = *terrain;
    copy->terrain.map.walls = copy->walls;
    copy->terrain.cell_grounds = copy->grounds;
    frame->terrain = &copy->terrain;
    frame->collision_map = &copy->terrain.map;
    frame->fog.walls = &copy->terrain.map;
}

TEST(under_grid_fog_the_walls_and_grounds_of_unseen_cells_change_no_pixel) {
    static symbol_map map;
    for (int seed = 0; seed < 60; seed++) {
        rng_state rng = {.seed = (uint64_t)seed};
        generate_map(&map, &rng, FOG_MAP_WIDTH, FOG_MAP_HEIGHT, "#####..................sssppvbL");
        memset(map.symbols[HERO_ROW], '.', FOG_MAP_WIDTH);
        frame_data *frame = simulate_fog_scene(&map, seed);
        image_buffer expected[LAYER_COUNT];
        for (render_layer layer = 0; layer < LAYER_COUNT; layer++)
            expected[layer] = render_fixture_draw_layer(layer, 240, 135);
        terrain_copy copy;
        randomize_unseen_cells(frame, &copy, &rng);
        for (render_layer layer = 0; layer < LAYER_COUNT; layer++) {
            image_buffer actual = render_fixture_draw_layer(layer, 240, 135);
            const int count = image_count_differences(&expected[layer], &actual, 0);
            if (count > 0)
                fail_msg("seed %d: %d pixels of the %s layer depend on unseen cells", seed, count,
                         render_layer_names[layer]);
            image_free(&actual);
            image_free(&expected[layer]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_and_distant_walls_match_a_brute_force_ray_cast),
        cmocka_unit_test(the_wall_ray_cast_finds_the_face_and_the_plane_of_a_brute_force_ray_cast),
        cmocka_unit_test(under_grid_fog_the_walls_and_grounds_of_unseen_cells_change_no_pixel),
    };
    return cmocka_run_group_tests(tests, render_fixture_setup, render_fixture_teardown);
}
