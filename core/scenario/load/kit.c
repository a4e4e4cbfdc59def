/* Validates and flattens the tiles, and lists the cells that have pieces. */
#include "core/scenario/load/kit.h"

#include "core/frame/kit_layout.h"

#include <string.h>

static constexpr float MIN_WALL_HEIGHT = 0.01F; /* The range of `map.wall_height`. */
static constexpr float MAX_WALL_HEIGHT = 100;

/* The keys that a tile may have. The others are those of objects, which have state. */
#define QUOTE_FIELD(S, name, ...) #name,
static const char *const TILE_KEYS[] = {"shape",
                                        "model",
                                        "origin",
                                        "position",
                                        "yaw",
                                        "pitch",
                                        "roll",
                                        "scale",
                                        "size",
                                        "profile",
                                        "sides",
                                        "hide_nodes",
                                        "ground",
                                        "terrain",
                                        "faces",
                                        "corners",
                                        MATERIAL_FIELDS(QUOTE_FIELD, )};

/* Returns the first member of the JSON object of `spec` that a tile cannot have, or null. */
static const cJSON *find_object_key(const load_context *context, const object_spec *spec) {
    const cJSON *node = load_get_node(context, spec->node_id), *member;
    cJSON_ArrayForEach(member, node) {
        bool is_allowed = field_is_description(member);
        for (int i = 0; i < COUNT_OF(TILE_KEYS); i++) is_allowed |= strcmp(member->string, TILE_KEYS[i]) == 0;
        if (!is_allowed) return member;
    }
    return nullptr;
}

terrain_kind kit_get_terrain_kind(const object_spec *entry) {
    if (strcmp(entry->map_key, "#") == 0) return TERRAIN_WALL;
    if (entry->has.terrain) return entry->terrain;
    const bool is_object =
        entry->has.ground || entry->has.light || entry->breakable || entry->blocks_sight || entry->dynamic;
    return strcmp(entry->map_key, ".") == 0 && entry->model && !is_object ? TERRAIN_FLOOR : TERRAIN_NONE;
}

bool kit_has_object_keys(const load_context *context, const object_spec *entry) {
    const cJSON *node = load_get_node(context, entry->node_id);
    const int cell_key_count =
        entry->has.ground + entry->has.obstacle + entry->has.terrain + entry->has.faces + entry->has.corners;
    return cJSON_GetArraySize(node) - cJSON_HasObjectItem(node, "description") > cell_key_count;
}

static bool validate_piece(const load_context *context, shape_library *library, const object_spec *spec,
                           int *part_count) {
    const cJSON *key = find_object_key(context, spec);
    if (key) return LOAD_FAIL_AT_NODE(context, key, "a wall or a floor cannot have this key; place an object instead");
    return shape_library_validate_object(library, spec, part_count);
}

bool kit_validate_entry(const load_context *context, shape_library *library, const object_spec *entry) {
    const terrain_kind kind = kit_get_terrain_kind(entry);
    if (entry->has.terrain && entry->terrain != kind)
        return LOAD_FAIL(context, entry->node_ids.terrain, "# is always a wall; choose another character");
    if (kind == TERRAIN_WALL && strcmp(entry->map_key, ".") == 0)
        return LOAD_FAIL(context, entry->node_ids.terrain, ". is always floor; choose another character");
    if (kind != TERRAIN_WALL && (entry->has.faces || entry->has.corners))
        return LOAD_FAIL(context, entry->has.faces ? entry->node_ids.faces : entry->node_ids.corners,
                         "only a wall has this key; add \"terrain\": \"wall\"");
    int part_count = 0;
    bool is_valid = !kit_has_object_keys(context, entry) || validate_piece(context, library, entry, &part_count);
    const part_list lists[] = {entry->faces, entry->corners};
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (int i = 0; i < lists[list].count && load_should_continue(context); i++)
            is_valid &= validate_piece(context, library, &lists[list].items[i], &part_count);
    return is_valid;
}

