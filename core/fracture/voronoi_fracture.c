/* Each cell starts as the solid's bounding box, and is clipped by half-spaces: first the bisectors of the nearest
 * sites, which shrink it cheaply, then the faces of a convex solid, then the bisectors of sites in spherical shells
 * of growing radius. It is complete when no further site lies within twice its radius (the security radius
 * criterion). For a concave solid, cell_mesher then intersects the mesh with the cell.
 *
 * Sites and cells are in the compressed space of their region's metric, until a cell is meshed. */
#include "core/fracture/voronoi_fracture.h"

#include "core/fracture/cell_mesher.h"
#include "core/fracture/polytope_mesher.h"
#include "core/math/kd_tree.h"

/* Fractions of the solid's diameter. Both lie well above rounding error and well below the minimum distance between
 * sites. */
static constexpr double PLANE_EPSILON = 1e-14;
static constexpr double WELD_EPSILON = 1e-12;

static constexpr double BOX_SCALE = 1.01; /* Keeps the planes of the box clear of the solid's faces. */
/* The first squared search radius, in units of a leaf's squared diagonal divided by its site count. */
static constexpr double INITIAL_SEARCH_SCALE = 5.0;
static constexpr double SEARCH_GROWTH = 4.0; /* Factor between successive squared search radii. */

static constexpr int MAX_PIECES_PER_SITE = 4; /* On average over the sites of a concave solid. */
static constexpr int BOX_PLANE_COUNT = 6;
static constexpr int FACE_BATCH_SIZE = 16;
static constexpr int FACE_WORK = 3;
static constexpr uint64_t RETRY_SEED_STEP = 0x9e3779b97f4a7c15;
static constexpr int LARGE_BUDGET = 1 << 24;

typedef enum {
    SAMPLE_SITES,
    BUILD_TREE,
    START_CELL,
    CLIP_TO_SOLID,
    CLIP_BY_NEIGHBORS,
    MESH_CELL,
    MESH_CONCAVE_CELL
} fracture_phase;

struct voronoi_fracture {
    const shatter_solid *solid;
    site_distribution distribution;
    kd_tree tree;
    piece_list pieces;               /* One for each site. */
    VEC(shatter_piece) extra_pieces; /* The other lumps, which are appended to `pieces` at the end. */
    fracture_phase phase;
    int64_t step_count;                   /* Phase steps executed so far, which voronoi_fracture_clone replays. */
    int retry_count;                      /* How often the sites have been sampled again. */
    int sampled_count, built_count, leaf; /* Cells are built in the k-d tree's order. */

    /* The current cell, with its site as the origin. */
    convex_polytope cell;
    VEC(piece_plane) planes;
    site_region region;
    vec3d site;                   /* In object space. */
    double squared_search_radius; /* Sites up to this squared distance have been tested. */
    double squared_radius;        /* An upper bound of the cell's squared radius. */
    int next_face;
    polytope_mesher convex_mesher;

    cell_mesher *concave_mesher;  /* nullptr for a convex solid. */
    VEC(clipper_plane) bisectors; /* `planes` in double precision, for `concave_mesher`. */
};

int voronoi_fracture_get_max_piece_count(const shatter_solid *solid, int site_count) {
    /* With fewer sites than walls, a hollow box is cut as a mesh. */
    if (solid->hollow) return MAX(site_count, MAX_PIECES_PER_SITE * MIN(site_count, HOLLOW_BOX_WALL_COUNT - 1));
    return solid_is_convex(solid) ? site_count : MAX_PIECES_PER_SITE * site_count;
}

static voronoi_fracture *allocate_fracture(const shatter_solid *solid, int count) {
    voronoi_fracture *fracture = MEM_NEW(voronoi_fracture, 1);
    fracture->solid = fracture->region.solid = solid;
    fracture->tree = kd_tree_create(count);
    fracture->leaf = kd_tree_get_first_leaf(&fracture->tree);
    fracture->pieces = piece_list_create(count);
    if (!solid_is_convex(solid)) fracture->concave_mesher = cell_mesher_create(&solid->surface, solid->diameter);
    for (int i = 0; i < BOX_PLANE_COUNT; i++) {
        const int face = solid->fills_box ? i : 0;
        VEC_PUSH(fracture->planes,
                 (piece_plane){vec3d_to_vec3s(fracture->concave_mesher ? (vec3d){} : solid->faces[face].normal), face,
                               PIECE_NO_NEIGHBOR});
        VEC_PUSH(fracture->bisectors, (clipper_plane){});
    }
    return fracture;
}

