/* Mipmaps of RGBA textures, built on first use and cached by the address of their image. */
#pragma once

#include "core/base/memory.h"
#include "core/scene/scene.h"

constexpr int MIPMAP_MAX_LEVELS = 16; /* 8192 x 8192 needs 14. The rest fill a vector. */

/* How the RGB channels of a texture are averaged. Alpha is always linear. */
typedef enum { TEXELS_SRGB, TEXELS_LINEAR } texel_encoding;

typedef struct {
    int32_t width, height;
} mipmap_level;

typedef struct {
    const image_buffer *source;
    texel_encoding encoding;
    uint8_t *texels;                        /* Of all levels, so that one vector can read several. */
    mipmap_level levels[MIPMAP_MAX_LEVELS]; /* The last is 1 x 1. */
    int32_t offsets[MIPMAP_MAX_LEVELS];     /* Of each level, in texels. */
    int level_count;
} mipmap;

static inline image_buffer mipmap_get_level(const mipmap *texture, int index) {
    const mipmap_level level = texture->levels[index];
    return (image_buffer){level.width, level.height, 4, &texture->texels[4 * (size_t)texture->offsets[index]]};
}

/* Zero-initialize it. */
typedef struct {
    VEC(mipmap *) entries;       /* Sorted by source and encoding. */
    VEC(mipmap *) stale_entries; /* Their `source` may have been freed. */
} mipmap_cache;

/* Returns a mipmap that stays valid until mipmap_cache_invalidate. Several threads may call it at once. */
const mipmap *mipmap_cache_get(mipmap_cache *cache, const image_buffer *image, texel_encoding encoding);
/* Call it when images may have been freed or modified. A later image with equal pixels reuses its mipmap. */
void mipmap_cache_invalidate(mipmap_cache *cache);
void mipmap_cache_free(mipmap_cache *cache);
