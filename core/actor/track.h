/* A recorded track: timestamped positions, with linear interpolation. */
#pragma once

#include "core/base/memory.h"
#include "core/map/map_grid.h"

/* Meters. A game's walls rarely align with cells, so a recorded position may penetrate one by this much. */
constexpr double TRACK_MAX_PENETRATION = 0.25;

typedef struct {
    double seconds;
    ground_point position;
    double facing;    /* A yaw in degrees. */
    double distance;  /* Meters from the start, excluding teleports. */
    bool is_teleport; /* The position is not interpolated from the previous sample. */
} track_sample;

typedef struct {
    VEC(track_sample) samples;
    bool has_facing;
} recorded_track;

/* Appends a sample that is no earlier than the last. `map` may be null. A `position` in a wall is moved out of it;
 * returns false if it is deeper than TRACK_MAX_PENETRATION. The sample is a teleport if no time passes, or if a wall
 * intervenes: interpolating through it would reveal cells that the player never saw. */
bool track_append_sample(recorded_track *track, const map_grid *map, double seconds, ground_point position,
                         double facing);

static inline double track_get_end_time(const recorded_track *track) {
    return track->samples.items[track->samples.count - 1].seconds;
}

/* Clamps `seconds` to the track's time range. The facing is interpolated along the shorter arc. */
track_sample track_interpolate_sample(const recorded_track *track, double seconds);
