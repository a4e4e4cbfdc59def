/* Marks the cells of the selected tiles and objects, and rejects a selection that matches nothing. */
#include "core/import/level/level_cells.h"

#include "core/base/string_util.h"
#include "core/json/unknown_name.h"

typedef struct {
    const layer_selection *selection;
    cell_query_keys keys;
    uint8_t *cells;
    bool has_filter;
    tile_value_list values, layer_values; /* Sorted. Those that the filter accepts in all layers, and in the current. */
    tile_value_list numbers;              /* Sorted. Those of `values` that the query gives as numbers. */
    bool has_match;
    bool *is_value_matched; /* For each of `values`. */
    bool *has_cells;        /* For each layer: it, or one of its descendants, has marked a cell. */
} role_marker;

static int compare_values(const void *first, const void *second) {
    return THREE_WAY_COMPARE(*(const uint32_t *)first, *(const uint32_t *)second);
}

int tile_value_list_find(const tile_value_list *list, uint32_t value) {
    if (list->count == 0) return -1;
    const uint32_t *item = bsearch(&value, list->items, (size_t)list->count, sizeof value, compare_values);
    return item ? (int)(item - list->items) : -1;
}

void level_cells_check_names(const level_reader *reader, const char *key, const char *category,
                             level_string_list inputs, const char **names, int count) {
    mem_sort((void *)names, count, sizeof *names, string_compare_indirect);
    int unique_count = 0;
    for (int i = 0; i < count; i++) {
        if (unique_count > 0 && strcmp(names[unique_count - 1], names[i]) == 0) continue;
        names[unique_count] = names[i];
        unique_count++;
    }
    for (int i = 0; i < inputs.count; i++) {
        if (level_string_list_contains((level_string_list){names, unique_count}, inputs.items[i])) continue;
        const char *input = inputs.items[i];
        if (*input && !input[strspn(input, "0123456789")])
            level_reader_report_key_error(
                reader, key, "\"%.60s\" is a string, and no %s has that name; remove the quotes for a number", input,
                category);
        error_info cause = {};
        unknown_name_set_error(&(unknown_name){category, inputs.items[i], names, unique_count}, &cause);
        level_reader_report_key_error(reader, key, "%s", cause.message);
    }
}

/* Sets `marker->layer_values`, or `marker->values` if `layer` is nullptr. */
static void resolve_values(const tile_format *format, const level_layer *layer, role_marker *marker) {
    const level_cell_query *query = &marker->selection->query;
    tile_value_list *values = layer ? &marker->layer_values : &marker->values;
    values->count = 0;
    for (int i = 0; !layer && i < query->value_count; i++) VEC_PUSH(*values, (uint32_t)query->values[i]);
    if (query->property || query->value_names.count > 0)
        format->find_values(format->context, layer, marker->selection, marker->keys, values);
    VEC_SORT(*values, compare_values);
}

static bool accepts_value(const role_marker *marker, uint32_t value) {
    if (!marker->has_filter) return value != 0;
    return tile_value_list_find(&marker->values, value) >= 0 || tile_value_list_find(&marker->layer_values, value) >= 0;
}

static void record_marked_layer(const level_reader *reader, const role_marker *marker, int index) {
    for (; index >= 0; index = reader->layers.items[index].group) marker->has_cells[index] = true;
}

/* `excluded` may be nullptr. Returns true if any cell is accepted. */
static bool mark_values(role_marker *marker, const role_marker *excluded, const uint32_t *values, int count) {
    constexpr uint32_t TABLE_SIZE = 1 << 16;
    enum : uint8_t { UNKNOWN, REJECTED, ACCEPTED } *results = mem_alloc(TABLE_SIZE, 1); /* By value. */
    uint8_t *restrict cells = marker->cells;
    bool has_match = false;
    for (int i = 0; i < count; i++) {
        const uint32_t value = values[i];
        uint8_t result = value < TABLE_SIZE ? results[value] : UNKNOWN;
        if (result == UNKNOWN) {
            const bool is_accepted = accepts_value(marker, value) && !(excluded && accepts_value(excluded, value));
            result = is_accepted ? ACCEPTED : REJECTED;
            has_match |= is_accepted;
            const int index = tile_value_list_find(&marker->values, value);
            if (index >= 0) marker->is_value_matched[index] = true;
            if (value < TABLE_SIZE) results[value] = result;
        }
        cells[i] |= result == ACCEPTED;
    }
    mem_free(results);
    marker->has_match |= has_match;
    return has_match;
}

