/* Composites translucent surfaces back to front. Each layer has a small visibility buffer, and is shaded by the same
 * kernel as the opaque image. */
#pragma once

#include "render/effects/overlay_pass.h"
#include "render/geometry/instance_geometry.h"

/* Sorts and draws `layers`, and then the translucent triangles. `geometry` is the pass that deferred both. */
void blend_pass_draw_layers(const overlay_pass *pass, const geometry_pass *geometry, blend_layer_list *layers);
/* Fades whatever hides the hero from a camera that follows it, by how much of the hero it hides. */
void blend_pass_reveal_hero(const overlay_pass *pass, const geometry_pass *geometry);
