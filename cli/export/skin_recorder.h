/* Records the animated parts of instances as glTF skins. The joints of a part are siblings, each keyed with its
 * transform in the model's space. */
#pragma once

#include "cli/export/geometry_exporter.h"
#include "cli/export/node_tree.h"

typedef struct {
    int mesh_node, first_joint_node;
    keyframe_channel weights;
} recorded_skin;

/* Zero-initialize it. */
typedef struct {
    VEC(recorded_skin) skins;
} skin_recorder;

/* Adds the nodes of the animated parts of `model` under `parent_node`, whose transform to the space of `model` is
 * `pivot`. Returns the index of the first of their skins. */
int skin_recorder_add_model(skin_recorder *recorder, node_tree *tree, geometry_exporter *geometry,
                            const scene_model *model, int parent_node, const affine_transform *pivot);
/* Keys the poses of `instance` in the current frame. */
void skin_recorder_add_poses(skin_recorder *recorder, node_tree *tree, int first_skin, const model_instance *instance);
/* Writes the keyframes of the morph weights. Call it once, after the last frame. */
void skin_recorder_finish(const skin_recorder *recorder, node_tree *tree);
void skin_recorder_free(skin_recorder *recorder);
