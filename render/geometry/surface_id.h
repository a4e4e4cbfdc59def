/* The high byte of a shaded pixel identifies the smooth surface that it shows. Edges are antialiased where it changes,
 * so an id need only differ from those that it meets in the image. */
#pragma once

#include "render/image/antialias.h"

/* 0 is the background, and whatever the fog leaves black. */
constexpr int SURFACE_ID_FIRST_GROUND = 1;
constexpr int SURFACE_ID_SKY = ANTIALIAS_RESERVED_ID + 1;
constexpr int SURFACE_ID_WALL_TOP = SURFACE_ID_SKY + 1;
constexpr int SURFACE_ID_FIRST_WALL_FACE = SURFACE_ID_WALL_TOP + 1;
constexpr int SURFACE_IDS_PER_WALL_SIDE = 8;
constexpr int SURFACE_ID_FIRST_OBJECT = SURFACE_ID_FIRST_WALL_FACE + 4 * SURFACE_IDS_PER_WALL_SIDE;
constexpr int SURFACE_ID_OBJECT_COUNT = 256 - SURFACE_ID_FIRST_OBJECT;
