/* Resolves a scenario's references to the clips and nodes of a model. `rig` is null if the model has none. */
#pragma once

#include "core/animation/character.h"
#include "core/scenario/load/load_context.h"

/* Returns the clip that the node `reference` names or indexes, or RIG_NONE after reporting an error. */
int rig_lookup_clip(const load_context *context, const scene_rig *rig, json_node_id reference);
/* Returns whether each node is named in the list `names`, or descends from one that is. Returns nullptr if none is.
 * The caller frees the result. */
bool *rig_lookup_mark_subtrees(const load_context *context, const scene_rig *rig, json_node_id names);
/* Omitted keys are found by name. A null `joints` binds neither a joint nor a swing. */
character_bindings rig_lookup_bindings(const load_context *context, const scene_rig *rig,
                                       const animations_spec *animations, const joints_spec *joints);
