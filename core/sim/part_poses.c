/* Allocates poses in the frame builder's arena, and gives them dense indices. */
#include "core/sim/part_poses.h"

const part_pose *part_poses_sample_model(frame_builder *builder, const scene_model *model, double seconds) {
    if (!scene_model_is_animated(model)) return nullptr;
    part_pose *poses = ARENA_NEW(&builder->pose_arena, part_pose, model->part_count);
    for (int i = 0; i < model->part_count; i++) {
        const part_animation *animation = model->parts[i].animation;
        if (!animation) continue;
        const double time = rig_clip_wrap_time(&animation->mesh->source->rig->clips[animation->clip], seconds);
        poses[i] = (part_pose){skinning_sample_pose(animation->mesh, animation->clip, time, &builder->pose_arena),
                               builder->pose_count};
        builder->pose_count++;
    }
    return poses;
}

const part_pose *part_poses_copy_character(frame_builder *builder, const character_model *character,
                                           const rig_pose *pose) {
    part_pose *result = ARENA_NEW(&builder->pose_arena, part_pose, 1);
    *result = (part_pose){skinning_make_pose(character->mesh, pose, &builder->pose_arena), builder->pose_count};
    builder->pose_count++;
    return result;
}
