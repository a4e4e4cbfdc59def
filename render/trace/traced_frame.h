/* What rays have found for the surface at the center of each pixel. Every supersampling pass reads it. */
#pragma once

#include "render/trace/light_tracer.h"

/* The smallest square of pixels for which rays are traced or skipped together. */
constexpr int TRACE_BLOCK_SIZE = 8;
/* A surface up to this roughness is a mirror, whose reflection is not blurred. */
constexpr float MAX_MIRROR_ROUGHNESS = 0.17F;

/* A normal has 10 bits for each axis, with x in the lowest, and these steps for each unit. */
constexpr int NORMAL_BITS = 10;
constexpr int NORMAL_MASK = (1 << NORMAL_BITS) - 1;
constexpr float NORMAL_STEPS = 511;
/* The normal of a reflector has 16 bits for each axis. */
constexpr float REFLECTOR_NORMAL_STEPS = 32767;
constexpr int ROUGHNESS_SHIFT = 16;
constexpr int REFLECTANCE_SHIFT = 24;

/* Each array has an element for each pixel, in rows of `width`. */
typedef struct {
    int width, height; /* The size of the image, rounded up to whole tiles. */
    float *depths;     /* 0 where there is no surface. */
    uint32_t *face_normals, *normals;
    /* The reflector is the surface itself, or a puddle that lies on it. */
    float *reflector_depths;
    uint32_t *reflector_xy; /* Two components of its normal. */
    uint32_t *reflector_z;  /* From the low bits: the third; a byte of roughness; and a byte of reflectance. */
} geometry_buffer;

/* The fraction of a light that reaches each pixel of `rect`, as a byte. Outside `rect`, all of it does. */
typedef struct {
    pixel_rect rect;
    uint8_t *values;
} visibility_map;

typedef enum : uint8_t {
    REFLECTION_ABSENT,
    REFLECTION_STORED,
    REFLECTION_ALIASED, /* It is stored, but changes within the pixel, so each pass traces it again. */
} reflection_status;

/* Radiance times coverage, and coverage: the fraction of the rays that found a surface or the sky. */
typedef float reflection_color [[gnu::vector_size(4 * sizeof(float))]];

typedef struct {
    view_frustum view;
    light_tracer tracer;
    geometry_buffer geometry;
    /* For each row of blocks: the pass that fills it in `geometry`, or null until one claims it. */
    _Atomic(const void *) *row_owners;
    VEC(visibility_map) visibility_maps; /* As `tracer.lights`. */
    reflection_status *reflection_statuses;
    reflection_color *reflections;
} traced_frame;

/* `frame` is zero-initialized, or from an earlier call. It gets an empty geometry buffer of the size of `tiles`. */
void traced_frame_begin(traced_frame *frame, view_frustum view, pixel_rect tiles);
void traced_frame_free(traced_frame *frame);
/* Returns true if `owner` is the first to claim the row of blocks at the pixel row `y`. Threads may call it at once. */
bool traced_frame_claim_row(const traced_frame *frame, int y, const void *owner);

static inline vec3s geometry_buffer_unpack_normal(uint32_t bits) {
    const vec3s steps = {{(float)(bits & NORMAL_MASK), (float)(bits >> NORMAL_BITS & NORMAL_MASK),
                          (float)(bits >> 2 * NORMAL_BITS & NORMAL_MASK)}};
    return glms_vec3_scale(glms_vec3_subs(steps, NORMAL_STEPS), 1 / NORMAL_STEPS);
}

static inline float geometry_buffer_get_roughness(const geometry_buffer *geometry, int index) {
    return (float)(geometry->reflector_z[index] >> ROUGHNESS_SHIFT & UINT8_MAX) * (1.0F / UINT8_MAX);
}

/* Returns the width in meters of a pixel at `depth`. */
static inline float traced_frame_get_pixel_size(const view_frustum *view, float depth) {
    const float perspective_weight = view->is_orthographic ? 0 : 1;
    return (perspective_weight * depth + (1 - perspective_weight)) * (1 / view->focal_length);
}

/* As frustum_unproject for the center of a pixel, but without a branch or a division. */
static inline vec3s traced_frame_unproject(const view_frustum *view, int x, int y, float depth) {
    const float pixel_size = traced_frame_get_pixel_size(view, depth);
    const vec3s offset = glms_vec3_add(glms_vec3_scale(view->right, ((float)x + 0.5F - view->center.x) * pixel_size),
                                       glms_vec3_scale(view->up, (view->center.y - (float)y - 0.5F) * pixel_size));
    return glms_vec3_add(view->position, glms_vec3_add(offset, glms_vec3_scale(view->forward, depth)));
}

static inline light_receiver traced_frame_make_receiver(const traced_frame *frame, int x, int y, int first_sample) {
    const geometry_buffer *geometry = &frame->geometry;
    const int index = y * geometry->width + x;
    return (light_receiver){traced_frame_unproject(&frame->view, x, y, geometry->depths[index]),
                            geometry_buffer_unpack_normal(geometry->face_normals[index]),
                            geometry_buffer_unpack_normal(geometry->normals[index]),
                            traced_frame_get_pixel_size(&frame->view, geometry->depths[index]), first_sample};
}
