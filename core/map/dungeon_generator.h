/* Procedural generation of a dungeon of rooms and corridors from a seed. */
#pragma once

#include "core/map/map_grid.h"

/* Returns how many rooms of the minimum size, 3 x 3 and 3 apart, fit within the border. */
int dungeon_get_max_room_count(int width, int height);

/* Writes `walls`, row-major from (0, 0), and `room_count` connected `rooms`, each with floor at its center. A corridor
 * touches a room only at a doorway. Returns false if `room_count` rooms do not fit. */
bool dungeon_generate_map(uint64_t seed, int room_count, int width, int height, uint8_t *walls, cell_rect *rooms);
