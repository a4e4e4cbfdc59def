/* A state machine that clips the mesh, triangulates the caps and finds the lumps, then packs each piece and fits its
 * BVH. */
#include "core/fracture/cell_mesher.h"

#include "core/fracture/piece_builder.h"
#include "core/fracture/triangulator.h"

#include <string.h>

/* Fractions of the solid's diameter. Model vertices are floats, so a face that should be coplanar with a plane
 * deviates from it by up to PLANE_EPSILON. */
static constexpr double PLANE_EPSILON = 1e-7;
static constexpr double BOX_MARGIN = 1e-4; /* Ensures that caps come from the cell's planes, and never from its box. */

static constexpr int CAP_EPSILON = 2; /* In multiples of the clipper's tolerance. */

static constexpr int BATCH_SIZE = 512;
static constexpr int BATCH_WORK = 20000;
static constexpr int START_WORK = 60;
static constexpr int RESET_WORK = 2;
static constexpr int FACE_WORK = 50;
static constexpr int INDEX_WORK = 25;
static constexpr int COPY_WORK = 20;
static constexpr int LUMP_FACE_WORK = 30;
static constexpr int NODE_WORK = 200;

typedef enum {
    CLIP_MESH,
    RESET_VERTEX_MAP,
    ADD_FACES,
    TRIANGULATE_CAP,
    FIND_LUMPS,
    RESET_LUMP_MAP,
    GATHER_LUMP,
    COPY_GEOMETRY,
    FIT_BVH,
    FINISHED
} mesher_phase;

struct cell_mesher {
    mesh_clipper clipper;
    sweep_triangulator triangulator;
    piece_builder builder;      /* The entire cell. */
    piece_builder lump_builder; /* The current lump, if the cell has several. */
    lump_finder lumps;
    shatter_piece pieces[MAX_LUMP_COUNT];
    int piece_count, max_piece_count;
    double diameter;
    VEC(bool) is_used; /* For each plane of the cell. */
    mesher_phase phase;
    int cursor, work;
};

cell_mesher *cell_mesher_create(const closed_mesh *surface, double diameter) {
    cell_mesher *mesher = MEM_NEW(cell_mesher, 1);
    mesh_clipper_init(&mesher->clipper, surface, PLANE_EPSILON * diameter);
    mesher->diameter = diameter;
    /* Reserve now, because reallocating a large array would not be incremental. */
    VEC_RESERVE(mesher->builder.vertex_map, surface->vertex_count);
    VEC_RESERVE(mesher->builder.vertices, surface->vertex_count);
    VEC_RESERVE(mesher->builder.indices, 3 * surface->triangle_count);
    VEC_RESERVE(mesher->builder.faces, surface->triangle_count);
    VEC_RESERVE(mesher->builder.neighbor_sites, surface->triangle_count);
    return mesher;
}

void cell_mesher_destroy(cell_mesher *mesher) {
    if (!mesher) return;
    mesh_clipper_free(&mesher->clipper);
    triangulator_free(&mesher->triangulator);
    piece_builder_free(&mesher->builder);
    piece_builder_free(&mesher->lump_builder);
    lump_finder_free(&mesher->lumps);
    for (int i = 0; i < mesher->piece_count; i++) piece_free(&mesher->pieces[i]);
    mem_free(mesher->is_used.items);
    mem_free(mesher);
}

/* Starts the clipper with an oriented bounding box of the cell. Cells that extend outside the solid are long or flat
 * and rarely axis-aligned, so one axis is the `normal` of the nearest plane and the others follow the vertex
 * furthest from it. */
static void start_clipper(cell_mesher *mesher, const convex_polytope *polytope, vec3d normal, vec3d site) {
    vec3d tangent = {};
    for (int i = 0; i < polytope->slot_count; i++) {
        const vec3d perpendicular = vec3d_cross(normal, polytope_get_vertex(polytope, i));
        if (vec3d_length_squared(perpendicular) > vec3d_length_squared(tangent)) tangent = perpendicular;
    }
    const vec3d axes[3] = {normal, vec3d_normalize(tangent), vec3d_cross(normal, vec3d_normalize(tangent))};
    aabb3d box = AABB3D_EMPTY;
    for (int i = 0; i < polytope->slot_count; i++) {
        const vec3d position = polytope_get_vertex(polytope, i);
        if (!isnan(position.x)) aabb3d_include_point(&box, vec3d_to_basis(axes, position));
    }
    mesh_clipper_start(&mesher->clipper, site, axes, aabb3d_expand(box, BOX_MARGIN * mesher->diameter));
}

