/* Turns the layers, tiles and objects that a scenario selects into walls and obstacles, for any format with layers. */
#pragma once

#include "core/import/level/level_reader.h"

typedef enum { CELL_ROLE_WALL, CELL_ROLE_OBSTACLE, CELL_ROLE_COUNT } cell_role;

/* The keys of `map` that supply a level_cell_query. */
typedef struct {
    const char *layers, *values, *property;
} cell_query_keys;

extern const cell_query_keys cell_role_keys[CELL_ROLE_COUNT];

typedef struct {
    level_cell_query query;
    bool is_inferred;                 /* A preview has added the property of `query`. */
    bool *has_layer;                  /* For each layer of the reader. */
    VEC(int) named_layers;            /* The indices of those that were selected by name, or by default. */
    VEC(const char *) object_classes; /* The names that match no layer. */
    const level_layer *lone_layer;    /* The layer that was chosen only because there is no other, or nullptr. */
} layer_selection;

typedef struct {
    layer_selection roles[CELL_ROLE_COUNT];
    const level_layer *grid_layer; /* The first tile layer of the walls, whose grid is the map's. May be nullptr. */
} cell_selection;

typedef VEC(uint32_t) tile_value_list;

/* Returns the index of `value` in `list`, which must be sorted; or -1. */
int tile_value_list_find(const tile_value_list *list, uint32_t value);

/* What the selection needs of a format. `context` is the first argument of each function. */
typedef struct {
    void *context;
    /* Returns the value of each cell of the map in a tile layer, with 0 for none; or nullptr on an error. The caller
     * frees them. */
    uint32_t *(*read_values)(void *context, const level_layer *layer);
    /* Appends the values that the names and the property of the selection's query select. It is called first without
     * a layer, for the values of all layers and to report undefined names; and then for the further values of each. */
    void (*find_values)(void *context, const level_layer *layer, const layer_selection *selection, cell_query_keys keys,
                        tile_value_list *values);
} tile_format;

static inline bool level_cell_query_has_filter(const level_cell_query *query) {
    return query->value_count > 0 || query->value_names.count > 0 || query->property;
}

/* Returns the first key of a cell query that `source` has, or nullptr. */
const char *level_cells_find_given_key(const level_source *source);

/* Returns true if the name of a layer or a property contains a word for collision. */
bool level_cells_is_collision_name(const char *name);

/* Selects among `reader->layers`. `collision_property`, which may be nullptr, is a property of the tiles that has such
 * a name. Call level_cells_free_selection on the result, even after an error. */
[[nodiscard]] cell_selection level_cells_select_layers(const level_reader *reader, const char *collision_property);
void level_cells_free_selection(cell_selection *selection);
/* Reports at `key` that no layer has `name`, and lists those that there are. */
void level_cells_report_unknown_layer(const level_reader *reader, const char *key, const char *name);

/* Reports at `key` the first of `inputs` that is not among `names`, which it reorders. */
void level_cells_check_names(const level_reader *reader, const char *key, const char *category,
                             level_string_list inputs, const char **names, int count);

/* Fills `walls`, which are the cells of the level's map, and sets its `walk_grid`. The objects must have been read. */
void level_cells_mark(const level_reader *reader, const cell_selection *selection, const tile_format *format,
                      uint8_t *walls);
