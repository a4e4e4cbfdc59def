/* The ground under objects that have broken, moved or been restored. Each such change starts a transition: the ground
 * under the shape in question has its own state, until that meets the state of the ground around it. Only a change that
 * happens in sight starts one. */
#pragma once

#include "core/sim/frame_builder.h"

[[nodiscard]] shelter_history *shelter_history_create(const sim_state *sim);
[[nodiscard]] shelter_history *shelter_history_clone(const shelter_history *history);
void shelter_history_destroy(shelter_history *history);

/* Steps the transitions, and starts those of this step. It follows the weather's step and the fog's memory update. */
void shelter_history_step(shelter_history *history, const sim_state *sim, const weather_input *input, double dt);
/* Returns the state of the ground where the object at `changeable_index` in `props.changeable_objects` started. */
ground_state shelter_history_get_ground(const shelter_history *history, const sim_state *sim, int changeable_index);
/* Sets the shelters of `frame`, which has its instances and its debris. */
void shelter_history_add_to_frame(const shelter_history *history, const sim_state *sim, frame_data *frame,
                                  frame_builder *builder);
