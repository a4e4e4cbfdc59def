/* An approximate travelling salesman path through the rooms of a map. */
#pragma once

#include "core/map/map_grid.h"

/* Writes one waypoint per room, on the floor cell nearest its center, starting with room 0. `room_count` is at most
 * 65,535, and each room must contain floor. Rooms that are unreachable from room 0 come last. */
void room_tour_plan_waypoints(const map_grid *map, const cell_rect *rooms, int room_count, ground_point *waypoints);
