/* The directional light, ambient light and sky of each stage. */
#pragma once

#include "core/sim/sim.h"

frame_lighting lighting_compute_for_frame(const sim_state *sim);
