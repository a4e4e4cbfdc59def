#include "core/scenario/load/breaking_parts.h"

static bool has_explicit_fracture(const prefab_flattener *flattener) {
    for (int i = 0; i < flattener->parts.count; i++)
        if (flattener->break_behaviors.items[i].on_break == BREAK_BEHAVIOR_FRACTURE) return true;
    return false;
}

static bool is_part_selected(const prefab_flattener *flattener, bool is_fracture_explicit, int part) {
    const part_behavior behavior = flattener->break_behaviors.items[part];
    if (flattener->parts.count == 1) return true;
    return is_fracture_explicit ? behavior.on_break == BREAK_BEHAVIOR_FRACTURE : !behavior.is_explicit;
}

scene_part_list breaking_parts_select(const prefab_flattener *flattener) {
    const bool is_fracture_explicit = has_explicit_fracture(flattener);
    scene_part *parts = ARENA_NEW(flattener->context->arena, scene_part, flattener->parts.count);
    int count = 0;
    for (int i = 0; i < flattener->parts.count; i++)
        if (is_part_selected(flattener, is_fracture_explicit, i)) parts[count++] = flattener->parts.items[i];
    return (scene_part_list){parts, count};
}

static aabb compute_part_bounds(const prefab_flattener *flattener, const scene_part *part) {
    return aabb_transform(&flattener->solids->items[part->solid].bounds, &part->transform);
}

prop_trim breaking_parts_make_trim(const prefab_flattener *flattener, const scene_model *model) {
    const bool is_fracture_explicit = has_explicit_fracture(flattener);
    VEC(scene_model) models = {};
    int model_part = 0;
    for (int i = 0; i < flattener->parts.count && models.count < PROP_MAX_TRIM_COUNT; i++) {
        if (flattener->break_behaviors.items[i].on_break == BREAK_BEHAVIOR_PERSIST) continue;
        const scene_part *part = &model->parts[model_part++];
        if (is_part_selected(flattener, is_fracture_explicit, i)) continue;
        VEC_PUSH(models, (scene_model){.parts = part,
                                       .part_count = 1,
                                       .bounds = compute_part_bounds(flattener, part),
                                       .surface_mask = 1U << part->material.surface});
    }
    const prop_trim trim = {models.count > 0 ? ARENA_COPY_VEC(flattener->context->arena, models) : nullptr,
                            models.count};
    mem_free(models.items);
    return trim;
}

const scene_part *breaking_parts_find_largest(const prefab_flattener *flattener, scene_part_list parts) {
    const scene_part *largest = &parts.items[0];
    float max_volume = 0;
    for (int i = 0; i < parts.count; i++) {
        const aabb bounds = compute_part_bounds(flattener, &parts.items[i]);
        const vec3s size = glms_vec3_sub(bounds.max, bounds.min);
        const float volume = size.x * size.y * size.z;
        if (volume <= max_volume) continue;
        max_volume = volume;
        largest = &parts.items[i];
    }
    return largest;
}

scene_part breaking_parts_add_compound(prefab_flattener *flattener, scene_part_list parts) {
    scene_solid compound = {SOLID_COMPOUND, .bounds = AABB_EMPTY, .parts = parts};
    for (int i = 0; i < parts.count; i++) {
        const aabb bounds = compute_part_bounds(flattener, &parts.items[i]);
        aabb_include_box(&compound.bounds, &bounds);
    }
    const scene_material material = breaking_parts_find_largest(flattener, parts)->material;
    return (scene_part){VEC_PUSH(*flattener->solids, compound), TRANSFORM_IDENTITY, .material = material};
}
