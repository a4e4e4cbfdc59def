/* The pose of a character as a pure function of its motion: idle, cross-faded to the walk, and then to the swing. */
#pragma once

#include "core/animation/character.h"

typedef struct {
    double seconds;
    double distance;      /* That it has walked, in the units of its mesh. */
    double stride_weight; /* From 0 at rest to 1. */
    double swing_time;    /* Seconds into the swing; 0 outside one. */
    slash_times slash;    /* The swing times that the clip's slash is retimed to. */
    double swing_duration;
} character_motion;

/* Returns the pose, with its transforms in the space of the mesh. The caller frees it. */
[[nodiscard]] rig_pose character_compute_pose(const character_model *character, const character_motion *motion);