voronoi_fracture *voronoi_fracture_create_from_sites(const shatter_solid *solid, const vec3d *sites, int count) {
    voronoi_fracture *fracture = allocate_fracture(solid, count);
    for (int i = 0; i < count; i++) fracture->tree.sites[i] = (kd_tree_site){sites[i], i};
    fracture->phase = BUILD_TREE;
    return fracture;
}

voronoi_fracture *voronoi_fracture_create_from_distribution(const site_distribution *distribution, int count) {
    voronoi_fracture *fracture = allocate_fracture(distribution->solid, count);
    fracture->distribution = *distribution;
    return fracture;
}

static fracture_phase sample_site(voronoi_fracture *fracture) {
    const int index = fracture->sampled_count;
    const site_region region = sites_get_region(&fracture->distribution, index);
    const vec3d site = sites_sample_position(&fracture->distribution, index, &fracture->tree.work);
    fracture->tree.sites[index] =
        (kd_tree_site){vec3d_add(grain_metric_compress(&region.metric, site), region.offset), index};
    fracture->sampled_count++;
    return fracture->sampled_count < fracture->pieces.count ? SAMPLE_SITES : BUILD_TREE;
}

static fracture_phase build_tree(voronoi_fracture *fracture) {
    kd_tree_build_node(&fracture->tree);
    return fracture->tree.built_node_count < fracture->tree.node_count ? BUILD_TREE : START_CELL;
}

static bool clip_cell(voronoi_fracture *fracture, vec3d normal, double offset, double normal_length, int source_face,
                      int neighbor_site) {
    if (!polytope_clip(&fracture->cell, normal, offset, PLANE_EPSILON * fracture->solid->diameter * normal_length,
                       fracture->planes.count))
        return false;
    if (fracture->region.metric.compression > 0) {
        normal = grain_metric_compress(&fracture->region.metric, normal);
        normal_length = vec3d_length(normal);
    }
    VEC_PUSH(fracture->planes,
             (piece_plane){vec3d_to_vec3s(vec3d_scale(normal, 1 / normal_length)), source_face, neighbor_site});
    if (fracture->concave_mesher)
        VEC_PUSH(fracture->bisectors,
                 (clipper_plane){vec3d_scale(normal, 1 / normal_length), offset / normal_length, neighbor_site});
    return true;
}

static bool can_box_clip_cell(void *cell, const aabb3d *box) {
    return polytope_can_be_clipped_by_box(cell, box);
}

/* Clips the cell by the untested sites up to `max_squared_distance`. Only a site within twice the cell's radius can
 * clip it. */
static void clip_by_sites(voronoi_fracture *fracture, double max_squared_distance) {
    const vec3d center = fracture->tree.sites[fracture->built_count].position;
    const int count =
        kd_tree_find_neighbors(&fracture->tree, center, fracture->squared_search_radius, max_squared_distance,
                               fracture->squared_search_radius > 0 ? can_box_clip_cell : nullptr, &fracture->cell);
    for (int i = 0; i < count; i++) {
        const kd_tree_neighbor neighbor = fracture->tree.neighbors[i];
        if (neighbor.squared_distance > 4 * fracture->squared_radius) continue;
        const vec3d displacement = vec3d_sub(fracture->tree.sites[neighbor.site].position, center);
        clip_cell(fracture, displacement, neighbor.squared_distance / 2, sqrt(neighbor.squared_distance), FACE_CUT,
                  fracture->tree.sites[neighbor.site].index);
    }
    fracture->squared_search_radius = max_squared_distance;
    fracture->squared_radius = polytope_compute_squared_radius(&fracture->cell);
}

static fracture_phase start_cell(voronoi_fracture *fracture) {
    const kd_tree_site *site = &fracture->tree.sites[fracture->built_count];
    if (fracture->distribution.solid) fracture->region = sites_get_region(&fracture->distribution, site->index);
    const shatter_solid *solid = fracture->region.solid;
    const grain_metric *metric = &fracture->region.metric;
    fracture->site = grain_metric_expand(metric, vec3d_sub(site->position, fracture->region.offset));
    vec3d vertices[8];
    for (int i = 0; i < 8; i++) {
        const vec3d vertex = solid->box_vertices[i];
        vertices[i] = grain_metric_compress(
            metric,
            vec3d_sub(solid->fills_box ? vertex : vec3d_lerp(solid->center, vertex, BOX_SCALE), fracture->site));
    }
    polytope_reset_to_box(&fracture->cell, vertices);
    fracture->planes.count = fracture->bisectors.count = BOX_PLANE_COUNT;
    fracture->squared_search_radius = 0;
    fracture->squared_radius = INFINITY;
    fracture->next_face = 0;
    if (fracture->built_count ==
        fracture->tree.nodes[fracture->leaf].first + fracture->tree.nodes[fracture->leaf].count)
        fracture->leaf++;
    const bvh_node *leaf = &fracture->tree.nodes[fracture->leaf];
    const double squared_search_radius =
        INITIAL_SEARCH_SCALE * vec3d_length_squared(aabb3d_get_size(leaf->bounds)) / leaf->count;
    clip_by_sites(fracture, squared_search_radius > 0 ? squared_search_radius : solid->diameter * solid->diameter);
    return solid->fills_box ? CLIP_BY_NEIGHBORS : CLIP_TO_SOLID;
}

