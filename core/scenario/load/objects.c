/* Flattens each object into a world-space model, and separates the parts that fracture. */
#include "core/scenario/load/objects.h"

#include "core/scenario/load/break_material.h"
#include "core/scenario/load/breaking_parts.h"
#include "core/scenario/load/scatter.h"

#include <string.h>

static const char *make_object_id(mem_arena *arena, const object_spec *spec, int index) {
    if (spec->id) return spec->id;
    if (spec->shape) return entity_make_numbered_id(arena, spec->shape, index);
    return entity_make_numbered_id(arena, spec->model ? "model" : "light", index);
}

static bool check_breaking_parts(const load_context *context, const object_spec *spec, const scenario_object *object,
                                 int part_count) {
    const json_node_id node = object_spec_get_breakable_node(object->spec);
    if (part_count == 0)
        return LOAD_FAIL(context, node,
                         "\"%.60s\" has no part that can break; give it a shape, or a part \"on_break\": \"breaks\"",
                         object->id);
    if (part_count > COMPOUND_MAX_PARTS)
        return LOAD_FAIL(context, node,
                         "\"%.60s\" has %d parts that break, over the limit of 1,000; divide it into several objects",
                         object->id, part_count);
    if (part_count == 1 || !spec->hollow) return true;
    return LOAD_FAIL(context, node,
                     "\"%.60s\" cannot be hollow, because %d of its parts break; give one \"on_break\": \"breaks\"",
                     object->id, part_count);
}

/* Returns the time of the first hit that targets `id`, or 0. Pieces are cut before the hit, so an animated object is
 * cut in the pose that it will have then. */
static double find_hit_time(const scenario_spec *spec, const char *id) {
    double seconds = INFINITY;
    for (int i = 0; i < spec->hits.count; i++) {
        const hit_spec *hit = &spec->hits.items[i];
        if (hit->target && strcmp(hit->target, id) == 0) seconds = MIN(seconds, hit->at);
    }
    return isfinite(seconds) ? seconds : 0;
}

/* `spec` has its inherited BREAK_FIELDS, and the flattener contains `object` in world space. */
static bool add_breakable(const object_builder *builder, const object_spec *spec, const scenario_object *object,
                          vec3s position) {
    prefab_flattener *flattener = builder->flattener;
    scenario_breakable breakable = {.object = builder->objects->count,
                                    .static_model = flattener_copy_model(flattener, BEHAVIOR_MASK_PERSIST, position)};
    breakable.trim = breaking_parts_make_trim(flattener, &object->model);
    object_spec local_spec = *spec;
    local_spec.position = (vec3_value){};
    local_spec.origin = ORIGIN_BASE;
    local_spec.yaw = local_spec.pitch = local_spec.roll = 0;
    flattener->pose_seconds = scene_model_is_animated(&object->model) ? find_hit_time(builder->spec, object->id) : 0;
    flattener_flatten_object(flattener, &local_spec, glms_vec3_zero(), false);
    flattener->pose_seconds = 0;
    const scene_part_list parts = breaking_parts_select(flattener);
    if (!check_breaking_parts(flattener->context, spec, object, parts.count)) return false;
    breakable.source_part = *breaking_parts_find_largest(flattener, parts);
    breakable.thickness = spec->has.thickness ? spec->thickness : 0;
    breakable.shatter_params = (shatter_object){.transform = object->base_transform,
                                                .piece_count = spec->pieces,
                                                .hit_radius = spec->hit_radius * MAX(spec->scale.x, spec->scale.z)};
    breakable.strength = spec->strength;
    if (!break_material_resolve(flattener, spec, object->id, &breakable)) return false;
    if (parts.count > 1) breakable.source_part = breaking_parts_add_compound(flattener, parts);
    VEC_PUSH(*builder->breakables, breakable);
    return true;
}

/* Reports the first key of `spec` that only a breakable object can use. */
static void reject_fracture_keys(const load_context *context, const object_spec *spec, const char *id) {
    const json_node_id nodes[] = {spec->node_ids.pieces,  spec->node_ids.sites,  spec->node_ids.fracture,
                                  spec->node_ids.grain,   spec->node_ids.hollow, spec->node_ids.inner_texture,
                                  spec->node_ids.strength};
    for (int i = 0; i < COUNT_OF(nodes); i++) {
        if (!load_get_node(context, nodes[i])) continue;
        LOAD_FAIL(context, nodes[i], "\"%.60s\" does not break; give it \"breakable\": true", id);
        return;
    }
}

