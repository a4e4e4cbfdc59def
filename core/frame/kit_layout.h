/* The positions of a map's kit pieces, as the fog lets them be drawn. Like the rest of the known terrain, they depend
 * on no cell that has not been seen. */
#pragma once

#include "core/frame/frame.h"

/* A floor, a center, and a face and a corner for each side. */
constexpr int KIT_MAX_PIECES_PER_CELL = 10;

/* Writes the pieces of `cell`, which is inside the map, to `pieces`, and returns their count. It reads only `terrain`
 * and `fog` of `frame`. */
int kit_layout_list_pieces(const frame_data *frame, grid_cell cell,
                           model_instance pieces[static KIT_MAX_PIECES_PER_CELL]);
