/* Converts LDtk's entities to boxes, and those with an array of points to polylines. */
#include "core/import/level/ldtk.h"

#include <strings.h>

typedef struct {
    const cJSON *first_point; /* nullptr if there is none. */
    bool is_drawn_as_path, is_loop;
} entity_path;

/* Applies the fields of `entity`. Returns its first non-empty array of points, preferring one that the editor draws as
 * a path. */
static entity_path read_fields(const ldtk_level *level, const cJSON *entity, level_object *object) {
    entity_path path = {};
    for (const cJSON *field = level_reader_get_first_item(entity, "fieldInstances"); field; field = field->next) {
        const char *key = json_get_string(field, "__identifier");
        if (strcasecmp(key, "name") == 0)
            object->name.text = level_reader_copy_string(level->reader, json_get_string(field, "__value"));
        level_reader_apply_property(object, key, json_get_member(field, "__value"));
        if (!level_reader_string_equals(field, "__type", "Array<Point>")) continue;
        const char *mode = json_get_string(ldtk_find_definition(level, field, "defUid"), "editorDisplayMode");
        const bool is_loop = strcmp(mode, "PointPathLoop") == 0;
        const entity_path candidate = {level_reader_get_first_item(field, "__value"),
                                       is_loop || strcmp(mode, "PointPath") == 0, is_loop};
        if (candidate.first_point && (!path.first_point || (candidate.is_drawn_as_path && !path.is_drawn_as_path)))
            path = candidate;
    }
    return path;
}

/* Returns the center of the cell that contains a pivot at `position`. A pivot on the far edge of its entity belongs to
 * the cell before that edge. */
static double get_pivot_cell_center(double position, double pivot, double grid_size) {
    return (trunc((position - (pivot == 1)) / grid_size) + 0.5) * grid_size;
}

static void read_entity(const ldtk_level *level, const cJSON *entity, level_object object, double grid_size) {
    level_reader *reader = level->reader;
    const level_layer *layer = &reader->layers.items[object.layer];
    const ground_point position = ldtk_read_pair(reader, entity, "px"),
                       pivot = ldtk_read_pair(reader, entity, "__pivot");
    const ground_point size = level_reader_get_pixel_position(reader, entity, "width", "height");
    const ground_point min = {position.x - pivot.x * size.x, position.z - pivot.z * size.z};
    const ground_point max = {min.x + size.x, min.z + size.z}, center = point_lerp(min, max, 0.5);

    /* The editor starts a path at the center along an axis on which the entity is resizable. */
    const cJSON *definition = ldtk_find_definition(level, entity, "defUid");
    ground_point start = center;
    if (cJSON_IsFalse(json_get_member(definition, "resizableX")))
        start.x = get_pivot_cell_center(position.x, pivot.x, grid_size);
    if (cJSON_IsFalse(json_get_member(definition, "resizableY")))
        start.z = get_pivot_cell_center(position.z, pivot.z, grid_size);

    const entity_path path = read_fields(level, entity, &object);
    VEC(ground_point) points = {};
    VEC_PUSH(points, path.first_point ? start : min);
    if (!path.first_point) VEC_PUSH(points, max);
    for (const cJSON *point = path.first_point; point; point = point->next) {
        const ground_point cell = level_reader_get_pixel_position(reader, point, "cx", "cy");
        if (!cJSON_IsNull(point))
            VEC_PUSH(points, (ground_point){(cell.x + 0.5) * grid_size, (cell.z + 0.5) * grid_size});
    }
    if (path.is_loop) VEC_PUSH(points, start);
    for (int i = 0; i < points.count; i++) points.items[i] = ldtk_convert_to_cells(level, layer, points.items[i]);
    object.shape = path.first_point ? LEVEL_SHAPE_POLYLINE : LEVEL_SHAPE_BOX;
    object.points = points.items;
    object.point_count = points.count;
    level_reader_add_object(reader, object, path.first_point ? &points.items[0] : nullptr);
    mem_free(points.items);
}

void ldtk_read_entities(const ldtk_level *level) {
    const level_reader *reader = level->reader;
    for (int i = 0; i < reader->layers.count; i++) {
        const level_layer *layer = &reader->layers.items[i];
        if (layer->kind != LEVEL_LAYER_OBJECTS) continue;
        const double grid_size = ldtk_get_grid_size(reader, layer);
        for (const cJSON *entity = level_reader_get_first_item(layer->node, "entityInstances");
             entity && error_is_none(reader->error); entity = entity->next) {
            const level_object object = {.name = {"", layer->name},
                                         .class_name =
                                             level_reader_copy_string(reader, json_get_string(entity, "__identifier")),
                                         .number = reader->objects.count + 1,
                                         .iid = level_reader_copy_string(reader, json_get_string(entity, "iid")),
                                         .layer = i};
            read_entity(level, entity, object, grid_size);
        }
    }
}