/* `spec` is `source`, or a scatter's variation of it. `offset` is added to its position. */
static void build_object(const object_builder *builder, const object_spec *spec, const object_spec *source,
                         const char *id, ground_point offset) {
    prefab_flattener *flattener = builder->flattener;
    const load_context *context = flattener->context;
    const object_spec inherited = flattener_inherit_break_fields(flattener, spec);
    ground_point base = {offset.x + spec->position.x, offset.z + spec->position.z};
    vec3s position = vec3_make(base.x, spec->position.y, base.z);
    flattener_flatten_object(flattener, spec, vec3_make(offset.x, 0, offset.z), false);
    /* Hits, falls and the fog use the center of the base, which may be far from the origin of a model's file. */
    if (spec->origin == ORIGIN_MODEL) {
        position = flattener->parts.items[0].transform.origin;
        base = vec3_to_ground_point(position);
    }
    const break_behavior_mask mask = inherited.breakable ? BEHAVIOR_MASK_TRANSIENT : BEHAVIOR_MASK_ALL;
    const scenario_object object = {
        .id = id,
        .spec = source,
        .model = flattener_copy_model(flattener, mask, position),
        .position = {base.x, spec->origin == ORIGIN_MODEL ? position.y : spec->position.y, base.z},
        .anchor_cell = point_to_cell(base),
        .breakable = inherited.breakable ? builder->breakables->count : -1,
        .base_transform = transform_make_from_euler(position, spec->yaw, spec->pitch, spec->roll),
        .scale = vec3_value_to_vec3s(spec->scale)};
    if (inherited.breakable && !add_breakable(builder, &inherited, &object, position)) {
        entity_index_add_omitted(builder->entities, ENTITY_OBJECT, id == source->id ? id : nullptr,
                                 load_get_node(context, source->node_ids.id));
        return;
    }
    if (!inherited.breakable && !spec->has.breakable) reject_fracture_keys(context, spec, id);
    if (spec->dynamic && object.model.part_count == 0)
        LOAD_FAIL(context, spec->node_ids.dynamic, "\"%.60s\" has no shape, so it cannot be dynamic", id);
    VEC_PUSH(*builder->objects, object);
}

static void build_scatter(const object_builder *builder, scatter_generator *generator, const object_spec *spec,
                          const char *id) {
    prefab_flattener *flattener = builder->flattener;
    const scatter_spec *scatter = &spec->scatter;
    flattener_flatten_object(flattener, spec, glms_vec3_zero(), false);
    const aabb bounds = flattener_copy_model(flattener, BEHAVIOR_MASK_ALL, glms_vec3_zero()).bounds;
    const float radius = MIN(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) / 2;
    scatter_instance_list instances = {};
    scatter_generate_instances(generator, scatter, vec3_value_to_vec3s(spec->position), radius, &instances);
    for (int i = 0; i < instances.count; i++) {
        const scatter_instance *instance = &instances.items[i];
        object_spec variation = *spec;
        variation.yaw += instance->yaw;
        variation.scale = (vec3_value){spec->scale.x * instance->scale, spec->scale.y * instance->scale,
                                       spec->scale.z * instance->scale};
        if (scatter->colors.count > 0) {
            variation.color = scatter->colors.items[instance->color_index];
            variation.has.color = true;
        }
        build_object(builder, &variation, spec, entity_make_numbered_id(flattener->context->arena, id, i),
                     instance->offset);
    }
    mem_free(instances.items);
}

void objects_build_all(const object_builder *builder, const bool *is_valid) {
    const load_context *context = builder->flattener->context;
    const object_list listed = builder->spec->objects;
    scatter_generator generator = {.seed = scenario_spec_derive_seed(builder->spec, STREAM_SCATTER),
                                   .walls = loaded_map_get_walk_grid(builder->map),
                                   .objects = builder->objects};
    for (int i = 0; i < listed.count && load_should_continue(context); i++) {
        if (!is_valid[i]) continue;
        const object_spec *spec = &listed.items[i];
        const char *id = make_object_id(context->arena, spec, i);
        if (spec->has.scatter) {
            build_scatter(builder, &generator, spec, id);
        } else {
            build_object(builder, spec, spec, id, (ground_point){0, 0});
        }
    }
    object_quadtree_free(&generator.quadtree);
    for (int i = 0; i < builder->map->placements.count && load_should_continue(context); i++) {
        if (!is_valid[listed.count + i]) continue;
        const map_placement *placement = &builder->map->placements.items[i];
        const char *id =
            placement->id ? placement->id : make_object_id(context->arena, placement->spec, listed.count + i);
        object_spec variation = *placement->spec;
        variation.yaw += placement->yaw;
        build_object(builder, &variation, placement->spec, id, placement->position);
    }
}
