/* Computes the reflection at each pixel, with one ray. On a rough surface the rays are interleaved, as in
 * visibility_estimator.h, and then blurred until the images that the samples of the pattern give have merged. */
#pragma once

#include "render/quality/surface_links.h"
#include "render/shading/kernel.h"

/* Zero-initialize it. */
typedef struct {
    VEC(reflection_status) statuses;
    VEC(float) tile_scales; /* For each tile: the mean pixels per radian of its rough reflections, or 0. */
    /* For each pixel: how bright its reflection is displayed, from 1; 0 unless it is a mirror. */
    VEC(uint8_t) mirror_levels;
    VEC(reflection_color) colors;
} reflection_estimator;

typedef struct {
    traced_frame *frame;
    const surface_links *links;
    const shading_kernel *kernel;
    const shading_context *contexts; /* For each thread. */
} reflection_sources;

/* Sets `reflections` and `reflection_statuses` of `sources->frame`, which are valid until the next call. */
void reflection_estimator_run(reflection_estimator *estimator, const reflection_sources *sources, thread_pool *threads);
void reflection_estimator_free(reflection_estimator *estimator);
