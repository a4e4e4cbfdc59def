/* The last-seen state of everything that can change under the fog: objects, their lights, doors and debris. Frames
 * are built from it, so that a change out of sight is not shown. An update costs what is near the viewers. */
#pragma once

#include "core/sim/appearance.h"
#include "core/sim/debris_memory.h"

[[nodiscard]] fog_memory *fog_memory_create(const sim_state *sim);
[[nodiscard]] fog_memory *fog_memory_clone(const fog_memory *memory);
void fog_memory_destroy(fog_memory *memory);

/* Records what is in sight after a step. Every cell in sight lies in one of the `region_count` `regions`. */
void fog_memory_update(fog_memory *memory, const sim_state *sim, const cell_rect *regions, int region_count);
/* Call it whenever `object` has left its initial pose. */
void fog_memory_track_moved_object(fog_memory *memory, int object);
/* Returns true if `object`, or the position at which it was remembered, was in sight in the last update. */
bool fog_memory_is_object_in_sight(const fog_memory *memory, int object);

/* An object that never changes is not recorded, and is always known. */
entity_appearance fog_memory_get_object(const fog_memory *memory, int object);
object_footprint fog_memory_get_footprint(const fog_memory *memory, int object);
entity_appearance fog_memory_get_door(const fog_memory *memory, int door);
const remembered_debris *fog_memory_get_debris(const fog_memory *memory, int breakable);
/* Returns the map's walls and the doors that were last seen closed. */
const blocker_grid *fog_memory_get_collision_grid(const fog_memory *memory);
/* Returns the same, and the objects with `blocks_sight` as they were last seen. */
const blocker_grid *fog_memory_get_sight_walls(const fog_memory *memory);

/* Returns the walls and closed doors that a frame may show. */
static inline const blocker_grid *sim_get_known_collision_grid(const sim_state *sim) {
    return sim_is_fog_enabled(sim) ? fog_memory_get_collision_grid(sim->memory) : &sim->collision_grid;
}
