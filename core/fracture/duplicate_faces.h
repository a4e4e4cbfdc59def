/* Removal of the faces that a mesh lists twice. */
#pragma once

#include "core/fracture/editable_mesh.h"

/* Of the triangles with the same vertices in the same winding, keeps the first. */
void duplicate_faces_remove_copies(editable_mesh *mesh);
/* Removes one side of each two-sided sheet: a closed shell thinner than `max_thickness` that folds back on itself.
 * `mesh` must be labeled, and is labeled afterward. */
void duplicate_faces_remove_back_sides(editable_mesh *mesh, double max_thickness);
