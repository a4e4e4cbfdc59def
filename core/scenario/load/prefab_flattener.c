/* A depth-first traversal that composes transforms and inherits materials from the root to the leaves. */
#include "core/scenario/load/prefab_flattener.h"

#include "core/scene/lathe_profile.h"

static constexpr float MIN_THICKNESS = 0.002F; /* Meters. It replaces a size of 0. */
static constexpr int SOLID_SEARCH_WINDOW = 256;
static constexpr int BOX_VERTEX_COUNT = 8;

/* A spec into which the material of its ancestors has been merged. */
typedef struct {
    object_spec spec;
    bool is_tinted; /* Its color comes from the scenario, and so also multiplies a texture image. */
} inherited_material;

/* Returns the index of a recent solid that equals `solid`, or else appends it. The renderer meshes each entry once. */
static int intern_solid(scene_solid_list *solids, const scene_solid *solid) {
    for (int i = solids->count - 1; i >= MAX(0, solids->count - SOLID_SEARCH_WINDOW); i--) {
        const scene_solid *other = &solids->items[i];
        if (other->kind == solid->kind && other->side_count == solid->side_count && other->profile == solid->profile &&
            other->mesh == solid->mesh)
            return i;
    }
    return VEC_PUSH(*solids, *solid);
}

/* Scales `transform` so that a shape of `native_size` gets `spec->size`, if `spec` has that key. */
static affine_transform apply_size(affine_transform transform, const object_spec *spec, vec3s native_size) {
    if (!spec->has.size) return transform;
    const vec3s size = glms_vec3_maxv(vec3_value_to_vec3s(spec->size), glms_vec3_broadcast(MIN_THICKNESS));
    vec3s scale;
    for (int i = 0; i < 3; i++) scale.raw[i] = native_size.raw[i] > 0 ? size.raw[i] / native_size.raw[i] : 1;
    return transform_scale(transform, scale);
}

static scene_material make_material(const prefab_flattener *flattener, const inherited_material *material) {
    const object_spec *spec = &material->spec;
    const cJSON *file = assets_get_texture_file(flattener->context, spec->node_ids.texture);
    const image_buffer *image =
        file ? assets_load_image(flattener->context, flattener->cache, file) : flattener->pattern_images[spec->texture];
    return (scene_material){image && !material->is_tinted ? glms_vec3_one() : spec->color,
                            (float)spec->roughness,
                            (float)spec->metalness,
                            (float)spec->glow,
                            spec->texture,
                            spec->surface,
                            image,
                            nullptr};
}

static void add_part(prefab_flattener *flattener, scene_solid solid, affine_transform transform,
                     const inherited_material *material) {
    const object_spec *spec = &material->spec;
    transform = apply_size(transform, spec, glms_vec3_sub(solid.bounds.max, solid.bounds.min));
    if (solid.mesh && spec->origin == ORIGIN_MODEL)
        transform.origin = transform_apply_to_point(&transform, glms_vec3_negate(solid.mesh->origin));
    const scene_part part = {intern_solid(flattener->solids, &solid),
                             transform,
                             make_material(flattener, material),
                             {spec->has.color, spec->has.texture, spec->has.roughness, spec->has.metalness},
                             nullptr};
    VEC_PUSH(flattener->parts, part);
    VEC_PUSH(flattener->break_behaviors, (part_behavior){spec->on_break, spec->has.on_break});
}

/* The part keeps the position and the `size` of its rest pose, so that they do not depend on the clip. */
static void animate_last_part(prefab_flattener *flattener, baked_pose pose) {
    if (!pose.animation) return;
    scene_part *part = &flattener->parts.items[flattener->parts.count - 1];
    const scene_solid solid = {SOLID_MESH, .bounds = pose.mesh->bounds, .mesh = pose.mesh};
    part->solid = intern_solid(flattener->solids, &solid);
    part->animation = pose.animation;
}

/* Copies a field that `child` omits from `parent`. */
#define INHERIT_FIELD(S, name, ...) \
    if (!child->has.name && parent->has.name) { \
        child->name = parent->name; \
        child->has.name = true; \
        child->node_ids.name = parent->node_ids.name; \
    }

static void inherit_material(inherited_material *material, const object_spec *parent, bool is_parent_tinted) {
    object_spec *child = &material->spec;
    if (!child->has.color) material->is_tinted = is_parent_tinted && parent->has.color;
    MATERIAL_FIELDS(INHERIT_FIELD, )
}

object_spec flattener_inherit_break_fields(const prefab_flattener *flattener, const object_spec *spec) {
    object_spec result = *spec;
    if (!spec->shape) return result;
    object_spec *child = &result;
    const object_spec *parent = shape_library_resolve_name(flattener->library, spec->shape, false).prefab;
    if (parent) {
        BREAK_FIELDS(INHERIT_FIELD, )
    }
    return result;
}

