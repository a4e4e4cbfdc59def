/* Turns any triangle mesh into the closed boundary of a solid, with as little visible change as possible. */
#pragma once

#include "core/fracture/editable_mesh.h"

/* The shells of a mesh with more triangles are not merged. */
constexpr int REPAIR_MAX_UNION_TRIANGLES = 200'000;

typedef struct {
    editable_mesh mesh; /* Each shell is closed and faces out of the solid. It is empty if the source has no area. */
    bool may_overlap;   /* The shells could not be merged, and may overlap each other. */
} repaired_mesh;

/* Takes the memory of `source`, and repairs it: removes duplicate faces, unifies the winding, closes seams and
 * T-junctions, caps holes, thickens sheets, and merges overlapping shells. A positive `thickness` makes every open
 * shell a sheet that thick; 0 selects the defaults. Release the result with editable_mesh_free(&result.mesh). */
[[nodiscard]] repaired_mesh mesh_repair_run(editable_mesh source, double thickness);
