/* Checked JSON accessors, layers and objects for the level readers. */
#include "core/import/level/level_reader.h"

#include "core/import/level/tile_array.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

static constexpr int MAX_LAYERS = 10'000;
static constexpr int MAX_OBJECTS = 1'000'000;
/* A template can give any number of objects a large polygon or a long name. */
static constexpr int MAX_OBJECT_ELEMENTS = 50'000'000;

bool level_reader_report_key_error(const level_reader *reader, const char *key, const char *format, ...) {
    if (!error_is_none(reader->error)) return false;
    string_buffer message = {};
    va_list format_args;
    va_start(format_args, format);
    string_buffer_append_va_list(&message, "", format, format_args);
    va_end(format_args);
    reader->level->error_key = key;
    return error_set(reader->error, ERROR_INPUT, "%s", message.text);
}

void level_reader_report_warning(const level_reader *reader, const char *format, ...) {
    string_buffer message = string_buffer_format("%s", reader->source->name);
    va_list format_args;
    va_start(format_args, format);
    string_buffer_append_va_list(&message, ": ", format, format_args);
    va_end(format_args);
    if (reader->source->report_warning) reader->source->report_warning(message.text);
}

const cJSON *level_reader_get_first_item(const cJSON *object, const char *key) {
    const cJSON *list = json_get_member(object, key);
    return list ? list->child : nullptr;
}

bool level_reader_string_equals(const cJSON *object, const char *key, const char *text) {
    return strcmp(json_get_string(object, key), text) == 0;
}

double level_reader_get_number(const level_reader *reader, const cJSON *object, const char *key, double min,
                               double max) {
    const cJSON *member = json_get_member(object, key);
    const double value = cJSON_GetNumberValue(member);
    if (value >= min && value <= max) return value;
    if (member) {
        LEVEL_READER_FAIL(reader, member, "expected a number from %.10g to %.10g, found %s", min, max,
                          json_describe_value(member).text);
    } else {
        LEVEL_READER_FAIL(reader, object, "\"%s\" is missing", key);
    }
    return min;
}

int level_reader_get_integer(const level_reader *reader, const cJSON *object, const char *key, int min, int max) {
    const double value = level_reader_get_number(reader, object, key, min, max);
    if (value != floor(value))
        LEVEL_READER_FAIL(reader, json_get_member(object, key), "expected an integer, found %g", value);
    return (int)value;
}

double level_reader_get_optional_number(const level_reader *reader, const cJSON *object, const char *key,
                                        double default_value) {
    const cJSON *member = json_get_member(object, key);
    if (!member || cJSON_IsNull(member)) return default_value;
    return level_reader_get_number(reader, object, key, -LEVEL_MAX_PIXELS, LEVEL_MAX_PIXELS);
}

ground_point level_reader_get_pixel_position(const level_reader *reader, const cJSON *object, const char *x_key,
                                             const char *y_key) {
    const double x = level_reader_get_optional_number(reader, object, x_key, 0);
    return (ground_point){x, level_reader_get_optional_number(reader, object, y_key, 0)};
}

cell_rect level_reader_get_size(const level_reader *reader, const cJSON *object, const char *width_key,
                                const char *height_key) {
    const int width = level_reader_get_integer(reader, object, width_key, 1, INT_MAX);
    return (cell_rect){0, 0, width, level_reader_get_integer(reader, object, height_key, 1, INT_MAX)};
}

const char *level_reader_copy_string(const level_reader *reader, const char *text) {
    return *text ? arena_copy_string(reader->arena, text) : "";
}

const level_name *level_reader_create_name(const level_reader *reader, const char *text, const level_name *parent) {
    return arena_copy(reader->arena, &(level_name){level_reader_copy_string(reader, text), parent}, 1,
                      sizeof(level_name));
}

int level_reader_add_layer(level_reader *reader, level_layer layer) {
    if (reader->layers.count == MAX_LAYERS)
        LEVEL_READER_FAIL(reader, layer.node, "this takes the layers over the limit of 10,000");
    return VEC_PUSH(reader->layers, layer);
}

