/* Grid fog of war: per-cell visibility and exploration. In each frame, call fog_set_wall as needed, then fog_step, and
 * then read fog_get_texture or fog_get_cell. */
#pragma once

#include "core/base/change_tracker.h"
#include "core/base/rule_macros.h"
#include "core/fog/fog_texture.h"
#include "core/fog/fog_viewer.h"
#include "core/fog/visibility.h"

/* name, default, min, max, help. The scenario's `fog` section takes these fields from here. */
#define FOG_RULES(X, ...) \
    X(__VA_ARGS__, radius, 6.5, 0, VISIBILITY_MAX_RADIUS, "The hero's sight radius, in cells.") \
    X(__VA_ARGS__, edge_width, 1.6, 0.01, VISIBILITY_MAX_RADIUS, \
      "The width of the fade at the edge of the sight radius, in cells.") \
    X(__VA_ARGS__, fade_rate, 9, 0.01, 1000, "The rate at which `visible` approaches its target, per second.") \
    X(__VA_ARGS__, fade_cutoff, 0.001953125, 0.000001, 0.5, \
      "The value below which `visible` snaps to 0 in a cell that is out of sight.") \
    X(__VA_ARGS__, explore_threshold, 0.2, 0, 1, "The target above which a cell's `explored` increases.") \
    X(__VA_ARGS__, explore_rate, 3, 0, 1000, "The increase of `explored` per second.")

typedef struct {
    FOG_RULES(RULE_MEMBER, )
} fog_rules;
#define FOG_DEFAULT_RULES ((fog_rules){FOG_RULES(RULE_DEFAULT, )})

/* A cell counts as visible or explored above this value: one half, plus a margin for rounding error. */
constexpr float FOG_COUNT_THRESHOLD = 0.5001F;

typedef struct {
    float visible, explored; /* In [0, 1]. */
    bool was_seen;           /* The cell has had any visibility since the last fog_clear. */
} fog_cell;

typedef struct {
    int visible, explored; /* Cells over FOG_COUNT_THRESHOLD. */
    int explored_targets;  /* Explored cells that are set in `target_mask`. */
} fog_counts;

typedef struct fog_grid fog_grid;

/* Copies the walls of `map`. `target_mask` is 1 for each cell that `explored_targets` counts. It may be null, and
 * otherwise must outlive the fog. */
[[nodiscard]] fog_grid *fog_create(const map_grid *map, const uint8_t *target_mask);
/* Returns an independent copy, which shares only `target_mask`. */
[[nodiscard]] fog_grid *fog_clone(const fog_grid *fog);
void fog_destroy(fog_grid *fog);

/* Adds or removes a wall, such as a door. A cell outside the map is ignored. */
void fog_set_wall(fog_grid *fog, grid_cell cell, bool is_wall);
/* Advances by `dt` seconds. A cell's target is its maximum over `viewers`. The cost is proportional to the cells in
 * sight, and independent of the map's size. A viewer that keeps its index and position reuses its field of view until a
 * wall near it changes. */
void fog_step(fog_grid *fog, const fog_rules *rules, const fog_viewer *viewers, int viewer_count, double dt);
/* Restores the `explored` value, in [0, 1], that fog_get_cell returned for `cell`. A cell outside the map is ignored.
 * Every cell with a nonzero value lies within the `known_bounds` of fog_get_texture. */
void fog_set_explored(fog_grid *fog, grid_cell cell, float explored);
/* Resets every cell to unexplored. The walls are unchanged. */
void fog_clear(fog_grid *fog);

/* Replaces fog_step for a caller that computes `visible` itself. `cell` must be inside the map. It retains the value,
 * at no cost per step once it is explored. */
void fog_set_visibility(fog_grid *fog, grid_cell cell, float visible);
/* Completes a step of fog_set_visibility calls. If `memory_rules` is null, nothing is explored, and `visible_bounds`
 * must contain every visible cell. */
void fog_step_external(fog_grid *fog, const fog_rules *memory_rules, cell_rect visible_bounds, double dt);

/* Converts `fraction`, in [0, 1], to a texel channel. */
static inline uint8_t fog_quantize_unorm8(float fraction) {
    return (uint8_t)(255 * fraction + 0.5F);
}

/* Returns the current walls, which are valid for the lifetime of `fog`. */
const map_grid *fog_get_walls(const fog_grid *fog);
/* Returns zeros for a cell outside the map. */
fog_cell fog_get_cell(const fog_grid *fog, grid_cell cell);
/* Returns true if a viewer saw `cell` in the last step. A cell that is only fading out is not in sight. */
bool fog_is_in_sight(const fog_grid *fog, grid_cell cell);
fog_counts fog_get_counts(const fog_grid *fog);
/* The result points to the fog's own texels, which change with each step. */
fog_texture fog_get_texture(const fog_grid *fog);
/* Returns the tracker of the writes to those texels, which are initially zero. */
const change_tracker *fog_get_texel_tracker(const fog_grid *fog);
/* Returns a hash that is equal for equal states on every platform. */
uint64_t fog_compute_hash(const fog_grid *fog);
