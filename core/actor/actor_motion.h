/* The motion of an actor, the hero or an observer, along a route or a recorded track. */
#pragma once

#include "core/actor/track.h"
#include "core/map/route.h"
#include "core/math/kahan_sum.h"

typedef struct {
    const route_path *route;
    bool is_looping;             /* The route is closed, and repeats. */
    double speed;                /* m/s */
    double turn_rate;            /* The smoothing rate of `facing`, per second. */
    const recorded_track *track; /* Replaces `route` and `speed` if it has samples. May be null. */
} actor_params;

typedef struct {
    ground_point position;
    double facing;  /* Degrees in (-180, 180]. */
    double heading; /* The target of `facing`. */
    kahan_sum distance;
    kahan_sum track_seconds; /* The playback time of a track. */
    double stride_weight;    /* The amplitude of the walk cycle, in [0, 1]. */
    bool has_arrived;
} actor_state;

static inline bool actor_has_track(const actor_params *params) {
    return params->track && params->track->samples.count > 0;
}

/* The actor faces along its first segment, or `facing` degrees if it is stationary. */
actor_state actor_make_state(const actor_params *params, double facing);
void actor_step(actor_state *actor, const actor_params *params, double dt);
uint64_t actor_compute_hash(const actor_state *actor);
