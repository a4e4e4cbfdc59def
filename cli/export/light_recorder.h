/* Records the lights of each frame as those of KHR_lights_punctual. The extension cannot animate a color, so each light
 * has its mean over the frames in which it exists. */
#pragma once

#include "cli/export/node_tree.h"
#include "core/frame/frame.h"
#include "core/math/vec3d.h"

typedef struct {
    int node_index;
    float range, decay; /* `range` is 0 for the sun. */
    vec3d color_sum;
    int frame_count;
} recorded_light;

/* Zero-initialize it. */
typedef struct {
    VEC(recorded_light) lights;
    index_map light_indices; /* By key. */
} light_recorder;

void light_recorder_free(light_recorder *recorder);

/* Records `light`, in world space, for the current frame of `tree`. `key` is a hash that identifies it across frames,
 * and the name of its node starts with `owner_name`. */
void light_recorder_add_point_light(light_recorder *recorder, node_tree *tree, uint64_t key, const char *owner_name,
                                    const scene_light *light);
/* Records the sun, and switches off the point lights that were not added. Call it at the end of each frame. */
void light_recorder_end_frame(light_recorder *recorder, node_tree *tree, const frame_lighting *lighting);
/* Call it after the last frame. */
void light_recorder_finish(const light_recorder *recorder, node_tree *tree);
