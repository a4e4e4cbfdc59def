/* The objects and the environment from which a shatter world is created. */
#ifndef FOGSIM_SHATTER_SCENE_H
#define FOGSIM_SHATTER_SCENE_H

#include "solid.h"

typedef enum fogsim_fracture {
    FOGSIM_FRACTURE_CHUNKS,
    FOGSIM_FRACTURE_SPLINTERS, /* Long pieces along the grain. */
    FOGSIM_FRACTURE_SHARDS     /* Radial and concentric cracks, through the solid's thickness. */
} fogsim_fracture;

/* A hit on stone raises dust. A hit on metal, and any hit by a swing, throws sparks. */
typedef enum fogsim_material {
    FOGSIM_MATERIAL_STONE,
    FOGSIM_MATERIAL_WOOD,
    FOGSIM_MATERIAL_GLASS,
    FOGSIM_MATERIAL_METAL,
    FOGSIM_MATERIAL_OTHER
} fogsim_material;

/* The equivalent of a scenario's `dynamic` key. */
typedef enum fogsim_mobility {
    FOGSIM_MOBILITY_AUTOMATIC = 0, /* If only breakable or falling objects carry it, it falls when one of them goes. */
    FOGSIM_MOBILITY_FIXED = 1,
    FOGSIM_MOBILITY_DYNAMIC = 2 /* A rigid body from the start. */
} fogsim_mobility;

/* The `point` and the `radius` of a future fogsim_hit. */
typedef struct fogsim_expected_hit {
    fogsim_vec3d point;
    double radius;
} fogsim_expected_hit;

typedef struct fogsim_shatter_object {
    fogsim_solid *solid;
    fogsim_transform transform; /* From object space to the world: a rotation and a translation only. */
    fogsim_mobility mobility;
    bool is_breakable; /* If false, the object only collides, `strength` must be 0, and the rest is ignored. */

    double strength;               /* The speed of a fall or a collision that breaks it, in m/s; 0 for none. */
    uint64_t seed;                 /* Seeds the sites, the launch velocities and the sparks. */
    double hit_radius;             /* The radius within which a swing hits. 0 selects half of the solid's width. */
    fogsim_vec3d impact_direction; /* Toward the expected impact, in object space. That side breaks finer. */
    int piece_count;               /* From 2 to 5000, or 0 to follow the `pieces` parameter. */
    const fogsim_vec3d *sites;     /* NULL, or `piece_count` distinct Voronoi sites inside the solid. */
    fogsim_fracture fracture;      /* Ignored with `sites`. */
    fogsim_vec3d grain;            /* The direction of splinters, in object space. Zero selects the longest axis. */
    fogsim_material material;
    const fogsim_expected_hit *expected_hits; /* In order of time. The pieces are smaller around the first 64. */
    int expected_hit_count;
} fogsim_shatter_object;

typedef enum fogsim_ground {
    FOGSIM_GROUND_PLANE = 0, /* At a height of 0. */
    FOGSIM_GROUND_NONE = 1   /* A rigid body falls until it is 50 m below both that height and every object. */
} fogsim_ground;

/* A zero-initialized environment is open ground. */
typedef struct fogsim_shatter_environment {
    fogsim_map map;     /* The walls that stop debris and swings; all zeros for none. Nothing leaves its bounds. */
    double wall_height; /* In meters. Rigid bodies can fly over a wall, and rest on it. */
    fogsim_ground ground;
} fogsim_shatter_environment;

/* Returns a breakable object at the origin, whose `solid` the caller must set. */
FOGSIM_API fogsim_shatter_object fogsim_shatter_get_default_object(void);

#endif
