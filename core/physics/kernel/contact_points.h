/* The contact points of two hulls along an axis. Seen along the axis, they are where the edges of the two closest faces
 * cross, and where a vertex of either hull is over the other's face. Vertices of other faces count too, so a lens or a
 * needle, which has many nearly coplanar faces, gets its whole support. */
#pragma once

#include "core/physics/kernel.h"
#include "core/physics/kernel/hull_lanes.h"

/* In meters. A vertex this far outside a polygon counts as over it, so that equal faces touch at their corners. */
static constexpr float POLYGON_TOLERANCE = 2e-5F;
/* A face whose normal has a smaller component along the axis is seen edge-on. */
static constexpr float MIN_ALIGNMENT = 0.02F;
static constexpr int MAX_PADDED_POLYGON = PHYSICS_MAX_HULL_VERTICES + PHYSICS_MAX_LANES;

/* A hull in a frame whose z is the axis, and the face that is turned to the other hull. */
typedef struct {
    float vertices[3][PHYSICS_MAX_HULL_VERTICES];
    float polygon[3][MAX_PADDED_POLYGON]; /* Closed by a copy of its first vertex. */
    vec3s normal;
    int vertex_count, polygon_count;
} projected_hull;

typedef struct {
    contact_point *points;
    int count;
    float min_separation, max_separation;
} point_collector;

LANES_INLINE vec3s get_polygon_vertex(const projected_hull *hull, int index) {
    return (vec3s){{hull->polygon[0][index], hull->polygon[1][index], hull->polygon[2][index]}};
}

LANES_INLINE void project_hull(projected_hull *result, const convex_hull *hull, int face,
                               const affine_transform *transform) {
    for (int i = 0; i < hull->vertex_count; i += LANE_COUNT)
        store_rows(&result->vertices[0][i], PHYSICS_MAX_HULL_VERTICES,
                   add3(rotate_lanes(transform, load_rows(hull->vertices + i, hull->vertex_stride)),
                        splat3(transform->origin)));
    const hull_polygon polygon = hull->polygons[face];
    const int last_vector = (polygon.count - 1) / LANE_COUNT * LANE_COUNT;
    store_rows(&result->polygon[0][last_vector + 1], MAX_PADDED_POLYGON, (vec3v){});
    for (int i = 0; i <= polygon.count; i++) {
        const int vertex = hull->polygon_vertices[polygon.first + (i < polygon.count ? i : 0)];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) result->polygon[axis][i] = result->vertices[axis][vertex];
    }
    result->normal = transform_apply_to_vector(transform, hull_get_normal(hull, face));
    result->vertex_count = hull->vertex_count;
    result->polygon_count = polygon.count;
}

LANES_INLINE void collect_points(point_collector *collector, lane_mask is_valid, vec3v position, f32v separation) {
    is_valid &= (separation >= collector->min_separation) & (separation <= collector->max_separation);
    for (unsigned lanes = get_mask_bits(is_valid); lanes && collector->count < MANIFOLD_MAX_CANDIDATES;
         lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        collector->points[collector->count++] =
            (contact_point){{{position.x[lane], position.y[lane], position.z[lane]}}, separation[lane]};
    }
}

/* Collects the vertices of `hull` that are over the face of `other`. `side` is 1 if `hull` is B, and -1 if it is A. */
LANES_INLINE void collect_vertices(point_collector *collector, const projected_hull *hull, const projected_hull *other,
                                   float side) {
    if (side * other->normal.z < MIN_ALIGNMENT) return;
    const vec3v gradient = splat3(glms_vec3_scale(other->normal, side / other->normal.z));
    for (int i = 0; i < hull->vertex_count; i += LANE_COUNT) {
        vec3v vertex = load_rows(&hull->vertices[0][i], PHYSICS_MAX_HULL_VERTICES);
        f32v max_excess = splat(-INFINITY);
        for (int j = 0; j < other->polygon_count; j++) {
            const float x = other->polygon[0][j], y = other->polygon[1][j];
            const f32v edge_x = splat(other->polygon[0][j + 1]) - x, edge_y = splat(other->polygon[1][j + 1]) - y;
            const f32v area = (vertex.x - x) * edge_y - (vertex.y - y) * edge_x;
            max_excess = maximum(side * area - POLYGON_TOLERANCE * (absolute(edge_x) + absolute(edge_y)), max_excess);
        }
        const f32v separation = dot3(gradient, subtract3(vertex, splat3(get_polygon_vertex(other, 0))));
        if (side < 0) vertex.z += separation;
        collect_points(collector, (max_excess <= 0) & (get_lane_indices() < hull->vertex_count - i), vertex,
                       separation);
    }
}

