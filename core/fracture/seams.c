/* Both steps query a BVH of the vertices of open sides. */
#include "core/fracture/seams.h"

#include "core/fracture/box_index.h"

static constexpr double MAX_EDGE_FRACTION = 0.1; /* For `is_limited_by_edges`. */
/* The average number of candidate vertices for each open side, and a minimum in total, after which T-junctions are left
 * open. It bounds the time on long edges that cross many others. */
static constexpr int64_t MAX_CANDIDATES_PER_SIDE = 256;
static constexpr int64_t MIN_CANDIDATE_BUDGET = 1 << 24;
static constexpr int MAX_JUNCTIONS_PER_SIDE = 4; /* On average. */

typedef struct {
    index_list vertices; /* In ascending order. */
    double *max_lengths; /* For each vertex of the mesh, the length of its longest open side, or -1 if it has none. */
    box_index index;     /* Of `vertices`. */
    index_list found;
} open_vertex_set;

/* A vertex that lies on an open side. */
typedef struct {
    double fraction;
    int vertex;
} side_junction;

typedef VEC(side_junction) junction_list;

static open_vertex_set find_open_vertices(const editable_mesh *mesh) {
    open_vertex_set set = {.max_lengths = MEM_NEW(double, mesh->vertices.count)};
    for (int i = 0; i < mesh->vertices.count; i++) set.max_lengths[i] = -1;
    for (int side = 0; side < 3 * mesh->triangles.count; side++) {
        if (mesh->twins[side] != MESH_NO_TWIN) continue;
        const double length = vec3d_length(
            vec3d_sub(editable_mesh_get_side_point(mesh, side, 1), editable_mesh_get_side_point(mesh, side, 0)));
        for (int end = 0; end < 2; end++) {
            double *max_length = &set.max_lengths[editable_mesh_get_side_vertex(mesh, side, end)];
            *max_length = MAX(*max_length, length);
        }
    }
    VEC(aabb3d) boxes = {};
    for (int i = 0; i < mesh->vertices.count; i++) {
        if (set.max_lengths[i] < 0) continue;
        VEC_PUSH(set.vertices, i);
        VEC_PUSH(boxes, (aabb3d){mesh->vertices.items[i], mesh->vertices.items[i]});
    }
    set.index = box_index_create(boxes.items, boxes.count);
    mem_free(boxes.items);
    return set;
}

static void free_open_vertices(open_vertex_set *set) {
    mem_free(set->vertices.items);
    mem_free(set->max_lengths);
    mem_free(set->found.items);
    box_index_free(&set->index);
}

static double limit_distance(const seam_params *params, double edge_length) {
    return params->is_limited_by_edges ? MIN(params->max_distance, MAX_EDGE_FRACTION * edge_length)
                                       : params->max_distance;
}

/* Each vertex that is not yet welded absorbs the later ones near it, so none moves further than the tolerance. Returns
 * true if any was welded. */
static bool weld_open_vertices(editable_mesh *mesh, const seam_params *params) {
    open_vertex_set set = find_open_vertices(mesh);
    int *targets = MEM_NEW(int, mesh->vertices.count); /* 1 + the vertex that replaces it, or 0. */
    bool has_welds = false;
    for (int i = 0; i < set.vertices.count; i++) {
        const int vertex = set.vertices.items[i];
        if (targets[vertex]) continue;
        const vec3d position = mesh->vertices.items[vertex];
        const double distance = limit_distance(params, set.max_lengths[vertex]);
        box_index_find_overlaps(&set.index, aabb3d_make_from_sphere(position, distance), &set.found);
        for (int k = 0; k < set.found.count; k++) {
            const int other = set.vertices.items[set.found.items[k]];
            if (other <= vertex || targets[other]) continue;
            targets[other] = vertex + 1;
            has_welds = true;
        }
    }
    for (int side = 0; side < 3 * mesh->triangles.count; side++) {
        int *vertex = &mesh->triangles.items[side / 3].vertices[side % 3];
        if (targets[*vertex]) *vertex = targets[*vertex] - 1;
    }
    mem_free(targets);
    free_open_vertices(&set);
    return has_welds;
}

