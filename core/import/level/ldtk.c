/* Reads LDtk projects and levels: the choice of the level, and its IntGrid layers. */
#include "core/import/level/ldtk.h"
#include "core/import/level/level_cells.h"

/* The JSON nodes that a name can select, and their names. */
typedef struct {
    VEC(const cJSON *) nodes;
    level_name_list names;
} candidate_list;

static void add_candidate(const level_reader *reader, candidate_list *candidates, const cJSON *node, const char *key,
                          const level_name *parent) {
    VEC_PUSH(candidates->nodes, node);
    VEC_PUSH(candidates->names, level_reader_create_name(reader, json_get_string(node, key), parent));
}

/* Frees `candidates`, and returns the node at `index`, or nullptr if `index` is negative. */
static const cJSON *take_candidate(candidate_list *candidates, int index) {
    const cJSON *node = index >= 0 && candidates->nodes.items ? candidates->nodes.items[index] : nullptr;
    mem_free(candidates->nodes.items);
    mem_free(candidates->names.items);
    return node;
}

static void add_level_candidates(const level_reader *reader, candidate_list *candidates, const cJSON *world,
                                 const level_name *name) {
    for (const cJSON *node = level_reader_get_first_item(world, "levels"); node; node = node->next)
        add_candidate(reader, candidates, node, "identifier", name);
}

static const cJSON *select_level(const level_reader *reader) {
    const cJSON *root = reader->document->json.root;
    candidate_list candidates = {};
    if (json_get_member(root, "layerInstances")) add_candidate(reader, &candidates, root, "identifier", nullptr);
    add_level_candidates(reader, &candidates, root, nullptr);
    for (const cJSON *world = level_reader_get_first_item(root, "worlds"); world; world = world->next)
        add_level_candidates(reader, &candidates, world,
                             level_reader_create_name(reader, json_get_string(world, "identifier"), nullptr));
    const level_name_list names = candidates.names;
    if (reader->source->is_preview && !reader->source->level_name && names.count > 1) {
        level_reader_report_warning(reader, "the preview shows the first level; --set map.level chooses from: %s",
                                    level_name_format_list(names.items, names.count).text);
        return take_candidate(&candidates, 0);
    }
    error_info cause = {};
    const int index = level_name_find(names.items, names.count,
                                      (level_name_query){reader->source->level_name, "level", "map.level"}, &cause);
    if (index < 0) level_reader_report_key_error(reader, "level", "%s", cause.message);
    return take_candidate(&candidates, index);
}

static void collect_layers(level_reader *reader, const cJSON *level_node) {
    for (const cJSON *node = level_reader_get_first_item(level_node, "layerInstances");
         node && error_is_none(reader->error); node = node->next) {
        level_layer layer = {node, level_reader_create_name(reader, json_get_string(node, "__identifier"), nullptr),
                             LEVEL_LAYER_ART,
                             level_reader_get_pixel_position(reader, node, "__pxTotalOffsetX", "__pxTotalOffsetY"), -1};
        if (level_reader_string_equals(node, "__type", "IntGrid")) layer.kind = LEVEL_LAYER_TILES;
        if (level_reader_string_equals(node, "__type", "Entities")) layer.kind = LEVEL_LAYER_OBJECTS;
        level_reader_add_layer(reader, layer);
    }
}

static cell_rect read_size(const level_reader *reader, const level_layer *layer) {
    return level_reader_get_size(reader, layer->node, "__cWid", "__cHei");
}

/* Returns for each cell of the map the one of `values` that is under its center. Frees `values`. */
static uint32_t *resample_values(const ldtk_level *level, const level_layer *layer, cell_rect size, uint32_t *values) {
    const cell_rect bounds = level->reader->level->map.bounds;
    const double grid_size = ldtk_get_grid_size(level->reader, layer);
    const ground_point origin = ldtk_convert_to_cells(level, layer, (ground_point){});
    if (grid_size == level->cell_size && origin.x == 0 && origin.z == 0 && size.width == bounds.width &&
        size.height == bounds.height)
        return values;
    uint32_t *resampled = MEM_NEW(uint32_t, rect_get_area(bounds));
    for (int i = 0; i < rect_get_area(bounds); i++) {
        const grid_cell cell = rect_get_cell(bounds, i);
        const double x = (cell.x + 0.5 - origin.x) * level->cell_size / grid_size;
        const double z = (cell.z + 0.5 - origin.z) * level->cell_size / grid_size;
        if (x >= 0 && x < size.width && z >= 0 && z < size.height) resampled[i] = values[(int)z * size.width + (int)x];
    }
    mem_free(values);
    return resampled;
}

static uint32_t *read_int_grid(void *context, const level_layer *layer) {
    const ldtk_level *level = context;
    const level_reader *reader = level->reader;
    const cell_rect size = read_size(reader, layer);
    const cJSON *list = json_get_member(layer->node, "intGridCsv");
    if (!list) LEVEL_READER_FAIL(reader, layer->node, "\"intGridCsv\" is missing; save the project with a newer LDtk");
    if (size.width > MAP_MAX_DIMENSION || size.height > MAP_MAX_DIMENSION)
        LEVEL_READER_FAIL(reader, layer->node, "a layer of %d x %d is over the limit of %d x %d", size.width,
                          size.height, MAP_MAX_DIMENSION, MAP_MAX_DIMENSION);
    if (!error_is_none(reader->error)) return nullptr;
    uint32_t *values = MEM_NEW(uint32_t, rect_get_area(size));
    if (level_reader_read_values(reader, list, rect_get_area(size), values))
        return resample_values(level, layer, size, values);
    mem_free(values);
    return nullptr;
}

