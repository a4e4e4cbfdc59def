/* The parts of renderer.c on which quality_renderer.c builds. */
#pragma once

#include "render/renderer.h"
#include "render/shading/kernel.h"

/* One pass over the image. It is valid until the renderer's next one. */
typedef struct {
    frame_target target;
    const uint32_t *ids; /* Of the opaque surfaces, in rows of whole tiles. */
    const draw_list *draws;
} pass_image;

/* Returns a renderer with a GL context on the calling thread, which alone may use it. It shares the mipmaps of `owner`.
 * Returns null on an error. */
frame_renderer *renderer_create_helper(frame_renderer *owner, error_info *error);
/* Draws everything but the HUD, without antialiasing. `traced` is null at the default quality. */
bool renderer_draw_pass(frame_renderer *renderer, const frame_data *frame, const view_frustum *view, render_layer layer,
                        traced_pass *traced, pass_image *image, error_info *error);
/* Returns a context for shading what rays hit. It is valid until the renderer's next pass. */
shading_context renderer_begin_hit_shading(frame_renderer *renderer, const frame_data *frame, traced_pass *traced);
