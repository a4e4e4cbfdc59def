/* The Boolean union of the shells of a closed mesh, which also resolves self-intersections. */
#pragma once

#include "core/fracture/closed_mesh.h"

typedef enum {
    UNION_UNCHANGED, /* No shells overlap or touch. */
    UNION_MERGED,
    UNION_INEXACT, /* Features of about the size of the tolerance left gaps. Another tolerance may succeed. */
    UNION_OVER_BUDGET
} union_status;

/* Computes the boundary of the points about which `surface` has a nonzero winding number. Features within `tolerance`
 * of each other coincide. For UNION_MERGED, `merged` receives a closed mesh whose triangles keep their
 * `source_triangle`, and whose vertices start with those of `surface`; otherwise it is empty. The work is limited to a
 * multiple of the triangle count. */
union_status mesh_union_merge_shells(const closed_mesh *surface, double tolerance, editable_mesh *merged);
