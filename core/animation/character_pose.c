/* Blends the idle, walk and swing clips, with the swing retimed to the events of the slash. */
#include "core/animation/character_pose.h"

static constexpr double SWING_FADE_SECONDS = 0.2;

static rig_pose sample_idle(const character_model *character, double seconds) {
    const scene_rig *rig = character->mesh->source->rig;
    const int clip = character_get_default_clip(&character->bindings);
    const bool has_idle = character_has_clip(character, CLIP_IDLE);
    return rig_pose_sample_clip(rig, clip, has_idle ? rig_clip_wrap_time(&rig->clips[clip], seconds) : 0);
}

/* Returns the part of the clip's root motion that `pose` now has. */
static vec3s blend_walk(const character_model *character, const character_motion *motion, rig_pose *pose) {
    const int clip = character->bindings.clips[CLIP_WALK];
    const rig_clip *cycle = &pose->rig->clips[clip];
    const double seconds = gait_get_cycle_length(&character->gait) > 0
                               ? cycle->duration * gait_compute_phase(&character->gait, motion->distance)
                               : rig_clip_wrap_time(cycle, motion->seconds);
    rig_pose walk = rig_pose_sample_clip(pose->rig, clip, seconds);
    for (int i = 0; i < pose->rig->node_count; i++) rig_pose_blend_node(pose, &walk, i, motion->stride_weight);
    rig_pose_free(&walk);
    const double phase = seconds > 0 ? seconds / cycle->duration : 0;
    return glms_vec3_scale(character->gait.root_motion, (float)(motion->stride_weight * phase));
}

/* Returns the swing time at which the swing has faded out. The recovery plays at its own speed if it fits. */
static double compute_swing_end(const character_model *character, const character_motion *motion, double duration) {
    return MIN(motion->slash.end + MAX(duration - character->slash.end, SWING_FADE_SECONDS), motion->swing_duration);
}

/* Maps the swing time to the clip's time, linearly between the events of the slash. */
static double compute_clip_time(const character_model *character, const character_motion *motion, double duration) {
    const slash_times *from = &motion->slash, *to = &character->slash;
    const double swing_times[] = {0, from->start, from->strike, from->end,
                                  compute_swing_end(character, motion, duration)};
    const double clip_times[] = {0, to->start, to->strike, to->end, duration};
    for (int i = 1; i < COUNT_OF(swing_times); i++) {
        if (motion->swing_time >= swing_times[i]) continue;
        const double fraction = (motion->swing_time - swing_times[i - 1]) / (swing_times[i] - swing_times[i - 1]);
        return clip_times[i - 1] + fraction * (clip_times[i] - clip_times[i - 1]);
    }
    return duration;
}

/* Returns a smoothstep from 0 at a `time` of 0 to 1 at `duration`. */
static double compute_fade(double time, double duration) {
    return time > 0 ? scalar_smoothstep(0, duration, time) : 0;
}

/* Returns the product of the rotations of `node` and its ancestors. */
static quat accumulate_rotation(const rig_pose *pose, int node) {
    quat rotation = {.w = 1};
    for (; node != RIG_NONE; node = pose->rig->nodes[node].parent)
        rotation = quat_concatenate(rotation, pose->nodes[node].rotation);
    return rotation;
}

/* The hips keep walking, so the spine takes over the rotation that they have in `swing`, and the blade keeps its aim.
 * `pose` has its final legs. */
static void transfer_hip_rotation(const character_model *character, const rig_pose *pose, rig_pose *swing) {
    const bool *is_leg = character->gait.is_leg_nodes;
    for (int node = character->bindings.sword_node; node != RIG_NONE && !is_leg[node];) {
        const int parent = pose->rig->nodes[node].parent;
        if (parent != RIG_NONE && is_leg[parent]) {
            const quat hips = accumulate_rotation(pose, parent);
            swing->nodes[node].rotation = quat_concatenate(accumulate_rotation(swing, node), (quat){hips.xyz, -hips.w});
        }
        node = parent;
    }
}

static void blend_swing(const character_model *character, const character_motion *motion, rig_pose *pose) {
    const scene_rig *rig = pose->rig;
    const int clip = character->bindings.clips[CLIP_SWING];
    const double duration = rig->clips[clip].duration, end = compute_swing_end(character, motion, duration);
    const double weight = compute_fade(motion->swing_time, MIN(SWING_FADE_SECONDS, motion->slash.start)) *
                          compute_fade(end - motion->swing_time, MIN(SWING_FADE_SECONDS, end - motion->slash.end));
    if (weight == 0) return;
    rig_pose swing = rig_pose_sample_clip(rig, clip, compute_clip_time(character, motion, duration));
    const bool *is_leg = character->gait.is_leg_nodes;
    if (is_leg) {
        for (int i = 0; i < rig->node_count; i++)
            if (is_leg[i]) rig_pose_blend_node(pose, &swing, i, weight * (1 - motion->stride_weight));
        transfer_hip_rotation(character, pose, &swing);
    }
    for (int i = 0; i < rig->node_count; i++)
        if (!is_leg || !is_leg[i]) rig_pose_blend_node(pose, &swing, i, weight);
    rig_pose_free(&swing);
}

rig_pose character_compute_pose(const character_model *character, const character_motion *motion) {
    rig_pose pose = sample_idle(character, motion->seconds);
    vec3s root_motion = {};
    if (character_has_clip(character, CLIP_WALK) && motion->stride_weight > 0)
        root_motion = blend_walk(character, motion, &pose);
    if (character_has_clip(character, CLIP_SWING)) blend_swing(character, motion, &pose);
    rig_pose_update_transforms(&pose, glms_vec3_sub(character->mesh->source->origin, root_motion));
    return pose;
}
