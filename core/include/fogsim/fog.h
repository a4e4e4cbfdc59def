/* Fog of war: which cells are visible, and which have been explored. One handle type serves both algorithms.
 *
 * Grid fog shows the cells in line of sight of any number of viewers. Room fog shows the entire room that contains its
 * one viewer, and in a corridor a near disc and a forward cone. */
#ifndef FOGSIM_FOG_H
#define FOGSIM_FOG_H

#include "geometry.h"

typedef struct fogsim_fog fogsim_fog;

/* The numbers have the names, defaults and ranges of the keys in a scenario's `fog` section. */
typedef struct fogsim_fog_params {
    double radius;            /* Grid fog: the sight radius of a viewer with FOGSIM_DEFAULT_RADIUS, in cells. */
    double edge_width;        /* Grid fog: the width of the fade at the edge of sight, in cells. */
    double fade_rate;         /* A step moves `visible` by min(1, `fade_rate` * dt) of the distance to its target. */
    double fade_cutoff;       /* `visible` snaps to 0 below this value when the cell is out of sight. */
    double explore_threshold; /* `explored` grows while the target of `visible` exceeds this value. */
    double explore_rate;      /* The growth of `explored`, per second. */
} fogsim_fog_params;

/* The additional parameters of room fog, also named after the keys in a scenario's `fog` section. */
typedef struct fogsim_room_fog_params {
    double near_radius;      /* The radius of the disc that is visible in a corridor, in cells. */
    double near_core;        /* The fraction of `near_radius` at which the disc starts to fade. */
    double half_angle;       /* The half-angle of the fully visible cone, in degrees. */
    double cone_edge;        /* The additional angle over which the cone fades, in degrees. */
    double forward_distance; /* The length of the cone, in cells. */
    double forward_fade;     /* The width of the fade at the end of the cone, in cells. */
    double enter_seconds;    /* The duration of a room's fade-in. */
    double exit_seconds;     /* The duration of a room's fade-out. */
    double floor_gain;       /* Corridor sight shows a room's floor by min(1, `floor_gain` * blend). */
    double range_scale;      /* A factor on `near_radius` and `forward_distance`. */
    bool occlusion;          /* True if walls and dark rooms block corridor sight. */
    bool memory;             /* True if explored cells are recorded. Turning it off clears the fog. */
} fogsim_room_fog_params;

#define FOGSIM_DEFAULT_RADIUS (-1.0) /* Selects the `radius` of fogsim_fog_params. */

typedef struct fogsim_viewer {
    fogsim_point position;
    double radius; /* Grid fog only: from 0 to 256 cells, or FOGSIM_DEFAULT_RADIUS. A radius of 0 sees nothing. */
    double facing; /* Degrees from +x toward -z. Grid fog uses it only with a `half_angle`. */
    /* Grid fog only: the viewer sees its own cell, and those whose centers are within this many degrees of `facing`, up
     * to 180. With 0 it sees in all directions. */
    double half_angle;
} fogsim_viewer;

typedef struct fogsim_fog_cell {
    float visible, explored; /* From 0 to 1. */
    bool is_in_sight;        /* True if a viewer saw the cell in the last step; false if it is only fading out. */
    bool was_seen;           /* True if the cell has been in sight since the last clear. */
} fogsim_fog_cell;

/* The numbers of cells whose value exceeds one half. */
typedef struct fogsim_fog_counts {
    int visible, explored;
    int explored_targets; /* The explored cells that are set in `target_mask`. */
} fogsim_fog_counts;

typedef struct fogsim_fog_texel {
    uint8_t visible, explored;
} fogsim_fog_texel;

typedef struct fogsim_fog_texture {
    fogsim_rect bounds;
    fogsim_rect known_bounds;       /* Every texel outside this rectangle is zero. */
    const fogsim_fog_texel *texels; /* Row-major over `bounds` without padding, as an RG8 texture. */
} fogsim_fog_texture;

typedef enum fogsim_room_phase {
    FOGSIM_ROOM_INSIDE = 0,
    FOGSIM_ROOM_ENTERING = 1,
    FOGSIM_ROOM_LEAVING = 2,
    FOGSIM_ROOM_CORRIDOR = 3
} fogsim_room_phase;

typedef struct fogsim_room_status {
    fogsim_room_phase phase;
    int room;     /* The index of the room that contains the viewer, or -1. */
    double blend; /* The highest fade-in of any room, from 0 to 1. */
} fogsim_room_status;

