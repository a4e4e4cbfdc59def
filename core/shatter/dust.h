/* The dust that hits raise from one object. Each puff is a closed-form function of its cloud's age, and has no state.
 */
#pragma once

#include "core/math/aabb3d.h"
#include "core/shatter/shatter_rules.h"

constexpr int DUST_MAX_CLOUDS = 3;

typedef struct {
    uint64_t seed;
    aabb3d bounds;   /* Of the region that broke, in world space. */
    vec3d direction; /* That of the impact. */
    double age;
    int puff_count;
} dust_cloud;

/* A zero-initialized emitter has no clouds. */
typedef struct {
    int count;
    dust_cloud clouds[DUST_MAX_CLOUDS]; /* Oldest first. */
} dust_emitter;

typedef struct {
    vec3s position;
    float radius;
    float opacity; /* 0 before the puff appears and after it has dispersed. */
    float variant; /* Constant, and uniform in [0, 1). It selects the puff's outline. */
} dust_puff;

/* Appends `cloud` unless it has no puffs. If `emitter` is full, its oldest cloud is removed. */
void dust_add_cloud(dust_emitter *emitter, dust_cloud cloud);
/* Ages the clouds by `dt`, and removes each after `rules->dust_seconds`. */
void dust_step(dust_emitter *emitter, const shatter_rules *rules, double dt);
int dust_count_puffs(const dust_emitter *emitter);
dust_puff dust_get_puff(const dust_cloud *cloud, const shatter_rules *rules, int index);
/* Returns `hash` with the state of `emitter` folded in; unchanged if it has no clouds. */
uint64_t dust_add_to_hash(uint64_t hash, const dust_emitter *emitter);
