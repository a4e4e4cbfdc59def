/* Closes the seams of a mesh: open edges that nearly coincide, and T-junctions. */
#pragma once

#include "core/fracture/shells.h"

typedef struct {
    double max_distance; /* Between a vertex and the vertex or the edge that it joins. */
    /* If true, the distance is also limited to a fraction of the open edges there, which preserves fine detail. */
    bool is_limited_by_edges;
    winding_policy winding;
} seam_params;

/* Welds nearby vertices of open sides, then splits open sides at the vertices that lie on them. Closed edges are never
 * searched. `mesh` must be labeled, and is labeled afterward. */
void seams_close_all(editable_mesh *mesh, const seam_params *params);