/* Rejects a number or a name that is listed for both roles of `layer`. */
static void check_disjoint_values(const level_reader *reader, const level_layer *layer, const role_marker *walls) {
    const level_cell_query *wall_query = &reader->source->walls, *query = &reader->source->obstacles;
    string_buffer list = {};
    for (int i = 0; i < query->value_count; i++)
        if (tile_value_list_find(&walls->numbers, (uint32_t)query->values[i]) >= 0)
            string_buffer_append(&list, ", ", "%d", query->values[i]);
    for (int i = 0; i < query->value_names.count; i++)
        if (level_string_list_contains(wall_query->value_names, query->value_names.items[i]))
            string_buffer_append(&list, ", ", "\"%.60s\"", query->value_names.items[i]);
    if (*list.text)
        level_reader_report_key_error(
            reader, cell_role_keys[CELL_ROLE_OBSTACLE].values,
            "\"map.wall_values\" selects these in the layer \"%.60s\" too; list each in one key only: %s",
            layer->name->text, list.text);
}

/* In a layer that has both, tiles that are picked as obstacles are not walls. */
static void mark_tile_layer(const level_reader *reader, const tile_format *format, int index,
                            role_marker markers[CELL_ROLE_COUNT]) {
    const level_layer *layer = &reader->layers.items[index];
    role_marker *walls = &markers[CELL_ROLE_WALL], *obstacles = &markers[CELL_ROLE_OBSTACLE];
    const bool has_walls = walls->selection->has_layer[index], has_obstacles = obstacles->selection->has_layer[index];
    if (has_walls) resolve_values(format, layer, walls);
    if (has_obstacles) resolve_values(format, layer, obstacles);
    if (has_walls && has_obstacles) check_disjoint_values(reader, layer, walls);
    uint32_t *values = error_is_none(reader->error) ? format->read_values(format->context, layer) : nullptr;
    if (!values) return;
    const int area = rect_get_area(reader->level->map.bounds);
    const bool excludes_obstacles = has_obstacles && obstacles->has_filter;
    if (has_walls && mark_values(walls, excludes_obstacles ? obstacles : nullptr, values, area))
        record_marked_layer(reader, walls, index);
    if (has_obstacles && mark_values(obstacles, nullptr, values, area)) record_marked_layer(reader, obstacles, index);
    mem_free(values);
}

static void mark_tile_layers(const level_reader *reader, const tile_format *format,
                             role_marker markers[CELL_ROLE_COUNT]) {
    VEC(int) indices = {};
    for (int i = 0; i < reader->layers.count; i++)
        if (reader->layers.items[i].kind == LEVEL_LAYER_TILES &&
            (markers[CELL_ROLE_WALL].selection->has_layer[i] || markers[CELL_ROLE_OBSTACLE].selection->has_layer[i]))
            VEC_PUSH(indices, i);
    if ((int64_t)indices.count * rect_get_area(reader->level->map.bounds) > LEVEL_MAX_VISITED_CELLS)
        level_reader_report_key_error(
            reader, "walls", "%d layers of this size are over the limit of 16 layers of 4096 x 4096", indices.count);
    for (cell_role role = 0; role < CELL_ROLE_COUNT; role++) {
        const level_cell_query *query = &markers[role].selection->query;
        for (int i = 0; i < query->value_count; i++) VEC_PUSH(markers[role].numbers, (uint32_t)query->values[i]);
        VEC_SORT(markers[role].numbers, compare_values);
        resolve_values(format, nullptr, &markers[role]);
        markers[role].is_value_matched = MEM_NEW(bool, markers[role].values.count);
    }
    for (int i = 0; i < indices.count && error_is_none(reader->error); i++)
        mark_tile_layer(reader, format, indices.items[i], markers);
    mem_free(indices.items);
}

