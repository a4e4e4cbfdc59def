/* Flames, sparks, rain and snow under depth of field. They have no depth in the image, so the passes omit them, and
 * each is then drawn over the blurred image with its own circle of confusion. */
#pragma once

#include "render/effects/overlay_pass.h"
#include "render/quality/thin_lens.h"

/* Zero-initialize it, and release it with mem_free(lights.items). */
typedef struct {
    frame_data frame;
    VEC(frame_light) lights;
} spriteless_frame;

/* Returns a copy of `frame` in `storage` that has no sprites, nor the splashes that go with its raindrops. */
const frame_data *lens_sprites_remove(spriteless_frame *storage, const frame_data *frame);
/* Draws the sprites of the frame of `pass` on its target, whose depths hide them. */
void lens_sprites_draw(const overlay_pass *pass, const thin_lens *lens, thread_pool *threads);
