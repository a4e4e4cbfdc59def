#include "cli/export/material_exporter.h"

#include "core/base/hash.h"
#include "core/base/string_buffer.h"
#include "render/image/png_encode.h"
#include "render/image/rgb_packing.h"

static constexpr int GLTF_NEAREST = 9728;
static constexpr int GLTF_LINEAR = 9729;
static constexpr int GLTF_LINEAR_MIPMAP_LINEAR = 9987;
static const int gltf_wrap_modes[] = {[WRAP_REPEAT] = 10497, [WRAP_CLAMP] = 33071, [WRAP_MIRROR] = 33648};

/* The details of a material that has none. */
static const material_details default_details = {.normal_scale = 1, .occlusion_strength = 1, .alpha = 1};

void material_exporter_free(material_exporter *exporter) {
    mem_free(exporter->materials.items);
    mem_free(exporter->patterns.items);
    index_map_free(&exporter->material_indices);
    index_map_free(&exporter->pattern_indices);
    index_map_free(&exporter->image_indices);
}

static int embed_image(glb_writer *glb, const image_buffer *image, bool has_alpha, const char *name) {
    image_buffer opaque = {};
    if (!has_alpha) {
        opaque = image_create(image->width, image->height, 3);
        image_drop_alpha(image, &opaque);
    }
    const png_buffer png = png_encode(has_alpha ? image : &opaque);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry, "bufferView",
                            glb_writer_add_view(glb, (glb_view){.bytes = png.bytes, .size = png.size}));
    cJSON_AddStringToObject(entry, "mimeType", "image/png");
    mem_free(png.bytes);
    image_free(&opaque);
    return glb_writer_add_shared_entry(glb, GLB_IMAGES, entry, name);
}

static int add_texture(glb_writer *glb, int image_index, texture_sampler sampler) {
    cJSON *sampler_entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(sampler_entry, "magFilter", sampler.is_nearest ? GLTF_NEAREST : GLTF_LINEAR);
    cJSON_AddNumberToObject(sampler_entry, "minFilter", GLTF_LINEAR_MIPMAP_LINEAR);
    cJSON_AddNumberToObject(sampler_entry, "wrapS", gltf_wrap_modes[sampler.wrap_u]);
    cJSON_AddNumberToObject(sampler_entry, "wrapT", gltf_wrap_modes[sampler.wrap_v]);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry, "source", image_index);
    cJSON_AddNumberToObject(entry, "sampler", glb_writer_add_shared_entry(glb, GLB_SAMPLERS, sampler_entry, nullptr));
    return glb_writer_add_shared_entry(glb, GLB_TEXTURES, entry, nullptr);
}

/* Returns the texture index of a map of the scenario, or -1 if `map` has no image. */
static int add_map(material_exporter *exporter, texture_map map, bool has_alpha, const char *material_name,
                   const char *map_name) {
    if (!map.image) return -1;
    const uint64_t hash = hash_add((uintptr_t)map.image, has_alpha);
    int image_index = index_map_find(&exporter->image_indices, hash);
    if (image_index < 0) {
        const string_buffer name = string_buffer_format("%s_%s", material_name, map_name);
        image_index = embed_image(exporter->glb, map.image, has_alpha, name.text);
        index_map_insert(&exporter->image_indices, hash, image_index);
    }
    return add_texture(exporter->glb, image_index, map.sampler);
}

static int add_baked_map(glb_writer *glb, texture_map map, const char *material_name, const char *map_name) {
    if (!map.image->pixels) return -1;
    const string_buffer name = string_buffer_format("%s_%s", material_name, map_name);
    return add_texture(glb, embed_image(glb, map.image, false, name.text), map.sampler);
}

static exported_pattern add_pattern(material_exporter *exporter, const material_request *request, vec3s color) {
    const pattern_request pattern = {request->material.texture, color, request->has_decal,
                                     request->is_terrain ? 0 : OBJECT_PATTERN_V_OFFSET, exporter->frame_seed};
    const double key[] = {pattern.texture, color.x, color.y, color.z, pattern.has_decal, pattern.v_offset};
    const uint64_t hash = hash_add_numbers(0, key, COUNT_OF(key));
    const int index = index_map_find(&exporter->pattern_indices, hash);
    if (index >= 0) return exporter->patterns.items[index];

    baked_pattern baked = pattern_baker_bake(exporter->kernel, &pattern);
    exported_pattern result = {.uv_origin = baked.origin, .uv_size = baked.size};
    result.base_color_texture = add_baked_map(exporter->glb, (texture_map){&baked.base_color, .sampler = baked.sampler},
                                              request->name, "color");
    result.normal_texture = add_baked_map(exporter->glb, (texture_map){&baked.normal_map, .sampler = baked.sampler},
                                          request->name, "normal");
    pattern_baker_free(&baked);
    index_map_insert(&exporter->pattern_indices, hash, VEC_PUSH(exporter->patterns, result));
    return result;
}

