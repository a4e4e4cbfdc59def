/* A world of objects that break, collide and fall, and the sword swing that hits them.
 *
 * In each step, call fogsim_shatter_bake; then any hits, swings and restores; then fogsim_shatter_step. Under rigid
 * physics, each of these may allocate. Under simple physics, only creation, fogsim_shatter_bake and
 * fogsim_shatter_apply_hit do, and a later hit on a damaged object. */
#ifndef FOGSIM_SHATTER_H
#define FOGSIM_SHATTER_H

#include "shatter_params.h"
#include "shatter_scene.h"

/* Its objects are identified by their index in the array that created it. */
typedef struct fogsim_shatter fogsim_shatter;

#define FOGSIM_DEFAULT_POWER (-1.0) /* Selects the `power` of fogsim_shatter_params. */
#define FOGSIM_ALL_OBJECTS (-1)

/* A local hit. It reaches the pieces whose centroids are within `radius` of `point` or, if there is none, the nearest
 * piece that the sphere touches. */
typedef struct fogsim_hit {
    int object;         /* A breakable object, or FOGSIM_ALL_OBJECTS. */
    fogsim_vec3d point; /* In world space. */
    double radius;      /* From 0.001 to 10,000 m. With one object, INFINITY loosens all its pieces. */
    double power;
    bool has_source;     /* If false, the hit travels into the side of the object that is nearest to `point`. */
    fogsim_point source; /* The pieces fly away from it. */
} fogsim_hit;

/* Under rigid physics it is also a cylinder, 0.6 m wide and 1.65 m high times `scale`, that pushes bodies aside. */
typedef struct fogsim_attacker {
    fogsim_point position;
    double facing; /* Degrees from +x toward -z. */
    double scale;  /* A factor on the size of the swing. */
} fogsim_attacker;

typedef enum fogsim_shatter_state {
    FOGSIM_SHATTER_INTACT = 0,
    FOGSIM_SHATTER_BROKEN = 1,
    FOGSIM_SHATTER_SINKING = 2,
    FOGSIM_SHATTER_REMOVED = 3,
    FOGSIM_SHATTER_DAMAGED = 4 /* Some pieces are still attached. */
} fogsim_shatter_state;

typedef struct fogsim_shatter_status {
    fogsim_shatter_state state;
    /* One for each site; then one for each further lump that a concave solid has in a cell; then those that hits on
     * loose pieces have added. It is 0 for an unbreakable object. */
    int piece_count;
    int version;      /* Changes whenever the object's pieces are replaced or added to. */
    int moving_count; /* The number of loose pieces that are not asleep. */
    int spark_count, dust_puff_count;
    double volume;         /* In cubic meters. */
    fogsim_vec3 pop_scale; /* The scale of the intact object about its base, which is animated after a restore. */
} fogsim_shatter_status;

/* The pose of an object and of its attached pieces. */
typedef struct fogsim_object_pose {
    fogsim_transform transform; /* From object space to the world. */
    fogsim_vec3d position;      /* Of the origin of object space. */
    double rotation[4];         /* A unit quaternion: x, y, z, w. */
    bool is_released;           /* It is dynamic or has lost a support, and so may have left its initial pose. */
    bool is_moving;
} fogsim_object_pose;

#define FOGSIM_FACE_CUT (-1)

/* A convex polygon of a piece. */
typedef struct fogsim_face {
    fogsim_vec3 normal; /* Outward. */
    int source_face;    /* The index of the solid's face or the mesh's triangle, or FOGSIM_FACE_CUT. */
    int first, count;   /* A range of the piece's `indices`, counterclockwise from outside. */
} fogsim_face;

/* The geometry of a piece. Its arrays are valid until the next bake, hit or restore. */
typedef struct fogsim_piece {
    fogsim_vec3d site, centroid; /* In object space. */
    double volume;
    double radius;               /* The maximum distance from the centroid to a vertex. */
    const fogsim_vec3 *vertices; /* Relative to the centroid. */
    const fogsim_face *faces;
    const int *indices;
    int vertex_count, face_count, index_count;
} fogsim_piece;

/* Only attached and loose pieces are to be drawn. */
typedef enum fogsim_fragment_state {
    FOGSIM_FRAGMENT_ATTACHED = 0,
    FOGSIM_FRAGMENT_LOOSE = 1,
    FOGSIM_FRAGMENT_REMOVED = 2, /* It has sunk. */
    FOGSIM_FRAGMENT_REPLACED = 3 /* A hit has broken it into pieces with higher indices. */
} fogsim_fragment_state;

/* The motion of a piece. An attached piece moves with its object. */
typedef struct fogsim_fragment {
    fogsim_transform transform; /* From the piece's vertices to the world, including any `piece_scale`. */
    fogsim_vec3d position;      /* Of the centroid. */
    double rotation[4];         /* A unit quaternion: x, y, z, w. */
    fogsim_fragment_state state;
    bool is_moving; /* It is loose, and not asleep. */
} fogsim_fragment;

typedef struct fogsim_spark {
    fogsim_vec3 position;
    float brightness; /* Decays from 1 to 0. */
} fogsim_spark;

/* A soft sphere. Walls do not stop it. */
typedef struct fogsim_dust_puff {
    fogsim_vec3 position;
    float radius;
    float opacity; /* At its center; 0 before it appears and after it has dispersed. */
} fogsim_dust_puff;

