/* Loads the models and textures that a scenario names, through the asset cache. */
#pragma once

#include "core/import/asset_cache.h"
#include "core/scenario/load/load_context.h"

/* Each returns null after reporting an error at the string node `name`. */
const scene_mesh *assets_load_model(const load_context *context, asset_cache *cache, const cJSON *name);
const image_buffer *assets_load_image(const load_context *context, asset_cache *cache, const cJSON *name);

/* Returns the node `texture_id` if it names a file, and otherwise null. */
const cJSON *assets_get_texture_file(const load_context *context, json_node_id texture_id);

/* Loads the files that an object, a part or a prefab names directly. */
[[nodiscard]] bool assets_load_for_object(const load_context *context, asset_cache *cache, const object_spec *spec);
/* Loads the files of the node `textures` into `images`, which is indexed by scene_texture. */
void assets_load_pattern_images(const load_context *context, asset_cache *cache, json_node_id textures,
                                const image_buffer **images);
