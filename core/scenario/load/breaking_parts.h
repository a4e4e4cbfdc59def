/* Selects the parts of a flattened object that fracture, and joins several into one compound solid. */
#pragma once

#include "core/scenario/load/prefab_flattener.h"

/* Returns the parts that have BREAK_BEHAVIOR_FRACTURE or, if none has, those without an explicit behavior. The only
 * part of an object always fractures. The list is in the arena, and may be empty. */
scene_part_list breaking_parts_select(const prefab_flattener *flattener);
/* Returns the parts of `model`, the transient model of the flattened object, that vanish. */
prop_trim breaking_parts_make_trim(const prefab_flattener *flattener, const scene_model *model);
/* Returns the part with the largest bounding box. */
const scene_part *breaking_parts_find_largest(const prefab_flattener *flattener, scene_part_list parts);
/* Returns a part whose solid is the compound of `parts`, with the material of the largest. */
scene_part breaking_parts_add_compound(prefab_flattener *flattener, scene_part_list parts);
