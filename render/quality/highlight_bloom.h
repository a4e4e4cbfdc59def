/* Adds halos around whatever is nearly white in a finished image: flames, sparks, glints and their reflections. The
 * glow of emissive surfaces is already in it. */
#pragma once

#include "render/shading/kernel.h"

/* Zero-initialize it. */
typedef struct {
    emission_buffer highlights;
    bloom_filter *filter;
    int width, height;
} highlight_bloom;

void highlight_bloom_apply(highlight_bloom *bloom, const shading_kernel *kernel, const frame_target *image);
void highlight_bloom_free(highlight_bloom *bloom);
