/* Submits the quads of a map's walls. */
#pragma once

#include "render/geometry/geometry_pass.h"

/* Submits the walls in `cells`, which lie inside the map. */
void wall_mesher_submit(const geometry_pass *pass, cell_rect cells);
/* Returns a hash of the walls in `cells`, or 0 if there are none. */
uint64_t wall_mesher_compute_hash(const frame_data *frame, cell_rect cells);
