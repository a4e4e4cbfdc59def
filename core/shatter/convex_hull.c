/* Support points by branch and bound over a BVH, and hull ray casts by portal refinement. */
#include "core/shatter/convex_hull.h"

/* Fractions of the piece's radius. */
static constexpr double INITIAL_PORTAL_SIZE = 1e-6;
static constexpr double HULL_EPSILON = 1e-9;

static constexpr int MAX_PIVOTS = 100;

typedef struct {
    const vec3s *vertices;
    vec3d direction;
} support_query;

static double compute_vertex_cost(const void *query, int vertex) {
    const support_query *support = query;
    return -vec3d_dot(vec3d_from_vec3s(support->vertices[vertex]), support->direction);
}

static double compute_box_cost(const void *query, const aabb3d *box) {
    const vec3d direction = ((const support_query *)query)->direction;
    return -vec3d_dot((vec3d){direction.x > 0 ? box->max.x : box->min.x, direction.y > 0 ? box->max.y : box->min.y,
                              direction.z > 0 ? box->max.z : box->min.z},
                      direction);
}

/* Returns the support point along `direction`, or the centroid if no vertex is beyond it. */
static vec3d find_support_point(const shatter_piece *piece, vec3d direction) {
    const support_query query = {piece->vertices, direction};
    const int vertex = bvh_find_min_cost(&piece->bvh, compute_box_cost, compute_vertex_cost, &query, 0).item;
    return vertex < 0 ? (vec3d){} : vec3d_from_vec3s(piece->vertices[vertex]);
}

double hull_compute_support(const shatter_piece *piece, vec3d direction) {
    if (!piece_is_convex(piece)) return vec3d_dot(find_support_point(piece, direction), direction);
    double max_projection = 0;
    for (int i = 0; i < piece->vertex_count; i++) {
        const double projection = vec3d_dot(vec3d_from_vec3s(piece->vertices[i]), direction);
        max_projection = MAX(max_projection, projection);
    }
    return max_projection;
}

/* The simplex method, as in Minkowski portal refinement. A small triangle on the ray starts near the centroid. Each
 * pivot replaces one of its vertices with the support point along its normal, until no vertex lies beyond it. */
vec3d hull_find_face_normal(const shatter_piece *piece, vec3d direction) {
    const vec3d tangent = vec3d_normalize(vec3d_make_perpendicular(direction));
    const vec3d axes[3] = {direction, tangent, vec3d_cross(direction, tangent)};
    vec3d vertices[3] = {{1, 1, 0}, {1, -1, 1}, {1, -1, -1}}, normal = direction;
    for (int i = 0; i < 3; i++)
        vertices[i] = vec3d_scale(vec3d_from_basis(axes, vertices[i]), INITIAL_PORTAL_SIZE * piece->radius);
    for (int pivot = 0; pivot < MAX_PIVOTS; pivot++) {
        const vec3d outward = vec3d_cross(vec3d_sub(vertices[1], vertices[0]), vec3d_sub(vertices[2], vertices[0]));
        if (vec3d_dot(outward, direction) <= 0) break;
        normal = vec3d_normalize(outward);
        const vec3d support_point = find_support_point(piece, normal);
        if (vec3d_dot(vec3d_sub(support_point, vertices[0]), normal) <= HULL_EPSILON * piece->radius) break;
        int replaced = 0;
        double min_ratio = INFINITY;
        for (int i = 0; i < 3; i++) {
            const vec3d side_normal = vec3d_cross(vertices[(i + 1) % 3], vertices[(i + 2) % 3]);
            const double ray_weight = vec3d_dot(direction, side_normal),
                         support_weight = vec3d_dot(support_point, side_normal);
            if (support_weight <= 0 || ray_weight >= min_ratio * support_weight) continue;
            min_ratio = ray_weight / support_weight;
            replaced = i;
        }
        vertices[replaced] = support_point;
    }
    return normal;
}
