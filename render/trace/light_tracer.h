/* Shadow rays toward the area of each light, and ambient occlusion rays over the hemisphere. */
#pragma once

#include "render/trace/ray_scene.h"
#include "render/trace/sample_pattern.h"

/* The indices of `light_tracer.lights`. Point light i of the frame is TRACED_FIRST_LAMP + i. */
enum { TRACED_AMBIENT, TRACED_SUN, TRACED_TORCH, TRACED_FIRST_LAMP };

/* A surface that faces farther away from a light is in shadow. A normal map can still turn a nearer one toward it. */
constexpr float MIN_LIGHT_COSINE = -0.1F;

typedef struct {
    bool casts_shadows;
    vec3s position;            /* For the sun, its direction. */
    float radius;              /* Of its disc: meters, or for the sun radians. */
    float clearance;           /* Rays end this many meters short of it. */
    const scene_light *source; /* Null for the sun and the ambient light. */
} traced_light;

/* Zero-initialize it, and release it with mem_free(lights.items). */
typedef struct {
    const ray_scene *scene;
    const frame_data *frame;
    VEC(traced_light) lights;
} light_tracer;

/* A point of a surface. The normals are unit vectors. */
typedef struct {
    vec3s position, face_normal, normal;
    float pixel_size; /* Meters. */
    int first_sample;
} light_receiver;

/* Each receiver takes `count` consecutive samples of the pattern of `pattern_size`, from its `first_sample`. */
typedef struct {
    int pattern_size, count;
} sample_range;

void light_tracer_begin(light_tracer *tracer, const ray_scene *scene, const frame_data *frame);
/* Sets each of `visibilities` to the fraction of its receiver's rays that reach the light. */
void light_tracer_compute_visibilities(const light_tracer *tracer, int light_index, sample_range samples,
                                       const light_receiver *receivers, int receiver_count, float *visibilities);

/* Returns `position`, moved off its surface by more than the errors of rounding and of interpolation. */
static inline vec3s light_tracer_offset_origin(vec3s position, vec3s face_normal, float pixel_size) {
    constexpr float PIXEL_FRACTION = 0.4F;
    constexpr float RELATIVE_ERROR = 1e-6F;
    const float magnitude = fabsf(position.x) + fabsf(position.y) + fabsf(position.z);
    return glms_vec3_add(position,
                         glms_vec3_scale(face_normal, PIXEL_FRACTION * pixel_size + RELATIVE_ERROR * magnitude));
}