typedef struct fogsim_swing {
    double time;       /* Seconds since the swing started; 0 at rest. */
    double yaw, pitch; /* The blade's direction in radians, to the left of the facing and upward. */
    double trail_start_time, trail_end_time; /* The interval of the swing that the trail covers. */
    double trail_strength;                   /* From 1 down to 0. */
} fogsim_swing;

/* Object indices, valid until the next hit or step. */
typedef struct fogsim_shatter_hits {
    const int *objects;
    int count;
} fogsim_shatter_hits;

/* Returns a hit of the default power on all objects. The caller must set `point`, and `radius` or `object`. */
FOGSIM_API fogsim_hit fogsim_shatter_get_default_hit(void);

/* Creates a world, cuts every breakable object, and finds which objects carry which. A NULL `environment` is open
 * ground. Fails with FOGSIM_ERROR_INVALID_DATA if too many triangles touch to find the supports for rigid physics. */
FOGSIM_API fogsim_shatter *fogsim_shatter_create(const fogsim_shatter_object *objects, int object_count,
                                                 const fogsim_shatter_environment *environment,
                                                 const fogsim_shatter_params *params, fogsim_error *error);
FOGSIM_API void fogsim_shatter_destroy(fogsim_shatter *shatter);

FOGSIM_API fogsim_result fogsim_shatter_set_params(fogsim_shatter *shatter, const fogsim_shatter_params *params,
                                                   fogsim_error *error);
/* Changes one cell of the environment's map, and wakes the rigid bodies there. It releases no object. */
FOGSIM_API fogsim_result fogsim_shatter_set_wall(fogsim_shatter *shatter, fogsim_cell cell, bool is_wall,
                                                 fogsim_error *error);
/* Adds or removes the collider of an unbreakable object with FOGSIM_MOBILITY_FIXED, such as a door, and wakes the rigid
 * bodies there. It releases no object. */
FOGSIM_API fogsim_result fogsim_shatter_set_collider_enabled(fogsim_shatter *shatter, int object, bool is_enabled,
                                                             fogsim_error *error);
/* Does a fixed amount of the cutting that a change of `pieces` requires, and returns true if there was any. An object
 * takes its new pieces when they are complete or, if it is broken by then, when it is restored. */
FOGSIM_API bool fogsim_shatter_bake(fogsim_shatter *shatter);
/* Loosens all attached pieces of the breakable `object`, with an impact from `source`. */
FOGSIM_API fogsim_result fogsim_shatter_hit_object(fogsim_shatter *shatter, int object, fogsim_point source,
                                                   double power, fogsim_error *error);
/* Loosens the attached pieces that `hit` reaches and those that they carried, and breaks the loose ones again. */
FOGSIM_API fogsim_result fogsim_shatter_apply_hit(fogsim_shatter *shatter, const fogsim_hit *hit, fogsim_error *error);
/* Starts a swing, replacing any that is in progress. */
FOGSIM_API fogsim_result fogsim_shatter_start_swing(fogsim_shatter *shatter, double power, fogsim_error *error);
/* Freezes the swing and all debris for `hit_stop` seconds, from the next step. */
FOGSIM_API void fogsim_shatter_start_hit_stop(fogsim_shatter *shatter);
/* Makes `object` intact at its initial pose. The objects that fell from it return once all their supports have. */
FOGSIM_API fogsim_result fogsim_shatter_restore_object(fogsim_shatter *shatter, int object, fogsim_error *error);
FOGSIM_API void fogsim_shatter_restore_all(fogsim_shatter *shatter);
/* Advances by `dt` seconds, up to FOGSIM_MAX_SUBSTEP. With a NULL `attacker`, a swing hits nothing. */
FOGSIM_API fogsim_result fogsim_shatter_step(fogsim_shatter *shatter, const fogsim_attacker *attacker, double dt,
                                             fogsim_error *error);

FOGSIM_API fogsim_result fogsim_shatter_get_status(const fogsim_shatter *shatter, int object,
                                                   fogsim_shatter_status *status, fogsim_error *error);
FOGSIM_API fogsim_result fogsim_shatter_get_object_pose(const fogsim_shatter *shatter, int object,
                                                        fogsim_object_pose *pose, fogsim_error *error);
FOGSIM_API fogsim_result fogsim_shatter_get_piece(const fogsim_shatter *shatter, int object, int index,
                                                  fogsim_piece *piece, fogsim_error *error);
FOGSIM_API fogsim_result fogsim_shatter_get_fragment(const fogsim_shatter *shatter, int object, int index,
                                                     fogsim_fragment *fragment, fogsim_error *error);
FOGSIM_API fogsim_result fogsim_shatter_get_spark(const fogsim_shatter *shatter, int object, int index,
                                                  fogsim_spark *spark, fogsim_error *error);
FOGSIM_API fogsim_result fogsim_shatter_get_dust_puff(const fogsim_shatter *shatter, int object, int index,
                                                      fogsim_dust_puff *puff, fogsim_error *error);
FOGSIM_API fogsim_swing fogsim_shatter_get_swing(const fogsim_shatter *shatter);
/* Returns the objects that a hit or a collision broke or damaged in the last step, direct hits first. */
FOGSIM_API fogsim_shatter_hits fogsim_shatter_get_latest_hits(const fogsim_shatter *shatter);
/* Returns the number of pieces that fogsim_shatter_bake has started on and has yet to cut. */
FOGSIM_API int fogsim_shatter_count_pending_pieces(const fogsim_shatter *shatter);
/* Returns a hash that is equal for equal states on any machine. */
FOGSIM_API uint64_t fogsim_shatter_compute_hash(const fogsim_shatter *shatter);

#endif
