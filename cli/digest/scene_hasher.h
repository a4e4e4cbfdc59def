/* Hashes the types of core/scene/scene.h by content. They are immutable, so each is hashed once and then found by
 * address. */
#pragma once

#include "cli/digest/hash_geometry.h"

/* Valid for one scenario. Start with `solids` set and the rest zeroed. */
typedef struct {
    const scene_solid *solids; /* The array that `scene_part.solid` indexes. */
    void *cache;               /* A tsearch tree, from address to hash. */
} scene_hasher;

void scene_hasher_free(scene_hasher *hasher);

uint64_t scene_hasher_hash_terrain(scene_hasher *hasher, const scene_terrain *terrain);
uint64_t scene_hasher_hash_model(scene_hasher *hasher, const scene_model *model);
uint64_t scene_hasher_hash_part(scene_hasher *hasher, const scene_part *part);

/* These two do not cache their argument, which may change between frames. */
void scene_hasher_write_material(scene_hasher *hasher, hash_stream *stream, const scene_material *material);
void scene_hasher_write_light(hash_stream *stream, const scene_light *light);
