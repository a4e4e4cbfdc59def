/* Each key that an object omits is inferred from the surface material of the part that breaks. */
#include "core/scenario/load/break_material.h"

#include "core/scenario/load/hollow_parts.h"
#include "core/scene/part_material.h"

static constexpr float MIN_METALNESS = 0.5F;
static constexpr float INNER_COLOR_WHITENESS = 0.3F;
static constexpr float FRESH_WOOD_WEIGHT = 0.7F;
static const vec3s FRESH_WOOD_COLOR = {{0.79F, 0.55F, 0.26F}}; /* #e6c38c */
static constexpr float CUT_ROUGHNESS = 0.95F;
static constexpr float SMOOTH_CUT_ROUGHNESS = 0.4F; /* Of glass and metal. */

/* Returns the material of `part`, or of the submesh with the most triangles. */
static scene_material get_main_material(const scene_part *part, const scene_mesh *mesh) {
    if (!mesh || mesh->submesh_count == 0) return part->material;
    const scene_submesh *largest = &mesh->submeshes[0];
    for (int i = 1; i < mesh->submesh_count; i++)
        if (mesh->submeshes[i].count > largest->count) largest = &mesh->submeshes[i];
    scene_material material = part_material_resolve_submesh(part, largest);
    /* The factor of a metallic-roughness map is usually 1, whatever the map contains. */
    if (material.details && material.details->metallic_roughness_map.image && !part->overrides.metalness)
        material.metalness = 0;
    return material;
}

static shatter_material infer_material(const object_spec *spec, const scene_material *surface) {
    if (surface->metalness >= MIN_METALNESS) return MATERIAL_METAL;
    switch (surface->texture) {
    case TEXTURE_PLANKS:
    case TEXTURE_STAVES:
    case TEXTURE_CRATE:
    case TEXTURE_WOOD: return MATERIAL_WOOD;
    case TEXTURE_TURF: return MATERIAL_OTHER;
    default: break;
    }
    switch (surface->surface) {
    case SURFACE_STONE:
    case SURFACE_ROOF: return MATERIAL_STONE;
    case SURFACE_WINDOW:
    case SURFACE_LAMP: return MATERIAL_GLASS;
    case SURFACE_PLAIN: break;
    default: return MATERIAL_OTHER;
    }
    if (surface->texture != TEXTURE_NONE) return MATERIAL_STONE;
    if (spec->fracture == FRACTURE_SPLINTERS || spec->has.grain) return MATERIAL_WOOD;
    const bool is_translucent = part_material_is_translucent(surface->details);
    return spec->fracture == FRACTURE_SHARDS || is_translucent ? MATERIAL_GLASS : MATERIAL_STONE;
}

static fracture_kind infer_fracture(const object_spec *spec, shatter_material material) {
    if (spec->has.fracture) return spec->fracture;
    if (material == MATERIAL_WOOD || spec->has.grain) return FRACTURE_SPLINTERS;
    return material == MATERIAL_GLASS ? FRACTURE_SHARDS : FRACTURE_CHUNKS;
}

/* Returns the axis of `part` along which its texture shows boards or fibres. If there is none, or if the part is short
 * in that direction, returns its longest axis. */
static vec3d infer_grain(const scene_part *part, const scene_solid *solid) {
    constexpr float MIN_LENGTH_RATIO = 0.4F;
    const vec3s size = glms_vec3_sub(solid->bounds.max, solid->bounds.min);
    const vec3s edges[] = {glms_vec3_scale(part->transform.x, size.x), glms_vec3_scale(part->transform.y, size.y),
                           glms_vec3_scale(part->transform.z, size.z)};
    const vec3s vertical = edges[1];
    const vec3s horizontal = glms_vec3_norm(edges[2]) > glms_vec3_norm(edges[0]) ? edges[2] : edges[0];
    const scene_texture texture = part->material.texture;
    float horizontal_weight = texture == TEXTURE_PLANKS ? 1 / MIN_LENGTH_RATIO : 1;
    if (texture == TEXTURE_STAVES || texture == TEXTURE_CRATE || texture == TEXTURE_WOOD)
        horizontal_weight = MIN_LENGTH_RATIO;
    return vec3d_from_vec3s(horizontal_weight * glms_vec3_norm(horizontal) > glms_vec3_norm(vertical) ? horizontal
                                                                                                      : vertical);
}

