/* Resolves the layer names of the walls and the obstacles, and chooses the wall layer where that needs no guess. */
#include "core/import/level/level_cells.h"

#include <strings.h>

const cell_query_keys cell_role_keys[CELL_ROLE_COUNT] = {
    [CELL_ROLE_WALL] = {"walls", "wall_values", "wall_property"},
    [CELL_ROLE_OBSTACLE] = {"obstacles", "obstacle_values", "obstacle_property"}};

/* Parts of names. Outside a preview, they only decide whether a lone tile layer can be the default. */
static const char *const COLLISION_WORDS[] = {"collis", "collid", nullptr};
static const char *const BLOCKING_WORDS[] = {"collis", "collid", "wall", "solid", "block", "obstacle", nullptr};
static const char *const GROUND_WORDS[] = {"ground", "floor", nullptr};

typedef enum : unsigned {
    KINDS_TILES = 1 << LEVEL_LAYER_TILES,
    KINDS_OBJECTS = 1 << LEVEL_LAYER_OBJECTS,
    KINDS_GROUPS = 1 << LEVEL_LAYER_GROUP,
    KINDS_ART = 1 << LEVEL_LAYER_ART,
} layer_kind_mask;

typedef bool layer_predicate(const level_name *name, const void *argument);

typedef struct {
    level_name_list names;
    VEC(int) indices;
} layer_matches;

static bool has_qualified_name(const level_name *name, const void *qualified_name) {
    return level_name_matches(name, qualified_name);
}

static bool has_name_in_any_case(const level_name *name, const void *text) {
    return strcasecmp(name->text, text) == 0;
}

static bool contains_any_word(const level_name *name, const void *words) {
    for (const char *const *word = words; *word; word++)
        if (strcasestr(name->text, *word)) return true;
    return false;
}

bool level_cells_is_collision_name(const char *name) {
    return contains_any_word(&(level_name){.text = name}, COLLISION_WORDS);
}

/* `predicate` may be nullptr. */
static layer_matches match_layers(const level_reader *reader, unsigned kinds, layer_predicate *predicate,
                                  const void *argument) {
    layer_matches matches = {};
    for (int i = 0; i < reader->layers.count; i++) {
        const level_layer *layer = &reader->layers.items[i];
        if (!(kinds >> layer->kind & 1) || (predicate && !predicate(layer->name, argument))) continue;
        VEC_PUSH(matches.names, layer->name);
        VEC_PUSH(matches.indices, i);
    }
    return matches;
}

static void free_matches(layer_matches *matches) {
    mem_free(matches->names.items);
    mem_free(matches->indices.items);
}

typedef struct {
    int count, first;
} match_summary;

static match_summary summarize_matches(const level_reader *reader, unsigned kinds, layer_predicate *predicate,
                                       const void *argument) {
    layer_matches matches = match_layers(reader, kinds, predicate, argument);
    const match_summary summary = {matches.indices.count, matches.indices.items ? matches.indices.items[0] : -1};
    free_matches(&matches);
    return summary;
}

/* Returns the index of the layer of `kinds` that `name` selects, or -1 with an error in `cause`. */
static int find_layer(const level_reader *reader, unsigned kinds, const char *name, error_info *cause) {
    layer_matches all = match_layers(reader, kinds, nullptr, nullptr);
    const int match =
        level_name_find(all.names.items, all.names.count, (level_name_query){name, .kind = "layer"}, cause);
    const int index = match >= 0 && all.indices.items ? all.indices.items[match] : -1;
    free_matches(&all);
    return index;
}

static void select_with_descendants(const level_reader *reader, int index, bool *has_layer) {
    has_layer[index] = true;
    for (int i = index + 1; i < reader->layers.count && reader->layers.items[i].group >= index; i++)
        has_layer[i] = true;
}

