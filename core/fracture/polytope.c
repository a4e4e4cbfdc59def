/* Half-space clipping of a polytope whose vertices are stored as a structure of arrays. */
#include "core/fracture/polytope.h"

#include "core/base/memory.h"

#include <stdint.h>
#include <string.h>

/* A SIMD pair of doubles. Each lane gives the same bits as scalar arithmetic. */
typedef double double2 __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t mask2 __attribute__((vector_size(16)));

static constexpr int MIN_SLOT_COUNT = 64;
static constexpr int CALL_WORK = 12;
static constexpr int NEW_VERTEX_WORK = 40;

#define RESIZE_ARRAY(array, count) ((array) = mem_realloc(array, (size_t)(count), sizeof *(array)))

static void reserve_slots(convex_polytope *polytope, int slot_count) {
    if (slot_count <= polytope->capacity) return;
    slot_count = 2 * MAX(slot_count, MIN_SLOT_COUNT);
    polytope->capacity = slot_count;
    RESIZE_ARRAY(polytope->x, slot_count);
    RESIZE_ARRAY(polytope->y, slot_count);
    RESIZE_ARRAY(polytope->z, slot_count);
    RESIZE_ARRAY(polytope->plane_distances, slot_count);
    RESIZE_ARRAY(polytope->free_slots, slot_count);
    RESIZE_ARRAY(polytope->clipped, slot_count);
    RESIZE_ARRAY(polytope->crossings, 3 * slot_count);
    RESIZE_ARRAY(polytope->edges, HALF_EDGE_STRIDE * slot_count);
}

void polytope_free(convex_polytope *polytope) {
    mem_free(polytope->x);
    mem_free(polytope->y);
    mem_free(polytope->z);
    mem_free(polytope->plane_distances);
    mem_free(polytope->free_slots);
    mem_free(polytope->clipped);
    mem_free(polytope->crossings);
    mem_free(polytope->edges);
}

static void set_vertex(convex_polytope *polytope, int vertex, vec3d position) {
    polytope->x[vertex] = position.x;
    polytope->y[vertex] = position.y;
    polytope->z[vertex] = position.z;
}

void polytope_reset_to_box(convex_polytope *polytope, const vec3d vertices[8]) {
    static const half_edge box[8][HALF_EDGE_STRIDE] = {
        {{4, 5}, {10, 3}, {17, 4}}, {{0, 3}, {22, 5}, {13, 2}}, {{12, 3}, {26, 0}, {1, 4}}, {{8, 0}, {6, 3}, {29, 2}},
        {{20, 1}, {2, 5}, {25, 4}}, {{16, 5}, {30, 1}, {5, 2}}, {{28, 0}, {18, 1}, {9, 4}}, {{24, 1}, {14, 0}, {21, 2}},
    };
    reserve_slots(polytope, 8);
    polytope->slot_count = 8;
    polytope->free_slot_count = 0;
    for (int i = 0; i < 8; i++) set_vertex(polytope, i, vertices[i]);
    memcpy(polytope->edges, box, sizeof box);
}

static void free_vertex(convex_polytope *polytope, int vertex) {
    set_vertex(polytope, vertex, (vec3d){NAN, NAN, NAN});
    polytope->free_slots[polytope->free_slot_count++] = vertex;
}

static double2 load_pair(const double *values, int index) {
    return *(const double2 *)&values[index];
}

/* Fills `plane_distances`, and returns true if any exceeds `tolerance`. */
static bool compute_plane_distances(const convex_polytope *polytope, vec3d normal, double offset, double tolerance) {
    const double *x = polytope->x, *y = polytope->y, *z = polytope->z;
    double *distances = polytope->plane_distances;
    mask2 outside_mask = {};
    for (int i = 0, slot_count = polytope->slot_count; i < slot_count; i += 2) {
        const double2 distance =
            (load_pair(x, i) * normal.x + load_pair(y, i) * normal.y) + (load_pair(z, i) * normal.z - offset);
        *(double2 *)&distances[i] = distance;
        outside_mask -= distance > tolerance;
    }
    return outside_mask[0] | outside_mask[1];
}

/* Inserts a vertex on `edge`, which leads from a clipped vertex to a kept one. Both endpoints then link to the new
 * vertex. */