/* Returns the gray to bake a pattern with, so that materials of different colors share its texture. It is at least as
 * bright as `color`, since a factor cannot exceed 1, and otherwise leaves headroom for tones of up to 1.5. */
static float choose_bake_gray(vec3s color) {
    constexpr float STEP_COUNT = 6;
    constexpr float MIN_GRAY = 4 / STEP_COUNT;
    return MAX(ceilf(glms_vec3_max(color) * STEP_COUNT) / STEP_COUNT, MIN_GRAY);
}

/* The base color factor of a material, and the textures that a pattern may supply. */
typedef struct {
    vec3s color_factor;
    exported_pattern maps;
} base_layer;

static base_layer add_base_layer(material_exporter *exporter, const material_request *request,
                                 const material_details *details) {
    const scene_material *material = &request->material;
    const vec3s color = glms_vec3_clamp(material->color, 0, 1);
    base_layer layer = {color, {.normal_texture = -1, .uv_size = {{1, 1}}}};
    if (!material_exporter_is_baked(material)) {
        layer.maps.base_color_texture =
            add_map(exporter, (texture_map){material->image, .sampler = details->base_color_sampler},
                    details->alpha_mode != ALPHA_OPAQUE, request->name, "color");
    } else if (request->has_decal) {
        /* A decal adds colors of its own, which a factor would tint. */
        layer = (base_layer){glms_vec3_one(), add_pattern(exporter, request, color)};
    } else {
        const float gray = choose_bake_gray(color);
        layer = (base_layer){glms_vec3_divs(color, gray), add_pattern(exporter, request, glms_vec3_broadcast(gray))};
    }
    return layer;
}

/* Returns the new member `key` of `owner`; or nullptr, without a change, if `texture_index` is -1. */
static cJSON *add_texture_info(cJSON *owner, const char *key, int texture_index) {
    if (texture_index < 0) return nullptr;
    cJSON *info = cJSON_AddObjectToObject(owner, key);
    cJSON_AddNumberToObject(info, "index", texture_index);
    return info;
}

/* As add_texture_info, for a map of a model. */
static cJSON *add_map_info(material_exporter *exporter, cJSON *owner, const char *key, texture_map map, bool has_alpha,
                           const char *material_name, const char *map_name) {
    cJSON *info = add_texture_info(owner, key, add_map(exporter, map, has_alpha, material_name, map_name));
    if (info && map.uv_set > 0) cJSON_AddNumberToObject(info, "texCoord", map.uv_set);
    return info;
}

static void add_emissive_strength(glb_writer *glb, cJSON *entry, float strength) {
    if (strength <= 1) return;
    cJSON_AddNumberToObject(glb_writer_add_extension(glb, entry, "KHR_materials_emissive_strength"), "emissiveStrength",
                            strength);
}

/* glTF has one emission: the model's own, or else the glow of the base color. */
static void add_emission(material_exporter *exporter, cJSON *entry, const material_request *request,
                         const material_details *details, const base_layer *base) {
    if (glms_vec3_max(details->emissive) > 0) {
        const float strength = MAX(glms_vec3_max(details->emissive), 1);
        glb_add_floats(entry, "emissiveFactor", glms_vec3_divs(details->emissive, strength).raw, 3);
        add_map_info(exporter, entry, "emissiveTexture", details->emissive_map, false, request->name, "emissive");
        add_emissive_strength(exporter->glb, entry, strength);
        return;
    }
    const scene_material untextured = {.emission = request->material.emission, .surface = request->material.surface};
    const float glow = material_resolve(&untextured, &(frame_weather){}, nullptr).glow;
    if (glow <= 0) return;
    glb_add_floats(entry, "emissiveFactor", glms_vec3_scale(base->color_factor, MIN(glow, 1)).raw, 3);
    add_texture_info(entry, "emissiveTexture", base->maps.base_color_texture);
    if (glms_vec3_max(base->color_factor) > 0) add_emissive_strength(exporter->glb, entry, glow);
}

