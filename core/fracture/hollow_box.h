/* A hollow box as six convex walls. Each wall is cut separately, so that its pieces are convex boards, and none wraps
 * around an edge of the box. */
#pragma once

#include "core/fracture/solid.h"

constexpr int HOLLOW_BOX_WALL_COUNT = 6;
/* The thickness of the walls of a hollow solid, as a fraction of its smallest extent. */
constexpr double HOLLOW_WALL_THICKNESS = 0.05;

/* The `source_face` of each face of a piece is the face of the box that has the same normal. */
struct hollow_box {
    shatter_solid walls[HOLLOW_BOX_WALL_COUNT]; /* In the order of the box's faces. */
    shatter_solid shell;                        /* Their union as a mesh, for fewer pieces than walls. */
};

/* Sets the `hollow` and the `volume` of `box`, which solid_build made from a SOLID_BOX and `to_object`. A box that is
 * too flat for walls stays filled. */
void hollow_box_attach(shatter_solid *box, const affine_transform *to_object, mem_arena *arena);

/* Returns the edge of the box's bounding box, from 0 to 2, that runs through the thickness of `wall`. */
static inline int hollow_box_get_wall_axis(int wall) {
    return wall == 0 || wall == HOLLOW_BOX_WALL_COUNT - 1 ? 1 : 2 * (wall % 2);
}
