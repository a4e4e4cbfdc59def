/* Sutherland-Hodgman clipping of the faces, one plane at a time.
 *
 * Only the triangles near the box are gathered, and those near the four infinite lines that extend its edges along
 * the third axis. That subset is open, but it has every edge that the box's planes cross when they clip each other's
 * caps. The result therefore equals that of the complete mesh, even for a box deep inside it. */
#include "core/fracture/mesh_clipper.h"

#include "core/base/hash.h"

static constexpr int GATHER_MARGIN = 16; /* In multiples of `tolerance`. */

static constexpr int SPLIT_EDGE = -1; /* The `shell` of a split edge. */
static constexpr int NO_LABEL = -1;
static constexpr int EDGE_END = 0;
static constexpr int EDGE_START = 1; /* Indices of `crossings`. */
static constexpr int BATCH_WORK = 20000;
static constexpr int NODE_WORK = 50;
static constexpr int GATHER_WORK = 70;
static constexpr int CLASSIFY_WORK = 6;
static constexpr int INDEX_WORK = 4;
static constexpr int CLIP_WORK = 25;
static constexpr int EDGE_WORK = 60;

void mesh_clipper_init(mesh_clipper *clipper, const closed_mesh *surface, double tolerance) {
    *clipper = (mesh_clipper){.surface = surface,
                              .tolerance = tolerance,
                              .vertex_map = MEM_NEW(clipper_vertex_mapping, surface->vertex_count),
                              .boundary_heads = MEM_NEW(int, surface->shell_count)};
    /* Reserve now, because reallocating a large array would not be incremental. */
    VEC_RESERVE(clipper->vertices, surface->vertex_count);
    VEC_RESERVE(clipper->plane_distances, surface->vertex_count);
    VEC_RESERVE(clipper->buckets, surface->vertex_count);
    VEC_RESERVE(clipper->indices, 3 * surface->triangle_count);
    VEC_RESERVE(clipper->faces, surface->triangle_count);
}

void mesh_clipper_free(mesh_clipper *clipper) {
    void *const blocks[] = {clipper->planes.items,      clipper->vertices.items,     clipper->indices.items,
                            clipper->faces.items,       clipper->vertex_map,         clipper->plane_distances.items,
                            clipper->buckets.items,     clipper->edges.items,        clipper->boundary_heads,
                            clipper->open_shells.items, clipper->crossings[0].items, clipper->crossings[1].items};
    for (int i = 0; i < COUNT_OF(blocks); i++) mem_free(blocks[i]);
}

void mesh_clipper_start(mesh_clipper *clipper, vec3d origin, const vec3d axes[3], aabb3d box) {
    const double min_offsets[3] = {box.min.x, box.min.y, box.min.z}, max_offsets[3] = {box.max.x, box.max.y, box.max.z};
    clipper->planes.count = clipper->vertices.count = clipper->indices.count = clipper->faces.count = 0;
    clipper->plane = clipper->cursor = 0;
    for (int i = 0; i < 3; i++) {
        VEC_PUSH(clipper->planes, (clipper_plane){axes[i], max_offsets[i], NO_LABEL});
        VEC_PUSH(clipper->planes, (clipper_plane){vec3d_scale(axes[i], -1), -min_offsets[i], NO_LABEL});
        clipper->axes[i] = axes[i];
        clipper->absolute_axes[i] = vec3d_max(axes[i], vec3d_scale(axes[i], -1));
    }
    clipper->center = aabb3d_get_center(box);
    clipper->half_extent = vec3d_sub(box.max, clipper->center);
    clipper->origin = origin;
    clipper->phase = CLIPPER_GATHER;
    clipper->generation++;
}

/* Returns true if the bounds `center` +- `extent`, in the box's basis, overlap the gathered region. */
static bool overlaps_gather_region(const mesh_clipper *clipper, vec3d center, vec3d extent) {
    const vec3d half = clipper->half_extent, offset = vec3d_sub(center, clipper->center);
    const vec3d outside = {fabs(offset.x) - half.x, fabs(offset.y) - half.y, fabs(offset.z) - half.z};
    extent = vec3d_add_scaled(extent, (vec3d){1, 1, 1}, GATHER_MARGIN * clipper->tolerance);
    return outside.x <= extent.x && outside.y <= extent.y &&
           (outside.z <= extent.z || (outside.x >= -extent.x && outside.y >= -extent.y));
}

