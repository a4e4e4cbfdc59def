/* Imports a level from a Tiled, LDtk or Moving AI file. */
#pragma once

#include "core/base/image_buffer.h"
#include "core/import/level/level_name.h"
#include "core/import/level/level_object.h"
#include "core/json/document.h"
#include "core/map/map_grid.h"
#include "core/scene/tile_art.h"

/* Selects cells. Without values, names and a property, every tile of the layers is selected. */
typedef struct {
    bool has_layers;
    level_string_list layers; /* Layers, groups or classes of objects. */
    const int *values;        /* Global tile ids or IntGrid values. */
    int value_count;
    level_string_list value_names; /* Classes of tiles, or names of IntGrid values and of their groups. */
    const char *property;          /* A property of tiles. May be nullptr. */
} level_cell_query;

typedef struct {
    const char *name; /* Prefixes errors. */
    file_contents file;
    const char *level_name; /* Selects the LDtk level. May be nullptr if there is only one. */
    level_cell_query walls, obstacles;
    /* The objects that become models, and so are omitted from the art. Tiles of `entity_classes` become objects. */
    level_string_list entity_classes, door_groups;
    bool is_preview; /* An ambiguous choice of the level or of the walls is a warning instead of an error. */

    /* Each takes a path relative to the map, and may be nullptr. Without `load_image` there is no art. Its results
     * must be RGBA, and stay valid until level_read returns. */
    bool (*read_relative_file)(void *context, const char *path, file_contents *out, error_info *error);
    const image_buffer *(*load_image)(void *context, const char *path, error_info *error);
    void *context;
    warning_observer report_warning; /* May be nullptr. */
} level_source;

typedef struct {
    map_grid map;
    map_grid walk_grid;  /* The walls and the obstacles. It shares the cells of `map` unless obstacles are selected. */
    const tile_art *art; /* May be nullptr. */
    const level_object *objects;
    int object_count;
    const level_name *const *object_layers;
    int object_layer_count;
    level_string_list declared_classes; /* Those that an LDtk project defines, which this level need not use. */
    const char *error_key;              /* The key of `map` that an error refers to; nullptr for the file. */
} imported_level;

/* Detects the format from the contents, and reads the level. `arena` owns everything that `out` points to. */
bool level_read(const level_source *source, mem_arena *arena, imported_level *out, error_info *error);

/* Returns a description such as "a Tiled map" or "an LDtk project" if `root` has that format's keys, and otherwise
 * nullptr. */
const char *level_detect_format(const cJSON *root);

/* Returns true if `file` is XML or a Moving AI map, or is JSON for which `detect_json` returns a description. */
bool level_is_level_file(file_contents file, const char *(*detect_json)(const cJSON *root));
