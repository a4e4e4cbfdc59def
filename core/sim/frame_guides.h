/* The guides of a frame: view cones, the observers' marks on the minimap, and the cells of `fog.seen_from`. */
#pragma once

#include "core/sim/frame_builder.h"

/* Sets `frame->guides`. The fog and the hero of `frame` must be complete. */
void frame_guides_add_all(const sim_state *sim, frame_data *frame, frame_builder *builder);
