/* The search for texture files, and the mapping from MTL's properties to the metallic-roughness model. */
#include "core/import/model/obj/mtl_conversion.h"

#include "core/import/model/material_defaults.h"

#include <string.h>

static constexpr float MASK_CUTOFF = 0.5F;

/* Returns the first of these that exists, or else the first: `name` relative to the library; relative to the model; and
 * without its directories, which are often those of the artist's computer, beside the library. */
static resolved_path locate_texture(const asset_cache *cache, const char *model_path, const mtl_material *material,
                                    const char *name) {
    const char *file_name = name;
    for (const char *cursor = name; *cursor; cursor++)
        if (*cursor == '/' || *cursor == '\\') file_name = cursor + 1;
    const char *const candidates[][2] = {
        {material->library_path, name}, {model_path, name}, {material->library_path, file_name}};
    resolved_path paths[COUNT_OF(candidates)];
    for (int i = 0; i < COUNT_OF(candidates); i++) {
        paths[i] = mtl_resolve_path(candidates[i][0], (obj_token){candidates[i][1], (int)strlen(candidates[i][1])});
        if (asset_cache_probe_file(cache, paths[i].text)) return paths[i];
    }
    return paths[0];
}

static texture_sampler make_sampler(const mtl_map *map) {
    const texture_wrap wrap = map->is_clamped ? WRAP_CLAMP : WRAP_REPEAT;
    return (texture_sampler){.wrap_u = wrap, .wrap_v = wrap};
}

static alpha_mode select_alpha_mode(const mtl_material *material) {
    /* Exporters disagree on whether 0 or 1 is opaque, and none writes an invisible material on purpose. */
    if (material->alpha > 0 && material->alpha < 1) return ALPHA_BLEND;
    const char *diffuse = material->diffuse_map.name, *dissolve = material->dissolve_map.name;
    return diffuse && dissolve && strcmp(diffuse, dissolve) == 0 ? ALPHA_MASK : ALPHA_OPAQUE;
}

/* Returns nullptr if `material` has only default values. */
static const material_details *convert_details(asset_cache *cache, const char *model_path,
                                               const mtl_material *material) {
    const alpha_mode mode = select_alpha_mode(material);
    const vec3s emissive = material->emissive_map.name && !material->has_emissive ? GLMS_VEC3_ONE : material->emissive;
    const bool is_emissive = glms_vec3_max(emissive) > 0;
    if (mode == ALPHA_OPAQUE && !is_emissive && !material->diffuse_map.is_clamped && !material->normal_map.name)
        return nullptr;
    material_details *details = ARENA_NEW(cache->arena, material_details, 1);
    *details = (material_details){.base_color_sampler = make_sampler(&material->diffuse_map),
                                  .normal_map.sampler = make_sampler(&material->normal_map),
                                  .emissive_map.sampler = make_sampler(&material->emissive_map),
                                  .normal_scale = 1,
                                  .occlusion_strength = 1,
                                  .emissive = emissive,
                                  .alpha_mode = mode,
                                  .alpha = mode == ALPHA_BLEND ? material->alpha : 1,
                                  .alpha_cutoff = MASK_CUTOFF};
    if (material->normal_map.name) {
        const resolved_path path = locate_texture(cache, model_path, material, material->normal_map.name);
        asset_cache_defer_image(cache, model_path, path.text, (encoded_image){}, &details->normal_map.image);
    }
    if (material->emissive_map.name && is_emissive) {
        const resolved_path path = locate_texture(cache, model_path, material, material->emissive_map.name);
        details->emissive_map.image = &MODEL_BLACK_IMAGE;
        asset_cache_defer_image(cache, model_path, path.text, (encoded_image){}, &details->emissive_map.image);
    }
    return details;
}

bool mtl_convert_material(asset_cache *cache, const char *model_path, const mtl_material *material,
                          scene_submesh *submesh, error_info *error) {
    *submesh = (scene_submesh){.color = material->diffuse_map.name ? GLMS_VEC3_ONE : material->diffuse,
                               .roughness = material->roughness,
                               .metalness = material->metalness,
                               .is_two_sided = true,
                               .details = convert_details(cache, model_path, material)};
    if (!material->diffuse_map.name) return true;
    const resolved_path path = locate_texture(cache, model_path, material, material->diffuse_map.name);
    error_info cause = {};
    submesh->image = asset_cache_load_image(cache, path.text, &cause);
    return submesh->image || error_set(error, cause.kind, "%s: texture %s", model_path, cause.message);
}

vec2s mtl_transform_uv(const mtl_material *material, vec2s uv) {
    const mtl_map *const maps[] = {&material->diffuse_map, &material->normal_map, &material->emissive_map};
    for (int i = 0; i < COUNT_OF(maps); i++)
        if (maps[i]->name) return glms_vec2_add(glms_vec2_mul(uv, maps[i]->scale), maps[i]->offset);
    return uv;
}