static int compare_junctions(const void *left, const void *right) {
    const side_junction *first = left, *second = right;
    return first->fraction != second->fraction ? THREE_WAY_COMPARE(first->fraction, second->fraction)
                                               : THREE_WAY_COMPARE(first->vertex, second->vertex);
}

/* Replaces `junctions` with the open vertices that lie on `side`, from its start to its end. */
static void find_junctions(const editable_mesh *mesh, const seam_params *params, open_vertex_set *set, int side,
                           junction_list *junctions) {
    const vec3d start = editable_mesh_get_side_point(mesh, side, 0), end = editable_mesh_get_side_point(mesh, side, 1);
    const vec3d edge = vec3d_sub(end, start);
    const double squared_length = vec3d_length_squared(edge), distance = limit_distance(params, sqrt(squared_length));
    box_index_find_overlaps(
        &set->index, aabb3d_expand((aabb3d){vec3d_min(start, end), vec3d_max(start, end)}, distance), &set->found);
    junctions->count = 0;
    for (int i = 0; i < set->found.count; i++) {
        const int vertex = set->vertices.items[set->found.items[i]];
        const vec3d offset = vec3d_sub(mesh->vertices.items[vertex], start);
        const double projection = vec3d_dot(offset, edge);
        if (projection <= 0 || projection >= squared_length) continue;
        const double fraction = projection / squared_length;
        if (vec3d_length_squared(vec3d_add_scaled(offset, edge, -fraction)) <= distance * distance)
            VEC_PUSH(*junctions, (side_junction){fraction, vertex});
    }
    VEC_SORT(*junctions, compare_junctions);
}

/* Replaces the triangle of `side` with a fan from its opposite vertex. The first triangle of the fan keeps the index.
 * Returns the last. */
static int split_side(editable_mesh *mesh, int side, junction_list junctions) {
    const mesh_triangle original = mesh->triangles.items[side / 3];
    int last = side / 3;
    for (int i = 0; i < junctions.count; i++) {
        mesh->triangles.items[last].vertices[(side + 1) % 3] = junctions.items[i].vertex;
        last = VEC_PUSH(mesh->triangles, original);
        mesh->triangles.items[last].vertices[side % 3] = junctions.items[i].vertex;
    }
    return last;
}

/* Returns true if any side was split. */
static bool split_t_junctions(editable_mesh *mesh, const seam_params *params) {
    open_vertex_set set = find_open_vertices(mesh);
    junction_list junctions = {};
    const int count = mesh->triangles.count;
    const int64_t max_count = count + MAX_JUNCTIONS_PER_SIDE * (int64_t)mesh->open_side_count + set.vertices.count;
    int64_t budget = MIN_CANDIDATE_BUDGET + MAX_CANDIDATES_PER_SIDE * mesh->open_side_count;
    for (int triangle = 0; triangle < count && budget > 0 && mesh->triangles.count < max_count; triangle++) {
        int owners[3] = {triangle, triangle, triangle}; /* The triangle that now has each original side. */
        for (int k = 0; k < 3; k++) {
            if (mesh->twins[3 * triangle + k] != MESH_NO_TWIN) continue;
            find_junctions(mesh, params, &set, 3 * owners[k] + k, &junctions);
            budget -= set.found.count;
            const int last = split_side(mesh, 3 * owners[k] + k, junctions);
            if (k < 2 && owners[k + 1] == owners[k]) owners[k + 1] = last;
        }
    }
    mem_free(junctions.items);
    free_open_vertices(&set);
    return mesh->triangles.count > count;
}

static void relabel_mesh(editable_mesh *mesh, const seam_params *params) {
    editable_mesh_remove_collapsed_triangles(mesh);
    shells_label_components(mesh, params->winding);
}

void seams_close_all(editable_mesh *mesh, const seam_params *params) {
    if (mesh->open_side_count > 0 && weld_open_vertices(mesh, params)) relabel_mesh(mesh, params);
    if (mesh->open_side_count > 0 && split_t_junctions(mesh, params)) relabel_mesh(mesh, params);
}
