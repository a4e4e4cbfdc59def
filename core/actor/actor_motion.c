/* Route following and track playback, with exponential smoothing of the facing and the stride. */
#include "core/actor/actor_motion.h"

#include "core/base/hash.h"

static constexpr double STRIDE_RATE = 12; /* The smoothing rate of `stride_weight`, per second. */
/* In m/s. Below it the stride on a track shortens, so that jitter does not animate the legs. */
static constexpr double FULL_STRIDE_SPEED = 0.5;

static void follow_route(actor_state *actor, const actor_params *params) {
    const double length = route_get_length(params->route), total_distance = scalar_round_decimal(actor->distance.total);
    const double distance =
        params->is_looping ? scalar_round_decimal(fmod(total_distance, length)) : MIN(total_distance, length);
    const route_sample sample = route_get_sample(params->route, distance);
    actor->position = (ground_point){scalar_round_decimal(sample.position.x), scalar_round_decimal(sample.position.z)};
    actor->heading = scalar_round_decimal(sample.heading);
    actor->has_arrived = !params->is_looping && total_distance >= length;
}

/* Returns the distance moved, in meters. */
static double follow_track(actor_state *actor, const recorded_track *track) {
    const double now = scalar_round_decimal(actor->track_seconds.total);
    const track_sample sample = track_interpolate_sample(track, now);
    const ground_point from = actor->position;
    const double step_distance = sample.distance - actor->distance.total;
    actor->position = (ground_point){scalar_round_decimal(sample.position.x), scalar_round_decimal(sample.position.z)};
    actor->distance.total = sample.distance;
    actor->has_arrived = now >= track_get_end_time(track);
    if (track->has_facing) {
        actor->facing = actor->heading = scalar_round_decimal(sample.facing);
    } else if (point_compute_distance(from, actor->position) > 0) {
        actor->heading = scalar_round_decimal(route_compute_yaw(from, actor->position));
    }
    return step_distance;
}

static actor_state start_on_track(const recorded_track *track, double facing) {
    constexpr double LOOKAHEAD_TIME = 0.001; /* Seconds, for the initial direction. */
    const ground_point start = track_interpolate_sample(track, 0).position,
                       next = track_interpolate_sample(track, LOOKAHEAD_TIME).position;
    actor_state actor = {.position = {scalar_round_decimal(start.x), scalar_round_decimal(start.z)}};
    actor.facing = actor.heading = point_compute_distance(start, next) > 0
                                       ? scalar_round_decimal(route_compute_yaw(start, next))
                                       : scalar_wrap_degrees(facing);
    follow_track(&actor, track);
    return actor;
}

actor_state actor_make_state(const actor_params *params, double facing) {
    if (actor_has_track(params)) return start_on_track(params->track, facing);
    actor_state actor = {.position = params->route->items[0].position, .heading = scalar_wrap_degrees(facing)};
    actor.has_arrived = route_get_length(params->route) == 0;
    if (!actor.has_arrived && params->speed > 0) {
        follow_route(&actor, params);
        actor.stride_weight = 1;
    }
    actor.facing = actor.heading;
    return actor;
}

/* Returns the target of `stride_weight`. */
static double advance_position(actor_state *actor, const actor_params *params, double dt) {
    if (actor_has_track(params)) {
        kahan_sum_add(&actor->track_seconds, dt);
        const double step_distance = follow_track(actor, params->track);
        return step_distance < FULL_STRIDE_SPEED * dt ? step_distance / (FULL_STRIDE_SPEED * dt) : 1;
    }
    if (actor->has_arrived || params->speed == 0) return 0;
    kahan_sum_add(&actor->distance, params->speed * dt);
    follow_route(actor, params);
    return 1;
}

void actor_step(actor_state *actor, const actor_params *params, double dt) {
    const double stride = advance_position(actor, params, dt);
    const double yaw_error = scalar_wrap_degrees(actor->heading - actor->facing);
    actor->facing = scalar_wrap_degrees(actor->facing + yaw_error * scalar_compute_ease_factor(params->turn_rate, dt));
    actor->stride_weight = scalar_round_decimal(actor->stride_weight + (stride - actor->stride_weight) *
                                                                           scalar_compute_ease_factor(STRIDE_RATE, dt));
}

uint64_t actor_compute_hash(const actor_state *actor) {
    const double fields[] = {actor->position.x, actor->position.z, actor->facing, actor->distance.total,
                             actor->stride_weight};
    return hash_add_numbers(0, fields, COUNT_OF(fields));
}
