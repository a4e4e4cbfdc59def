/* Load stage: validates every use of a shape, and then builds the models of the objects and the actors. */
#include "core/scenario/load/actor_models.h"
#include "core/scenario/load/input_files.h"
#include "core/scenario/load/kit.h"
#include "core/scenario/load/objects.h"
#include "core/scenario/load/scatter.h"
#include "core/scenario/load/stages.h"

static constexpr int MAX_SCATTERS = 1000;
/* Over all instances, since each is posed and may be skinned in every frame. */
static constexpr int MAX_ANIMATED_VERTICES = 8'000'000;
static constexpr int MAX_ANIMATED_NODES = 1'000'000;

typedef struct {
    const load_context *context;
    shape_library *library;
    entity_index *entities;
    int part_count, scatter_count; /* Running totals. */
    bool has_omitted_blocker;      /* An invalid object may block sight. */
} object_validator;

static bool check_scatter(object_validator *validator, const object_spec *spec) {
    const load_context *context = validator->context;
    if (!spec->has.scatter) return true;
    validator->scatter_count++;
    if (validator->scatter_count == MAX_SCATTERS + 1)
        LOAD_FAIL(context, spec->node_ids.scatter, "this takes the scatters over the limit of 1,000");
    return scatter_validate_spec(context, &spec->scatter) && validator->scatter_count <= MAX_SCATTERS &&
           !load_has_invalid_field(context, spec->node_ids.scatter, nullptr);
}

static void omit_object(object_validator *validator, const object_spec *spec) {
    const load_context *context = validator->context;
    entity_index_add_omitted(validator->entities, ENTITY_OBJECT, spec->id, load_get_node(context, spec->node_ids.id));
    validator->entities->lacks_object_ids |= load_has_invalid_field(context, spec->node_id, "id");
    validator->has_omitted_blocker |=
        spec->blocks_sight || load_has_invalid_field(context, spec->node_id, "blocks_sight");
}

/* An entry that only sets the ground or an obstacle needs no shape. */
static bool check_legend_entry(const object_validator *validator, const object_spec *entry) {
    if (kit_get_terrain_kind(entry) != TERRAIN_NONE || entry->has.terrain || entry->has.faces || entry->has.corners)
        return kit_validate_entry(validator->context, validator->library, entry);
    int part_count = 0;
    return !kit_has_object_keys(validator->context, entry) ||
           shape_library_validate_object(validator->library, entry, &part_count);
}

/* Returns the `is_valid` array of objects_build_all. The caller frees it. */
static bool *validate_objects(object_validator *validator, const scenario_spec *spec, const loaded_map *map,
                              const scenario_observer_list *observers) {
    const load_context *context = validator->context;
    const object_list listed = spec->objects, legend = spec->map.legend;
    bool *is_valid = MEM_NEW(bool, listed.count + map->placements.count);
    const object_list entries = spec->map.has.rows ? legend : spec->map.entities; /* Those of the placements. */
    bool *is_entry_valid = MEM_NEW(bool, MAX(legend.count, entries.count));
    for (int i = 0; i < legend.count && load_should_continue(context); i++) {
        is_entry_valid[i] = check_legend_entry(validator, &legend.items[i]);
        if (!is_entry_valid[i]) omit_object(validator, &legend.items[i]);
    }
    for (int i = 0; !spec->map.has.rows && i < entries.count && load_should_continue(context); i++) {
        is_entry_valid[i] = shape_library_validate_object(validator->library, &entries.items[i], &(int){0});
        if (!is_entry_valid[i]) omit_object(validator, &entries.items[i]);
    }
    for (int i = 0; i < listed.count && load_should_continue(context); i++) {
        is_valid[i] = shape_library_validate_object(validator->library, &listed.items[i], &validator->part_count);
        is_valid[i] &= check_scatter(validator, &listed.items[i]);
        if (!is_valid[i]) omit_object(validator, &listed.items[i]);
    }
    for (int i = 0; i < observers->count && load_should_continue(context); i++) {
        const object_spec appearance = actor_models_make_observer_spec(&observers->items[i]);
        shape_library_validate_object(validator->library, &appearance, &validator->part_count);
    }
    for (int i = 0; i < map->placements.count && load_should_continue(context); i++) {
        const object_spec *entry = map->placements.items[i].spec;
        is_valid[listed.count + i] = is_entry_valid[entry - entries.items] &&
                                     shape_library_validate_object(validator->library, entry, &validator->part_count);
    }
    mem_free(is_entry_valid);
    return is_valid;
}

