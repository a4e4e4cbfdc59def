/* A planar loop goes to the sweep-line triangulator. Any other gets the triangulation of minimum area, by dynamic
 * programming, after short chords have divided it into loops that are small enough for that. */
#include "core/fracture/hole_filler.h"

#include "core/fracture/triangulator.h"

static constexpr int MAX_OPTIMAL_COUNT = 64; /* Vertices of a loop whose area is minimized, in cubic time. */
/* Fractions of the square root of a loop's area. */
static constexpr double PLANE_EPSILON = 1e-4;
static constexpr double POSITION_EPSILON = 1e-7;
/* The weight of a chord's squared length, relative to area. It breaks ties in favor of well-shaped triangles. */
static constexpr double CHORD_WEIGHT = 1e-4;

typedef struct {
    editable_mesh *mesh;
    mesh_triangle attributes; /* Of the current loop's triangles. */
    sweep_triangulator triangulator;
    VEC(int) edge_vertices;
    /* For the part of a loop from vertex i to vertex j: its minimum cost, and the third vertex on the chord ij. */
    double costs[MAX_OPTIMAL_COUNT][MAX_OPTIMAL_COUNT];
    int apexes[MAX_OPTIMAL_COUNT][MAX_OPTIMAL_COUNT];
} hole_filler;

static void add_triangle(hole_filler *filler, int first, int second, int third) {
    if (first == second || second == third || third == first) return;
    VEC_PUSH(
        filler->mesh->triangles,
        (mesh_triangle){{first, second, third}, filler->attributes.source_triangle, .shell = filler->attributes.shell});
}

static void add_optimal_triangles(hole_filler *filler, const int *loop, int first, int last) {
    if (last - first < 2) return;
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): an apex lies between `first` and `last`. */
    const int apex = filler->apexes[first][last];
    add_triangle(filler, loop[first], loop[apex], loop[last]);
    add_optimal_triangles(filler, loop, first, apex);
    add_optimal_triangles(filler, loop, apex, last);
}

static void fill_with_min_area(hole_filler *filler, const int *loop, int count) {
    const vec3d *vertices = filler->mesh->vertices.items;
    for (int span = 2; span < count; span++) {
        for (int first = 0, last = span; last < count; first++, last++) {
            const vec3d origin = vertices[loop[first]], chord = vec3d_sub(vertices[loop[last]], origin);
            double min_cost = INFINITY;
            filler->apexes[first][last] = first + 1;
            for (int apex = first + 1; apex < last; apex++) {
                const vec3d normal = vec3d_cross(chord, vec3d_sub(vertices[loop[apex]], origin));
                const double cost = filler->costs[first][apex] + filler->costs[apex][last] + vec3d_length(normal);
                if (cost >= min_cost) continue;
                min_cost = cost;
                filler->apexes[first][last] = apex;
            }
            filler->costs[first][last] = min_cost + CHORD_WEIGHT * vec3d_length_squared(chord);
        }
    }
    add_optimal_triangles(filler, loop, 0, count - 1);
}

/* Returns true if the loop is planar and has an area, and has then filled it. */
static bool fill_if_planar(hole_filler *filler, const int *loop, int count) {
    const vec3d *vertices = filler->mesh->vertices.items, origin = vertices[loop[0]];
    vec3d normal = {};
    for (int i = 2; i < count; i++)
        normal = vec3d_add(normal,
                           vec3d_cross(vec3d_sub(vertices[loop[i - 1]], origin), vec3d_sub(vertices[loop[i]], origin)));
    const double size = sqrt(vec3d_length(normal) / 2);
    normal = vec3d_normalize(normal);
    filler->edge_vertices.count = 0;
    for (int i = 0; i < count; i++) {
        if (!(fabs(vec3d_dot(vec3d_sub(vertices[loop[i]], origin), normal)) < PLANE_EPSILON * size)) return false;
        if (loop[i] == loop[(i + 1) % count]) continue;
        VEC_PUSH(filler->edge_vertices, loop[i]);
        VEC_PUSH(filler->edge_vertices, loop[(i + 1) % count]);
    }
    sweep_triangulator *triangulator = &filler->triangulator;
    triangulator_start(triangulator,
                       &(triangulator_polygon){vertices, filler->mesh->vertices.count, filler->edge_vertices.items,
                                               filler->edge_vertices.count / 2, normal, POSITION_EPSILON * size});
    for (; triangulator->phase != TRIANGULATOR_DONE; triangulator->work = 0) triangulator_advance(triangulator);
    const int *indices = triangulator->triangles.items;
    for (int i = 0; i < triangulator->triangles.count; i += 3)
        add_triangle(filler, indices[i], indices[i + 1], indices[i + 2]);
    triangulator->triangles.count = 0;
    return true;
}

/* Returns the start of the shortest chord that halves the loop. */
static int find_shortest_diameter(const vec3d *vertices, const int *loop, int count) {
    int best = 0;
    double min_length = INFINITY;
    for (int i = 0; i + count / 2 < count; i++) {
        const double length = vec3d_length_squared(vec3d_sub(vertices[loop[i]], vertices[loop[i + count / 2]]));
        if (length >= min_length) continue;
        min_length = length;
        best = i;
    }
    return best;
}

/* `loop` is counterclockwise, seen from outside. */
static void fill_loop(hole_filler *filler, const int *loop, int count) {
    if (count > 3 && fill_if_planar(filler, loop, count)) return;
    if (count <= MAX_OPTIMAL_COUNT) {
        fill_with_min_area(filler, loop, count);
        return;
    }
    const int start = find_shortest_diameter(filler->mesh->vertices.items, loop, count), half_count = count / 2;
    fill_loop(filler, &loop[start], half_count + 1);
    const int rest_count = count - half_count + 1;
    int *rest = MEM_NEW(int, rest_count);
    for (int i = 0; i < rest_count; i++) rest[i] = loop[(start + half_count + i) % count];
    fill_loop(filler, rest, rest_count);
    mem_free(rest);
}

/* Returns the open side that ends at the start of the open `side`, within one fan of triangles about that vertex. */
static int find_previous_open_side(const editable_mesh *mesh, int side) {
    int previous = mesh_get_next_side(mesh_get_next_side(side));
    while (mesh->twins[previous] != MESH_NO_TWIN)
        previous = mesh_get_next_side(mesh_get_next_side(mesh->twins[previous]));
    return previous;
}

void hole_filler_fill_all(editable_mesh *mesh) {
    const int side_count = 3 * mesh->triangles.count;
    hole_filler *filler = MEM_NEW(hole_filler, 1);
    filler->mesh = mesh;
    bool *is_visited = MEM_NEW(bool, side_count);
    VEC(int) loop = {};
    for (int first = 0; first < side_count; first++) {
        if (mesh->twins[first] != MESH_NO_TWIN || is_visited[first]) continue;
        loop.count = 0;
        for (int side = first; !is_visited[side]; side = find_previous_open_side(mesh, side)) {
            is_visited[side] = true;
            VEC_PUSH(loop, editable_mesh_get_side_vertex(mesh, side, 0));
        }
        filler->attributes = mesh->triangles.items[first / 3];
        fill_loop(filler, loop.items, loop.count);
    }
    mem_free(loop.items);
    mem_free(is_visited);
    mem_free(filler->edge_vertices.items);
    triangulator_free(&filler->triangulator);
    mem_free(filler);
}
