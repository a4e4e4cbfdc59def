/* Asset lookup by linear search over the hashes of paths and of image contents. */
#include "core/import/asset_cache.h"

#include "core/base/hash.h"
#include "core/base/string_buffer.h"
#include "core/import/image/exif_orientation.h"

#include <limits.h>
#include <unistd.h>

bool asset_cache_check_triangle_count(const char *path, double count, error_info *error) {
    if (count <= ASSET_MAX_TRIANGLES) return true;
    return error_set(error, ERROR_INPUT, "%s: the total triangle count of at least %.0f is over the limit of 2,000,000",
                     path, count);
}

static void clear_deferred_images(asset_cache *cache) {
    for (int i = 0; i < cache->deferred_images.count; i++) mem_free(cache->deferred_images.items[i].contents.bytes);
    cache->deferred_images.count = 0;
}

void asset_cache_free(asset_cache *cache) {
    clear_deferred_images(cache);
    mem_free(cache->deferred_images.items);
    mem_free(cache->decoded_images.items);
    mem_free(cache->models.items);
    mem_free(cache->images.items);
    mem_free(cache->oriented_images.items);
}

bool asset_cache_probe_file(const asset_cache *cache, const char *path) {
    if (cache->observe_file) cache->observe_file(path);
    return access(path, F_OK) == 0;
}

bool asset_cache_read_file(asset_cache *cache, const char *path, file_contents *out, error_info *error) {
    if (cache->observe_file) cache->observe_file(path);
    if (!file_read(path, out, error)) return false;
    cache->digest = hash_add_bytes(cache->digest, out->bytes, out->size);
    return true;
}

static const void *find_asset(const asset_entry_list *entries, const char *path) {
    const uint64_t hash = hash_add_string(0, path);
    for (int i = 0; i < entries->count; i++)
        if (entries->items[i].hash == hash && strcmp(entries->items[i].path, path) == 0) return entries->items[i].asset;
    return nullptr;
}

static void add_entry(const asset_cache *cache, asset_entry_list *entries, const char *path, const void *asset) {
    VEC_PUSH(*entries, (asset_entry){hash_add_string(0, path), arena_copy_string(cache->arena, path), asset});
}

const void *asset_cache_fetch(asset_cache *cache, asset_entry_list *entries, const char *path, asset_loader *load,
                              error_info *error) {
    const void *asset = find_asset(entries, path);
    if (asset) return asset;
    char canonical_path[PATH_MAX];
    const bool has_canonical_path = realpath(path, canonical_path) != nullptr;
    asset = has_canonical_path ? find_asset(entries, canonical_path) : nullptr;
    if (!asset) {
        asset = load(cache, path, error);
        if (asset && has_canonical_path) add_entry(cache, entries, canonical_path, asset);
    }
    if (asset) add_entry(cache, entries, path, asset);
    return asset;
}

static const image_buffer *find_decoded_image(const asset_cache *cache, uint64_t hash) {
    for (int i = 0; i < cache->decoded_images.count; i++)
        if (cache->decoded_images.items[i].hash == hash) return cache->decoded_images.items[i].asset;
    return nullptr;
}

static const image_buffer *decode_image(asset_cache *cache, const char *name, encoded_image encoded, int orientation,
                                        error_info *error) {
    if (orientation != EXIF_UPRIGHT) encoded.hash = hash_add(encoded.hash, (uint64_t)orientation);
    const image_buffer *cached = find_decoded_image(cache, encoded.hash);
    if (cached) return cached;
    image_buffer decoded;
    const image_decoder decode = cache->decode_image ? cache->decode_image : image_decode;
    if (!decode(name, encoded.bytes, encoded.size, cache->pixel_count, &decoded, error)) return nullptr;
    exif_apply_orientation(&decoded, orientation);
    cache->pixel_count += (long)decoded.width * decoded.height;
    image_buffer *image = arena_copy(cache->arena, &decoded, 1, sizeof decoded);
    image->pixels = arena_copy(cache->arena, decoded.pixels, (size_t)decoded.width * (size_t)decoded.height, 4);
    image_free(&decoded);
    VEC_PUSH(cache->decoded_images, (asset_entry){.hash = encoded.hash, .asset = image});
    return image;
}