static bool should_gather_node(const mesh_clipper *clipper, const aabb3d *bounds) {
    const vec3d half = vec3d_scale(vec3d_sub(bounds->max, bounds->min), 0.5);
    return overlaps_gather_region(
        clipper, vec3d_to_basis(clipper->axes, vec3d_sub(vec3d_add(bounds->min, half), clipper->origin)),
        vec3d_to_basis(clipper->absolute_axes, half));
}

static bool should_gather_triangle(const mesh_clipper *clipper, int triangle) {
    aabb3d box = AABB3D_EMPTY;
    for (int i = 0; i < 3; i++)
        aabb3d_include_point(
            &box, vec3d_to_basis(clipper->axes,
                                 vec3d_sub(closed_mesh_get_vertex(clipper->surface, triangle, i), clipper->origin)));
    return overlaps_gather_region(clipper, aabb3d_get_center(box), vec3d_scale(aabb3d_get_size(box), 0.5));
}

static void add_triangle(mesh_clipper *clipper, int index) {
    const mesh_triangle *triangle = &clipper->surface->triangles[index];
    VEC_PUSH(clipper->faces, (clipper_face){clipper->indices.count, 3, index, triangle->shell});
    for (int i = 0; i < 3; i++) {
        clipper_vertex_mapping *mapping = &clipper->vertex_map[triangle->vertices[i]];
        if (mapping->generation != clipper->generation) {
            mapping->generation = clipper->generation;
            mapping->vertex = VEC_PUSH(clipper->vertices,
                                       vec3d_sub(closed_mesh_get_vertex(clipper->surface, index, i), clipper->origin));
        }
        VEC_PUSH(clipper->indices, mapping->vertex);
    }
}

static clipper_phase start_plane(mesh_clipper *clipper) {
    if (clipper->plane == clipper->planes.count || clipper->faces.count == 0) return CLIPPER_DONE;
    VEC_RESERVE(clipper->plane_distances, clipper->vertices.count);
    VEC_RESERVE(clipper->buckets, clipper->vertices.count);
    clipper->plane_distances.count = clipper->buckets.count = clipper->vertices.count;
    clipper->cursor = clipper->kept_count = clipper->edges.count = 0;
    return CLIPPER_CLASSIFY;
}

static clipper_phase gather_triangles(mesh_clipper *clipper, int work_limit) {
    const bvh_tree *tree = &clipper->surface->bvh;
    do {
        const bvh_node *node = &tree->nodes[clipper->cursor];
        const bool should_descend = should_gather_node(clipper, &node->bounds);
        const int count = should_descend && bvh_is_leaf(tree, clipper->cursor) ? node->count : 0;
        for (int i = 0; i < count; i++)
            if (should_gather_triangle(clipper, node->first + i)) add_triangle(clipper, node->first + i);
        clipper->work += NODE_WORK + GATHER_WORK * count;
        clipper->cursor = bvh_get_next_node(tree, clipper->cursor, should_descend);
    } while (clipper->cursor > 0 && clipper->work < work_limit);
    return clipper->cursor > 0 ? CLIPPER_GATHER : start_plane(clipper);
}

static clipper_phase classify_vertices(mesh_clipper *clipper) {
    const clipper_plane plane = clipper->planes.items[clipper->plane];
    const double tolerance = clipper->tolerance;
    const int count = MIN(BATCH_WORK / CLASSIFY_WORK, clipper->vertices.count - clipper->cursor);
    const vec3d *vertices = &clipper->vertices.items[clipper->cursor];
    double *distances = &clipper->plane_distances.items[clipper->cursor];
    for (int i = 0; i < count; i++) {
        const double distance = vec3d_dot(vertices[i], plane.normal) - plane.offset;
        distances[i] = fabs(distance) > tolerance ? distance : 0;
    }
    memset(&clipper->buckets.items[clipper->cursor], 0, (size_t)count * sizeof(int));
    clipper->work += CLASSIFY_WORK * count;
    clipper->cursor += count;
    if (clipper->cursor < clipper->vertices.count) return CLIPPER_CLASSIFY;
    clipper->cursor = 0;
    return CLIPPER_CLIP;
}

