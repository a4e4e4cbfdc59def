#include "render/shading/material.h"

#include "core/scene/part_material.h"

/* Wetness below this makes nothing shine by a level. */
static constexpr float MIN_GLOSSY_WETNESS = 0.04F;
static constexpr float LAMP_BASE_GLOW = 0.4F;

static const vec3s SOAKED_GRASS_COLOR = {{0.078F, 0.275F, 0.048F}}; /* #4f8f3e */
static const vec3s LAMPLIGHT_COLOR = {{1, 0.552F, 0.147F}};         /* #ffc46b */

static vec3s compute_grass_tint(vec3s color, float strength) {
    const vec3s ratio = glms_vec3_div(SOAKED_GRASS_COLOR, glms_vec3_maxv(color, glms_vec3_broadcast(0.001F)));
    return glms_vec3_lerp(glms_vec3_one(), ratio, strength);
}

static void apply_weather(shading_material *material, scene_surface surface, const frame_weather *weather) {
    const weather_render_params *params = &weather->render_params;
    const bool is_hard = surface == SURFACE_STONE || surface == SURFACE_ROOF;
    material->wet_tint = glms_vec3_broadcast(1 - (float)params->wet_stone_darkening * (is_hard ? 1 : 0.5F));
    material->wet_roughness =
        MAX((float)(is_hard ? params->wet_stone_roughness : params->wet_grass_roughness), MIN_ROUGHNESS);
    switch (surface) {
    case SURFACE_GRASS:
        material->wet_tint = compute_grass_tint(material->color, (float)params->wet_grass_tint);
        material->snow_retention = (float)params->snow_on_grass;
        break;
    case SURFACE_STONE: material->snow_retention = (float)params->snow_on_stone; break;
    case SURFACE_LEAVES: material->snow_retention = (float)params->snow_on_leaves; break;
    case SURFACE_WINDOW:
    case SURFACE_LAMP:
        material->color = glms_vec3_lerp(material->color, LAMPLIGHT_COLOR, weather->overcast);
        material->glow += surface == SURFACE_LAMP ? LAMP_BASE_GLOW + (float)params->lamp_glow * weather->overcast
                                                  : (float)params->window_glow * weather->overcast;
        material->wet_tint = glms_vec3_one();
        break;
    case SURFACE_WATER: material->water = WATER_POND; break;
    case SURFACE_PUDDLE: material->water = WATER_PUDDLE; break;
    case SURFACE_PLAIN:
    case SURFACE_ROOF: material->snow_retention = (float)params->snow_on_roofs; break;
    }
}

static material_map resolve_map(texture_map map, texel_encoding encoding, mipmap_cache *mipmaps) {
    return (material_map){map.image ? mipmap_cache_get(mipmaps, map.image, encoding) : nullptr, map.sampler,
                          map.uv_set};
}

static void apply_details(shading_material *material, const material_details *details, mipmap_cache *mipmaps) {
    material->emissive = details->emissive;
    material->normal_scale = details->normal_scale;
    material->occlusion_strength = details->occlusion_strength;
    material->base_color_map.sampler = details->base_color_sampler;
    material->normal_map = resolve_map(details->normal_map, TEXELS_LINEAR, mipmaps);
    const bool has_specular_color = details->shading_model == SHADING_SPECULAR_GLOSSINESS;
    material->shading_model = details->shading_model;
    if (has_specular_color) material->specular = details->specular;
    material->metallic_roughness_map =
        resolve_map(details->metallic_roughness_map, has_specular_color ? TEXELS_SRGB : TEXELS_LINEAR, mipmaps);
    material->occlusion_map = resolve_map(details->occlusion_map, TEXELS_LINEAR, mipmaps);
    material->emissive_map = resolve_map(details->emissive_map, TEXELS_SRGB, mipmaps);
    if (!part_material_is_translucent(details)) return;
    material->transmission = details->transmission;
    material->transmission_map = resolve_map(details->transmission_map, TEXELS_LINEAR, mipmaps);
    material->alpha_mode = details->alpha_mode;
    material->alpha_cutoff = details->alpha_cutoff;
    if (details->alpha_mode != ALPHA_OPAQUE) material->alpha = details->alpha;
}

shading_material material_resolve(const scene_material *source, const frame_weather *weather, mipmap_cache *mipmaps) {
    const builtin_texture *texture = &builtin_textures[source->image ? TEXTURE_NONE : source->texture];
    shading_material material = {.color = source->color,
                                 .alpha = 1,
                                 .roughness = MAX(source->roughness, MIN_ROUGHNESS),
                                 .metalness = source->metalness,
                                 .glow = source->emission,
                                 .specular = glms_vec3_broadcast(DIELECTRIC_REFLECTANCE),
                                 .base_color_map =
                                     resolve_map((texture_map){.image = source->image}, TEXELS_SRGB, mipmaps),
                                 .pattern = texture->pattern,
                                 .decal = texture->decal};
    if (source->details) apply_details(&material, source->details, mipmaps);
    apply_weather(&material, source->surface, weather);

    const bool is_glossy = weather->wetness > MIN_GLOSSY_WETNESS || material_has_puddles(weather);
    material.has_maps = material.base_color_map.texture || material.normal_map.texture ||
                        material.emissive_map.texture || material.metallic_roughness_map.texture ||
                        material.occlusion_map.texture || material.transmission_map.texture;
    material.has_noise = material.pattern.noise_amplitude > 0 || is_glossy;
    material.has_uvs = material.has_noise || material.has_maps || material.water != WATER_NONE;
    material.has_tangents = material.pattern.joint_half_width > 0 || material.normal_map.texture || is_glossy;
    material.has_specular = material.roughness < MATTE_ROUGHNESS || material.metalness > 0 || is_glossy ||
                            material.metallic_roughness_map.texture || material.water != WATER_NONE ||
                            material.transmission > 0 || material.shading_model == SHADING_SPECULAR_GLOSSINESS;
    material.has_emission = material.glow > MIN_VISIBLE_WEATHER || glms_vec3_max(material.emissive) > 0;
    return material;
}
