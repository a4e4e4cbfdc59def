/* Poses the animated parts of a frame's instances. */
#pragma once

#include "core/animation/character_pose.h"
#include "core/sim/frame_builder.h"

/* Returns the `poses` of an instance of `model` whose clips have looped for `seconds`, or nullptr if it is rigid. */
const part_pose *part_poses_sample_model(frame_builder *builder, const scene_model *model, double seconds);
/* Returns the `poses` of an instance whose only part is `character`. */
const part_pose *part_poses_copy_character(frame_builder *builder, const character_model *character,
                                           const rig_pose *pose);

/* Returns the motion of a character of `scale` at `seconds`, without a swing. */
static inline character_motion part_poses_make_motion(const actor_state *actor, double scale, double seconds) {
    return (character_motion){seconds, actor->distance.total / scale, .stride_weight = actor->stride_weight};
}
