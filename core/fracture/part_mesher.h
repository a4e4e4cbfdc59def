/* Converts a part of a scene to the mesh that the repair reads. */
#pragma once

#include "core/fracture/editable_mesh.h"

/* Returns the triangles of `part` in object space, with the `source_face` of its pieces as their `source_triangle`. The
 * parts of a compound are converted in order, until their triangles exceed `max_triangle_count`. */
[[nodiscard]] editable_mesh part_mesher_create_mesh(const scene_solid *solids, const scene_part *part,
                                                    int max_triangle_count);
