/* The parameters of a shatter world: fracture, the swing, hits and debris. */
#ifndef FOGSIM_SHATTER_PARAMS_H
#define FOGSIM_SHATTER_PARAMS_H

#include "base.h"

typedef enum fogsim_physics {
    FOGSIM_PHYSICS_RIGID = 0, /* Pieces collide with everything, and objects fall. */
    FOGSIM_PHYSICS_SIMPLE = 1 /* Pieces collide only with the walls and a floor at a height of 0. No object moves. */
} fogsim_physics;

/* All but `has_manual_hit_stop` have the names, defaults and ranges of the keys in a scenario's `shatter` section. */
typedef struct fogsim_shatter_params {
    /* Fracture. A fraction of the sites is clustered on the side of the impact. */
    double crowd_share;   /* The fraction of the sites in the cluster. */
    double crowd_offset;  /* The cluster's distance from the axis, as a fraction of the solid's radius. */
    double crowd_height;  /* The cluster's height, as a fraction of the solid's. */
    double crowd_ceiling; /* The cluster's maximum height, in meters. */
    double crowd_spread;  /* The cluster's size, as a fraction of the solid's. */
    double piece_scale;   /* The scale of each piece about its centroid, which opens the cracks. */

    /* The swing. Lengths are in meters times the attacker's scale, and times are in seconds from the swing's start.
     * Yaw is to the left of the facing and lift is upward, both in radians. */
    double shoulder_height, shoulder_offset; /* The pivot's height, and its offset to the right. */
    double blade_start, blade_end;           /* The distances from the pivot to the ends of the blade. */
    double rest_yaw, rest_lift;              /* The pose before and after a swing. */
    double windup_time, windup_yaw, windup_lift;
    double slash_time, slash_yaw, slash_lift;
    double follow_time, follow_yaw, follow_lift;
    double swing_seconds;           /* The time at which the sword is at rest again. */
    double sharp_from, sharp_until; /* The interval in which the blade breaks objects. */
    double trail_seconds;           /* The length of the blade's trail. */

    /* Hits. The launch speeds of a piece are random between their limits, in m/s times the power. */
    double power;                /* The power of a hit or swing with FOGSIM_DEFAULT_POWER. */
    double hit_stop;             /* The seconds for which a hit freezes the swing and all debris. */
    double sparks;               /* The number of sparks of a hit by a swing, or on metal. */
    double spark_speed;          /* The maximum speed of a spark, in m/s. */
    double spark_seconds;        /* The maximum lifetime of a spark. */
    double spark_drag;           /* The decay of a spark's speed, per second. */
    double dust;                 /* The number of dust puffs of a hit on stone. */
    double dust_seconds;         /* The maximum lifetime of a dust puff. */
    double away_min, away_max;   /* The launch speed away from the impact. */
    double along_min, along_max; /* The launch speed along a swing. */
    double up_min, up_max;       /* The upward launch speed. */
    double burst_out;            /* The outward speed per meter from the object's center. */
    double burst_up;             /* The upward speed per meter above the object's center, not scaled by the power. */
    double spin_min, spin_max;   /* The angular speed, in radians per second times the power. */
    double pop_seconds;          /* The duration of the animation of a restored object. */

    /* Debris. */
    double gravity;              /* In m/s^2. */
    double bounce;               /* The coefficient of restitution. */
    double bounce_cutoff;        /* The impact speed below which a piece does not bounce, in m/s. */
    double friction_coefficient; /* The Coulomb friction of rigid bodies. */
    double friction;             /* The decay of sliding on the floor, per second. */
    double roll_share;           /* The fraction of sliding that becomes rolling in each 1/60 s. */
    double roll_drag;            /* The decay of spin on the floor, per second. */
    double settle_speed;         /* The speed below which a piece topples onto a face, in m/s. */
    double topple_rate;          /* In radians per second. */
    double sleep_speed;          /* The speed below which a piece that lies flat sleeps, in m/s. */
    double sink_speed;           /* In m/s. */
    double sink_seconds;         /* The time from the start of sinking to removal. */

    double lifetime;          /* The seconds until debris sinks. INFINITY keeps it. */
    int pieces;               /* The piece count of objects that have none of their own. */
    fogsim_physics physics;   /* It cannot change after a world's creation. */
    bool has_manual_hit_stop; /* True if only fogsim_shatter_start_hit_stop freezes the world. */
} fogsim_shatter_params;

FOGSIM_API fogsim_shatter_params fogsim_shatter_get_default_params(void);

#endif
