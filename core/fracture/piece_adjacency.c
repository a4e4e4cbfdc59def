/* Cut faces link pieces through their neighbor sites. Proximity tests then link the components of that graph. */
#include "core/fracture/piece_adjacency.h"

#include "core/base/union_find.h"
#include "core/fracture/box_index.h"
#include "core/fracture/mesh_query.h"

static constexpr double CONTACT_DISTANCE = 0.005; /* Fraction of the solid's diameter. */
/* Two pieces with more pairs of faces in their common bounds are assumed to touch. */
static constexpr int64_t MAX_FACE_PAIRS = 1 << 18;
static constexpr int NO_INDEX = -1;

typedef struct {
    piece_list pieces;
    piece_link_list links;
    int *next_in_cell; /* For each piece, the next piece of the same site, or NO_INDEX. */
    int *piece_sets;   /* Union-find over the linked pieces. */
    int set_count;
} adjacency_builder;

/* A face in object space. */
typedef struct {
    const shatter_piece *piece;
    const scene_face *face;
    aabb3d bounds;
} bounded_face;

typedef VEC(bounded_face) bounded_face_list;

static void add_link(adjacency_builder *builder, int first, int second, double area) {
    VEC_PUSH(builder->links, (piece_link){MIN(first, second), MAX(first, second), area});
    builder->set_count -= union_find_merge_sets(builder->piece_sets, first, second);
}

static double compute_face_area(const shatter_piece *piece, const scene_face *face) {
    const vec3d origin = piece_get_face_vertex(piece, face, 0);
    vec3d sum = {};
    for (int i = 2; i < face->count; i++)
        sum = vec3d_add(sum, vec3d_cross(vec3d_sub(piece_get_face_vertex(piece, face, i - 1), origin),
                                         vec3d_sub(piece_get_face_vertex(piece, face, i), origin)));
    return vec3d_dot(sum, vec3d_from_vec3s(face->normal)) / 2;
}

/* Returns the piece on the other side of cut face `face_index`. In a cell with several pieces, cut faces are triangles.
 */
static int find_opposite_piece(const adjacency_builder *builder, const shatter_piece *piece, int face_index) {
    bvh_candidate best = {piece->neighbor_sites[face_index], INFINITY};
    if (builder->next_in_cell[best.item] == NO_INDEX) return best.item;
    vec3d center = {}, triangle[3];
    for (int k = 0; k < 3; k++)
        center = vec3d_add_scaled(center, piece_get_face_vertex(piece, &piece->faces[face_index], k), 1.0 / 3);
    for (int index = best.item; index != NO_INDEX; index = builder->next_in_cell[index]) {
        const shatter_piece *other = &builder->pieces.items[index];
        for (int i = 0; i < other->face_count; i++) {
            if (other->neighbor_sites[i] != piece->site_index) continue;
            for (int k = 0; k < 3; k++) triangle[k] = piece_get_face_vertex(other, &other->faces[i], k);
            const bvh_candidate candidate = {
                index, vec3d_length_squared(mesh_query_compute_triangle_offset(triangle, center))};
            if (bvh_candidate_is_better(candidate, best)) best = candidate;
        }
    }
    return best.item;
}

/* Each interface is measured from the side with the lower site index. */
static void link_cut_faces(adjacency_builder *builder) {
    double *areas = MEM_NEW(double, builder->pieces.count);
    index_list neighbors = {};
    for (int index = 0; index < builder->pieces.count; index++) {
        const shatter_piece *piece = &builder->pieces.items[index];
        neighbors.count = 0;
        for (int i = 0; i < piece->face_count; i++) {
            if (piece->neighbor_sites[i] < piece->site_index) continue;
            const int neighbor = find_opposite_piece(builder, piece, i);
            VEC_PUSH(neighbors, neighbor);
            areas[neighbor] += compute_face_area(piece, &piece->faces[i]);
        }
        for (int i = 0; i < neighbors.count; i++) {
            const int neighbor = neighbors.items[i];
            if (areas[neighbor] > 0) add_link(builder, index, neighbor, areas[neighbor]);
            areas[neighbor] = 0;
        }
    }
    mem_free(neighbors.items);
    mem_free(areas);
}

static aabb3d compute_piece_bounds(const shatter_piece *piece) {
    aabb3d bounds = {piece->centroid, piece->centroid};
    for (int i = 0; i < piece->vertex_count; i++) aabb3d_include_point(&bounds, piece_get_vertex(piece, i));
    return bounds;
}

static bounded_face_list list_faces_in_box(const shatter_piece *piece, aabb3d box) {
    bounded_face_list faces = {};
    for (int i = 0; i < piece->face_count; i++) {
        bounded_face face = {piece, &piece->faces[i], AABB3D_EMPTY};
        for (int k = 0; k < face.face->count; k++)
            aabb3d_include_point(&face.bounds, piece_get_face_vertex(piece, face.face, k));
        if (aabb3d_overlaps_box(&face.bounds, &box)) VEC_PUSH(faces, face);
    }
    return faces;
}

