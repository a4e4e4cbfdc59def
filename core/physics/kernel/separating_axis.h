/* The separating-axis test of two convex hulls, over their face normals and over the edge pairs whose arcs cross on the
 * Gauss map (Gregorius, "The Separating Axis Test between Convex Polyhedra"). */
#pragma once

#include "core/physics/kernel.h"
#include "core/physics/kernel/hull_lanes.h"

/* In meters. An axis replaces an earlier one only if it is better by this much, so that rounding does not decide. */
static constexpr float AXIS_TOLERANCE = 2e-5F;
/* Edges are parallel if the crossing of their arcs is less distinct than this. */
static constexpr float MIN_SQUARED_CROSSING = 1e-8F;
static constexpr int MAX_PADDED_EDGES = HULL_MAX_EDGES + PHYSICS_MAX_LANES;

typedef struct {
    convex_hull hull;
    float vertices[3 * PHYSICS_MAX_HULL_VERTICES], planes[4 * HULL_MAX_PADDED_FACES];
} transformed_hull;

/* The edges of one hull that can be closest, as rows of x, y and z. */
typedef struct {
    float starts[3][MAX_PADDED_EDGES], directions[3][MAX_PADDED_EDGES], normals[2][3][MAX_PADDED_EDGES];
    uint8_t indices[HULL_MAX_EDGES];
    int count;
} edge_table;

LANES_INLINE void transform_hull(transformed_hull *result, const convex_hull *hull, const affine_transform *transform) {
    const vec3v origin = splat3(transform->origin);
    for (int i = 0; i < hull->vertex_count; i += LANE_COUNT)
        store_rows(result->vertices + i, hull->vertex_stride,
                   add3(rotate_lanes(transform, load_rows(hull->vertices + i, hull->vertex_stride)), origin));
    for (int i = 0; i < hull->face_count; i += LANE_COUNT) {
        const vec3v normal = rotate_lanes(transform, load_rows(hull->planes + i, hull->face_stride));
        const int offset_index = 3 * hull->face_stride + i;
        store_rows(result->planes + i, hull->face_stride, normal);
        store_lanes(result->planes + offset_index, load_lanes(hull->planes + offset_index) + dot3(normal, origin));
    }
    result->hull = *hull;
    result->hull.vertices = result->vertices;
    result->hull.planes = result->planes;
}

/* Returns the face of `hull` that separates it most from `other`. */
LANES_INLINE indexed_value find_best_face(const convex_hull *hull, const convex_hull *other) {
    lane_maximum best = {.values = splat(-INFINITY)};
    for (int i = 0; i < hull->face_count; i += LANE_COUNT) {
        const vec3v normal = load_rows(hull->planes + i, hull->face_stride);
        f32v min = splat(INFINITY);
        for (int first = 0; first < other->vertex_count; first += GROUP_SIZE) {
            f32v projections[GROUP_SIZE];
#pragma GCC unroll 4
            for (int j = 0; j < GROUP_SIZE; j++)
                projections[j] = dot3(normal, splat3(hull_get_vertex(other, first + j)));
            min =
                minimum(min, minimum(minimum(projections[0], projections[1]), minimum(projections[2], projections[3])));
        }
        update_maximum(&best, min - load_lanes(hull->planes + 3 * (ptrdiff_t)hull->face_stride + i), i);
    }
    return reduce_lanes(best);
}

/* Lists the edges of `hull` that come within `distance` of the plane of `face` of `other`. Returns their count. */
LANES_INLINE int find_near_edges(uint8_t *indices, const convex_hull *hull, const convex_hull *other, int face,
                                 float distance) {
    const uint64_t near_mask =
        find_vertices_below(hull, hull_get_normal(other, face), hull_get_plane_offset(other, face) + distance);
    int count = 0;
    for (int i = 0; i < hull->edge_count; i++) {
        indices[count] = (uint8_t)i;
        count += (int)((near_mask >> hull->edges[i].vertices[0] | near_mask >> hull->edges[i].vertices[1]) & 1);
    }
    return count;
}

LANES_INLINE vec3s get_edge_direction(const convex_hull *hull, hull_edge edge) {
    return glms_vec3_sub(hull_get_vertex(hull, edge.vertices[1]), hull_get_vertex(hull, edge.vertices[0]));
}

