/* Sorting finds the triangles on each edge. Breadth-first search orients the patches that manifold edges connect. At a
 * non-manifold edge, triangles are sorted by angle and paired across the wedges of solid between them. */
#include "core/fracture/shells.h"

#include "core/base/union_find.h"

/* In quadrants. Each triangle is rotated this far toward its back, so that two solids with a common face stay apart. */
static constexpr double ANGLE_BIAS = 1e-4;
static constexpr double FULL_REVOLUTION = 4;

/* One use of an edge. */
typedef struct {
    int min_vertex, max_vertex; /* Endpoint indices. */
    int side;
} edge_use;

/* A side at a non-manifold edge. */
typedef struct {
    double angle; /* About the edge, in quadrants. */
    int side;
} radial_side;

typedef struct {
    editable_mesh *mesh;
    edge_use *uses; /* Sorted by edge. */
    int use_count;
    VEC(radial_side) fan;
    VEC(int) stack;
} shell_labeler;

static edge_use make_edge_use(const editable_mesh *mesh, int side) {
    const int from = editable_mesh_get_side_vertex(mesh, side, 0), to = editable_mesh_get_side_vertex(mesh, side, 1);
    return (edge_use){MIN(from, to), MAX(from, to), side};
}

/* Returns true if `side` leads from its lower vertex index to its higher. */
static bool is_ascending(const editable_mesh *mesh, int side) {
    return editable_mesh_get_side_vertex(mesh, side, 0) < editable_mesh_get_side_vertex(mesh, side, 1);
}

/* Sorts the edge uses by LSD radix sort: by `max_vertex`, then stably by `min_vertex`. */
static void sort_edge_uses(shell_labeler *labeler) {
    const editable_mesh *mesh = labeler->mesh;
    int *sides_by_max = mesh->twins, *max_offsets = MEM_NEW(int, mesh->vertices.count + 1);
    int *min_offsets = MEM_NEW(int, mesh->vertices.count + 1);
    for (int side = 0; side < labeler->use_count; side++) {
        const edge_use use = make_edge_use(mesh, side);
        max_offsets[use.max_vertex + 1]++;
        min_offsets[use.min_vertex + 1]++;
    }
    for (int i = 0; i < mesh->vertices.count; i++) {
        max_offsets[i + 1] += max_offsets[i];
        min_offsets[i + 1] += min_offsets[i];
    }
    for (int side = 0; side < labeler->use_count; side++)
        sides_by_max[max_offsets[make_edge_use(mesh, side).max_vertex]++] = side;
    for (int i = 0; i < labeler->use_count; i++) {
        const edge_use use = make_edge_use(mesh, sides_by_max[i]);
        labeler->uses[min_offsets[use.min_vertex]++] = use;
    }
    mem_free(max_offsets);
    mem_free(min_offsets);
}

static int find_edge_end(const shell_labeler *labeler, int first) {
    int end = first + 1;
    while (end < labeler->use_count && labeler->uses[end].min_vertex == labeler->uses[first].min_vertex &&
           labeler->uses[end].max_vertex == labeler->uses[first].max_vertex)
        end++;
    return end;
}

static void pair_sides(editable_mesh *mesh, int first, int second) {
    mesh->twins[first] = second;
    mesh->twins[second] = first;
}

/* Pairs the sides of each edge that has exactly two, whatever their directions. */
static void pair_manifold_edges(shell_labeler *labeler) {
    sort_edge_uses(labeler);
    for (int side = 0; side < labeler->use_count; side++) labeler->mesh->twins[side] = MESH_NO_TWIN;
    for (int first = 0, end; first < labeler->use_count; first = end) {
        end = find_edge_end(labeler, first);
        if (end - first == 2) pair_sides(labeler->mesh, labeler->uses[first].side, labeler->uses[first + 1].side);
    }
}

