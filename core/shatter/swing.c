/* Smoothstep interpolation of the sword's keyframes, and the sector-circle overlap test. */
#include "core/shatter/swing.h"

#include "core/base/memory.h"
#include "core/base/time_step.h"

sword_pose swing_compute_pose(const shatter_rules *rules, double swing_time) {
    const sword_pose rest = {rules->rest_yaw, rules->rest_lift};
    const struct {
        double time;
        sword_pose pose;
    } keys[] = {{0, rest},
                {rules->windup_time, {rules->windup_yaw, rules->windup_lift}},
                {rules->slash_time, {rules->slash_yaw, rules->slash_lift}},
                {rules->follow_time, {rules->follow_yaw, rules->follow_lift}},
                {rules->swing_seconds, rest}};
    for (int i = 1; i < COUNT_OF(keys) && swing_time > 0; i++) {
        if (swing_time >= keys[i].time) continue;
        const double fraction = (swing_time - keys[i - 1].time) / (keys[i].time - keys[i - 1].time);
        const double eased = scalar_ease_in_out(fraction);
        const sword_pose from = keys[i - 1].pose, to = keys[i].pose;
        return (sword_pose){from.yaw + (to.yaw - from.yaw) * eased, from.pitch + (to.pitch - from.pitch) * eased};
    }
    return rest;
}

sword_trail swing_compute_trail(const shatter_rules *rules, double swing_time) {
    const double tail = MAX(swing_time - rules->trail_seconds, rules->windup_time),
                 head = MIN(swing_time, rules->slash_time);
    if (tail >= head) return (sword_trail){};
    return (sword_trail){tail, head, 1 - (swing_time - head) / rules->trail_seconds};
}

vec3d swing_compute_pivot(const shatter_rules *rules, const swing_attacker *attacker) {
    const vec3d right = vec3d_from_yaw((attacker->facing - 90) / DEGREES_PER_RADIAN);
    return vec3d_add_scaled(
        (vec3d){attacker->position.x, rules->shoulder_height * attacker->scale, attacker->position.z}, right,
        rules->shoulder_offset * attacker->scale);
}

bool swing_compute_sweep(const shatter_rules *rules, const swing_attacker *attacker, double previous_time,
                         double swing_time, sword_sweep *sweep) {
    const double start = MAX(previous_time, rules->sharp_from), end = MIN(swing_time, rules->sharp_until);
    if (end <= start + TIME_STEP_EPSILON) return false;
    const double facing = attacker->facing / DEGREES_PER_RADIAN;
    const sword_pose from = swing_compute_pose(rules, start), to = swing_compute_pose(rules, end);
    const vec3d pivot = swing_compute_pivot(rules, attacker);
    const double inner = rules->blade_start * attacker->scale, outer = rules->blade_end * attacker->scale;
    *sweep =
        (sword_sweep){vec3d_to_ground_point(pivot), inner, outer, facing + from.yaw, facing + to.yaw, pivot.y + outer};
    return true;
}

/* The blade is nearest to `center` at the angle of `center`, clamped to the sweep's range. */
bool swing_sweep_overlaps_circle(const sword_sweep *sweep, ground_point center, double radius) {
    if (point_compute_distance(sweep->pivot, center) > sweep->outer_radius + radius) return false;
    const vec3d offset = {center.x - sweep->pivot.x, 0, center.z - sweep->pivot.z};
    const double center_angle = (sweep->start_angle + sweep->end_angle) / 2;
    const double half_angle = fabs(sweep->end_angle - sweep->start_angle) / 2;
    const double relative_degrees =
        scalar_wrap_degrees((scalar_atan2(-offset.z, offset.x) - center_angle) * DEGREES_PER_RADIAN);
    const vec3d blade =
        vec3d_from_yaw(center_angle + CLAMP(relative_degrees / DEGREES_PER_RADIAN, -half_angle, half_angle));
    const double blade_distance = CLAMP(vec3d_dot(offset, blade), sweep->inner_radius, sweep->outer_radius);
    return vec3d_length_squared(vec3d_add_scaled(offset, blade, -blade_distance)) <= radius * radius;
}
