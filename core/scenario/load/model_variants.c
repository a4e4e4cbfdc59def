#include "core/scenario/load/model_variants.h"

#include "core/animation/mesh_variant.h"
#include "core/scenario/load/rig_lookup.h"

#include <string.h>

static constexpr int MAX_COPIES = 5000;
static constexpr int MAX_COPIED_VERTICES = 8'000'000;
static constexpr int MAX_ANIMATED_MODEL_NODES = 50'000; /* With RIG_MAX_JOINTS, a joint's index fits glTF's 16 bits. */
static constexpr int BOUNDS_INTERVAL_COUNT = 32;

struct mesh_variant {
    const scene_mesh *source, *mesh;
    bool *is_hidden;             /* For each node; null if none is hidden. */
    const skinned_mesh *skinned; /* Null until a clip needs it. */
    VEC(baked_pose) poses;
    VEC(const character_model *) characters;
};

void model_variants_free(model_variants *variants) {
    for (int i = 0; i < variants->variants.count; i++) {
        mesh_variant *variant = variants->variants.items[i];
        mem_free(variant->is_hidden);
        mem_free(variant->poses.items);
        mem_free(variant->characters.items);
        mem_free(variant);
    }
    mem_free(variants->variants.items);
    mem_free(variants->models.items);
}

/* Only the copy that first exceeds a limit is reported. */
static bool reserve_copy(const model_request *request, const scene_mesh *mesh) {
    model_variants *variants = request->variants;
    if (variants->copy_count > MAX_COPIES || variants->copied_vertex_count > MAX_COPIED_VERTICES) return false;
    variants->copy_count++;
    variants->copied_vertex_count += mesh->vertex_count;
    return (variants->copy_count <= MAX_COPIES && variants->copied_vertex_count <= MAX_COPIED_VERTICES) ||
           LOAD_FAIL(request->context, request->spec->node_ids.model,
                     "this takes the distinct combinations of \"model\", \"hide_nodes\" and \"animation\" over the "
                     "limit of 5,000, with 8,000,000 vertices in all");
}

static bool has_hidden_nodes(const mesh_variant *variant, const bool *is_hidden) {
    if (!is_hidden || !variant->is_hidden) return is_hidden == variant->is_hidden;
    return memcmp(is_hidden, variant->is_hidden, (size_t)variant->source->rig->node_count * sizeof(bool)) == 0;
}

/* Takes ownership of `is_hidden`. */
static mesh_variant *fetch_variant(const model_request *request, const scene_mesh *source, bool *is_hidden) {
    model_variants *variants = request->variants;
    for (int i = 0; i < variants->variants.count; i++) {
        mesh_variant *variant = variants->variants.items[i];
        if (variant->source != source || !has_hidden_nodes(variant, is_hidden)) continue;
        mem_free(is_hidden);
        return variant;
    }
    const scene_mesh *mesh = source;
    if (is_hidden) {
        const bool is_reserved = reserve_copy(request, source);
        mesh = is_reserved ? mesh_variant_hide_nodes(source, is_hidden, request->context->arena) : nullptr;
        if (is_reserved && !mesh)
            LOAD_FAIL(request->context, request->spec->node_ids.hide_nodes,
                      "these nodes contain every triangle of the model, which leaves nothing to draw");
    }
    if (!mesh) {
        mem_free(is_hidden);
        return fetch_variant(request, source, nullptr);
    }
    mesh_variant *variant = MEM_NEW(mesh_variant, 1);
    *variant = (mesh_variant){source, mesh, .is_hidden = is_hidden};
    VEC_PUSH(variants->variants, variant);
    return variant;
}

static resolved_model *resolve_model(const model_request *request) {
    const load_context *context = request->context;
    const object_spec *spec = request->spec;
    model_variants *variants = request->variants;
    while (variants->models.count <= spec->node_ids.model) VEC_PUSH(variants->models, (resolved_model){});
    resolved_model *model = &variants->models.items[spec->node_ids.model];
    if (model->variant) return model;
    const scene_mesh *source = assets_load_model(context, request->cache, load_get_node(context, spec->node_ids.model));
    model->variant =
        fetch_variant(request, source, rig_lookup_mark_subtrees(context, source->rig, spec->node_ids.hide_nodes));
    model->clip = spec->has.animation ? rig_lookup_clip(context, source->rig, spec->node_ids.animation) : RIG_NONE;
    return model;
}

const scene_mesh *model_variants_get_mesh(const model_request *request) {
    return resolve_model(request)->variant->mesh;
}

static const skinned_mesh *fetch_skinned_mesh(mesh_variant *variant, mem_arena *arena) {
    if (!variant->skinned) variant->skinned = skinning_bind_mesh(variant->mesh, arena);
    return variant->skinned;
}

static const part_animation *create_animation(const skinned_mesh *mesh, int clip, mem_arena *arena) {
    part_animation *animation = ARENA_NEW(arena, part_animation, 1);
    *animation = (part_animation){mesh, clip, AABB_EMPTY};
    for (int i = 0; i <= BOUNDS_INTERVAL_COUNT; i++) {
        const double seconds = (double)mesh->source->rig->clips[clip].duration * i / BOUNDS_INTERVAL_COUNT;
        mem_arena scratch = {};
        const aabb bounds = skinning_sample_pose(mesh, clip, seconds, &scratch).bounds;
        aabb_include_box(&animation->bounds, &bounds);
        arena_free(&scratch);
    }
    return animation;
}

baked_pose model_variants_get_pose(const model_request *request, double seconds) {
    const resolved_model *model = resolve_model(request);
    if (model->clip == RIG_NONE) return (baked_pose){};
    mesh_variant *variant = model->variant;
    baked_pose pose = {.seconds = rig_clip_wrap_time(&variant->mesh->rig->clips[model->clip], seconds)};
    for (int i = 0; i < variant->poses.count; i++) {
        const baked_pose *other = &variant->poses.items[i];
        if (other->animation->clip != model->clip) continue;
        if (other->seconds == pose.seconds) return *other;
        pose.animation = other->animation;
    }
    if (variant->mesh->rig->node_count > MAX_ANIMATED_MODEL_NODES) {
        LOAD_FAIL(request->context, request->spec->node_ids.model,
                  "this model has %d nodes, over the limit of 50,000 for one that is animated",
                  variant->mesh->rig->node_count);
        return (baked_pose){};
    }
    if (!reserve_copy(request, variant->mesh)) return (baked_pose){};
    mem_arena *arena = request->context->arena;
    const skinned_mesh *skinned = fetch_skinned_mesh(variant, arena);
    if (!pose.animation) pose.animation = create_animation(skinned, model->clip, arena);
    pose.mesh = mesh_variant_bake_pose(skinned, model->clip, pose.seconds, arena);
    VEC_PUSH(variant->poses, pose);
    return pose;
}

const character_model *model_variants_get_character(const model_request *request, const animations_spec *animations,
                                                    const joints_spec *joints) {
    resolved_model *model = resolve_model(request);
    mesh_variant *variant = model->variant;
    const character_bindings bindings = rig_lookup_bindings(request->context, variant->mesh->rig, animations, joints);
    model->clip = character_get_default_clip(&bindings);
    if (model->clip == RIG_NONE) return nullptr;
    for (int i = 0; i < variant->characters.count; i++)
        if (memcmp(&variant->characters.items[i]->bindings, &bindings, sizeof bindings) == 0)
            return variant->characters.items[i];
    mem_arena *arena = request->context->arena;
    const character_model *character = character_create(fetch_skinned_mesh(variant, arena), &bindings, arena);
    VEC_PUSH(variant->characters, character);
    return character;
}