static scene_model build_piece(prefab_flattener *flattener, const object_spec *specs, int count) {
    flattener_flatten_objects(flattener, specs, count);
    if (flattener->lights.count > 0)
        LOAD_FAIL(flattener->context, specs->node_id, "a wall or a floor cannot have a light; place an object instead");
    const scene_model model = flattener_copy_model(flattener, BEHAVIOR_MASK_ALL, glms_vec3_zero());
    if (scene_model_is_animated(&model))
        LOAD_FAIL(flattener->context, specs->node_id, "a wall or a floor cannot be animated; place an object instead");
    return model;
}

static kit_tile build_tile(prefab_flattener *flattener, const object_spec *entry) {
    kit_tile tile = {.center = build_piece(flattener, entry, 1),
                     .face = build_piece(flattener, entry->faces.items, entry->faces.count),
                     .corner = build_piece(flattener, entry->corners.items, entry->corners.count)};
    tile.center.is_floor = kit_get_terrain_kind(entry) == TERRAIN_FLOOR;
    tile.center.is_wall = tile.face.is_wall = tile.corner.is_wall = !tile.center.is_floor;
    return tile;
}

/* The fog's soft edge extends a floor into the cells around it. */
static bool touches_floor_tile(const scene_terrain *terrain, grid_cell cell) {
    for (int i = 0; i < COUNT_OF(map_neighbor_offsets); i++) {
        const grid_cell neighbor = cell_add(cell, map_neighbor_offsets[i]);
        if (terrain_find_kit_tile(terrain, terrain->kit.floor_tiles, neighbor)) return true;
    }
    return false;
}

static void list_cells(const load_context *context, const map_spec *spec, scene_terrain *terrain) {
    const frame_data unfogged_frame = {.terrain = terrain};
    const cell_rect bounds = terrain->map.bounds;
    VEC(grid_cell) cells = {};
    int part_count = 0;
    for (int i = 0; i < rect_get_area(bounds) && part_count <= MAX_OBJECTS_AND_PARTS; i++) {
        const grid_cell cell = rect_get_cell(bounds, i);
        model_instance pieces[KIT_MAX_PIECES_PER_CELL];
        const int piece_count = kit_layout_list_pieces(&unfogged_frame, cell, pieces);
        for (int piece = 0; piece < piece_count; piece++) part_count += pieces[piece].model->part_count;
        if (piece_count > 0 || touches_floor_tile(terrain, cell)) VEC_PUSH(cells, cell);
    }
    if (part_count > MAX_OBJECTS_AND_PARTS)
        LOAD_FAIL(context, spec->node_ids.legend,
                  "the walls and floor of this map need more kit parts than the limit of 100,000; use a smaller map, "
                  "or the built-in floor");
    terrain->kit.cells = ARENA_COPY_VEC(context->arena, cells);
    terrain->kit.cell_count = cells.count;
    mem_free(cells.items);
}

void kit_build_tiles(prefab_flattener *flattener, const loaded_map *map, scene_terrain *terrain) {
    if (terrain->kit.tile_count == 0) return;
    const load_context *context = flattener->context;
    kit_tile *tiles = ARENA_NEW(context->arena, kit_tile, terrain->kit.tile_count);
    terrain->kit.tiles = tiles;
    const legend_map legend = map->spec->legend;
    for (int i = 0; i < legend.count; i++) {
        const object_spec *entry = &legend.items[i];
        if (!kit_is_tile(entry)) continue;
        *tiles = build_tile(flattener, entry);
        const float height = MAX(tiles->center.bounds.max.y, tiles->face.bounds.max.y);
        if (strcmp(entry->map_key, "#") == 0 && !map->spec->has.wall_height && height >= MIN_WALL_HEIGHT)
            terrain->wall_height = MIN(height, MAX_WALL_HEIGHT);
        tiles++;
    }
    list_cells(context, map->spec, terrain);
}
