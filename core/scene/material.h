/* Surface materials. Colors are linear RGB. */
#pragma once

#include "core/base/image_buffer.h"
#include "core/math/vec3.h"

typedef enum {
    TEXTURE_NONE,
    TEXTURE_BRICK,
    TEXTURE_FLAGSTONE,
    TEXTURE_ASHLAR,
    TEXTURE_COBBLE,
    TEXTURE_PLANKS,
    TEXTURE_STAVES,
    TEXTURE_TILES,
    TEXTURE_GRIT,
    TEXTURE_TURF,
    TEXTURE_CRATE,
    TEXTURE_POTTERY,
    TEXTURE_WOOD,
    TEXTURE_COUNT
} scene_texture;

/* Selects the effects of weather on a material. */
typedef enum {
    SURFACE_PLAIN,
    SURFACE_GRASS,
    SURFACE_STONE,
    SURFACE_ROOF,
    SURFACE_LEAVES,
    SURFACE_WINDOW,
    SURFACE_LAMP,
    SURFACE_WATER,
    SURFACE_PUDDLE, /* Water that is visible only in wet weather. */
} scene_surface;

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } texture_wrap;

/* A zeroed sampler repeats and filters. */
typedef struct {
    texture_wrap wrap_u, wrap_v;
    bool is_nearest; /* When magnified. */
} texture_sampler;

typedef struct {
    const image_buffer *image; /* RGBA; null if the material has no such map. */
    texture_sampler sampler;
    int uv_set; /* 0 for `scene_vertex.uv`, which the base color map uses; otherwise 1 + an index in vertex_extras. */
} texture_map;

constexpr int MATERIAL_MAX_UV_SETS = 6; /* One for each map. */

typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } alpha_mode;

typedef enum { SHADING_METALLIC_ROUGHNESS, SHADING_SPECULAR_GLOSSINESS, SHADING_UNLIT } shading_model;

/* The rest of glTF's material model, which only a model's file can give. */
typedef struct {
    texture_sampler base_color_sampler;
    texture_map normal_map, metallic_roughness_map, occlusion_map, emissive_map;
    float normal_scale, occlusion_strength;
    vec3s emissive;
    alpha_mode alpha_mode;
    float alpha, alpha_cutoff;
    shading_model shading_model;
    /* Under SHADING_SPECULAR_GLOSSINESS: the reflectance at normal incidence. `metallic_roughness_map` then has an sRGB
     * factor on it, and in its alpha a factor on the glossiness, which is 1 - roughness. */
    vec3s specular;
    float transmission;           /* The fraction of the diffuse light that passes through the surface instead. */
    texture_map transmission_map; /* Its red multiplies `transmission`. */
} material_details;

typedef struct {
    vec3s color;
    float roughness, metalness;
    float emission; /* Emitted light, as a multiple of `color`. */
    scene_texture texture;
    scene_surface surface;
    const image_buffer *image;       /* An sRGB RGBA image that replaces the procedural `texture`; may be null. */
    const material_details *details; /* May be null. */
} scene_material;
