/* Factors, textures, samplers and images. Maps with equal coordinates and transforms share a UV set. */
#include "core/import/model/gltf/gltf_material.h"

#include "core/base/hash.h"
#include "core/import/model/gltf/gltf_buffer.h"
#include "core/import/model/material_defaults.h"

static constexpr float MAX_NORMAL_SCALE = 1000;      /* Keeps the squared length of a scaled normal finite. */
static constexpr float MAX_EMISSIVE_STRENGTH = 1e6F; /* Likewise for tone mapping. */

static constexpr int GLTF_NEAREST = 9728;
static constexpr int GLTF_REPEAT = 10497;
static constexpr int GLTF_CLAMP_TO_EDGE = 33071;
static constexpr int GLTF_MIRRORED_REPEAT = 33648;

/* Substitutes for maps that cannot be loaded. The factors of such maps are usually 1, which alone would give rough
 * metal or a mirror. */
static const image_buffer MATTE_DIELECTRIC_IMAGE = {1, 1, 4,
                                                    (uint8_t[]){0, (uint8_t)(255 * MODEL_DEFAULT_ROUGHNESS), 0, 255}};
static const image_buffer MATTE_SPECULAR_IMAGE = {1, 1, 4, (uint8_t[]){56, 56, 56, 51}};

/* glTF's default material is bare metal, which would look dark. This one is matte gray. */
static const gltf_material DEFAULT_MATERIAL = {
    {.color = {{MODEL_DEFAULT_GRAY, MODEL_DEFAULT_GRAY, MODEL_DEFAULT_GRAY}}, .roughness = MODEL_DEFAULT_ROUGHNESS},
    {{.scale = {1, 1}}},
    .uv_set_count = 1};

typedef struct {
    gltf_file *file;
    gltf_material *material;
    material_details *details;
} material_reader;

typedef struct {
    const char *name;      /* The path of a file, or a description of an embedded image. */
    encoded_image encoded; /* Its `bytes` are null for a file. */
} image_source;

static const image_source *locate_image(gltf_file *file, int index) {
    gltf_item *item = gltf_get_item(file, GLTF_IMAGES, index);
    if (item->parsed) return item->parsed;
    const char *uri = gltf_get_string(file, item->json, "uri");
    image_source source = {};
    if (uri && !gltf_uri_is_embedded(uri)) {
        source.name = gltf_uri_resolve_path(file, uri);
    } else {
        const gltf_buffer_view *view = uri ? nullptr : gltf_buffer_load_view(file, item->json);
        byte_range data = view ? view->data : (byte_range){};
        if (uri) data = gltf_uri_decode_data(file, gltf_get_member(item->json, "uri"));
        if (!data.bytes || !gltf_buffer_count_bytes(file, item->json, (int64_t)data.size)) return nullptr;
        source.name = arena_copy_string(&file->scratch, string_buffer_format("embedded image %d", index).text);
        source.encoded = (encoded_image){data.bytes, data.size, hash_add_bytes(0, data.bytes, data.size)};
    }
    item->parsed = arena_copy(&file->scratch, &source, 1, sizeof source);
    return item->parsed;
}

static texture_wrap read_wrap_mode(const gltf_file *file, const cJSON *sampler, const char *key) {
    const int mode = gltf_get_integer(file, sampler, key, GLTF_REPEAT);
    if (mode == GLTF_CLAMP_TO_EDGE) return WRAP_CLAMP;
    return mode == GLTF_MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static texture_sampler read_sampler(const gltf_file *file, const cJSON *texture) {
    const int index = gltf_get_index(file, texture, "sampler", GLTF_SAMPLERS);
    const cJSON *sampler = index == GLTF_NONE ? nullptr : gltf_get_item(file, GLTF_SAMPLERS, index)->json;
    return (texture_sampler){read_wrap_mode(file, sampler, "wrapS"), read_wrap_mode(file, sampler, "wrapT"),
                             gltf_get_integer(file, sampler, "magFilter", 0) == GLTF_NEAREST};
}

static bool are_mappings_equal(const gltf_uv_mapping *a, const gltf_uv_mapping *b) {
    return a->attribute_index == b->attribute_index && a->rotation == b->rotation && a->offset[0] == b->offset[0] &&
           a->offset[1] == b->offset[1] && a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1];
}

/* Returns the UV set for the textureInfo `reference`, which it adds to the material if it is new. */
static int assign_uv_set(const material_reader *reader, const cJSON *reference) {
    const gltf_file *file = reader->file;
    const cJSON *transform = gltf_get_extension(file, reference, "KHR_texture_transform");
    gltf_uv_mapping mapping = {
        gltf_get_integer(file, transform, "texCoord", gltf_get_integer(file, reference, "texCoord", 0)),
        .rotation = gltf_get_float(file, transform, "rotation", 0), .scale = {1, 1}};
    gltf_get_floats(file, transform, "offset", mapping.offset, 2);
    gltf_get_floats(file, transform, "scale", mapping.scale, 2);
    gltf_material *material = reader->material;
    for (int i = 0; i < material->uv_set_count; i++)
        if (are_mappings_equal(&material->uv_mappings[i], &mapping)) return i;
    material->uv_mappings[material->uv_set_count] = mapping;
    return material->uv_set_count++;
}

