/* Rasterizes rectangles one row at a time, so that no mask of the complete image is needed. */
#include "core/math/pixel_rect_list.h"

#include "core/base/memory.h"

#include <string.h>

int pixel_rect_list_find_invalid(pixel_rect_list rects, pixel_rect bounds) {
    for (int i = 0; i < rects.count; i++) {
        const pixel_rect rect = rects.items[i], clipped = pixel_rect_intersect(rect, bounds);
        if (clipped.width == 0 || clipped.width != rect.width || clipped.height != rect.height) return i;
    }
    return -1;
}

int pixel_rect_list_rasterize_row(pixel_rect_list rects, int y, int width, uint8_t *flags) {
    memset(flags, 0, (size_t)width);
    bool has_span = false;
    for (int i = 0; i < rects.count; i++) {
        const pixel_rect span = pixel_rect_intersect(rects.items[i], (pixel_rect){0, y, width, 1});
        if (span.width == 0) continue;
        memset(flags + span.x, 1, (size_t)span.width);
        has_span = true;
    }
    if (!has_span) return 0;
    int covered_count = 0;
    for (int x = 0; x < width; x++) covered_count += flags[x];
    return covered_count;
}

bool pixel_rect_list_covers_image(pixel_rect_list rects, int width, int height) {
    uint8_t *flags = MEM_NEW(uint8_t, width);
    int y = 0;
    while (y < height && pixel_rect_list_rasterize_row(rects, y, width, flags) == width) y++;
    mem_free(flags);
    return y == height;
}
