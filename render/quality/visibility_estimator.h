/* Computes the visibility map of each light, and of the ambient light.
 *
 * Sparse rays first find the blocks that are neither fully lit nor fully shadowed. In those, the pixels of each square
 * of INTERLEAVE_SIZE trace different parts of one pattern (Keller and Heidrich's interleaved sampling), and a filter
 * averages exactly one such square around each pixel. Every pixel thus gets the same samples, and there is no noise. */
#pragma once

#include "render/quality/surface_links.h"

/* Zero-initialize it. */
typedef struct {
    VEC(uint8_t) block_states;
    VEC(uint8_t) samples, filtered_rows; /* For each pixel, with a margin of rows. */
    mem_arena maps;
} visibility_estimator;

/* Sets `frame->visibility_maps`, which are valid until the next call. */
void visibility_estimator_run(visibility_estimator *estimator, traced_frame *frame, const surface_links *links,
                              thread_pool *threads);
void visibility_estimator_free(visibility_estimator *estimator);
