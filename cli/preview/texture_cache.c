/* A linear search by hash. The entries are static, because an image_decoder has no context. */
#include "cli/preview/texture_cache.h"

#include "core/base/hash.h"
#include "core/base/memory.h"

typedef struct {
    uint64_t hash;
    long decoded_pixel_count; /* With which it was decoded. A greater one may exceed the decoder's limit. */
    image_buffer image;
    bool is_used;
} texture_entry;

static VEC(texture_entry) entries;

static image_buffer copy_image(image_buffer image) {
    image.pixels = mem_copy(image.pixels, (size_t)image.width * (size_t)image.height, (size_t)image.channels);
    return image;
}

bool texture_cache_decode_image(const char *name, const void *bytes, size_t size, long decoded_pixel_count,
                                image_buffer *out, error_info *error) {
    const uint64_t hash = hash_add_bytes(0, bytes, size);
    for (int i = 0; i < entries.count; i++) {
        texture_entry *entry = &entries.items[i];
        if (entry->hash != hash || entry->decoded_pixel_count < decoded_pixel_count) continue;
        entry->is_used = true;
        *out = copy_image(entry->image);
        return true;
    }
    if (!image_decode(name, bytes, size, decoded_pixel_count, out, error)) return false;
    VEC_PUSH(entries, (texture_entry){hash, decoded_pixel_count, copy_image(*out), .is_used = true});
    return true;
}

void texture_cache_evict_unused_entries(void) {
    for (int i = entries.count - 1; i >= 0; i--) {
        texture_entry *entry = &entries.items[i];
        if (!entry->is_used) {
            image_free(&entry->image);
            entries.count--;
            *entry = entries.items[entries.count];
        }
        entry->is_used = false;
    }
}
