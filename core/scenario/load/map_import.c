/* Builds a level_source from a map_spec, and locates the reader's errors in the scenario. */
#include "core/scenario/load/map_import.h"

#include "core/base/resolved_path.h"
#include "core/import/asset_cache.h"
#include "core/json/accessors.h"
#include "core/json/source_location.h"
#include "core/scenario/load/input_files.h"
#include "core/scenario/load/level_objects.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    const load_context *context;
    const char *map_path;
    asset_cache images; /* They are needed only until the art is baked. */
} map_directory;

static bool read_relative_file(void *reader_context, const char *name, file_contents *out, error_info *error) {
    const map_directory *directory = reader_context;
    const load_context *context = directory->context;
    const resolved_path path = path_resolve_reference(directory->map_path, name);
    if (context->files->observe) context->files->observe(path.text);
    if (!file_read(path.text, out, error)) return false;
    input_files_add_to_fingerprint(context, out->bytes, out->size);
    return true;
}

static const image_buffer *load_image(void *reader_context, const char *name, error_info *error) {
    map_directory *directory = reader_context;
    return asset_cache_load_image(&directory->images, path_resolve_reference(directory->map_path, name).text, error);
}

typedef struct {
    json_node_id layers, values;
    const char *property;
} query_fields;

static bool read_query(const load_context *context, query_fields fields, level_cell_query *query) {
    *query = (level_cell_query){.has_layers = fields.layers != 0, .property = fields.property};
    const cJSON *values = load_get_node(context, fields.values), *item;
    if (values && !values->child) return LOAD_FAIL(context, fields.values, "expected at least one value");
    int *numbers = ARENA_NEW(context->arena, int, cJSON_GetArraySize(values));
    query->values = numbers;
    cJSON_ArrayForEach(item, values) {
        if (!cJSON_IsNumber(item)) continue;
        numbers[query->value_count] = (int)item->valuedouble;
        query->value_count++;
    }
    return level_objects_get_names(context, fields.layers, &query->layers) &&
           level_objects_get_names(context, fields.values, &query->value_names);
}

static bool read_keys(const load_context *context, const map_spec *spec, level_source *source) {
    const typeof(spec->node_ids) *keys = &spec->node_ids;
    source->level_name = spec->level;
    return read_query(context, (query_fields){keys->walls, keys->wall_values, spec->wall_property}, &source->walls) &&
           read_query(context, (query_fields){keys->obstacles, keys->obstacle_values, spec->obstacle_property},
                      &source->obstacles) &&
           level_objects_get_entity_classes(context, spec, &source->entity_classes) &&
           level_objects_get_names(context, keys->doors, &source->door_groups);
}

bool map_import_file(const load_context *context, map_import_options options, loaded_map *map, scene_terrain *terrain) {
    const map_spec *spec = map->spec;
    const cJSON *file_node = load_get_node(context, spec->node_ids.file);
    mem_arena image_arena = {};
    map_directory directory = {context,
                               input_files_resolve_path(context, file_node),
                               {.arena = &image_arena, .observe_file = context->files->observe}};
    level_source source = {.name = directory.map_path,
                           .is_preview = options.is_preview,
                           .read_relative_file = read_relative_file,
                           .load_image = spec->art && !options.skips_art ? load_image : nullptr,
                           .context = &directory,
                           .report_warning = context->files->report_warning};
    if (!read_keys(context, spec, &source) || !input_files_read(context, spec->node_ids.file, &source.file))
        return false;
    error_info cause = {};
    level_read(&source, context->arena, &map->level, &cause);
    mem_free(source.file.bytes);
    if (directory.images.digest)
        input_files_add_to_fingerprint(context, &directory.images.digest, sizeof directory.images.digest);
    asset_cache_free(&directory.images);
    arena_free(&image_arena);
    if (!error_is_none(&cause)) {
        const char *key = map->level.error_key;
        const cJSON *node = key ? json_get_member(load_get_node(context, spec->node_id), key) : nullptr;
        /* The scenario of a preview is in no file, so a position in it would mean nothing. */
        if (!node && options.is_preview) return json_report_file_error(context->document, &cause, context->error);
        return json_propagate_error(context->document, node ? node : file_node, context->error, &cause);
    }
    terrain->map = map->level.map;
    terrain->art = map->level.art;
    return true;
}