const image_buffer *asset_cache_decode_image(asset_cache *cache, const char *name, encoded_image encoded,
                                             error_info *error) {
    return decode_image(cache, name, encoded, EXIF_UPRIGHT, error);
}

static const image_buffer *read_image(asset_cache *cache, const char *path, bool is_oriented, error_info *error) {
    file_contents file;
    if (!asset_cache_read_file(cache, path, &file, error)) return nullptr;
    const encoded_image encoded = {file.bytes, file.size, hash_add_bytes(0, file.bytes, file.size)};
    const int orientation = is_oriented ? exif_read_orientation(file.bytes, file.size) : EXIF_UPRIGHT;
    const image_buffer *image = decode_image(cache, path, encoded, orientation, error);
    mem_free(file.bytes);
    return image;
}

static const void *load_image_file(asset_cache *cache, const char *path, error_info *error) {
    return read_image(cache, path, false, error);
}

static const void *load_oriented_image_file(asset_cache *cache, const char *path, error_info *error) {
    return read_image(cache, path, true, error);
}

const image_buffer *asset_cache_load_oriented_image(asset_cache *cache, const char *path, error_info *error) {
    return asset_cache_fetch(cache, &cache->oriented_images, path, load_oriented_image_file, error);
}

const image_buffer *asset_cache_load_image(asset_cache *cache, const char *path, error_info *error) {
    return asset_cache_fetch(cache, &cache->images, path, load_image_file, error);
}

void asset_cache_report_warning(const asset_cache *cache, const char *format, ...) {
    string_buffer message = {};
    va_list format_args;
    va_start(format_args, format);
    string_buffer_append_va_list(&message, "", format, format_args);
    va_end(format_args);
    if (cache->report_warning) cache->report_warning(message.text);
}

void asset_cache_defer_image(asset_cache *cache, const char *model_path, const char *name, encoded_image encoded,
                             const image_buffer **target) {
    deferred_image entry = {target, arena_copy_string(cache->arena, model_path), arena_copy_string(cache->arena, name),
                            encoded.bytes != nullptr, .hash = encoded.hash};
    bool needs_copy = entry.is_embedded;
    for (int i = 0; i < cache->deferred_images.count && needs_copy; i++)
        needs_copy = cache->deferred_images.items[i].hash != encoded.hash;
    if (needs_copy) entry.contents = (file_contents){mem_copy(encoded.bytes, encoded.size, 1), encoded.size};
    VEC_PUSH(cache->deferred_images, entry);
}

static uint64_t get_image_key(const deferred_image *entry) {
    return entry->is_embedded ? entry->hash : hash_add_string(0, entry->name);
}

void asset_cache_load_deferred_images(asset_cache *cache) {
    VEC(uint64_t) failed_keys = {}; /* So that an image is tried and reported once. */
    for (int i = 0; i < cache->deferred_images.count; i++) {
        const deferred_image *entry = &cache->deferred_images.items[i];
        const uint64_t key = get_image_key(entry);
        if (failed_keys.count > 0 &&
            memmem(failed_keys.items, (size_t)failed_keys.count * sizeof key, &key, sizeof key))
            continue;
        const encoded_image encoded = {entry->contents.bytes, entry->contents.size, entry->hash};
        error_info cause = {};
        const image_buffer *image = entry->is_embedded ? asset_cache_decode_image(cache, entry->name, encoded, &cause)
                                                       : asset_cache_load_image(cache, entry->name, &cause);
        if (image) {
            *entry->target = image;
            continue;
        }
        VEC_PUSH(failed_keys, key);
        asset_cache_report_warning(cache, "%s: the model is drawn without texture %s", entry->model_path,
                                   cause.message);
    }
    mem_free(failed_keys.items);
    clear_deferred_images(cache);
}
