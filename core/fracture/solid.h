/* A solid to fracture: a convex primitive as an intersection of half-spaces, or a closed mesh. Object space is in
 * meters from the center of the object's base. */
#pragma once

#include "core/base/memory.h"
#include "core/fracture/closed_mesh.h"
#include "core/fracture/mesh_repair.h"
#include "core/fracture/piece.h"

constexpr int SOLID_SMOOTH_SIDE_COUNT = 32;

typedef enum {
    SOLID_CONVEX,
    SOLID_CONCAVE, /* Also any mesh. */
    SOLID_DEGENERATE
} solid_classification;

typedef struct {
    vec3d normal;    /* Outward, of unit length. */
    double offset;   /* Distance of the plane from the origin, along `normal`. */
    int side;        /* Side index on a solid of revolution; -1 for a cap, a box or a wedge. */
    int source_face; /* The `source_face` of the faces of pieces that lie in it. */
} solid_face;

typedef struct hollow_box hollow_box;

typedef struct {
    /* A box has its top, +z, +x, -z, -x and bottom faces; a wedge has the same without the top. A solid of
     * revolution has, from the bottom up, one face per cap and one per side of each band. */
    solid_face *faces;
    int face_count;
    int side_count;      /* 0 for a box or a wedge. */
    closed_mesh surface; /* Replaces `faces` unless the solid is SOLID_CONVEX. */
    double volume;
    vec3d box_vertices[8]; /* An oriented bounding box, in the order of aabb3d_get_vertex. */
    bool fills_box;
    aabb3d bounds;   /* Of `box_vertices`. */
    vec3d center;    /* Inside a convex solid; otherwise the center of `box_vertices`. */
    double diameter; /* The diagonal of `bounds`. Tolerances are relative to it. */
    /* Null unless the solid is a hollow box. `volume` is then that of its walls, and `faces` are its outside. */
    const hollow_box *hollow;
} shatter_solid;

/* `to_object` transforms `shape`, which is not a compound, to object space, and includes its scale. A mesh is repaired
 * with the default thickness. A degenerate solid cannot be fractured, and owns no memory. */
solid_classification solid_build(shatter_solid *solid, const scene_solid *shape, const affine_transform *to_object);
/* Takes the memory of `mesh`, repairs it with `thickness` as mesh_repair_run does, and then transforms it. */
solid_classification solid_build_from_mesh(shatter_solid *solid, editable_mesh mesh, double thickness,
                                           const affine_transform *to_object);
/* Builds the solid of a copy of `repaired`, so that objects of different sizes can share one repair. */
solid_classification solid_build_from_repaired_mesh(shatter_solid *solid, const repaired_mesh *repaired,
                                                    const affine_transform *to_object);
/* Builds the solid that `piece` fills, so that it can be fractured again; `piece` need not outlive it. The solid is in
 * the object space of the original solid, and the faces of its pieces keep that solid's `source_face` values. It is
 * convex if `piece` is. Returns SOLID_DEGENERATE, with no memory owned, for a piece that is too thin to fracture. */
solid_classification solid_build_from_piece(shatter_solid *solid, const shatter_piece *piece);
void solid_free(shatter_solid *solid);
/* Moves the arrays of `solid` into `arena`. Do not call solid_free afterward. */
void solid_move_to_arena(shatter_solid *solid, mem_arena *arena);

/* Returns the triangles of a cylinder, a cone, a sphere or a lathe, in the space of `shape`. */
[[nodiscard]] editable_mesh solid_create_revolved_mesh(const scene_solid *shape);

static inline bool solid_is_convex(const shatter_solid *solid) {
    return solid->face_count > 0;
}

/* Returns true if `point` is inside `solid` or on its boundary, within the rounding error of a float transform. */
bool solid_contains_point(const shatter_solid *solid, vec3d point);
/* Returns `point` if it is inside. Otherwise returns the boundary point between the center and `point` for a convex
 * solid, or an approximately closest point for a mesh. */
vec3d solid_clamp_point(const shatter_solid *solid, vec3d point);
/* Returns the point at `fractions`, each in [0, 1], along the three edges of the oriented bounding box. */
vec3d solid_interpolate_box_point(const shatter_solid *solid, vec3d fractions);
