/* Finds the tiles of a Tiled map that have a class or a property. */
#include "core/import/level/tiled.h"

#include <strings.h>

/* A property without a type, as all were before Tiled 0.16, is a string. */
static bool is_true(const cJSON *value) {
    if (cJSON_IsString(value))
        return strcasecmp(value->valuestring, "true") == 0 || strcmp(value->valuestring, "1") == 0;
    return cJSON_IsTrue(value) || (cJSON_IsNumber(value) && value->valuedouble != 0);
}

typedef struct {
    level_string_list classes;
    const char *property;
    VEC(const char *) class_names, property_names; /* Those of all tiles. */
} tile_search;

static bool matches_tile(tile_search *search, const tiled_tile_entry *entry) {
    const char *class_name = tiled_get_class(entry->node);
    if (*class_name) VEC_PUSH(search->class_names, class_name);
    bool is_match = *class_name && level_string_list_contains(search->classes, class_name);
    for (const cJSON *property = entry->properties ? entry->properties->child : nullptr; property && search->property;
         property = property->next) {
        const char *name = tiled_property_get_name(property);
        VEC_PUSH(search->property_names, name);
        is_match |= strcmp(name, search->property) == 0 && is_true(tiled_property_get_value(property));
    }
    return is_match;
}

/* Appends the global ids of the matching tiles. Returns the error of a tileset that cannot be read, or nullptr. */
static const char *search_tiles(tiled_map *map, tile_search *search, tile_value_list *ids) {
    constexpr int MAX_SEARCHED_TILES = 10'000'000; /* A map can refer to one large file any number of times. */
    const char *error_message = nullptr;
    int64_t tile_count = 0;
    for (int i = 0; i < map->tilesets.references.count; i++) {
        const tiled_tileset *tileset = tiled_tileset_load(&map->tilesets, i);
        const tiled_tileset_reference *reference = &map->tilesets.references.items[i];
        const uint32_t end_id = i + 1 < map->tilesets.references.count ? reference[1].first_id : TILED_ID_MASK;
        if (!error_message) error_message = tileset->error_message;
        for (int k = 0; k < tileset->entry_count; k++) {
            const uint32_t id = reference->first_id + (uint32_t)tileset->entries[k].id;
            if (id >= end_id) break;
            if (matches_tile(search, &tileset->entries[k])) VEC_PUSH(*ids, id);
            tile_count++;
        }
        if (tile_count + search->property_names.count > MAX_SEARCHED_TILES)
            return "the tiles and their properties are over the limit of 10 million";
    }
    return error_message;
}

void tiled_find_tile_ids(void *context, const level_layer *layer, const layer_selection *selection,
                         cell_query_keys keys, tile_value_list *ids) {
    if (layer) return;
    tiled_map *map = context;
    const level_cell_query *query = &selection->query;
    tile_search search = {.classes = query->value_names, .property = query->property};
    const char *error_message = search_tiles(map, &search, ids);
    if (error_message)
        level_reader_report_key_error(map->reader, query->property ? keys.property : keys.values,
                                      "this needs the map's tilesets: %s", error_message);
    level_cells_check_names(map->reader, keys.values, "tile class", query->value_names, search.class_names.items,
                            search.class_names.count);
    level_cells_check_names(map->reader, keys.property, "tile property",
                            (level_string_list){&query->property, query->property != nullptr},
                            search.property_names.items, search.property_names.count);
    mem_free(search.class_names.items);
    mem_free(search.property_names.items);
}

const char *tiled_find_collision_property(tiled_map *map) {
    if (map->reader->source->walls.has_layers) return nullptr;
    tile_search search = {.property = ""};
    tile_value_list ids = {};
    search_tiles(map, &search, &ids);
    const char *property = nullptr;
    for (int i = 0; i < search.property_names.count && !property; i++)
        if (level_cells_is_collision_name(search.property_names.items[i])) property = search.property_names.items[i];
    mem_free(ids.items);
    mem_free(search.class_names.items);
    mem_free(search.property_names.items);
    return property;
}

/* `ids` is sorted. */
static void add_tiles_as_objects(tiled_map *map, int layer_index, const tile_value_list *ids) {
    level_reader *reader = map->reader;
    const level_layer *layer = &reader->layers.items[layer_index];
    const cell_rect bounds = reader->level->map.bounds;
    uint32_t *tiles = tiled_read_tile_ids(map, layer);
    for (int i = 0; tiles && i < rect_get_area(bounds) && error_is_none(reader->error); i++) {
        if (tiles[i] == 0 || tile_value_list_find(ids, tiles[i]) < 0) continue;
        const grid_cell cell = rect_get_cell(bounds, i);
        const char *class_name = tiled_get_class(tiled_tileset_find_tile(&map->tilesets, tiles[i]).entry.node);
        const level_object object = {.name = {"", layer->name},
                                     .class_name = level_reader_copy_string(reader, class_name),
                                     .layer = layer_index,
                                     .points = (ground_point[]){{cell.x, cell.z}, {cell.x + 1, cell.z + 1}},
                                     .point_count = 2};
        level_reader_add_object(reader, object, nullptr);
    }
    mem_free(tiles);
}

void tiled_read_tile_entities(tiled_map *map) {
    const level_reader *reader = map->reader;
    if (reader->source->entity_classes.count == 0) return;
    tile_search search = {.classes = reader->source->entity_classes};
    tile_value_list ids = {};
    const char *error_message = search_tiles(map, &search, &ids);
    if (error_message)
        level_reader_report_key_error(reader, "entities", "this needs the map's tilesets: %s", error_message);
    int64_t visited_count = 0;
    for (int i = 0; ids.count > 0 && i < reader->layers.count && error_is_none(reader->error); i++) {
        if (reader->layers.items[i].kind != LEVEL_LAYER_TILES) continue;
        visited_count += rect_get_area(reader->level->map.bounds);
        if (visited_count > LEVEL_MAX_VISITED_CELLS)
            level_reader_report_key_error(reader, "entities",
                                          "the tile layers are over the limit of 16 layers of 4096 x 4096");
        add_tiles_as_objects(map, i, &ids);
    }
    mem_free(ids.items);
    mem_free(search.class_names.items);
}
