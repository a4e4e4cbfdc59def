/* What a level adds to the built-in materials of its ground and walls: its tile art, and the look of a plan. */
#pragma once

#include "render/shading/material.h"

typedef enum { TERRAIN_SURFACE_GROUND, TERRAIN_SURFACE_WALL_TOP, TERRAIN_SURFACE_WALL_FACE } terrain_surface;

/* A plan is unlit, so it has no shadows or ambient occlusion, and shows the art in its own colors. This depends on
 * the camera and not on a view, because traced reflections are set up in orthographic views. */
static inline bool terrain_style_is_plan(const frame_data *frame) {
    return frame->terrain->has_plan_style && frame->camera.projection == PROJECTION_TOP_DOWN;
}

void terrain_style_apply(const frame_data *frame, terrain_surface surface, shading_material *material);
