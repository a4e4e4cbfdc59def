/* Blurs a finished image along the motion of its pixels while the shutter is open (after McGuire et al.). */
#pragma once

#include "render/quality/variable_blur.h"

/* Zero-initialize it, and release it with mem_free(movers.items). */
typedef struct {
    /* For each pixel of the geometry buffer: 0 for the terrain and the sky; or else 1 + the index of its instance, or
     * of its fragment after all the instances. */
    VEC(int) movers;
} motion_blur;

/* `ids` is the visibility buffer from which `traced` was filled. */
void motion_blur_record_movers(motion_blur *motion, const frame_data *frame, const traced_frame *traced,
                               const uint32_t *ids, const draw_list *draws);
/* `blur` is scratch space. */
void motion_blur_apply(const motion_blur *motion, variable_blur *blur, const frame_data *frame,
                       const traced_frame *traced, const frame_target *image, thread_pool *threads);