/* A tile layer takes precedence over an object layer of the same name, and that over a group. */
static void select_named_layers(const level_reader *reader, const char *key, layer_selection *selection) {
    static const layer_kind_mask precedence[] = {KINDS_TILES, KINDS_OBJECTS, KINDS_GROUPS};
    const level_string_list names = selection->query.layers;
    for (int i = 0; i < names.count; i++) {
        int rank = 0;
        while (rank < COUNT_OF(precedence) &&
               summarize_matches(reader, precedence[rank], has_qualified_name, names.items[i]).count == 0)
            rank++;
        if (rank == COUNT_OF(precedence)) {
            VEC_PUSH(selection->object_classes, names.items[i]);
            continue;
        }
        error_info cause = {};
        const int index = find_layer(reader, precedence[rank], names.items[i], &cause);
        if (index < 0) {
            level_reader_report_key_error(reader, key, "%s", cause.message);
        } else {
            select_with_descendants(reader, index, selection->has_layer);
            VEC_PUSH(selection->named_layers, index);
        }
    }
}

/* Returns the index of the layer named Walls, or else of the only tile layer unless the names suggest that it is not
 * the walls. Otherwise returns -1. */
static int find_default_layer(const level_reader *reader, layer_selection *selection) {
    const bool has_filter = level_cell_query_has_filter(&selection->query);
    match_summary named = summarize_matches(reader, KINDS_TILES, has_name_in_any_case, "walls");
    if (named.count == 0 && !has_filter)
        named = summarize_matches(reader, KINDS_OBJECTS, has_name_in_any_case, "walls");
    if (named.count == 1) return named.first;
    if (named.count > 1)
        return find_layer(reader, 1U << reader->layers.items[named.first].kind,
                          reader->layers.items[named.first].name->text, &(error_info){});

    const match_summary tiles = summarize_matches(reader, KINDS_TILES, nullptr, nullptr);
    if (tiles.count != 1) return -1;
    const level_layer *layer = &reader->layers.items[tiles.first];
    if (has_filter || contains_any_word(layer->name, BLOCKING_WORDS)) return tiles.first;
    if (contains_any_word(layer->name, GROUND_WORDS) ||
        summarize_matches(reader, KINDS_OBJECTS, contains_any_word, BLOCKING_WORDS).count > 0)
        return -1;
    selection->lone_layer = layer;
    return tiles.first;
}

static void select_all_tile_layers(const level_reader *reader, layer_selection *selection) {
    for (int i = 0; i < reader->layers.count; i++)
        selection->has_layer[i] = reader->layers.items[i].kind == LEVEL_LAYER_TILES;
}

/* Selects the walls where there is no default. Returns a description of the choice. */
static string_buffer select_preview_walls(const level_reader *reader, const char *collision_property,
                                          layer_selection *selection) {
    const match_summary layers =
        summarize_matches(reader, KINDS_TILES | KINDS_OBJECTS, contains_any_word, COLLISION_WORDS);
    if (layers.count == 1) {
        selection->has_layer[layers.first] = true;
        return string_buffer_format("takes its walls from \"%.60s\"", reader->layers.items[layers.first].name->text);
    }
    if (!collision_property) return string_buffer_format("has no walls");
    selection->query.property = collision_property;
    selection->is_inferred = true;
    select_all_tile_layers(reader, selection);
    return string_buffer_format("takes its walls from the tile property \"%.60s\"", collision_property);
}

static void select_default_walls(const level_reader *reader, const char *collision_property,
                                 layer_selection *selection) {
    const int index = find_default_layer(reader, selection);
    if (index >= 0) {
        selection->has_layer[index] = true;
        VEC_PUSH(selection->named_layers, index);
        return;
    }
    layer_matches all = match_layers(reader, KINDS_TILES | KINDS_OBJECTS, nullptr, nullptr);
    const string_buffer names = level_name_format_list(all.names.items, all.names.count);
    free_matches(&all);
    if (reader->source->is_preview && !level_cell_query_has_filter(&selection->query)) {
        level_reader_report_warning(reader, "the preview %s; --set map.walls chooses from: %s",
                                    select_preview_walls(reader, collision_property, selection).text, names.text);
        return;
    }
    string_buffer alternative = {};
    if (collision_property)
        alternative = string_buffer_format(", or \"map.wall_property\" to \"%.60s\"", collision_property);
    level_reader_report_key_error(reader, "walls",
                                  "set \"map.walls\" to the layers of the walls, or to [] for none%s. The map has: %s",
                                  alternative.text, names.text);
}

