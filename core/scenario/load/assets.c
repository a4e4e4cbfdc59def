/* Resolves asset paths, and locates the asset cache's errors in the scenario. */
#include "core/scenario/load/assets.h"

#include "core/base/string_util.h"
#include "core/import/model/model_import.h"
#include "core/scenario/load/input_files.h"

#include <string.h>

const scene_mesh *assets_load_model(const load_context *context, asset_cache *cache, const cJSON *name) {
    error_info cause = {};
    const scene_mesh *mesh = model_load(cache, input_files_resolve_path(context, name), &cause);
    if (!mesh) json_propagate_error(context->document, name, context->error, &cause);
    return mesh;
}

const image_buffer *assets_load_image(const load_context *context, asset_cache *cache, const cJSON *name) {
    error_info cause = {};
    const image_buffer *image = asset_cache_load_oriented_image(cache, input_files_resolve_path(context, name), &cause);
    if (!image) json_propagate_error(context->document, name, context->error, &cause);
    return image;
}

const cJSON *assets_get_texture_file(const load_context *context, json_node_id texture_id) {
    const cJSON *texture = load_get_node(context, texture_id);
    return texture && strchr(texture->valuestring, '.') ? texture : nullptr;
}

static bool load_texture_file(const load_context *context, asset_cache *cache, json_node_id texture_id) {
    if (!load_should_continue(context)) return false;
    const cJSON *file = assets_get_texture_file(context, texture_id);
    return !file || assets_load_image(context, cache, file);
}

bool assets_load_for_object(const load_context *context, asset_cache *cache, const object_spec *spec) {
    const bool is_model_valid =
        !spec->model || assets_load_model(context, cache, load_get_node(context, spec->node_ids.model));
    const bool is_texture_valid = load_texture_file(context, cache, spec->node_ids.texture);
    const bool is_inner_texture_valid = load_texture_file(context, cache, spec->node_ids.inner_texture);
    return is_model_valid && is_texture_valid && is_inner_texture_valid;
}

static void load_pattern_image(const load_context *context, asset_cache *cache, const cJSON *entry,
                               const image_buffer **images) {
    constexpr int FIRST_PATTERN = TEXTURE_NONE + 1;
    const char *const *names = scene_texture_type.enum_names;
    const int pattern = string_find_ignoring_case(names, TEXTURE_COUNT, entry->string);
    if (pattern < FIRST_PATTERN) {
        const unknown_name name = {"pattern", entry->string, names + FIRST_PATTERN, TEXTURE_COUNT - FIRST_PATTERN};
        unknown_name_report(context->document, entry, context->error, name);
    } else if (images[pattern]) {
        LOAD_FAIL_AT_NODE(context, entry, "this pattern has a file already");
    } else {
        images[pattern] = assets_load_image(context, cache, entry);
    }
}

void assets_load_pattern_images(const load_context *context, asset_cache *cache, json_node_id textures,
                                const image_buffer **images) {
    const cJSON *entries = load_get_node(context, textures), *entry;
    cJSON_ArrayForEach(entry, entries) {
        if (!field_is_description(entry) && load_should_continue(context))
            load_pattern_image(context, cache, entry, images);
    }
}
