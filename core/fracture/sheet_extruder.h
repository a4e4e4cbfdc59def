/* Gives open shells a thickness. */
#pragma once

#include "core/fracture/editable_mesh.h"

/* Closes each shell of the labeled `mesh` whose element of `thicknesses` is positive. Its surface stays in place, a
 * reversed copy lies that far behind it, and a strip of triangles joins their boundaries. New triangles have the
 * `source_triangle` of the surface. Only the first `triangle_count` triangles are read, and `twins` must describe
 * them. */
void sheet_extruder_extrude_all(editable_mesh *mesh, int triangle_count, const double *thicknesses);