LANES_INLINE void collect_crossings(point_collector *collector, const projected_hull *a, const projected_hull *b) {
    /* The sine of the minimum angle between edges that cross, roughly. */
    constexpr float MIN_SINE = 1e-3F;
    for (int i = 0; i < a->polygon_count; i++) {
        const vec3v start_a = splat3(get_polygon_vertex(a, i));
        const vec3v edge_a = subtract3(splat3(get_polygon_vertex(a, i + 1)), start_a);
        for (int j = 0; j < b->polygon_count; j += LANE_COUNT) {
            const vec3v start_b = load_rows(&b->polygon[0][j], MAX_PADDED_POLYGON);
            const vec3v edge_b = subtract3(load_rows(&b->polygon[0][j + 1], MAX_PADDED_POLYGON), start_b);
            const vec3v offset = subtract3(start_b, start_a);
            const f32v area = edge_a.x * edge_b.y - edge_a.y * edge_b.x, inverse_area = 1.0F / area;
            const f32v fraction_a = (offset.x * edge_b.y - offset.y * edge_b.x) * inverse_area,
                       fraction_b = (offset.x * edge_a.y - offset.y * edge_a.x) * inverse_area;
            const lane_mask does_cross = (absolute(area) > MIN_SINE * absolute(dot3(edge_a, edge_b))) &
                                         (absolute(fraction_a - 0.5F) <= 0.5F) & (absolute(fraction_b - 0.5F) <= 0.5F) &
                                         (get_lane_indices() < b->polygon_count - j);
            const vec3v position = add_scaled3(start_b, edge_b, fraction_b);
            collect_points(collector, does_cross, position, position.z - (start_a.z + edge_a.z * fraction_a));
        }
    }
}

static void compute_patch(contact_patch *patch, const hull_pair *hulls, const closest_features *features,
                          float min_separation, float max_separation) {
    const vec3s z = features->axis.normal;
    const vec3s x = vec3_make_unit(fabsf(z.x) > 0.5F ? (vec3s){{z.y, -z.x, 0}} : (vec3s){{0, z.z, -z.y}});
    /* The frame is centered on B, where the points are, because A can be far larger. */
    const affine_transform frame = {x, glms_vec3_cross(z, x), z, hulls->b_to_a.origin};
    const affine_transform a_to_frame = {{{frame.x.x, frame.y.x, z.x}},
                                         {{frame.x.y, frame.y.y, z.y}},
                                         {{frame.x.z, frame.y.z, z.z}},
                                         glms_vec3_negate(transform_apply_transpose(&frame, frame.origin))};
    const affine_transform b_to_frame = {.x = transform_apply_transpose(&frame, hulls->b_to_a.x),
                                         .y = transform_apply_transpose(&frame, hulls->b_to_a.y),
                                         .z = transform_apply_transpose(&frame, hulls->b_to_a.z)};
    projected_hull a, b;
    project_hull(&b, hulls->b, features->face_b, &b_to_frame);
    project_hull(&a, hulls->a, features->face_a, &a_to_frame);
    contact_point points[MANIFOLD_MAX_CANDIDATES];
    point_collector collector = {points, 0, min_separation, max_separation};
    collect_vertices(&collector, &b, &a, 1);
    collect_vertices(&collector, &a, &b, -1);
    collect_crossings(&collector, &a, &b);
    patch->normal = (vec3s){{0, 0, 1}};
    manifold_reduce_points(patch, points, collector.count);
    patch->normal = z;
    for (int i = 0; i < patch->point_count; i++) {
        contact_point *point = &patch->points[i];
        *point = (contact_point){transform_apply_to_point(&frame, point->position),
                                 MAX(point->separation, features->axis.separation)};
    }
}
