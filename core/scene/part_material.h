/* Material resolution for parts with submeshes or texture images. */
#pragma once

#include "core/scene/scene.h"

/* Returns the material of `submesh`, with the overrides of `part` applied. */
scene_material part_material_resolve_submesh(const scene_part *part, const scene_submesh *submesh);

/* Returns the mean surface color, including texture images. */
vec3s part_material_compute_mean_color(const scene_part *part, const scene_solid *solid);
/* Returns the fraction of `triangle` that the alpha mask of its own material discards, estimated from ten samples. */
float part_material_compute_masked_fraction(const scene_mesh *mesh, int triangle);

/* Returns true if what is behind a surface shows through it, other than through a mask's holes. `details` may be null.
 */
static inline bool part_material_is_translucent(const material_details *details) {
    return details && (details->alpha_mode == ALPHA_BLEND || details->transmission > 0);
}
