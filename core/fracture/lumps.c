/* Union-find over the vertices gives the components. The largest become lumps, and each other one joins the lump with
 * the nearest face. */
#include "core/fracture/lumps.h"

#include "core/base/union_find.h"
#include "core/fracture/mesh_query.h"

/* Fractions of the cell's volume. A component below MIN_VOLUME is never a lump, and one below DETAIL_VOLUME is a lump
 * only if it is apart from the others. */
static constexpr double MIN_VOLUME = 2e-4;
static constexpr double DETAIL_VOLUME = 0.02;
static constexpr double CONTACT_MARGIN = 0.02; /* Fraction of a detail's diagonal. */
/* Above this product of the component and face counts, distances are measured to the bounds of a lump. */
static constexpr int64_t MAX_FACE_TESTS = 1 << 20;

static constexpr int NO_INDEX = -1;
static constexpr int BATCH_SIZE = 512;
static constexpr int FACE_WORK = 30;
static constexpr int COMPONENT_WORK = 200;
static constexpr int DISTANCE_WORK = 20;

void lump_finder_start(lump_finder *finder, const piece_builder *cell, int max_lump_count, bool may_overlap) {
    finder->cell = cell;
    finder->max_lump_count = max_lump_count;
    finder->may_overlap = may_overlap;
    finder->phase = LUMPS_CONNECT;
    finder->lump_count = finder->cursor = finder->merge_count = 0;
    finder->vertex_sets.count = finder->components.count = 0;
    VEC_RESERVE(finder->vertex_sets, cell->vertices.count);
    VEC_RESERVE(finder->vertex_components, cell->vertices.count);
    VEC_RESERVE(finder->face_components, cell->faces.count);
}

void lump_finder_free(lump_finder *finder) {
    mem_free(finder->vertex_sets.items);
    mem_free(finder->vertex_components.items);
    mem_free(finder->components.items);
    mem_free(finder->face_components.items);
}

static void connect_face(lump_finder *finder, int face_index) {
    const scene_face *face = &finder->cell->faces.items[face_index];
    const int *indices = &finder->cell->indices.items[face->first];
    for (int i = 0; i < face->count; i++) {
        if (indices[i] == finder->vertex_sets.count) {
            finder->vertex_sets.items[finder->vertex_sets.count++] = 0;
            finder->vertex_components.items[indices[i]] = NO_INDEX;
        }
        finder->merge_count += union_find_merge_sets(finder->vertex_sets.items, indices[0], indices[i]);
    }
}

static void measure_face(lump_finder *finder, int face_index) {
    const scene_face *face = &finder->cell->faces.items[face_index];
    const int *indices = &finder->cell->indices.items[face->first];
    const vec3d *vertices = finder->cell->vertices.items;
    int *index = &finder->vertex_components.items[union_find_get_root(finder->vertex_sets.items, indices[0])];
    if (*index == NO_INDEX)
        *index = VEC_PUSH(finder->components, (lump_component){0, AABB3D_EMPTY, indices[0], NO_INDEX});
    finder->face_components.items[face_index] = *index;
    lump_component *component = &finder->components.items[*index];
    for (int i = 0; i < face->count; i++) aabb3d_include_point(&component->bounds, vertices[indices[i]]);
    for (int i = 2; i < face->count; i++)
        component->volume_times_six +=
            vec3d_dot(vertices[indices[0]], vec3d_cross(vertices[indices[i - 1]], vertices[indices[i]]));
}

/* Calls `visit` on one batch of faces, and returns true if that batch was the last. */
static bool visit_faces(lump_finder *finder, void (*visit)(lump_finder *, int), int *work) {
    const int count = finder->cell->faces.count, end = MIN(finder->cursor + BATCH_SIZE, count);
    for (int i = finder->cursor; i < end; i++) visit(finder, i);
    *work += FACE_WORK * (end - finder->cursor);
    finder->cursor = end < count ? end : 0;
    return end == count;
}

static int compare_volumes_descending(const void *left, const void *right) {
    const lump_component *first = *(lump_component *const *)left, *second = *(lump_component *const *)right;
    if (first->volume_times_six == second->volume_times_six)
        return THREE_WAY_COMPARE(first->first_vertex, second->first_vertex);
    return THREE_WAY_COMPARE(second->volume_times_six, first->volume_times_six);
}

