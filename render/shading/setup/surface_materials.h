/* Resolves the materials of a surface table on first use, and shares equal ones. */
#pragma once

#include "core/base/hash.h"
#include "render/shading/surface_table.h"
#include "render/shading/terrain_style.h"

constexpr int WALL_TOP_MATERIAL = GROUND_COUNT;
constexpr int WALL_FACE_MATERIAL = GROUND_COUNT + 1;

static inline int surface_materials_add(surface_table *table, const scene_material *source, float pattern_v_offset) {
    shading_material material = material_resolve(source, &table->inputs.frame->weather, table->inputs.mipmaps);
    material.pattern_v_offset = pattern_v_offset;
    return VEC_PUSH(table->materials, material);
}

static inline bool are_materials_equal(const scene_material *a, const scene_material *b) {
    static_assert(sizeof *a == 8 * sizeof(float) + 2 * sizeof(void *), "compare each member of scene_material");
    return glms_vec3_eqv(a->color, b->color) && a->roughness == b->roughness && a->metalness == b->metalness &&
           a->emission == b->emission && a->texture == b->texture && a->surface == b->surface && a->image == b->image &&
           a->details == b->details;
}

/* Returns the index of an object's material, which other objects may share. */
static inline int surface_materials_intern(surface_table *table, const scene_material *source) {
    const uint64_t hash =
        hash_add_bytes((uintptr_t)source->image + source->texture, &source->color, sizeof source->color);
    material_cache_entry *entry = &table->material_cache[hash % MATERIAL_CACHE_SIZE];
    if (entry->number == 0 || !are_materials_equal(&entry->source, source))
        *entry = (material_cache_entry){*source, 1 + surface_materials_add(table, source, OBJECT_PATTERN_V_OFFSET)};
    return entry->number - 1;
}

/* `index` is a scene_ground, WALL_TOP_MATERIAL or WALL_FACE_MATERIAL. */
static inline int surface_materials_get_terrain(surface_table *table, int index) {
    const scene_terrain *terrain = table->inputs.frame->terrain;
    if (table->terrain_material_numbers[index] == 0) {
        const scene_material material = index < GROUND_COUNT
                                            ? builtin_materials_get_ground(terrain, (scene_ground)index)
                                            : builtin_materials_get_wall(terrain, index == WALL_TOP_MATERIAL);
        const int material_index = surface_materials_add(table, &material, 0);
        const terrain_surface wall = index == WALL_TOP_MATERIAL ? TERRAIN_SURFACE_WALL_TOP : TERRAIN_SURFACE_WALL_FACE;
        terrain_style_apply(table->inputs.frame, index < GROUND_COUNT ? TERRAIN_SURFACE_GROUND : wall,
                            &table->materials.items[material_index]);
        table->terrain_material_numbers[index] = 1 + material_index;
    }
    return table->terrain_material_numbers[index] - 1;
}