/* One list of values may serve several levels, so it is no error if only some of them occur. */
static void warn_of_unmatched_values(const level_reader *reader, const role_marker *marker) {
    const level_cell_query *query = &marker->selection->query;
    string_buffer list = {};
    for (int i = 0; i < query->value_count && error_is_none(reader->error); i++) {
        const int index = tile_value_list_find(&marker->values, (uint32_t)query->values[i]);
        if (index >= 0 && !marker->is_value_matched[index]) string_buffer_append(&list, ", ", "%d", query->values[i]);
    }
    if (*list.text)
        level_reader_report_warning(reader, "no cell of the selected layers has these \"map.%s\": %s",
                                    marker->keys.values, list.text);
}

static void check_filter_matches(const level_reader *reader, const role_marker *marker) {
    if (!marker->has_filter || marker->has_match || marker->selection->is_inferred) return;
    level_name_list names = {};
    for (int i = 0; i < reader->layers.count; i++)
        if (marker->selection->has_layer[i] && reader->layers.items[i].kind == LEVEL_LAYER_TILES)
            VEC_PUSH(names, reader->layers.items[i].name);
    const level_cell_query *query = &marker->selection->query;
    level_reader_report_key_error(
        reader, query->property ? marker->keys.property : marker->keys.values,
        "this matches no tile or IntGrid cell in the selected layers: %s%s",
        level_name_format_list(names.items, names.count).text,
        query->value_count > 0 ? ". In Tiled, a value is the tile's ID plus the firstgid of its tileset" : "");
    mem_free(names.items);
}

static void check_classes(const level_reader *reader, const role_marker *marker) {
    for (int i = 0; i < marker->selection->object_classes.count; i++) {
        const char *name = marker->selection->object_classes.items[i];
        bool has_object = false, has_extent = false;
        for (int k = 0; k < reader->objects.count && *name && !has_extent && error_is_none(reader->error); k++) {
            if (strcmp(reader->objects.items[k].class_name, name) != 0) continue;
            has_object = true;
            has_extent = !level_object_is_point(&reader->objects.items[k]);
        }
        if (!has_object && !level_string_list_contains(reader->level->declared_classes, name))
            level_cells_report_unknown_layer(reader, marker->keys.layers, name);
        if (has_object && !has_extent)
            level_reader_report_warning(reader,
                                        "the class \"%.60s\" in \"map.%s\" selects no cell: its objects are points",
                                        name, marker->keys.layers);
    }
}

static level_string_list get_object_classes(const layer_selection *selection) {
    return (level_string_list){selection->object_classes.items, selection->object_classes.count};
}

/* A point has no extent, so it blocks nothing. A selected layer omits its objects of `excluded_classes`. */
static void mark_objects(const level_reader *reader, const role_marker *marker, level_string_list excluded_classes) {
    const cell_rect bounds = reader->level->map.bounds;
    const level_string_list classes = get_object_classes(marker->selection);
    VEC(const level_object *) members = {};
    int64_t visited_count = 0;
    for (int i = 0; i < reader->objects.count && error_is_none(reader->error); i++) {
        const level_object *object = &reader->objects.items[i];
        const bool is_in_layer = reader->layers.items[object->layer].kind == LEVEL_LAYER_OBJECTS &&
                                 marker->selection->has_layer[object->layer] &&
                                 !level_string_list_contains(excluded_classes, object->class_name);
        const bool may_have_class = classes.count > 0 && object->has_unknown_class;
        if (!is_in_layer && !may_have_class && !level_string_list_contains(classes, object->class_name)) continue;
        if (object->error_message) {
            level_reader_report_key_error(reader, marker->keys.layers, "%s",
                                          level_object_format_error(object, object->error_message).text);
        } else if (!level_object_is_point(object)) {
            VEC_PUSH(members, object);
            visited_count += level_object_count_visited_cells(object, bounds);
        }
    }
    if (visited_count > LEVEL_MAX_VISITED_CELLS)
        level_reader_report_key_error(reader, marker->keys.layers,
                                      "the total area of these objects is over the limit of 16 times 4096 x 4096");
    for (int i = 0; i < members.count && error_is_none(reader->error); i++)
        if (level_object_rasterize(members.items[i], bounds, marker->cells))
            record_marked_layer(reader, marker, members.items[i]->layer);
    mem_free(members.items);
}

