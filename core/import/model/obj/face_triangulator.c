/* A fan for a convex face, and a sweep in the plane of the area normal for any other. */
#include "core/import/model/obj/face_triangulator.h"

static constexpr double RELATIVE_EPSILON = 1e-9; /* Of the face's extent. */

static vec3d compute_area_normal(const vec3d *positions, int count) {
    vec3d sum = {};
    for (int i = 2; i < count; i++)
        sum = vec3d_add(sum,
                        vec3d_cross(vec3d_sub(positions[i - 1], positions[0]), vec3d_sub(positions[i], positions[0])));
    return sum;
}

static double compute_turn(vec3d normal, vec3d first, vec3d second, vec3d third) {
    return vec3d_dot(normal, vec3d_cross(vec3d_sub(second, first), vec3d_sub(third, second)));
}

/* Returns true if no vertex is reflex, and each triangle of the fan about the first vertex has a positive area. A
 * repeated reflex vertex has no turn, but gives the fan a triangle without area. */
static bool is_convex(const vec3d *positions, int count, vec3d normal) {
    for (int i = 0; i < count; i++) {
        if (compute_turn(normal, positions[i], positions[(i + 1) % count], positions[(i + 2) % count]) < 0)
            return false;
        if (i >= 2 && compute_turn(normal, positions[0], positions[i - 1], positions[i]) <= 0) return false;
    }
    return true;
}

static bool is_repeated(const vec3d *positions, int count, int index) {
    return vec3d_length_squared(vec3d_sub(positions[index], positions[(index + 1) % count])) == 0;
}

/* `normal` is not zero, so at least three positions differ. */
static void sweep_face(face_triangulator *triangulator, vec3d normal) {
    const vec3d *positions = triangulator->positions.items;
    const int count = triangulator->positions.count;
    double max_squared_distance = 0;
    triangulator->edge_vertices.count = 0;
    int previous = count - 1;
    /* An edge of zero length has no direction, so the sweep gets one vertex of each run of equal positions. */
    while (is_repeated(positions, count, previous)) previous--;
    for (int i = 0; i < count; i++) {
        if (is_repeated(positions, count, i)) continue;
        max_squared_distance = MAX(max_squared_distance, vec3d_length_squared(vec3d_sub(positions[i], positions[0])));
        VEC_PUSH(triangulator->edge_vertices, previous);
        VEC_PUSH(triangulator->edge_vertices, i);
        previous = i;
    }
    const triangulator_polygon polygon = {.vertices = positions,
                                          .vertex_count = count,
                                          .edge_vertices = triangulator->edge_vertices.items,
                                          .edge_count = triangulator->edge_vertices.count / 2,
                                          .normal = vec3d_normalize(normal),
                                          .epsilon = RELATIVE_EPSILON * sqrt(max_squared_distance)};
    triangulator->sweep.work = 0;
    triangulator_start(&triangulator->sweep, &polygon);
    while (triangulator->sweep.phase != TRIANGULATOR_DONE) triangulator_advance(&triangulator->sweep);
}

bool face_triangulator_run(face_triangulator *triangulator) {
    const vec3d *positions = triangulator->positions.items;
    const int count = triangulator->positions.count;
    triangulator->sweep.triangles.count = 0;
    const vec3d normal = count > 3 ? compute_area_normal(positions, count) : (vec3d){};
    if (vec3d_length_squared(normal) > 0 && !is_convex(positions, count, normal)) {
        if (count > MAX_CONCAVE_FACE_VERTICES) return false;
        sweep_face(triangulator, normal);
        return true;
    }
    for (int i = 2; i < count; i++) {
        VEC_PUSH(triangulator->sweep.triangles, 0);
        VEC_PUSH(triangulator->sweep.triangles, i - 1);
        VEC_PUSH(triangulator->sweep.triangles, i);
    }
    return true;
}

void face_triangulator_free(face_triangulator *triangulator) {
    mem_free(triangulator->positions.items);
    mem_free(triangulator->edge_vertices.items);
    triangulator_free(&triangulator->sweep);
}
