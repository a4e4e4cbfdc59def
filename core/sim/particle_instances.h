/* Adds the sparks and the dust of hits to a frame. */
#pragma once

#include "core/sim/frame_builder.h"

/* Sets the particle arrays of `frame->shatter`. `frame` must have its fog and its collision map. */
void particle_instances_add_all(const sim_state *sim, const shatter_rules *rules, frame_data *frame,
                                frame_builder *builder);
