/* Blurs a finished image by the circles of confusion of a thin lens. A pixel on a silhouette has samples of two
 * surfaces. It takes the blur of the foreground, so its other samples are first replaced by the blurred background. */
#pragma once

#include "render/quality/accumulation_buffer.h"
#include "render/quality/thin_lens.h"

/* Zero-initialize it. The arrays have an element for each pixel of the image. */
typedef struct {
    thin_lens lens;
    VEC(float) depths;             /* At the center of the pixel; infinite where there is no surface. */
    VEC(float) min_inverse_depths; /* Of the samples that are in the foreground. */
    accumulation_buffer foreground_sums;
    VEC(uint32_t) foregrounds; /* The mean of those samples in RGBA, premultiplied by their coverage. */
} depth_of_field;

bool depth_of_field_is_enabled(const frame_camera *camera, const view_frustum *view);
/* `geometry_target` has the depths of the pass that filled `traced`. */
void depth_of_field_begin(depth_of_field *effect, const traced_frame *traced, const frame_camera *camera,
                          const frame_target *geometry_target);
/* Overwrites the pixels of `pass`. Several threads may call it at once. */
void depth_of_field_add_pass(depth_of_field *effect, const frame_target *pass);
/* `image` is the mean of the passes, and `blur` is scratch space. */
void depth_of_field_apply(depth_of_field *effect, variable_blur *blur, const traced_frame *traced,
                          const frame_target *image, thread_pool *threads);
void depth_of_field_free(depth_of_field *effect);
