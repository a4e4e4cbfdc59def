/* The shapes of the objects in a shatter world. Object space is in meters from the center of an object's base. */
#ifndef FOGSIM_SOLID_H
#define FOGSIM_SOLID_H

#include "geometry.h"

/* An immutable volume that objects in any number of worlds may share. */
typedef struct fogsim_solid fogsim_solid;

/* All but a lathe and a mesh fill the unit box with x and z from -0.5 to 0.5 and y from 0 to 1. */
typedef enum fogsim_solid_kind {
    FOGSIM_SOLID_BOX = 0,
    FOGSIM_SOLID_WEDGE = 1,
    FOGSIM_SOLID_CYLINDER = 2,
    FOGSIM_SOLID_CONE = 3,
    FOGSIM_SOLID_SPHERE = 4,
    FOGSIM_SOLID_LATHE = 5,
    FOGSIM_SOLID_MESH = 6
} fogsim_solid_kind;

typedef struct fogsim_profile_point {
    double radius, height;
} fogsim_profile_point;

/* A triangle mesh. It may be concave, open or self-intersecting: it collides as its triangles, and is repaired
 * for the fracture as docs/models.md describes. */
typedef struct fogsim_mesh {
    const fogsim_vec3 *positions;
    const int *indices; /* Three for each triangle, counterclockwise from outside. */
    int vertex_count, triangle_count;
} fogsim_mesh;

typedef struct fogsim_solid_params {
    fogsim_solid_kind kind;
    fogsim_transform transform;          /* From the shape to object space, including its scale. */
    int side_count;                      /* Of a round shape: from 3 to 256, or 0 for a smooth one. */
    const fogsim_profile_point *profile; /* Of a lathe, from the bottom up. */
    int profile_count;
    fogsim_mesh mesh;
    bool is_collider_only; /* True to skip the repair of a mesh, such as a level's. The solid then cannot break. */
} fogsim_solid_params;

/* Returns the parameters of the unit box. */
FOGSIM_API fogsim_solid_params fogsim_solid_get_default_params(void);
/* Fails with FOGSIM_ERROR_INVALID_DATA if the shape has no volume, even after repair. */
FOGSIM_API fogsim_solid *fogsim_solid_create(const fogsim_solid_params *params, fogsim_error *error);
/* Releases the caller's reference. Worlds that use `solid` stay valid. */
FOGSIM_API void fogsim_solid_destroy(fogsim_solid *solid);
/* Returns the volume in cubic meters; 0 for a mesh with `is_collider_only`. */
FOGSIM_API double fogsim_solid_get_volume(const fogsim_solid *solid);

#endif
