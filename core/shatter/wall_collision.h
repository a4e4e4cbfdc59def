/* Collision of fragments with the wall cells of a map. Walls are infinitely high here, so that no hit throws a
 * fragment into the next room. */
#pragma once

#include "core/map/map_grid.h"
#include "core/shatter/fragment_body.h"
#include "core/shatter/shatter_rules.h"

/* Moves the centroid by `delta_x` and then `delta_z`, cell by cell, and bounces it off the first wall on each axis.
 * A body that is already inside a wall, as when a door has closed on it, may leave. `map` may be nullptr. */
void wall_collision_move_body(const map_grid *map, const shatter_rules *rules, fragment_body *body, double delta_x,
                              double delta_z);
/* Pushes the vertices of `piece` out of the walls, as far as the free space allows. */
void wall_collision_resolve_penetration(const map_grid *map, const shatter_rules *rules, fragment_body *body,
                                        const shatter_piece *piece);
