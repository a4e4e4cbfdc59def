/* Copies of an imported mesh: without some of its nodes, or in a pose. They share its other data. */
#pragma once

#include "core/animation/skinning.h"

/* Returns `source` without the primitives of the nodes for which `is_hidden` is true, and with the center of the
 * remaining base at the origin. Returns nullptr if no triangle remains. */
const scene_mesh *mesh_variant_hide_nodes(const scene_mesh *source, const bool *is_hidden, mem_arena *arena);
/* Returns the source of `mesh` in the pose of `clip` at `seconds`. */
const scene_mesh *mesh_variant_bake_pose(const skinned_mesh *mesh, int clip, double seconds, mem_arena *arena);
