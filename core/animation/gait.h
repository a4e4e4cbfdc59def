/* The relation between a walk cycle and the ground that it covers, measured from the vertices that touch the ground.
 * The model faces +z, and lengths are in its units. */
#pragma once

#include "core/animation/skinning.h"

constexpr int GAIT_INTERVAL_COUNT = 64;
constexpr int GAIT_FOOT_COUNT = 2;

typedef struct {
    double distance; /* The distance into the cycle at which the foot lands. */
    vec3s position;  /* The center of its sole on the ground, relative to the model at that time. */
} gait_footfall;

typedef struct {
    /* The distance covered by the start of each equal interval of the clip, and by its end. All are 0 if no vertex
     * moves backward along the ground. */
    double distances[GAIT_INTERVAL_COUNT + 1];
    vec3s root_motion;        /* The displacement of the entire model in one cycle; zero for a cycle in place. */
    const bool *is_leg_nodes; /* For each node: whether it moves a foot, or is part of one. */
    bool has_footfalls;       /* True if a foot lands on each side of the model. */
    gait_footfall footfalls[GAIT_FOOT_COUNT];
} walk_gait;

walk_gait gait_measure_clip(const skinned_mesh *mesh, int clip, mem_arena *arena);

static inline double gait_get_cycle_length(const walk_gait *gait) {
    return gait->distances[GAIT_INTERVAL_COUNT];
}

/* Returns the fraction of the clip at which the planted feet have moved back by `distance`, over any number of cycles.
 * The cycle length must be positive. */
double gait_compute_phase(const walk_gait *gait, double distance);
