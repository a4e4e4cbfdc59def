/* Ray casting through the map's grid (Amanatides and Woo), for walls so distant that a cell covers a few pixels. It
 * costs by the pixel, whatever the size of the map, and finds the same surfaces that rasterizing them would. */
#pragma once

#include "render/geometry/draw_list.h"

/* Returns the id of the first wall that `origin` + t * `direction` hits for t from `start` to `end`, or 0. The segment
 * lies between the ground and the top of the walls, and only the walls in `cells` count. */
uint32_t wall_raycast_find_id(const frame_data *frame, draw_list *draws, cell_rect cells, vec3s origin, vec3s direction,
                              float start, float end);
