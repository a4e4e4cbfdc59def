/* Matches the instances and fragments of two frames, and computes the transform between each pair. */
#include "core/sim/frame_motion.h"

#include "core/base/index_map.h"
#include "core/scene/object_id.h"

/* A step ends this far to the next frame, so that it includes no event that is scheduled for that frame. */
static constexpr double MAX_STEP_FRACTION = 0.5;
/* In one step, a camera that moves by more than this fraction of its distance to its target has cut. */
static constexpr float MAX_CAMERA_STEP = 0.1F;

/* Returns a key for `instance` that the instances of `known` do not have. Those of one entity are numbered in order. */
static uint64_t make_unique_key(const index_map *known, const model_instance *instance) {
    uint64_t key = hash_add((uintptr_t)instance->model, instance->id_color);
    /* The pieces of a kit have no id of their own, and never move. */
    if (instance->id_color == object_id_compute_color(OBJECT_ID_INTACT, OBJECT_ID_WALL) ||
        instance->id_color == object_id_compute_color(OBJECT_ID_INTACT, OBJECT_ID_GROUND))
        key = hash_add_bytes(key, &instance->transform, sizeof instance->transform);
    while (index_map_find(known, key) >= 0) key = hash_add(key, 1);
    return key;
}

static affine_transform compute_step(const affine_transform *now, const affine_transform *later) {
    constexpr float MIN_DETERMINANT = 1e-12F;
    const float determinant = transform_compute_determinant(now);
    if (fabsf(determinant) < MIN_DETERMINANT) return TRANSFORM_IDENTITY;
    const affine_transform inverse = transform_invert(now);
    return transform_compose(later, &inverse);
}

static void add_instance_steps(const frame_data *frame, const frame_data *later, frame_builder *builder) {
    index_map later_indices = {}, seen = {};
    for (int i = 0; i < later->instance_count; i++)
        index_map_insert(&later_indices, make_unique_key(&later_indices, &later->instances[i]), i);
    for (int i = 0; i < frame->instance_count; i++) {
        const model_instance *instance = &frame->instances[i];
        const uint64_t key = make_unique_key(&seen, instance);
        index_map_insert(&seen, key, i);
        const int index = index_map_find(&later_indices, key);
        VEC_PUSH(builder->motion_steps, index < 0
                                            ? TRANSFORM_IDENTITY
                                            : compute_step(&instance->transform, &later->instances[index].transform));
    }
    index_map_free(&later_indices);
    index_map_free(&seen);
}

static void add_fragment_steps(frame_builder *builder, const frame_builder *later) {
    index_map later_indices = {};
    for (int i = 0; i < later->fragments.count; i++) {
        const uint64_t key = hash_add(0, (uint64_t)later->fragments.items[i].index);
        if (index_map_find(&later_indices, key) < 0) index_map_insert(&later_indices, key, i);
    }
    for (int i = 0; i < builder->fragments.count; i++) {
        const frame_fragment *fragment = &builder->fragments.items[i];
        const int index = index_map_find(&later_indices, hash_add(0, (uint64_t)fragment->index));
        const frame_fragment *match = index < 0 ? nullptr : &later->fragments.items[index];
        const bool is_same_piece = match && glms_vec3_eqv(match->centroid, fragment->centroid);
        VEC_PUSH(builder->motion_steps,
                 is_same_piece ? compute_step(&fragment->transform, &match->transform) : TRANSFORM_IDENTITY);
    }
    index_map_free(&later_indices);
}

static bool is_cut(const frame_camera *now, const frame_camera *later) {
    const float limit = MAX_CAMERA_STEP * glms_vec3_distance(now->position, now->target);
    return now->projection != later->projection || glms_vec3_distance(now->position, later->position) > limit ||
           glms_vec3_distance(now->target, later->target) > limit ||
           fabsf(later->fov - now->fov) > MAX_CAMERA_STEP * now->fov;
}

frame_data frame_motion_build_frame(const sim_state *sim, frame_builder *builder) {
    frame_data frame = frame_builder_build(sim, builder);
    const double shutter = frame.camera.shutter_seconds, step = MIN(shutter, MAX_STEP_FRACTION * sim->dt);
    if (frame.quality != QUALITY_HIGH || step == 0) return frame;
    sim_state *clone = sim_clone(sim);
    sim_advance(clone, step);
    frame_builder later_builder = {};
    const frame_data later = frame_builder_build(clone, &later_builder);
    builder->motion_steps.count = 0;
    add_instance_steps(&frame, &later, builder);
    if (frame.shatter.debris_count > 0) add_fragment_steps(builder, &later_builder);
    const frame_camera *camera = is_cut(&frame.camera, &later.camera) ? &frame.camera : &later.camera;
    frame.motion = (frame_motion){
        (float)(shutter / step),     camera->position,           camera->target, camera->fov - frame.camera.fov,
        builder->motion_steps.items, builder->motion_steps.count};
    frame_builder_free(&later_builder);
    sim_destroy(clone);
    return frame;
}
