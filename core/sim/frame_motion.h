/* Measures how a frame is moving, for motion blur, by advancing a copy of its simulation. */
#pragma once

#include "core/sim/frame_builder.h"

/* As frame_builder_build, with the `motion` that the frame needs to be drawn. */
frame_data frame_motion_build_frame(const sim_state *sim, frame_builder *builder);