/* Returns the hash table entry of the undirected edge in `shell`. A new entry has a `value` of 0. */
static clipper_edge *find_or_add_edge(mesh_clipper *clipper, int from, int to, int shell) {
    const int min_vertex = MIN(from, to), max_vertex = MAX(from, to);
    const uint64_t hash = hash_add((uint64_t)min_vertex, (uint64_t)max_vertex) >> 32;
    int *bucket = &clipper->buckets.items[hash * (uint64_t)clipper->buckets.count >> 32];
    clipper->work += EDGE_WORK;
    for (int i = *bucket; i > 0; i = clipper->edges.items[i - 1].previous_in_bucket) {
        clipper_edge *edge = &clipper->edges.items[i - 1];
        if (edge->min_vertex == min_vertex && edge->max_vertex == max_vertex && edge->shell == shell) return edge;
    }
    VEC_PUSH(clipper->edges, (clipper_edge){min_vertex, max_vertex, shell, 0, *bucket,
                                            shell == SPLIT_EDGE ? 0 : clipper->boundary_heads[shell]});
    *bucket = clipper->edges.count;
    if (shell != SPLIT_EDGE && clipper->boundary_heads[shell] == 0) VEC_PUSH(clipper->open_shells, shell);
    if (shell != SPLIT_EDGE) clipper->boundary_heads[shell] = clipper->edges.count;
    return &clipper->edges.items[clipper->edges.count - 1];
}

/* Returns the vertex where the plane crosses the edge. All faces on that edge get the same vertex. */
static int split_edge(mesh_clipper *clipper, int from, int to) {
    clipper_edge *edge = find_or_add_edge(clipper, from, to, SPLIT_EDGE);
    if (edge->value > 0) return edge->value;
    const double fraction = clipper->plane_distances.items[from] /
                            (clipper->plane_distances.items[from] - clipper->plane_distances.items[to]);
    const vec3d position = vec3d_lerp(clipper->vertices.items[from], clipper->vertices.items[to], fraction);
    VEC_PUSH(clipper->plane_distances, 0);
    edge->value = VEC_PUSH(clipper->vertices, position);
    return edge->value;
}

static void add_boundary_edge(mesh_clipper *clipper, int from, int to, int shell) {
    if (clipper->plane_distances.items[from] == 0 && clipper->plane_distances.items[to] == 0)
        find_or_add_edge(clipper, from, to, shell)->value += THREE_WAY_COMPARE(to, from);
}

static void clip_polygon(mesh_clipper *clipper, const clipper_face *face) {
    const int first = clipper->indices.count;
    for (int i = 0, from = clipper->indices.items[face->first + face->count - 1]; i < face->count; i++) {
        const int to = clipper->indices.items[face->first + i];
        if (clipper->plane_distances.items[from] * clipper->plane_distances.items[to] < 0)
            VEC_PUSH(clipper->indices, split_edge(clipper, from, to));
        if (clipper->plane_distances.items[to] <= 0) VEC_PUSH(clipper->indices, to);
        from = to;
    }
    for (int i = first, previous = clipper->indices.count - 1; i < clipper->indices.count; i++) {
        add_boundary_edge(clipper, clipper->indices.items[previous], clipper->indices.items[i], face->shell);
        previous = i;
    }
}

static void add_cap_edge(mesh_clipper *clipper, int from, int to) {
    VEC_PUSH(clipper->indices, from);
    VEC_PUSH(clipper->indices, to);
}

static int compare_crossings(const void *left, const void *right) {
    const clipper_crossing *first = left, *second = right;
    return first->distance != second->distance ? THREE_WAY_COMPARE(first->distance, second->distance)
                                               : THREE_WAY_COMPARE(first->vertex, second->vertex);
}

/* Clips a cap, and closes it with edges along its intersection line with the plane. Any pairing of the crossings
 * would close it; pairing them in sorted order preserves its interior. */
static void clip_cap(mesh_clipper *clipper, const clipper_face *face, bool is_coplanar) {
    const vec3d line =
        vec3d_cross(mesh_clipper_get_face_normal(clipper, face), clipper->planes.items[clipper->plane].normal);
    const int first = clipper->indices.count;
    clipper->crossings[EDGE_END].count = clipper->crossings[EDGE_START].count = 0;
    for (int i = face->first; i < face->first + face->count; i += 2) {
        int ends[2] = {[EDGE_END] = clipper->indices.items[i + 1], [EDGE_START] = clipper->indices.items[i]};
        const double distances[2] = {clipper->plane_distances.items[ends[0]], clipper->plane_distances.items[ends[1]]};
        const bool is_on_boundary =
            distances[0] == 0 && distances[1] == 0 &&
            vec3d_dot(vec3d_sub(clipper->vertices.items[ends[EDGE_END]], clipper->vertices.items[ends[EDGE_START]]),
                      line) > 0;
        if (distances[0] >= 0 && distances[1] >= 0 && !is_on_boundary && !is_coplanar) continue;
        for (int end = 0; end < 2; end++) {
            if (distances[end] > 0) ends[end] = split_edge(clipper, ends[0], ends[1]);
            if (distances[end] >= 0)
                VEC_PUSH(clipper->crossings[end],
                         (clipper_crossing){vec3d_dot(clipper->vertices.items[ends[end]], line), ends[end]});
        }
        add_cap_edge(clipper, ends[EDGE_START], ends[EDGE_END]);
    }
    for (int end = 0; end < 2; end++) VEC_SORT(clipper->crossings[end], compare_crossings);
    for (int i = 0; i < clipper->crossings[EDGE_END].count; i++) {
        const int from = clipper->crossings[EDGE_END].items[i].vertex,
                  to = clipper->crossings[EDGE_START].items[i].vertex;
        if (from != to) add_cap_edge(clipper, from, to);
    }
    for (int i = first; i < clipper->indices.count; i += 2)
        add_boundary_edge(clipper, clipper->indices.items[i], clipper->indices.items[i + 1], face->shell);
}

