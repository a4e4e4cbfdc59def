/* The keyframes of one node: a pose for every frame in which it is visible, reduced to the frames in which it changes.
 */
#pragma once

#include "cli/export/glb_writer.h"
#include "core/base/memory.h"
#include "core/math/transform.h"

typedef enum { CHANNEL_TRANSLATION, CHANNEL_ROTATION, CHANNEL_SCALE, CHANNEL_COUNT } channel_path;

typedef struct {
    VEC(int) frames;   /* Indices into the times of the animation, in increasing order. */
    VEC(float) values; /* Three or four for each of `frames`. */
} keyframe_channel;

/* A zeroed track has no keyframes, and the identity as its pose. */
typedef struct {
    keyframe_channel channels[CHANNEL_COUNT];
    affine_transform last_pose;
    int end_frame;          /* 1 + the last frame that has a pose; 0 if there is none. */
    bool is_always_visible; /* Otherwise the node has a scale of 0 in the frames that have no pose. */
    bool spans_animation;   /* The translation has a keyframe at the last frame, which sets the animation's duration. */
} keyframe_track;

void keyframe_track_free(keyframe_track *track);

/* Sets the pose at `frame`, which is later than that of every earlier call. Any shear of `pose` is lost. Returns the
 * number of bytes by which the keyframes grew. */
size_t keyframe_track_add_pose(keyframe_track *track, int frame, const affine_transform *pose);

/* The seconds of each frame, which increase by at least two units in the last place. */
typedef VEC(float) frame_times;

/* Adds the pose of the first frame to `node`, the JSON of node `node_index`, and a channel to the animation for each
 * property that changes. */
void keyframe_track_write(keyframe_track *track, glb_writer *glb, const frame_times *times, cJSON *node,
                          int node_index);
/* Does the same for the morph weights of `node`, of which `weights` has an equal number for each of its frames. */
void keyframe_track_write_weights(const keyframe_channel *weights, glb_writer *glb, const frame_times *times,
                                  cJSON *node, int node_index);
