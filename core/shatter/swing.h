/* The keyframed sword swing and its hit volume, as pure functions of the swing time in seconds. */
#pragma once

#include "core/math/vec3d.h"
#include "core/shatter/shatter_rules.h"

/* The actor that swings the sword. */
typedef struct {
    ground_point position;
    double facing; /* Degrees. */
    double scale;
} swing_attacker;

/* Radians about the pivot: `yaw` is to the left of the facing, and `pitch` is upward. */
typedef struct {
    double yaw, pitch;
} sword_pose;

typedef struct {
    double start_time, end_time; /* Swing times of the trail's tail and head, for swing_compute_pose. */
    double strength;             /* From 1 to 0, when there is no trail. */
} sword_trail;

/* The annular sector that the blade swept while it could hit. */
typedef struct {
    ground_point pivot;
    double inner_radius, outer_radius; /* The blade's extent from the pivot. */
    double start_angle, end_angle;     /* Radians from +x toward -z. */
    double max_height;                 /* The sector extends from the ground to this height. */
} sword_sweep;

/* Returns the rest pose before and after the swing. */
sword_pose swing_compute_pose(const shatter_rules *rules, double swing_time);
sword_trail swing_compute_trail(const shatter_rules *rules, double swing_time);
vec3d swing_compute_pivot(const shatter_rules *rules, const swing_attacker *attacker);

/* Computes the sweep from `previous_time` to `swing_time`. Returns false if the blade cannot hit in that interval. */
[[nodiscard]] bool swing_compute_sweep(const shatter_rules *rules, const swing_attacker *attacker, double previous_time,
                                       double swing_time, sword_sweep *sweep);
bool swing_sweep_overlaps_circle(const sword_sweep *sweep, ground_point center, double radius);
