/* A material as the shading kernel reads it: glTF's metallic-roughness model, a procedural pattern, a decal, and its
 * response to the weather of one frame. */
#pragma once

#include "core/frame/frame.h"
#include "render/image/mipmap.h"
#include "render/shading/builtin_materials.h"

/* Wetness or precipitation below this changes no pixel by a level. */
constexpr float MIN_VISIBLE_WEATHER = 0.002F;
/* Snow forms its first patches at this cover, and closes the last gaps at 1 minus it. */
constexpr float MIN_PATCH_SNOW_COVER = 0.015F;
/* Specular highlights fade out toward this roughness. A rougher dielectric gets a constant sheen, which is cheaper. */
constexpr float MATTE_ROUGHNESS = 0.75F;
/* Below this roughness a highlight is too small to cover a pixel. */
constexpr float MIN_ROUGHNESS = 0.08F;

constexpr float DIELECTRIC_REFLECTANCE = 0.04F;

typedef struct {
    const mipmap *texture; /* Null if the material has no such map. */
    texture_sampler sampler;
    int uv_set;
} material_map;

typedef enum { WATER_NONE, WATER_POND, WATER_PUDDLE } water_kind;

/* How a material shows the terrain's tile art over its own color. */
typedef enum {
    ART_NONE,
    ART_PLAIN,
    ART_OUTLINED,     /* With a dark line along the edges of the walls. */
    ART_CELL_AVERAGE, /* The mean color of each cell, under the material's pattern. */
} art_usage;

typedef struct {
    vec3s color, emissive;
    float alpha, roughness, metalness;
    float glow; /* Emission, as a multiple of the color. */
    float normal_scale, occlusion_strength;
    material_map base_color_map, normal_map, metallic_roughness_map, occlusion_map, emissive_map, transmission_map;
    shading_model shading_model;
    vec3s specular; /* The reflectance of its dielectric part. */
    float transmission;
    /* Unless it is opaque, the alphas of the base color map and of the vertices multiply `alpha`. The rasterizer
     * applies the mask of a surface that is not translucent, so here that is opaque. */
    alpha_mode alpha_mode;
    float alpha_cutoff;

    pattern_params pattern;
    decal_params decal;
    float pattern_v_offset;
    art_usage art;

    water_kind water;
    vec3s wet_tint; /* A factor on the color when soaked. */
    float wet_roughness;
    float snow_retention; /* From 0 to 1. */

    /* Derived from the members above, to let the kernel skip work. */
    bool has_noise, has_maps, has_uvs, has_tangents, has_specular, has_emission;
} shading_material;

static inline bool material_is_water_visible(const frame_weather *weather) {
    return MAX(MAX(weather->wetness, weather->puddle_level), weather->rain) > MIN_VISIBLE_WEATHER;
}

static inline bool material_is_weather_visible(const frame_weather *weather) {
    return material_is_water_visible(weather) || weather->snow > MIN_VISIBLE_WEATHER ||
           weather->snow_cover > MIN_PATCH_SNOW_COVER;
}

/* Returns true if `weather.puddles` has formed any. */
static inline bool material_has_puddles(const frame_weather *weather) {
    return weather->puddle_area > 0 && weather->puddle_level > MIN_VISIBLE_WEATHER;
}

shading_material material_resolve(const scene_material *source, const frame_weather *weather, mipmap_cache *mipmaps);
