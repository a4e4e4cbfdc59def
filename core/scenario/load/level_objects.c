/* Converts the objects of an imported level to waypoints, regions, rooms, doors, markers and entities. */
#include "core/scenario/load/level_objects.h"

#include "core/base/index_map.h"
#include "core/scenario/load/entity_index.h"
#include "core/scenario/load/level_lookup.h"

static bool check_name_count(const load_context *context, json_node_id node_id, int count) {
    return count <= LEVEL_MAX_NAMES ||
           LOAD_FAIL(context, node_id, "%d names are over the limit of %d", count, LEVEL_MAX_NAMES);
}

bool level_objects_get_names(const load_context *context, json_node_id node_id, level_string_list *out) {
    const cJSON *node = load_get_node(context, node_id);
    VEC(const char *) names = {};
    if (cJSON_IsString(node)) VEC_PUSH(names, node->valuestring);
    for (const cJSON *item = cJSON_IsArray(node) ? node->child : nullptr; item; item = item->next)
        if (cJSON_IsString(item)) VEC_PUSH(names, item->valuestring);
    *out = (level_string_list){ARENA_COPY_VEC(context->arena, names), names.count};
    mem_free(names.items);
    return check_name_count(context, node_id, out->count);
}

bool level_objects_get_entity_classes(const load_context *context, const map_spec *spec, level_string_list *out) {
    const char **classes = ARENA_NEW(context->arena, const char *, spec->entities.count);
    for (int i = 0; i < spec->entities.count; i++) classes[i] = spec->entities.items[i].map_key;
    *out = (level_string_list){classes, spec->entities.count};
    return check_name_count(context, spec->node_ids.entities, out->count);
}

static bool check_inside_map(const level_lookup *lookup, const level_object *object, cell_rect cells) {
    if (loaded_map_contains_rect(lookup->map, cells)) return true;
    const string_buffer bounds = loaded_map_describe_bounds(lookup->map);
    return level_lookup_report_error(lookup, object, string_buffer_format("extends outside %s", bounds.text).text);
}

bool level_objects_contains_name(const loaded_map *map, const char *name) {
    for (int i = 0; i < map->level.object_count; i++)
        if (strcmp(map->level.objects[i].name.text, name) == 0) return true;
    return false;
}

bool level_objects_import_path(const load_context *context, const loaded_map *map, json_node_id name,
                               waypoint_list *out) {
    const level_object *object =
        level_lookup_find_path(&(level_lookup){context, map, name}, load_get_string(context, name));
    if (!object) return false;
    const bool is_box = object->shape == LEVEL_SHAPE_BOX, is_closed = object->shape == LEVEL_SHAPE_POLYGON;
    const int count = is_box ? 1 : object->point_count + is_closed;
    ground_point *points = ARENA_NEW(context->arena, ground_point, count);
    for (int i = 0; i < count; i++) points[i] = is_box ? object->position : object->points[i % object->point_count];
    *out = (waypoint_list){points, count};
    return true;
}

bool level_objects_import_region(const load_context *context, const loaded_map *map, json_node_id name,
                                 scenario_expectation *out) {
    const level_lookup lookup = {context, map, name};
    level_object_group group;
    if (!level_lookup_find_areas(&lookup, load_get_string(context, name), &group)) return false;
    out->cells = (cell_rect){};
    int64_t visited_count = 0;
    for (int i = 0; i < group.count; i++) {
        const level_object *object = group.items[i];
        if (object->shape == LEVEL_SHAPE_POLYLINE)
            return level_lookup_report_error(&lookup, object, "is a polyline, which has no interior");
        if (!check_inside_map(&lookup, object, level_object_get_cells(object))) return false;
        out->cells = rect_union(out->cells, level_object_get_cells(object));
        visited_count += level_object_count_visited_cells(object, out->cells);
    }
    if (group.count == 1 && group.items[0]->shape == LEVEL_SHAPE_BOX) return true;
    if (visited_count > LEVEL_MAX_VISITED_CELLS)
        return LOAD_FAIL(context, name, "the total area of these objects is over the limit of 16 times 4096 x 4096");
    uint8_t *mask = ARENA_NEW(context->arena, uint8_t, rect_get_area(out->cells));
    out->mask = mask;
    for (int i = 0; i < group.count; i++)
        if (!level_object_rasterize(group.items[i], out->cells, mask))
            return level_lookup_report_error(&lookup, group.items[i], "contains the center of no cell");
    return true;
}

static bool find_group(const level_lookup *lookup, level_object_group *out) {
    level_string_list names;
    return level_objects_get_names(lookup->context, lookup->node_id, &names) &&
           level_lookup_find_members(lookup, names, out);
}

static bool get_box_cells(const level_lookup *lookup, const level_object *object, cell_rect *cells) {
    *cells = level_object_get_cells(object);
    if (object->shape != LEVEL_SHAPE_BOX)
        return level_lookup_report_error(lookup, object, "is not an axis-aligned rectangle");
    return check_inside_map(lookup, object, *cells);
}

/* Sets of the hashes of names. Zero-initialize it. */
typedef struct {
    index_map all, repeated;
} name_counter;

static void count_name(name_counter *counter, const char *name) {
    const uint64_t key = hash_add_string(0, name);
    index_map *set = index_map_find(&counter->all, key) < 0 ? &counter->all : &counter->repeated;
    if (index_map_find(set, key) < 0) index_map_insert(set, key, 0);
}

