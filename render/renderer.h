/* Frames to pixels: OpenGL rasterizes a visibility buffer, and C shades it. An image depends on its frame alone, never
 * on those drawn before it. */
#pragma once

#include "core/base/error.h"
#include "core/base/image_buffer.h"
#include "core/base/profiler.h"
#include "core/frame/frame.h"
#include "render/gl/backend.h"
#include "render/shading/render_layer.h"

/* Increment it when a change makes goldens fail that have passed. */
constexpr int RENDERER_VERSION = 2;

extern const char *const render_layer_names[LAYER_COUNT];

typedef struct frame_renderer frame_renderer;

/* One to a process, which must not fork after this. `thread_count` never changes a pixel. Returns null on an error. */
frame_renderer *renderer_create(gl_backend backend, int thread_count, error_info *error);
void renderer_destroy(frame_renderer *renderer);
const gl_driver_info *renderer_get_driver_info(const frame_renderer *renderer);

/* Times each stage from now on. A null `profiler` ends that. */
void renderer_set_profiler(frame_renderer *renderer, zone_profiler *profiler);

/* Call it before the first frame of each scenario: meshes, mipmaps and shadow pages are cached by address. */
void renderer_invalidate_caches(frame_renderer *renderer);

/* Returns RGB pixels that are valid until the next call, or null on an error. */
const image_buffer *renderer_draw_frame(frame_renderer *renderer, const frame_data *frame, render_layer layer,
                                        int width, int height, error_info *error);
