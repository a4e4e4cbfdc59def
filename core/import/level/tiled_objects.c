/* Converts the objects of Tiled's object layers to boxes, polygons and polylines. An object inherits from its template,
 * and both from its tile. */
#include "core/import/level/tiled.h"

static constexpr int ELLIPSE_VERTEX_COUNT = 128;
static constexpr double MAX_ROTATION = 1e6; /* Degrees. */

typedef struct {
    tiled_map *map;
    VEC(ground_point) points; /* Of the current object, in pixels from its position. */
} object_reader;

/* An object with what it inherits. */
typedef struct {
    const cJSON *node;
    const level_document *template; /* Its file; nullptr if it has none that can be read. */
    const cJSON *template_node;
    level_reader template_reader; /* Reports errors in `template_node`. */
    bool is_tile;
    uint32_t global_id;
    tiled_tile tile;
    ground_point position; /* On the screen, in pixels from the map's grid. */
    ground_point size;
    double rotation, sine, cosine;
} object_source;

static const char *format_message(const level_reader *reader, const char *predicate, const char *cause) {
    return level_reader_copy_string(reader, string_buffer_format("%s: %.300s", predicate, cause).text);
}

static double get_number(const level_reader *reader, const object_source *source, const char *key, double limit) {
    if (json_get_member(source->node, key)) return level_reader_get_number(reader, source->node, key, -limit, limit);
    if (!json_get_member(source->template_node, key)) return 0;
    return level_reader_get_number(&source->template_reader, source->template_node, key, -limit, limit);
}

static const cJSON *get_member(const object_source *source, const char *key) {
    const cJSON *member = json_get_member(source->node, key);
    return member ? member : json_get_member(source->template_node, key);
}

static void load_template(level_reader *reader, object_source *source, level_object *object) {
    const char *path = json_get_string(source->node, "template");
    if (!*path) return;
    const level_document *document =
        level_document_load(reader->external_files, reader->source, reader->document, path);
    source->template_node = json_get_member(document->json.root, "object");
    if (source->template_node) {
        source->template = document;
        source->template_reader = *reader;
        source->template_reader.document = document;
        return;
    }
    const string_buffer cause = document->error_message ? string_buffer_format("%s", document->error_message)
                                                        : string_buffer_format("%s: this is not a template", path);
    object->error_message = format_message(reader, "needs its template", cause.text);
    reader->object_element_count += (int64_t)strlen(object->error_message);
    object->has_unknown_name = !*json_get_string(source->node, "name");
}

static void load_tile(tiled_map *map, object_source *source, level_object *object) {
    const double global_id = get_number(map->reader, source, "gid", UINT32_MAX);
    source->is_tile = global_id >= 1;
    if (!source->is_tile) return;
    source->global_id = (uint32_t)global_id;
    source->tile = json_get_member(source->node, "gid") || !source->template
                       ? tiled_tileset_find_tile(&map->tilesets, source->global_id)
                       : tiled_tileset_find_template_tile(&map->tilesets, source->template, source->global_id);
    if (!source->tile.tileset || !source->tile.tileset->error_message) return;
    object->error_message =
        format_message(map->reader, "is a tile, and needs its tileset", source->tile.tileset->error_message);
    map->reader->object_element_count += (int64_t)strlen(object->error_message);
}

/* On an isometric map, objects are measured along the axes of the grid, on which a cell is one tile height long. */
static ground_point project_to_screen(const tiled_map *map, ground_point point) {
    if (!map->is_isometric) return point;
    return (ground_point){(point.x - point.z) * map->tile_size.x / (2 * map->tile_size.z), (point.x + point.z) / 2};
}

static void read_placement(const tiled_map *map, const level_layer *layer, object_source *source) {
    const level_reader *reader = map->reader;
    const ground_point offset = tiled_get_layer_offset(map, layer);
    const ground_point position =
        project_to_screen(map, level_reader_get_pixel_position(reader, source->node, "x", "y"));
    source->position = (ground_point){offset.x + position.x, offset.z + position.z};
    source->size.x = get_number(reader, source, "width", LEVEL_MAX_PIXELS);
    source->size.z = get_number(reader, source, "height", LEVEL_MAX_PIXELS);
    const ground_point tile_size = tiled_tile_get_size(source->tile);
    if (source->size.x == 0) source->size.x = tile_size.x;
    if (source->size.z == 0) source->size.z = tile_size.z;
    source->rotation = get_number(reader, source, "rotation", MAX_ROTATION);
    source->sine = scalar_sin(source->rotation / DEGREES_PER_RADIAN);
    source->cosine = scalar_cos(source->rotation / DEGREES_PER_RADIAN);
}

static ground_point rotate_vector(const object_source *source, ground_point vector) {
    return (ground_point){vector.x * source->cosine - vector.z * source->sine,
                          vector.x * source->sine + vector.z * source->cosine};
}

