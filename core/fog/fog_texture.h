/* The fog of war as a texture, for shading and the minimap. */
#pragma once

#include "core/math/geometry.h"

#include <stdint.h>

typedef struct {
    uint8_t visible, explored;
} fog_texel;

/* Room fog is evaluated per pixel, as min(1, cone visibility * `cone_weight` + `room_visibility`). */
typedef struct {
    uint8_t room_visibility; /* The visibility that lit rooms contribute. */
    uint8_t cone_weight;     /* The factor on the view cone's visibility. */
} room_texel;

typedef enum { ROOM_PHASE_INSIDE, ROOM_PHASE_ENTERING, ROOM_PHASE_LEAVING, ROOM_PHASE_CORRIDOR } room_phase;

typedef struct {
    cell_rect bounds;
    cell_rect known_bounds;  /* Every texel outside it is zero. */
    const fog_texel *texels; /* Row-major over `bounds`, without padding: an RG8 texture. */
} fog_texture;

static inline fog_texel fog_texture_get_texel(const fog_texture *texture, grid_cell cell) {
    return rect_contains_cell(texture->known_bounds, cell) ? texture->texels[rect_get_cell_index(texture->bounds, cell)]
                                                           : (fog_texel){0, 0};
}

/* Returns the greater of the two channels, in [0, 255]. */
static inline int fog_texture_get_opacity(const fog_texture *texture, grid_cell cell) {
    const fog_texel texel = fog_texture_get_texel(texture, cell);
    return MAX(texel.visible, texel.explored);
}
