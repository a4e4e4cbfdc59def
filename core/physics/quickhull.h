/* Triangulated convex hulls with a bounded vertex count. */
#pragma once

#include "core/physics/physics.h"

constexpr int HULL_MAX_FACES = 2 * PHYSICS_MAX_HULL_VERTICES - 4;

typedef struct {
    uint8_t vertices[3];  /* Counterclockwise from outside. */
    uint8_t neighbors[3]; /* The triangle across the edge from vertex i to vertex i + 1. */
    vec3d normal;
    double area;
} hull_triangle;

typedef struct {
    vec3d vertices[PHYSICS_MAX_HULL_VERTICES];
    hull_triangle triangles[HULL_MAX_FACES];
    int vertex_count, triangle_count;
    double tolerance; /* Points this close to a plane count as lying in it. */
} triangulated_hull;

/* The result is closed, convex and has a positive volume for any `point_count` (at least 1) finite points. */
void quickhull_build(triangulated_hull *hull, const vec3s *points, int point_count);