/* Returns the screen position of `offset` from the object's position, after its rotation. */
static ground_point transform_point(const object_source *source, ground_point offset) {
    const ground_point rotated = rotate_vector(source, offset);
    return (ground_point){source->position.x + rotated.x, source->position.z + rotated.z};
}

/* Returns 0 if `alignment` names `min_side`, 1 if it names `max_side`, and otherwise 0.5. */
static double parse_anchor_axis(const char *alignment, const char *min_side, const char *max_side) {
    if (strstr(alignment, min_side)) return 0;
    return strstr(alignment, max_side) ? 1 : 0.5;
}

/* Returns the top left corner of a tile object, in pixels from its position, without the tileset's drawing offset. */
static ground_point get_aligned_corner(const tiled_map *map, const object_source *source) {
    const char *alignment =
        json_get_string(source->tile.tileset ? source->tile.tileset->node : nullptr, "objectalignment");
    if (!*alignment || strcmp(alignment, "unspecified") == 0) alignment = map->is_isometric ? "bottom" : "bottomleft";
    return (ground_point){-parse_anchor_axis(alignment, "left", "right") * source->size.x,
                          -parse_anchor_axis(alignment, "top", "bottom") * source->size.z};
}

/* As get_aligned_corner, with the drawing offset, which scales with the object. */
static ground_point get_image_corner(const tiled_map *map, const object_source *source) {
    const ground_point corner = get_aligned_corner(map, source), offset = tiled_tile_get_offset(source->tile);
    const ground_point tile_size = tiled_tile_get_size(source->tile);
    if (tile_size.x < 1 || tile_size.z < 1) return corner;
    return (ground_point){corner.x + offset.x * source->size.x / tile_size.x,
                          corner.z + offset.z * source->size.z / tile_size.z};
}

static level_shape_kind trace_box(object_reader *context, const object_source *source, ground_point min,
                                  ground_point size) {
    const ground_point max = {min.x + size.x, min.z + size.z};
    const double aligned_angle = context->map->is_isometric ? 180 : 90;
    const bool is_axis_aligned = fmod(source->rotation, aligned_angle) == 0 || (size.x == 0 && size.z == 0);
    VEC_PUSH(context->points, min);
    if (!is_axis_aligned) VEC_PUSH(context->points, (ground_point){max.x, min.z});
    VEC_PUSH(context->points, max);
    if (!is_axis_aligned) VEC_PUSH(context->points, (ground_point){min.x, max.z});
    return is_axis_aligned ? LEVEL_SHAPE_BOX : LEVEL_SHAPE_POLYGON;
}

/* An isometric tile is an upright image. It stands on the square of the grid that spans its width and touches its
 * bottom edge. The drawing offset only aligns the image with that square. */
static level_shape_kind trace_tile(object_reader *context, const object_source *source) {
    const tiled_map *map = context->map;
    if (!map->is_isometric) return trace_box(context, source, get_image_corner(map, source), source->size);
    const ground_point corner = get_aligned_corner(map, source);
    const ground_point bottom =
        tiled_convert_to_cells(map, (ground_point){corner.x + source->size.x / 2, corner.z + source->size.z});
    const double side = source->size.x / map->tile_size.x * map->tile_size.z;
    const ground_point min = {bottom.x * map->tile_size.z - side, bottom.z * map->tile_size.z - side};
    return trace_box(context, source, min, (ground_point){side, side});
}

/* Traces a rectangle of `size` whose corners are quarters of an ellipse with `radii`. */
static level_shape_kind trace_rounded_box(object_reader *context, ground_point size, ground_point radii) {
    for (int i = 0; i < ELLIPSE_VERTEX_COUNT; i++) {
        const double angle = TAU * i / ELLIPSE_VERTEX_COUNT, cosine = scalar_cos(angle), sine = scalar_sin(angle);
        VEC_PUSH(context->points, (ground_point){(cosine > 0 ? size.x - radii.x : radii.x) + radii.x * cosine,
                                                 (sine > 0 ? size.z - radii.z : radii.z) + radii.z * sine});
    }
    return LEVEL_SHAPE_POLYGON;
}

