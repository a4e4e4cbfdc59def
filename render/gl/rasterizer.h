/* Rasterizes screen-space triangles with OpenGL into ids and depths. Vertices arrive clipped and snapped to a subpixel
 * grid that GL represents exactly, so coverage does not depend on the driver's vertex arithmetic. */
#pragma once

#include "core/base/error.h"
#include "core/math/pixel_rect.h"
#include "render/gl/backend.h"
#include "render/image/mipmap.h"

constexpr int RASTER_SUBPIXEL_BITS = 8;
constexpr int RASTER_SUBPIXELS = 1 << RASTER_SUBPIXEL_BITS;
/* Vertices lie within RASTER_HALF_RANGE pixels of RASTER_CENTER, on both axes. */
constexpr int RASTER_CENTER = 4096;
constexpr int RASTER_HALF_RANGE = 8192;
/* The number of coverage levels of the dither. Every 3 x 3 pixels contain each level once. */
constexpr int RASTER_FULL_COVERAGE = 9;

typedef struct {
    float x, y, z; /* Normalized device coordinates. */
    uint32_t id;
} raster_vertex;

/* What a discard test interpolates. Each is divided by w. */
typedef struct {
    float u, v, one, alpha;
} raster_attributes;

/* Each has a framebuffer of its own. */
typedef enum {
    RASTER_IMAGE,
    RASTER_MIRROR,
    RASTER_BLEND_WINDOW,
    RASTER_SHADOW_PAGE,
    RASTER_CUBE_FACE,
    RASTER_LAMP_FACE,
    RASTER_TARGET_COUNT
} raster_target;

/* Selects the pixels of a triangle that are not written. */
typedef struct {
    const mipmap *mask; /* Null for none. */
    texture_sampler sampler;
    float alpha_cutoff; /* For the product of the alphas of the mask and the vertices; 0 for no test. */
    int coverage;       /* From 1 to RASTER_FULL_COVERAGE. */
} raster_discard;

typedef struct gl_rasterizer gl_rasterizer;

/* Creates an OpenGL context for the calling thread. Returns null on an error. */
gl_rasterizer *rasterizer_create(gl_backend backend, int thread_count, gl_driver_info *driver_info, error_info *error);
void rasterizer_destroy(gl_rasterizer *rasterizer);
/* Masks are cached by address, so call this before any is freed. */
void rasterizer_clear_masks(gl_rasterizer *rasterizer);
/* Waits for every call so far, and returns false if any has failed. */
bool rasterizer_check(gl_rasterizer *rasterizer, error_info *error);

/* Selects `target`, and limits drawing to `width` x `height`. Shadow targets have no ids. A new target is clear, with
 * id 0 and depth 1; after that, each pass must clear what it has drawn. */
void rasterizer_begin(gl_rasterizer *rasterizer, raster_target target, int width, int height);
pixel_rect rasterizer_get_bounds(const gl_rasterizer *rasterizer);
/* Draws a triangle list. `discard` may be null; otherwise `attributes` has an element for each vertex. */
void rasterizer_draw(gl_rasterizer *rasterizer, const raster_vertex *vertices, const raster_attributes *attributes,
                     int vertex_count, const raster_discard *discard);
/* Each copies `rect` of the current target to rows that are `stride` elements apart. */
void rasterizer_read_ids(gl_rasterizer *rasterizer, pixel_rect rect, uint32_t *ids, int stride);
void rasterizer_read_depths(gl_rasterizer *rasterizer, pixel_rect rect, float *depths, int stride);
/* Sets `rect` of the current target to id 0 and depth 1. */
void rasterizer_clear(gl_rasterizer *rasterizer, pixel_rect rect);
