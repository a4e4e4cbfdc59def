/* A list of pixel rectangles, which may overlap, and the area that they cover. */
#pragma once

#include "core/math/pixel_rect.h"

#include <stdint.h>

typedef struct {
    const pixel_rect *items;
    int count;
} pixel_rect_list;

/* Returns the index of the first rectangle that is empty or not entirely within `bounds`, or -1. */
int pixel_rect_list_find_invalid(pixel_rect_list rects, pixel_rect bounds);
/* Sets each of the `width` elements of `flags` to 1 if a rectangle covers that pixel of row `y`, and otherwise to 0.
 * Returns the number of covered pixels. */
int pixel_rect_list_rasterize_row(pixel_rect_list rects, int y, int width, uint8_t *flags);
/* Returns true if `rects` cover every pixel of an image of `width` x `height`. */
bool pixel_rect_list_covers_image(pixel_rect_list rects, int width, int height);
