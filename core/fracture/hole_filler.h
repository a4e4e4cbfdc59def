/* Triangulates the boundary loops of a mesh, planar or not. */
#pragma once

#include "core/fracture/editable_mesh.h"

/* Appends triangles that close every shell of the labeled `mesh`. Each has the `shell` and the `source_triangle` of a
 * triangle on its loop. `twins` still describes the earlier triangles, without the new ones. */
void hole_filler_fill_all(editable_mesh *mesh);