/* Visits the patch of `seed`, and sets `is_flipped` for the minority of its triangles that oppose the others. */
static void orient_patch(const editable_mesh *mesh, int seed, bool *is_visited, bool *is_flipped, int *queue) {
    int count = 0, flipped_count = 0;
    is_visited[seed] = true;
    queue[count++] = seed;
    for (int head = 0; head < count; head++) {
        for (int side = 3 * queue[head]; side < 3 * queue[head] + 3; side++) {
            const int twin = mesh->twins[side];
            if (twin == MESH_NO_TWIN || is_visited[twin / 3]) continue;
            is_visited[twin / 3] = true;
            is_flipped[twin / 3] = (is_ascending(mesh, twin) == is_ascending(mesh, side)) != is_flipped[side / 3];
            flipped_count += is_flipped[twin / 3];
            queue[count++] = twin / 3;
        }
    }
    for (int i = 0; i < count && flipped_count > count / 2; i++) is_flipped[queue[i]] = !is_flipped[queue[i]];
}

/* Returns true if any triangle was flipped, which renumbers its sides. */
static bool unify_winding(editable_mesh *mesh) {
    const int count = mesh->triangles.count;
    bool *is_visited = MEM_NEW(bool, count), *is_flipped = MEM_NEW(bool, count), has_flips = false;
    int *queue = MEM_NEW(int, count);
    for (int i = 0; i < count; i++)
        if (!is_visited[i]) orient_patch(mesh, i, is_visited, is_flipped, queue);
    for (int i = 0; i < count; i++) {
        if (is_flipped[i]) mesh_triangle_flip(&mesh->triangles.items[i]);
        has_flips |= is_flipped[i];
    }
    mem_free(queue);
    mem_free(is_flipped);
    mem_free(is_visited);
    return has_flips;
}

static int compare_radial_sides(const void *left, const void *right) {
    const radial_side *first = left, *second = right;
    return first->angle != second->angle ? THREE_WAY_COMPARE(first->angle, second->angle)
                                         : THREE_WAY_COMPARE(first->side, second->side);
}

/* Fills `fan` with the sides of uses [`first`, `end`), counterclockwise about their edge. */
static void sort_fan(shell_labeler *labeler, int first, int end) {
    const editable_mesh *mesh = labeler->mesh;
    const vec3d origin = mesh->vertices.items[labeler->uses[first].min_vertex];
    const vec3d axis = vec3d_normalize(vec3d_sub(mesh->vertices.items[labeler->uses[first].max_vertex], origin));
    const vec3d x_axis = vec3d_normalize(vec3d_make_perpendicular(axis));
    const vec3d y_axis = vec3d_cross(axis, x_axis);
    labeler->fan.count = 0;
    for (int i = first; i < end; i++) {
        const int side = labeler->uses[i].side;
        const vec3d wing = vec3d_sub(editable_mesh_get_side_point(mesh, side, 2), origin);
        const double x = vec3d_dot(wing, x_axis), y = vec3d_dot(wing, y_axis), norm = fabs(x) + fabs(y);
        const double upper_angle = norm > 0 ? 1 - x / norm : 0;
        const double angle = (y >= 0 ? upper_angle : FULL_REVOLUTION - upper_angle) +
                             (is_ascending(mesh, side) ? -ANGLE_BIAS : ANGLE_BIAS);
        VEC_PUSH(labeler->fan, (radial_side){angle - FULL_REVOLUTION * floor(angle / FULL_REVOLUTION), side});
    }
    VEC_SORT(labeler->fan, compare_radial_sides);
}

/* A descending side starts a wedge of solid and an ascending one ends it, so they match as brackets do. The second
 * revolution closes the wedges that span the angle 0. */
