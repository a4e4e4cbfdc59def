/* A minimal game loop: a player walks east through a door, rain starts, and a crate breaks. It compiles as C11 and as
 * C++, and needs only libfogsim and libm. */
#include <fogsim/fogsim.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 13, HEIGHT = 5, FRAME_COUNT = 240 };
static const char *const level[HEIGHT] = {"#############", "#.....#.....#", "#.....#.....#", "#.....#.....#",
                                          "#############"};
static const fogsim_rect rooms[] = {{1, 1, 5, 3}, {7, 1, 5, 3}};
static const fogsim_cell door = {6, 2};
static const double dt = 1.0 / 60;

static fogsim_error error;

static void exit_on_error(void) {
    if (error.code == FOGSIM_OK) return;
    fprintf(stderr, "%s: %s\n", fogsim_get_result_name(error.code), error.message);
    exit(EXIT_FAILURE);
}

/* A game would read its input here. */
static fogsim_viewer get_player(int frame) {
    const fogsim_viewer player = {{2 + 2 * frame * dt, 2}, 4, 0, 0};
    return player;
}

static void print_fog(const fogsim_fog *fog) {
    const fogsim_fog_texture texture = fogsim_fog_get_texture(fog);
    for (int z = 0; z < texture.bounds.height; z++) {
        for (int x = 0; x < texture.bounds.width; x++) {
            const fogsim_fog_texel texel = texture.texels[z * texture.bounds.width + x];
            putchar(texel.visible > 127 ? 'o' : texel.explored > 127 ? '-' : '?');
        }
        putchar('\n');
    }
}

static void print_line_of_sight(const fogsim_fog *fog) {
    const fogsim_map walls = fogsim_fog_get_walls(fog);
    const fogsim_point west = {2, 2};
    const fogsim_point east = {9, 2};
    fogsim_line_of_sight line;
    fogsim_map_test_line_of_sight(&walls, west, east, &line, &error);
    exit_on_error();
    printf("line of sight: %s at %.2f\n", line.is_clear ? "clear" : "blocked", line.hit_fraction);
}

/* A game would write the bytes to its save file between the two halves. */
static void save_and_restore(fogsim_fog *fog) {
    size_t size = 0;
    fogsim_fog_save_explored(fog, NULL, 0, &size, &error);
    void *bytes = malloc(size);
    fogsim_fog_save_explored(fog, bytes, size, &size, &error);

    fogsim_fog_restore_explored(fog, bytes, size, &error);
    free(bytes);
    exit_on_error();
    printf("restored: %d explored cells\n", fogsim_fog_get_counts(fog).explored);
}

static void run_grid_fog(const fogsim_map *map) {
    const fogsim_fog_params params = fogsim_fog_get_default_params();
    fogsim_fog *fog = fogsim_fog_create(map, NULL, &params, &error);
    exit_on_error();
    for (int frame = 1; frame <= FRAME_COUNT; frame++) {
        if (frame == 90) fogsim_fog_set_wall(fog, door, false, &error);
        const fogsim_viewer player = get_player(frame);
        fogsim_fog_step(fog, &player, 1, dt, &error);
        if (frame != 60 && frame != FRAME_COUNT) continue;
        printf("grid fog after %g s:\n", frame * dt);
        print_fog(fog);
        print_line_of_sight(fog);
    }
    save_and_restore(fog);
    fogsim_fog_destroy(fog);
}

static void run_room_fog(const fogsim_map *map) {
    const fogsim_fog_params params = fogsim_fog_get_default_params();
    const fogsim_room_fog_params room_params = fogsim_room_fog_get_default_params();
    fogsim_viewer player = get_player(0);
    const fogsim_room_layout layout = {rooms, 2, &player};
    fogsim_fog *fog = fogsim_room_fog_create(map, NULL, &layout, &params, &room_params, &error);
    exit_on_error();
    for (int frame = 1; frame <= FRAME_COUNT; frame++) {
        player = get_player(frame);
        fogsim_fog_step(fog, &player, 1, dt, &error);
    }
    fogsim_room_status status;
    fogsim_room_fog_get_status(fog, &status, &error);
    exit_on_error();
    printf("room fog, in room %d:\n", status.room);
    print_fog(fog);
    fogsim_fog_destroy(fog);
}

static void run_weather(void) {
    const fogsim_weather_params params = fogsim_weather_get_default_params();
    fogsim_weather *weather = fogsim_weather_create(&params, FOGSIM_WEATHER_CLEAR, &error);
    exit_on_error();
    fogsim_weather_schedule_preset(weather, FOGSIM_WEATHER_RAIN, &error);
    for (int frame = 1; frame <= 60; frame++) fogsim_weather_step(weather, dt, &error);
    exit_on_error();
    const fogsim_weather_state state = fogsim_weather_get_state(weather);
    printf("after 1 s of rain: wetness %.3f, sun %.3f\n", state.wetness, state.current.sun);
    fogsim_weather_destroy(weather);
}

static fogsim_shatter *create_crate(const fogsim_map *map) {
    const fogsim_vec3 size = {0.8F, 0.8F, 0.8F};
    fogsim_solid_params box = fogsim_solid_get_default_params();
    box.transform = fogsim_scale_transform(box.transform, size);

    const fogsim_vec3 position = {9, 0, 2};
    fogsim_shatter_object crate = fogsim_shatter_get_default_object();
    crate.solid = fogsim_solid_create(&box, &error);
    exit_on_error();
    crate.transform = fogsim_make_transform(position, 0, 0, 0);
    crate.seed = 7;

    fogsim_shatter_params params = fogsim_shatter_get_default_params();
    params.lifetime = INFINITY;
    const fogsim_shatter_environment environment = {*map, 3, FOGSIM_GROUND_PLANE};
    fogsim_shatter *shatter = fogsim_shatter_create(&crate, 1, &environment, &params, &error);
    fogsim_solid_destroy(crate.solid);
    exit_on_error();
    return shatter;
}

static void run_shatter(const fogsim_map *map) {
    fogsim_shatter *shatter = create_crate(map);
    fogsim_shatter_hit_object(shatter, 0, get_player(180).position, FOGSIM_DEFAULT_POWER, &error);
    for (int frame = 1; frame <= FRAME_COUNT; frame++) fogsim_shatter_step(shatter, NULL, dt, &error);

    fogsim_shatter_status status;
    fogsim_shatter_get_status(shatter, 0, &status, &error);
    exit_on_error();
    double volume = 0;
    int in_room_count = 0;
    for (int i = 0; i < status.piece_count; i++) {
        fogsim_piece piece;       /* The mesh to draw. */
        fogsim_fragment fragment; /* Its transform. */
        fogsim_shatter_get_piece(shatter, 0, i, &piece, &error);
        fogsim_shatter_get_fragment(shatter, 0, i, &fragment, &error);
        exit_on_error();
        volume += piece.volume;
        if (fabs(fragment.position.x - 9) < 2.5 && fabs(fragment.position.z - 2) < 1.5) in_room_count++;
    }
    printf("the crate: %d pieces in its room, %d moving, %.3f cubic meters\n", in_room_count, status.moving_count,
           volume);
    fogsim_shatter_destroy(shatter);
}

int main(void) {
    uint8_t walls[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) walls[i] = level[i / WIDTH][i % WIDTH] == '#';
    const fogsim_map map = {{0, 0, WIDTH, HEIGHT}, walls};
    run_grid_fog(&map);
    run_room_fog(&map);
    run_weather();
    run_shatter(&map);
    return 0;
}
