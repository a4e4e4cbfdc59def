/* Relates a fragment or a displaced object to the shelter that it was a part of. It carries the snow and the water that
 * it had there, until the weather in its new pose has replaced them. */
#pragma once

#include "core/frame/frame.h"

typedef struct {
    /* It has what has fallen since the surface left it. Null if there is no such shelter. */
    const frame_shelter *shelter;
    affine_transform to_former; /* Maps the present world positions of the surface to the former ones. */
} former_pose;

former_pose former_pose_find_for_instance(const frame_data *frame, const model_instance *instance);
former_pose former_pose_find_for_fragment(const frame_data *frame, const frame_debris *debris,
                                          const frame_fragment *fragment);