static void add_light(prefab_flattener *flattener, const light_spec *spec, const affine_transform *transform) {
    scene_light light = light_make_from_spec(spec);
    light.position = transform_apply_to_point(transform, light.position);
    light.flame_height *= glms_vec3_norm(transform->y);
    VEC_PUSH(flattener->lights, light);
}

/* A part without its own color inherits its material from the prefab's instance, and then from the prefab. `parent` is
 * null at the root. */
static void add_instance(prefab_flattener *flattener, const object_spec *spec, const affine_transform *parent_transform,
                         const inherited_material *parent, bool builtin_only) {
    const affine_transform local_transform = transform_scale(
        transform_make_from_euler(vec3_value_to_vec3s(spec->position), spec->yaw, spec->pitch, spec->roll),
        vec3_value_to_vec3s(spec->scale));
    affine_transform transform = transform_compose(parent_transform, &local_transform);
    if (spec->has.light && spec->light.enabled) add_light(flattener, &spec->light, &transform);
    if (!spec->shape && !spec->model) return;

    inherited_material material = {*spec, spec->has.color && !builtin_only};
    if (parent && !spec->has.color) inherit_material(&material, &parent->spec, parent->is_tinted);
    if (parent && parent->spec.has.on_break) {
        material.spec.on_break = parent->spec.on_break;
        material.spec.has.on_break = true;
    }
    if (spec->model) {
        const model_request request = {flattener->context, flattener->cache, &flattener->variants, spec};
        const scene_mesh *mesh = model_variants_get_mesh(&request);
        add_part(flattener, (scene_solid){SOLID_MESH, .bounds = mesh->bounds, .mesh = mesh}, transform, &material);
        animate_last_part(flattener, model_variants_get_pose(&request, flattener->pose_seconds));
        return;
    }
    const resolved_shape shape = shape_library_resolve_name(flattener->library, spec->shape, builtin_only);
    if (!shape.prefab) {
        const profile_list profile = spec->profile;
        const scene_solid solid = {shape.primitive, spec->sides, profile.items, profile.count,
                                   .bounds = lathe_profile_compute_bounds(profile.items, profile.count)};
        add_part(flattener, solid, transform, &material);
        return;
    }
    inherit_material(&material, shape.prefab, !shape.is_builtin);
    transform = apply_size(transform, spec, vec3_value_to_vec3s(shape.prefab->size));
    for (int i = 0; i < shape.prefab->parts.count; i++)
        add_instance(flattener, &shape.prefab->parts.items[i], &transform, &material, shape.is_builtin);
}

static void clear_results(prefab_flattener *flattener) {
    flattener->parts.count = 0;
    flattener->break_behaviors.count = 0;
    flattener->lights.count = 0;
}

void flattener_flatten_objects(prefab_flattener *flattener, const object_spec *specs, int count) {
    clear_results(flattener);
    for (int i = 0; i < count; i++) add_instance(flattener, &specs[i], &TRANSFORM_IDENTITY, nullptr, false);
}

void flattener_flatten_object(prefab_flattener *flattener, const object_spec *spec, vec3s offset, bool builtin_only) {
    clear_results(flattener);
    const affine_transform translation = transform_make_from_euler(offset, 0, 0, 0);
    add_instance(flattener, spec, &translation, nullptr, builtin_only);
}

scene_model flattener_copy_model(const prefab_flattener *flattener, break_behavior_mask mask, vec3s position) {
    mem_arena *arena = flattener->context->arena;
    scene_part *parts = ARENA_NEW(arena, scene_part, flattener->parts.count);
    scene_model model = {.parts = parts, .lights = ARENA_COPY_VEC(arena, flattener->lights), .bounds = AABB_EMPTY};
    for (int i = 0; i < flattener->parts.count; i++) {
        if (!(mask & 1U << flattener->break_behaviors.items[i].on_break)) continue;
        const scene_part *part = &flattener->parts.items[i];
        parts[model.part_count] = *part;
        model.part_count++;
        model.surface_mask |= 1U << part->material.surface;
        const aabb *local_bounds =
            part->animation ? &part->animation->bounds : &flattener->solids->items[part->solid].bounds;
        for (int vertex = 0; vertex < BOX_VERTEX_COUNT; vertex++)
            aabb_include_point(&model.bounds,
                               transform_apply_to_point(&part->transform, aabb_get_vertex(local_bounds, vertex)));
    }
    if (mask & BEHAVIOR_MASK_REMOVE) model.light_count = flattener->lights.count;
    for (int i = 0; i < model.light_count; i++) aabb_include_point(&model.bounds, model.lights[i].position);
    if (model.part_count + model.light_count == 0) aabb_include_point(&model.bounds, position);
    return model;
}

void flattener_free(prefab_flattener *flattener) {
    mem_free(flattener->parts.items);
    mem_free(flattener->break_behaviors.items);
    mem_free(flattener->lights.items);
    model_variants_free(&flattener->variants);
}
