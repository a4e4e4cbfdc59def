/* Bloom: spreads linear RGB radiance into a soft halo, whose size is a fixed fraction of the image's. The work is
 * proportional to the area of the halos. */
#pragma once

#include "core/math/vec3.h"

/* Sources may be summed over aligned blocks of this many pixels on a side before they are added. */
constexpr int BLOOM_BLOCK_SIZE = 4;
/* The arrays of a span can be read this many elements past its end. */
constexpr int BLOOM_SPAN_PADDING = 16;

typedef struct bloom_filter bloom_filter;

/* The blurred radiance of `count` pixels of row `y`, from column `x`. The blur conserves energy. */
typedef struct {
    int x, y, count;
    const float *red, *green, *blue;
} bloom_span;

typedef void (*bloom_span_visitor)(const bloom_span *span, void *context);

/* Creates a filter for images of `width` x `height` pixels. */
[[nodiscard]] bloom_filter *bloom_create(int width, int height);
void bloom_destroy(bloom_filter *bloom);

/* Adds `radiance`, which is finite and not negative, at the pixel (`x`, `y`) of the image. */
void bloom_add_source(bloom_filter *bloom, int x, int y, vec3s radiance);
/* Blurs the sources and removes them. Calls `visit` with disjoint spans, which include every pixel that has a channel
 * above `min_radiance`. */
void bloom_resolve(bloom_filter *bloom, float min_radiance, bloom_span_visitor visit, void *context);