uint8_t *level_reader_allocate_map(const level_reader *reader, cell_rect bounds) {
    if (bounds.width > MAP_MAX_DIMENSION || bounds.height > MAP_MAX_DIMENSION)
        error_set(reader->error, ERROR_INPUT, "%s: a map of %d x %d is over the limit of %d x %d", reader->source->name,
                  bounds.width, bounds.height, MAP_MAX_DIMENSION, MAP_MAX_DIMENSION);
    if (!error_is_none(reader->error)) return nullptr;
    uint8_t *walls = ARENA_NEW(reader->arena, uint8_t, rect_get_area(bounds));
    reader->level->map = (map_grid){bounds, walls};
    reader->level->walk_grid = reader->level->map;
    return walls;
}

bool level_reader_read_values(const level_reader *reader, const cJSON *list, int count, uint32_t *values) {
    if (!cJSON_IsArray(list))
        return LEVEL_READER_FAIL(reader, list, "expected a list of %d, one for each cell, found %s", count,
                                 json_describe_value(list).text);
    const char *member_text = reader->document->text + json_get_source_location(list);
    const int actual_count =
        list->child ? cJSON_GetArraySize(list) : tile_array_read_values(member_text, values, count);
    if (actual_count != count)
        return LEVEL_READER_FAIL(reader, list, "expected a list of %d, one for each cell, found a list of %d", count,
                                 actual_count);
    for (const cJSON *item = list->child; item; item = item->next) {
        const double value = cJSON_GetNumberValue(item);
        if (!(value >= 0 && value <= UINT32_MAX) || value != floor(value))
            return LEVEL_READER_FAIL(reader, item, "expected an integer from 0 to 4294967295, found %s",
                                     json_describe_value(item).text);
        *values++ = (uint32_t)value;
    }
    return true;
}

/* Compares `name` with `lowercase`, ignoring case and word separators. */
static bool matches_property_name(const char *name, const char *lowercase) {
    for (; *name; name++) {
        if (strchr("_- ", *name)) continue;
        if (tolower((unsigned char)*name) != *lowercase) return false;
        lowercase++;
    }
    return !*lowercase;
}

void level_reader_apply_property(level_object *object, const char *name, const cJSON *value) {
    if (!value || cJSON_IsNull(value)) return;
    if (strcasecmp(name, "open") == 0) {
        object->door.is_open = cJSON_IsTrue(value);
        object->door.open_error_message = cJSON_IsBool(value) ? nullptr : "has a property \"open\" that is not a bool";
    } else if (matches_property_name(name, "openswithin")) {
        object->door.opens_automatically = true;
        object->door.trigger_radius = cJSON_GetNumberValue(value);
        object->door.radius_error_message =
            object->door.trigger_radius >= 0
                ? nullptr
                : "has a property \"opens_within\" that is not a float or int of 0 or more";
    }
}

/* Moves the origin from the corner of a cell to its center. */
static ground_point convert_point(ground_point point, level_object *object) {
    const ground_point result = {scalar_round_decimal(point.x - 0.5), scalar_round_decimal(point.z - 0.5)};
    if (fabs(result.x) <= LEVEL_MAX_COORDINATE && fabs(result.z) <= LEVEL_MAX_COORDINATE) return result;
    object->error_message = "is over 100,000 cells from the origin";
    return (ground_point){};
}

void level_reader_add_object(level_reader *reader, level_object object, const ground_point *position) {
    reader->object_element_count +=
        (int64_t)2 * object.point_count + (int64_t)(strlen(object.name.text) + strlen(object.class_name));
    if (reader->objects.count == MAX_OBJECTS || reader->object_element_count > MAX_OBJECT_ELEMENTS)
        error_set(reader->error, ERROR_INPUT,
                  "%s: the objects are over the limit of 1,000,000, or of 50 million coordinates, properties and "
                  "characters in all",
                  reader->source->name);
    ground_point *points = ARENA_NEW(reader->arena, ground_point, object.point_count);
    for (int i = 0; i < object.point_count; i++) points[i] = convert_point(object.points[i], &object);
    object.points = points;
    if (object.point_count == 0) {
        object.error_message = "has no points";
    } else {
        object.position = position ? convert_point(*position, &object) : level_object_get_center(&object);
    }
    VEC_PUSH(reader->objects, object);
}
