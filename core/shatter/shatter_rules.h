/* The parameter table of shattering, from which its struct, defaults and scenario fields are generated. */
#pragma once

#include "core/fracture/site_sampler.h"

constexpr int SHATTER_MIN_PIECES = 2;
constexpr int SHATTER_MAX_PIECES = 5000;

typedef enum { SHATTER_PHYSICS_RIGID, SHATTER_PHYSICS_SIMPLE } shatter_physics;

/* Each row gives a name, default, minimum, maximum and description: one key of a scenario's `shatter` section. */
#define SHATTER_RULES(X, ...) \
    SITE_RULES(X, __VA_ARGS__) \
    SHATTER_PIECE_RULES(X, __VA_ARGS__) \
    SHATTER_SWING_RULES(X, __VA_ARGS__) \
    SHATTER_HIT_RULES(X, __VA_ARGS__) \
    SHATTER_DEBRIS_RULES(X, __VA_ARGS__)

#define SHATTER_PIECE_RULES(X, ...) \
    X(__VA_ARGS__, piece_scale, 0.965, 0.1, 1, "Scale of each piece about its centroid; below 1, cracks show.")

#define SHATTER_SWING_RULES(X, ...) \
    X(__VA_ARGS__, shoulder_height, 0.95, 0, 10, "Height of the sword's pivot, times the hero's scale.") \
    X(__VA_ARGS__, shoulder_offset, 0.1, -10, 10, "Offset of the sword's pivot to the right, times the hero's scale.") \
    X(__VA_ARGS__, blade_start, 0.58, 0, 100, "Distance from the pivot to the blade, times the hero's scale.") \
    X(__VA_ARGS__, blade_end, 1.6, 0, 100, "Distance from the pivot to the tip, times the hero's scale.") \
    X(__VA_ARGS__, rest_yaw, -0.5, -6.3, 6.3, "The sword's yaw at rest, in radians left of the facing.") \
    X(__VA_ARGS__, rest_lift, -0.7, -1.6, 1.6, "The sword's lift at rest, in radians.") \
    X(__VA_ARGS__, windup_time, 0.45, 0, 60, "Seconds into a swing at which the sword is wound up.") \
    X(__VA_ARGS__, windup_yaw, 2.05, -6.3, 6.3, "The sword's yaw when wound up, in radians.") \
    X(__VA_ARGS__, windup_lift, 0.3, -1.6, 1.6, "The sword's lift when wound up, in radians.") \
    X(__VA_ARGS__, slash_time, 0.63, 0, 60, "Seconds into a swing at which the slash ends.") \
    X(__VA_ARGS__, slash_yaw, -2.05, -6.3, 6.3, "The sword's yaw at the end of the slash, in radians.") \
    X(__VA_ARGS__, slash_lift, 0, -1.6, 1.6, "The sword's lift at the end of the slash, in radians.") \
    X(__VA_ARGS__, follow_time, 1.25, 0, 60, "Seconds into a swing at which the follow-through ends.") \
    X(__VA_ARGS__, follow_yaw, -1.93, -6.3, 6.3, "The sword's yaw after the follow-through, in radians.") \
    X(__VA_ARGS__, follow_lift, -0.35, -1.6, 1.6, "The sword's lift after the follow-through, in radians.") \
    X(__VA_ARGS__, swing_seconds, 2.1, 0, 60, "Seconds until the sword is at rest again.") \
    X(__VA_ARGS__, sharp_from, 0.45, 0, 60, "Seconds into a swing from which it breaks objects.") \
    X(__VA_ARGS__, sharp_until, 0.64, 0, 60, "Seconds into a swing until which it breaks objects.") \
    X(__VA_ARGS__, trail_seconds, 0.16, 0, 10, "Lifetime of the blade's trail, in seconds.")