/* Adds what the core material lacks. For readers without these extensions, it is a dielectric of the same color. */
static void add_shading_extensions(material_exporter *exporter, cJSON *entry, const material_request *request,
                                   const material_details *details) {
    glb_writer *glb = exporter->glb;
    if (details->shading_model == SHADING_UNLIT) glb_writer_add_extension(glb, entry, "KHR_materials_unlit");
    if (details->transmission > 0) {
        cJSON *extension = glb_writer_add_extension(glb, entry, "KHR_materials_transmission");
        cJSON_AddNumberToObject(extension, "transmissionFactor", details->transmission);
        add_map_info(exporter, extension, "transmissionTexture", details->transmission_map, false, request->name,
                     "transmission");
    }
    if (details->shading_model != SHADING_SPECULAR_GLOSSINESS) return;
    const cJSON *core = cJSON_GetObjectItem(entry, "pbrMetallicRoughness");
    cJSON *extension = glb_writer_add_extension(glb, entry, "KHR_materials_pbrSpecularGlossiness");
    cJSON_AddItemToObject(extension, "diffuseFactor",
                          cJSON_Duplicate(cJSON_GetObjectItem(core, "baseColorFactor"), true));
    cJSON_AddItemToObject(extension, "diffuseTexture",
                          cJSON_Duplicate(cJSON_GetObjectItem(core, "baseColorTexture"), true));
    glb_add_floats(extension, "specularFactor", details->specular.raw, 3);
    cJSON_AddNumberToObject(extension, "glossinessFactor", 1 - request->material.roughness);
    add_map_info(exporter, extension, "specularGlossinessTexture", details->metallic_roughness_map, true, request->name,
                 "specular_glossiness");
}

static int count_extra_uv_sets(const material_details *details) {
    const texture_map maps[] = {details->normal_map, details->metallic_roughness_map, details->occlusion_map,
                                details->emissive_map, details->transmission_map};
    int count = 0;
    for (int i = 0; i < COUNT_OF(maps); i++) count = MAX(count, maps[i].uv_set);
    return count;
}

static exported_material create_material(material_exporter *exporter, const material_request *request) {
    const scene_material *material = &request->material;
    const material_details *details = material->details ? material->details : &default_details;
    const base_layer base = add_base_layer(exporter, request, details);
    const vec3s color = base.color_factor;
    const float alpha = details->alpha_mode == ALPHA_OPAQUE ? 1 : details->alpha;

    cJSON *entry = cJSON_CreateObject(), *pbr = cJSON_AddObjectToObject(entry, "pbrMetallicRoughness");
    glb_add_floats(pbr, "baseColorFactor", (float[]){color.x, color.y, color.z, alpha}, 4);
    cJSON_AddNumberToObject(pbr, "metallicFactor", material->metalness);
    cJSON_AddNumberToObject(pbr, "roughnessFactor", material->roughness);
    add_texture_info(pbr, "baseColorTexture", base.maps.base_color_texture);
    if (details->shading_model == SHADING_METALLIC_ROUGHNESS)
        add_map_info(exporter, pbr, "metallicRoughnessTexture", details->metallic_roughness_map, false, request->name,
                     "metallic_roughness");
    cJSON *normal_info = details->normal_map.image ? add_map_info(exporter, entry, "normalTexture", details->normal_map,
                                                                  false, request->name, "normal")
                                                   : add_texture_info(entry, "normalTexture", base.maps.normal_texture);
    if (normal_info) cJSON_AddNumberToObject(normal_info, "scale", details->normal_scale);
    cJSON *occlusion_info =
        add_map_info(exporter, entry, "occlusionTexture", details->occlusion_map, false, request->name, "occlusion");
    if (occlusion_info) cJSON_AddNumberToObject(occlusion_info, "strength", details->occlusion_strength);
    add_emission(exporter, entry, request, details, &base);
    add_shading_extensions(exporter, entry, request, details);
    if (details->alpha_mode != ALPHA_OPAQUE)
        cJSON_AddStringToObject(entry, "alphaMode", details->alpha_mode == ALPHA_MASK ? "MASK" : "BLEND");
    if (details->alpha_mode == ALPHA_MASK) cJSON_AddNumberToObject(entry, "alphaCutoff", details->alpha_cutoff);
    if (request->is_two_sided) cJSON_AddTrueToObject(entry, "doubleSided");
    return (exported_material){glb_writer_add_shared_entry(exporter->glb, GLB_MATERIALS, entry, request->name),
                               base.maps.uv_origin, base.maps.uv_size, normal_info && details->normal_map.uv_set == 0,
                               count_extra_uv_sets(details)};
}

uint64_t material_exporter_hash_material(uint64_t hash, const scene_material *material) {
    const double values[] = {material->color.x,   material->color.y,  material->color.z, material->roughness,
                             material->metalness, material->emission, material->texture, material->surface};
    hash = hash_add_numbers(hash, values, COUNT_OF(values));
    return hash_add(hash_add(hash, (uintptr_t)material->image), (uintptr_t)material->details);
}

exported_material material_exporter_add_material(material_exporter *exporter, const material_request *request) {
    const uint64_t options = hash_add(hash_add(request->has_decal, request->is_two_sided), request->is_terrain);
    const uint64_t hash = material_exporter_hash_material(options, &request->material);
    const int index = index_map_find(&exporter->material_indices, hash);
    if (index >= 0) return exporter->materials.items[index];
    const exported_material material = create_material(exporter, request);
    index_map_insert(&exporter->material_indices, hash, VEC_PUSH(exporter->materials, material));
    return material;
}
