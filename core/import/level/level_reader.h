/* The state and the checked JSON accessors common to the level formats. Private to core/import/level. */
#pragma once

#include "core/import/level/level_document.h"
#include "core/json/accessors.h"

typedef enum {
    LEVEL_LAYER_TILES, /* Tiled's tile layer, or LDtk's IntGrid. */
    LEVEL_LAYER_OBJECTS,
    LEVEL_LAYER_GROUP,
    LEVEL_LAYER_ART, /* It has only images. */
} level_layer_kind;

typedef struct {
    const cJSON *node;
    const level_name *name;
    level_layer_kind kind;
    ground_point offset; /* Pixels, including the offsets of its groups. */
    int group;           /* The index of the enclosing group, which comes earlier; or -1. */
} level_layer;

typedef struct {
    const level_source *source;
    mem_arena *arena;
    imported_level *level;
    error_info *error;
    const level_document *document;
    level_document_cache *external_files;
    VEC(level_layer) layers; /* In the order of the file. */
    VEC(level_object) objects;
    int64_t object_element_count; /* Of the points, properties and characters that objects have copied or read. */
} level_reader;

void tiled_read_level(level_reader *reader);
void ldtk_read_level(level_reader *reader);
void moving_ai_read_level(level_reader *reader, const char *text);

#define LEVEL_READER_FAIL(reader, node, ...) \
    json_report_error(&(reader)->document->json, node, (reader)->error, __VA_ARGS__)
constexpr double LEVEL_MAX_PIXELS = 1e9;

/* Reports an error in `key` of the scenario's `map`. Returns false. */
PRINTF_LIKE(3) bool level_reader_report_key_error(const level_reader *reader, const char *key, const char *format, ...);
PRINTF_LIKE(2) void level_reader_report_warning(const level_reader *reader, const char *format, ...);

/* Returns the first item of member `key`, or nullptr if that is missing or empty. */
const cJSON *level_reader_get_first_item(const cJSON *object, const char *key);
bool level_reader_string_equals(const cJSON *object, const char *key, const char *text);

/* These functions set the error and return `min` if member `key` is missing or out of range, so that several calls
 * can share one check. */
double level_reader_get_number(const level_reader *reader, const cJSON *object, const char *key, double min,
                               double max);
int level_reader_get_integer(const level_reader *reader, const cJSON *object, const char *key, int min, int max);
/* Returns member `key`, or `default_value` if it is missing or null. */
double level_reader_get_optional_number(const level_reader *reader, const cJSON *object, const char *key,
                                        double default_value);
/* Returns members `x_key` and `y_key`, which default to 0. */
ground_point level_reader_get_pixel_position(const level_reader *reader, const cJSON *object, const char *x_key,
                                             const char *y_key);

/* Returns a rectangle at the origin, whose size is the required members `width_key` and `height_key`. */
cell_rect level_reader_get_size(const level_reader *reader, const cJSON *object, const char *width_key,
                                const char *height_key);

/* These functions copy `text` into the arena. */
const char *level_reader_copy_string(const level_reader *reader, const char *text);
const level_name *level_reader_create_name(const level_reader *reader, const char *text, const level_name *parent);

/* Returns the index of the new layer. */
int level_reader_add_layer(level_reader *reader, level_layer layer);

/* Allocates the level's map without walls, and returns its cells. Returns nullptr if `bounds` is too large or an
 * error is set. */
uint8_t *level_reader_allocate_map(const level_reader *reader, cell_rect bounds);
/* Reads `list`, which must have exactly `count` unsigned 32-bit integers. */
bool level_reader_read_values(const level_reader *reader, const cJSON *list, int count, uint32_t *values);

/* Applies custom property `name` to `object`, and ignores an unknown one. */
void level_reader_apply_property(level_object *object, const char *name, const cJSON *value);
/* Adds `object` with a copy of its points. The points, and `position` unless that is nullptr for their
 * center, are in cells from the top left corner of cell [0, 0]. */
void level_reader_add_object(level_reader *reader, level_object object, const ground_point *position);