void cell_mesher_start(cell_mesher *mesher, const convex_polytope *polytope, const clipper_plane *planes,
                       int plane_count, vec3d site, int max_piece_count) {
    VEC_RESERVE(mesher->is_used, plane_count);
    bool *is_used = memset(mesher->is_used.items, 0, (size_t)plane_count * sizeof(bool));
    clipper_plane nearest = {{1, 0, 0}, INFINITY, PIECE_NO_NEIGHBOR};
    for (int vertex = 0; vertex < polytope->slot_count; vertex++) {
        for (int k = 0; k < 3 && !isnan(polytope->x[vertex]); k++) {
            const int plane = polytope->edges[HALF_EDGE_STRIDE * vertex + k].plane;
            is_used[plane] = vec3d_length_squared(planes[plane].normal) > 0;
            if (is_used[plane] && planes[plane].offset < nearest.offset) nearest = planes[plane];
        }
    }
    start_clipper(mesher, polytope, nearest.normal, site);
    for (int i = 0; i < plane_count; i++)
        if (is_used[i]) VEC_PUSH(mesher->clipper.planes, planes[i]);
    piece_builder_clear(&mesher->builder);
    mesher->max_piece_count = MIN(max_piece_count, MAX_LUMP_COUNT);
    mesher->phase = CLIP_MESH;
    mesher->cursor = 0;
    mesher->work = START_WORK * polytope->slot_count;
}

/* Advances the cursor by one batch of `count` items, and returns true if that batch was the last. */
static bool advance_batch(cell_mesher *mesher, int count, int unit_work) {
    mesher->work += unit_work * MIN(BATCH_SIZE, count - mesher->cursor);
    mesher->cursor = mesher->cursor + BATCH_SIZE < count ? mesher->cursor + BATCH_SIZE : 0;
    return mesher->cursor == 0;
}

/* Resets one batch of the first `count` elements, and returns true if that batch was the last. */
static bool reset_vertex_map(cell_mesher *mesher, piece_builder *builder, int count) {
    VEC_RESERVE(builder->vertex_map, count);
    for (int i = mesher->cursor; i < MIN(mesher->cursor + BATCH_SIZE, count); i++)
        builder->vertex_map.items[i] = PIECE_BUILDER_UNMAPPED;
    return advance_batch(mesher, count, RESET_WORK);
}

/* Numbering the vertices in order of first use preserves the spatial locality of the mesh's BVH order. */
static void add_face(cell_mesher *mesher, const clipper_face *clipped_face, const int *vertices, int count) {
    const mesh_clipper *clipper = &mesher->clipper;
    const bool is_cap = clipper_face_is_cap(clipped_face);
    const int source = is_cap ? FACE_CUT : clipper->surface->triangles[clipped_face->source].source_triangle;
    const int neighbor_site = is_cap ? clipper->planes.items[~clipped_face->source].label : PIECE_NO_NEIGHBOR;
    const vec3s normal = vec3d_to_vec3s(vec3d_normalize(mesh_clipper_get_face_normal(clipper, clipped_face)));
    const int face = piece_builder_start_face(&mesher->builder, (scene_face){normal, source, 0, count}, neighbor_site);
    for (int i = 0; i < count; i++) piece_builder_add_vertex(&mesher->builder, clipper->vertices.items, vertices[i]);
    piece_builder_accumulate_volume(&mesher->builder, face);
    mesher->work += FACE_WORK + INDEX_WORK * count;
}

static mesher_phase add_next_face(cell_mesher *mesher) {
    const mesh_clipper *clipper = &mesher->clipper;
    if (mesher->cursor == clipper->faces.count) {
        lump_finder_start(&mesher->lumps, &mesher->builder, mesher->max_piece_count, clipper->surface->may_overlap);
        mesher->cursor = 0;
        return FIND_LUMPS;
    }
    const clipper_face *face = &clipper->faces.items[mesher->cursor];
    mesher->cursor++;
    const int *indices = &clipper->indices.items[face->first];
    if (!clipper_face_is_cap(face)) {
        add_face(mesher, face, indices, face->count);
        return ADD_FACES;
    }
    triangulator_start(&mesher->triangulator,
                       &(triangulator_polygon){clipper->vertices.items, clipper->vertices.count, indices,
                                               face->count / 2, mesh_clipper_get_face_normal(clipper, face),
                                               CAP_EPSILON * clipper->tolerance});
    return TRIANGULATE_CAP;
}

static mesher_phase triangulate_cap(cell_mesher *mesher) {
    sweep_triangulator *triangulator = &mesher->triangulator;
    if (triangulator->triangles.count > 0) {
        triangulator->triangles.count -= 3;
        add_face(mesher, &mesher->clipper.faces.items[mesher->cursor - 1],
                 &triangulator->triangles.items[triangulator->triangles.count], 3);
        return TRIANGULATE_CAP;
    }
    if (triangulator->phase == TRIANGULATOR_DONE) return ADD_FACES;
    triangulator->work = 0;
    triangulator_advance(triangulator);
    mesher->work += triangulator->work;
    return TRIANGULATE_CAP;
}

static const piece_builder *get_piece_source(const cell_mesher *mesher) {
    return mesher->lumps.lump_count > 1 ? &mesher->lump_builder : &mesher->builder;
}

