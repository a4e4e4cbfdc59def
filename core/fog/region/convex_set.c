/* Vertex enumeration in homogeneous coordinates, which also handles sets that are only a segment or a point. */
#include "core/fog/region/convex_set.h"

#include <stdint.h>

static constexpr int MAX_VERTICES = CONVEX_SET_MAX_PLANES * (CONVEX_SET_MAX_PLANES - 1) / 2;

/* The point (x / w, z / w), with a positive w. */
typedef struct {
    int64_t x, z, w;
} rational_point;

/* The vertices of the closure of a set, in world coordinates and in no order. Some may coincide. */
typedef struct {
    ground_point points[MAX_VERTICES];
    int count;
} vertex_list;

convex_set convex_set_make_cell(grid_cell cell) {
    return (convex_set){
        cell,
        {{{-1, -1}, {1, 0}, false}, {{1, -1}, {0, 1}, true}, {{1, 1}, {-1, 0}, true}, {{-1, 1}, {0, -1}, false}},
        4};
}

/* Returns a value that is positive inside `plane`, and 0 on its boundary. */
static int64_t evaluate_plane(const half_plane *plane, rational_point point) {
    return plane->direction.x * (point.z - plane->anchor.z * point.w) -
           plane->direction.z * (point.x - plane->anchor.x * point.w);
}

/* The result has a w of 0 if the boundaries are parallel. */
static rational_point intersect_boundaries(const half_plane *first, const half_plane *second) {
    const int64_t determinant = second->direction.x * first->direction.z - second->direction.z * first->direction.x;
    const int64_t step = -evaluate_plane(second, (rational_point){first->anchor.x, first->anchor.z, 1});
    const int64_t sign = determinant < 0 ? -1 : 1;
    return (rational_point){sign * (first->anchor.x * determinant + first->direction.x * step),
                            sign * (first->anchor.z * determinant + first->direction.z * step), sign * determinant};
}

static ground_point convert_to_world(const convex_set *set, rational_point point) {
    return (ground_point){set->cell.x + (double)point.x / (double)(2 * point.w),
                          set->cell.z + (double)point.z / (double)(2 * point.w)};
}

/* Returns false if `point` is outside the closure of `set`. Otherwise it clears the bit in `*unsatisfied_bits` of each
 * plane that has `point` in its interior. */
static bool classify_point(const convex_set *set, rational_point point, unsigned *unsatisfied_bits) {
    unsigned interior_bits = 0;
    for (int i = 0; i < set->plane_count; i++) {
        const int64_t value = evaluate_plane(&set->planes[i], point);
        if (value < 0) return false;
        interior_bits |= (unsigned)(value > 0) << i;
    }
    *unsatisfied_bits &= ~interior_bits;
    return true;
}

static unsigned get_strict_bits(const convex_set *set) {
    unsigned bits = 0;
    for (int i = 0; i < set->plane_count; i++) bits |= (unsigned)set->planes[i].is_strict << i;
    return bits;
}

/* Returns false if `set` is empty. The mean of the vertices satisfies each strict plane that any vertex does. */
static bool list_vertices(const convex_set *set, vertex_list *vertices) {
    unsigned unsatisfied_bits = get_strict_bits(set);
    vertices->count = 0;
    for (int i = 0; i < set->plane_count; i++) {
        for (int j = 0; j < i; j++) {
            const rational_point vertex = intersect_boundaries(&set->planes[i], &set->planes[j]);
            if (vertex.w != 0 && classify_point(set, vertex, &unsatisfied_bits))
                vertices->points[vertices->count++] = convert_to_world(set, vertex);
        }
    }
    return vertices->count > 0 && unsatisfied_bits == 0;
}

static ground_point project_onto_segment(ground_point point, ground_point start, ground_point end) {
    const double dx = end.x - start.x, dz = end.z - start.z, length_squared = dx * dx + dz * dz;
    if (length_squared == 0) return start;
    const double fraction = ((point.x - start.x) * dx + (point.z - start.z) * dz) / length_squared;
    return point_lerp(start, end, CLAMP(fraction, 0.0, 1.0));
}

static ground_point find_nearest_point(const vertex_list *vertices, ground_point point) {
    ground_point nearest = vertices->points[0];
    for (int i = 0; i < vertices->count; i++) {
        for (int j = 0; j < i; j++) {
            const ground_point projected = project_onto_segment(point, vertices->points[i], vertices->points[j]);
            if (point_compute_distance(point, projected) < point_compute_distance(point, nearest)) nearest = projected;
        }
    }
    return nearest;
}

static bool disc_contains_point(open_disc disc, ground_point point) {
    return point_compute_distance(point, cell_get_center(disc.center)) < disc.radius;
}

bool convex_set_intersects_disc(const convex_set *set, open_disc disc) {
    vertex_list vertices;
    if (!list_vertices(set, &vertices)) return false;
    return disc_contains_point(disc, vertices.points[0]) ||
           disc_contains_point(disc, find_nearest_point(&vertices, cell_get_center(disc.center)));
}

/* Returns a point of the relative interior that is well inside `disc`. */
static ground_point find_interior_point(const vertex_list *vertices, open_disc disc) {
    ground_point mean = {};
    for (int i = 0; i < vertices->count; i++) mean = point_lerp(mean, vertices->points[i], 1.0 / (i + 1));
    const ground_point center = cell_get_center(disc.center), nearest = find_nearest_point(vertices, center);
    const double min_distance = point_compute_distance(nearest, center);
    const double excess = point_compute_distance(mean, center) - min_distance,
                 margin = (disc.radius - min_distance) / 2;
    return excess <= margin ? mean : point_lerp(nearest, mean, margin / excess);
}

/* Returns a point near `point` whose coordinates are multiples of 1 / `denominator` cells. It is on the boundary of
 * `plane`, unless that is null. */
static rational_point round_point(const convex_set *set, ground_point point, const half_plane *plane,
                                  int64_t denominator) {
    const double x = point.x - set->cell.x, z = point.z - set->cell.z, scale = (double)denominator;
    if (!plane) return (rational_point){2 * llround(x * scale), 2 * llround(z * scale), denominator};
    const grid_cell anchor = plane->anchor, direction = plane->direction;
    const double along = (x - anchor.x / 2.0) * direction.x + (z - anchor.z / 2.0) * direction.z;
    const int64_t step = 2 * llround(along * scale / (direction.x * direction.x + direction.z * direction.z));
    return (rational_point){anchor.x * denominator + step * direction.x, anchor.z * denominator + step * direction.z,
                            denominator};
}

ground_point convex_set_find_point(const convex_set *set, open_disc disc) {
    constexpr int64_t MAX_DENOMINATOR = 1'000'000;
    vertex_list vertices;
    if (!list_vertices(set, &vertices)) return cell_get_center(set->cell);
    const ground_point interior = find_interior_point(&vertices, disc);
    for (int64_t denominator = 1; denominator <= MAX_DENOMINATOR; denominator *= 10) {
        for (int i = -1; i < set->plane_count; i++) {
            const rational_point rounded = round_point(set, interior, i < 0 ? nullptr : &set->planes[i], denominator);
            const ground_point world = convert_to_world(set, rounded);
            unsigned unsatisfied_bits = get_strict_bits(set);
            if (classify_point(set, rounded, &unsatisfied_bits) && unsatisfied_bits == 0 &&
                disc_contains_point(disc, world))
                return world;
        }
    }
    return interior;
}
