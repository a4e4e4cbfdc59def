/* Morphing and linear blend skinning. */
#pragma once

#include "core/animation/rig_pose.h"
#include "core/base/memory.h"
#include "core/scene/skinned_mesh.h"

/* `source` must have a rig with clips, and outlive the result. */
const skinned_mesh *skinning_bind_mesh(const scene_mesh *source, mem_arena *arena);

/* Returns true if no coordinate of `box` is NaN or past 1e6 units. */
bool skinning_is_in_range(const aabb *box);
/* Copies what `mesh` needs of `pose`, whose transforms are up to date, to `arena`. A joint that would move a vertex
 * out of range collapses to the origin, so every posed vertex is finite. */
mesh_pose skinning_make_pose(const skinned_mesh *mesh, const rig_pose *pose, mem_arena *arena);
/* Returns the pose of `clip` at `seconds`, or the rest pose for RIG_NONE. */
mesh_pose skinning_sample_pose(const skinned_mesh *mesh, int clip, double seconds, mem_arena *arena);

/* Writes every `step`-th vertex in `pose` to consecutive elements of `out`. With a `step` above 1, flat-shaded vertices
 * get no normal. */
void skinning_deform_vertices(const skinned_mesh *mesh, const mesh_pose *pose, int step, scene_vertex *out);

/* Returns the node of the joint that has the greatest weight for `vertex`. */
int skinning_find_dominant_node(const skinned_mesh *mesh, int vertex);
