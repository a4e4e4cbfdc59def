/* The circles of confusion of a thin lens. */
#pragma once

#include "render/quality/variable_blur.h"

typedef struct {
    float scale; /* Pixels of radius for each unit of inverse depth. */
    float inverse_focus;
    float max_radius; /* Pixels. */
} thin_lens;

/* Returns a radius in pixels, which is negative in front of the focal plane. A `depth` of 0 is infinitely far. */
static inline float thin_lens_compute_signed_radius(const thin_lens *lens, float depth) {
    return lens->scale * (lens->inverse_focus - (depth > 0 ? 1 / depth : 0));
}

static inline float thin_lens_clamp_radius(const thin_lens *lens, float signed_radius) {
    return CLAMP(fabsf(signed_radius), BLUR_SHARP_RADIUS, lens->max_radius);
}