typedef struct {
    int64_t vertex_count, node_count;
} animation_totals;

/* Returns false after reporting at `node` that `model` takes `totals` over a limit. */
static bool count_animated_parts(const load_context *context, const scene_model *model, json_node_id node,
                                 animation_totals *totals) {
    for (int i = 0; i < model->part_count; i++) {
        const part_animation *animation = model->parts[i].animation;
        if (!animation) continue;
        const scene_mesh *mesh = animation->mesh->source;
        totals->vertex_count += mesh->vertex_count;
        totals->node_count += mesh->rig->node_count + mesh->rig->weight_count;
    }
    return (totals->vertex_count <= MAX_ANIMATED_VERTICES && totals->node_count <= MAX_ANIMATED_NODES) ||
           LOAD_FAIL(context, node,
                     "this takes the animated instances over the limit of 8,000,000 vertices, or of 1,000,000 nodes "
                     "and morph weights, in all");
}

static void check_animation_limits(const load_context *context, const model_outputs *out) {
    animation_totals totals = {};
    for (int i = 0; i < out->objects->count; i++) {
        const scenario_object *object = &out->objects->items[i];
        const json_node_id node = object->spec->node_id;
        if (!count_animated_parts(context, &object->model, node, &totals)) return;
        if (object->breakable >= 0 &&
            !count_animated_parts(context, &out->breakables->items[object->breakable].static_model, node, &totals))
            return;
    }
    for (int i = 0; i < out->observers->count; i++) {
        const scenario_observer *observer = &out->observers->items[i];
        if (!count_animated_parts(context, &observer->model, observer->spec->node_id, &totals)) return;
    }
}

/* The order fixes the indices of the solids, which frame digests include. */
static void build_models(const object_builder *builder, const bool *is_valid, const model_outputs *out) {
    prefab_flattener *flattener = builder->flattener;
    if (builder->spec->hero.is_present && !load_has_errors(flattener->context))
        *out->hero_character = actor_models_build_hero(flattener, &builder->spec->hero, out->hero_limbs);
    objects_build_all(builder, is_valid);
    if (load_has_errors(flattener->context)) return;
    kit_build_tiles(flattener, builder->map, out->terrain);
    for (int i = 0; i < out->doors->count; i++) {
        scenario_door *door = &out->doors->items[i];
        door->leaf_model = actor_models_build_door_leaf(flattener, door, out->terrain->wall_height);
    }
    for (int i = 0; i < out->observers->count && load_should_continue(flattener->context); i++)
        actor_models_build_observer(flattener, &out->observers->items[i]);
    check_animation_limits(flattener->context, out);
}

bool load_models(const load_context *context, const scenario_spec *spec, const loaded_map *map, entity_index *entities,
                 const model_outputs *out) {
    asset_cache cache = {.arena = context->arena,
                         .observe_file = context->files->observe,
                         .report_warning = context->files->report_warning,
                         .decode_image = context->files->decode_texture};
    entities->lacks_object_ids = load_has_invalid_field(context, spec->node_id, "objects");
    assets_load_pattern_images(context, &cache, spec->node_ids.textures, out->terrain->texture_images);
    if (spec->hero.has.model && load_should_continue(context))
        assets_load_model(context, &cache, load_get_node(context, spec->hero.node_ids.model));
    actor_models_validate_keys(context, spec);
    shape_library *library = shape_library_create(context, spec, &cache);
    object_validator validator = {.context = context, .library = library, .entities = entities};
    if (library) {
        bool *is_valid = validate_objects(&validator, spec, map, out->observers);
        prefab_flattener flattener = {.context = context,
                                      .cache = &cache,
                                      .library = library,
                                      .pattern_images = out->terrain->texture_images,
                                      .solids = out->solids};
        build_models(&(object_builder){&flattener, spec, map, entities, out->objects, out->breakables}, is_valid, out);
        flattener_free(&flattener);
        mem_free(is_valid);
        shape_library_destroy(library);
    }
    asset_cache_load_deferred_images(&cache);
    if (cache.digest) input_files_add_to_fingerprint(context, &cache.digest, sizeof cache.digest);
    asset_cache_free(&cache);
    return !validator.has_omitted_blocker;
}