typedef VEC(const char *) name_list;

/* Appends the values of `layer` whose name, or whose group's name, is in `selected`; and every name to `names`. */
static void search_values(const ldtk_level *level, const level_layer *layer, level_string_list selected,
                          tile_value_list *values, name_list *names) {
    const cJSON *definition = ldtk_find_definition(level, layer->node, "layerDefUid");
    const cJSON *groups = json_get_member(definition, "intGridValuesGroups");
    for (const cJSON *node = level_reader_get_first_item(definition, "intGridValues"); node; node = node->next) {
        const cJSON *group = json_find_item(groups, "uid", json_get_number(node, "groupUid"));
        const char *const identifiers[] = {json_get_string(node, "identifier"), json_get_string(group, "identifier")};
        const double value = json_get_number(node, "value");
        for (int i = 0; i < COUNT_OF(identifiers) && value >= 0 && value <= UINT32_MAX; i++) {
            if (!*identifiers[i]) continue;
            if (names) VEC_PUSH(*names, identifiers[i]);
            if (values && level_string_list_contains(selected, identifiers[i])) VEC_PUSH(*values, (uint32_t)value);
        }
    }
}

static void find_int_grid_values(void *context, const level_layer *layer, const layer_selection *selection,
                                 cell_query_keys keys, tile_value_list *values) {
    const ldtk_level *level = context;
    const level_reader *reader = level->reader;
    const level_string_list selected = selection->query.value_names;
    if (layer) {
        search_values(level, layer, selected, values, nullptr);
        return;
    }
    if (selection->query.property)
        level_reader_report_key_error(reader, keys.property, "this key is for Tiled; name the IntGrid values in \"%s\"",
                                      keys.values);
    if (!json_get_member(level->project->json.root, "defs"))
        level_reader_report_key_error(
            reader, keys.values, "the names of IntGrid values are in the project; give its .ldtk file as \"map.file\"");
    name_list names = {};
    for (int i = 0; i < reader->layers.count; i++)
        if (selection->has_layer[i]) search_values(level, &reader->layers.items[i], selected, nullptr, &names);
    level_cells_check_names(reader, keys.values, "IntGrid value", selected, names.items, names.count);
    mem_free(names.items);
}

/* Without a tile layer among the walls, the map has the grid of the first IntGrid layer, or of the first layer. */
static const level_layer *find_grid_layer(const level_reader *reader, const cell_selection *selection) {
    if (selection->grid_layer) return selection->grid_layer;
    for (int i = 0; i < reader->layers.count; i++)
        if (reader->layers.items[i].kind == LEVEL_LAYER_TILES) return &reader->layers.items[i];
    return reader->layers.items;
}

static void read_level(ldtk_level *level) {
    level_reader *reader = level->reader;
    collect_layers(reader, level->node);
    cell_selection selection = level_cells_select_layers(reader, nullptr);
    const level_layer *grid_layer = find_grid_layer(reader, &selection);
    if (!grid_layer) LEVEL_READER_FAIL(reader, level->node, "this level has no layers");
    uint8_t *walls = grid_layer ? level_reader_allocate_map(reader, read_size(reader, grid_layer)) : nullptr;
    if (walls) {
        level->origin = grid_layer->offset;
        level->cell_size = ldtk_get_grid_size(reader, grid_layer);
        ldtk_read_entities(level);
        level_cells_mark(reader, &selection, &(tile_format){level, read_int_grid, find_int_grid_values}, walls);
        ldtk_read_art(level);
    }
    level_cells_free_selection(&selection);
}

/* A uid is unique in a project, whatever it identifies. */
static void index_definition(ldtk_level *level, const cJSON *node) {
    const uint64_t key = hash_add_number(0, json_get_number(node, "uid"));
    if (cJSON_IsNumber(json_get_member(node, "uid")) && index_map_find(&level->definition_indices, key) < 0)
        index_map_insert(&level->definition_indices, key, VEC_PUSH(level->definitions, node));
}

static void index_definitions(ldtk_level *level) {
    const cJSON *definitions = json_get_member(level->project->json.root, "defs");
    for (const cJSON *node = level_reader_get_first_item(definitions, "layers"); node; node = node->next)
        index_definition(level, node);
    for (const cJSON *node = level_reader_get_first_item(definitions, "tilesets"); node; node = node->next)
        index_definition(level, node);
    name_list classes = {};
    for (const cJSON *node = level_reader_get_first_item(definitions, "entities"); node; node = node->next) {
        index_definition(level, node);
        for (const cJSON *field = level_reader_get_first_item(node, "fieldDefs"); field; field = field->next)
            index_definition(level, field);
        VEC_PUSH(classes, level_reader_copy_string(level->reader, json_get_string(node, "identifier")));
    }
    level->reader->level->declared_classes =
        (level_string_list){ARENA_COPY_VEC(level->reader->arena, classes), classes.count};
    mem_free(classes.items);
}

void ldtk_read_level(level_reader *reader) {
    ldtk_level level = {.reader = reader, .project = reader->document, .node = select_level(reader)};
    if (!level.node) return;
    const char *path = json_get_string(level.node, "externalRelPath");
    if (!level_reader_get_first_item(level.node, "layerInstances") && *path) {
        reader->document = level_document_load(reader->external_files, reader->source, level.project, path);
        level.node = reader->document->json.root;
        if (!level.node) error_set(reader->error, ERROR_INPUT, "%s", reader->document->error_message);
    }
    index_definitions(&level);
    if (level.node) read_level(&level);
    mem_free(level.definitions.items);
    index_map_free(&level.definition_indices);
}
