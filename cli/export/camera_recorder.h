/* Records the camera of each frame. glTF cannot animate a projection, so each change of it starts a new camera. */
#pragma once

#include "cli/export/node_tree.h"
#include "render/geometry/view_frustum.h"

/* Zero-initialize it. */
typedef struct {
    view_frustum view; /* Of the current camera, with the depth range of all its frames. */
    int node_index, camera_count;
    int first_frame_number; /* Of the current camera. */
} camera_recorder;

/* Records `view` as the camera of the current frame of `tree`. */
void camera_recorder_add_frame(camera_recorder *recorder, node_tree *tree, const view_frustum *view);
/* Call it after the last frame. */
void camera_recorder_finish(const camera_recorder *recorder, node_tree *tree);