/* Reads the textureInfo `key` of `parent` into `map`, except for its image. Returns nullptr if it has no image. */
static const image_source *read_texture(const material_reader *reader, const cJSON *parent, const char *key,
                                        texture_map *map) {
    gltf_file *file = reader->file;
    const cJSON *reference = gltf_get_object(file, parent, key);
    const int index = reference ? gltf_require_index(file, reference, "index", GLTF_TEXTURES) : GLTF_NONE;
    if (index == GLTF_NONE) return nullptr;
    const cJSON *texture = gltf_get_item(file, GLTF_TEXTURES, index)->json;
    const int image = gltf_get_index(file, texture, "source", GLTF_IMAGES);
    if (image == GLTF_NONE) {
        asset_cache_report_warning(
            file->cache, "%s: texture %d has no PNG or JPEG source; the model is drawn without it", file->path, index);
        return nullptr;
    }
    *map = (texture_map){nullptr, read_sampler(file, texture), assign_uv_set(reader, reference)};
    return locate_image(file, image);
}

static void load_base_color_map(const material_reader *reader, const cJSON *parent, const char *key) {
    gltf_file *file = reader->file;
    texture_map map;
    const image_source *source = read_texture(reader, parent, key, &map);
    if (!source || !gltf_is_valid(file)) return;
    error_info cause = {};
    reader->details->base_color_sampler = map.sampler;
    reader->material->submesh.image = source->encoded.bytes
                                          ? asset_cache_decode_image(file->cache, source->name, source->encoded, &cause)
                                          : asset_cache_load_image(file->cache, source->name, &cause);
    if (!error_is_none(&cause)) error_set(file->error, cause.kind, "%s: texture %s", file->path, cause.message);
}

/* `map` has the image `fallback` until its own is loaded. Returns false if the material has no such map. */
static bool request_map(const material_reader *reader, const cJSON *parent, const char *key,
                        const image_buffer *fallback, texture_map *map) {
    const image_source *source = read_texture(reader, parent, key, map);
    if (!source) return false;
    map->image = fallback;
    asset_cache_defer_image(reader->file->cache, reader->file->path, source->name, source->encoded, &map->image);
    return true;
}

static float read_fraction(const gltf_file *file, const cJSON *parent, const char *key, float default_value) {
    return glm_clamp_zo(gltf_get_float(file, parent, key, default_value));
}

static vec3s read_color(const gltf_file *file, const cJSON *parent, const char *key, float default_value) {
    vec3s color = glms_vec3_broadcast(default_value);
    gltf_get_floats(file, parent, key, color.raw, 3);
    return glms_vec3_clamp(color, 0, 1);
}

static void read_base_color(const material_reader *reader, const cJSON *parent, const char *factor_key,
                            const char *texture_key) {
    float color[4] = {1, 1, 1, 1};
    gltf_get_floats(reader->file, parent, factor_key, color, COUNT_OF(color));
    reader->material->submesh.color = glms_vec3_clamp((vec3s){{color[0], color[1], color[2]}}, 0, 1);
    reader->details->alpha = glm_clamp_zo(color[3]);
    load_base_color_map(reader, parent, texture_key);
}

static void read_alpha_mode(const material_reader *reader, const cJSON *json) {
    static const char *const names[] = {
        [ALPHA_OPAQUE] = "OPAQUE", [ALPHA_MASK] = "MASK", [ALPHA_BLEND] = "BLEND", nullptr};
    material_details *details = reader->details;
    details->alpha_mode = (alpha_mode)gltf_get_enum(reader->file, json, "alphaMode", names, ALPHA_OPAQUE);
    details->alpha_cutoff = gltf_get_float(reader->file, json, "alphaCutoff", 0.5F);
    /* Every alpha passes a cutoff of 0. */
    if (details->alpha_mode == ALPHA_MASK && details->alpha_cutoff <= 0) details->alpha_mode = ALPHA_OPAQUE;
}

/* These return true if the material needs its details for what they have read. */

static bool read_metallic_roughness(const material_reader *reader, const cJSON *model) {
    reader->material->submesh.roughness = read_fraction(reader->file, model, "roughnessFactor", 1);
    reader->material->submesh.metalness = read_fraction(reader->file, model, "metallicFactor", 1);
    return request_map(reader, model, "metallicRoughnessTexture", &MATTE_DIELECTRIC_IMAGE,
                       &reader->details->metallic_roughness_map);
}

