/* The tilesets of a Tiled map, and the class, properties and size of their tiles. */
#pragma once

#include "core/import/level/level_reader.h"

/* The top four bits of a global tile id are flags. */
constexpr uint32_t TILED_ID_MASK = 0x0fffffff;
constexpr uint32_t TILED_FLIP_X = 1U << 31;
constexpr uint32_t TILED_FLIP_Y = 1U << 30;
constexpr uint32_t TILED_FLIP_DIAGONAL = 1U << 29;

/* A tileset's data for one tile. Either node may be nullptr. */
typedef struct {
    int id;
    const cJSON *node, *properties;
} tiled_tile_entry;

typedef struct {
    const level_document *document;
    const cJSON *node;         /* nullptr if its file cannot be read. */
    const char *error_message; /* The cause of that. */
    const tiled_tile_entry *entries;
    int entry_count;
} tiled_tileset;

typedef struct {
    uint32_t first_id;
    const cJSON *node;            /* In the map: the tileset, or a reference to its file. */
    const tiled_tileset *tileset; /* nullptr until it is needed. */
} tiled_tileset_reference;

typedef struct {
    const level_reader *reader;
    VEC(tiled_tileset_reference) references; /* Sorted by `first_id`. */
    VEC(const tiled_tileset *) tilesets;
    index_map indices; /* Into `tilesets`, by the address of a node or of a file. */
} tiled_tileset_table;

typedef struct {
    const tiled_tileset *tileset; /* nullptr if no tileset has the tile. */
    tiled_tile_entry entry;
} tiled_tile;

[[nodiscard]] tiled_tileset_table tiled_tileset_create_table(const level_reader *reader);
void tiled_tileset_free_table(tiled_tileset_table *table);

/* Returns the tileset of `table->references[index]`, and reads its file on first use. */
const tiled_tileset *tiled_tileset_load(tiled_tileset_table *table, int index);
/* `global_id` may have flags. */
tiled_tile tiled_tileset_find_tile(tiled_tileset_table *table, uint32_t global_id);
/* Likewise for the object of a template, which has a tileset of its own. */
tiled_tile tiled_tileset_find_template_tile(tiled_tileset_table *table, const level_document *template,
                                            uint32_t global_id);
tiled_tile tiled_tileset_get_tile(const tiled_tileset *tileset, int id);

/* Returns the size of the tile's image in pixels, which is 0 if the tileset does not give it. */
ground_point tiled_tile_get_size(tiled_tile tile);
/* Returns the tileset's drawing offset in pixels. */
ground_point tiled_tile_get_offset(tiled_tile tile);

/* Returns the class of a tile or an object, or "". Tiled 1.9 alone writes "class". */
static inline const char *tiled_get_class(const cJSON *node) {
    return json_get_string(node, json_get_member(node, "class") ? "class" : "type");
}

/* Before Tiled 1.2, the properties were the members of an object. */
static inline const char *tiled_property_get_name(const cJSON *property) {
    return property->string ? property->string : json_get_string(property, "name");
}

static inline const cJSON *tiled_property_get_value(const cJSON *property) {
    return property->string ? property : json_get_member(property, "value");
}