/* Returns true if `face` comes within `distance` of the plane of `reference`. */
static bool reaches_plane(const bounded_face *face, const bounded_face *reference, double distance) {
    const vec3d origin = piece_get_face_vertex(reference->piece, reference->face, 0);
    double min_height = INFINITY, max_height = -INFINITY;
    for (int i = 0; i < face->face->count; i++) {
        const double height = vec3d_dot(vec3d_sub(piece_get_face_vertex(face->piece, face->face, i), origin),
                                        vec3d_from_vec3s(reference->face->normal));
        min_height = MIN(min_height, height);
        max_height = MAX(max_height, height);
    }
    return min_height <= distance && max_height >= -distance;
}

/* A conservative test: two faces touch unless a coordinate axis or the normal of either separates them. */
static bool have_touching_faces(bounded_face_list first, bounded_face_list second, double distance) {
    if ((int64_t)first.count * second.count > MAX_FACE_PAIRS) return true;
    for (int i = 0; i < first.count; i++) {
        const bounded_face *face = &first.items[i];
        const aabb3d bounds = aabb3d_expand(face->bounds, distance);
        for (int k = 0; k < second.count; k++) {
            const bounded_face *other = &second.items[k];
            if (aabb3d_overlaps_box(&bounds, &other->bounds) && reaches_plane(face, other, distance) &&
                reaches_plane(other, face, distance))
                return true;
        }
    }
    return false;
}

static void link_touching_parts(adjacency_builder *builder) {
    const int count = builder->pieces.count;
    aabb3d *bounds = MEM_NEW(aabb3d, count);
    int *parts = MEM_NEW(int, count);
    for (int i = 0; i < count; i++) {
        bounds[i] = compute_piece_bounds(&builder->pieces.items[i]);
        parts[i] = union_find_get_root(builder->piece_sets, i);
    }
    box_index index = box_index_create(bounds, count);
    const double distance = CONTACT_DISTANCE * aabb3d_compute_diagonal(&index.bvh.nodes[0].bounds);
    index_list candidates = {};
    for (int first = 0; first < count; first++) {
        box_index_find_overlaps(&index, aabb3d_expand(bounds[first], distance), &candidates);
        for (int i = 0; i < candidates.count; i++) {
            const int second = candidates.items[i];
            if (second < first || parts[first] == parts[second]) continue;
            const bounded_face_list faces[2] = {
                list_faces_in_box(&builder->pieces.items[first], aabb3d_expand(bounds[second], distance)),
                list_faces_in_box(&builder->pieces.items[second], aabb3d_expand(bounds[first], distance))};
            if (have_touching_faces(faces[0], faces[1], distance)) add_link(builder, first, second, 0);
            mem_free(faces[0].items);
            mem_free(faces[1].items);
        }
    }
    mem_free(candidates.items);
    box_index_free(&index);
    mem_free(parts);
    mem_free(bounds);
}

/* Returns the piece outside the component of `piece` whose centroid is nearest to its own. */
static int find_nearest_unlinked_piece(const adjacency_builder *builder, int piece) {
    const shatter_piece *pieces = builder->pieces.items;
    const int root = union_find_get_root(builder->piece_sets, piece);
    bvh_candidate best = {NO_INDEX, INFINITY};
    for (int i = 0; i < builder->pieces.count; i++) {
        const double cost = vec3d_length_squared(vec3d_sub(pieces[i].centroid, pieces[piece].centroid));
        if (cost < best.cost && union_find_get_root(builder->piece_sets, i) != root) best = (bvh_candidate){i, cost};
    }
    return best.item;
}

static int compare_links(const void *left, const void *right) {
    const piece_link *first = left, *second = right;
    return first->first != second->first ? THREE_WAY_COMPARE(first->first, second->first)
                                         : THREE_WAY_COMPARE(first->second, second->second);
}

piece_link_list piece_adjacency_find_links(piece_list pieces) {
    adjacency_builder builder = {pieces, {}, MEM_NEW(int, pieces.count), MEM_NEW(int, pieces.count), pieces.count};
    for (int i = 0; i < pieces.count; i++) {
        const int site = pieces.items[i].site_index;
        builder.next_in_cell[i] = i == site ? NO_INDEX : builder.next_in_cell[site];
        if (i != site) builder.next_in_cell[site] = i;
    }
    link_cut_faces(&builder);
    if (builder.set_count > 1) link_touching_parts(&builder);
    for (int i = pieces.count - 1; i > 0 && builder.set_count > 1; i--)
        while (union_find_get_root(builder.piece_sets, i) != union_find_get_root(builder.piece_sets, 0))
            add_link(&builder, i, find_nearest_unlinked_piece(&builder, i), 0);
    VEC_SORT(builder.links, compare_links);
    mem_free(builder.next_in_cell);
    mem_free(builder.piece_sets);
    return builder.links;
}
