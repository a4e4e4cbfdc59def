/* The skinned vertices of a frame's poses. Each is computed when a pass first draws it. */
#pragma once

#include "core/base/memory.h"
#include "core/frame/frame.h"

typedef struct {
    VEC(scene_vertex) vertices; /* Empty until the pose is drawn in the current frame. */
} skin_entry;

typedef VEC(skin_entry) skin_cache; /* By part_pose.index. */

/* Invalidates every entry. Only the memory that the previous frame used is kept. */
void skin_cache_begin_frame(skin_cache *cache);
void skin_cache_free(skin_cache *cache);

/* Returns the vertices of `mesh` in `pose`, which are valid until the next frame. */
const scene_vertex *skin_cache_get_vertices(skin_cache *cache, const skinned_mesh *mesh, const part_pose *pose);