static bool can_be_lump(const lump_finder *finder, const lump_component *component) {
    const double cell_volume = finder->cell->volume_times_six;
    if (finder->lump_count == 0) return true;
    if (finder->lump_count == finder->max_lump_count || component->volume_times_six <= MIN_VOLUME * fabs(cell_volume))
        return false;
    if (!finder->may_overlap && component->volume_times_six >= DETAIL_VOLUME * cell_volume) return true;
    const aabb3d contact_bounds =
        aabb3d_expand(component->bounds, CONTACT_MARGIN * aabb3d_compute_diagonal(&component->bounds));
    for (int i = 0; i < finder->lump_count; i++)
        if (aabb3d_overlaps_box(&contact_bounds, &finder->lump_bounds[i])) return false;
    return true;
}

static void select_lumps(lump_finder *finder) {
    const int count = finder->components.count;
    finder->lump_count = 0;
    lump_component **sorted = MEM_NEW(lump_component *, count);
    for (int i = 0; i < count; i++) sorted[i] = &finder->components.items[i];
    mem_sort((void *)sorted, count, sizeof *sorted, compare_volumes_descending);
    for (int i = 0; i < count; i++) {
        if (!can_be_lump(finder, sorted[i])) continue;
        sorted[i]->lump = finder->lump_count;
        finder->lump_bounds[finder->lump_count++] = sorted[i]->bounds;
    }
    mem_free((void *)sorted);
}

static int find_lump_by_bounds(const lump_finder *finder, vec3d point) {
    bvh_candidate best = {0, INFINITY};
    for (int i = 0; i < finder->lump_count; i++) {
        const bvh_candidate candidate = {i, aabb3d_compute_squared_distance(&finder->lump_bounds[i], point)};
        if (bvh_candidate_is_better(candidate, best)) best = candidate;
    }
    return best.item;
}

static int find_lump_by_faces(const lump_finder *finder, vec3d point) {
    const piece_builder *cell = finder->cell;
    bvh_candidate best = {0, INFINITY};
    for (int i = 0; i < cell->faces.count; i++) {
        const int lump = lump_finder_get_face_lump(finder, i),
                  *indices = &cell->indices.items[cell->faces.items[i].first];
        if (lump == NO_INDEX) continue;
        for (int k = 2; k < cell->faces.items[i].count; k++) {
            const vec3d triangle[3] = {cell->vertices.items[indices[0]], cell->vertices.items[indices[k - 1]],
                                       cell->vertices.items[indices[k]]};
            const bvh_candidate candidate = {lump,
                                             vec3d_length_squared(mesh_query_compute_triangle_offset(triangle, point))};
            if (bvh_candidate_is_better(candidate, best)) best = candidate;
        }
    }
    return best.item;
}

static lump_phase attach_component(lump_finder *finder, int *work) {
    lump_component *component = &finder->components.items[finder->cursor++];
    if (component->lump == NO_INDEX) {
        const vec3d point = finder->cell->vertices.items[component->first_vertex];
        const int face_count = finder->cell->faces.count;
        const bool uses_faces = (int64_t)face_count * finder->components.count <= MAX_FACE_TESTS;
        component->lump = uses_faces ? find_lump_by_faces(finder, point) : find_lump_by_bounds(finder, point);
        *work += DISTANCE_WORK * (uses_faces ? face_count : finder->lump_count);
    }
    return finder->cursor < finder->components.count ? LUMPS_ATTACH : LUMPS_DONE;
}

bool lump_finder_advance(lump_finder *finder, int *work) {
    switch (finder->phase) {
    case LUMPS_CONNECT:
        if (!visit_faces(finder, connect_face, work)) break;
        finder->phase = finder->vertex_sets.count - finder->merge_count > 1 ? LUMPS_MEASURE : LUMPS_DONE;
        finder->lump_count = finder->phase == LUMPS_DONE;
        break;
    case LUMPS_MEASURE:
        if (visit_faces(finder, measure_face, work)) finder->phase = LUMPS_SELECT;
        break;
    case LUMPS_SELECT:
        select_lumps(finder);
        *work += COMPONENT_WORK * finder->components.count;
        finder->phase = finder->lump_count > 1 ? LUMPS_ATTACH : LUMPS_DONE;
        break;
    case LUMPS_ATTACH: finder->phase = attach_component(finder, work); break;
    case LUMPS_DONE: break;
    }
    return finder->phase == LUMPS_DONE;
}
