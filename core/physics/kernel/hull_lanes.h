/* Bounds, projections and support faces of convex hulls. */
#pragma once

#include "core/physics/kernel.h"
#include "core/physics/kernel/transpose.h"

typedef struct {
    float value;
    int index;
} indexed_value;

/* The maximum value of each lane so far, and its index. */
typedef struct {
    f32v values, indices;
} lane_maximum;

/* `first_index` must increase with each call. */
LANES_INLINE void update_maximum(lane_maximum *best, f32v values, int first_index) {
    best->indices = choose(values > best->values, to_float(get_lane_indices() + first_index), best->indices);
    best->values = maximum(values, best->values);
}

/* Ties go to the lowest index, so the result does not depend on the vector width. */
LANES_INLINE indexed_value reduce_lanes(lane_maximum best) {
    constexpr float NO_INDEX = 1 << 20;
    const float value = reduce_maximum(best.values);
    return (indexed_value){value, (int)reduce_minimum(choose(best.values == value, best.indices, splat(NO_INDEX)))};
}

LANES_INLINE vec3v rotate_lanes(const affine_transform *transform, vec3v vector) {
    const vec3v sum = add_scaled3(scale3(splat3(transform->x), vector.x), splat3(transform->y), vector.y);
    return add_scaled3(sum, splat3(transform->z), vector.z);
}

static aabb compute_bounds(const convex_hull *hull, const affine_transform *transform) {
    vec3v min = rotate_lanes(transform, load_rows(hull->vertices, hull->vertex_stride)), max = min;
    for (int i = LANE_COUNT; i < hull->vertex_count; i += LANE_COUNT)
        include_points(&min, &max, rotate_lanes(transform, load_rows(hull->vertices + i, hull->vertex_stride)),
                       splat_int(-1));
    const aabb bounds = {{{reduce_minimum(min.x), reduce_minimum(min.y), reduce_minimum(min.z)}},
                         {{reduce_maximum(max.x), reduce_maximum(max.y), reduce_maximum(max.z)}}};
    return aabb_translate(bounds, transform->origin);
}

LANES_INLINE f32v project_vertices(const convex_hull *hull, int first, vec3s direction) {
    return dot3(load_rows(hull->vertices + first, hull->vertex_stride), splat3(direction));
}

LANES_INLINE float compute_min_projection(const convex_hull *hull, vec3s direction) {
    f32v min = project_vertices(hull, 0, direction);
    for (int i = LANE_COUNT; i < hull->vertex_count; i += LANE_COUNT)
        min = minimum(min, project_vertices(hull, i, direction));
    return reduce_minimum(min);
}

/* Returns a bit for each vertex whose projection on `direction` is at most `limit`. Padding may set further bits. */
LANES_INLINE uint64_t find_vertices_below(const convex_hull *hull, vec3s direction, float limit) {
    uint64_t mask = 0;
    for (int i = 0; i < hull->vertex_count; i += LANE_COUNT)
        mask |= (uint64_t)get_mask_bits(project_vertices(hull, i, direction) <= limit) << i;
    return mask;
}

static float compute_separation(const hull_pair *hulls, vec3s normal) {
    const float min_b = compute_min_projection(hulls->b, transform_apply_transpose(&hulls->b_to_a, normal));
    return min_b + glms_vec3_dot(normal, hulls->b_to_a.origin) +
           compute_min_projection(hulls->a, glms_vec3_negate(normal));
}

LANES_INLINE vec3s find_lowest_vertex(const convex_hull *hull, vec3s direction) {
    const uint64_t mask = find_vertices_below(hull, direction, compute_min_projection(hull, direction));
    return hull_get_vertex(hull, mask ? __builtin_ctzll(mask) : 0);
}

static int find_support_face(const convex_hull *hull, vec3s direction) {
    const vec3v support = splat3(find_lowest_vertex(hull, glms_vec3_negate(direction)));
    /* A face that misses the support vertex loses this much alignment per inner radius, or per millimeter. */
    constexpr float MISS_PENALTY = 100;
    constexpr float MIN_PENALTY_DISTANCE = 1e-3F;
    const float penalty = MISS_PENALTY / MAX(hull->inner_radius, MIN_PENALTY_DISTANCE);
    lane_maximum best = {.values = splat(-INFINITY)};
    for (int i = 0; i < hull->face_count; i += LANE_COUNT) {
        const vec3v normal = load_rows(hull->planes + i, hull->face_stride);
        const f32v depth = load_lanes(hull->planes + 3 * (ptrdiff_t)hull->face_stride + i) - dot3(normal, support);
        update_maximum(&best, dot3(normal, splat3(direction)) - penalty * depth, i);
    }
    return reduce_lanes(best).index;
}
