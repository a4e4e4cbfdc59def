/* Draws a frame at high quality: it traces rays from the center of each pixel, and then averages several passes of the
 * renderer that read their results. */
#pragma once

#include "render/renderer_pass.h"

typedef struct quality_renderer quality_renderer;

typedef struct {
    frame_renderer *renderer;
    const shading_kernel *kernel;
    mipmap_cache *mipmaps;
    int thread_count; /* It never changes a pixel. */
} quality_renderer_owner;

/* Starts its threads. Returns null on an error. */
quality_renderer *quality_renderer_create(quality_renderer_owner owner, error_info *error);
/* Both accept null. */
void quality_renderer_destroy(quality_renderer *renderer);
void quality_renderer_invalidate_caches(quality_renderer *renderer);

/* Draws everything but the HUD into the RGB image `output`. `profiler` may be null. */
bool quality_renderer_draw(quality_renderer *renderer, const frame_data *frame, const image_buffer *output,
                           zone_profiler *profiler, error_info *error);
