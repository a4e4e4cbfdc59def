/* The shatter world: breakable objects, the sword swing that hits them, and their debris.
 *
 * In each step, call shatter_bake; then any of shatter_restore_prop, shatter_apply_hit and shatter_start_swing;
 * then shatter_step. Under simple physics, a step, a restore and a hit without a point do not allocate. */
#pragma once

#include "core/fracture/voronoi_fracture.h"
#include "core/shatter/debris_dynamics.h"
#include "core/shatter/hit_particles.h"
#include "core/shatter/prop.h"
#include "core/shatter/swing.h"

constexpr int SHATTER_DEFAULT_PIECES = 12;
constexpr double SHATTER_DEFAULT_LIFETIME = 3.0;

constexpr int SHATTER_MAX_ADDED_PIECES = 512;

/* Every member except `physics` may change between steps. */
typedef struct {
    shatter_rules rules;
    int piece_count; /* For objects without their own `piece_count`. */
    double lifetime; /* Seconds until debris sinks; INFINITY keeps it. */
    debris_environment environment;
    bool has_manual_hit_stop; /* If true, only shatter_start_hit_stop starts a hit-stop. */
    shatter_physics physics;
} shatter_settings;

#define SHATTER_DEFAULT_SETTINGS \
    ((shatter_settings){ \
        SHATTER_DEFAULT_RULES, SHATTER_DEFAULT_PIECES, SHATTER_DEFAULT_LIFETIME, {0}, false, SHATTER_PHYSICS_SIMPLE})

typedef struct {
    const shatter_solid *solid; /* Must outlive the world. Objects may share one. */
    affine_transform transform; /* From object space to the world, without any scale. */
    uint64_t seed;
    double hit_radius;
    vec3d impact_direction; /* Toward the impact, in object space. That side gets smaller pieces. */
    int piece_count;        /* 0 selects the count in the settings, plus the sites of the pattern's foci. */
    /* nullptr, or `piece_count` sites that have passed sites_validate. Only shatter_create reads them. */
    const vec3d *sites;
    fracture_pattern pattern; /* Ignored with `sites`. */
    shatter_material material;
    uint64_t variant_seed;     /* If not 0, the pieces are one of a few variants of this seed; see cut_variants.h. */
    int max_added_piece_count; /* By hits on loose pieces, until it is restored. At most SHATTER_MAX_ADDED_PIECES. */
} shatter_object;

typedef enum { SHATTER_INTACT, SHATTER_BROKEN, SHATTER_SINKING, SHATTER_REMOVED, SHATTER_DAMAGED } shatter_state;

typedef struct {
    shatter_state state;
    piece_list pieces; /* Valid until the next bake, hit or restore. It includes the replaced pieces. */
    int replaced_count;
    uint64_t trim_mask; /* While it is damaged: a bit for each part of its prop's trim that remains. Otherwise 0. */
    int version;        /* Changes whenever `pieces` does. */
    int moving_count;   /* Number of simulated pieces that are not asleep. */
    double volume;
    vec3s pop_scale;          /* Scale of the intact object about its base, animated after a restore. */
    bool is_broken_by_impact; /* Its latest break came from a collision, and so starts no hit-stop. */
    spark_burst sparks;
    const dust_emitter *dust; /* Owned by the world. */
} shatter_status;

/* The pose of a piece; while its object is intact, the initial pose. */
typedef struct {
    vec3d position; /* Of the centroid. */
    quat rotation;
    bool is_moving;
    fragment_state state;
} shatter_fragment;

typedef struct {
    physics_pose pose; /* Of the center of its base. */
    bool is_released;  /* It is simulated, and so may have left its initial pose. */
    bool is_moving;
} shatter_prop_status;

/* Positions are in world space. */
typedef struct {
    ground_point source; /* The pieces fly away from it. */
    double power;
    bool has_point;
    /* The remaining members apply only with a point. */
    vec3d point;
    double radius;   /* The pieces within it come loose, or break again. INFINITY loosens all. */
    bool has_source; /* If false, the hit travels into the side of the object that is nearest to `point`. */
} shatter_hit;

