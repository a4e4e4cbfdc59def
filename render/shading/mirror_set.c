#include "render/shading/mirror_set.h"

static constexpr int MAX_MIRROR_COUNT = 64;
/* A mirror's fixed cost equals that of shading about this fraction of the image. */
static constexpr float OVERHEAD_FRACTION = 0.015F;
/* Water whose own mirror is not drawn uses another within this many meters of its height. */
static constexpr float MAX_HEIGHT_ERROR = 0.15F;

void mirror_set_begin(mirror_set *set, const view_frustum *view) {
    set->view = view;
    set->is_collecting = true;
    set->ground = (planar_mirror){};
    set->mirrors.count = 0;
    set->deferred_tiles.count = 0;
}

void mirror_set_free(mirror_set *set) {
    mem_free(set->mirrors.items);
    mem_free(set->deferred_tiles.items);
}

/* Extends `mirror` by `other` and returns true, if they are at one height and that costs less than drawing both. */
static bool try_merge(const mirror_set *set, planar_mirror *mirror, const planar_mirror *other) {
    if (rintf(mirror->min_height / MIRROR_HEIGHT_STEP) != rintf(other->min_height / MIRROR_HEIGHT_STEP)) return false;
    const pixel_rect united = pixel_rect_unite(mirror->rect, other->rect);
    const int added_area =
        pixel_rect_get_area(united) - pixel_rect_get_area(mirror->rect) - pixel_rect_get_area(other->rect);
    if ((float)added_area > OVERHEAD_FRACTION * (float)(set->view->width * set->view->height)) return false;
    *mirror = (planar_mirror){united, MIN(mirror->min_height, other->min_height),
                              .max_height = MAX(mirror->max_height, other->max_height)};
    return true;
}

static bool covers_rect(const planar_mirror *mirror, pixel_rect rect) {
    return mirror->pixels &&
           pixel_rect_get_area(pixel_rect_unite(mirror->rect, rect)) == pixel_rect_get_area(mirror->rect);
}

bool mirror_set_request(mirror_set *set, pixel_rect rect, float height) {
    if (height >= set->view->position.y) return false;
    if (fabsf(height) < MIRROR_HEIGHT_STEP / 2 && covers_rect(&set->ground, rect)) return false;
    const planar_mirror request = {rect, height, .max_height = height};
    for (int i = 0; i < set->mirrors.count; i++)
        if (try_merge(set, &set->mirrors.items[i], &request)) return true;
    if (set->mirrors.count < MAX_MIRROR_COUNT) VEC_PUSH(set->mirrors, request);
    return true;
}

void mirror_set_defer_tile(mirror_set *set, pixel_rect tile) {
    pixel_rect *last =
        set->deferred_tiles.count > 0 ? &set->deferred_tiles.items[set->deferred_tiles.count - 1] : nullptr;
    if (last && last->y == tile.y && last->x + last->width == tile.x) {
        last->width += tile.width;
    } else {
        VEC_PUSH(set->deferred_tiles, tile);
    }
}

/* Returns true if it merged a pair. */
static bool merge_first_pair(mirror_set *set) {
    planar_mirror *mirrors = set->mirrors.items;
    for (int second = 1; second < set->mirrors.count; second++) {
        for (int first = 0; first < second; first++) {
            if (!try_merge(set, &mirrors[first], &mirrors[second])) continue;
            set->mirrors.count--;
            mirrors[second] = mirrors[set->mirrors.count];
            return true;
        }
    }
    return false;
}

/* Mirrors with equal areas and heights give the same pixels in either order. */
static int compare_mirrors(const void *first, const void *second) {
    const planar_mirror *a = first, *b = second;
    const int area_order = THREE_WAY_COMPARE(pixel_rect_get_area(b->rect), pixel_rect_get_area(a->rect));
    return area_order != 0 ? area_order : THREE_WAY_COMPARE(a->min_height, b->min_height);
}

void mirror_set_end_requests(mirror_set *set) {
    while (merge_first_pair(set)) continue;
    VEC_SORT(set->mirrors, compare_mirrors);
    set->is_collecting = false;
}

const planar_mirror *mirror_set_find(const mirror_set *set, pixel_rect tile, float height) {
    const planar_mirror *nearest = nullptr;
    float min_error = MAX_HEIGHT_ERROR;
    for (int i = 0; i <= set->mirrors.count; i++) {
        const planar_mirror *mirror = i < set->mirrors.count ? &set->mirrors.items[i] : &set->ground;
        const float error = fabsf(height - CLAMP(height, mirror->min_height, mirror->max_height));
        if (!covers_rect(mirror, tile) || error >= min_error) continue;
        nearest = mirror;
        min_error = error;
    }
    return nearest;
}
