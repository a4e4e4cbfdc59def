/* Builds the renderer's input from the simulation's state. */
#pragma once

#include "core/fog/visibility_polygon.h"
#include "core/sim/sim.h"

/* The storage of a frame's arrays. A zeroed one is ready for use. */
typedef struct {
    VEC(model_instance) instances;
    VEC(frame_light) point_lights;
    VEC(frame_debris) debris;
    VEC(frame_fragment) fragments;
    VEC(frame_spark) sparks;
    VEC(frame_dust_puff) dust_puffs;
    VEC(affine_transform) motion_steps;
    VEC(frame_footprint) footprints;
    VEC(frame_shelter) shelters;
    visibility_polygon visibility_polygon;
    VEC(frame_tint) tints;
    VEC(ground_point) tint_vertices;
    VEC(frame_actor_mark) actor_marks;
    mem_arena pose_arena; /* Owns the `poses` of the instances. */
    int pose_count;
} frame_builder;

void frame_builder_free(frame_builder *builder);

/* The result is valid until `sim` advances or `builder` is used again. */
frame_data frame_builder_build(const sim_state *sim, frame_builder *builder);

/* The trackers of a frame's per-cell arrays. Each is null if the frame lacks the array. */
typedef struct {
    const change_tracker *collision_map, *sight_walls, *fog_texels, *room_texels;
} frame_trackers;

/* Returns the trackers for the frame that frame_builder_build makes from `sim`. */
frame_trackers frame_builder_get_trackers(const sim_state *sim);
