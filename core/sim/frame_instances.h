/* Adds model instances and point lights to a frame: the hero, and the objects, doors and observers that the fog
 * reveals. */
#pragma once

#include "core/sim/frame_builder.h"

/* Returns the opacity of the hero or of an observer, which is 0 unless it is drawn. */
float frame_instances_compute_actor_opacity(const sim_state *sim, const frame_fog *fog, int actor);

/* Returns the opacity of `object` in [0, 1], from the maximum fog level of the cells that it is seen with. */
float frame_instances_compute_opacity(const sim_state *sim, const frame_fog *fog, int object);

/* `seconds`, `fog` and `weather` of `frame` must already be set. */
void frame_instances_add_all(const sim_state *sim, frame_data *frame, frame_builder *builder);
