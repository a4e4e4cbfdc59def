/* A cubic Hermite spline with the monotonicity-preserving tangents of PCHIP: weighted harmonic means of the adjacent
 * slopes. Heights and the field of view are scalar channels. Horizontal motion is one vector channel, so that the path
 * does not depend on the direction of the axes. */
#include "core/sim/camera_path.h"

#include "core/base/binary_search.h"
#include "core/base/time_step.h"

typedef enum {
    CHANNEL_POSITION_XZ,
    CHANNEL_POSITION_Y,
    CHANNEL_TARGET_XZ,
    CHANNEL_TARGET_Y,
    CHANNEL_FOV,
    CHANNEL_COUNT
} path_channel;

/* The components that `channel` lacks are 0. */
static vec3d get_channel_value(const keyframe_spec *keyframe, path_channel channel) {
    if (channel == CHANNEL_FOV) return (vec3d){.y = keyframe->fov};
    const vec3d point = channel <= CHANNEL_POSITION_Y ? keyframe->position : keyframe->target;
    const bool is_height = channel == CHANNEL_POSITION_Y || channel == CHANNEL_TARGET_Y;
    return is_height ? (vec3d){.y = point.y} : (vec3d){.x = point.x, .z = point.z};
}

/* Returns the mean velocity from `start` to the next keyframe. */
static vec3d compute_slope(const keyframe_spec *start, path_channel channel) {
    const vec3d change = vec3d_sub(get_channel_value(&start[1], channel), get_channel_value(start, channel));
    return vec3d_scale(change, 1 / (start[1].at - start->at));
}

/* Returns the velocity with which the path passes through `keyframe`, which has a neighbor on each side. It bisects
 * the two slopes, and falls to zero at a hold and at a reversal. */
static vec3d compute_smooth_tangent(const keyframe_spec *keyframe, path_channel channel) {
    const vec3d slope_in = compute_slope(keyframe - 1, channel), slope_out = compute_slope(keyframe, channel);
    const double speed_in = vec3d_length(slope_in), speed_out = vec3d_length(slope_out);
    if (speed_in == 0 || speed_out == 0) return (vec3d){};
    const double duration_in = keyframe->at - keyframe[-1].at, duration_out = keyframe[1].at - keyframe->at;
    const double weight_in = 2 * duration_out + duration_in, weight_out = duration_out + 2 * duration_in;
    const double speed = (weight_in + weight_out) / (weight_in / speed_in + weight_out / speed_out);
    return vec3d_add_scaled(vec3d_scale(slope_in, speed / (2 * speed_in)), slope_out, speed / (2 * speed_out));
}

/* Returns the velocity at keyframe `index` within the segment that has the mean velocity `slope`. */
static vec3d compute_tangent(keyframe_list keyframes, int index, path_channel channel, vec3d slope) {
    const keyframe_spec *keyframe = &keyframes.items[index];
    if (keyframe->ease == EASE_LINEAR) return slope;
    const bool is_end = index == 0 || index == keyframes.count - 1 || keyframe[1].ease == EASE_CUT;
    return is_end || keyframe->ease != EASE_SMOOTH ? (vec3d){} : compute_smooth_tangent(keyframe, channel);
}

/* Interpolates between keyframe `index` and the next. */
static vec3d interpolate_channel(keyframe_list keyframes, int index, path_channel channel, double seconds) {
    const keyframe_spec *start = &keyframes.items[index];
    const vec3d slope = compute_slope(start, channel);
    const double duration = start[1].at - start->at, t = CLAMP((seconds - start->at) / duration, 0.0, 1.0);
    vec3d mean_velocity = vec3d_scale(slope, t * (3 - 2 * t));
    mean_velocity =
        vec3d_add_scaled(mean_velocity, compute_tangent(keyframes, index, channel, slope), (1 - t) * (1 - t));
    mean_velocity = vec3d_add_scaled(mean_velocity, compute_tangent(keyframes, index + 1, channel, slope), t * (t - 1));
    return vec3d_add_scaled(get_channel_value(start, channel), mean_velocity, t * duration);
}

/* Returns the index of the last keyframe that is due at `seconds`, or 0 if none is. */
static int find_keyframe(keyframe_list keyframes, double seconds) {
    int index;
    FIND_PARTITION_POINT(index, i, keyframes.count - 1, time_step_is_due(seconds, keyframes.items[i + 1].at));
    return index;
}

camera_pose camera_path_sample(keyframe_list keyframes, double seconds) {
    const int index = find_keyframe(keyframes, seconds);
    const keyframe_spec *start = &keyframes.items[index];
    if (index == keyframes.count - 1 || start[1].ease == EASE_CUT)
        return (camera_pose){start->position, start->target, start->fov};
    vec3d values[CHANNEL_COUNT];
    for (path_channel channel = 0; channel < CHANNEL_COUNT; channel++)
        values[channel] = interpolate_channel(keyframes, index, channel, seconds);
    return (camera_pose){vec3d_add(values[CHANNEL_POSITION_XZ], values[CHANNEL_POSITION_Y]),
                         vec3d_add(values[CHANNEL_TARGET_XZ], values[CHANNEL_TARGET_Y]), values[CHANNEL_FOV].y};
}