typedef struct {
    const int *objects;
    int count;
} shatter_hits;

typedef struct shatter_world shatter_world;

/* Fractures every object. The other functions identify an object by its index in `objects`. `scene` has a prop for each
 * object, and what it points to must outlive the world. */
[[nodiscard]] shatter_world *shatter_create(const shatter_object *objects, int count, const shatter_scene *scene,
                                            const shatter_settings *settings);
/* Returns an independent copy of `world` that continues identically, a bake in progress included. Both share the solids
 * and the immutable piece lists. */
[[nodiscard]] shatter_world *shatter_clone(const shatter_world *world);
void shatter_destroy(shatter_world *world);

/* After `settings->piece_count` changes, spends a fixed work budget on fracturing the objects again. An intact
 * object switches to its new pieces when all are built, and a broken one when it is restored. Returns true if there
 * was work to do. */
bool shatter_bake(shatter_world *world, const shatter_settings *settings);
/* Loosens attached pieces of `object` and, if `hit` has a point, breaks loose ones again. Returns false, with no
 * effect, if it reaches no piece. */
bool shatter_apply_hit(shatter_world *world, const shatter_settings *settings, int object, const shatter_hit *hit);

/* Starts a swing, replacing any swing in progress. */
void shatter_start_swing(shatter_world *world, double power);
/* Makes `prop` intact and returns it to its initial pose. The props that fell because of it return too, once all their
 * supports have. */
void shatter_restore_prop(shatter_world *world, int prop);
/* Restores every prop that is broken or released. */
void shatter_restore_all(shatter_world *world);
/* Adds or removes the collider of a fixed prop. */
void shatter_set_prop_enabled(shatter_world *world, int prop, bool is_enabled);
/* Wakes the rigid bodies that touch `cell`. Call it after changing that cell of the environment's map. */
void shatter_wake_cell(shatter_world *world, const shatter_settings *settings, grid_cell cell);
/* Advances by `dt`, at most 1/60 s. If `attacker` is null, a swing hits nothing. */
void shatter_step(shatter_world *world, const shatter_settings *settings, const swing_attacker *attacker, double dt);
/* Freezes the swing and all debris for `rules->hit_stop` seconds, from the next step. */
void shatter_start_hit_stop(shatter_world *world, const shatter_rules *rules);

shatter_status shatter_get_status(const shatter_world *world, const shatter_rules *rules, int object);
shatter_state shatter_get_state(const shatter_world *world, int object);
/* Returns the pieces of the intact object, which are the first of those in its status. */
piece_list shatter_get_original_pieces(const shatter_world *world, int object);
shatter_prop_status shatter_get_prop_status(const shatter_world *world, int prop);
/* Removes one of the props that have moved, broken or been restored from that set, and returns it; -1 if none has. */
int shatter_pop_changed_prop(shatter_world *world);
shatter_fragment shatter_get_fragment(const shatter_world *world, int object, int piece);
/* Returns the transform from the vertices of `piece` to world space, with `rules->piece_scale` unless the piece is
 * attached to a damaged object. */
affine_transform shatter_get_fragment_transform(const shatter_world *world, const shatter_rules *rules, int object,
                                                int piece);
/* Returns the minimum world height of the scaled vertices of `piece`. */
double shatter_get_fragment_min_height(const shatter_world *world, const shatter_rules *rules, int object, int piece);
/* Returns the time for swing_compute_pose and swing_compute_trail; 0 while the sword is at rest. */
double shatter_get_swing_time(const shatter_world *world);
/* Returns the objects that broke in the latest step, direct hits first. */
shatter_hits shatter_get_latest_hits(const shatter_world *world);
/* Returns the number of pieces that shatter_bake has yet to build. */
int shatter_count_pending_pieces(const shatter_world *world);
uint64_t shatter_compute_hash(const shatter_world *world);
/* Returns a hash of the rigid bodies; 0 until the first one exists. */
uint64_t shatter_compute_physics_hash(const shatter_world *world);