static void pair_fan(shell_labeler *labeler) {
    editable_mesh *mesh = labeler->mesh;
    labeler->stack.count = 0;
    for (int i = 0; i < 2 * labeler->fan.count; i++) {
        const int side = labeler->fan.items[i % labeler->fan.count].side;
        if (!is_ascending(mesh, side)) {
            if (i < labeler->fan.count) VEC_PUSH(labeler->stack, side);
        } else if (mesh->twins[side] == MESH_NO_TWIN && labeler->stack.count > 0) {
            pair_sides(mesh, side, labeler->stack.items[--labeler->stack.count]);
        }
    }
}

/* Pairs the sides of non-manifold edges, and separates the pairs that run in one direction. */
static void pair_opposite_sides(shell_labeler *labeler) {
    editable_mesh *mesh = labeler->mesh;
    for (int first = 0, end; first < labeler->use_count; first = end) {
        end = find_edge_end(labeler, first);
        const int side = labeler->uses[first].side, twin = mesh->twins[side];
        if (end - first > 2) {
            sort_fan(labeler, first, end);
            pair_fan(labeler);
        } else if (twin != MESH_NO_TWIN && is_ascending(mesh, side) == is_ascending(mesh, twin)) {
            mesh->twins[side] = mesh->twins[twin] = MESH_NO_TWIN;
        }
    }
}

/* Shells are numbered in the order of their first triangles. */
static void number_shells(editable_mesh *mesh) {
    int *sets = MEM_NEW(int, mesh->triangles.count);
    mesh->open_side_count = mesh->shell_count = 0;
    for (int side = 0; side < 3 * mesh->triangles.count; side++) {
        mesh->open_side_count += mesh->twins[side] == MESH_NO_TWIN;
        if (mesh->twins[side] < side) continue;
        const int root = union_find_get_root(sets, side / 3), other = union_find_get_root(sets, mesh->twins[side] / 3);
        union_find_merge_sets(sets, MIN(root, other), MAX(root, other));
    }
    for (int i = 0; i < mesh->triangles.count; i++) {
        const int root = union_find_get_root(sets, i);
        mesh->triangles.items[i].shell = root == i ? mesh->shell_count++ : mesh->triangles.items[root].shell;
    }
    mem_free(sets);
}

void shells_label_components(editable_mesh *mesh, winding_policy policy) {
    const int side_count = 3 * mesh->triangles.count;
    mem_free(mesh->twins);
    mesh->twins = MEM_NEW(int, side_count);
    shell_labeler labeler = {mesh, MEM_NEW(edge_use, side_count), .use_count = side_count};
    pair_manifold_edges(&labeler);
    if (policy == WINDING_UNIFY && unify_winding(mesh)) pair_manifold_edges(&labeler);
    pair_opposite_sides(&labeler);
    mem_free(labeler.uses);
    mem_free(labeler.fan.items);
    mem_free(labeler.stack.items);
    number_shells(mesh);
}

/* Adds the volume of the cone from `apex` to `triangle`. */
static void measure_triangle(shell_measures *measures, const mesh_triangle *triangle, const vec3d *vertices,
                             vec3d apex) {
    const vec3d area_vector = vec3d_scale(mesh_triangle_compute_normal(triangle, vertices), 0.5);
    const double area = vec3d_length(area_vector);
    measures->area += area;
    measures->masked_area += area * triangle->masked_fraction;
    measures->volume += vec3d_dot(vec3d_sub(vertices[triangle->vertices[0]], apex), area_vector) / 3;
    measures->area_vector = vec3d_add(measures->area_vector, area_vector);
    for (int i = 0; i < 3; i++) aabb3d_include_point(&measures->bounds, vertices[triangle->vertices[i]]);
}

shell_measures *shells_measure_all(const mesh_triangle *triangles, int triangle_count, const vec3d *vertices,
                                   int shell_count) {
    shell_measures *shells = MEM_NEW(shell_measures, shell_count);
    for (int i = 0; i < shell_count; i++) shells[i].bounds = AABB3D_EMPTY;
    for (int i = 0; i < triangle_count; i++)
        measure_triangle(&shells[triangles[i].shell], &triangles[i], vertices, vertices[0]);
    return shells;
}
