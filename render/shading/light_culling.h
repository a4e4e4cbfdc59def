/* Tiled light culling: for each tile of the image, the point lights that can affect it. Only the map's walls and closed
 * doors stop such a light, so its shadow is a table of how far it reaches in each horizontal direction. */
#pragma once

#include "render/shading/screen_bins.h"

/* Directions are spaced evenly along a diamond, which needs no trigonometry to invert. */
constexpr int LIGHT_RAYS_PER_QUADRANT = 48;
constexpr int LIGHT_RAY_COUNT = 4 * LIGHT_RAYS_PER_QUADRANT;
/* A light is at full strength up to this many meters past a wall's face, and gone at twice as many. */
constexpr float LIGHT_WALL_PENETRATION = 1.0F / 3;

typedef struct {
    vec3s position;
    vec3s color; /* Divided by pi. */
    float inverse_range_squared;
    float falloff_exponent; /* Of the squared distance. */
    const float *distances; /* LIGHT_RAY_COUNT + 2 of them; null if no wall is in the way. */
    int index;              /* Among the point lights of the frame. */
} shading_light;

typedef struct light_entry light_entry;

/* Zero-initialize it. */
typedef struct {
    const frame_data *frame;
    VEC(light_entry) entries; /* The lights in view. */
    screen_bins bins;         /* It has the pixels that each of them may light. */
    VEC(shading_light) tile_lights;
} light_culler;

shading_light light_culling_convert(const scene_light *light);

void light_culler_begin(light_culler *culler, const frame_data *frame, const view_frustum *view);
void light_culler_free(light_culler *culler);
/* Finds the lights whose ranges overlap `tile` in the image. Returns false if there are none. */
static inline bool light_culler_select_by_pixels(light_culler *culler, pixel_rect tile) {
    return screen_bins_select(&culler->bins, tile);
}

/* Sets `culler->tile_lights` to those of them that reach the tile's surfaces, which lie within `bounds`. */
void light_culler_select_by_bounds(light_culler *culler, const aabb *bounds);
