/* The bounds of a Tiled map, and the tiles of a layer over them, whether it has one array or chunks. */
#include "core/import/level/tiled.h"

static cell_rect read_chunk_bounds(const level_reader *reader, const cJSON *chunk) {
    const int x = level_reader_get_integer(reader, chunk, "x", -LEVEL_MAX_COORDINATE, LEVEL_MAX_COORDINATE);
    const int z = level_reader_get_integer(reader, chunk, "y", -LEVEL_MAX_COORDINATE, LEVEL_MAX_COORDINATE);
    const int width = level_reader_get_integer(reader, chunk, "width", 1, MAP_MAX_DIMENSION);
    return (cell_rect){x, z, width, level_reader_get_integer(reader, chunk, "height", 1, MAP_MAX_DIMENSION)};
}

static const cJSON *get_first_chunk(const level_reader *reader, const level_layer *layer) {
    if (layer->kind != LEVEL_LAYER_TILES) return nullptr;
    if (json_get_member(layer->node, "data"))
        LEVEL_READER_FAIL(reader, layer->node, "expected \"chunks\" in a layer of an infinite map");
    return level_reader_get_first_item(layer->node, "chunks");
}

/* Every layer of an infinite map is decompressed to find the bounds, and a small file can contain any number of large
 * chunks. */
static void check_total_area(const level_reader *reader) {
    int64_t total = 0;
    for (int i = 0; i < reader->layers.count; i++)
        for (const cJSON *chunk = get_first_chunk(reader, &reader->layers.items[i]); chunk; chunk = chunk->next)
            total += rect_get_area(read_chunk_bounds(reader, chunk));
    if (total > LEVEL_MAX_VISITED_CELLS)
        LEVEL_READER_FAIL(reader, reader->document->json.root,
                          "the total chunk area of %lld cells is over the limit of 16 layers of 4096 x 4096",
                          (long long)total);
}

static cell_rect include_tiles(cell_rect bounds, cell_rect cells, const uint32_t *tiles) {
    for (grid_cell cell = {cells.x, cells.z}; cell.z < cells.z + cells.height; cell.z++)
        for (cell.x = cells.x; cell.x < cells.x + cells.width; cell.x++) {
            if ((*tiles & TILED_ID_MASK) && !rect_contains_cell(bounds, cell)) bounds = rect_include_cell(bounds, cell);
            tiles++;
        }
    return bounds;
}

/* The bounds of an infinite map cover the tiles of all layers, since floor may extend beyond the last wall. */
static cell_rect compute_tile_bounds(const level_reader *reader) {
    cell_rect bounds = {};
    check_total_area(reader);
    for (int i = 0; i < reader->layers.count; i++) {
        const level_layer *layer = &reader->layers.items[i];
        for (const cJSON *chunk = get_first_chunk(reader, layer); chunk && error_is_none(reader->error);
             chunk = chunk->next) {
            const cell_rect cells = read_chunk_bounds(reader, chunk);
            uint32_t *tiles = tiled_read_tiles(reader, layer->node, chunk, rect_get_area(cells));
            if (tiles) bounds = include_tiles(bounds, cells, tiles);
            mem_free(tiles);
        }
    }
    if (bounds.width == 0)
        LEVEL_READER_FAIL(reader, reader->document->json.root, "this infinite map has no tiles, and so no size");
    return bounds;
}

static cell_rect read_size(const level_reader *reader, const cJSON *node) {
    return level_reader_get_size(reader, node, "width", "height");
}

static bool is_infinite(const level_reader *reader) {
    return cJSON_IsTrue(json_get_member(reader->document->json.root, "infinite"));
}

cell_rect tiled_read_bounds(const level_reader *reader) {
    return is_infinite(reader) ? compute_tile_bounds(reader) : read_size(reader, reader->document->json.root);
}

/* Copies the tiles over `cells`, except empty ones, to those over `bounds`. Frees `tiles`, which may be nullptr. */
static void merge_tiles(uint32_t *tiles, cell_rect cells, cell_rect bounds, uint32_t *output) {
    const cell_rect inside = rect_intersect(cells, bounds);
    for (grid_cell cell = {inside.x, inside.z}; tiles && cell.z < inside.z + inside.height; cell.z++)
        for (cell.x = inside.x; cell.x < inside.x + inside.width; cell.x++) {
            const uint32_t tile = tiles[rect_get_cell_index(cells, cell)];
            if (tile != 0) output[rect_get_cell_index(bounds, cell)] = tile;
        }
    mem_free(tiles);
}

static uint32_t *read_finite_layer(const level_reader *reader, const cJSON *layer) {
    const cell_rect bounds = reader->level->map.bounds, layer_bounds = read_size(reader, layer);
    if (layer_bounds.width != bounds.width || layer_bounds.height != bounds.height)
        LEVEL_READER_FAIL(reader, layer, "this layer is %d x %d, and the map %d x %d", layer_bounds.width,
                          layer_bounds.height, bounds.width, bounds.height);
    const cJSON *chunks = json_get_member(layer, "chunks");
    if (chunks && !chunks->child && !json_get_member(layer, "data")) return MEM_NEW(uint32_t, rect_get_area(bounds));
    return tiled_read_tiles(reader, layer, layer, rect_get_area(bounds));
}

uint32_t *tiled_read_layer(const level_reader *reader, const level_layer *layer, grid_cell shift) {
    const cell_rect bounds = reader->level->map.bounds;
    const cell_rect window = {bounds.x - shift.x, bounds.z - shift.z, bounds.width, bounds.height};
    const bool has_chunks = is_infinite(reader);
    if (!has_chunks && shift.x == 0 && shift.z == 0) return read_finite_layer(reader, layer->node);
    uint32_t *tiles = MEM_NEW(uint32_t, rect_get_area(bounds));
    if (!has_chunks) merge_tiles(read_finite_layer(reader, layer->node), bounds, window, tiles);
    for (const cJSON *chunk = has_chunks ? get_first_chunk(reader, layer) : nullptr; chunk; chunk = chunk->next) {
        const cell_rect cells = read_chunk_bounds(reader, chunk);
        merge_tiles(tiled_read_tiles(reader, layer->node, chunk, rect_get_area(cells)), cells, window, tiles);
    }
    return tiles;
}

uint32_t *tiled_read_tile_ids(void *context, const level_layer *layer) {
    constexpr double MAX_SHIFT = 4.0 * LEVEL_MAX_COORDINATE;
    const tiled_map *map = context;
    const ground_point offset = tiled_convert_to_cells(map, tiled_get_layer_offset(map, layer));
    const grid_cell shift =
        point_to_cell((ground_point){CLAMP(offset.x, -MAX_SHIFT, MAX_SHIFT), CLAMP(offset.z, -MAX_SHIFT, MAX_SHIFT)});
    uint32_t *tiles = tiled_read_layer(map->reader, layer, shift);
    const int area = tiles ? rect_get_area(map->reader->level->map.bounds) : 0;
    for (int i = 0; i < area; i++) tiles[i] &= TILED_ID_MASK;
    return tiles;
}
