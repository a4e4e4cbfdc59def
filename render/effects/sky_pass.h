/* Draws the sky at a fraction of the resolution, and upsamples it into the pixels that shading has left for it. */
#pragma once

#include "render/effects/overlay_pass.h"

/* Zero-initialize it. Only its memory is kept from frame to frame. */
typedef VEC(uint8_t) sky_buffer;

/* `tiles` contains all those pixels, and may be empty. */
void sky_pass_draw(sky_buffer *buffer, const overlay_pass *pass, pixel_rect tiles);