static bool has_shape(const cJSON *node) {
    static const char *const keys[] = {"polygon", "polyline", "ellipse", "capsule", "point"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (json_get_member(node, keys[i])) return true;
    return false;
}

static level_shape_kind trace_shape(object_reader *context, const object_source *source) {
    context->points.count = 0;
    if (source->is_tile) return trace_tile(context, source);
    const bool is_inherited = source->template && !has_shape(source->node);
    const cJSON *node = is_inherited ? source->template_node : source->node;
    const level_reader *reader = is_inherited ? &source->template_reader : context->map->reader;
    const cJSON *polygon = json_get_member(node, "polygon"),
                *line = polygon ? polygon : json_get_member(node, "polyline");
    if (line) {
        for (const cJSON *point = line->child; point; point = point->next)
            VEC_PUSH(context->points, level_reader_get_pixel_position(reader, point, "x", "y"));
        return polygon ? LEVEL_SHAPE_POLYGON : LEVEL_SHAPE_POLYLINE;
    }
    const ground_point size = source->size;
    const double radius = MIN(size.x, size.z) / 2;
    if (cJSON_IsTrue(json_get_member(node, "ellipse")))
        return trace_rounded_box(context, size, (ground_point){size.x / 2, size.z / 2});
    if (cJSON_IsTrue(json_get_member(node, "capsule")))
        return trace_rounded_box(context, size, (ground_point){radius, radius});
    return trace_box(context, source, (ground_point){},
                     cJSON_IsTrue(json_get_member(node, "point")) ? (ground_point){} : size);
}

static void read_identity(level_reader *reader, const object_source *source, level_object *object) {
    const char *name = json_get_string(source->node, "name"), *class_name = tiled_get_class(source->node);
    if (!*name) name = json_get_string(source->template_node, "name");
    if (!*class_name) class_name = tiled_get_class(source->template_node);
    if (!*class_name) class_name = tiled_get_class(source->tile.entry.node);
    object->name.text = level_reader_copy_string(reader, name);
    object->class_name = level_reader_copy_string(reader, class_name);
    object->has_unknown_class = !*class_name && object->error_message;
    if (json_get_member(source->node, "id"))
        object->number = level_reader_get_integer(reader, source->node, "id", 0, INT32_MAX);

    const cJSON *property_lists[] = {source->tile.entry.properties,
                                     json_get_member(source->template_node, "properties"),
                                     json_get_member(source->node, "properties")};
    for (int i = 0; i < COUNT_OF(property_lists); i++) {
        for (const cJSON *property = property_lists[i] ? property_lists[i]->child : nullptr; property;
             property = property->next) {
            level_reader_apply_property(object, tiled_property_get_name(property), tiled_property_get_value(property));
            reader->object_element_count++;
        }
    }
}

static void add_tile_object(tiled_map *map, const object_source *source, const level_object *object) {
    const level_source *level = map->reader->source;
    if (cJSON_IsFalse(get_member(source, "visible")) ||
        level_object_find_entity_class(object, level->entity_classes) >= 0)
        return;
    for (int i = 0; i < level->door_groups.count; i++)
        if (level_name_matches(object->name.parent, level->door_groups.items[i]) ||
            strcmp(object->class_name, level->door_groups.items[i]) == 0)
            return;
    const art_quad quad = {transform_point(source, get_image_corner(map, source)),
                           rotate_vector(source, (ground_point){source->size.x, 0}),
                           rotate_vector(source, (ground_point){0, source->size.z})};
    const double opacity = cJSON_GetNumberValue(get_member(source, "opacity"));
    VEC_PUSH(map->tile_objects,
             (tiled_tile_object){source->tile, source->global_id & ~TILED_ID_MASK, tiled_convert_quad(map, quad),
                                 source->size, opacity >= 0 ? MIN(opacity, 1) : 1, source->position.z, object->layer,
                                 map->tile_objects.count});
}

static void read_object(object_reader *context, const cJSON *node, int layer_index) {
    tiled_map *map = context->map;
    level_reader *reader = map->reader;
    const level_layer *layer = &reader->layers.items[layer_index];
    object_source source = {.node = node};
    level_object object = {.name.parent = layer->name, .layer = layer_index};
    load_template(reader, &source, &object);
    if (get_member(&source, "text")) return;
    load_tile(map, &source, &object);
    read_placement(map, layer, &source);
    read_identity(reader, &source, &object);
    object.yaw = 0 - source.rotation;
    object.shape = trace_shape(context, &source);
    for (int i = 0; i < context->points.count; i++)
        context->points.items[i] =
            tiled_convert_to_cells(map, transform_point(&source, project_to_screen(map, context->points.items[i])));
    object.points = context->points.items;
    object.point_count = context->points.count;
    level_reader_add_object(reader, object, nullptr);
    if (source.tile.tileset) add_tile_object(map, &source, &object);
}

void tiled_read_objects(tiled_map *map) {
    const level_reader *reader = map->reader;
    object_reader context = {.map = map};
    for (int i = 0; i < reader->layers.count; i++) {
        if (reader->layers.items[i].kind != LEVEL_LAYER_OBJECTS) continue;
        for (const cJSON *node = level_reader_get_first_item(reader->layers.items[i].node, "objects");
             node && error_is_none(reader->error); node = node->next)
            read_object(&context, node, i);
    }
    mem_free(context.points.items);
}
