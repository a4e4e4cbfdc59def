/* The planar reflections of a frame. Shading requests one for each tile that has level water, and the requests are
 * merged into a few rectangles, each of which is drawn from a mirrored camera. */
#pragma once

#include "core/base/memory.h"
#include "render/geometry/view_frustum.h"

/* Water shares a mirror if its height is nearest to the same multiple of this, in meters. */
constexpr float MIRROR_HEIGHT_STEP = 1.0F / 32;
/* The least y of the normal of a surface that is level. */
constexpr float MIRROR_MIN_NORMAL_Y = 0.98F;

typedef struct {
    pixel_rect rect;              /* In the frame's image. */
    float min_height, max_height; /* Of the water, in meters. */
    /* These are set once it is drawn. */
    view_frustum view;
    const uint32_t *pixels; /* sRGB over the image of `view`, with a further element; null if it is not drawn. */
} planar_mirror;

/* Zero-initialize it. */
typedef struct {
    const view_frustum *view;
    bool is_collecting;   /* `mirrors` are not drawn yet, so a tile that needs one is deferred. */
    planar_mirror ground; /* Drawn before any request, if puddles can form anywhere on the ground. */
    VEC(planar_mirror) mirrors;
    VEC(pixel_rect) deferred_tiles; /* Neighbors in a row are joined. */
} mirror_set;

void mirror_set_begin(mirror_set *set, const view_frustum *view);
void mirror_set_free(mirror_set *set);

/* Requests the reflection in water at `height` for the pixels of `rect`. Returns false if that needs no
 * further mirror. */
bool mirror_set_request(mirror_set *set, pixel_rect rect, float height);
void mirror_set_defer_tile(mirror_set *set, pixel_rect tile);
/* Ends the requests, merges their mirrors, and sorts those by area, largest first. */
void mirror_set_end_requests(mirror_set *set);

/* Returns the drawn mirror over `tile` that is nearest to `height`, or null if none is near. */
const planar_mirror *mirror_set_find(const mirror_set *set, pixel_rect tile, float height);
