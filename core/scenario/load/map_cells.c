/* Fills the wall and ground grids from character rows or from the generator. */
#include "core/scenario/load/map_cells.h"

#include "core/base/utf8.h"
#include "core/map/dungeon_generator.h"
#include "core/scenario/load/legend.h"

/* The writable grids of a terrain. The tile grids are null without a kit. */
typedef struct {
    uint8_t *grounds, *wall_tiles, *floor_tiles;
} surface_grids;

static surface_grids create_surface_grids(mem_arena *arena, const legend_index *legend, scene_terrain *terrain) {
    const int area = rect_get_area(terrain->map.bounds);
    surface_grids grids = {.grounds = ARENA_NEW(arena, uint8_t, area)};
    if (legend->tile_count > 0) {
        grids.wall_tiles = ARENA_NEW(arena, uint8_t, area);
        grids.floor_tiles = ARENA_NEW(arena, uint8_t, area);
    }
    terrain->cell_grounds = grids.grounds;
    terrain->kit = (terrain_kit){
        .tile_count = legend->tile_count, .wall_tiles = grids.wall_tiles, .floor_tiles = grids.floor_tiles};
    return grids;
}

static void set_surfaces(surface_grids grids, int index, const legend_cell *cell) {
    grids.grounds[index] = cell->ground;
    if (!grids.wall_tiles) return;
    grids.wall_tiles[index] = cell->wall_tile;
    grids.floor_tiles[index] = cell->floor_tile;
}

/* Sets `terrain->map` to a grid without walls, and returns its cells. */
static uint8_t *create_wall_grid(mem_arena *arena, cell_rect bounds, scene_terrain *terrain) {
    uint8_t *walls = ARENA_NEW(arena, uint8_t, rect_get_area(bounds));
    terrain->map = (map_grid){bounds, walls};
    return walls;
}

static bool report_unknown_character(const load_context *context, const map_spec *spec, grid_cell cell) {
    const char *character = spec->rows.items[cell.z];
    int size = 0;
    for (int column = 0; column <= cell.x; column++) {
        character += size;
        size = 1;
        while (character[size] && utf8_count_characters(character + size, 1) == 0) size++;
    }
    return LOAD_FAIL_AT_NODE(context, load_get_item(context, spec->node_ids.rows, cell.z),
                             "unknown character \"%.*s\" at cell [%d, %d]; use # or . or add it to map.legend", size,
                             character, cell.x, cell.z);
}

static bool measure_rows(const load_context *context, const map_spec *spec, cell_rect *bounds) {
    const string_list rows = spec->rows;
    if (rows.count == 0 || !*rows.items[0])
        return LOAD_FAIL(context, spec->node_ids.rows, "expected at least one cell");
    const size_t width = utf8_count_characters(rows.items[0], strlen(rows.items[0]));
    if (width > MAP_MAX_DIMENSION || rows.count > MAP_MAX_DIMENSION)
        return LOAD_FAIL(context, spec->node_ids.rows, "a map of %zu x %d is over the limit of %d x %d", width,
                         rows.count, MAP_MAX_DIMENSION, MAP_MAX_DIMENSION);
    bool is_rectangular = true;
    size_t previous_length = width; /* A run of rows with the same wrong length gets one error. */
    for (int row = 1; row < rows.count && load_should_continue(context); row++) {
        const size_t length = utf8_count_characters(rows.items[row], strlen(rows.items[row]));
        if (length != width && length != previous_length) {
            LOAD_FAIL_AT_NODE(context, load_get_item(context, spec->node_ids.rows, row),
                              "this row has %zu characters and the first has %zu; rows must be of equal length", length,
                              width);
            is_rectangular = false;
        }
        previous_length = length;
    }
    *bounds = (cell_rect){0, 0, (int)width, rows.count};
    return is_rectangular;
}