/* Clips by one batch of faces, since a solid may have thousands. */
static fracture_phase clip_to_solid(voronoi_fracture *fracture) {
    const int end = MIN(fracture->next_face + FACE_BATCH_SIZE, fracture->solid->face_count);
    for (; fracture->next_face < end; fracture->next_face++) {
        const solid_face *face = &fracture->solid->faces[fracture->next_face];
        const double offset = face->offset - vec3d_dot(face->normal, fracture->site);
        const vec3d normal = grain_metric_expand(&fracture->region.metric, face->normal);
        const double max_normal_length = 1 / (1 - fracture->region.metric.compression);
        if (offset < 0 || offset * offset < fracture->squared_radius * max_normal_length * max_normal_length) {
            if (clip_cell(fracture, normal, offset, 1, face->source_face, PIECE_NO_NEIGHBOR))
                fracture->squared_radius = polytope_compute_squared_radius(&fracture->cell);
        }
        fracture->cell.work += FACE_WORK;
    }
    return fracture->next_face < fracture->solid->face_count ? CLIP_TO_SOLID : CLIP_BY_NEIGHBORS;
}

static fracture_phase expand_search(voronoi_fracture *fracture) {
    if (fracture->squared_search_radius >= 4 * fracture->squared_radius) return MESH_CELL;
    clip_by_sites(fracture, MIN(4 * fracture->squared_radius, SEARCH_GROWTH * fracture->squared_search_radius));
    return CLIP_BY_NEIGHBORS;
}

/* Takes ownership of the `count` pieces of the current cell, and ends that cell. */
static fracture_phase store_pieces(voronoi_fracture *fracture, shatter_piece *pieces, int count) {
    const int site_index = fracture->tree.sites[fracture->built_count].index;
    for (int i = 0; i < count; i++) pieces[i].site_index = site_index;
    fracture->pieces.items[site_index] = pieces[0];
    for (int i = 1; i < count; i++) VEC_PUSH(fracture->extra_pieces, pieces[i]);
    fracture->built_count++;
    return START_CELL;
}

/* Discards the pieces and the sites, and starts again with other sites. */
static fracture_phase restart_with_new_sites(voronoi_fracture *fracture) {
    const int site_count = fracture->pieces.site_count;
    piece_list_release(&fracture->pieces);
    fracture->pieces = piece_list_create(site_count);
    kd_tree_free(&fracture->tree);
    fracture->tree = kd_tree_create(site_count);
    fracture->leaf = kd_tree_get_first_leaf(&fracture->tree);
    fracture->sampled_count = fracture->built_count = 0;
    fracture->retry_count++;
    fracture->distribution.seed += RETRY_SEED_STEP;
    return SAMPLE_SITES;
}

static fracture_phase mesh_concave_cell(voronoi_fracture *fracture) {
    if (!cell_mesher_advance(fracture->concave_mesher, &fracture->cell.work)) return MESH_CONCAVE_CELL;
    shatter_piece pieces[MAX_LUMP_COUNT];
    const int count = cell_mesher_take_pieces(fracture->concave_mesher, pieces);
    if (count == 1 || fracture->retry_count >= fracture->distribution.max_retry_count)
        return store_pieces(fracture, pieces, count);
    for (int i = 0; i < count; i++) piece_free(&pieces[i]);
    return restart_with_new_sites(fracture);
}

/* A cell may use twice the mean per cell of the extra pieces that remain. */
static int compute_cell_piece_limit(const voronoi_fracture *fracture) {
    const int site_count = fracture->pieces.site_count;
    const int available_count =
        voronoi_fracture_get_max_piece_count(fracture->solid, site_count) - site_count - fracture->extra_pieces.count;
    return 1 + available_count / ((voronoi_fracture_count_remaining(fracture) + 1) / 2);
}

