/* Planar, cylindrical and spherical texture mapping. It depends on the part alone, so it moves with the instance. */
#pragma once

#include "render/geometry/primitive_mesh.h"

/* Returns true if the material is scaled to its solid, as a decal or an object's own image is, and false if it repeats
 * by the meter. */
static inline bool uv_mapping_is_fitted(const scene_material *material) {
    return material->texture == TEXTURE_CRATE || material->texture == TEXTURE_POTTERY ||
           (material->image && material->texture == TEXTURE_NONE);
}

/* Returns the texture coordinates of `vertex`, with v upward: fractions of the solid if fitted, and otherwise meters.
 */
vec2s uv_mapping_compute_uv(const mesh_vertex *vertex, const scene_part *part, const scene_solid *solid);

/* Converts to the coordinates of an image, whose rows run from the top. */
static inline vec2s uv_mapping_flip_v(vec2s uv) {
    return (vec2s){{uv.x, 1 - uv.y}};
}
