/* Double-precision axis-aligned bounding boxes. */
#pragma once

#include "core/math/aabb.h"
#include "core/math/vec3d.h"

typedef struct {
    vec3d min, max;
} aabb3d;

#define AABB3D_EMPTY ((aabb3d){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void aabb3d_include_point(aabb3d *box, vec3d point) {
    *box = (aabb3d){vec3d_min(box->min, point), vec3d_max(box->max, point)};
}

static inline aabb3d aabb3d_expand(aabb3d box, double margin) {
    const vec3d offset = {margin, margin, margin};
    return (aabb3d){vec3d_sub(box.min, offset), vec3d_add(box.max, offset)};
}

/* Boxes that only touch overlap. */
static inline bool aabb3d_overlaps_box(const aabb3d *first, const aabb3d *second) {
    return first->min.x <= second->max.x && second->min.x <= first->max.x && first->min.y <= second->max.y &&
           second->min.y <= first->max.y && first->min.z <= second->max.z && second->min.z <= first->max.z;
}

static inline double aabb3d_compute_diagonal(const aabb3d *box) {
    return vec3d_length(vec3d_sub(box->max, box->min));
}

/* Vertices are numbered as in aabb_get_vertex. */
static inline vec3d aabb3d_get_vertex(const aabb3d *box, int vertex_index) {
    return (vec3d){vertex_index & 1 ? box->max.x : box->min.x, vertex_index & 2 ? box->max.y : box->min.y,
                   vertex_index & 4 ? box->max.z : box->min.z};
}

/* Returns 0 for a point inside `box`. */
static inline double aabb3d_compute_squared_distance(const aabb3d *box, vec3d point) {
    return vec3d_length_squared(vec3d_sub(vec3d_min(vec3d_max(point, box->min), box->max), point));
}

static inline aabb3d aabb3d_make_from_sphere(vec3d center, double radius) {
    return aabb3d_expand((aabb3d){center, center}, radius);
}

static inline vec3d aabb3d_get_center(aabb3d box) {
    return vec3d_lerp(box.min, box.max, 0.5);
}

static inline vec3d aabb3d_get_size(aabb3d box) {
    return vec3d_sub(box.max, box.min);
}

static inline aabb3d aabb3d_union(aabb3d first, aabb3d second) {
    return (aabb3d){vec3d_min(first.min, second.min), vec3d_max(first.max, second.max)};
}

/* The result has a negative size unless the boxes overlap. */
static inline aabb3d aabb3d_intersect(aabb3d first, aabb3d second) {
    return (aabb3d){vec3d_max(first.min, second.min), vec3d_min(first.max, second.max)};
}

static inline aabb3d aabb3d_from_aabb(aabb box) {
    return (aabb3d){vec3d_from_vec3s(box.min), vec3d_from_vec3s(box.max)};
}

/* Rounding is monotonic, so boxes that intersect before it also intersect after it. */
static inline aabb aabb_from_aabb3d(aabb3d box) {
    return (aabb){vec3d_to_vec3s(box.min), vec3d_to_vec3s(box.max)};
}

static inline aabb3d aabb3d_make_translated(aabb box, vec3d offset) {
    return (aabb3d){vec3d_add(vec3d_from_vec3s(box.min), offset), vec3d_add(vec3d_from_vec3s(box.max), offset)};
}

/* Returns the box above `cell`, from the ground to `height`. */
static inline aabb3d aabb3d_make_from_cell(grid_cell cell, double height) {
    return (aabb3d){{cell.x - 0.5, 0, cell.z - 0.5}, {cell.x + 0.5, height, cell.z + 0.5}};
}