static void split_edge(convex_polytope *polytope, int edge, int plane) {
    half_edge *edges = polytope->edges;
    const int twin = edges[edge].twin, clipped = half_edge_get_origin(edge), kept = half_edge_get_origin(twin);
    polytope->free_slot_count--;
    const int vertex = polytope->free_slots[polytope->free_slot_count], first = HALF_EDGE_STRIDE * vertex;
    /* The depth is 0 if the vertex is kept only by the tolerance. */
    const double depth = (fabs(polytope->plane_distances[kept]) - polytope->plane_distances[kept]) / 2;
    const double fraction = depth / (depth + polytope->plane_distances[clipped]);
    set_vertex(polytope, vertex,
               vec3d_lerp(polytope_get_vertex(polytope, kept), polytope_get_vertex(polytope, clipped), fraction));
    polytope->plane_distances[vertex] = 0;
    edges[first] = (half_edge){twin, edges[edge].plane};
    edges[first + 1].plane = edges[twin].plane;
    edges[first + 2].plane = plane;
    edges[twin].twin = edges[edge].twin = first;
}

/* Walks a face through the clipped vertices from one new vertex to the next, and connects the two. */
static void connect_new_vertices(convex_polytope *polytope, int crossing, double tolerance) {
    half_edge *edges = polytope->edges;
    const int from = edges[crossing].twin;
    int edge = half_edge_get_next_at_vertex(crossing);
    while (polytope->plane_distances[half_edge_get_origin(edges[edge].twin)] > tolerance)
        edge = half_edge_get_next_in_face(edges, edge);
    const int to = edges[edge].twin;
    edges[from + 1].twin = to + 2;
    edges[to + 2].twin = from + 1;
}

/* Removes the vertices beyond the plane. The lists are built branch-free, since the branches would be unpredictable. */
static void remove_clipped_vertices(convex_polytope *polytope, double tolerance, int plane) {
    reserve_slots(polytope, 3 * polytope->slot_count); /* At most one new vertex per edge. */
    const double *distances = polytope->plane_distances;
    int *clipped = polytope->clipped, *crossings = polytope->crossings;
    int clipped_count = 0, crossing_count = 0;
    for (int i = 0, slot_count = polytope->slot_count; i < slot_count; i++) {
        clipped[clipped_count] = i;
        clipped_count += distances[i] > tolerance;
    }
    for (int i = 0; i < clipped_count; i++) {
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const int edge = HALF_EDGE_STRIDE * clipped[i] + k;
            crossings[crossing_count] = edge;
            crossing_count += distances[half_edge_get_origin(polytope->edges[edge].twin)] <= tolerance;
        }
    }
    for (; polytope->free_slot_count < crossing_count; polytope->slot_count += 2) {
        free_vertex(polytope, polytope->slot_count + 1);
        free_vertex(polytope, polytope->slot_count);
    }
    for (int i = 0; i < crossing_count; i++) split_edge(polytope, crossings[i], plane);
    for (int i = 0; i < crossing_count; i++) connect_new_vertices(polytope, crossings[i], tolerance);
    for (int i = 0; i < clipped_count; i++) free_vertex(polytope, clipped[i]);
    polytope->work += polytope->slot_count + NEW_VERTEX_WORK * crossing_count;
}

bool polytope_clip(convex_polytope *polytope, vec3d normal, double offset, double tolerance, int plane) {
    polytope->work += CALL_WORK + polytope->slot_count;
    if (!compute_plane_distances(polytope, normal, offset, tolerance)) return false;
    remove_clipped_vertices(polytope, tolerance, plane);
    return true;
}

double polytope_compute_squared_radius(convex_polytope *polytope) {
    double even_max = 0, odd_max = 0;
    for (int i = 0; i < polytope->slot_count; i += 2) {
        const double2 x = load_pair(polytope->x, i), y = load_pair(polytope->y, i), z = load_pair(polytope->z, i),
                      squared_length = x * x + y * y + z * z;
        even_max = MAX(squared_length[0], even_max);
        odd_max = MAX(squared_length[1], odd_max);
    }
    polytope->work += CALL_WORK + polytope->slot_count;
    return MAX(even_max, odd_max);
}

bool polytope_can_be_clipped_by_box(convex_polytope *polytope, const aabb3d *box) {
    polytope->work += CALL_WORK + 3 * polytope->slot_count;
    for (int i = 0; i < polytope->slot_count; i++) {
        /* Compares the squared distances in a form that avoids cancellation when `box` is near the origin. */
        const vec3d vertex = polytope_get_vertex(polytope, i),
                    nearest = vec3d_min(vec3d_max(vertex, box->min), box->max);
        if (2 * vec3d_dot(vertex, nearest) > vec3d_length_squared(nearest)) return true;
    }
    return false;
}
