/* The inputs and the intermediate values of the material stage. */
#pragma once

#include "render/shading/kernel/contact.h"
#include "render/shading/kernel/pattern.h"
#include "render/shading/kernel/vertex_extras.h"

/* A point of a surface in the metallic-roughness model. */
typedef struct {
    vec3v color, emission, normal;
    f32v alpha, roughness, metalness, occlusion;
    f32v wetness;
    f32v puddle; /* The coverage by standing water from `weather.puddles`. It is set only under `has_weather`. */
} surface_sample;

/* The inputs of the stage, by packet. */
typedef struct {
    tile_surfaces tile;
    const fog_packet *fogs;
    const f32v *exposures;
    const contact_buffer *contacts;
} material_inputs;

/* The pixels of one material, and what has been evaluated for them so far. */
typedef struct {
    const shading_material *material;
    pixel_set pixels;
    pattern_packet patterns[TILE_PACKET_COUNT];
    surface_sample samples[TILE_PACKET_COUNT];
    vec3v reflectances[TILE_PACKET_COUNT]; /* Only under SHADING_SPECULAR_GLOSSINESS. */
} material_batch;
