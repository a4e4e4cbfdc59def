/* A cache of the models and images of a scenario, keyed by canonical path so that each file is loaded once.
 * Images are also keyed by content, so that equal ones are decoded and stored once. */
#pragma once

#include "core/base/file.h"
#include "core/base/memory.h"
#include "core/import/image/image_decode.h"
#include "core/scene/scene.h"

constexpr int ASSET_MAX_TRIANGLES = 2000000;

typedef struct {
    uint64_t hash;
    const char *path;
    const void *asset;
} asset_entry;

typedef VEC(asset_entry) asset_entry_list;

/* The contents of a PNG or JPEG file. */
typedef struct {
    const void *bytes;
    size_t size;
    uint64_t hash; /* hash_add_bytes(0, bytes, size). */
} encoded_image;

typedef struct {
    const image_buffer **target;
    const char *model_path;
    const char *name; /* The path of a file, or a description of an embedded image. */
    bool is_embedded;
    uint64_t hash;
    file_contents contents; /* Of an embedded image; empty if an earlier entry has the same `hash`. */
} deferred_image;

/* Zero-initialize it and set `arena`. */
typedef struct {
    mem_arena *arena;                /* Owns the loaded assets, which therefore outlive the cache. */
    uint64_t digest;                 /* Hash of every byte read; 0 until a file is read. */
    file_observer observe_file;      /* May be null. */
    warning_observer report_warning; /* May be null. */
    image_decoder decode_image;      /* Null for image_decode. */
    int triangle_count;
    long pixel_count;
    asset_entry_list models, images, oriented_images;
    asset_entry_list decoded_images; /* `hash` is that of the encoded_image, and `path` is null. */
    VEC(deferred_image) deferred_images;
} asset_cache;

/* Loads the asset at `path` into the arena of `cache`. Returns nullptr on error. */
typedef const void *asset_loader(asset_cache *cache, const char *path, error_info *error);

void asset_cache_free(asset_cache *cache);

/* Returns the asset that `entries` stores for `path`, and calls `load` on a cache miss. Returns nullptr on error. */
const void *asset_cache_fetch(asset_cache *cache, asset_entry_list *entries, const char *path, asset_loader *load,
                              error_info *error);
/* Returns the decoded PNG or JPEG file at `path`, or nullptr on error. */
const image_buffer *asset_cache_load_image(asset_cache *cache, const char *path, error_info *error);
/* Likewise, but applies a JPEG's EXIF orientation, which the textures of models must ignore. */
const image_buffer *asset_cache_load_oriented_image(asset_cache *cache, const char *path, error_info *error);
/* Returns the image that `encoded` decodes to, or nullptr on error. `name` prefixes errors. */
const image_buffer *asset_cache_decode_image(asset_cache *cache, const char *name, encoded_image encoded,
                                             error_info *error);

/* Requests an optional image of a model, for asset_cache_load_deferred_images to store in `*target`. It is the file at
 * `name` if `encoded.bytes` is null. */
void asset_cache_defer_image(asset_cache *cache, const char *model_path, const char *name, encoded_image encoded,
                             const image_buffer **target);
/* Loads the optional images. One that is unreadable, undecodable or over a limit leaves its target unchanged, with a
 * warning. Call it after the last required image is loaded, so that optional ones cannot use up the pixel limit. */
void asset_cache_load_deferred_images(asset_cache *cache);

/* Reports a part of a file that is not drawn. */
PRINTF_LIKE(2) void asset_cache_report_warning(const asset_cache *cache, const char *format, ...);

/* Returns true if `path` exists. It reports the path to `observe_file`, because the load depends on the result. */
bool asset_cache_probe_file(const asset_cache *cache, const char *path);
/* Calls file_read, and adds the contents to `cache->digest`. */
[[nodiscard]] bool asset_cache_read_file(asset_cache *cache, const char *path, file_contents *out, error_info *error);

/* Sets `error` and returns false if `count` exceeds ASSET_MAX_TRIANGLES. */
bool asset_cache_check_triangle_count(const char *path, double count, error_info *error);
