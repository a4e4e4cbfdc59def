#include "render/shading/shadow_casters.h"

#include "core/base/hash.h"
#include "render/geometry/instance_geometry.h"

#include <string.h>

/* The address of the geometry only decides whether a cached page is reused. It never reaches an image. */
static uint64_t hash_placement(const void *geometry, const affine_transform *transform, float variant) {
    uint64_t words[sizeof *transform / sizeof(uint64_t)];
    memcpy(words, transform, sizeof words);
    uint64_t hash = hash_add_number((uintptr_t)geometry, variant);
    for (int i = 0; i < COUNT_OF(words); i++) hash += hash_add((uint64_t)i, words[i]);
    return hash_add(hash, 0);
}

static uint64_t hash_poses(uint64_t hash, const model_instance *instance) {
    for (int i = 0; instance->poses && i < instance->model->part_count; i++) {
        const part_animation *animation = instance->model->parts[i].animation;
        if (!animation) continue;
        const mesh_pose *pose = &instance->poses[i].pose;
        hash = hash_add_bytes(hash, pose->joints, (size_t)animation->mesh->joint_count * sizeof *pose->joints);
        hash = hash_add_bytes(hash, pose->weights,
                              (size_t)animation->mesh->source->rig->weight_count * sizeof *pose->weights);
    }
    return hash;
}

void shadow_casters_add_instance(shadow_caster_list *casters, const model_instance *instance) {
    const uint64_t hash =
        hash_poses(hash_placement(instance->model, &instance->transform, instance->opacity), instance);
    VEC_PUSH(*casters, (shadow_caster){instance_geometry_compute_bounds(instance), hash, .instance = instance});
}

void shadow_casters_add_debris(shadow_caster_list *casters, const frame_debris *debris,
                               const frame_fragment *fragments) {
    for (int index = debris->first; index < debris->first + debris->count; index++) {
        const frame_fragment *fragment = &fragments[index];
        const uint64_t hash = hash_placement(fragment->vertices, &fragment->transform, fragment->radius);
        VEC_PUSH(*casters,
                 (shadow_caster){frame_fragment_get_bounds(fragment), hash, .debris = debris, .fragment = fragment});
    }
}

void shadow_casters_collect(const frame_data *frame, shadow_caster_list *casters) {
    casters->count = 0;
    for (int i = 0; i < frame->instance_count; i++)
        if (!frame->instances[i].model->is_floor) shadow_casters_add_instance(casters, &frame->instances[i]);
    for (int i = 0; i < frame->shatter.debris_count; i++)
        shadow_casters_add_debris(casters, &frame->shatter.debris[i], frame->shatter.fragments);
}

void shadow_casters_submit(const geometry_pass *pass, const shadow_caster *caster) {
    if (caster->instance) {
        instance_geometry_submit(pass, caster->instance, nullptr);
    } else {
        instance_geometry_submit_fragment(pass, caster->debris, caster->fragment);
    }
}