LANES_INLINE void fill_edge_table(edge_table *table, const convex_hull *hull) {
    const int last = (table->count - 1) / LANE_COUNT * LANE_COUNT;
    store_rows(&table->starts[0][last], MAX_PADDED_EDGES, (vec3v){});
    store_rows(&table->directions[0][last], MAX_PADDED_EDGES, (vec3v){});
    for (int side = 0; side < 2; side++) store_rows(&table->normals[side][0][last], MAX_PADDED_EDGES, (vec3v){});
    for (int i = 0; i < table->count; i++) {
        const hull_edge edge = hull->edges[table->indices[i]];
        const vec3s start = hull_get_vertex(hull, edge.vertices[0]), direction = get_edge_direction(hull, edge),
                    left = hull_get_normal(hull, edge.faces[0]), right = hull_get_normal(hull, edge.faces[1]);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            table->starts[axis][i] = start.raw[axis];
            table->directions[axis][i] = direction.raw[axis];
            table->normals[0][axis][i] = left.raw[axis];
            table->normals[1][axis][i] = right.raw[axis];
        }
    }
}

/* Of the two faces at `edge`, returns the one whose normal is closer to `direction`. */
LANES_INLINE int select_edge_face(const convex_hull *hull, hull_edge edge, vec3s direction) {
    return edge.faces[glms_vec3_dot(hull_get_normal(hull, edge.faces[1]), direction) >
                      glms_vec3_dot(hull_get_normal(hull, edge.faces[0]), direction)];
}

/* Returns the point at which the arc from `left` to `right` is perpendicular to a direction, given their dot products
 * with it. The result is not normalized. */
LANES_INLINE vec3v intersect_arc(vec3v left, vec3v right, f32v left_product, f32v right_product) {
    return add_scaled3(scale3(left, absolute(right_product)), right, absolute(left_product));
}

/* Updates `best` with the separations of `edge_a` and each of `edges_b`, at `first_index` + the latter's index. */
LANES_INLINE void test_edge(lane_maximum *best, int first_index, const convex_hull *a, hull_edge edge_a,
                            const edge_table *edges_b) {
    const vec3v left = splat3(hull_get_normal(a, edge_a.faces[0])), right = splat3(hull_get_normal(a, edge_a.faces[1]));
    const vec3v start_a = splat3(hull_get_vertex(a, edge_a.vertices[0]));
    const vec3v direction_a = subtract3(splat3(hull_get_vertex(a, edge_a.vertices[1])), start_a);
    for (int i = 0; i < edges_b->count; i += LANE_COUNT) {
        const vec3v direction_b = load_rows(&edges_b->directions[0][i], MAX_PADDED_EDGES);
        const f32v left_a = dot3(left, direction_b), right_a = dot3(right, direction_b);
        const f32v left_b = dot3(load_rows(&edges_b->normals[0][0][i], MAX_PADDED_EDGES), direction_a),
                   right_b = dot3(load_rows(&edges_b->normals[1][0][i], MAX_PADDED_EDGES), direction_a);
        const vec3v normal = intersect_arc(left, right, left_a, right_a);
        const f32v squared_length = dot3(normal, normal);
        const lane_mask do_arcs_cross = (maximum(maximum(left_a * right_a, left_b * right_b), left_b * right_a) < 0) &
                                        (squared_length > MIN_SQUARED_CROSSING * dot3(direction_b, direction_b));
        const f32v gap = dot3(normal, subtract3(load_rows(&edges_b->starts[0][i], MAX_PADDED_EDGES), start_a));
        /* The signed square has the same order as the separation, and needs no root. */
        update_maximum(best, choose(do_arcs_cross, gap * absolute(gap) / squared_length, splat(-INFINITY)),
                       first_index + i);
    }
}

