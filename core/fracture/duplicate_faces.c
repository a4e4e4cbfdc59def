/* Exact copies are found by hashing. The two sides of a sheet may be triangulated differently, so they are found as
 * the regions between its folds. */
#include "core/fracture/duplicate_faces.h"

#include "core/base/hash.h"
#include "core/base/union_find.h"
#include "core/fracture/shells.h"

static constexpr double FOLD_COSINE = -0.95; /* Twins whose normals have a smaller dot product form a fold. */

typedef enum : unsigned char { REGION_UNDECIDED, REGION_KEPT, REGION_REMOVED } region_state;

/* The triangles between folds. */
typedef struct {
    region_state state;
    double masked_area; /* The area that an alpha mask discards. */
} sheet_region;

/* Returns `triangle` with its lowest vertex index first. */
static mesh_triangle normalize_rotation(const mesh_triangle *triangle) {
    const int *vertices = triangle->vertices, min_vertex = MIN(vertices[0], MIN(vertices[1], vertices[2]));
    const int first = vertices[0] == min_vertex ? 0 : 1 + (vertices[2] == min_vertex);
    return (mesh_triangle){.vertices = {vertices[first], vertices[(first + 1) % 3], vertices[(first + 2) % 3]}};
}

void duplicate_faces_remove_copies(editable_mesh *mesh) {
    size_t slot_count = 4;
    while (slot_count < 2 * (size_t)mesh->triangles.count) slot_count *= 2;
    int *table = MEM_NEW(int, slot_count), kept_count = 0; /* A slot stores 1 + a triangle index. */
    for (int i = 0; i < mesh->triangles.count; i++) {
        const mesh_triangle key = normalize_rotation(&mesh->triangles.items[i]);
        size_t slot = hash_add_bytes(0, key.vertices, sizeof key.vertices) & (slot_count - 1);
        for (; table[slot]; slot = (slot + 1) & (slot_count - 1)) {
            const mesh_triangle other = normalize_rotation(&mesh->triangles.items[table[slot] - 1]);
            if (memcmp(key.vertices, other.vertices, sizeof key.vertices) == 0) break;
        }
        if (table[slot]) continue;
        mesh->triangles.items[kept_count++] = mesh->triangles.items[i];
        table[slot] = kept_count;
    }
    mesh->triangles.count = kept_count;
    mem_free(table);
}

/* Returns, for each shell, whether it is closed and thinner than `max_thickness`. */
static bool *find_flat_shells(const editable_mesh *mesh, double max_thickness) {
    shell_measures *shells =
        shells_measure_all(mesh->triangles.items, mesh->triangles.count, mesh->vertices.items, mesh->shell_count);
    bool *is_flat = MEM_NEW(bool, mesh->shell_count);
    for (int i = 0; i < mesh->shell_count; i++)
        is_flat[i] = fabs(shells[i].volume) < max_thickness * shells[i].area / 2;
    for (int side = 0; side < 3 * mesh->triangles.count; side++)
        if (mesh->twins[side] == MESH_NO_TWIN) is_flat[mesh->triangles.items[side / 3].shell] = false;
    mem_free(shells);
    return is_flat;
}

static bool is_fold(const editable_mesh *mesh, int side) {
    const vec3d first = editable_mesh_compute_normal(mesh, side / 3),
                second = editable_mesh_compute_normal(mesh, mesh->twins[side] / 3);
    return vec3d_dot(first, second) < FOLD_COSINE * sqrt(vec3d_length_squared(first) * vec3d_length_squared(second));
}

/* Keeps one of two regions that meet at a fold, preferably the more opaque, and then `first`. Returns true if it
 * removed the other. */
static bool decide_regions(sheet_region *first, sheet_region *second) {
    if (first == second || first->state == REGION_REMOVED || second->state == REGION_REMOVED) return false;
    if (first->state == REGION_KEPT && second->state == REGION_KEPT) return false;
    const bool keeps_first =
        first->state == second->state ? first->masked_area <= second->masked_area : first->state == REGION_KEPT;
    first->state = keeps_first ? REGION_KEPT : REGION_REMOVED;
    second->state = keeps_first ? REGION_REMOVED : REGION_KEPT;
    return true;
}

void duplicate_faces_remove_back_sides(editable_mesh *mesh, double max_thickness) {
    const int count = mesh->triangles.count;
    bool *is_flat = find_flat_shells(mesh, max_thickness), has_removals = false;
    int *sets = MEM_NEW(int, count);
    sheet_region *regions = MEM_NEW(sheet_region, count);
    for (int side = 0; side < 3 * count; side++)
        if (is_flat[mesh->triangles.items[side / 3].shell] && !is_fold(mesh, side))
            union_find_merge_sets(sets, side / 3, mesh->twins[side] / 3);
    for (int i = 0; i < count; i++)
        regions[union_find_get_root(sets, i)].masked_area +=
            mesh->triangles.items[i].masked_fraction * editable_mesh_compute_area(mesh, i);
    for (int side = 0; side < 3 * count; side++)
        if (is_flat[mesh->triangles.items[side / 3].shell])
            has_removals |= decide_regions(&regions[union_find_get_root(sets, side / 3)],
                                           &regions[union_find_get_root(sets, mesh->twins[side] / 3)]);
    if (has_removals) {
        for (int i = 0; i < count; i++)
            if (regions[union_find_get_root(sets, i)].state == REGION_REMOVED)
                mesh_triangle_collapse(&mesh->triangles.items[i]);
        editable_mesh_remove_collapsed_triangles(mesh);
        shells_label_components(mesh, WINDING_UNIFY);
    }
    mem_free(regions);
    mem_free(sets);
    mem_free(is_flat);
}