/* Returns true if part of `face` remains. A coplanar face is kept if the solid is behind the plane. */
static bool clip_face(mesh_clipper *clipper, clipper_face *face) {
    double min_distance = INFINITY, max_distance = -INFINITY;
    for (int i = face->first; i < face->first + face->count; i++) {
        const double distance = clipper->plane_distances.items[clipper->indices.items[i]];
        min_distance = MIN(min_distance, distance);
        max_distance = MAX(max_distance, distance);
    }
    clipper->work += INDEX_WORK * face->count;
    if (max_distance < 0 || min_distance > 0) return max_distance < 0;
    /* Until all the box's planes are applied, a cap may lack the edges that bound its extent. */
    const bool only_touches =
        min_distance == 0 && (!clipper_face_is_cap(face) || clipper->plane >= CLIPPER_BOX_PLANE_COUNT);
    if (only_touches && (max_distance > 0 || vec3d_dot(mesh_clipper_get_face_normal(clipper, face),
                                                       clipper->planes.items[clipper->plane].normal) <= 0))
        return false;
    const int first = clipper->indices.count;
    if (clipper_face_is_cap(face)) {
        clip_cap(clipper, face, only_touches);
    } else {
        clip_polygon(clipper, face);
    }
    clipper->work += CLIP_WORK * face->count;
    face->first = first;
    face->count = clipper->indices.count - first;
    return face->count > 0;
}

static clipper_phase clip_faces(mesh_clipper *clipper, int work_limit) {
    while (clipper->cursor < clipper->faces.count && clipper->work < work_limit) {
        clipper_face face = clipper->faces.items[clipper->cursor++];
        if (clip_face(clipper, &face)) clipper->faces.items[clipper->kept_count++] = face;
    }
    if (clipper->cursor < clipper->faces.count) return CLIPPER_CLIP;
    clipper->faces.count = clipper->kept_count;
    return CLIPPER_CAP;
}

static clipper_phase cap_next_shell(mesh_clipper *clipper) {
    if (clipper->open_shells.count == 0) {
        clipper->plane++;
        return start_plane(clipper);
    }
    clipper->open_shells.count--;
    const int shell = clipper->open_shells.items[clipper->open_shells.count], first = clipper->indices.count;
    for (int i = clipper->boundary_heads[shell]; i > 0; i = clipper->edges.items[i - 1].previous_in_shell) {
        const clipper_edge edge = clipper->edges.items[i - 1];
        for (int multiplicity = abs(edge.value); multiplicity > 0; multiplicity--)
            add_cap_edge(clipper, edge.value > 0 ? edge.max_vertex : edge.min_vertex,
                         edge.value > 0 ? edge.min_vertex : edge.max_vertex);
        clipper->work += CLIP_WORK;
    }
    clipper->boundary_heads[shell] = 0;
    if (clipper->indices.count > first)
        VEC_PUSH(clipper->faces, (clipper_face){first, clipper->indices.count - first, ~clipper->plane, shell});
    return CLIPPER_CAP;
}

void mesh_clipper_advance(mesh_clipper *clipper) {
    clipper->work += NODE_WORK;
    switch (clipper->phase) {
    case CLIPPER_GATHER: clipper->phase = gather_triangles(clipper, clipper->work + BATCH_WORK); break;
    case CLIPPER_CLASSIFY: clipper->phase = classify_vertices(clipper); break;
    case CLIPPER_CLIP: clipper->phase = clip_faces(clipper, clipper->work + BATCH_WORK); break;
    case CLIPPER_CAP: clipper->phase = cap_next_shell(clipper); break;
    case CLIPPER_DONE: break;
    }
}
