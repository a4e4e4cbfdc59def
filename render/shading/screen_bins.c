#include "render/shading/screen_bins.h"

/* In pixels. Each is a multiple of the size of a tile. */
static constexpr int BAND_HEIGHT = 32;
static constexpr int COLUMN_WIDTH = 64;

void screen_bins_reset(screen_bins *bins) {
    bins->rects.count = 0;
    bins->band = -1;
}

void screen_bins_free(screen_bins *bins) {
    for (int i = 0; i < bins->columns.count; i++) mem_free(bins->columns.items[i].items);
    mem_free(bins->columns.items);
    mem_free(bins->rects.items);
    mem_free(bins->selection.items);
}

static void fill_columns(screen_bins *bins, int band) {
    const int top = band * BAND_HEIGHT;
    bins->band = band;
    for (int i = 0; i < bins->columns.count; i++) bins->columns.items[i].count = 0;
    for (int i = 0; i < bins->rects.count; i++) {
        const pixel_rect rect = bins->rects.items[i];
        if (rect.y >= top + BAND_HEIGHT || rect.y + rect.height <= top) continue;
        const int last = (rect.x + rect.width - 1) / COLUMN_WIDTH;
        while (bins->columns.count <= last) VEC_PUSH(bins->columns, (rect_index_list){});
        for (int column = rect.x / COLUMN_WIDTH; column <= last; column++) VEC_PUSH(bins->columns.items[column], i);
    }
}

static bool is_in_one_bin(pixel_rect rect) {
    return rect.x >= 0 && rect.y >= 0 && rect.x % COLUMN_WIDTH + rect.width <= COLUMN_WIDTH &&
           rect.y % BAND_HEIGHT + rect.height <= BAND_HEIGHT;
}

bool screen_bins_select(screen_bins *bins, pixel_rect tile) {
    bins->selection.count = 0;
    if (!is_in_one_bin(tile)) {
        for (int i = 0; i < bins->rects.count; i++)
            if (pixel_rect_overlaps(bins->rects.items[i], tile)) VEC_PUSH(bins->selection, i);
        return bins->selection.count > 0;
    }
    if (tile.y / BAND_HEIGHT != bins->band) fill_columns(bins, tile.y / BAND_HEIGHT);
    if (tile.x / COLUMN_WIDTH >= bins->columns.count) return false;
    const rect_index_list *column = &bins->columns.items[tile.x / COLUMN_WIDTH];
    VEC_RESERVE(bins->selection, column->count);
    int count = 0;
    for (int i = 0; i < column->count; i++) {
        bins->selection.items[count] = column->items[i];
        count += pixel_rect_overlaps(bins->rects.items[column->items[i]], tile);
    }
    bins->selection.count = count;
    return bins->selection.count > 0;
}
