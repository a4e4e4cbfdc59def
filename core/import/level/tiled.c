/* Reads the layer tree and the projection of a Tiled map, and runs the other stages of the reader. */
#include "core/import/level/tiled.h"

#include <strings.h>

static level_layer_kind get_layer_kind(const cJSON *node) {
    if (level_reader_string_equals(node, "type", "tilelayer")) return LEVEL_LAYER_TILES;
    if (level_reader_string_equals(node, "type", "objectgroup")) return LEVEL_LAYER_OBJECTS;
    return level_reader_string_equals(node, "type", "group") ? LEVEL_LAYER_GROUP : LEVEL_LAYER_ART;
}

static void collect_layers(level_reader *reader, level_layer group, int group_index) {
    for (const cJSON *node = level_reader_get_first_item(group.node, "layers"); node && error_is_none(reader->error);
         node = node->next) {
        const ground_point offset = level_reader_get_pixel_position(reader, node, "offsetx", "offsety");
        const level_layer layer = {node,
                                   level_reader_create_name(reader, json_get_string(node, "name"), group.name),
                                   get_layer_kind(node),
                                   {group.offset.x + offset.x, group.offset.z + offset.z},
                                   group_index};
        const int index = level_reader_add_layer(reader, layer);
        if (layer.kind == LEVEL_LAYER_GROUP) collect_layers(reader, layer, index);
    }
}

static void read_projection(tiled_map *map) {
    const level_reader *reader = map->reader;
    const cJSON *root = reader->document->json.root, *orientation = json_get_member(root, "orientation");
    map->is_isometric = strcasecmp(json_get_string(root, "orientation"), "isometric") == 0;
    if (orientation && !map->is_isometric && strcasecmp(json_get_string(root, "orientation"), "orthogonal") != 0)
        LEVEL_READER_FAIL(
            reader, orientation,
            "fogsim reads orthogonal and isometric maps, whose cells form a square grid, and this one is %s",
            json_describe_value(orientation).text);
    if (reader->source->level_name)
        level_reader_report_key_error(reader, "level", "this key is for LDtk; a Tiled map is a single level");

    /* Tiles alone, in layers without offsets, need no size. */
    bool needs_size = json_get_member(root, "tilewidth") || json_get_member(root, "tileheight");
    for (int i = 0; i < reader->layers.count; i++) {
        const level_layer *layer = &reader->layers.items[i];
        needs_size |= layer->kind == LEVEL_LAYER_OBJECTS || layer->offset.x != 0 || layer->offset.z != 0;
    }
    map->tile_size = (ground_point){1, 1};
    if (!needs_size) return;
    map->tile_size.x = level_reader_get_number(reader, root, "tilewidth", 1, LEVEL_MAX_PIXELS);
    map->tile_size.z = level_reader_get_number(reader, root, "tileheight", 1, LEVEL_MAX_PIXELS);
}

void tiled_read_level(level_reader *reader) {
    tiled_map map = {.reader = reader};
    collect_layers(reader, (level_layer){.node = reader->document->json.root}, -1);
    read_projection(&map);
    map.tilesets = tiled_tileset_create_table(reader);
    cell_selection selection = level_cells_select_layers(reader, tiled_find_collision_property(&map));
    if (selection.grid_layer) map.origin = selection.grid_layer->offset;
    uint8_t *walls =
        error_is_none(reader->error) ? level_reader_allocate_map(reader, tiled_read_bounds(reader)) : nullptr;
    if (walls) tiled_read_objects(&map);
    if (walls && error_is_none(reader->error)) {
        level_cells_mark(reader, &selection, &(tile_format){&map, tiled_read_tile_ids, tiled_find_tile_ids}, walls);
        tiled_read_tile_entities(&map);
        tiled_read_art(&map);
    }
    level_cells_free_selection(&selection);
    tiled_tileset_free_table(&map.tilesets);
    mem_free(map.tile_objects.items);
}
