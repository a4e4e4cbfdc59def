/* The models of what moves: the hero, door leaves and observers. Each is built at the origin. */
#pragma once

#include "core/scenario/load/prefab_flattener.h"

/* Reports the keys of `spec`'s actors that need a `model`, and lack one. */
void actor_models_validate_keys(const load_context *context, const scenario_spec *spec);

/* Returns the hero as a character, or nullptr if it is not an animated model. */
const character_model *actor_models_build_hero(prefab_flattener *flattener, const hero_spec *hero,
                                               scene_model limbs[LIMB_COUNT]);
scene_model actor_models_build_door_leaf(prefab_flattener *flattener, const scenario_door *door, float wall_height);

/* Returns the appearance of `observer` as an object, for shape_library_validate_object. */
object_spec actor_models_make_observer_spec(const scenario_observer *observer);
/* Sets the `model` and the `character` of `observer`. */
void actor_models_build_observer(prefab_flattener *flattener, scenario_observer *observer);
