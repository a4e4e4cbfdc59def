/* A rectangle of pixels. */
#pragma once

#include "core/math/scalar.h"

typedef struct {
    int x, y, width, height;
} pixel_rect;

/* The rows or the columns from `first` to `end` - 1. */
typedef struct {
    int first, end;
} pixel_range;

/* Every member of the result is 0 if `a` and `b` share no pixel. */
static inline pixel_rect pixel_rect_intersect(pixel_rect a, pixel_rect b) {
    const int left = MAX(a.x, b.x), right = MIN(a.x + a.width, b.x + b.width);
    const int top = MAX(a.y, b.y), bottom = MIN(a.y + a.height, b.y + b.height);
    return left < right && top < bottom ? (pixel_rect){left, top, right - left, bottom - top} : (pixel_rect){};
}

/* A rectangle without pixels adds nothing. */
static inline pixel_rect pixel_rect_unite(pixel_rect a, pixel_rect b) {
    if (a.width == 0 || b.width == 0) return a.width == 0 ? b : a;
    const int left = MIN(a.x, b.x), top = MIN(a.y, b.y);
    return (pixel_rect){left, top, MAX(a.x + a.width, b.x + b.width) - left, MAX(a.y + a.height, b.y + b.height) - top};
}

static inline bool pixel_rect_overlaps(pixel_rect a, pixel_rect b) {
    return (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) & (b.y < a.y + a.height);
}

static inline int pixel_rect_get_area(pixel_rect rect) {
    return rect.width * rect.height;
}
