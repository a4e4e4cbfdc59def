/* Bakes a procedural pattern and its decal into textures, with the shading kernel and without OpenGL. */
#pragma once

#include "render/shading/kernel.h"

typedef struct {
    scene_texture texture; /* Not TEXTURE_NONE. */
    vec3s color;           /* The pattern modulates it. */
    bool has_decal;
    float v_offset;      /* OBJECT_PATTERN_V_OFFSET on an object, and 0 on the terrain. */
    uint32_t frame_seed; /* The `seed` of a frame. */
} pattern_request;

/* The images cover a rectangle of the pattern's (u, v), with v upward. They equal the pattern inside it, and `sampler`
 * continues them without a seam. */
typedef struct {
    image_buffer base_color; /* RGBA, in sRGB. */
    image_buffer normal_map; /* RGBA, with green along v. It has no pixels if the pattern is flat. */
    vec2s origin, size;
    texture_sampler sampler;
} baked_pattern;

baked_pattern pattern_baker_bake(const shading_kernel *kernel, const pattern_request *request);
void pattern_baker_free(baked_pattern *baked);
