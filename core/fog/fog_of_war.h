/* The common interface of grid fog and room fog. Both store their cells in a fog_grid. */
#pragma once

#include "core/fog/room_fog.h"

/* The input of one step. Each mode ignores the members of the other. */
typedef struct {
    fog_rules rules;
    const fog_viewer *viewers; /* Grid fog. */
    int viewer_count;
    room_rules room_rules; /* Room fog. */
    room_viewer room_viewer;
} fog_of_war_input;

typedef struct fog_of_war fog_of_war;

/* Each takes ownership of its argument. */
[[nodiscard]] fog_of_war *fog_of_war_create_from_grid(fog_grid *grid);
[[nodiscard]] fog_of_war *fog_of_war_create_from_rooms(room_fog *rooms);
[[nodiscard]] fog_of_war *fog_of_war_clone(const fog_of_war *fog);
/* `fog` may be null. */
void fog_of_war_destroy(fog_of_war *fog);

void fog_of_war_set_wall(fog_of_war *fog, grid_cell cell, bool is_wall);
/* See fog_set_explored and room_fog_set_explored. */
void fog_of_war_set_explored(fog_of_war *fog, grid_cell cell, float explored);
void fog_of_war_clear(fog_of_war *fog);
/* Advances by `dt` seconds. Returns true if the room phase changed, which it never does in grid fog. */
bool fog_of_war_step(fog_of_war *fog, const fog_of_war_input *input, double dt);

/* The result is valid for the lifetime of `fog`. */
const fog_grid *fog_of_war_get_cells(const fog_of_war *fog);
/* Returns the room fog, for the output that only it has, or nullptr in grid fog. */
const room_fog *fog_of_war_get_rooms(const fog_of_war *fog);
/* Returns true if a viewer saw `cell` in the last step. */
bool fog_of_war_is_in_sight(const fog_of_war *fog, grid_cell cell);
/* Writes rectangles that cover every cell in sight after a step with `input`, and returns their count. `regions` needs
 * a capacity of `input->viewer_count`, and at least 1. */
int fog_of_war_get_sight_regions(const fog_of_war *fog, const fog_of_war_input *input, cell_rect *regions);
uint64_t fog_of_war_compute_hash(const fog_of_war *fog);