static void warn_of_empty_layers(const level_reader *reader, const role_marker *marker) {
    for (int i = 0; i < marker->selection->named_layers.count && error_is_none(reader->error); i++) {
        const int index = marker->selection->named_layers.items[i];
        const level_layer *layer = &reader->layers.items[index];
        if (marker->has_cells[index]) continue;
        level_reader_report_warning(reader, "the layer \"%.60s\" adds no cell to \"map.%s\"%s", layer->name->text,
                                    marker->keys.layers,
                                    layer->kind == LEVEL_LAYER_OBJECTS ? "; a point selects none" : "");
    }
}

/* Adds `walls` to `blocked`, which has the obstacles. */
static void merge_walls(const level_reader *reader, const uint8_t *walls, uint8_t *blocked) {
    const int area = rect_get_area(reader->level->map.bounds);
    uint8_t has_obstacle = 0, has_obstacle_on_floor = 0;
    for (int i = 0; i < area; i++) {
        has_obstacle |= blocked[i];
        has_obstacle_on_floor |= blocked[i] & (walls[i] ^ 1);
        blocked[i] |= walls[i];
    }
    if (has_obstacle && !has_obstacle_on_floor && error_is_none(reader->error))
        level_reader_report_warning(
            reader, "the obstacles have no effect: each of their cells is also a wall, and so blocks sight");
}

/* A layer that fills the map is its ground. */
static void check_lone_layer(const level_reader *reader, const level_layer *layer, uint8_t *walls) {
    const size_t area = (size_t)rect_get_area(reader->level->map.bounds);
    if (!layer || memchr(walls, 0, area)) return;
    const string_buffer message = string_buffer_format("every cell of the layer \"%.60s\" has a tile; set "
                                                       "\"map.wall_values\" or \"map.wall_property\" to pick the walls",
                                                       layer->name->text);
    if (!reader->source->is_preview) {
        level_reader_report_key_error(reader, "walls", "%s, or \"map.walls\" to [] for none", message.text);
        return;
    }
    level_reader_report_warning(reader, "the preview has no walls: %s", message.text);
    memset(walls, 0, area);
}

void level_cells_mark(const level_reader *reader, const cell_selection *selection, const tile_format *format,
                      uint8_t *walls) {
    const level_cell_query *obstacles = &reader->source->obstacles;
    const bool has_obstacles = obstacles->has_layers || level_cell_query_has_filter(obstacles);
    const int area = rect_get_area(reader->level->map.bounds);
    uint8_t *blocked = has_obstacles ? ARENA_NEW(reader->arena, uint8_t, area) : nullptr;
    role_marker markers[CELL_ROLE_COUNT];
    for (cell_role role = 0; role < CELL_ROLE_COUNT; role++) {
        markers[role] =
            (role_marker){&selection->roles[role], cell_role_keys[role], role == CELL_ROLE_WALL ? walls : blocked,
                          .has_filter = level_cell_query_has_filter(&selection->roles[role].query),
                          .has_cells = MEM_NEW(bool, reader->layers.count)};
        mark_objects(reader, &markers[role],
                     role == CELL_ROLE_WALL ? get_object_classes(&selection->roles[CELL_ROLE_OBSTACLE])
                                            : (level_string_list){});
        check_classes(reader, &markers[role]);
    }
    mark_tile_layers(reader, format, markers);
    for (cell_role role = 0; role < CELL_ROLE_COUNT; role++) {
        check_filter_matches(reader, &markers[role]);
        warn_of_unmatched_values(reader, &markers[role]);
        warn_of_empty_layers(reader, &markers[role]);
        mem_free(markers[role].has_cells);
        mem_free(markers[role].numbers.items);
        mem_free(markers[role].is_value_matched);
        mem_free(markers[role].values.items);
        mem_free(markers[role].layer_values.items);
    }
    check_lone_layer(reader, selection->roles[CELL_ROLE_WALL].lone_layer, walls);
    if (!blocked) return;
    merge_walls(reader, walls, blocked);
    reader->level->walk_grid.walls = blocked;
}
