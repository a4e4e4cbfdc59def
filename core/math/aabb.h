/* Single-precision axis-aligned bounding boxes. */
#pragma once

#include "core/math/transform.h"

typedef struct {
    vec3s min, max;
} aabb;

static inline vec3s aabb_get_center(const aabb *box) {
    return glms_vec3_center(box->min, box->max);
}

static inline float aabb_get_radius(const aabb *box) {
    return glms_vec3_distance(box->min, box->max) / 2;
}

/* Bits 0, 1 and 2 of `vertex_index` select the maximum in x, y and z. */
static inline vec3s aabb_get_vertex(const aabb *box, int vertex_index) {
    return (vec3s){{vertex_index & 1 ? box->max.x : box->min.x, vertex_index & 2 ? box->max.y : box->min.y,
                    vertex_index & 4 ? box->max.z : box->min.z}};
}

/* Returns the vertex with the maximum dot product with `direction`. */
static inline vec3s aabb_get_support_vertex(const aabb *box, vec3s direction) {
    return aabb_get_vertex(box, (direction.x > 0) | (direction.y > 0) << 1 | (direction.z > 0) << 2);
}

static inline aabb aabb_make_from_sphere(vec3s center, float radius) {
    return (aabb){glms_vec3_subs(center, radius), glms_vec3_adds(center, radius)};
}

#define AABB_EMPTY ((aabb){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

static inline void aabb_include_point(aabb *box, vec3s point) {
    *box = (aabb){glms_vec3_minv(box->min, point), glms_vec3_maxv(box->max, point)};
}

static inline bool aabb_is_empty(const aabb *box) {
    return box->min.x > box->max.x;
}

static inline aabb aabb_union(aabb a, aabb b) {
    return (aabb){glms_vec3_minv(a.min, b.min), glms_vec3_maxv(a.max, b.max)};
}

static inline void aabb_include_box(aabb *box, const aabb *other) {
    *box = aabb_union(*box, *other);
}

static inline bool aabb_intersects(const aabb *a, const aabb *b) {
    return (a->min.x <= b->max.x) & (a->min.y <= b->max.y) & (a->min.z <= b->max.z) & (b->min.x <= a->max.x) &
           (b->min.y <= a->max.y) & (b->min.z <= a->max.z);
}

static inline bool aabb_contains(const aabb *outer, const aabb *inner) {
    return (outer->min.x <= inner->min.x) & (outer->min.y <= inner->min.y) & (outer->min.z <= inner->min.z) &
           (inner->max.x <= outer->max.x) & (inner->max.y <= outer->max.y) & (inner->max.z <= outer->max.z);
}

static inline aabb aabb_translate(aabb box, vec3s offset) {
    return (aabb){glms_vec3_add(box.min, offset), glms_vec3_add(box.max, offset)};
}

/* Returns the bounds of `box` as it moves by `displacement`, expanded by `margin`. */
static inline aabb aabb_sweep(aabb box, vec3s displacement, float margin) {
    const aabb swept = aabb_union(box, aabb_translate(box, displacement));
    return (aabb){glms_vec3_subs(swept.min, margin), glms_vec3_adds(swept.max, margin)};
}

/* Returns the bounds of `box` under `transform` (Arvo's method). */
static inline aabb aabb_transform(const aabb *box, const affine_transform *transform) {
    const vec3s local_half_extent = glms_vec3_scale(glms_vec3_sub(box->max, box->min), 0.5F);
    const affine_transform absolute_basis = {
        .x = glms_vec3_abs(transform->x), .y = glms_vec3_abs(transform->y), .z = glms_vec3_abs(transform->z)};
    const vec3s center = transform_apply_to_point(transform, aabb_get_center(box)),
                half_extent = transform_apply_to_vector(&absolute_basis, local_half_extent);
    return (aabb){glms_vec3_sub(center, half_extent), glms_vec3_add(center, half_extent)};
}

static inline vec3s aabb_get_closest_point(const aabb *box, vec3s point) {
    return glms_vec3_minv(glms_vec3_maxv(point, box->min), box->max);
}

/* Returns the cells that `box` overlaps in the ground plane. */
static inline cell_rect aabb_get_cell_rect(const aabb *box) {
    const grid_cell min = point_to_cell(vec3_to_ground_point(box->min)),
                    max = point_to_cell(vec3_to_ground_point(box->max));
    return rect_include_cell(rect_include_cell((cell_rect){}, min), max);
}

/* Returns the box above `rect`, from the ground to `height`. */
static inline aabb aabb_make_from_cell_rect(cell_rect rect, float height) {
    return (aabb){vec3_make(rect.x - 0.5, 0, rect.z - 0.5),
                  vec3_make(rect.x + rect.width - 0.5, height, rect.z + rect.height - 0.5)};
}
