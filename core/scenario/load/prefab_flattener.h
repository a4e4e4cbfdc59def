/* Flattens the prefab tree of an object into a list of transformed parts and lights. */
#pragma once

#include "core/scenario/load/model_variants.h"
#include "core/scenario/load/shape_library.h"

/* A set of break_behavior values. */
typedef enum : unsigned {
    BEHAVIOR_MASK_REMOVE = 1 << BREAK_BEHAVIOR_REMOVE,
    BEHAVIOR_MASK_FRACTURE = 1 << BREAK_BEHAVIOR_FRACTURE,
    BEHAVIOR_MASK_PERSIST = 1 << BREAK_BEHAVIOR_PERSIST,
    BEHAVIOR_MASK_TRANSIENT = BEHAVIOR_MASK_REMOVE | BEHAVIOR_MASK_FRACTURE,
    BEHAVIOR_MASK_ALL = BEHAVIOR_MASK_TRANSIENT | BEHAVIOR_MASK_PERSIST,
} break_behavior_mask;

typedef struct {
    break_behavior on_break;
    bool is_explicit; /* The part, or an instance that contains it, has the key. */
} part_behavior;

/* Initialize the members up to `solids`, and zero the others. */
typedef struct {
    const load_context *context;
    asset_cache *cache;
    const shape_library *library;
    const image_buffer *const *pattern_images; /* Indexed by scene_texture. An entry may be null. */
    scene_solid_list *solids;                  /* Receives the solids that the parts index. */
    VEC(scene_part) parts;
    VEC(part_behavior) break_behaviors; /* One for each part. */
    VEC(scene_light) lights;
    model_variants variants;
    double pose_seconds; /* The time at which the solid of an animated part is posed. */
} prefab_flattener;

void flattener_free(prefab_flattener *flattener);

/* Replaces the parts and lights with those of `spec`, translated by `offset`. `spec` must have passed
 * shape_library_validate_object. */
void flattener_flatten_object(prefab_flattener *flattener, const object_spec *spec, vec3s offset, bool builtin_only);
/* Likewise for the union of `count` specs, without an offset. */
void flattener_flatten_objects(prefab_flattener *flattener, const object_spec *specs, int count);

/* Copies the parts whose behavior is in `mask` to the arena. Lights count as BREAK_BEHAVIOR_REMOVE. The bounds of an
 * empty model are the point `position`. */
scene_model flattener_copy_model(const prefab_flattener *flattener, break_behavior_mask mask, vec3s position);

/* Returns `spec` with each of the BREAK_FIELDS that it omits inherited from its prefab. */
object_spec flattener_inherit_break_fields(const prefab_flattener *flattener, const object_spec *spec);
