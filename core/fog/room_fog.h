/* Room fog: the viewer sees the entire room that contains it, or in a corridor a near disc and a forward cone. Call
 * room_fog_step in each frame, and read room_fog_get_cells as a grid fog. */
#pragma once

#include "core/fog/grid_fog.h"
#include "core/fog/view_cone.h"

/* name, default, min, max, help. The scenario's `fog` section takes these fields from here. */
#define ROOM_FOG_RULES(X, ...) \
    X(__VA_ARGS__, near_radius, 5.3125, 0, VISIBILITY_MAX_RADIUS, \
      "The hero's sight radius in all directions in a corridor, in cells.") \
    X(__VA_ARGS__, near_core, 0.62, 0, 1, "The fraction of `near_radius` at which visibility starts to fade.") \
    X(__VA_ARGS__, half_angle, 62, 0, 180, \
      "The angle to each side of the facing within which the cone is fully visible, in degrees.") \
    X(__VA_ARGS__, cone_edge, 12, 0, 180, "The angle beyond `half_angle` over which the cone fades out, in degrees.") \
    X(__VA_ARGS__, forward_distance, 24.375, 0, VISIBILITY_MAX_RADIUS, "The length of the cone, in cells.") \
    X(__VA_ARGS__, forward_fade, 4.0625, 0, VISIBILITY_MAX_RADIUS, \
      "The width of the fade at the far end of the cone, in cells.") \
    X(__VA_ARGS__, enter_seconds, 0.22, 0, 60, "The duration of a room's fade-in after the hero enters it.") \
    X(__VA_ARGS__, exit_seconds, 0.32, 0, 60, "The duration of a room's fade-out after the hero leaves it.") \
    X(__VA_ARGS__, floor_gain, 4, 0, 1000, \
      "The cone's weight on a room's floor is this times the room's blend, up to 1.") \
    X(__VA_ARGS__, range_scale, 1, 0, 10, \
      "A factor on `near_radius` and `forward_distance`; each product is limited to 256.")

typedef struct {
    ROOM_FOG_RULES(RULE_MEMBER, )
    bool occlusion; /* Whether walls block sight in a corridor. */
    bool memory;    /* Whether explored cells are recorded. */
} room_rules;
#define ROOM_DEFAULT_RULES ((room_rules){ROOM_FOG_RULES(RULE_DEFAULT, ).occlusion = true})

typedef struct {
    bool is_present; /* If false, every cell fades out. */
    ground_point position;
    double facing; /* Degrees from +x toward -z. */
} room_viewer;

typedef struct {
    room_phase phase;
    int room;     /* The room that contains the viewer; -1 in a corridor, even while leaving a room. */
    double blend; /* The maximum over all rooms. */
} room_status;

typedef struct room_fog room_fog;

/* Copies `map` and `rooms`; a cell in several rooms belongs to the first. See fog_create for `target_mask`. The fog
 * starts with the view of `initial_viewer`, although with `occlusion` a corridor fades in. */
[[nodiscard]] room_fog *room_fog_create(const map_grid *map, const cell_rect *rooms, int room_count,
                                        const uint8_t *target_mask, const room_rules *rules,
                                        room_viewer initial_viewer);
/* Returns an independent copy, which shares only `target_mask`. */
[[nodiscard]] room_fog *room_fog_clone(const room_fog *fog);
void room_fog_destroy(room_fog *fog);

/* Walls have an effect only with `occlusion`. */
void room_fog_set_wall(room_fog *fog, grid_cell cell, bool is_wall);
/* Advances by `dt` seconds, at a cost proportional to the area of the cone and of the rooms whose blend changes.
 * `fade_params` sets the rates of exploration and of line-of-sight fading. Disabling `memory` clears the fog. */
void room_fog_step(room_fog *fog, const room_rules *rules, const fog_rules *fade_params, room_viewer viewer, double dt);
/* See fog_set_explored. Has no effect unless the rules of the last step have `memory`. */
void room_fog_set_explored(room_fog *fog, grid_cell cell, float explored);
/* Resets every cell to unexplored. The blends are unchanged, so the next step restores the current view. */
void room_fog_clear(room_fog *fog);

room_status room_fog_get_status(const room_fog *fog);
/* Returns the grid for fog_get_cell, fog_get_counts, fog_get_texture and fog_get_walls. */
const fog_grid *room_fog_get_cells(const room_fog *fog);
/* Returns texels in row-major order over the map. They are exact within one cell of any visible cell, and elsewhere
 * either exact or zero. */
const room_texel *room_fog_get_texels(const room_fog *fog);
/* Returns the tracker of the writes to those texels, which are initially zero. */
const change_tracker *room_fog_get_texel_tracker(const room_fog *fog);
/* Returns true if `cell` is visible, other than by fading out after a wall has cut the line of sight. */
bool room_fog_is_in_sight(const room_fog *fog, grid_cell cell);
/* Returns a rectangle that contains every visible cell. */
cell_rect room_fog_get_visible_bounds(const room_fog *fog);
/* Returns the view cone of the last step, with `range_scale` applied. */
view_cone room_fog_get_cone(const room_fog *fog);
uint64_t room_fog_compute_hash(const room_fog *fog);