static bool read_rows(const load_context *context, const legend_index *legend, cell_rect bounds, loaded_map *map,
                      scene_terrain *terrain) {
    uint8_t *walls = create_wall_grid(context->arena, bounds, terrain);
    const surface_grids grids = create_surface_grids(context->arena, legend, terrain);
    uint8_t *blocked = walls;
    for (int i = 0; i < legend->cells.count && blocked == walls; i++)
        if (legend->cells.items[i].is_obstacle) blocked = ARENA_NEW(context->arena, uint8_t, rect_get_area(bounds));
    map->walk_grid = (map_grid){bounds, blocked};
    wchar_t characters[MAX_CHARACTER_BYTES * MAP_MAX_DIMENSION];
    for (int z = 0; z < bounds.height; z++) {
        const char *row = map->spec->rows.items[z];
        utf8_decode(row, strlen(row), characters);
        for (int x = 0; x < bounds.width; x++) {
            const int index = z * bounds.width + x;
            const legend_cell *cell = characters[x] == '#' ? &legend->wall : &legend->floor;
            if (characters[x] != cell->character) cell = legend_find_cell(legend, characters[x]);
            if (!cell) return report_unknown_character(context, map->spec, (grid_cell){x, z});
            walls[index] = cell->is_wall;
            blocked[index] = cell->is_wall || cell->is_obstacle;
            set_surfaces(grids, index, cell);
            const object_spec *entry = cell->object;
            if (!entry) continue;
            if (map->placements.count == MAX_OBJECTS_AND_PARTS)
                return LOAD_FAIL(context, entry->node_id, "the legend places more objects than the limit of 100,000");
            VEC_PUSH(map->placements, (map_placement){entry, .position = {x, z}});
        }
    }
    return true;
}

bool map_cells_parse_rows(const load_context *context, loaded_map *map, scene_terrain *terrain) {
    legend_index legend = {};
    cell_rect bounds = {};
    const bool is_legend_valid = legend_build_index(context, map->spec, &legend);
    const bool is_rectangular = measure_rows(context, map->spec, &bounds);
    const bool is_valid = is_legend_valid && is_rectangular && read_rows(context, &legend, bounds, map, terrain);
    mem_free(legend.cells.items);
    return is_valid;
}

bool map_cells_apply_legend(const load_context *context, const loaded_map *map, scene_terrain *terrain) {
    const map_spec *spec = map->spec;
    legend_index legend;
    const bool is_valid = legend_build_index(context, spec, &legend);
    mem_free(legend.cells.items);
    const surface_grids grids = create_surface_grids(context->arena, &legend, terrain);
    const int area = rect_get_area(terrain->map.bounds);
    if (!grids.wall_tiles && legend.wall.ground == legend.floor.ground) {
        memset(grids.grounds, legend.floor.ground, (size_t)area);
    } else {
        for (int i = 0; i < area; i++) set_surfaces(grids, i, terrain->map.walls[i] ? &legend.wall : &legend.floor);
    }
    /* An obstacle has another ground, so that it shows where there is no art. */
    const uint8_t *blocked = map->level.walk_grid.walls;
    const scene_ground obstacle_ground = legend.floor.ground == GROUND_DIRT ? GROUND_SAND : GROUND_DIRT;
    for (int i = 0; blocked && blocked != terrain->map.walls && i < area; i++)
        if (blocked[i] && !terrain->map.walls[i] && grids.grounds[i] != GROUND_NONE)
            grids.grounds[i] = (uint8_t)obstacle_ground;
    return is_valid;
}

bool map_cells_generate(const load_context *context, uint64_t seed, map_spec *spec, scene_terrain *terrain) {
    const image_size size = spec->generate.size;
    const int room_count = spec->generate.rooms;
    uint8_t *walls = create_wall_grid(context->arena, (cell_rect){0, 0, size.width, size.height}, terrain);
    cell_rect *rooms = ARENA_NEW(context->arena, cell_rect, room_count);
    if (!dungeon_generate_map(seed, room_count, size.width, size.height, walls, rooms))
        return LOAD_FAIL(context, spec->node_ids.generate, "%d rooms do not fit in %d x %d cells; at most %d do",
                         room_count, size.width, size.height, dungeon_get_max_room_count(size.width, size.height));
    spec->rooms = (rect_list){rooms, room_count};
    return true;
}