#define SHATTER_HIT_RULES(X, ...) \
    X(__VA_ARGS__, power, 1, 0, 100, "Multiplier of the pieces' launch speeds.") \
    X(__VA_ARGS__, hit_stop, 0.05, 0, 10, "Seconds for which a hit freezes the swing and all debris.") \
    X(__VA_ARGS__, sparks, 22, 0, 1000, "Number of sparks from a hit by the sword, or on metal.") \
    X(__VA_ARGS__, spark_speed, 5.6, 0, 100, "Speed of the fastest spark, in m/s.") \
    X(__VA_ARGS__, spark_seconds, 0.43, 0.01, 10, "Maximum lifetime of a spark, in seconds.") \
    X(__VA_ARGS__, spark_drag, 3, 0.01, 100, "Linear drag of a spark, per second.") \
    X(__VA_ARGS__, dust, 18, 0, 1000, "Number of dust puffs from a hit on stone.") \
    X(__VA_ARGS__, dust_seconds, 2.2, 0.01, 60, "Maximum lifetime of a dust puff, in seconds.") \
    X(__VA_ARGS__, away_min, 0.9, 0, 100, "Minimum speed of a piece away from the hit, in m/s times the power.") \
    X(__VA_ARGS__, away_max, 1.8, 0, 100, "Maximum speed of a piece away from the hit, in m/s times the power.") \
    X(__VA_ARGS__, along_min, 0.7, 0, 100, "Minimum speed of a piece along a swing, in m/s times the power.") \
    X(__VA_ARGS__, along_max, 1.7, 0, 100, "Maximum speed of a piece along a swing, in m/s times the power.") \
    X(__VA_ARGS__, up_min, 1.2, 0, 100, "Minimum upward speed of a piece, in m/s times the power.") \
    X(__VA_ARGS__, up_max, 3.2, 0, 100, "Maximum upward speed of a piece, in m/s times the power.") \
    X(__VA_ARGS__, burst_out, 2.4, 0, 100, "Outward m/s for each meter from the object's center, times the power.") \
    X(__VA_ARGS__, burst_up, 1.5, 0, 100, \
      "Upward m/s for each meter above the object's center, times the power up to 1.") \
    X(__VA_ARGS__, spin_min, 5, 0, 100, "Minimum spin of a piece, in radians a second times the power.") \
    X(__VA_ARGS__, spin_max, 14, 0, 100, "Maximum spin of a piece, in radians a second times the power.") \
    X(__VA_ARGS__, pop_seconds, 0.45, 0, 60, "Duration of the restore animation, in seconds.")

#define SHATTER_DEBRIS_RULES(X, ...) \
    X(__VA_ARGS__, gravity, 9.8, 0.1, 100, "Gravity on debris and sparks, in m/s each second.") \
    X(__VA_ARGS__, bounce, 0.32, 0, 0.95, "Restitution: the fraction of its speed with which a piece rebounds.") \
    X(__VA_ARGS__, bounce_cutoff, 0.8, 0.01, 100, "A piece that lands slower than this, in m/s, does not rebound.") \
    X(__VA_ARGS__, friction_coefficient, 0.6, 0, 10, "rigid: the Coulomb friction of every contact.") \
    X(__VA_ARGS__, friction, 5, 0.1, 1000, "simple: damping rate of a grounded piece's sliding, per second.") \
    X(__VA_ARGS__, roll_share, 0.25, 0, 1, \
      "simple: fraction by which a grounded piece's spin approaches rolling, per 1/60 s.") \
    X(__VA_ARGS__, roll_drag, 2.5, 0, 1000, "simple: damping rate of a grounded piece's spin, per second.") \
    X(__VA_ARGS__, settle_speed, 0.3, 0.001, 100, "simple: a piece that slides slower than this, in m/s, topples.") \
    X(__VA_ARGS__, topple_rate, 6, 0.1, 100, "simple: rate at which a piece topples, in radians a second.") \
    X(__VA_ARGS__, sleep_speed, 0.05, 0.001, 100, \
      "simple: a piece that lies flat and is slower than this, in m/s, sleeps.") \
    X(__VA_ARGS__, sink_speed, 0.35, 0, 100, "Sinking speed of debris after its lifetime, in m/s.") \
    X(__VA_ARGS__, sink_seconds, 1, 0, 60, "Seconds for which debris sinks until it is removed.")

/* X(lower, upper) for each pair of rules that must satisfy lower <= upper. */
#define SHATTER_ORDERED_RULES(X) \
    X(away_min, away_max) \
    X(along_min, along_max) \
    X(up_min, up_max) \
    X(spin_min, spin_max) \
    X(blade_start, blade_end) \
    X(windup_time, slash_time) \
    X(slash_time, follow_time) \
    X(follow_time, swing_seconds) \
    X(sharp_from, sharp_until) \
    X(sharp_until, swing_seconds)

typedef struct {
    SHATTER_RULES(RULE_MEMBER, )
} shatter_rules;
#define SHATTER_DEFAULT_RULES ((shatter_rules){SHATTER_RULES(RULE_DEFAULT, )})
