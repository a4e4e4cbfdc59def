/* The light that the visible surfaces of a frame emit, by pixel, from which their glow is drawn. */
#pragma once

#include "core/base/memory.h"
#include "render/geometry/view_frustum.h"

/* A brighter emitter is stored at this radiance, with its hue kept. */
constexpr float MAX_STORED_EMISSION = 4;

/* Zero-initialize it. It allocates nothing until a tile is added. */
typedef struct {
    pixel_rect tiled_rect;
    /* Over `tiled_rect`, and zero outside `tiles`. Each byte is the square root of a channel's fraction of
     * MAX_STORED_EMISSION; red is the low byte. */
    uint32_t *pixels;
    bool *has_tile;
    VEC(pixel_rect) tiles;
} emission_buffer;

/* Empties `buffer` for an image whose tiles cover `tiled_rect`. */
void emission_buffer_begin(emission_buffer *buffer, pixel_rect tiled_rect);
void emission_buffer_free(emission_buffer *buffer);

bool emission_buffer_has_tile(const emission_buffer *buffer, pixel_rect tile);
/* Adds `tile` unless it is present, and returns its first pixel. */
uint32_t *emission_buffer_add_tile(emission_buffer *buffer, pixel_rect tile);
