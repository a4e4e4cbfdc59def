/* BVH traversal with a watertight ray-triangle test, and a branch-and-bound closest-point search. */
#include "core/fracture/mesh_query.h"

#include "core/base/memory.h"

/* Approximation factor for squared distances. An exact search from the center of a sphere would visit every
 * triangle. */
static constexpr double APPROXIMATION_FACTOR = 1.1;

static constexpr int NODE_WORK = 25;
static constexpr int TRIANGLE_WORK = 25;
static constexpr int MAX_WORK = 1 << 29;

/* Permutes the components of `vector` cyclically, so that `axis` becomes x. */
static vec3d permute_axes(vec3d vector, int axis) {
    if (axis == 0) return vector;
    return axis == 1 ? (vec3d){vector.y, vector.z, vector.x} : (vec3d){vector.z, vector.x, vector.y};
}

mesh_query_axis mesh_query_find_dominant_axis(vec3d vector) {
    const double x = fabs(vector.x), y = fabs(vector.y), z = fabs(vector.z);
    const int index = x >= MAX(y, z) ? 0 : 1 + (z > y);
    return (mesh_query_axis){index, {index == 0, index == 1, index == 2}, permute_axes(vector, index).x < 0 ? -1 : 1};
}

/* Returns the orientation of an edge about the x axis. The reversed edge gives exactly the opposite sign, so no ray
 * passes between adjacent triangles. */
static int compute_orientation(vec3d start, vec3d end) {
    const int orientation = THREE_WAY_COMPARE(start.y * end.z, start.z * end.y);
    if (orientation != 0) return orientation;
    return start.z != end.z ? THREE_WAY_COMPARE(start.z, end.z) : THREE_WAY_COMPARE(end.y, start.y);
}

static void intersect_triangle(const closed_mesh *surface, int triangle, vec3d origin, int axis,
                               mesh_query_visitor *visit, void *context) {
    vec3d vertices[3];
    for (int i = 0; i < 3; i++)
        vertices[i] = permute_axes(vec3d_sub(closed_mesh_get_vertex(surface, triangle, i), origin), axis);
    const int orientation = compute_orientation(vertices[0], vertices[1]);
    if (orientation == 0 || compute_orientation(vertices[1], vertices[2]) != orientation ||
        compute_orientation(vertices[2], vertices[0]) != orientation)
        return;
    const vec3d weights = vec3d_cross((vec3d){vertices[0].y, vertices[1].y, vertices[2].y},
                                      (vec3d){vertices[0].z, vertices[1].z, vertices[2].z});
    const double total = weights.x + weights.y + weights.z;
    const double distance =
        total != 0 ? vec3d_dot(weights, (vec3d){vertices[0].x, vertices[1].x, vertices[2].x}) / total : vertices[0].x;
    if (distance > 0) visit(context, (mesh_query_hit){triangle, orientation, distance});
}

void mesh_query_visit_hits(const closed_mesh *surface, vec3d origin, int axis, mesh_query_visitor *visit, void *context,
                           int *work) {
    const vec3d start = permute_axes(origin, axis);
    int index = 0;
    do {
        const bvh_node *node = &surface->bvh.nodes[index];
        const vec3d min = permute_axes(node->bounds.min, axis), max = permute_axes(node->bounds.max, axis);
        const bool is_hit =
            start.x <= max.x && min.y <= start.y && start.y <= max.y && min.z <= start.z && start.z <= max.z;
        const int count = is_hit && bvh_is_leaf(&surface->bvh, index) ? node->count : 0;
        for (int i = 0; i < count; i++) intersect_triangle(surface, node->first + i, origin, axis, visit, context);
        *work = MIN(*work + NODE_WORK + TRIANGLE_WORK * count, MAX_WORK);
        index = bvh_get_next_node(&surface->bvh, index, is_hit);
    } while (index > 0);
}

static void accumulate_hit(void *context, mesh_query_hit hit) {
    mesh_query_hit *sum = context;
    sum->exit_sign += hit.exit_sign;
    sum->distance = MIN(sum->distance, hit.distance);
}

mesh_query_result mesh_query_cast_ray(const closed_mesh *surface, vec3d origin, int axis, int *work) {
    mesh_query_hit sum = {.distance = INFINITY};
    mesh_query_visit_hits(surface, origin, axis, accumulate_hit, &sum, work);
    return (mesh_query_result){sum.exit_sign > 0, sum.distance};
}

typedef struct {
    const closed_mesh *surface;
    vec3d origin;
} closest_point_query;

vec3d mesh_query_compute_triangle_offset(const vec3d triangle[3], vec3d point) {
    const vec3d normal = vec3d_cross(vec3d_sub(triangle[1], triangle[0]), vec3d_sub(triangle[2], triangle[0]));
    bool is_interior = vec3d_length_squared(normal) > 0;
    vec3d best = vec3d_sub(triangle[0], point);
    for (int i = 0; i < 3; i++) {
        const vec3d start = vec3d_sub(triangle[i], point), end = vec3d_sub(triangle[(i + 1) % 3], point);
        const vec3d edge = vec3d_sub(end, start);
        const double fraction =
            vec3d_length_squared(edge) > 0 ? -vec3d_dot(start, edge) / vec3d_length_squared(edge) : 0;
        const vec3d edge_point = vec3d_add_scaled(start, edge, CLAMP(fraction, 0, 1));
        if (vec3d_length_squared(edge_point) < vec3d_length_squared(best)) best = edge_point;
        is_interior = is_interior && vec3d_dot(vec3d_cross(start, edge), normal) > 0;
    }
    return is_interior ? vec3d_scale(normal, vec3d_dot(best, normal) / vec3d_length_squared(normal)) : best;
}

static vec3d compute_offset_to_triangle(const closest_point_query *query, int triangle) {
    vec3d vertices[3];
    for (int i = 0; i < 3; i++) vertices[i] = closed_mesh_get_vertex(query->surface, triangle, i);
    return mesh_query_compute_triangle_offset(vertices, query->origin);
}

static double compute_triangle_cost(const void *query, int triangle) {
    return vec3d_length_squared(compute_offset_to_triangle(query, triangle));
}

static double compute_box_cost(const void *query, const aabb3d *box) {
    return APPROXIMATION_FACTOR * aabb3d_compute_squared_distance(box, ((const closest_point_query *)query)->origin);
}

int mesh_query_find_closest_point(const closed_mesh *surface, vec3d point, double max_distance, vec3d *closest_point) {
    const closest_point_query query = {surface, point};
    const int triangle =
        bvh_find_min_cost(&surface->bvh, compute_box_cost, compute_triangle_cost, &query, max_distance * max_distance)
            .item;
    if (triangle >= 0) *closest_point = vec3d_add(point, compute_offset_to_triangle(&query, triangle));
    return triangle;
}