/* A property or a name identifies tiles wherever they are, so it needs no layer. */
static void select_layers(const level_reader *reader, const char *collision_property, cell_selection *cells,
                          cell_role role) {
    layer_selection *selection = &cells->roles[role];
    const level_cell_query *query = &selection->query;
    if (query->has_layers) {
        select_named_layers(reader, cell_role_keys[role].layers, selection);
    } else if (query->value_count == 0 && level_cell_query_has_filter(query)) {
        select_all_tile_layers(reader, selection);
    } else if (role == CELL_ROLE_WALL) {
        select_default_walls(reader, collision_property, selection);
    } else if (query->value_count > 0) {
        for (int i = 0; i < reader->layers.count; i++)
            selection->has_layer[i] =
                cells->roles[CELL_ROLE_WALL].has_layer[i] && reader->layers.items[i].kind == LEVEL_LAYER_TILES;
    }
}

cell_selection level_cells_select_layers(const level_reader *reader, const char *collision_property) {
    cell_selection selection = {.roles = {[CELL_ROLE_WALL].query = reader->source->walls,
                                          [CELL_ROLE_OBSTACLE].query = reader->source->obstacles}};
    for (cell_role role = 0; role < CELL_ROLE_COUNT; role++) {
        selection.roles[role].has_layer = MEM_NEW(bool, reader->layers.count);
        if (error_is_none(reader->error)) select_layers(reader, collision_property, &selection, role);
    }
    for (int i = 0; i < reader->layers.count && !selection.grid_layer; i++)
        if (selection.roles[CELL_ROLE_WALL].has_layer[i] && reader->layers.items[i].kind == LEVEL_LAYER_TILES)
            selection.grid_layer = &reader->layers.items[i];
    return selection;
}

void level_cells_free_selection(cell_selection *selection) {
    for (cell_role role = 0; role < CELL_ROLE_COUNT; role++) {
        mem_free(selection->roles[role].has_layer);
        mem_free(selection->roles[role].named_layers.items);
        mem_free(selection->roles[role].object_classes.items);
    }
}

void level_cells_report_unknown_layer(const level_reader *reader, const char *key, const char *name) {
    if (summarize_matches(reader, KINDS_ART, has_qualified_name, name).count == 0) {
        error_info cause = {};
        find_layer(reader, KINDS_TILES | KINDS_OBJECTS | KINDS_GROUPS, name, &cause);
        level_reader_report_key_error(reader, key, "%s", cause.message);
        return;
    }
    layer_matches all = match_layers(reader, KINDS_TILES | KINDS_OBJECTS | KINDS_GROUPS, nullptr, nullptr);
    level_reader_report_key_error(
        reader, key,
        "the layer \"%.60s\" has only art (it is an LDtk tile layer or auto-layer, or a Tiled image "
        "layer), so it selects no cells. These can be selected: %s",
        name, level_name_format_list(all.names.items, all.names.count).text);
    free_matches(&all);
}

const char *level_cells_find_given_key(const level_source *source) {
    const level_cell_query *queries[] = {[CELL_ROLE_WALL] = &source->walls, [CELL_ROLE_OBSTACLE] = &source->obstacles};
    for (cell_role role = 0; role < CELL_ROLE_COUNT; role++) {
        if (queries[role]->has_layers) return cell_role_keys[role].layers;
        if (queries[role]->property) return cell_role_keys[role].property;
        if (level_cell_query_has_filter(queries[role])) return cell_role_keys[role].values;
    }
    return nullptr;
}
