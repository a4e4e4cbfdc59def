/* Selects the particles that a hit emits, from the object's material. */
#pragma once

#include "core/shatter/dust.h"
#include "core/shatter/sparks.h"

/* What a breakable object is made of. Pottery is stone. */
typedef enum { MATERIAL_STONE, MATERIAL_WOOD, MATERIAL_GLASS, MATERIAL_METAL, MATERIAL_OTHER } shatter_material;

/* Vectors are in world space. */
typedef struct {
    shatter_material material;
    bool is_swing;
    uint64_t seed;
    vec3d point, direction; /* The point of impact, and the unit direction in which the hit travels. */
    aabb3d bounds;          /* Of the region that breaks. */
} particle_source;

/* Starts sparks if the object is metal or the sword hit it, and dust if it is stone. */
static inline void hit_particles_emit(const particle_source *source, const shatter_rules *rules, spark_burst *sparks,
                                      dust_emitter *dust) {
    if (source->is_swing || source->material == MATERIAL_METAL)
        *sparks = (spark_burst){source->seed, source->point, source->direction, 0, (int)round(rules->sparks)};
    if (source->material == MATERIAL_STONE)
        dust_add_cloud(dust, (dust_cloud){source->seed, source->bounds, source->direction, 0, (int)round(rules->dust)});
}
