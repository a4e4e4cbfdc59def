/* Load stage: validates the camera's keyframes, and fills in the values that they omit. */
#include "core/scenario/load/stages.h"

/* Returns the values that the first keyframe inherits: the camera's own, or else the earliest that a keyframe has. */
static keyframe_spec find_initial_values(const camera_spec *camera) {
    keyframe_spec initial = {.position = camera->position, .target = camera->target, .fov = camera->fov};
    for (int i = camera->keyframes.count - 1; i >= 0; i--) {
        const keyframe_spec *keyframe = &camera->keyframes.items[i];
        if (keyframe->has.position && !camera->has.position) initial.position = keyframe->position;
        if (keyframe->has.target && !camera->has.target) initial.target = keyframe->target;
        initial.has.position |= keyframe->has.position;
        initial.has.target |= keyframe->has.target;
        initial.has.fov |= keyframe->has.fov;
    }
    return initial;
}

static void check_keyframe(const load_context *context, const camera_spec *camera, const keyframe_spec *keyframe,
                           const keyframe_spec *previous) {
    if (previous && previous->has.at && keyframe->has.at && keyframe->at < previous->at + MIN_KEYFRAME_INTERVAL)
        LOAD_FAIL(
            context, keyframe->node_ids.at,
            "\"at\" is %g s; expected a time after the previous keyframe's %g s. For a jump, use \"ease\": \"cut\"",
            keyframe->at, previous->at);
    const bool is_pose_known =
        (keyframe->has.position || camera->has.position) && (keyframe->has.target || camera->has.target);
    if (is_pose_known && glms_vec3_eqv(vec3_value_to_vec3s(keyframe->position), vec3_value_to_vec3s(keyframe->target)))
        LOAD_FAIL(context, keyframe->node_id, "the camera cannot be at its own target");
}

/* Warns about keyframes that no frame uses, and about events that they override. */
static void check_events(const load_context *context, const scenario_spec *spec, const scenario_event_list *events) {
    const keyframe_spec *animated = &spec->camera.keyframes.items[0];
    bool is_ever_fixed = spec->camera.mode == CAMERA_FIXED, is_always_fixed = is_ever_fixed;
    json_node_id overridden = 0;
    for (int i = 0; i < events->count; i++) {
        const camera_spec changes =
            load_apply_event(&(scenario_spec){.camera.mode = spec->camera.mode}, &events->items[i]).camera;
        is_ever_fixed |= changes.mode == CAMERA_FIXED;
        is_always_fixed &= changes.mode == CAMERA_FIXED;
        if (changes.has.position && animated->has.position) overridden = changes.node_ids.position;
        if (changes.has.target && animated->has.target) overridden = changes.node_ids.target;
        if (changes.has.fov && animated->has.fov) overridden = changes.node_ids.fov;
    }
    if (!is_ever_fixed)
        load_report_warning(context, spec->camera.node_ids.keyframes,
                            "the keyframes have no effect, because \"camera.mode\" is never \"fixed\"");
    if (is_always_fixed && overridden)
        load_report_warning(context, overridden, "this change has no effect, because the keyframes define the value");
}

void load_camera_keyframes(const load_context *context, const scenario_event_list *events, scenario_spec *spec) {
    camera_spec *camera = &spec->camera;
    const int count = camera->keyframes.count;
    if (count == 0) return;
    keyframe_spec *keyframes = arena_copy(context->arena, camera->keyframes.items, (size_t)count, sizeof *keyframes);
    const keyframe_spec initial = find_initial_values(camera);
    for (int i = 0; i < count && load_should_continue(context); i++) {
        keyframe_spec *keyframe = &keyframes[i];
        const keyframe_spec *base = i > 0 ? keyframe - 1 : &initial;
        if (!keyframe->has.position) keyframe->position = base->position;
        if (!keyframe->has.target) keyframe->target = base->target;
        if (!keyframe->has.fov) keyframe->fov = base->fov;
        keyframe->has.position = initial.has.position;
        keyframe->has.target = initial.has.target;
        keyframe->has.fov = initial.has.fov;
        check_keyframe(context, camera, keyframe, i > 0 ? base : nullptr);
    }
    camera->keyframes.items = keyframes;
    if (!load_has_errors(context)) check_events(context, spec, events);
}