/* Converts the vertices of `cell` to object space. */
static void expand_cell(convex_polytope *cell, const grain_metric *metric) {
    for (int i = 0; i < cell->slot_count; i++) {
        const vec3d vertex = grain_metric_expand(metric, polytope_get_vertex(cell, i));
        cell->x[i] = vertex.x;
        cell->y[i] = vertex.y;
        cell->z[i] = vertex.z;
    }
}

static fracture_phase mesh_cell(voronoi_fracture *fracture) {
    if (fracture->region.metric.compression > 0) expand_cell(&fracture->cell, &fracture->region.metric);
    if (fracture->concave_mesher) {
        cell_mesher_start(fracture->concave_mesher, &fracture->cell, fracture->bisectors.items,
                          fracture->bisectors.count, fracture->site, compute_cell_piece_limit(fracture));
        return MESH_CONCAVE_CELL;
    }
    shatter_piece piece = polytope_mesher_build_piece(&fracture->convex_mesher, &fracture->cell, fracture->planes.items,
                                                      fracture->site, WELD_EPSILON * fracture->solid->diameter);
    return store_pieces(fracture, &piece, 1);
}

/* Executes one step of the current phase, and returns its cost in work units. */
static int execute_step(voronoi_fracture *fracture) {
    fracture->cell.work = fracture->tree.work = 0;
    switch (fracture->phase) {
    case SAMPLE_SITES: fracture->phase = sample_site(fracture); break;
    case BUILD_TREE: fracture->phase = build_tree(fracture); break;
    case START_CELL: fracture->phase = start_cell(fracture); break;
    case CLIP_TO_SOLID: fracture->phase = clip_to_solid(fracture); break;
    case CLIP_BY_NEIGHBORS: fracture->phase = expand_search(fracture); break;
    case MESH_CELL: fracture->phase = mesh_cell(fracture); break;
    case MESH_CONCAVE_CELL: fracture->phase = mesh_concave_cell(fracture); break;
    }
    fracture->step_count++;
    return fracture->cell.work + fracture->tree.work;
}

int voronoi_fracture_advance(voronoi_fracture *fracture, int budget) {
    while (budget > 0 && voronoi_fracture_count_remaining(fracture) > 0) budget -= execute_step(fracture);
    return budget;
}

voronoi_fracture *voronoi_fracture_clone(const voronoi_fracture *fracture) {
    voronoi_fracture *clone = allocate_fracture(fracture->solid, fracture->pieces.count);
    clone->distribution = fracture->distribution;
    clone->distribution.seed -= RETRY_SEED_STEP * (uint64_t)fracture->retry_count;
    if (!fracture->distribution.solid) {
        /* Building the k-d tree permutes the explicit sites, so restore their input order. */
        for (int i = 0; i < fracture->pieces.count; i++)
            clone->tree.sites[fracture->tree.sites[i].index] = fracture->tree.sites[i];
        clone->phase = BUILD_TREE;
    }
    while (clone->step_count < fracture->step_count) execute_step(clone);
    return clone;
}

int voronoi_fracture_count_remaining(const voronoi_fracture *fracture) {
    return fracture->pieces.count - fracture->built_count;
}

static piece_list free_and_take_pieces(voronoi_fracture *fracture) {
    piece_list pieces = fracture->pieces;
    pieces.items =
        mem_realloc(pieces.items, (size_t)pieces.count + (size_t)fracture->extra_pieces.count, sizeof *pieces.items);
    for (int i = 0; i < fracture->extra_pieces.count; i++)
        pieces.items[pieces.count++] = fracture->extra_pieces.items[i];
    mem_free(fracture->extra_pieces.items);
    kd_tree_free(&fracture->tree);
    polytope_free(&fracture->cell);
    polytope_mesher_free(&fracture->convex_mesher);
    cell_mesher_destroy(fracture->concave_mesher);
    mem_free(fracture->planes.items);
    mem_free(fracture->bisectors.items);
    mem_free(fracture);
    return pieces;
}

piece_list voronoi_fracture_finish(voronoi_fracture *fracture) {
    while (voronoi_fracture_count_remaining(fracture) > 0) voronoi_fracture_advance(fracture, LARGE_BUDGET);
    return free_and_take_pieces(fracture);
}

void voronoi_fracture_destroy(voronoi_fracture *fracture) {
    if (!fracture) return;
    piece_list pieces = free_and_take_pieces(fracture);
    piece_list_release(&pieces);
}
