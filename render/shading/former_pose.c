#include "render/shading/former_pose.h"

#include "core/base/memory.h"

#include <stdlib.h>

static bool is_identity(const affine_transform *transform) {
    const affine_transform identity = TRANSFORM_IDENTITY;
    return glms_vec3_eqv(transform->origin, identity.origin) && glms_vec3_eqv(transform->x, identity.x) &&
           glms_vec3_eqv(transform->y, identity.y) && glms_vec3_eqv(transform->z, identity.z);
}

static former_pose make_former_pose(const frame_shelter *shelter, const affine_transform *former_transform,
                                    const affine_transform *present_transform) {
    constexpr float MIN_INVERTIBLE_SCALE = 1e-3F;
    if (transform_get_max_scale(present_transform) < MIN_INVERTIBLE_SCALE) return (former_pose){};
    const affine_transform to_local = transform_invert(present_transform);
    return (former_pose){shelter, transform_compose(former_transform, &to_local)};
}

former_pose former_pose_find_for_instance(const frame_data *frame, const model_instance *instance) {
    if (frame->weather.shelter_count == 0 || is_identity(&instance->transform)) return (former_pose){};
    for (int i = 0; i < frame->weather.shelter_count; i++) {
        const frame_shelter *shelter = &frame->weather.shelters[i];
        if (shelter->instance.id_color != instance->id_color) continue;
        if (shelter->is_present || !is_identity(&shelter->instance.transform)) break;
        return make_former_pose(shelter, &shelter->instance.transform, &instance->transform);
    }
    return (former_pose){};
}

static int compare_fragment_indices(const void *first_item, const void *second_item) {
    const frame_fragment *first = first_item, *second = second_item;
    return THREE_WAY_COMPARE(first->index, second->index);
}

static bool contains_fragment(const frame_data *frame, const frame_shelter *shelter, const frame_fragment *fragment) {
    return shelter->instance.model ||
           bsearch(fragment, &frame->shatter.fragments[shelter->debris.first], (size_t)shelter->debris.count,
                   sizeof *fragment, compare_fragment_indices);
}

/* The pose is that of the object's earliest shelter, because the snow lay on it there. */
former_pose former_pose_find_for_fragment(const frame_data *frame, const frame_debris *debris,
                                          const frame_fragment *fragment) {
    const frame_shelter *earliest = nullptr, *latest = nullptr;
    for (int i = 0; i < frame->weather.shelter_count; i++) {
        const frame_shelter *shelter = &frame->weather.shelters[i];
        if (shelter->debris.source_part != debris->source_part || !contains_fragment(frame, shelter, fragment))
            continue;
        if (!earliest) earliest = shelter;
        latest = shelter;
    }
    if (!earliest) return (former_pose){};
    affine_transform former_transform = earliest->object_to_world;
    former_transform.origin = transform_apply_to_point(&earliest->object_to_world, fragment->centroid);
    return make_former_pose(latest, &former_transform, &fragment->transform);
}
