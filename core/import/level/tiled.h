/* Declarations shared by the files of the Tiled reader. */
#pragma once

#include "core/import/level/art_sprite.h"
#include "core/import/level/level_cells.h"
#include "core/import/level/tiled_tileset.h"

/* A tile object that belongs to the art. */
typedef struct {
    tiled_tile tile;
    uint32_t flip_flags;
    art_quad quad;     /* In cells. */
    ground_point size; /* In pixels. */
    double opacity;
    double sort_key; /* Its y on the screen. */
    int layer, index;
} tiled_tile_object;

typedef struct {
    level_reader *reader;
    bool is_isometric;
    ground_point tile_size; /* Pixels. */
    ground_point origin;    /* The offset of the layer whose grid is the map's, in pixels. */
    tiled_tileset_table tilesets;
    VEC(tiled_tile_object) tile_objects; /* In the order of their layers. */
} tiled_map;

/* Converts a vector on the editor's screen from pixels to cells. */
static inline ground_point tiled_convert_to_cells(const tiled_map *map, ground_point pixels) {
    const double x = pixels.x / map->tile_size.x, z = pixels.z / map->tile_size.z;
    return map->is_isometric ? (ground_point){z + x, z - x} : (ground_point){x, z};
}

static inline art_quad tiled_convert_quad(const tiled_map *map, art_quad pixels) {
    return (art_quad){tiled_convert_to_cells(map, pixels.origin), tiled_convert_to_cells(map, pixels.x_axis),
                      tiled_convert_to_cells(map, pixels.y_axis)};
}

/* Returns the offset of `layer` from the map's grid, in pixels. */
static inline ground_point tiled_get_layer_offset(const tiled_map *map, const level_layer *layer) {
    return (ground_point){layer->offset.x - map->origin.x, layer->offset.z - map->origin.z};
}

/* Returns the `count` tile ids of `chunk`, which may be `layer` itself, with their flags; or nullptr on error. The
 * caller frees them. */
[[nodiscard]] uint32_t *tiled_read_tiles(const level_reader *reader, const cJSON *layer, const cJSON *chunk, int count);

cell_rect tiled_read_bounds(const level_reader *reader);
/* As tiled_read_tiles, for each cell of the level's map, after moving the tiles by `shift`. */
[[nodiscard]] uint32_t *tiled_read_layer(const level_reader *reader, const level_layer *layer, grid_cell shift);

/* The functions of a tile_format whose `context` is a tiled_map. The ids have no flags, and each is in the cell of the
 * map that is nearest to where its tile is drawn. */
[[nodiscard]] uint32_t *tiled_read_tile_ids(void *context, const level_layer *layer);
void tiled_find_tile_ids(void *context, const level_layer *layer, const layer_selection *selection,
                         cell_query_keys keys, tile_value_list *ids);

/* Returns a property of the tiles that may mark the walls, or nullptr. It is needed only without `map.walls`. */
const char *tiled_find_collision_property(tiled_map *map);
/* Adds an object for each tile in a tile layer whose class is one of the source's `entity_classes`. */
void tiled_read_tile_entities(tiled_map *map);

void tiled_read_objects(tiled_map *map);
void tiled_read_art(tiled_map *map);