/* Returns the name of `object`, which `counter` has counted; with its id if the name is empty or repeated. Returns null
 * if it needs an id and has none. */
static const char *make_unique_id(mem_arena *arena, const name_counter *counter, const level_object *object) {
    const char *name = object->name.text;
    if (*name && index_map_find(&counter->repeated, hash_add_string(0, name)) < 0) return name;
    return object->number > 0 ? level_lookup_make_reference(arena, object) : nullptr;
}

static void free_name_counter(name_counter *counter) {
    index_map_free(&counter->all);
    index_map_free(&counter->repeated);
}

bool level_objects_import_rooms(const load_context *context, const loaded_map *map, json_node_id name, rect_list *out) {
    const level_lookup lookup = {context, map, name};
    level_object_group group;
    if (!find_group(&lookup, &group)) return false;
    cell_rect *rooms = ARENA_NEW(context->arena, cell_rect, group.count);
    for (int i = 0; i < group.count; i++) {
        const level_object *object = group.items[i];
        if (!get_box_cells(&lookup, object, &rooms[i])) return false;
        if (level_object_is_point(object))
            return level_lookup_report_error(&lookup, object, "is a point, and a room is a rectangle");
    }
    *out = (rect_list){rooms, group.count};
    return true;
}

bool level_objects_import_markers(const load_context *context, const loaded_map *map, json_node_id name,
                                  scene_terrain *out) {
    const level_lookup lookup = {context, map, name};
    level_object_group group;
    if (!find_group(&lookup, &group)) return false;
    scene_marker *markers = ARENA_NEW(context->arena, scene_marker, group.count);
    for (int i = 0; i < group.count; i++) {
        const char *label = level_object_get_label(group.items[i]).text;
        if (!*label) label = entity_make_numbered_id(context->arena, "marker", i);
        markers[i] = (scene_marker){label, group.items[i]->position};
        if (!check_inside_map(&lookup, group.items[i], rect_make_around_point(markers[i].position, 0))) return false;
    }
    out->markers = markers;
    out->marker_count = group.count;
    return true;
}

static bool import_door(const level_lookup *lookup, const level_object *object, const char *id, door_spec *door) {
    cell_rect cells;
    if (!get_box_cells(lookup, object, &cells)) return false;
    const char *message =
        object->door.open_error_message ? object->door.open_error_message : object->door.radius_error_message;
    if (message) return level_lookup_report_error(lookup, object, message);
    *door = (door_spec){.node_id = lookup->node_id,
                        .is_present = true,
                        .id = id,
                        .cell = {cells.x, cells.z},
                        .size = {cells.width, cells.height},
                        .open = object->door.is_open,
                        .opens_within = object->door.trigger_radius,
                        .has = {.cell = true, .opens_within = object->door.opens_automatically},
                        .node_ids = {.cell = lookup->node_id}};
    return true;
}

bool level_objects_import_doors(const load_context *context, const loaded_map *map, json_node_id name, door_list *out) {
    const level_lookup lookup = {context, map, name};
    level_object_group group;
    if (!find_group(&lookup, &group)) return false;
    name_counter names = {};
    for (int i = 0; i < group.count; i++) count_name(&names, group.items[i]->name.text);
    door_spec *doors = ARENA_NEW(context->arena, door_spec, group.count);
    bool is_valid = true;
    for (int i = 0; i < group.count && is_valid; i++) {
        const level_object *object = group.items[i];
        const char *id = *object->name.text ? make_unique_id(context->arena, &names, object) : nullptr;
        is_valid = import_door(&lookup, object, id, &doors[i]);
    }
    free_name_counter(&names);
    if (is_valid) *out = (door_list){doors, group.count};
    return is_valid;
}

static void check_entity_entry(const load_context *context, const object_spec *entry) {
    const json_node_id cell_keys[] = {entry->node_ids.ground, entry->node_ids.obstacle, entry->node_ids.terrain,
                                      entry->node_ids.faces, entry->node_ids.corners};
    for (int i = 0; i < COUNT_OF(cell_keys); i++)
        if (cell_keys[i]) LOAD_FAIL(context, cell_keys[i], "this key is for \"map.legend\"; an entity is an object");
}

void level_objects_import_entities(const load_context *context, loaded_map *map) {
    const map_spec *spec = map->spec;
    const level_lookup lookup = {context, map, spec->node_ids.entities};
    level_string_list classes;
    level_object_group group;
    for (int i = 0; i < spec->entities.count; i++) check_entity_entry(context, &spec->entities.items[i]);
    if (!level_objects_get_entity_classes(context, spec, &classes) ||
        !level_lookup_find_entities(&lookup, classes, &group))
        return;
    if (group.count > MAX_OBJECTS_AND_PARTS) {
        LOAD_FAIL(context, lookup.node_id, "%d entities are over the limit of 100,000", group.count);
        return;
    }
    name_counter names = {};
    for (int i = 0; i < map->level.object_count; i++) count_name(&names, map->level.objects[i].name.text);
    for (int i = 0; i < group.count; i++) {
        const level_object *object = group.items[i];
        if (!check_inside_map(&lookup, object, rect_make_around_point(object->position, 0))) break;
        VEC_PUSH(map->placements,
                 (map_placement){&spec->entities.items[level_object_find_entity_class(object, classes)],
                                 object->position, object->yaw, make_unique_id(context->arena, &names, object)});
    }
    free_name_counter(&names);
}
