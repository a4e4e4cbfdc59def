/* Axis-aligned ray casts and closest-point queries on a closed mesh. No function here allocates. */
#pragma once

#include "core/fracture/closed_mesh.h"

typedef struct {
    int triangle;
    int exit_sign;   /* 1 where the ray leaves a shell, and -1 where it enters. */
    double distance; /* From the ray's origin. */
} mesh_query_hit;

typedef struct {
    int index;       /* 0, 1 or 2. */
    vec3d direction; /* +x, +y or +z. */
    int sign;        /* Of the vector's component: 1 or -1. */
} mesh_query_axis;

/* Returns the axis along which `vector` has its largest component. */
mesh_query_axis mesh_query_find_dominant_axis(vec3d vector);

typedef void mesh_query_visitor(void *context, mesh_query_hit hit);

/* Calls `visit`, in unspecified order, for each intersection of the ray along +x, +y or +z (`axis` 0, 1 or 2). A ray
 * through an edge or a vertex is perturbed symbolically. Adds the cost to `work`. */
void mesh_query_visit_hits(const closed_mesh *surface, vec3d origin, int axis, mesh_query_visitor *visit, void *context,
                           int *work);

typedef struct {
    bool starts_inside;
    double distance; /* To the nearest hit; INFINITY if there is none. */
} mesh_query_result;

/* Summarizes the hits of mesh_query_visit_hits, and adds the cost to `work`. */
mesh_query_result mesh_query_cast_ray(const closed_mesh *surface, vec3d origin, int axis, int *work);

/* Stores in `closest_point` a point of `surface` whose distance from `point` is within 5% of the minimum. Returns
 * its triangle, or -1 if there is none within `max_distance`. */
int mesh_query_find_closest_point(const closed_mesh *surface, vec3d point, double max_distance, vec3d *closest_point);
/* Returns the vector from `point` to the closest point of `triangle`, in its interior or on an edge. */
vec3d mesh_query_compute_triangle_offset(const vec3d triangle[3], vec3d point);
