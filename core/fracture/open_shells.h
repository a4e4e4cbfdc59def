/* Closes each open shell of a mesh in the way that changes its appearance least: as a solid with capped holes, as a
 * sheet with a thickness, or as a decal. */
#pragma once

#include "core/fracture/editable_mesh.h"

typedef struct {
    double thickness; /* Of a sheet; 0 selects a default that depends on the size of the mesh and of the sheet. */
    double diameter;  /* Of the mesh. */
} open_shell_params;

/* Closes the shells of the labeled `mesh`, which keep their numbers. With an explicit thickness no hole is capped.
 *
 * A shell with an alpha mask, open or closed, is a thin sheet, since whatever fills it would be visible.
 *
 * A decal is a sheet that lies on a solid. Its triangles move to the end of `mesh`, each with a reversed copy, so that
 * it is closed and has no volume. Returns the number of those triangles. */
int open_shells_close_all(editable_mesh *mesh, const open_shell_params *params);
