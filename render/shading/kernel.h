/* The entry points of the SIMD code in kernel/, which is compiled once for each instruction set. Every build gives the
 * same bytes. */
#pragma once

#include "core/base/error.h"
#include "render/image/bloom.h"
#include "render/shading/cell_cache.h"
#include "render/shading/contact_set.h"
#include "render/shading/emission_buffer.h"
#include "render/shading/mirror_set.h"
#include "render/shading/render_layer.h"
#include "render/shading/shading_constants.h"
#include "render/shading/shelter_maps.h"
#include "render/shading/streak_lights.h"
#include "render/shading/surface_table.h"
#include "render/shading/traced_pass.h"
#include "render/shading/virtual_shadow_map.h"

constexpr int TILE_WIDTH = 16;
constexpr int TILE_HEIGHT = 8;
/* The most pixels in a vector. Arrays that the kernel reads by rows have this many elements of padding. */
constexpr int KERNEL_MAX_LANES = 16;

/* Returns the tiles that `rect` overlaps. */
static inline pixel_rect kernel_expand_to_tiles(pixel_rect rect) {
    const int left = rect.x & -TILE_WIDTH, top = rect.y & -TILE_HEIGHT;
    return (pixel_rect){left, top, (rect.x + rect.width - left + TILE_WIDTH - 1) & -TILE_WIDTH,
                        (rect.y + rect.height - top + TILE_HEIGHT - 1) & -TILE_HEIGHT};
}

/* What the kernel reads. The caches are filled on demand, and never change a result. */
typedef struct {
    const frame_data *frame;
    const view_frustum *view;
    render_layer layer;
    shading_constants constants;
    cell_rect rasterized_cells, raycast_cells; /* Walls in the second and not in the first are ray cast. */

    draw_list *draws;
    surface_table *surfaces;
    cell_cache *cells;
    light_culler *lights;
    virtual_shadow_map *sun_map, *rain_map; /* Each is null if the frame has no such shadows. */
    cube_shadow_map *torch_map;
    shelter_maps *shelters;     /* Null if the frame has none. */
    mirror_set *mirrors;        /* Null if water reflects only the sky. */
    streak_light_set *streaks;  /* Null if the frame has none. */
    traced_pass *traced;        /* Null at the default quality. */
    contact_set *contacts;      /* Null for no contact shading. */
    emission_buffer *emissions; /* Null if nothing is to glow. */
} shading_context;

typedef struct {
    int width, height;
    uint32_t *pixels; /* sRGB, with a surface id in the high byte. */
    float *depths;
} frame_target;

static inline image_buffer frame_target_get_image(const frame_target *target) {
    return (image_buffer){target->width, target->height, 4, (uint8_t *)target->pixels};
}

typedef enum {
    COMPOSITE_OPAQUE,   /* Writes every pixel, with the ground or the background where there is no id. */
    COMPOSITE_IN_FRONT, /* Blends the surfaces that are nearer than the target's. */
    COMPOSITE_BEHIND,   /* Blends those that the target's hide. */
} composite_mode;

/* A part of the image, and its ids. */
typedef struct {
    pixel_rect rect; /* In whole tiles, so it may extend past the target. */
    const uint32_t *ids;
    int id_stride;
    composite_mode mode;
    float opacity;
    bool keeps_surface_ids; /* For a layer whose edges are soft. */
} visibility_region;

typedef enum {
    OVERLAY_FILL,
    OVERLAY_TINT,  /* It fades with the length of (u, v), to `parameter` times its opacity at 1. */
    OVERLAY_LINE,  /* u is 0 on the line. `parameter` is its half width in pixels. */
    OVERLAY_HALO,  /* u and v are from -1 to 1, as for a flame and a flake. */
    OVERLAY_MOON,  /* A disc with an antialiased edge and darker plains. */
    OVERLAY_FLAME, /* `parameter` is how far it leans. */
    OVERLAY_TRAIL, /* u is from the tail to the blade, and v from the hilt to the tip. */
    OVERLAY_STREAK,
    OVERLAY_FLAKE,
    OVERLAY_RING, /* Of a splash. u and v are from -1 to 1. */
    OVERLAY_DUST, /* u and v are from -1 to 1. `parameter` selects the outline. */
} overlay_shape;

/* Tints, streaks, flakes, rings and dust cover the image by `opacity`; the others add light. Colors are in sRGB. */
typedef struct {
    overlay_shape shape;
    vec3s color;
    float opacity, parameter;
    vec3s shade_color; /* For dust: the color of its underside. */
    float fade_depth;  /* For dust: it fades out over this many meters in front of a surface. */
} overlay_style;

typedef struct {
    vec3s position;
    vec2s uv;
} overlay_vertex;

/* A point in the air, and what the kernel finds there. */
typedef struct {
    vec3s position;
    float visibility; /* Under the fog. */
    float exposure;   /* To the sky: 0 under a roof, and 1 in the open. */
} air_sample;

constexpr int PATTERN_SPAN_WIDTH = TILE_WIDTH * TILE_HEIGHT;

/* Points on one row of a pattern, and what the kernel finds there. The results are RGBA with an alpha of 255. */
typedef struct {
    float u[PATTERN_SPAN_WIDTH], v;
    vec2s texel_size;                     /* In the units of u and v. */
    uint32_t colors[PATTERN_SPAN_WIDTH];  /* Unlit, in sRGB. */
    uint32_t normals[PATTERN_SPAN_WIDTH]; /* In tangent space, mapped from [-1, 1] to [0, 255]. */
} pattern_span;

typedef struct {
    const char *name;
    /* Returns the bounds of the tiles in which it left pixels for the sky. */
    pixel_rect (*shade_region)(const shading_context *context, const visibility_region *region,
                               const frame_target *target);
    /* Fills the `background` of `rect`, as background_upsample.h defines it. */
    void (*draw_sky)(const shading_context *context, pixel_rect rect, const image_buffer *background);
    void (*draw_overlay)(const view_frustum *view, const overlay_style *style, const overlay_vertex vertices[3],
                         const frame_target *target);
    /* Adds the halos of `emissions` to `target`. `*bloom` is created on first use; destroy it if the size changes. */
    void (*draw_glow)(bloom_filter **bloom, const emission_buffer *emissions, const frame_target *target);
    void (*sample_air)(const shading_context *context, air_sample *samples, int count);
    /* Evaluates the pattern and the decal of `material`. */
    void (*bake_span)(const shading_material *material, uint32_t seed, pattern_span *span);
    /* Sets the `color` and the `shade_color` of `style`. */
    void (*light_dust)(const shading_context *context, const frame_dust_puff *puff, overlay_style *style);
    /* Traces and shades the reflections of at most a tile of `points`, as hit_table_trace_reflections does. */
    void (*trace_reflections)(const shading_context *context, const reflector_point *points, int count,
                              int pattern_size, reflection_sample *samples);
} shading_kernel;

/* Returns the widest kernel that this CPU runs, or the one that the environment variable FOGSIM_SIMD names. Returns
 * null on an error. */
const shading_kernel *kernel_select(error_info *error);
