/* A shape on a level's object layer, and its rasterization to cells. */
#pragma once

#include "core/base/string_buffer.h"
#include "core/import/level/level_name.h"
#include "core/math/geometry.h"

#include <stdint.h>

constexpr int LEVEL_MAX_COORDINATE = 100000; /* Cells from the origin. */
/* The limit of the cells that one operation visits, over all its layers or objects: 16 maps of the largest size. */
constexpr int64_t LEVEL_MAX_VISITED_CELLS = INT64_C(1) << 28;

typedef enum {
    LEVEL_SHAPE_BOX, /* Axis-aligned, between its two points. It may be empty. */
    LEVEL_SHAPE_POLYGON,
    LEVEL_SHAPE_POLYLINE,
} level_shape_kind;

typedef struct {
    level_name name;        /* Its text may be empty; its parent is the layer. */
    const char *class_name; /* Tiled's class, or the kind of LDtk entity. */
    int number;             /* Tiled's id, or an entity's one-based index in its level. A tile has 0. */
    const char *iid;        /* LDtk's id; nullptr for Tiled. */
    int layer;              /* The index of its layer among all those of the level. */
    level_shape_kind shape;
    const ground_point *points;
    int point_count;
    ground_point position;                    /* The center of the shape, or of the LDtk entity whose path it is. */
    double yaw;                               /* Degrees from +x toward -z. */
    const char *error_message;                /* Why it is invalid, as in "has no points". It is reported on use. */
    bool has_unknown_name, has_unknown_class; /* It would inherit them from a file that cannot be read. */
    struct {
        bool is_open, opens_automatically;
        double trigger_radius;
        const char *open_error_message, *radius_error_message; /* Why each is invalid. */
    } door;
} level_object;

/* Returns the center of the bounding box. */
ground_point level_object_get_center(const level_object *object);
/* Returns the cells whose centers are in the bounding box. On an axis where there are none, it uses the cell of the
 * box's center. */
cell_rect level_object_get_cells(const level_object *object);
bool level_object_is_point(const level_object *object);

/* Sets to 1 the cells of `mask`, an array over `bounds`, that `object` covers: those of level_object_get_cells for a
 * box, those whose centers are inside a polygon, and those that a polyline crosses. Returns false if there are none. */
bool level_object_rasterize(const level_object *object, cell_rect bounds, uint8_t *mask);
/* Returns an upper bound of the cells that level_object_rasterize visits. */
int64_t level_object_count_visited_cells(const level_object *object, cell_rect bounds);

/* Returns its name, or its class if it has none. */
static inline level_name level_object_get_label(const level_object *object) {
    return (level_name){*object->name.text ? object->name.text : object->class_name, object->name.parent};
}

/* Returns a sentence whose subject is `object`, and which `predicate` completes. */
string_buffer level_object_format_error(const level_object *object, const char *predicate);

/* Returns its class, or its name if it has none: before Tiled had classes, games used names. */
static inline const char *level_object_get_entity_class(const level_object *object) {
    return *object->class_name ? object->class_name : object->name.text;
}

/* Returns the index of that in `classes`, or -1. */
static inline int level_object_find_entity_class(const level_object *object, level_string_list classes) {
    const char *text = level_object_get_entity_class(object);
    return *text ? level_string_list_find(classes, text) : -1;
}
