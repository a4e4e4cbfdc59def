/* The order of the repair steps, and their tolerances. */
#include "core/fracture/mesh_repair.h"

#include "core/fracture/cavities.h"
#include "core/fracture/duplicate_faces.h"
#include "core/fracture/mesh_union.h"
#include "core/fracture/open_shells.h"
#include "core/fracture/seams.h"

/* Fractions of the mesh's diameter. */
static constexpr double SEAM_DISTANCE = 2e-4;
static constexpr double MAX_SHEET_THICKNESS = 4e-5;
static constexpr double UNION_TOLERANCES[] = {4e-6, 5e-7, 3e-5}; /* In the order that they are tried. */

/* Replaces the triangles of `repaired` with the union of those of `surface`, if that succeeds and differs. */
static void merge_shells(repaired_mesh *repaired, const closed_mesh *surface, double diameter) {
    union_status status = UNION_INEXACT;
    editable_mesh merged = {};
    for (int i = 0; i < COUNT_OF(UNION_TOLERANCES) && status == UNION_INEXACT; i++)
        status = mesh_union_merge_shells(surface, UNION_TOLERANCES[i] * diameter, &merged);
    repaired->may_overlap &= status != UNION_MERGED && status != UNION_UNCHANGED;
    if (status != UNION_MERGED) return;
    /* Without overlaps, one shell suffices, and it includes the cavities. */
    for (int i = 0; i < merged.triangles.count; i++) merged.triangles.items[i].shell = 0;
    merged.shell_count = repaired->mesh.shell_count;
    editable_mesh_free(&repaired->mesh);
    repaired->mesh = merged;
}

/* Orients and merges the closed shells of `repaired`. Its last `decal_count` triangles are left as they are. */
static void resolve_overlaps(repaired_mesh *repaired, int decal_count, double diameter) {
    editable_mesh *mesh = &repaired->mesh;
    mesh->triangles.count -= decal_count;
    mesh_triangle *decals = MEM_COPY(&mesh->triangles.items[mesh->triangles.count], decal_count);
    repaired->may_overlap = mesh->shell_count > 1;
    cavities_classify_shells(mesh);
    if (mesh->triangles.count <= REPAIR_MAX_UNION_TRIANGLES) {
        editable_mesh copy = editable_mesh_clone(mesh);
        closed_mesh surface = closed_mesh_create(&copy);
        merge_shells(repaired, &surface, diameter);
        closed_mesh_free(&surface);
    }
    for (int i = 0; i < decal_count; i++) VEC_PUSH(mesh->triangles, decals[i]);
    mem_free(decals);
}

repaired_mesh mesh_repair_run(editable_mesh source, double thickness) {
    repaired_mesh repaired = {.mesh = source};
    editable_mesh *mesh = &repaired.mesh;
    if (mesh->triangles.count == 0) return repaired;
    const aabb3d bounds = editable_mesh_compute_bounds(mesh);
    const double diameter = aabb3d_compute_diagonal(&bounds);
    duplicate_faces_remove_copies(mesh);
    shells_label_components(mesh, WINDING_UNIFY);
    duplicate_faces_remove_back_sides(mesh, MAX_SHEET_THICKNESS * diameter);
    if (mesh->open_side_count > 0) {
        seams_close_all(mesh, &(seam_params){SEAM_DISTANCE * diameter, true, WINDING_UNIFY});
        /* Welding can join the two sides of a sheet. */
        duplicate_faces_remove_back_sides(mesh, MAX_SHEET_THICKNESS * diameter);
    }
    const int decal_count = open_shells_close_all(mesh, &(open_shell_params){thickness, diameter});
    resolve_overlaps(&repaired, decal_count, diameter);
    return repaired;
}