FOGSIM_API fogsim_fog_params fogsim_fog_get_default_params(void);
FOGSIM_API fogsim_room_fog_params fogsim_room_fog_get_default_params(void);

/* Creates a grid fog. `target_mask` is NULL, or row-major over the map with a non-zero byte for each cell that counts
 * toward `explored_targets`. */
FOGSIM_API fogsim_fog *fogsim_fog_create(const fogsim_map *map, const uint8_t *target_mask,
                                         const fogsim_fog_params *params, fogsim_error *error);

/* The layout and the initial view of a room fog. */
typedef struct fogsim_room_layout {
    const fogsim_rect *rooms;            /* The floor of each room. Where rooms overlap, a cell belongs to the first. */
    int room_count;                      /* From 0 to 65,535. */
    const fogsim_viewer *initial_viewer; /* The fog starts with this view, without a fade-in. It may be NULL. */
} fogsim_room_layout;

/* Creates a room fog. `target_mask` is as for fogsim_fog_create. */
FOGSIM_API fogsim_fog *fogsim_room_fog_create(const fogsim_map *map, const uint8_t *target_mask,
                                              const fogsim_room_layout *layout, const fogsim_fog_params *params,
                                              const fogsim_room_fog_params *room_params, fogsim_error *error);
FOGSIM_API void fogsim_fog_destroy(fogsim_fog *fog);

/* New parameters apply from the next step. */
FOGSIM_API fogsim_result fogsim_fog_set_params(fogsim_fog *fog, const fogsim_fog_params *params, fogsim_error *error);
FOGSIM_API fogsim_result fogsim_room_fog_set_params(fogsim_fog *fog, const fogsim_room_fog_params *room_params,
                                                    fogsim_error *error);
/* Changes one cell of the map, as for a door or a wall that breaks. */
FOGSIM_API fogsim_result fogsim_fog_set_wall(fogsim_fog *fog, fogsim_cell cell, bool is_wall, fogsim_error *error);
/* Advances by `dt` seconds. A cell takes the maximum over `viewers`, of which a room fog accepts at most one. With no
 * viewers, every cell fades out. The cost depends on the area in sight, and not on the size of the map. A viewer
 * that keeps its index, position and radius reuses its field of view until a wall near it changes. */
FOGSIM_API fogsim_result fogsim_fog_step(fogsim_fog *fog, const fogsim_viewer *viewers, int viewer_count, double dt,
                                         fogsim_error *error);
/* Resets every cell to unexplored, and keeps the walls. */
FOGSIM_API void fogsim_fog_clear(fogsim_fog *fog);

/* Returns zeros for a cell outside the map. */
FOGSIM_API fogsim_fog_cell fogsim_fog_get_cell(const fogsim_fog *fog, fogsim_cell cell);
FOGSIM_API fogsim_fog_counts fogsim_fog_get_counts(const fogsim_fog *fog);
/* Returns a view of the fog's own texels, which each step updates in place. */
FOGSIM_API fogsim_fog_texture fogsim_fog_get_texture(const fogsim_fog *fog);
/* Returns a view of the fog's own walls, which fogsim_fog_set_wall updates in place. */
FOGSIM_API fogsim_map fogsim_fog_get_walls(const fogsim_fog *fog);
/* Fails with FOGSIM_ERROR_INVALID_STATE for a grid fog. */
FOGSIM_API fogsim_result fogsim_room_fog_get_status(const fogsim_fog *fog, fogsim_room_status *status,
                                                    fogsim_error *error);
/* Returns a hash that is equal for equal states on any machine. */
FOGSIM_API uint64_t fogsim_fog_compute_hash(const fogsim_fog *fog);

/* Serializes the exact `explored` value of every cell into `buffer`, and stores the byte count in `size`. With NULL for
 * `buffer` it stores only the count. The format is versioned, little-endian and checksummed. */
FOGSIM_API fogsim_result fogsim_fog_save_explored(const fogsim_fog *fog, void *buffer, size_t capacity, size_t *size,
                                                  fogsim_error *error);
/* Clears the fog, and then restores the `explored` values saved from a fog of either kind with the same bounds. A room
 * fog must have `memory` enabled. */
FOGSIM_API fogsim_result fogsim_fog_restore_explored(fogsim_fog *fog, const void *buffer, size_t size,
                                                     fogsim_error *error);

#endif
