/* Pairs the sides of a mesh's triangles, and partitions the mesh into the connected shells that those pairs form. */
#pragma once

#include "core/fracture/editable_mesh.h"

typedef enum {
    WINDING_KEEP,
    WINDING_UNIFY /* Flips the triangles whose winding opposes the majority of their manifold patch. */
} winding_policy;

/* Sets `twins`, `open_side_count`, `shell_count` and each triangle's `shell`. Twins run in opposite directions, so a
 * shell without open sides is closed. */
void shells_label_components(editable_mesh *mesh, winding_policy policy);

typedef struct {
    double area;
    double masked_area; /* The part of `area` that an alpha mask discards. */
    double volume;      /* Negative if the triangles face inward. It has a meaning only if they are closed. */
    vec3d area_vector;  /* The sum of the triangles' normals, weighted by area. */
    aabb3d bounds;
} shell_measures;

/* Returns the measures of each of `shell_count` shells. Free them with mem_free. */
[[nodiscard]] shell_measures *shells_measure_all(const mesh_triangle *triangles, int triangle_count,
                                                 const vec3d *vertices, int shell_count);