/* `b` is `hulls->b` in the frame of A. Merged faces make the Gauss map approximate, so the axis is measured exactly. */
LANES_INLINE closest_features measure_edges(const hull_pair *hulls, const convex_hull *b, hull_edge edge_a,
                                            hull_edge edge_b) {
    const vec3v left = splat3(hull_get_normal(hulls->a, edge_a.faces[0])),
                right = splat3(hull_get_normal(hulls->a, edge_a.faces[1])),
                direction = splat3(get_edge_direction(b, edge_b));
    const vec3v crossing = intersect_arc(left, right, dot3(left, direction), dot3(right, direction));
    const vec3s normal = vec3_make_unit((vec3s){{crossing.x[0], crossing.y[0], crossing.z[0]}});
    return (closest_features){{normal, compute_separation(hulls, normal)},
                              select_edge_face(hulls->a, edge_a, normal),
                              select_edge_face(b, edge_b, glms_vec3_negate(normal))};
}

/* Returns true if no axis can be better than `face`, because the nearest vertex of `other` is over that face and no
 * nearer to any other. */
LANES_INLINE bool is_face_optimal(const convex_hull *hull, indexed_value face, const convex_hull *other) {
    const vec3s normal = hull_get_normal(hull, face.index);
    const vec3v point = splat3(vec3_add_scaled(find_lowest_vertex(other, normal), normal, -MAX(face.value, 0.0F)));
    f32v distance = splat(-INFINITY);
    for (int i = 0; i < hull->face_count; i += LANE_COUNT)
        distance = maximum(dot3(load_rows(hull->planes + i, hull->face_stride), point) -
                               load_lanes(hull->planes + 3 * (ptrdiff_t)hull->face_stride + i),
                           distance);
    return has_all(distance <= MIN(face.value, 0.0F) + AXIS_TOLERANCE);
}

/* Stores in `features` the edge pair that separates the hulls most, if it is better than the best face of each. */
LANES_INLINE bool find_better_edges(closest_features *features, const hull_pair *hulls, const convex_hull *b,
                                    indexed_value face_a, indexed_value face_b, float margin) {
    const convex_hull *a = hulls->a;
    const float face_separation = MAX(face_a.value, face_b.value), threshold = face_separation + AXIS_TOLERANCE;
    /* The closest point of each hull is at most this far from the other hull, and so from any of its planes. */
    const float max_distance = MAX(margin, -face_separation);
    uint8_t edges_a[HULL_MAX_EDGES];
    edge_table edges_b;
    const int edge_count_a = find_near_edges(edges_a, a, b, face_b.index, max_distance);
    edges_b.count = find_near_edges(edges_b.indices, b, a, face_a.index, max_distance);
    fill_edge_table(&edges_b, b);
    lane_maximum pairs = {.values = splat(-INFINITY)};
    for (int i = 0; i < edge_count_a; i++) test_edge(&pairs, i * MAX_PADDED_EDGES, a, a->edges[edges_a[i]], &edges_b);
    const indexed_value best = reduce_lanes(pairs);
    if (!(best.value > threshold * fabsf(threshold))) return false;
    *features = measure_edges(hulls, b, a->edges[edges_a[best.index / MAX_PADDED_EDGES]],
                              b->edges[edges_b.indices[best.index % MAX_PADDED_EDGES]]);
    return features->axis.separation > face_separation;
}

static closest_features find_closest_features(const hull_pair *hulls, float margin) {
    transformed_hull transformed;
    transform_hull(&transformed, hulls->b, &hulls->b_to_a);
    const convex_hull *a = hulls->a, *b = &transformed.hull;
    const indexed_value face_a = find_best_face(a, b);
    const separating_axis axis_a = {hull_get_normal(a, face_a.index), face_a.value};
    if (face_a.value > margin) return (closest_features){.axis = axis_a};
    const bool is_half_space = a->edge_count == 0;
    if (!is_half_space && !is_face_optimal(a, face_a, b)) {
        const indexed_value face_b = find_best_face(b, a);
        const separating_axis axis_b = {glms_vec3_negate(hull_get_normal(b, face_b.index)), face_b.value};
        if (face_b.value > margin) return (closest_features){.axis = axis_b};
        closest_features edges;
        if (!is_face_optimal(b, face_b, a) && find_better_edges(&edges, hulls, b, face_a, face_b, margin)) return edges;
        if (face_b.value > face_a.value + AXIS_TOLERANCE)
            return (closest_features){axis_b, find_support_face(a, axis_b.normal), face_b.index};
    }
    return (closest_features){axis_a, face_a.index, find_support_face(b, glms_vec3_negate(axis_a.normal))};
}
