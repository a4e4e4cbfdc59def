/* Distinguishes cavities from inverted shells by ray-cast winding numbers. */
#pragma once

#include "core/fracture/editable_mesh.h"

/* Classifies a shell as a cavity if it lies entirely inside a solid shell of opposite winding, and merges it into
 * that shell. Orients every triangle out of the solid. The shells must be closed. */
void cavities_classify_shells(editable_mesh *mesh);
