/* Convolves a plane of floats with an antialiased disc, in a time that is linear in its radius. */
#pragma once

#include "core/base/memory.h"
#include "render/geometry/view_frustum.h"

/* Zero-initialize it, and release it with mem_free(values.items). */
typedef struct {
    pixel_rect rect;
    VEC(float) values; /* In rows of `rect.width`. */
} float_plane;

/* Returns the values of `plane`, which are uninitialized. */
float *float_plane_resize(float_plane *plane, pixel_rect rect);
/* Returns the pixels that a disc of `radius` reaches from those of `rect`. */
pixel_rect disc_filter_expand_rect(pixel_rect rect, float radius);
/* Sets `output` to the mean of `input` within `radius` of each pixel of `rect`. `input` is 0 outside its own rectangle,
 * which lies within disc_filter_expand_rect(`rect`, `radius`). */
void disc_filter_apply(const float_plane *input, float radius, pixel_rect rect, float_plane *output);
