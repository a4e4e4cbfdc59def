#include "render/image/mipmap.h"

#include "core/base/binary_search.h"

#include <pthread.h>
#include <string.h>

static constexpr int CHANNEL_COUNT = 4;
static constexpr int ALPHA_CHANNEL = 3;
static constexpr int LINEAR_MAX = (1 << 13) - 1; /* 13 bits tell every 8-bit sRGB level from the next. */

/* Converts between a texture's bytes and linear values from 0 to LINEAR_MAX. */
typedef struct {
    uint16_t decode[UINT8_MAX + 1];
    uint8_t encode[LINEAR_MAX + 1];
} transfer_tables;

static void build_tables(transfer_tables *tables, texel_encoding encoding) {
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        const double value = (double)byte / UINT8_MAX;
        tables->decode[byte] =
            (uint16_t)(LINEAR_MAX * (encoding == TEXELS_SRGB ? scalar_srgb_to_linear(value) : value) + 0.5);
    }
    for (int linear = 0, byte = 0; linear <= LINEAR_MAX; linear++) {
        if (byte < UINT8_MAX && 2 * linear > tables->decode[byte] + tables->decode[byte + 1]) byte++;
        tables->encode[linear] = (uint8_t)byte;
    }
}

/* Averages 2 x 2 texels. Along an odd dimension the last texel of the result averages the last three. */
static void halve_level(const image_buffer *source, image_buffer level, const transfer_tables *tables) {
    for (int y = 0; y < level.height; y++) {
        const int row_count = y + 1 == level.height ? source->height - 2 * y : 2;
        for (int x = 0; x < level.width; x++) {
            const int column_count = x + 1 == level.width ? source->width - 2 * x : 2;
            unsigned sums[CHANNEL_COUNT] = {};
            for (int row = 0; row < row_count; row++) {
                const uint8_t *texel = image_get_pixel(source, 2 * x, 2 * y + row);
                for (int column = 0; column < column_count; column++, texel += CHANNEL_COUNT) {
                    for (int channel = 0; channel < ALPHA_CHANNEL; channel++)
                        sums[channel] += tables->decode[texel[channel]];
                    sums[ALPHA_CHANNEL] += texel[ALPHA_CHANNEL];
                }
            }
            const float scale = 1.0F / (float)(row_count * column_count);
            uint8_t *result = image_get_pixel(&level, x, y);
            for (int channel = 0; channel < ALPHA_CHANNEL; channel++)
                result[channel] = tables->encode[(int)((float)sums[channel] * scale + 0.5F)];
            result[ALPHA_CHANNEL] = (uint8_t)((float)sums[ALPHA_CHANNEL] * scale + 0.5F);
        }
    }
}

static mipmap *create_mipmap(const image_buffer *image, texel_encoding encoding) {
    transfer_tables tables;
    build_tables(&tables, encoding);
    mipmap *result = MEM_NEW(mipmap, 1);
    *result = (mipmap){image, encoding, nullptr, {{image->width, image->height}}, .level_count = 1};
    mipmap_level last = result->levels[0];
    int32_t offset = 0;
    for (; last.width > 1 || last.height > 1; result->level_count++) {
        offset += last.width * last.height;
        result->offsets[result->level_count] = offset;
        last = (mipmap_level){MAX(last.width / 2, 1), MAX(last.height / 2, 1)};
        result->levels[result->level_count] = last;
    }
    result->texels = mem_realloc(nullptr, (size_t)offset + 1, CHANNEL_COUNT);
    memcpy(result->texels, image->pixels, (size_t)image->width * (size_t)image->height * CHANNEL_COUNT);
    for (int i = 1; i < result->level_count; i++) {
        const image_buffer source = mipmap_get_level(result, i - 1);
        halve_level(&source, mipmap_get_level(result, i), &tables);
    }
    return result;
}

static void free_stale_entries(mipmap_cache *cache) {
    for (int i = 0; i < cache->stale_entries.count; i++) {
        mem_free(cache->stale_entries.items[i]->texels);
        mem_free(cache->stale_entries.items[i]);
    }
    cache->stale_entries.count = 0;
}

/* A miss frees all stale entries, so that the mipmaps of two different scenarios are never in memory together. */
static mipmap *reuse_or_create_mipmap(mipmap_cache *cache, const image_buffer *image, texel_encoding encoding) {
    for (int i = 0; i < cache->stale_entries.count; i++) {
        mipmap *entry = cache->stale_entries.items[i];
        const mipmap_level size = entry->levels[0];
        if (entry->encoding != encoding || size.width != image->width || size.height != image->height ||
            memcmp(entry->texels, image->pixels, (size_t)size.width * (size_t)size.height * CHANNEL_COUNT) != 0)
            continue;
        cache->stale_entries.count--;
        cache->stale_entries.items[i] = cache->stale_entries.items[cache->stale_entries.count];
        entry->source = image;
        return entry;
    }
    free_stale_entries(cache);
    return create_mipmap(image, encoding);
}

static bool is_sorted_before(const mipmap *entry, const image_buffer *image, texel_encoding encoding) {
    return entry->source == image ? entry->encoding < encoding : (uintptr_t)entry->source < (uintptr_t)image;
}

static const mipmap *find_or_create_mipmap(mipmap_cache *cache, const image_buffer *image, texel_encoding encoding) {
    int first;
    FIND_PARTITION_POINT(first, index, cache->entries.count,
                         is_sorted_before(cache->entries.items[index], image, encoding));
    const mipmap *entry = first < cache->entries.count ? cache->entries.items[first] : nullptr;
    if (entry && entry->source == image && entry->encoding == encoding) return entry;
    VEC_PUSH(cache->entries, nullptr);
    mipmap **slot = &cache->entries.items[first];
    memmove(slot + 1, slot, (size_t)(cache->entries.count - 1 - first) * sizeof *slot);
    *slot = reuse_or_create_mipmap(cache, image, encoding);
    return *slot;
}

const mipmap *mipmap_cache_get(mipmap_cache *cache, const image_buffer *image, texel_encoding encoding) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    const mipmap *result = find_or_create_mipmap(cache, image, encoding);
    pthread_mutex_unlock(&mutex);
    return result;
}

void mipmap_cache_invalidate(mipmap_cache *cache) {
    for (int i = 0; i < cache->entries.count; i++) VEC_PUSH(cache->stale_entries, cache->entries.items[i]);
    cache->entries.count = 0;
}

void mipmap_cache_free(mipmap_cache *cache) {
    mipmap_cache_invalidate(cache);
    free_stale_entries(cache);
    mem_free(cache->entries.items);
    mem_free(cache->stale_entries.items);
}