static bool read_specular_glossiness(const material_reader *reader, const cJSON *model) {
    material_details *details = reader->details;
    reader->material->submesh.roughness = 1 - read_fraction(reader->file, model, "glossinessFactor", 1);
    details->shading_model = SHADING_SPECULAR_GLOSSINESS;
    details->specular = read_color(reader->file, model, "specularFactor", 1);
    request_map(reader, model, "specularGlossinessTexture", &MATTE_SPECULAR_IMAGE, &details->metallic_roughness_map);
    return true;
}

static bool read_normal_map(const material_reader *reader, const cJSON *json) {
    const float scale = gltf_get_float(reader->file, gltf_get_member(json, "normalTexture"), "scale", 1);
    reader->details->normal_scale = CLAMP(scale, -MAX_NORMAL_SCALE, MAX_NORMAL_SCALE);
    return request_map(reader, json, "normalTexture", nullptr, &reader->details->normal_map);
}

static bool read_occlusion_map(const material_reader *reader, const cJSON *json) {
    reader->details->occlusion_strength =
        read_fraction(reader->file, gltf_get_member(json, "occlusionTexture"), "strength", 1);
    return request_map(reader, json, "occlusionTexture", nullptr, &reader->details->occlusion_map);
}

static bool read_emission(const material_reader *reader, const cJSON *json) {
    const gltf_file *file = reader->file;
    const cJSON *extension = gltf_get_extension(file, json, "KHR_materials_emissive_strength");
    const float strength = glm_clamp(gltf_get_float(file, extension, "emissiveStrength", 1), 0, MAX_EMISSIVE_STRENGTH);
    reader->details->emissive = glms_vec3_scale(read_color(file, json, "emissiveFactor", 0), strength);
    if (glms_vec3_max(reader->details->emissive) == 0) return false;
    request_map(reader, json, "emissiveTexture", &MODEL_BLACK_IMAGE, &reader->details->emissive_map);
    return true;
}

static bool read_transmission(const material_reader *reader, const cJSON *json) {
    const cJSON *extension = gltf_get_extension(reader->file, json, "KHR_materials_transmission");
    reader->details->transmission = read_fraction(reader->file, extension, "transmissionFactor", 0);
    if (reader->details->transmission == 0) return false;
    request_map(reader, extension, "transmissionTexture", nullptr, &reader->details->transmission_map);
    return true;
}

static bool read_shading(const material_reader *reader, const cJSON *json) {
    const gltf_file *file = reader->file;
    const cJSON *metallic_roughness = gltf_get_object(file, json, "pbrMetallicRoughness");
    const cJSON *specular_glossiness = gltf_get_extension(file, json, "KHR_materials_pbrSpecularGlossiness");
    if (specular_glossiness) {
        read_base_color(reader, specular_glossiness, "diffuseFactor", "diffuseTexture");
    } else {
        read_base_color(reader, metallic_roughness, "baseColorFactor", "baseColorTexture");
    }
    if (gltf_get_extension(file, json, "KHR_materials_unlit")) {
        reader->material->submesh.roughness = MODEL_DEFAULT_ROUGHNESS;
        reader->details->shading_model = SHADING_UNLIT;
        return true;
    }
    bool has_details = read_normal_map(reader, json);
    has_details |= specular_glossiness ? read_specular_glossiness(reader, specular_glossiness)
                                       : read_metallic_roughness(reader, metallic_roughness);
    has_details |= read_occlusion_map(reader, json);
    has_details |= read_emission(reader, json);
    has_details |= read_transmission(reader, json);
    return has_details;
}

const gltf_material *gltf_material_load(gltf_file *file, int index) {
    if (index == GLTF_NONE) return &DEFAULT_MATERIAL;
    gltf_item *item = gltf_get_item(file, GLTF_MATERIALS, index);
    if (item->parsed) return item->parsed;
    gltf_material *material = ARENA_NEW(&file->scratch, gltf_material, 1);
    material_details *details = ARENA_NEW(file->cache->arena, material_details, 1);
    const material_reader reader = {file, material, details};
    const char *name = gltf_copy_name(file, item->json);
    /* The address of the name identifies the material, so an empty one is copied too. */
    material->submesh.material_name = *name ? name : arena_copy_string(file->cache->arena, name);
    material->submesh.is_two_sided = gltf_get_bool(file, item->json, "doubleSided", false);
    read_alpha_mode(&reader, item->json);
    const bool has_shading_details = read_shading(&reader, item->json);
    const texture_sampler sampler = details->base_color_sampler;
    if (has_shading_details || details->alpha_mode != ALPHA_OPAQUE || sampler.wrap_u != WRAP_REPEAT ||
        sampler.wrap_v != WRAP_REPEAT || sampler.is_nearest)
        material->submesh.details = details;
    if (material->uv_set_count == 0) material->uv_mappings[material->uv_set_count++] = DEFAULT_MATERIAL.uv_mappings[0];
    if (gltf_is_valid(file)) item->parsed = material;
    return item->parsed;
}
