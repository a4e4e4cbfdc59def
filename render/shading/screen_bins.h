/* Finds the rectangles that overlap a tile. They are binned by column, for one band of rows at a time. */
#pragma once

#include "core/base/memory.h"
#include "render/geometry/view_frustum.h"

typedef VEC(int) rect_index_list;

/* Zero-initialize it. */
typedef struct {
    VEC(pixel_rect) rects; /* Within the image. */
    int band;              /* For which `columns` is valid, or -1. */
    VEC(rect_index_list) columns;
    rect_index_list selection;
} screen_bins;

/* Removes the rectangles. The caller then appends to `bins->rects`. */
void screen_bins_reset(screen_bins *bins);
void screen_bins_free(screen_bins *bins);
/* Sets `bins->selection` to the indices of the rectangles that overlap `tile`, in order. Returns false if none does.
 * Any rectangle can be given, but only a tile is fast. */
bool screen_bins_select(screen_bins *bins, pixel_rect tile);