static mesher_phase start_piece(cell_mesher *mesher) {
    shatter_piece *piece = &mesher->pieces[mesher->piece_count++];
    *piece = piece_builder_allocate_piece(get_piece_source(mesher), mesher->clipper.origin);
    piece->bvh = bvh_create(piece->vertex_count);
    return COPY_GEOMETRY;
}

static mesher_phase find_lumps(cell_mesher *mesher) {
    if (!lump_finder_advance(&mesher->lumps, &mesher->work)) return FIND_LUMPS;
    return mesher->lumps.lump_count > 1 ? RESET_LUMP_MAP : start_piece(mesher);
}

static mesher_phase reset_lump_map(cell_mesher *mesher) {
    piece_builder_clear(&mesher->lump_builder);
    return reset_vertex_map(mesher, &mesher->lump_builder, mesher->builder.vertices.count) ? GATHER_LUMP
                                                                                           : RESET_LUMP_MAP;
}

static mesher_phase gather_lump(cell_mesher *mesher) {
    const piece_builder *cell = &mesher->builder;
    piece_builder *lump = &mesher->lump_builder;
    for (int i = mesher->cursor; i < MIN(mesher->cursor + BATCH_SIZE, cell->faces.count); i++) {
        if (lump_finder_get_face_lump(&mesher->lumps, i) != mesher->piece_count) continue;
        const scene_face source = cell->faces.items[i];
        const int face = piece_builder_start_face(lump, source, cell->neighbor_sites.items[i]);
        for (int k = source.first; k < source.first + source.count; k++)
            piece_builder_add_vertex(lump, cell->vertices.items, cell->indices.items[k]);
        piece_builder_accumulate_volume(lump, face);
    }
    return advance_batch(mesher, cell->faces.count, LUMP_FACE_WORK) ? start_piece(mesher) : GATHER_LUMP;
}

static mesher_phase copy_geometry(cell_mesher *mesher) {
    shatter_piece *piece = &mesher->pieces[mesher->piece_count - 1];
    piece_builder_copy_range(piece, get_piece_source(mesher), mesher->cursor, mesher->cursor + BATCH_SIZE);
    return advance_batch(mesher, piece->index_count, COPY_WORK) ? FIT_BVH : COPY_GEOMETRY;
}

static void include_vertex(const void *vertices, int vertex, aabb3d *box) {
    aabb3d_include_point(box, vec3d_from_vec3s(((const vec3s *)vertices)[vertex]));
}

static mesher_phase fit_bvh_node(cell_mesher *mesher) {
    shatter_piece *piece = &mesher->pieces[mesher->piece_count - 1];
    mesher->cursor++;
    bvh_fit_node(&piece->bvh, piece->bvh.node_count - mesher->cursor, include_vertex, piece->vertices);
    mesher->work += NODE_WORK;
    if (mesher->cursor < piece->bvh.node_count) return FIT_BVH;
    mesher->cursor = 0;
    return mesher->piece_count < mesher->lumps.lump_count ? RESET_LUMP_MAP : FINISHED;
}

static mesher_phase clip_mesh(cell_mesher *mesher) {
    mesher->clipper.work = 0;
    mesh_clipper_advance(&mesher->clipper);
    mesher->work += mesher->clipper.work;
    return mesher->clipper.phase == CLIPPER_DONE ? RESET_VERTEX_MAP : CLIP_MESH;
}

bool cell_mesher_advance(cell_mesher *mesher, int *work) {
    while (mesher->work < BATCH_WORK && mesher->phase != FINISHED) {
        switch (mesher->phase) {
        case CLIP_MESH: mesher->phase = clip_mesh(mesher); break;
        case RESET_VERTEX_MAP:
            if (reset_vertex_map(mesher, &mesher->builder, mesher->clipper.vertices.count)) mesher->phase = ADD_FACES;
            break;
        case ADD_FACES: mesher->phase = add_next_face(mesher); break;
        case TRIANGULATE_CAP: mesher->phase = triangulate_cap(mesher); break;
        case FIND_LUMPS: mesher->phase = find_lumps(mesher); break;
        case RESET_LUMP_MAP: mesher->phase = reset_lump_map(mesher); break;
        case GATHER_LUMP: mesher->phase = gather_lump(mesher); break;
        case COPY_GEOMETRY: mesher->phase = copy_geometry(mesher); break;
        case FIT_BVH: mesher->phase = fit_bvh_node(mesher); break;
        case FINISHED: break;
        }
    }
    *work += mesher->work;
    mesher->work = 0;
    return mesher->phase == FINISHED;
}

int cell_mesher_take_pieces(cell_mesher *mesher, shatter_piece pieces[MAX_LUMP_COUNT]) {
    const int count = mesher->piece_count;
    memcpy(pieces, mesher->pieces, (size_t)count * sizeof *pieces);
    mesher->piece_count = 0;
    return count;
}
