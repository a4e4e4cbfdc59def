/* Declarations shared by the files of the LDtk reader. */
#pragma once

#include "core/base/hash.h"
#include "core/import/level/level_reader.h"

typedef struct {
    level_reader *reader; /* Its document is the file of the level. */
    const level_document *project;
    const cJSON *node;
    VEC(const cJSON *) definitions; /* Of layers, tilesets, entities and their fields. */
    index_map definition_indices;   /* By the hash of the uid. */
    ground_point origin;            /* Of the map's grid, in pixels. */
    double cell_size;
} ldtk_level;

/* Returns the definition whose uid is the member `key` of `instance`, or nullptr. */
static inline const cJSON *ldtk_find_definition(const ldtk_level *level, const cJSON *instance, const char *key) {
    const int index = index_map_find(&level->definition_indices, hash_add_number(0, json_get_number(instance, key)));
    return index >= 0 ? level->definitions.items[index] : nullptr;
}

static inline double ldtk_get_grid_size(const level_reader *reader, const level_layer *layer) {
    return level_reader_get_number(reader, layer->node, "__gridSize", 1, LEVEL_MAX_PIXELS);
}

/* Converts a position in `layer` from pixels to the cells of the map. */
static inline ground_point ldtk_convert_to_cells(const ldtk_level *level, const level_layer *layer,
                                                 ground_point pixels) {
    return (ground_point){(pixels.x + layer->offset.x - level->origin.x) / level->cell_size,
                          (pixels.z + layer->offset.z - level->origin.z) / level->cell_size};
}

/* Returns the first two numbers of the array `key` of `object`. */
static inline ground_point ldtk_read_pair(const level_reader *reader, const cJSON *object, const char *key) {
    const cJSON *x = level_reader_get_first_item(object, key), *z = x ? x->next : nullptr;
    const ground_point pair = {cJSON_GetNumberValue(x), cJSON_GetNumberValue(z)};
    if (fabs(pair.x) <= LEVEL_MAX_PIXELS && fabs(pair.z) <= LEVEL_MAX_PIXELS) return pair;
    LEVEL_READER_FAIL(reader, object, "expected two numbers as \"%s\"", key);
    return (ground_point){};
}

void ldtk_read_entities(const ldtk_level *level);
void ldtk_read_art(const ldtk_level *level);
