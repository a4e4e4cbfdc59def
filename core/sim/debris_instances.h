/* Adds fragments, sparks and the sword's trail to a frame. */
#pragma once

#include "core/sim/frame_builder.h"

void debris_instances_add_all(const sim_state *sim, frame_data *frame, frame_builder *builder);
/* Returns the fragment at `index` in `pieces`, the current list of `breakable`. */
frame_fragment debris_instances_make_live_fragment(const sim_state *sim, const shatter_rules *rules, int breakable,
                                                   piece_list pieces, int index);
/* Returns the debris of the breakable at `index` that has the fragments of `builder` from `first` on. */
frame_debris debris_instances_make_debris(const sim_state *sim, int index, int first, const frame_builder *builder);
