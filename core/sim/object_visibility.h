/* Selects the cells that determine an object's visibility under fog. */
#pragma once

#include "core/sim/sim.h"

/* Returns true if an object is visible whenever `position`, a cell of its footprint `object`, is. That applies to floor
 * with a line of sight to the object's anchor through `walls`, and to the cells that the object itself blocks. An
 * object entirely inside walls is visible with any of them. */
bool object_is_seen_with_cell(const loaded_scenario *scenario, const map_grid *walls, const object_footprint *object,
                              grid_cell position);