static bool resolve_pattern(const prefab_flattener *flattener, const object_spec *spec, scenario_breakable *breakable) {
    const load_context *context = flattener->context;
    const scene_part *part = &breakable->source_part;
    shatter_object *params = &breakable->shatter_params;
    params->pattern.kind = infer_fracture(spec, params->material);
    if (params->pattern.kind == FRACTURE_SPLINTERS || params->material == MATERIAL_WOOD)
        params->pattern.grain =
            spec->has.grain ? spec->grain : infer_grain(part, &flattener->solids->items[part->solid]);
    if (spec->has.sites && spec->fracture != FRACTURE_CHUNKS)
        return LOAD_FAIL(context, spec->node_ids.sites, "\"sites\" always give chunks; remove them, or \"fracture\"");
    if (spec->has.grain && !(vec3d_length_squared(spec->grain) > 0))
        return LOAD_FAIL(context, spec->node_ids.grain, "expected a direction, found a vector of length 0");
    return true;
}

static scene_texture choose_inner_texture(const object_spec *spec, shatter_material material) {
    if (!spec->has.inner_texture) {
        if (material == MATERIAL_GLASS) return TEXTURE_NONE;
        return material == MATERIAL_WOOD ? TEXTURE_WOOD : TEXTURE_GRIT;
    }
    /* These two are fitted to a solid, so a cut face gets the nearest pattern that repeats by the meter. */
    if (spec->inner_texture == TEXTURE_CRATE) return TEXTURE_STAVES;
    return spec->inner_texture == TEXTURE_POTTERY ? TEXTURE_GRIT : spec->inner_texture;
}

static scene_material make_inner_material(const prefab_flattener *flattener, const object_spec *spec,
                                          const scenario_breakable *breakable) {
    const scene_part *part = &breakable->source_part;
    const shatter_material material = breakable->shatter_params.material;
    const bool is_smooth = material == MATERIAL_GLASS || material == MATERIAL_METAL;
    const scene_texture texture = choose_inner_texture(spec, material);
    scene_material inner = {.color = spec->inner_color,
                            .roughness = is_smooth ? SMOOTH_CUT_ROUGHNESS : CUT_ROUGHNESS,
                            .texture = texture,
                            .surface = part->material.surface,
                            .image = flattener->pattern_images[texture]};
    const cJSON *file = assets_get_texture_file(flattener->context, spec->node_ids.inner_texture);
    if (file) {
        inner.image = assets_load_image(flattener->context, flattener->cache, file);
        inner.texture = TEXTURE_GRIT; /* An image that replaces a pattern repeats by the meter. */
    }
    /* As on a surface, only a color from the scenario tints an image. Built-in prefabs have no nodes. */
    if (spec->has.inner_texture && inner.image && !load_get_node(flattener->context, spec->node_ids.inner_color)) {
        inner.color = glms_vec3_one();
    } else if (!spec->has.inner_color) {
        const vec3s mean_color = part_material_compute_mean_color(part, &flattener->solids->items[part->solid]);
        inner.color = material == MATERIAL_WOOD ? glms_vec3_lerp(mean_color, FRESH_WOOD_COLOR, FRESH_WOOD_WEIGHT)
                                                : glms_vec3_lerp(mean_color, glms_vec3_one(), INNER_COLOR_WHITENESS);
    }
    return inner;
}

/* Returns the details for the cut faces of a translucent `surface`. They are rougher, and so more opaque. */
static const material_details *make_inner_details(const prefab_flattener *flattener, const material_details *surface) {
    constexpr float CUT_TRANSLUCENCY = 0.6F; /* Relative to the surface. */
    const float alpha = surface->alpha_mode == ALPHA_BLEND ? 1 - CUT_TRANSLUCENCY * (1 - surface->alpha) : 1;
    const material_details details = {.alpha_mode = alpha < 1 ? ALPHA_BLEND : ALPHA_OPAQUE,
                                      .alpha = alpha,
                                      .transmission = CUT_TRANSLUCENCY * surface->transmission};
    return arena_copy(flattener->context->arena, &details, 1, sizeof details);
}

bool break_material_resolve(prefab_flattener *flattener, const object_spec *spec, const char *id,
                            scenario_breakable *breakable) {
    const scene_part *part = &breakable->source_part;
    const scene_material surface = get_main_material(part, flattener->solids->items[part->solid].mesh);
    breakable->shatter_params.material = spec->has.material ? spec->material : infer_material(spec, &surface);
    breakable->inner_material = make_inner_material(flattener, spec, breakable);
    if (part_material_is_translucent(surface.details))
        breakable->inner_material.details = make_inner_details(flattener, surface.details);
    breakable->dust_color =
        part_material_compute_mean_color(&(scene_part){.material = breakable->inner_material}, &(scene_solid){});
    return resolve_pattern(flattener, spec, breakable) && hollow_parts_apply(flattener, spec, id, breakable);
}
