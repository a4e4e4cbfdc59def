/* The pose of the hero, its torch and its sword: procedural, or from the clips of its model. */
#pragma once

#include "core/sim/frame_builder.h"

constexpr int HERO_RIG_MAX_INSTANCES = 7;

typedef struct {
    model_instance instances[HERO_RIG_MAX_INSTANCES];
    int count;
    vec3s torch_position; /* The position of the torch's light, if it is enabled. */
} hero_rig_pose;

/* `builder` owns the `poses` of the instances. */
hero_rig_pose hero_rig_compute_pose(const sim_state *sim, frame_builder *builder);
/* Shattering must be enabled. */
frame_trail hero_rig_compute_trail(const sim_state *sim, const shatter_rules *rules);

/* The ground contact of a foot. The lengths are in meters. */
typedef struct {
    double distance;       /* Into the walk cycle. */
    double forward, right; /* The center of the foot, from the hero's position at that distance. */
} hero_footfall;

typedef struct {
    double cycle_length, foot_length;
    hero_footfall footfalls[GAIT_FOOT_COUNT];
} hero_gait;

/* Returns the gait of the drawn walk cycle, procedural or from the hero's clip. */
hero_gait hero_rig_get_gait(const sim_state *sim);
