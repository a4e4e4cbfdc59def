/* Poses of a rig: sampling of clips, blending, and forward kinematics. */
#pragma once

#include "core/math/quat.h"
#include "core/scene/rig.h"

typedef struct {
    vec3s translation, scale;
    quat rotation;
    bool is_animated; /* Otherwise the node has its rest transform. */
} node_pose;

typedef struct {
    const scene_rig *rig;
    node_pose *nodes;             /* Relative to their parents. */
    float *weights;               /* The morph weights. */
    affine_transform *transforms; /* Of each node, as of the last rig_pose_update_transforms. */
} rig_pose;

/* Returns `clip` at `seconds`, or the rest pose for RIG_NONE. A track is constant outside the times of its keys. */
[[nodiscard]] rig_pose rig_pose_sample_clip(const scene_rig *rig, int clip, double seconds);
void rig_pose_free(rig_pose *pose);

/* Moves `node` of `pose`, and its morph weights, the `fraction` of the way to those of `target`. */
void rig_pose_blend_node(rig_pose *pose, const rig_pose *target, int node, double fraction);
/* Computes `pose->transforms`, with the roots translated by `origin`. */
void rig_pose_update_transforms(const rig_pose *pose, vec3s origin);

/* Returns the time in `clip` after it has looped for `seconds`, which is not negative. */
static inline double rig_clip_wrap_time(const rig_clip *clip, double seconds) {
    return clip->duration > 0 ? fmod(seconds, clip->duration) : 0;
}
